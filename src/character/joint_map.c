#include "character/joint_map.h"

#include "base/map.h"
#include "base/text.h"
#include "scene/event_names.h"

#include <string.h>

enum { FILE_VERSION = 1, MOST_LEGS = 1000 };

/* A place in a map. */
typedef struct role {
    const char *leg; /* an animal's, for a role within one */
    const char *name;
    int *joint; /* one of these two is set */
    sn_int_list *joints;
} role;

typedef SN_LIST(role) role_list;

static const char *const body_names[] = {[SN_HUMANOID] = "humanoid", [SN_ANIMAL] = "animal"};
static const char *const leg_roles[] = {"girdle", "upper", "lower", "hock", "paw", "toe"};

sn_limb sn_limb_empty(void) {
    return (sn_limb){
        .collar = SN_NONE, .upper = SN_NONE, .middle = SN_NONE, .end = SN_NONE, .hock = SN_NONE, .toe = SN_NONE};
}

sn_joint_map sn_joint_map_empty(void) {
    const sn_limb none = sn_limb_empty();
    return (sn_joint_map){.hips = SN_NONE, .head = SN_NONE, .arms = {none, none}, .legs = {none, none}};
}

static bool is_absent(const sn_limb *limb) {
    return limb->upper == SN_NONE && limb->middle == SN_NONE && limb->end == SN_NONE;
}

sn_leg_list sn_joint_map_legs(sn_arena *arena, const sn_joint_map *map) {
    bool has_front = map->body == SN_ANIMAL && !(is_absent(&map->arms[SN_LEFT]) && is_absent(&map->arms[SN_RIGHT]));
    sn_leg_list legs = {0};
    SN_PUSH(arena, legs, (sn_leg){has_front ? "LeftRear" : "Left", .joints = map->legs[SN_LEFT]});
    SN_PUSH(arena, legs, (sn_leg){has_front ? "RightRear" : "Right", .joints = map->legs[SN_RIGHT]});
    for (int side = 0; side < 2 && has_front; side++)
        SN_PUSH(arena, legs, (sn_leg){side == SN_LEFT ? "LeftFront" : "RightFront", .joints = map->arms[side]});
    for (int i = 0; i < map->more_legs.count; i++)
        SN_PUSH(arena, legs, (sn_leg){map->more_legs.items[i].name, .joints = map->more_legs.items[i].joints});
    sn_map places = {0};
    for (int i = 0; i < legs.count; i++)
        sn_map_put_text(arena, &places, legs.items[i].name, i);
    for (int i = 0; i < legs.count; i++) {
        int twin = sn_map_get_text(&places, sn_event_name_mirrored(arena, legs.items[i].name));
        legs.items[i].twin = twin == i ? SN_NONE : twin;
    }
    return legs;
}

/* NULL if the animal has no leg of that name. */
static sn_limb *leg_named(sn_joint_map *map, const char *name) {
    static const char *const names[][2] = {{"Left", "Right"}, {"LeftRear", "RightRear"}, {"LeftFront", "RightFront"}};
    for (int side = 0; side < 2; side++) {
        if (!strcmp(name, names[0][side]) || !strcmp(name, names[1][side])) return &map->legs[side];
        if (!strcmp(name, names[2][side])) return &map->arms[side];
    }
    for (int i = 0; i < map->more_legs.count; i++)
        if (!strcmp(name, map->more_legs.items[i].name)) return &map->more_legs.items[i].joints;
    return NULL;
}

static void add_leg_roles(sn_arena *arena, const char *leg, sn_limb *limb, role_list *roles) {
    int *joints[SN_COUNT(leg_roles)] = {&limb->collar, &limb->upper, &limb->middle,
                                        &limb->hock,   &limb->end,   &limb->toe};
    for (int i = 0; i < SN_COUNT(joints); i++)
        SN_PUSH(arena, *roles, (role){leg, leg_roles[i], joints[i], NULL});
}

#define JOINT(name, field)                                                                                             \
    { NULL, name, &map->field, NULL }
