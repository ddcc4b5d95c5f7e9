#include "character/joint_map.h"

#include "base/text.h"

#include <string.h>

enum { FILE_VERSION = 1 };

typedef struct role {
    const char *name;
    size_t offset;
    bool is_list;
} role;

#define JOINT(name, field)                                                                                             \
    { name, offsetof(sn_joint_map, field), false }
#define JOINTS(name, field)                                                                                            \
    { name, offsetof(sn_joint_map, field), true }
#define ARM(word, side)                                                                                                \
    JOINT(word "_collar", arms[side].collar), JOINT(word "_upper_arm", arms[side].upper),                              \
        JOINT(word "_forearm", arms[side].middle), JOINT(word "_hand", arms[side].end),                                \
        JOINTS(word "_upper_arm_twists", arms[side].upper_twists),                                                     \
        JOINTS(word "_forearm_twists", arms[side].lower_twists), JOINTS(word "_thumb", arms[side].fingers[0]),         \
        JOINTS(word "_index", arms[side].fingers[1]), JOINTS(word "_middle", arms[side].fingers[2]),                   \
        JOINTS(word "_ring", arms[side].fingers[3]), JOINTS(word "_little", arms[side].fingers[4])
#define LEG(word, side)                                                                                                \
    JOINT(word "_thigh", legs[side].upper), JOINT(word "_shin", legs[side].middle),                                    \
        JOINT(word "_foot", legs[side].end), JOINT(word "_toe", legs[side].toe),                                       \
        JOINTS(word "_thigh_twists", legs[side].upper_twists), JOINTS(word "_shin_twists", legs[side].lower_twists)

static const role roles[] = {
    JOINT("hips", hips),  JOINTS("spine", spine), JOINTS("neck", neck), JOINT("head", head),
    ARM("left", SN_LEFT), ARM("right", SN_RIGHT), LEG("left", SN_LEFT), LEG("right", SN_RIGHT),
};

static void *field_of(sn_joint_map *map, const role *which) {
    return (char *)map + which->offset;
}

/* A single joint reads as a list of one or none. */
static sn_int_list joints_of(const sn_joint_map *map, const role *which) {
    void *field = field_of((sn_joint_map *)map, which);
    if (which->is_list) return *(sn_int_list *)field;
    return (sn_int_list){.items = field, .count = *(int *)field != SN_NONE};
}

sn_joint_map sn_joint_map_empty(void) {
    const sn_limb none = {
        .collar = SN_NONE, .upper = SN_NONE, .middle = SN_NONE, .end = SN_NONE, .hock = SN_NONE, .toe = SN_NONE};
    return (sn_joint_map){.hips = SN_NONE, .head = SN_NONE, .arms = {none, none}, .legs = {none, none}};
}

json_t *sn_joint_map_to_json(sn_arena *arena, const sn_scene *scene, const sn_joint_map *map) {
    const char **labels = sn_scene_node_labels(arena, scene);
    json_t *file = json_pack("{si}", "version", FILE_VERSION);
    for (int i = 0; i < SN_COUNT(roles); i++) {
        sn_int_list joints = joints_of(map, &roles[i]);
        json_t *value = roles[i].is_list ? json_array() : sn_json_text(joints.count ? labels[joints.items[0]] : NULL);
        for (int k = 0; roles[i].is_list && k < joints.count; k++)
            json_array_append_new(value, sn_json_text(labels[joints.items[k]]));
        json_object_set_new(file, roles[i].name, value);
    }
    return file;
}

static bool read_joint(sn_arena *arena, const sn_scene *scene, const json_t *value, int *joint, sn_error *err) {
    if (!json_is_string(value)) return sn_fail(err, SN_ERR_INPUT, "a joint is given by its name, in quotes");
    *joint = sn_scene_find_node(arena, scene, json_string_value(value), err);
    return *joint != SN_NONE;
}

static bool read_role(sn_arena *arena, const sn_scene *scene, const json_t *value, const role *which, sn_joint_map *map,
                      sn_error *err) {
    if (!which->is_list) {
        int *joint = field_of(map, which);
        *joint = SN_NONE;
        return json_is_null(value) || read_joint(arena, scene, value, joint, err);
    }
    if (!json_is_array(value) && !json_is_null(value)) return sn_fail(err, SN_ERR_INPUT, "expected a list of joints");
    sn_int_list *joints = field_of(map, which);
    *joints = (sn_int_list){0};
    for (size_t i = 0; i < json_array_size(value); i++) {
        SN_PUSH(arena, *joints, SN_NONE);
        if (!read_joint(arena, scene, json_array_get(value, i), SN_LAST(*joints), err)) return false;
    }
    return true;
}

