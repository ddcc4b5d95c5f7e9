#include "motion/mirror/parts.h"

#include "motion/edit/ranges.h"
#include "motion/roles.h"

/* Each node lies in one region. */
enum { BASE = 1, TRUNK = 2, HEAD = 4, LEFT_ARM = 8, RIGHT_ARM = 16, LEFT_LEG = 32, RIGHT_LEG = 64, EVERYWHERE = 127 };

static const struct {
    const char *name;
    int regions;
} parts[] = {
    {"body", EVERYWHERE},
    {"full-body", EVERYWHERE},
    {"upper-body", TRUNK | HEAD | LEFT_ARM | RIGHT_ARM},
    {"lower-body", BASE | LEFT_LEG | RIGHT_LEG},
    {"arms", LEFT_ARM | RIGHT_ARM},
    {"left-arm", LEFT_ARM},
    {"right-arm", RIGHT_ARM},
    {"legs", LEFT_LEG | RIGHT_LEG},
    {"left-leg", LEFT_LEG},
    {"right-leg", RIGHT_LEG},
    {"head", HEAD},
};

static void start_region(int *regions, int node, int region) {
    if (node != SN_NONE) regions[node] = region;
}

static void start_limb(int *regions, const sn_limb *limb, int region) {
    start_region(regions, limb->collar, region);
    start_region(regions, limb->upper, region);
}

/* A region runs down the tree until another starts, so thighs that hang from the spine are legs all the same. */
static const int *find_regions(sn_arena *arena, const sn_hierarchy *tree, const sn_character *character) {
    int *regions = SN_ARRAY(arena, int, tree->count);
    if (character) {
        const sn_joint_map *map = &character->joints;
        if (map->spine.count) start_region(regions, map->spine.items[0], TRUNK);
        start_region(regions, map->neck.count ? map->neck.items[0] : map->head, HEAD);
        for (int side = 0; side < 2; side++) {
            start_limb(regions, &map->arms[side], LEFT_ARM << side);
            start_limb(regions, &map->legs[side], LEFT_LEG << side);
        }
    }
    for (int place = 0; place < tree->count; place++) {
        int node = tree->order[place];
        if (!regions[node]) regions[node] = tree->parent[node] == SN_NONE ? BASE : regions[tree->parent[node]];
    }
    return regions;
}

static const bool *find_branch(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree,
                               const sn_character *character, const char *name, sn_error *err) {
    sn_int_list tops = {0};
    if (!sn_add_named_joints(arena, scene, character, name, &tops, err)) {
        sn_error_locate(err, "\"%s\" is %s", name,
                        character ? "no part (" SN_BODY_PARTS ") and no joint"
                                  : "no joint, and sinew finds no body here that would have parts");
        return NULL;
    }
    bool *marked = SN_ARRAY(arena, bool, tree->count);
    for (int i = 0; i < tops.count; i++)
        marked[tops.items[i]] = true;
    for (int place = 0; place < tree->count; place++) {
        int node = tree->order[place];
        marked[node] |= tree->parent[node] != SN_NONE && marked[tree->parent[node]];
    }
    return marked;
}

const bool *sn_find_body_part(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree,
                              const sn_character *character, const char *name, sn_error *err) {
    int wanted = 0;
    for (int i = 0; i < SN_COUNT(parts); i++)
        if (sn_is_word(name, parts[i].name) && (character || parts[i].regions == EVERYWHERE)) wanted = parts[i].regions;
    if (!wanted) return find_branch(arena, scene, tree, character, name, err);
    const int *regions = find_regions(arena, tree, character);
    bool *marked = SN_ARRAY(arena, bool, tree->count), is_empty = true;
    for (int node = 0; node < tree->count; node++) {
        marked[node] = regions[node] & wanted;
        is_empty &= !marked[node];
    }
    if (is_empty) sn_error_set(err, SN_ERR_INPUT, "it has no %s; `sinew characterize` lists its joints", name);
    return is_empty ? NULL : marked;
}
