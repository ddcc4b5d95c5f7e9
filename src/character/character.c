#include "character/character.h"

#include "character/animal/animal.h"
#include "character/humanik.h"
#include "character/joint_map.h"
#include "character/soles.h"
#include "character/t_pose.h"

static const char HOW_TO_CORRECT[] = "name the joints in a character file (see `sinew help characterize`)";

const char *sn_reference_name(sn_reference reference) {
    static const char *const names[] = {
        [SN_REFERENCE_HUMANIK] = "humanik", [SN_REFERENCE_BIND] = "bind",     [SN_REFERENCE_REST] = "rest",
        [SN_REFERENCE_ZERO] = "zero",       [SN_REFERENCE_MOTION] = "motion", [SN_REFERENCE_FILE] = "file"};
    return names[reference];
}

static bool check_lengths(const sn_survey *survey, const sn_limb *limb, sn_error *err) {
    const int joints[] = {limb->upper, limb->middle, limb->end};
    for (int i = 1; i < SN_COUNT(joints) && limb->upper != SN_NONE; i++) {
        double length = sn_pose_distance(survey->rest, joints[i - 1], joints[i]);
        if (!(length > 0 && isfinite(length)))
            return sn_fail(err, SN_ERR_INPUT, "the bone from \"%s\" has no length",
                           survey->scene->nodes.items[joints[i - 1]].name);
    }
    return true;
}

static bool check_limbs(const sn_survey *survey, const sn_joint_map *map, sn_error *err) {
    if (!sn_joint_map_check_limbs(survey->arena, survey->scene, &survey->tree, map, err)) return false;
    for (int side = 0; side < 2; side++)
        if (!check_lengths(survey, &map->legs[side], err) || !check_lengths(survey, &map->arms[side], err))
            return false;
    for (int i = 0; i < map->more_legs.count; i++)
        if (!check_lengths(survey, &map->more_legs.items[i].joints, err)) return false;
    return true;
}

/* The neck is all between the chest and the head, either of which may have been corrected. */
static void refit_neck(const sn_survey *survey, sn_joint_map *map) {
    int chest = sn_joint_map_chest(map);
    if (chest != SN_NONE && map->head != SN_NONE && map->head != chest &&
        sn_hierarchy_contains(&survey->tree, chest, map->head))
        map->neck = sn_survey_path(survey, chest, survey->tree.parent[map->head]);
}

/* The limbs that the skeleton would have as a humanoid. */
typedef struct first_look {
    sn_limb_search search;
    sn_joint_map map;
} first_look;

static first_look look_for_limbs(const sn_survey *survey, int within) {
    first_look look = {.map = sn_joint_map_empty()};
    look.search = sn_find_limbs(survey, within, &look.map);
    return look;
}

/* The corrections are laid over each stage, so that the stages after it build on them. */
static bool map_joints(const sn_survey *survey, const first_look *look, const json_t *corrections, sn_notes *notes,
                       sn_joint_map *map, sn_error *err) {
    sn_arena *arena = survey->arena;
    const sn_scene *scene = survey->scene;
    sn_joint_map given = sn_joint_map_empty();
    if (!sn_joint_map_correct(arena, scene, corrections, &given, err)) return false;

    *map = look->map;
    bool legs_given = given.legs[SN_LEFT].upper != SN_NONE;
    sn_limb_search search = look->search;
    if (search.rival != SN_NONE && !legs_given)
        sn_notes_add(notes, SN_NOTE_WARNING,
                     "there is a second skeleton, at \"%s\"; to use that one, give it as the hips in a character file",
                     scene->nodes.items[search.rival].name);
    if (!search.found && !legs_given)
        return sn_fail(err, SN_ERR_INPUT,
                       "cannot map the skeleton: no two of its chains mirror each other as legs do; %s",
                       HOW_TO_CORRECT);
    if (!sn_joint_map_correct(arena, scene, corrections, map, err) || !check_limbs(survey, map, err)) return false;
    if (!legs_given && !json_object_get(corrections, "body") && sn_is_four_legged(survey, map))
        return sn_fail(err, SN_ERR_INPUT,
                       "cannot map the skeleton: it seems to go on four legs, but they reach no one floor; %s",
                       HOW_TO_CORRECT);
    sn_find_trunk(survey, map);
    sn_find_extremities(survey, map);
    if (!sn_joint_map_correct(arena, scene, corrections, map, err)) return false;
    if (corrections && !json_object_get(corrections, "neck")) refit_neck(survey, map);
    return check_limbs(survey, map, err) && sn_joint_map_check_body(arena, scene, &survey->tree, map, err);
}

