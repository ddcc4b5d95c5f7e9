#include "geom/cutting/seams.h"

#include "base/map.h"
#include "base/sort.h"
#include "geom/cutting/box_tree.h"
#include "geom/cutting/outline.h"

/* The points of the open edges. */
typedef struct rim {
    sn_arena *arena;
    sn_int_list points, found;
    const sn_box_tree *tree;
} rim;

typedef struct stop {
    double along;
    int point;
} stop;

typedef SN_LIST(stop) stops;

static rim rim_of(sn_arena *arena, const sn_solid *solid, const sn_edges *open) {
    rim made = {arena};
    bool *listed = SN_ARRAY(arena, bool, solid->points.count);
    sn_box3 *boxes = SN_ARRAY_UNSET(arena, sn_box3, open->count);
    for (int i = 0; i < open->count; i++) {
        int point = open->items[i].from;
        if (listed[point]) continue;
        listed[point] = true;
        boxes[made.points.count] = sn_box_around(&solid->points.items[point], 1, 0);
        SN_PUSH(arena, made.points, point);
    }
    made.tree = sn_box_tree_new(arena, boxes, made.points.count);
    return made;
}

static void weld(sn_arena *scratch, sn_solid *solid, const sn_edges *open, double tolerance) {
    rim loose = rim_of(scratch, solid, open);
    int *new_index = SN_ARRAY_UNSET(scratch, int, solid->points.count);
    for (int i = 0; i < solid->points.count; i++)
        new_index[i] = i;
    for (int i = 0; i < loose.points.count; i++) {
        int point = loose.points.items[i];
        if (new_index[point] != point) continue;
        sn_box_tree_find(loose.tree, sn_box_around(&solid->points.items[point], 1, tolerance), scratch, &loose.found);
        for (int k = 0; k < loose.found.count; k++) {
            int other = loose.points.items[loose.found.items[k]];
            if (loose.found.items[k] > i && new_index[other] == other) new_index[other] = point;
        }
    }
    sn_solid_merge_points(solid, new_index);
}

static int in_order(const void *left, const void *right) {
    const stop *a = left, *b = right;
    return a->along != b->along ? (a->along < b->along ? -1 : 1) : a->point - b->point;
}

/* Adds the edge, in as many parts as points of the rim lie on it. */
static void add_divided(rim *loose, const sn_solid *solid, sn_edge edge, double tolerance, stops *on, sn_edges *out) {
    sn_vec3 ends[] = {solid->points.items[SN_MIN(edge.from, edge.to)], solid->points.items[SN_MAX(edge.from, edge.to)]};
    sn_vec3 direction = sn_v3_direction(ends[0], ends[1]);
    double length = sn_v3_distance(ends[0], ends[1]);
    sn_box_tree_find(loose->tree, sn_box_around(ends, 2, tolerance), loose->arena, &loose->found);
    on->count = 0;
    for (int i = 0; i < loose->found.count; i++) {
        int point = loose->points.items[loose->found.items[i]];
        sn_vec3 offset = sn_v3_sub(solid->points.items[point], ends[0]);
        double along = sn_v3_dot(offset, direction);
        if (point != edge.from && point != edge.to && along > 0 && along < length &&
            sn_v3_length(sn_v3_reject(offset, direction)) <= tolerance)
            SN_PUSH(loose->arena, *on, (stop){along, point});
    }
    sn_sort(on->items, (size_t)on->count, sizeof(stop), in_order);
    int from = edge.from;
    for (int i = 0; i < on->count; i++) {
        int point = on->items[edge.from < edge.to ? i : on->count - 1 - i].point;
        SN_PUSH(loose->arena, *out, (sn_edge){from, point});
        from = point;
    }
    SN_PUSH(loose->arena, *out, (sn_edge){from, edge.to});
}

