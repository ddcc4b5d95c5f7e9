#include "geom/nearest.h"

#include "base/sort.h"

typedef struct box {
    sn_vec3 low, high;
} box;

typedef struct entry {
    int triangle;
    double key;
} entry;

/* The tree is implicit: a range of entries splits in its middle, and its box is stored at that place. */
struct sn_triangle_tree {
    const sn_vec3 *corners;
    int count;
    entry *entries;
    box *boxes;
};

static int compare_entries(const void *left, const void *right) {
    const entry *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->triangle - b->triangle;
}

static void split(sn_triangle_tree *tree, int from, int to) {
    if (to - from < 2) return;
    box bounds = {sn_v3(INFINITY, INFINITY, INFINITY), sn_v3(-INFINITY, -INFINITY, -INFINITY)};
    for (int i = 3 * from; i < 3 * to; i++) {
        sn_vec3 corner = tree->corners[3 * tree->entries[i / 3].triangle + i % 3];
        for (int axis = 0; axis < 3; axis++) {
            bounds.low.at[axis] = fmin(bounds.low.at[axis], corner.at[axis]);
            bounds.high.at[axis] = fmax(bounds.high.at[axis], corner.at[axis]);
        }
    }
    sn_vec3 size = sn_v3_sub(bounds.high, bounds.low);
    int longest = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2, middle = from + (to - from) / 2;
    for (entry *at = tree->entries + from; at < tree->entries + to; at++) {
        const sn_vec3 *corners = tree->corners + 3 * at->triangle;
        at->key = corners[0].at[longest] + corners[1].at[longest] + corners[2].at[longest];
    }
    sn_sort(tree->entries + from, (size_t)(to - from), sizeof(entry), compare_entries);
    tree->boxes[middle] = bounds;
    split(tree, from, middle);
    split(tree, middle, to);
}

const sn_triangle_tree *sn_triangle_tree_new(sn_arena *arena, const sn_vec3 *corners, int triangle_count) {
    sn_triangle_tree *tree = SN_NEW(arena, sn_triangle_tree);
    *tree = (sn_triangle_tree){corners, triangle_count, SN_ARRAY(arena, entry, triangle_count),
                               SN_ARRAY(arena, box, triangle_count)};
    for (int i = 0; i < triangle_count; i++)
        tree->entries[i].triangle = i;
    split(tree, 0, triangle_count);
    return tree;
}

static void consider(const sn_vec3 corners[3], int triangle, sn_vec3 shares, sn_vec3 point, sn_nearest *best) {
    sn_vec3 place = sn_v3_add_scaled(sn_v3_add_scaled(sn_v3_scale(corners[0], shares.x), corners[1], shares.y),
                                     corners[2], shares.z);
    double distance = sn_v3_distance(place, point);
    if (distance < best->distance) *best = (sn_nearest){triangle, shares, distance};
}

/* The nearest point is the one below in the triangle's plane, or else on an edge. */
static void try_triangle(const sn_triangle_tree *tree, int triangle, sn_vec3 point, sn_nearest *best) {
    const sn_vec3 *corners = tree->corners + 3 * triangle;
    sn_vec3 normal = sn_v3_cross(sn_v3_sub(corners[1], corners[0]), sn_v3_sub(corners[2], corners[0])), inside;
    for (int i = 0; i < 3; i++) {
        int from = (i + 1) % 3, to = (i + 2) % 3;
        sn_vec3 edge = sn_v3_sub(corners[to], corners[from]), offset = sn_v3_sub(point, corners[from]),
                on_edge = sn_v3(0, 0, 0);
        inside.at[i] = sn_v3_dot(sn_v3_cross(edge, offset), normal) / sn_v3_dot(normal, normal);
        on_edge.at[to] = sn_v3_is_zero(edge) ? 0 : sn_clamp(sn_v3_dot(offset, edge) / sn_v3_dot(edge, edge), 0, 1);
        on_edge.at[from] = 1 - on_edge.at[to];
        consider(corners, triangle, on_edge, point, best);
    }
    if (inside.x > 0 && inside.y > 0 && inside.z > 0) consider(corners, triangle, inside, point, best);
}

static double distance_to_range(const sn_triangle_tree *tree, int from, int to, sn_vec3 point) {
    const box *bounds = &tree->boxes[from + (to - from) / 2];
    sn_vec3 nearest = point;
    for (int axis = 0; axis < 3 && to - from > 1; axis++)
        nearest.at[axis] = sn_clamp(point.at[axis], bounds->low.at[axis], bounds->high.at[axis]);
    return sn_v3_distance(nearest, point);
}

static void search(const sn_triangle_tree *tree, int from, int to, sn_vec3 point, sn_nearest *best) {
    if (to - from == 1) {
        try_triangle(tree, tree->entries[from].triangle, point, best);
        return;
    }
    const int ends[] = {from, from + (to - from) / 2, to};
    const double distances[] = {distance_to_range(tree, from, ends[1], point),
                                distance_to_range(tree, ends[1], to, point)};
    for (int i = 0; i < 2; i++) {
        int half = i ^ (distances[1] < distances[0]);
        if (distances[half] < best->distance) search(tree, ends[half], ends[half + 1], point, best);
    }
}

sn_nearest sn_triangle_tree_nearest(const sn_triangle_tree *tree, sn_vec3 point) {
    sn_nearest best = {0, sn_v3(1, 0, 0), INFINITY};
    search(tree, 0, tree->count, point, &best);
    return best;
}
