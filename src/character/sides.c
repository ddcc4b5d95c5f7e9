#include "character/sides.h"

#include "base/map.h"
#include "base/text.h"
#include "scene/event_names.h"

#include <string.h>

/* Marks of a side that need not be words of their own. The last two are the Chinese and Japanese ones. */
static const char *const side_marks[][2] = {
    {"left", "right"}, {"Left", "Right"}, {"LEFT", "RIGHT"}, {"Lf", "Rt"}, {"lf", "rt"},
    {"LF", "RT"},      {"Lt", "Rt"},      {"lt_", "rt_"},    {"FL", "FR"}, {"BL", "BR"},
    {"HL", "HR"},      {"LF", "RF"},      {"LH", "RH"},      {"LB", "RB"}, {"\xE5\xB7\xA6", "\xE5\x8F\xB3"}};

typedef struct name_index {
    sn_arena *arena;
    const char *const *names;
    int count;
    sn_map places; /* `count` stands for a repeated name */
    int *twins;
} name_index;

static void join(int *twins, int a, int b) {
    if (a == SN_NONE || b == SN_NONE || twins[a] != a || twins[b] != b) return;
    twins[a] = b;
    twins[b] = a;
}

/* The name with the `length` bytes at `at` replaced, if the list has it and it is still free. */
static int find_variant(const name_index *index, int own, const char *at, size_t length, const char *replacement) {
    const char *name = index->names[own];
    int found = sn_map_get_text(
        &index->places, sn_text_format(index->arena, "%.*s%s%s", (int)(at - name), name, replacement, at + length));
    return found != SN_NONE && found != index->count && found != own && index->twins[found] == found ? found : SN_NONE;
}

static int find_by_words(const name_index *index, int own, const char *bare) {
    return find_variant(index, own, bare, strlen(bare), sn_event_name_mirrored(index->arena, bare));
}

static int find_by_marks(const name_index *index, int own, const char *bare) {
    int found = SN_NONE;
    for (int i = 0; i < SN_COUNT(side_marks) && found == SN_NONE; i++) {
        const char *at = strstr(bare, side_marks[i][0]);
        if (at) found = find_variant(index, own, at, strlen(side_marks[i][0]), side_marks[i][1]);
    }
    return found;
}

static int find_by_end_letter(const name_index *index, int own, const char *bare) {
    const char *ends[] = {bare, bare + strlen(bare) - (*bare != 0)};
    int found = SN_NONE;
    for (int i = 0; i < SN_COUNT(ends) && found == SN_NONE; i++)
        if (sn_ascii_lower(*ends[i]) == 'l') found = find_variant(index, own, ends[i], 1, *ends[i] == 'l' ? "r" : "R");
    return found;
}

static void pair_by(name_index *index, int (*find)(const name_index *, int, const char *), int least_pairs) {
    int *before = SN_COPY(index->arena, int, index->twins, index->count), pairs = 0;
    for (int own = 0; own < index->count; own++) {
        const char *name = index->names[own];
        if (!name || index->twins[own] != own || sn_map_get_text(&index->places, name) != own) continue;
        join(index->twins, own, find(index, own, sn_name_without_namespace(name)));
        pairs += index->twins[own] != own;
    }
    if (pairs < least_pairs) memcpy(index->twins, before, (size_t)index->count * sizeof *before);
}

int *sn_pair_names(sn_arena *arena, const char *const *names, int count) {
    int *twins = SN_ARRAY_UNSET(arena, int, count);
    name_index index = {sn_arena_child(arena), names, count, .twins = twins};
    for (int i = 0; i < count; i++) {
        twins[i] = i;
        if (!names[i]) continue;
        bool is_repeated = sn_map_get_text(&index.places, names[i]) != SN_NONE;
        sn_map_put_text(index.arena, &index.places, names[i], is_repeated ? count : i);
    }
    pair_by(&index, find_by_words, 1);
    pair_by(&index, find_by_marks, 1);
    pair_by(&index, find_by_end_letter, 2); /* one such pair may be `lock` and `rock` */
    sn_arena_free(index.arena);
    return twins;
}

/* A mesh may share its name with a joint, so each kind is paired on its own. */
static void pair_named_nodes(sn_arena *arena, const sn_scene *scene, sn_node_kind kind, int *twins) {
    const char **names = SN_ARRAY(arena, const char *, scene->nodes.count);
    for (int node = 0; node < scene->nodes.count; node++)
        if (scene->nodes.items[node].kind == kind) names[node] = scene->nodes.items[node].name;
    const int *found = sn_pair_names(arena, names, scene->nodes.count);
    for (int node = 0; node < scene->nodes.count; node++)
        join(twins, node, found[node]);
}

static void pair_lists(int *twins, sn_int_list a, sn_int_list b) {
    for (int i = 0; i < a.count && a.count == b.count; i++)
        join(twins, a.items[i], b.items[i]);
}

