#include "geom/cutting/box_tree.h"

enum { LEAF_SIZE = 4, EVEN_FROM_DEPTH = 48 };

typedef struct entry {
    sn_box3 box;
    int index;
} entry;

/* In depth-first order. */
typedef struct branch {
    sn_box3 box;
    int first, count; /* of a leaf's entries */
    int after;        /* the next branch that is not below this one */
} branch;

struct sn_box_tree {
    entry *entries;
    SN_LIST(branch) branches;
};

static void build(sn_arena *arena, sn_box_tree *tree, int first, int count, int depth) {
    entry *entries = tree->entries + first;
    sn_box3 box = sn_box3_empty(), middles = box;
    for (int i = 0; i < count; i++) {
        sn_box3_add(&middles, sn_v3_add(entries[i].box.low, entries[i].box.high));
        if (count > LEAF_SIZE) continue;
        sn_box3_add(&box, entries[i].box.low);
        sn_box3_add(&box, entries[i].box.high);
    }
    int index = tree->branches.count;
    SN_PUSH(arena, tree->branches, (branch){box, first, count, index + 1});
    if (count <= LEAF_SIZE) return;
    int axis = sn_v3_main_axis(sn_v3_sub(middles.high, middles.low)), lower = 0;
    double middle = (middles.low.at[axis] + middles.high.at[axis]) / 2;
    for (int i = 0; i < count; i++)
        if (entries[i].box.low.at[axis] + entries[i].box.high.at[axis] < middle) {
            entry moved = entries[i];
            entries[i] = entries[lower];
            entries[lower++] = moved;
        }
    if (lower == 0 || lower == count || depth >= EVEN_FROM_DEPTH) lower = count / 2;
    build(arena, tree, first, lower, depth + 1);
    int second = tree->branches.count;
    build(arena, tree, first + lower, count - lower, depth + 1);
    box = tree->branches.items[index + 1].box;
    sn_box3_add(&box, tree->branches.items[second].box.low);
    sn_box3_add(&box, tree->branches.items[second].box.high);
    tree->branches.items[index] = (branch){box, 0, 0, tree->branches.count};
}

const sn_box_tree *sn_box_tree_new(sn_arena *arena, const sn_box3 *boxes, int count) {
    sn_box_tree *tree = SN_NEW(arena, sn_box_tree);
    tree->entries = SN_ARRAY_UNSET(arena, entry, count);
    for (int i = 0; i < count; i++)
        tree->entries[i] = (entry){boxes[i], i};
    SN_RESERVE(arena, tree->branches, count);
    build(arena, tree, 0, count, 0);
    return tree;
}

sn_box3 sn_box_around(const sn_vec3 *points, int count, double margin) {
    sn_box3 box = sn_box3_empty();
    for (int i = 0; i < count; i++)
        sn_box3_add(&box, points[i]);
    sn_vec3 spare = sn_v3(margin, margin, margin);
    return (sn_box3){sn_v3_sub(box.low, spare), sn_v3_add(box.high, spare)};
}

const sn_box_tree *sn_box_tree_of_solid(sn_arena *arena, const sn_solid *solid) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_box3 *boxes = SN_ARRAY_UNSET(scratch, sn_box3, solid->triangles.count);
    for (int i = 0; i < solid->triangles.count; i++) {
        sn_vec3 corners[] = {sn_solid_corner(solid, i, 0), sn_solid_corner(solid, i, 1), sn_solid_corner(solid, i, 2)};
        boxes[i] = sn_box_around(corners, 3, 0);
    }
    const sn_box_tree *tree = sn_box_tree_new(arena, boxes, solid->triangles.count);
    sn_arena_free(scratch);
    return tree;
}

static inline bool meet(const sn_box3 *a, const sn_box3 *b) {
    return (a->low.x <= b->high.x) & (b->low.x <= a->high.x) & (a->low.y <= b->high.y) & (b->low.y <= a->high.y) &
           (a->low.z <= b->high.z) & (b->low.z <= a->high.z);
}

void sn_box_tree_find(const sn_box_tree *tree, sn_box3 box, sn_arena *arena, sn_int_list *found) {
    found->count = 0;
    for (int index = 0; index < tree->branches.count;) {
        const branch *at = &tree->branches.items[index];
        if (!meet(&at->box, &box)) {
            index = at->after;
            continue;
        }
        for (int i = at->first; i < at->first + at->count; i++)
            if (meet(&tree->entries[i].box, &box)) SN_PUSH(arena, *found, tree->entries[i].index);
        index++;
    }
}

/* The side of the edge that the origin is on, as if it were nudged off the edge. Swapping the ends gives the other. */
static int side_of(double area, const double from[2], const double to[2]) {
    double sign = area != 0 ? area : from[1] != to[1] ? from[1] - to[1] : to[0] - from[0];
    return (sign > 0) - (sign < 0);
}

void sn_axis_probe_cast(sn_axis_probe *probe, sn_vec3 start, sn_vec3 direction, double behind) {
    int axis = sn_v3_main_axis(direction), u = (axis + 1) % 3, v = (axis + 2) % 3;
    int sign = direction.at[axis] < 0 ? -1 : 1;
    sn_box3 line = {start, start};
    line.low.at[axis] -= sign > 0 ? behind : HUGE_VAL;
    line.high.at[axis] += sign > 0 ? HUGE_VAL : behind;
    sn_box_tree_find(probe->tree, line, probe->arena, &probe->found);
    probe->hits.count = 0;
    for (int i = 0; i < probe->found.count; i++) {
        double flat[3][2], depths[3], total = 0, depth = 0;
        for (int k = 0; k < 3; k++) {
            sn_vec3 corner = sn_v3_sub(sn_solid_corner(probe->solid, probe->found.items[i], k), start);
            flat[k][0] = corner.at[u];
            flat[k][1] = corner.at[v];
            depths[k] = corner.at[axis];
        }
        int sides = 0;
        for (int k = 0; k < 3; k++) {
            const double *from = flat[(k + 1) % 3], *to = flat[(k + 2) % 3];
            double area = from[0] * to[1] - from[1] * to[0];
            sides += side_of(area, from, to);
            total += area;
            depth += area * depths[k];
        }
        if ((sides != 3 && sides != -3) || total == 0 || sign * depth / total < -behind) continue;
        SN_PUSH(probe->arena, probe->hits,
                (sn_axis_hit){probe->found.items[i], sign * sides / 3, sign * depth / total});
    }
}
