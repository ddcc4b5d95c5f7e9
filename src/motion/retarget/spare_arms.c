#include "motion/retarget/spare_arms.h"

#include "base/text.h"
#include "character/anatomy.h"
#include "character/joint_map.h"
#include "character/twins.h"

static const double SHORTEST_ARM = 0.3; /* legs */

static bool is_spare(const sn_survey *survey, const sn_joint_map *map, const sn_twin_limbs *pair, const bool *taken) {
    const int in_use[] = {map->arms[SN_LEFT].upper, map->arms[SN_RIGHT].upper, map->legs[SN_LEFT].upper,
                          map->legs[SN_RIGHT].upper, map->head};
    for (int i = 0; i < 2; i++) {
        int upper = pair->joints[i][0];
        if (taken[upper] || survey->bones[upper].hint.parts == SN_PART_OTHER) return false;
        for (int k = 0; k < SN_COUNT(in_use); k++)
            if (in_use[k] != SN_NONE && (sn_hierarchy_contains(&survey->tree, in_use[k], upper) ||
                                         sn_hierarchy_contains(&survey->tree, upper, in_use[k])))
                return false;
    }
    return pair->length > SHORTEST_ARM * sn_limb_length(sn_survey_shape(survey), map->legs);
}

/* One chain can be read in several ways. An arm's two bones are long and alike, and its names say so if they say
 * anything. */
static double likeness(const sn_survey *survey, const int joints[3]) {
    static const unsigned parts[] = {SN_PART_UPPER_ARM, SN_PART_FOREARM, SN_PART_HAND};
    const sn_trs *pose = sn_survey_shape(survey);
    double score = fmin(sn_pose_distance(pose, joints[0], joints[1]), sn_pose_distance(pose, joints[1], joints[2]));
    for (int i = 0; i < SN_COUNT(parts); i++) {
        const sn_name_hint *hint = &survey->bones[joints[i]].hint;
        if (hint->is_twist || hint->is_end || (hint->parts && !(hint->parts & parts[i]))) score /= 2;
    }
    return score;
}

static const sn_twin_limbs *choose_pair(const sn_survey *survey, const sn_character *character, const bool *taken) {
    sn_twin_list pairs = sn_find_twin_limbs(survey, character->joints.hips);
    const sn_twin_limbs *best = NULL;
    for (int i = 0; i < pairs.count; i++) {
        const sn_twin_limbs *pair = &pairs.items[i];
        if (!is_spare(survey, &character->joints, pair, taken)) continue;
        bool is_same_chain = false;
        for (int twin = 0; best && twin < 2; twin++) {
            int fork = sn_hierarchy_common_ancestor(&survey->tree, pair->joints[twin][2], best->joints[0][2]);
            is_same_chain |= !sn_hierarchy_contains(&survey->tree, fork, best->branch);
        }
        if (!best || (is_same_chain ? likeness(survey, pair->joints[0]) > likeness(survey, best->joints[0])
                                    : character->t_pose[pair->joints[0][0]].position.y >
                                          character->t_pose[best->joints[0][0]].position.y))
            best = pair;
    }
    return best;
}

json_t *sn_map_spare_arms(sn_arena *arena, const sn_scene *scene, const sn_character *character, const bool *taken) {
    static const char *const roles[] = {"upper_arm", "forearm", "hand"};
    sn_survey survey = sn_survey_of(arena, scene);
    const sn_twin_limbs *pair = choose_pair(&survey, character, taken);
    if (!pair) return NULL;
    json_t *map = sn_json_own(arena, json_object());
    bool is_left_first =
        character->t_pose[pair->joints[0][0]].position.x > character->t_pose[pair->joints[1][0]].position.x;
    for (int twin = 0; twin < 2; twin++)
        for (int i = 0; i < SN_COUNT(roles); i++)
            json_object_set_new(
                map, sn_text_format(arena, "%s_%s", (twin == 0) == is_left_first ? "left" : "right", roles[i]),
                sn_json_text(sn_text_format(arena, "#%d", pair->joints[twin][i])));
    return map;
}