/* A joint that was given one role leaves the one that it was found for. */
static void yield_to_given(sn_arena *arena, int node_count, const json_t *corrections, sn_joint_map *map) {
    bool *is_given = SN_ARRAY(arena, bool, node_count);
    for (int i = 0; i < SN_COUNT(roles); i++) {
        sn_int_list joints = joints_of(map, &roles[i]);
        for (int k = 0; k < joints.count && json_object_get(corrections, roles[i].name); k++)
            is_given[joints.items[k]] = true;
    }
    for (int i = 0; i < SN_COUNT(roles); i++) {
        if (json_object_get(corrections, roles[i].name)) continue;
        sn_int_list joints = joints_of(map, &roles[i]), kept = {0};
        for (int k = 0; k < joints.count; k++)
            if (!is_given[joints.items[k]]) SN_PUSH(arena, kept, joints.items[k]);
        if (roles[i].is_list)
            *(sn_int_list *)field_of(map, &roles[i]) = kept;
        else if (kept.count == 0)
            *(int *)field_of(map, &roles[i]) = SN_NONE;
    }
}

bool sn_joint_map_correct(sn_arena *arena, const sn_scene *scene, const json_t *corrections, sn_joint_map *map,
                          sn_error *err) {
    if (!corrections) return true;
    const char *keys[SN_COUNT(roles) + 1] = {"version"};
    for (int i = 0; i < SN_COUNT(roles); i++)
        keys[i + 1] = roles[i].name;
    if (!sn_json_check_version(corrections, FILE_VERSION, err) ||
        !sn_json_check_keys(arena, corrections, keys, SN_COUNT(keys), err))
        return false;
    for (int i = 0; i < SN_COUNT(roles); i++) {
        const json_t *value = json_object_get(corrections, roles[i].name);
        if (value && !read_role(arena, scene, value, &roles[i], map, err)) return sn_fail_in(err, "%s", roles[i].name);
    }
    yield_to_given(arena, scene->nodes.count, corrections, map);
    return true;
}

static bool check_below(const sn_scene *scene, const sn_hierarchy *tree, int above, int below, sn_error *err) {
    if (above == SN_NONE || below == SN_NONE || (above != below && sn_hierarchy_contains(tree, above, below)))
        return true;
    return sn_fail(err, SN_ERR_INPUT, "joint \"%s\" does not lie under \"%s\"", scene->nodes.items[below].name,
                   scene->nodes.items[above].name);
}

static bool check_limb(const sn_scene *scene, const sn_hierarchy *tree, const sn_limb *limb, bool required,
                       sn_error *err) {
    int present = (limb->upper != SN_NONE) + (limb->middle != SN_NONE) + (limb->end != SN_NONE);
    if (present != 3 && (present || required))
        return sn_fail(err, SN_ERR_INPUT, "one of its three main joints is missing");
    const int chain[] = {limb->collar, limb->upper, limb->middle, limb->end, limb->toe};
    for (int i = 1; i < SN_COUNT(chain); i++)
        if (!check_below(scene, tree, chain[i - 1], chain[i], err)) return false;
    return true;
}

bool sn_joint_map_check_limbs(const sn_scene *scene, const sn_hierarchy *tree, const sn_joint_map *map, sn_error *err) {
    for (int side = 0; side < 2; side++) {
        const char *word = side == SN_LEFT ? "left" : "right";
        if (!check_limb(scene, tree, &map->legs[side], true, err)) return sn_fail_in(err, "the %s leg", word);
        if (!check_limb(scene, tree, &map->arms[side], false, err)) return sn_fail_in(err, "the %s arm", word);
    }
    return true;
}

bool sn_joint_map_check_body(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree, const sn_joint_map *map,
                             sn_error *err) {
    if (map->hips == SN_NONE) return sn_fail(err, SN_ERR_INPUT, "no joint carries both legs and the trunk");
    const char **role_of = SN_ARRAY(arena, const char *, tree->count);
    for (int i = 0; i < SN_COUNT(roles); i++) {
        sn_int_list joints = joints_of(map, &roles[i]);
        for (int k = 0; k < joints.count; k++) {
            int joint = joints.items[k];
            if (role_of[joint])
                return sn_fail(err, SN_ERR_INPUT, "joint \"%s\" is in both %s and %s", scene->nodes.items[joint].name,
                               role_of[joint], roles[i].name);
            role_of[joint] = roles[i].name;
            if (joint != map->hips && !check_below(scene, tree, map->hips, joint, err))
                return sn_fail_in(err, "%s", roles[i].name);
        }
    }
    return check_below(scene, tree, sn_joint_map_chest(map), map->head, err) || sn_fail_in(err, "head");
}
