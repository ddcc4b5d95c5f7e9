#include "animate/pickwalk.h"

#include "animate/sides.h"
#include "base/text.h"
#include "scene/node_sets.h"
#include "scene/poses.h"

const char *const sn_walk_names[] = {"up", "down", "left", "right", NULL};

static const char *const properties[] = {"pickwalk_up", "pickwalk_down", "pickwalk_left", "pickwalk_right"};

/* A node's place in the tree that is walked, where controls hang from controls and skip their frames. */
typedef struct place {
    int parent, previous, next;
    int child;    /* the first, and one in the middle if there is any */
    int sides[2]; /* its first children on the left and on the right */
} place;

struct sn_walker {
    const sn_desk *desk;
    const int *twins;
    place *places;
    sn_map by_name, by_bare_name;
};

static int parent_to_walk(const sn_desk *desk, int node) {
    int parent = desk->scene->nodes.items[node].parent;
    while (sn_desk_is_control(desk, node) && parent != SN_NONE && !sn_desk_is_control(desk, parent))
        parent = desk->scene->nodes.items[parent].parent;
    return parent;
}

/* Controls, joints and the other nodes each have their own siblings. */
static int64_t family_of(const sn_desk *desk, int node, int parent) {
    return ((int64_t)parent + 1) * 3 +
           (sn_desk_is_control(desk, node) ? 2 : desk->scene->nodes.items[node].kind == SN_NODE_JOINT);
}

static bool is_frame(const sn_desk *desk, int node) {
    int parent = desk->scene->nodes.items[node].parent;
    return sn_desk_is_driven(desk, node) && desk->scene->nodes.items[node].kind == SN_NODE_PLAIN && parent != SN_NONE &&
           (sn_desk_is_control(desk, parent) || desk->parts[node].puppet->group == parent);
}

static void adopt(sn_walker *walker, int node, double leftness) {
    place *parent = &walker->places[walker->places[node].parent];
    bool is_paired = sn_is_paired(walker->twins, node);
    if (parent->child == SN_NONE ||
        (!is_paired && sn_is_paired(walker->twins, parent->child) && !walker->desk->scene->nodes.items[node].mesh))
        parent->child = node;
    if (is_paired && parent->sides[leftness < 0] == SN_NONE) parent->sides[leftness < 0] = node;
}

sn_walker *sn_walker_new(const sn_desk *desk) {
    sn_arena *arena = desk->step->arena;
    sn_hierarchy tree = sn_hierarchy_of(arena, desk->scene);
    sn_symmetry symmetry = sn_desk_symmetry(desk, &tree);
    const sn_trs *rest = sn_rest_pose(arena, desk->scene);
    sn_walker walker = {desk, symmetry.twins, SN_ARRAY_UNSET(arena, place, tree.count)};
    sn_map latest = {0};
    for (int step = 0; step < tree.count; step++) {
        int node = tree.order[step], parent = parent_to_walk(desk, node), twin = symmetry.twins[node];
        const char *name = desk->scene->nodes.items[node].name;
        if (sn_map_get_text(&walker.by_name, name) == SN_NONE || desk->scene->nodes.items[node].kind == SN_NODE_JOINT) {
            sn_map_put_text(arena, &walker.by_name, name, node);
            sn_map_put_text(arena, &walker.by_bare_name, sn_name_without_namespace(name), node);
        }
        place *own = &walker.places[node];
        *own = (place){parent, SN_NONE, SN_NONE, SN_NONE, {SN_NONE, SN_NONE}};
        if (is_frame(desk, node)) continue;
        own->previous = sn_map_get(&latest, family_of(desk, node, parent));
        sn_map_put(arena, &latest, family_of(desk, node, parent), node);
        if (own->previous != SN_NONE) walker.places[own->previous].next = node;
        if (parent != SN_NONE)
            adopt(&walker, node,
                  twin == SN_NONE ? 0
                                  : sn_v3_dot(sn_v3_sub(rest[node].position, rest[twin].position), symmetry.normal));
    }
    return SN_COPY(arena, sn_walker, &walker, 1);
}

static int chosen_by_user(const sn_walker *walker, int node, sn_walk direction) {
    const sn_step *step = walker->desk->step;
    const sn_node *own = &walker->desk->scene->nodes.items[node];
    const char *name = sn_node_text(own, properties[direction]);
    if (!*name) return SN_NONE;
    const char *whole = *name == ':' ? name + 1
                        : sn_name_without_namespace(name) != name
                            ? name
                            : sn_text_format(step->arena, "%s%s", sn_name_prefix(step->arena, own->name), name);
    int target = sn_map_get_text(&walker->by_name, whole);
    if (target == SN_NONE) target = sn_map_get_text(&walker->by_bare_name, sn_name_without_namespace(name));
    if (target == SN_NONE)
        sn_notes_add(step->notes, SN_NOTE_WARNING, "%s.%s names \"%s\", which is gone, so the default counts",
                     own->name, properties[direction], name);
    return target;
}

static int by_hierarchy(const sn_walker *walker, int node, sn_walk direction) {
    const place *own = &walker->places[node];
    if (direction == SN_WALK_UP) return own->parent;
    if (direction == SN_WALK_DOWN) return own->child;
    int side = direction == SN_WALK_RIGHT;
    if (own->sides[side] != SN_NONE) return own->sides[side];
    if (own->parent != SN_NONE && walker->places[own->parent].sides[side] != SN_NONE)
        return walker->places[own->parent].sides[side];
    return side ? own->next : own->previous;
}

sn_walk_step sn_walker_step(const sn_walker *walker, int node, sn_walk direction) {
    const sn_part_played *part = &walker->desk->parts[node];
    int target = chosen_by_user(walker, node, direction);
    if (target != SN_NONE) return (sn_walk_step){target, SN_WALK_BY_USER};
    if (sn_desk_is_control(walker->desk, node)) target = part->puppet->rig->nodes.items[part->control].walk[direction];
    if (target != SN_NONE) return (sn_walk_step){part->puppet->parts[target].node, SN_WALK_BY_RIG};
    if (direction >= SN_WALK_LEFT && sn_is_paired(walker->twins, node))
        return (sn_walk_step){walker->twins[node], SN_WALK_BY_TWIN};
    target = by_hierarchy(walker, node, direction);
    if (target != SN_NONE && sn_desk_is_control(walker->desk, node) && !sn_desk_is_control(walker->desk, target))
        target = SN_NONE;
    return (sn_walk_step){target, target == SN_NONE ? SN_WALK_NOWHERE : SN_WALK_BY_HIERARCHY};
}

void sn_set_pickwalk(sn_scene *scene, int node, sn_walk direction, int target) {
    const char *name = target == SN_NONE ? "" : scene->nodes.items[target].name,
               *prefix = sn_name_prefix(scene->arena, name);
    if (sn_text_equal(prefix, sn_name_prefix(scene->arena, scene->nodes.items[node].name)))
        name = sn_name_without_namespace(name);
    else if (*name && !*prefix)
        name = sn_text_format(scene->arena, ":%s", name);
    sn_node_set_text(scene, node, properties[direction], name);
}