static void pair_limbs(int *twins, const sn_limb *a, const sn_limb *b) {
    const int joints[][2] = {{a->collar, b->collar}, {a->upper, b->upper}, {a->middle, b->middle},
                             {a->hock, b->hock},     {a->end, b->end},     {a->toe, b->toe}};
    for (int i = 0; i < SN_COUNT(joints); i++)
        join(twins, joints[i][0], joints[i][1]);
    pair_lists(twins, a->upper_twists, b->upper_twists);
    pair_lists(twins, a->lower_twists, b->lower_twists);
    for (int finger = 0; finger < SN_FINGER_COUNT; finger++)
        pair_lists(twins, a->fingers[finger], b->fingers[finger]);
}

static void pair_roles(sn_arena *arena, const sn_joint_map *map, int *twins) {
    pair_limbs(twins, &map->legs[SN_LEFT], &map->legs[SN_RIGHT]);
    pair_limbs(twins, &map->arms[SN_LEFT], &map->arms[SN_RIGHT]);
    const char **names = SN_ARRAY(arena, const char *, map->more_legs.count);
    for (int leg = 0; leg < map->more_legs.count; leg++)
        names[leg] = map->more_legs.items[leg].name;
    const int *others = sn_pair_names(arena, names, map->more_legs.count);
    for (int leg = 0; leg < map->more_legs.count; leg++)
        pair_limbs(twins, &map->more_legs.items[leg].joints, &map->more_legs.items[others[leg]].joints);
}

static void pair_parents(const sn_hierarchy *tree, int *twins) {
    for (int place = tree->count - 1; place >= 0; place--) {
        int node = tree->order[place], own = tree->parent[node], other = tree->parent[twins[node]];
        if (own != SN_NONE && other != SN_NONE && tree->depth[own] == tree->depth[other] &&
            tree->parent[own] != SN_NONE)
            join(twins, own, other);
    }
}

int *sn_pair_nodes(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree, const sn_joint_map *map) {
    int *twins = SN_ARRAY_UNSET(arena, int, tree->count);
    for (int node = 0; node < tree->count; node++)
        twins[node] = node;
    sn_arena *scratch = sn_arena_child(arena);
    pair_named_nodes(scratch, scene, SN_NODE_JOINT, twins);
    pair_named_nodes(scratch, scene, SN_NODE_TIP, twins);
    pair_named_nodes(scratch, scene, SN_NODE_PLAIN, twins);
    if (map) pair_roles(scratch, map, twins);
    pair_parents(tree, twins);
    sn_arena_free(scratch);
    return twins;
}

enum { MOST_SIBLINGS = 256 }; /* each is held against each, so those past this are not tried */

typedef struct shape_search {
    const sn_scene *scene;
    const sn_hierarchy *tree;
    const sn_trs *pose;
    const sn_vec3 *normals;
    int *twins;
} shape_search;

static int free_children(const shape_search *search, int parent, int *out) {
    int count = 0;
    for (int child = search->tree->first_child[parent]; child != SN_NONE && count < MOST_SIBLINGS;
         child = search->tree->next_sibling[child])
        if (search->twins[child] == child) out[count++] = child;
    return count;
}

static sn_vec3 bone_to(const shape_search *search, int node) {
    return sn_v3_sub(search->pose[node].position, search->pose[search->tree->parent[node]].position);
}

/* How far one lies from the reflection of the other, as a share of what would tell them apart. */
static double misfit(const shape_search *search, int a, int b) {
    const sn_node *nodes = search->scene->nodes.items;
    if (a == b || nodes[a].kind != nodes[b].kind || !nodes[a].mesh != !nodes[b].mesh ||
        search->tree->size[a] != search->tree->size[b])
        return INFINITY;
    sn_vec3 own = bone_to(search, a), other = bone_to(search, b), normal = search->normals[a];
    double gap = sn_v3_distance(sn_v3_reflect(own, normal), other);
    if (nodes[a].parent != nodes[b].parent) return gap > 0 ? gap / (sn_v3_length(own) + sn_v3_length(other)) : 0;
    double apart = fabs(sn_v3_dot(sn_v3_sub(own, other), normal));
    return apart > 0.01 * sn_v3_length(own) ? gap / apart : INFINITY;
}

static void pair_children(const shape_search *search, int parent, int other_parent) {
    static const double ALIKE = 0.2;
    int own[MOST_SIBLINGS], other[MOST_SIBLINGS];
    int own_count = free_children(search, parent, own), other_count = free_children(search, other_parent, other);
    bool is_only_choice = own_count == 1 && other_count == 1;
    for (int i = 0; i < own_count; i++) {
        int best = SN_NONE;
        double least = is_only_choice ? INFINITY : ALIKE;
        for (int k = 0; k < other_count; k++) {
            double found = search->twins[other[k]] == other[k] ? misfit(search, own[i], other[k]) : INFINITY;
            if (!(found < least)) continue;
            least = found;
            best = other[k];
        }
        join(search->twins, own[i], best);
    }
}

void sn_pair_nodes_by_shape(const sn_scene *scene, const sn_hierarchy *tree, const sn_trs *pose, const sn_vec3 *normals,
                            int *twins) {
    shape_search search = {scene, tree, pose, normals, twins};
    for (int place = 0; place < tree->count; place++) {
        int node = tree->order[place], parent = tree->parent[node];
        if (twins[node] == node && parent != SN_NONE && twins[parent] != parent) twins[node] = SN_NONE;
        if (twins[node] != SN_NONE) pair_children(&search, node, twins[node]);
    }
}