#define JOINTS(name, field)                                                                                            \
    { NULL, name, NULL, &map->field }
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

static role_list roles_of(sn_arena *arena, const sn_joint_map *of) {
    sn_joint_map *map = (sn_joint_map *)of;
    const role trunk[] = {JOINT("hips", hips), JOINTS("spine", spine), JOINTS("neck", neck), JOINT("head", head)};
    const role limbs[] = {ARM("left", SN_LEFT), ARM("right", SN_RIGHT), LEG("left", SN_LEFT), LEG("right", SN_RIGHT)};
    role_list roles = {0};
    for (int i = 0; i < SN_COUNT(trunk); i++)
        SN_PUSH(arena, roles, trunk[i]);
    for (int i = 0; i < SN_COUNT(limbs) && map->body == SN_HUMANOID; i++)
        SN_PUSH(arena, roles, limbs[i]);
    if (map->body == SN_HUMANOID) return roles;
    SN_PUSH(arena, roles, (role)JOINTS("tail", tail));
    sn_leg_list legs = sn_joint_map_legs(arena, map);
    for (int i = 0; i < legs.count; i++)
        add_leg_roles(arena, legs.items[i].name, leg_named(map, legs.items[i].name), &roles);
    return roles;
}

/* A single joint reads as a list of one or none. */
static sn_int_list joints_of(const role *which) {
    if (which->joints) return *which->joints;
    return (sn_int_list){.items = which->joint, .count = *which->joint != SN_NONE};
}

static const char *full_name(sn_arena *arena, const role *which) {
    return which->leg ? sn_text_format(arena, "%s %s", which->leg, which->name) : which->name;
}