/* A definition that does not fit its skeleton is passed over, so that it cannot make a file worse than it would be
 * without. */
static bool map_as_defined(const sn_survey *survey, const json_t *corrections, sn_notes *notes, sn_joint_map *map) {
    const sn_scene *scene = survey->scene;
    sn_error fault;
    *map = sn_joint_map_empty();
    if (!scene->characters.count || !sn_joint_map_correct(survey->arena, scene, corrections, map, &fault)) return false;
    const sn_humanik *definition = sn_humanik_find(scene, map->hips);
    if (!definition) return false;
    if (map->hips == SN_NONE && scene->characters.count > 1)
        sn_notes_add(notes, SN_NOTE_WARNING,
                     "of its HumanIK characters, \"%s\" is used; to use another, give its hips in a character file",
                     definition->name);
    json_t *roles = sn_json_own(survey->arena, sn_humanik_roles(survey->arena, scene, definition));
    if (corrections) json_object_update(roles, (json_t *)corrections);
    if (sn_joint_map_correct(survey->arena, scene, roles, map, &fault)) {
        first_look look = look_for_limbs(survey, map->hips);
        if (map_joints(survey, &look, roles, notes, map, &fault)) return true;
    }
    sn_notes_add(notes, SN_NOTE_WARNING, "the HumanIK character \"%s\" is not used: %s", definition->name,
                 fault.message);
    return false;
}

/* Finds the top joint of a limb whose parent is in the `wrong` part of the trunk, and anchors it to the right one. */
static void anchor_limb(const sn_hierarchy *tree, int joint, const sn_int_list *wrong, int right, int *anchors) {
    for (; joint != SN_NONE && joint != right; joint = tree->parent[joint]) {
        for (int i = 0; i < wrong->count; i++) {
            if (tree->parent[joint] != wrong->items[i] || !sn_hierarchy_contains(tree, right, joint)) continue;
            anchors[joint] = right;
            return;
        }
    }
}

static const int *find_anchors(const sn_survey *survey, const sn_joint_map *map) {
    int *anchors = SN_COPY(survey->arena, int, survey->tree.parent, survey->tree.count);
    for (int side = 0; side < 2; side++) {
        anchor_limb(&survey->tree, map->legs[side].upper, &map->spine, map->hips, anchors);
        anchor_limb(&survey->tree, map->arms[side].upper, &map->neck, sn_joint_map_chest(map), anchors);
    }
    return anchors;
}

bool sn_require_humanoid(const sn_character *character, const char *tool, sn_error *err) {
    if (character->joints.body == SN_HUMANOID) return true;
    return sn_fail(err, SN_ERR_INPUT,
                   "%s needs a humanoid, and this is an animal on %d legs; if that is wrong, put \"body\": "
                   "\"humanoid\" in its character file",
                   tool, character->legs.count);
}

/* Beside an absurd offset or scale, a bone's length is lost in rounding. */
static bool check_figures(const sn_scene *scene, const sn_character *character, sn_error *err) {
    for (const sn_leg *leg = character->legs.items; leg && leg < character->legs.items + character->legs.count; leg++) {
        double size = sn_v3_length(character->t_pose[leg->joints.end].position) + sn_v3_length(leg->sole.ball);
        if (!isnormal(leg->length) || !isfinite(size))
            return sn_fail(err, SN_ERR_INPUT, "the leg at \"%s\" cannot be measured; check its scales and offsets",
                           scene->nodes.items[leg->joints.upper].name);
    }
    return true;
}

static void note_surprises(const sn_survey *survey, const sn_character *character, sn_notes *notes) {
    int thigh = character->joints.legs[SN_LEFT].upper;
    if (survey->bones[thigh].hint.side < 0)
        sn_notes_add(notes, SN_NOTE_WARNING, "\"%s\" is taken as the left thigh, since the knees and feet put it there",
                     survey->scene->nodes.items[thigh].name);
    if (character->upright.w < 1)
        sn_notes_add(notes, SN_NOTE_WARNING,
                     "the character does not stand along the file's up axis; its own up is used");
}

bool sn_characterize(sn_arena *arena, const sn_scene *scene, const json_t *corrections, sn_notes *notes,
                     sn_character *out, sn_error *err) {
    return sn_characterize_posed(arena, scene, corrections, NULL, notes, out, err);
}

static void take_stance(const sn_stance *stance, sn_character *character) {
    character->reference = stance->reference;
    character->upright = stance->upright;
    character->facing = stance->facing;
}