static void divide_at_junctions(sn_arena *arena, sn_arena *scratch, sn_solid *solid, double tolerance) {
    sn_edges open = sn_solid_open_edges(scratch, solid), outline = {0};
    rim loose = rim_of(scratch, solid, &open);
    sn_map is_open = {0};
    for (int i = 0; i < open.count; i++)
        sn_map_put(scratch, &is_open, sn_edge_key(open.items[i].from, open.items[i].to), i);
    sn_filler *filler = sn_filler_new(scratch, sn_points_precision(&solid->points));
    stops on = {0};
    int count = solid->triangles.count;
    const sn_solid_triangle *old = SN_COPY(scratch, sn_solid_triangle, solid->triangles.items, count);
    solid->triangles.count = 0;
    for (const sn_solid_triangle *at = old; at < old + count; at++) {
        outline.count = 0;
        for (int k = 0; k < 3; k++) {
            sn_edge edge = {at->corners[k], at->corners[(k + 1) % 3]};
            if (sn_map_get(&is_open, sn_edge_key(edge.from, edge.to)) == SN_NONE)
                SN_PUSH(scratch, outline, edge);
            else
                add_divided(&loose, solid, edge, tolerance, &on, &outline);
        }
        sn_fill_outline(filler, &(sn_outline){outline.items, outline.count, at->source, at->normal}, arena, solid);
    }
}

sn_edges sn_stitch(sn_arena *arena, sn_solid *solid, double tolerance) {
    sn_edges open = sn_solid_open_edges(arena, solid);
    if (open.count == 0) return open;
    sn_arena *scratch = sn_arena_child(arena);
    weld(scratch, solid, &open, tolerance);
    divide_at_junctions(arena, scratch, solid, tolerance);
    sn_arena_free(scratch);
    return sn_solid_open_edges(arena, solid);
}

static double cover(sn_arena *arena, sn_filler *filler, sn_solid *solid, const sn_edge *loop, int count) {
    const sn_vec3 *points = solid->points.items;
    sn_vec3 normal = sn_v3(0, 0, 0), start = points[loop->from];
    for (int i = 0; i < count; i++)
        normal = sn_v3_add(normal,
                           sn_v3_cross(sn_v3_sub(points[loop[i].from], start), sn_v3_sub(points[loop[i].to], start)));
    normal = sn_v3_is_zero(normal) ? sn_v3(0, 1, 0) : sn_v3_unit(normal);
    int first = solid->triangles.count;
    sn_fill_outline(filler, &(sn_outline){loop, count, SN_FLAT_FACE, normal}, arena, solid);
    double total = 0;
    for (int i = first; i < solid->triangles.count; i++) { /* a hole need not be flat */
        sn_vec3 area = sn_solid_area(solid, i);
        if (!sn_v3_is_zero(area)) solid->triangles.items[i].normal = sn_v3_unit(area);
        total += sn_v3_length(area);
    }
    return total;
}

/* Walks the open edges backwards, and covers a loop whenever the walk meets itself. */
double sn_close_holes(sn_arena *arena, sn_solid *solid, const sn_edges *open) {
    if (open->count == 0) return 0;
    sn_arena *scratch = sn_arena_child(arena);
    sn_filler *filler = sn_filler_new(scratch, sn_points_precision(&solid->points));
    /* These three count from 1. */
    int *reaching = SN_ARRAY(scratch, int, solid->points.count), *others = SN_ARRAY(scratch, int, open->count);
    int *steps = SN_ARRAY(scratch, int, solid->points.count), length = 0;
    for (int i = 0; i < open->count; i++) {
        others[i] = reaching[open->items[i].to];
        reaching[open->items[i].to] = i + 1;
    }
    sn_edge *walk = SN_ARRAY_UNSET(scratch, sn_edge, open->count);
    double area = 0;
    for (int i = 0; i < open->count; i++)
        for (int point = open->items[i].to; reaching[point];) {
            int edge = reaching[point] - 1, next = open->items[edge].from;
            reaching[point] = others[edge];
            walk[length++] = (sn_edge){point, next};
            steps[point] = length;
            point = next;
            if (!steps[point]) continue;
            int first = steps[point] - 1;
            area += cover(arena, filler, solid, walk + first, length - first);
            while (length > first)
                steps[walk[--length].from] = 0;
        }
    sn_arena_free(scratch);
    return area;
}