static json_t *member(json_t *object, const char *key) {
    if (!json_object_get(object, key)) json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

json_t *sn_joint_map_to_json(sn_arena *arena, const sn_scene *scene, const sn_joint_map *map) {
    const char **labels = sn_scene_node_labels(arena, scene);
    role_list roles = roles_of(arena, map);
    json_t *file = json_pack("{si}", "version", FILE_VERSION);
    if (map->body != SN_HUMANOID) json_object_set_new(file, "body", json_string(body_names[map->body]));
    for (const role *which = roles.items; which && which < roles.items + roles.count; which++) {
        sn_int_list joints = joints_of(which);
        json_t *value = which->joints ? json_array() : sn_json_text(joints.count ? labels[joints.items[0]] : NULL);
        for (int k = 0; which->joints && k < joints.count; k++)
            json_array_append_new(value, sn_json_text(labels[joints.items[k]]));
        json_object_set_new(which->leg ? member(member(file, "legs"), which->leg) : file, which->name, value);
    }
    return file;
}

bool sn_joint_map_stated_body(const json_t *corrections, sn_body *body) {
    const char *stated = json_string_value(json_object_get(corrections, "body")), *key;
    bool is_animal = json_object_get(corrections, "legs") || json_object_get(corrections, "tail"), has_limbs = false;
    json_t *value;
    json_object_foreach ((json_t *)corrections, key, value)
        has_limbs |= sn_text_starts_with(key, "left_") || sn_text_starts_with(key, "right_");
    if (stated) is_animal = sn_text_equal_folded(stated, body_names[SN_ANIMAL]);
    *body = is_animal ? SN_ANIMAL : SN_HUMANOID;
    return stated || is_animal || has_limbs;
}

static bool read_joint(sn_arena *arena, const sn_scene *scene, const json_t *value, int *joint, sn_error *err) {
    if (!json_is_string(value)) return sn_fail(err, SN_ERR_INPUT, "a joint is given by its name, in quotes");
    *joint = sn_scene_find_node(arena, scene, json_string_value(value), err);
    return *joint != SN_NONE;
}

static bool read_role(sn_arena *arena, const sn_scene *scene, const json_t *value, const role *which, sn_error *err) {
    if (which->joint) {
        *which->joint = SN_NONE;
        return json_is_null(value) || read_joint(arena, scene, value, which->joint, err);
    }
    bool is_one = json_is_string(value);
    if (!is_one && !json_is_array(value) && !json_is_null(value))
        return sn_fail(err, SN_ERR_INPUT, "expected a list of joints");
    sn_int_list *joints = which->joints;
    *joints = (sn_int_list){0};
    for (size_t i = 0; i < (is_one ? 1 : json_array_size(value)); i++) {
        SN_PUSH(arena, *joints, SN_NONE);
        if (!read_joint(arena, scene, is_one ? value : json_array_get(value, i), SN_LAST(*joints), err)) return false;
    }
    return true;
}

typedef struct reading {
    sn_arena *arena;
    const sn_scene *scene;
    sn_map given;    /* the places in the map that the file names */
    bool *is_placed; /* for each node */
} reading;

static const void *place_of(const role *which) {
    return which->joint ? (const void *)which->joint : which->joints;
}

static bool read_roles(reading *r, const json_t *object, const role_list *roles, sn_error *err) {
    for (const role *which = roles->items; which && which < roles->items + roles->count; which++) {
        const json_t *value = json_object_get(object, which->name);
        if (!value) continue;
        if (!read_role(r->arena, r->scene, value, which, err)) return sn_fail_in(err, "%s", full_name(r->arena, which));
        sn_map_put_pointer(r->arena, &r->given, place_of(which), 0);
        sn_int_list joints = joints_of(which);
        for (int k = 0; k < joints.count; k++)
            r->is_placed[joints.items[k]] = true;
    }
    return true;
}

/* Adds the legs that are new and drops those given as null, so that the list holds still while it is read. */
static bool list_legs(sn_arena *arena, const json_t *legs, sn_joint_map *map, sn_error *err) {
    if (!json_is_object(legs) || json_object_size(legs) > MOST_LEGS)
        return sn_fail(err, SN_ERR_INPUT, "legs: expected up to %d, as in {\"LeftFront\": {\"paw\": \"Paw_L\"}}",
                       MOST_LEGS);
    const char *name;
    json_t *leg;
    json_object_foreach ((json_t *)legs, name, leg) {
        if (!*name) return sn_fail(err, SN_ERR_INPUT, "legs: each needs a name");
        if (!json_is_null(leg) && !sn_json_check_keys(arena, leg, leg_roles, SN_COUNT(leg_roles), err))
            return sn_fail_in(err, "leg %s", name);
        if (!leg_named(map, name))
            SN_PUSH(arena, map->more_legs, (sn_named_limb){sn_text_copy(arena, name, strlen(name)), sn_limb_empty()});
        if (json_is_null(leg)) *leg_named(map, name) = sn_limb_empty();
    }
    int kept = 0;
    for (int i = 0; i < map->more_legs.count; i++)
        if (!json_is_null(json_object_get(legs, map->more_legs.items[i].name)))
            map->more_legs.items[kept++] = map->more_legs.items[i];
    map->more_legs.count = kept;
    return true;
}

static bool read_legs(reading *r, const json_t *legs, sn_joint_map *map, sn_error *err) {
    if (!list_legs(r->arena, legs, map, err)) return false;
    const char *name;
    json_t *leg;
    json_object_foreach ((json_t *)legs, name, leg) {
        if (json_is_null(leg)) continue;
        role_list roles = {0};
        add_leg_roles(r->arena, name, leg_named(map, name), &roles);
        if (!read_roles(r, leg, &roles, err)) return false;
    }
    return true;
}

/* A joint that was given one role leaves the one that it was found for, and a leg that was renamed goes. */
static void yield_to_given(const reading *r, sn_joint_map *map) {
    role_list roles = roles_of(r->arena, map);
    for (const role *which = roles.items; which && which < roles.items + roles.count; which++) {
        if (sn_map_get_pointer(&r->given, place_of(which)) != SN_NONE) continue;
        sn_int_list joints = joints_of(which), kept = {0};
        for (int k = 0; k < joints.count; k++)
            if (!r->is_placed[joints.items[k]]) SN_PUSH(r->arena, kept, joints.items[k]);
        if (which->joints)
            *which->joints = kept;
        else if (kept.count == 0)
            *which->joint = SN_NONE;
    }
    int kept = 0;
    for (int i = 0; i < map->more_legs.count; i++)
        if (!is_absent(&map->more_legs.items[i].joints)) map->more_legs.items[kept++] = map->more_legs.items[i];
    map->more_legs.count = kept;
}

static bool check_keys(sn_arena *arena, const json_t *corrections, const role_list *roles, sn_body body,
                       sn_error *err) {
    const json_t *stated = json_object_get(corrections, "body");
    if (stated && !(json_is_string(stated) && sn_text_equal_folded(json_string_value(stated), body_names[body])))
        return sn_fail(err, SN_ERR_INPUT, "body: expected \"humanoid\" or \"animal\"");
    sn_text_list keys = {0};
    SN_PUSH(arena, keys, "version");
    SN_PUSH(arena, keys, "body");
    if (body == SN_ANIMAL) SN_PUSH(arena, keys, "legs");
    for (int i = 0; i < roles->count; i++)
        SN_PUSH(arena, keys, roles->items[i].name);
    return sn_json_check_version(corrections, FILE_VERSION, err) &&
           sn_json_check_keys(arena, corrections, keys.items, keys.count, err);
}

bool sn_joint_map_correct(sn_arena *arena, const sn_scene *scene, const json_t *corrections, sn_joint_map *map,
                          sn_error *err) {
    if (!corrections) return true;
    reading r = {.arena = arena, .scene = scene, .is_placed = SN_ARRAY(arena, bool, scene->nodes.count)};
    role_list roles = roles_of(arena, map);
    while (SN_LAST(roles)->leg)
        roles.count--;
    const json_t *legs = json_object_get(corrections, "legs");
    if (!check_keys(arena, corrections, &roles, map->body, err) || !read_roles(&r, corrections, &roles, err) ||
        (legs && !read_legs(&r, legs, map, err)))
        return false;
    yield_to_given(&r, map);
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
    const int chain[] = {limb->collar, limb->upper, limb->middle, limb->hock, limb->end, limb->toe};
    for (int i = 1, above = chain[0]; i < SN_COUNT(chain); i++) {
        if (!check_below(scene, tree, above, chain[i], err)) return false;
        if (chain[i] != SN_NONE) above = chain[i];
    }
    return true;
}

static bool check_animal_legs(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree, const sn_joint_map *map,
                              sn_error *err) {
    sn_leg_list legs = sn_joint_map_legs(arena, map);
    for (const sn_leg *leg = legs.items; leg && leg < legs.items + legs.count; leg++) {
        if (leg->joints.upper == SN_NONE || leg->joints.middle == SN_NONE || leg->joints.end == SN_NONE)
            return sn_fail(err, SN_ERR_INPUT, "leg %s needs an upper, a lower and a paw", leg->name);
        if (!check_limb(scene, tree, &leg->joints, true, err)) return sn_fail_in(err, "leg %s", leg->name);
    }
    return true;
}

bool sn_joint_map_check_limbs(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree, const sn_joint_map *map,
                              sn_error *err) {
    if (map->body == SN_ANIMAL) return check_animal_legs(arena, scene, tree, map, err);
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
    role_list roles = roles_of(arena, map);
    for (int i = 0; i < roles.count; i++) {
        sn_int_list joints = joints_of(&roles.items[i]);
        const char *name = full_name(arena, &roles.items[i]);
        for (int k = 0; k < joints.count; k++) {
            int joint = joints.items[k];
            if (role_of[joint])
                return sn_fail(err, SN_ERR_INPUT, "joint \"%s\" is in both %s and %s", scene->nodes.items[joint].name,
                               role_of[joint], name);
            role_of[joint] = name;
            if (joint != map->hips && !check_below(scene, tree, map->hips, joint, err))
                return sn_fail_in(err, "%s", name);
        }
    }
    return check_below(scene, tree, sn_joint_map_chest(map), map->head, err) || sn_fail_in(err, "head");
}
