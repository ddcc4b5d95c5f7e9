#include "character/given_pose.h"

#include "base/text.h"
#include "character/bind_pose.h"
#include "scene/namesakes.h"

enum { MOST_NAMES = 8 };

static bool check_joints(const sn_survey *survey, const sn_joint_map *map, const int *namesakes, sn_error *err) {
    sn_text_list missing = {0};
    const sn_limb *limbs[] = {&map->legs[SN_LEFT], &map->legs[SN_RIGHT], &map->arms[SN_LEFT], &map->arms[SN_RIGHT]};
    if (namesakes[map->hips] == SN_NONE) SN_PUSH(survey->arena, missing, survey->scene->nodes.items[map->hips].name);
    for (int i = 0; i < SN_COUNT(limbs); i++) {
        const int joints[] = {limbs[i]->upper, limbs[i]->middle, limbs[i]->end};
        for (int k = 0; k < SN_COUNT(joints) && joints[0] != SN_NONE; k++)
            if (namesakes[joints[k]] == SN_NONE)
                SN_PUSH(survey->arena, missing, survey->scene->nodes.items[joints[k]].name);
    }
    return missing.count == 0 || sn_fail(err, SN_ERR_INPUT, "the pose file lacks the joints %s",
                                         sn_text_join(survey->arena, missing.items, missing.count, MOST_NAMES));
}

/* It takes this skeleton's size. A node that the file lacks keeps its rest place on its parent. */
static const sn_trs *adopt(const sn_survey *survey, const sn_joint_map *map, const int *namesakes,
                           const sn_trs *theirs) {
    const sn_trs *rest = survey->rest;
    const sn_limb *leg = &map->legs[SN_LEFT];
    double their_thigh = sn_pose_distance(theirs, namesakes[leg->upper], namesakes[leg->middle]);
    double size = their_thigh > 0 ? sn_pose_distance(rest, leg->upper, leg->middle) / their_thigh : 1;
    sn_trs *pose = SN_COPY(survey->arena, sn_trs, rest, survey->tree.count);
    for (int place = 0; place < survey->tree.count; place++) {
        int node = survey->tree.order[place], parent = survey->tree.parent[node];
        if (namesakes[node] != SN_NONE) {
            pose[node].position = sn_v3_scale(theirs[namesakes[node]].position, size);
            pose[node].rotation = theirs[namesakes[node]].rotation;
        } else if (parent != SN_NONE) {
            sn_quat turn = sn_q_mul(pose[parent].rotation, sn_q_inverse(rest[parent].rotation));
            sn_vec3 offset = sn_v3_sub(rest[node].position, rest[parent].position);
            pose[node].position = sn_v3_add(pose[parent].position, sn_q_rotate(turn, offset));
            pose[node].rotation = sn_q_mul(turn, rest[node].rotation);
        }
    }
    return pose;
}

bool sn_find_given_poses(const sn_survey *survey, const sn_joint_map *map, const sn_scene *file, sn_given_poses *out,
                         sn_error *err) {
    sn_arena *arena = survey->arena;
    const int *namesakes = sn_find_namesakes(arena, survey->scene, file, NULL);
    if (!check_joints(survey, map, namesakes, err)) return false;

    const sn_trs *first_frame = NULL;
    for (int i = 0; i < file->takes.count && !first_frame; i++) {
        const sn_take *take = &file->takes.items[i];
        if (sn_take_has_tracks(take))
            first_frame = sn_poses_sample(arena, file, take, (sn_frames){&take->start, 1}, NULL).world;
    }
    sn_hierarchy tree = sn_hierarchy_of(arena, file);
    const sn_trs *bind = sn_bind_pose(arena, file, &tree), *rest = sn_rest_pose(arena, file);
    /* A skin with clips is a character file, whose first frame is no more than that of some clip. */
    bool is_character = bind && first_frame;
    const sn_trs *poses[SN_MOST_GIVEN_POSES] = {is_character ? bind : first_frame, rest,
                                                is_character ? first_frame : bind};
    *out = (sn_given_poses){.has_skin = bind != NULL};
    for (int i = 0; i < SN_COUNT(poses); i++)
        if (poses[i]) out->poses[out->count++] = adopt(survey, map, namesakes, poses[i]);
    return true;
}