static bool characterize_humanoid(const sn_survey *survey, const first_look *look, const json_t *corrections,
                                  const sn_scene *pose_file, sn_notes *notes, sn_character *out, sn_error *err) {
    sn_joint_map *map = &out->joints;
    out->is_defined = map_as_defined(survey, corrections, notes, map);
    if (!out->is_defined && !map_joints(survey, look, corrections, notes, map, err)) return false;

    sn_stance stance = sn_stance_of(survey, map);
    if (pose_file && !sn_stance_from_file(survey, map, pose_file, &stance, err)) return false;
    take_stance(&stance, out);
    out->anchors = find_anchors(survey, map);
    sn_trs *t_pose = sn_build_t_pose(survey, map, &stance, out->anchors);
    sn_stand_on_soles(survey, map, &stance, t_pose, out->soles);
    out->t_pose = t_pose;
    out->leg_length = (sn_limb_length(t_pose, &map->legs[SN_LEFT]) + sn_limb_length(t_pose, &map->legs[SN_RIGHT])) / 2;
    out->legs = sn_joint_map_legs(survey->arena, map);
    for (int side = 0; side < 2; side++) {
        out->legs.items[side].sole = out->soles[side];
        out->legs.items[side].length = out->leg_length;
    }
    return true;
}

static int carrier_of(const sn_survey *survey, const sn_leg_list *legs) {
    int hips = legs->items[0].joints.upper;
    for (int i = 1; i < legs->count && hips != SN_NONE; i++)
        hips = sn_hierarchy_common_ancestor(&survey->tree, hips, legs->items[i].joints.upper);
    return hips;
}

/* The map holds the legs that were found, if any. */
static bool characterize_animal(const sn_survey *survey, const json_t *corrections, const sn_scene *pose_file,
                                sn_character *out, sn_error *err) {
    sn_arena *arena = survey->arena;
    const sn_scene *scene = survey->scene;
    sn_joint_map *map = &out->joints;
    if (!sn_joint_map_correct(arena, scene, corrections, map, err)) return false;
    if (map->legs[SN_LEFT].upper == SN_NONE && map->legs[SN_RIGHT].upper == SN_NONE)
        return sn_fail(err, SN_ERR_INPUT,
                       "cannot map the skeleton: it stands on no pair of legs; in a character file, give \"legs\" "
                       "named LeftRear and RightRear, or Left and Right");
    if (!check_limbs(survey, map, err)) return false;
    out->legs = sn_joint_map_legs(arena, map);
    if (map->hips == SN_NONE) map->hips = carrier_of(survey, &out->legs);
    sn_stance stance;
    if (!sn_joint_map_check_body(arena, scene, &survey->tree, map, err) ||
        !sn_animal_stance(survey, map, pose_file, &stance, err))
        return false;

    sn_trs *standing = sn_build_standing_pose(survey, map, &stance);
    sn_find_animal_trunk(survey, standing, map);
    if (!sn_joint_map_correct(arena, scene, corrections, map, err)) return false;
    if (corrections && !json_object_get(corrections, "neck")) refit_neck(survey, map);
    if (!sn_joint_map_check_body(arena, scene, &survey->tree, map, err)) return false;
    take_stance(&stance, out);
    out->anchors = survey->tree.parent;
    sn_settle_animal(survey, &stance, standing, out);
    out->t_pose = standing;
    return true;
}

bool sn_characterize_posed(sn_arena *arena, const sn_scene *scene, const json_t *corrections, const sn_scene *pose_file,
                           sn_notes *notes, sn_character *out, sn_error *err) {
    sn_survey survey = sn_survey_of(arena, scene);
    sn_joint_map given = sn_joint_map_empty();
    bool is_stated = sn_joint_map_stated_body(corrections, &given.body);
    if (!sn_joint_map_correct(arena, scene, corrections, &given, err)) return false;

    first_look look = look_for_limbs(&survey, given.hips);
    *out = (sn_character){.joints = sn_joint_map_empty()};
    bool is_animal =
        (!is_stated || given.body == SN_ANIMAL) &&
        sn_find_animal_legs(&survey, given.hips, is_stated, look.search.found ? &look.map : NULL, &out->joints);
    if (is_animal || given.body == SN_ANIMAL) out->joints.body = SN_ANIMAL;
    if (out->joints.body == SN_ANIMAL ? !characterize_animal(&survey, corrections, pose_file, out, err)
                                      : !characterize_humanoid(&survey, &look, corrections, pose_file, notes, out, err))
        return false;
    note_surprises(&survey, out, notes);
    return check_figures(scene, out, err);
}
