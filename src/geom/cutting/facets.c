#include "geom/cutting/facets.h"

#include "base/map.h"
#include "base/sort.h"

#include <string.h>

sn_facets sn_facets_of_solid(sn_arena *arena, const sn_solid *solid) {
    int count = solid->triangles.count;
    sn_facets facets = {{solid->points.items, solid->points.count, solid->points.count},
                        {SN_ARRAY_UNSET(arena, sn_edge, 3 * count), 3 * count, 3 * count},
                        {SN_ARRAY_UNSET(arena, sn_facet, count), count, count}};
    for (int i = 0; i < count; i++) {
        const sn_solid_triangle *triangle = &solid->triangles.items[i];
        facets.faces.items[i] = (sn_facet){3 * i, 3, triangle->source, triangle->normal};
        for (int k = 0; k < 3; k++)
            facets.edges.items[3 * i + k] = (sn_edge){triangle->corners[k], triangle->corners[(k + 1) % 3]};
    }
    return facets;
}

sn_facets sn_facets_of_box(sn_arena *arena, sn_box3 box) {
    sn_facets facets = {0};
    for (int i = 0; i < 8; i++)
        SN_PUSH(arena, facets.points,
                sn_v3((i & 1 ? box.high : box.low).x, (i & 2 ? box.high : box.low).y, (i & 4 ? box.high : box.low).z));
    for (int face = 0; face < 6; face++) {
        int axis = face / 2, high = face % 2, u = 1 << (axis + 2 - high) % 3, v = 1 << (axis + 1 + high) % 3;
        const int ring[] = {0, u, u + v, v, 0};
        for (int k = 0; k < 4; k++)
            SN_PUSH(arena, facets.edges, (sn_edge){(high << axis) + ring[k], (high << axis) + ring[k + 1]});
        SN_PUSH(arena, facets.faces,
                (sn_facet){4 * face, 4, SN_FLAT_FACE, sn_v3_scale(sn_v3_axis(axis), 2 * high - 1)});
    }
    return facets;
}

sn_solid sn_facets_to_solid(sn_arena *arena, const sn_facets *facets) {
    sn_solid solid = {facets->points};
    SN_UNSHARE(arena, solid.points);
    SN_RESERVE(arena, solid.triangles, facets->edges.count - facets->faces.count);
    sn_arena *scratch = sn_arena_child(arena);
    sn_filler *filler = sn_filler_new(scratch, sn_points_precision(&solid.points));
    for (int i = 0; i < facets->faces.count; i++) {
        const sn_facet *face = &facets->faces.items[i];
        sn_outline outline = {facets->edges.items + face->first_edge, face->edge_count, face->source, face->normal};
        sn_fill_outline(filler, &outline, arena, &solid);
    }
    sn_arena_free(scratch);
    return solid;
}

/* Where a face's edges below the cut end (`step` 1) or start (-1) in it. */
typedef struct loose_end {
    double along;
    int point, step;
} loose_end;

typedef struct splitting {
    sn_arena *arena;
    const sn_facets *whole;
    const double *heights;
    sn_vec3 up;
    bool with_above;
    sn_halves halves;
    sn_map crossings;
    SN_LIST(loose_end) ends;
} splitting;

static int along_the_cut(const void *left, const void *right) {
    const loose_end *a = left, *b = right;
    if (a->along != b->along) return a->along < b->along ? -1 : 1;
    return a->point != b->point ? a->point - b->point : a->step - b->step;
}

static int crossing(splitting *work, sn_edge edge) {
    int low = SN_MIN(edge.from, edge.to), high = SN_MAX(edge.from, edge.to);
    int point = sn_map_get(&work->crossings, sn_edge_key(low, high));
    if (point != SN_NONE) return point;
    sn_solid_points *points = &work->halves.below.points;
    double share = work->heights[low] / (work->heights[low] - work->heights[high]);
    sn_vec3 place = sn_v3_lerp(points->items[low], points->items[high], share);
    sn_map_put(work->arena, &work->crossings, sn_edge_key(low, high), points->count);
    SN_PUSH(work->arena, *points, place);
    return points->count - 1;
}

static bool in_cut(const splitting *work, int point) {
    return point >= work->whole->points.count || work->heights[point] == 0;
}

static void add_above(splitting *work, sn_edge edge) {
    if (work->with_above) SN_PUSH(work->arena, work->halves.above.edges, edge);
}

static void add_below(splitting *work, sn_edge edge) {
    SN_PUSH(work->arena, work->halves.below.edges, edge);
    if (in_cut(work, edge.from) && in_cut(work, edge.to))
        SN_PUSH(work->arena, work->halves.cap, (sn_edge){edge.to, edge.from});
}

/* Joins the nth end to the nth start along the cut, which is right for a face of any shape. */
static void close_face(splitting *work, int first_edge, sn_vec3 line) {
    const sn_facets *below = &work->halves.below;
    work->ends.count = 0;
    for (int i = first_edge; i < below->edges.count; i++)
        for (int step = -1; step <= 1; step += 2) {
            int point = step < 0 ? below->edges.items[i].from : below->edges.items[i].to;
            if (in_cut(work, point))
                SN_PUSH(work->arena, work->ends, (loose_end){sn_v3_dot(below->points.items[point], line), point, step});
        }
    loose_end *ends = work->ends.items;
    if (work->ends.count > 2) sn_sort(ends, (size_t)work->ends.count, sizeof *ends, along_the_cut);
    int count = 0;
    for (int i = 0; i < work->ends.count; i++) {
        if (count && ends[count - 1].point == ends[i].point && ends[count - 1].step != ends[i].step)
            count--;
        else
            ends[count++] = ends[i];
    }
    for (int end = 0, start = 0; end < count; end++) {
        if (ends[end].step < 0) continue;
        while (ends[start].step > 0)
            start++;
        add_below(work, (sn_edge){ends[end].point, ends[start].point});
        add_above(work, (sn_edge){ends[start++].point, ends[end].point});
    }
}

static void split_face(splitting *work, const sn_facet *face) {
    const sn_edge *edges = work->whole->edges.items + face->first_edge;
    const sn_vec3 *points = work->whole->points.items;
    sn_vec3 line = sn_v3_cross(face->normal, work->up);
    int first_edge = work->halves.below.edges.count;
    for (const sn_edge *edge = edges; edge < edges + face->edge_count; edge++) {
        double from = work->heights[edge->from], to = work->heights[edge->to];
        if ((from < 0 && to > 0) || (from > 0 && to < 0)) {
            int middle = crossing(work, *edge);
            sn_edge first = {edge->from, middle}, second = {middle, edge->to};
            add_below(work, from < 0 ? first : second);
            add_above(work, from < 0 ? second : first);
        } else if (from == 0 && to == 0 ? sn_v3_dot(sn_v3_sub(points[edge->to], points[edge->from]), line) > 0
                                        : from + to < 0) {
            add_below(work, *edge);
        } else {
            add_above(work, *edge);
        }
    }
    close_face(work, first_edge, line);
}

static void end_face(sn_arena *arena, sn_facets *half, sn_facet face, int first_edge) {
    face.first_edge = first_edge;
    face.edge_count = half->edges.count - first_edge;
    if (face.edge_count) SN_PUSH(arena, half->faces, face);
}

sn_halves sn_facets_split(sn_arena *arena, const sn_facets *facets, const double *heights, sn_vec3 up,
                          bool with_above) {
    enum { SPARE = 256 };
    splitting work = {arena, facets, heights, up, with_above};
    sn_facets *below = &work.halves.below, *above = &work.halves.above;
    SN_RESERVE(arena, below->points, facets->points.count + SPARE);
    SN_RESERVE(arena, below->edges, facets->edges.count + SPARE);
    SN_RESERVE(arena, below->faces, facets->faces.count + 1);
    for (int i = 0; i < facets->points.count; i++)
        below->points.items[below->points.count++] = facets->points.items[i];
    for (int i = 0; i < facets->faces.count; i++) {
        const sn_facet *face = &facets->faces.items[i];
        const sn_edge *edges = facets->edges.items + face->first_edge;
        int under = 0, over = 0, first_below = below->edges.count, first_above = above->edges.count;
        for (int k = 0; k < face->edge_count; k++) {
            under += heights[edges[k].from] < 0;
            over += heights[edges[k].from] > 0;
        }
        if (under == face->edge_count) {
            SN_RESERVE(arena, below->edges, first_below + under);
            memcpy(below->edges.items + first_below, edges, (size_t)under * sizeof *edges);
            below->edges.count += under;
        } else if (under && over) {
            split_face(&work, face);
        } else if (under || (!over && sn_v3_dot(face->normal, up) > 0)) { /* a face in the cut stays with its solid */
            for (int k = 0; k < face->edge_count; k++)
                add_below(&work, edges[k]);
        } else {
            for (int k = 0; with_above && k < face->edge_count; k++)
                add_above(&work, edges[k]);
        }
        end_face(arena, below, *face, first_below);
        end_face(arena, above, *face, first_above);
    }
    above->points = below->points;
    work.halves.cap.count = sn_cancel_edges(work.halves.cap.items, work.halves.cap.count);
    return work.halves;
}

static void drop_unused_points(sn_arena *arena, sn_facets *facets) {
    int *new_index = SN_ARRAY(arena, int, facets->points.count), count = 0;
    for (int i = 0; i < facets->edges.count; i++)
        new_index[facets->edges.items[i].from] = 1;
    for (int i = 0; i < facets->points.count; i++)
        if (new_index[i]) {
            facets->points.items[count] = facets->points.items[i];
            new_index[i] = count++;
        }
    facets->points.count = count;
    for (sn_edge *edge = facets->edges.items; edge < facets->edges.items + facets->edges.count; edge++)
        *edge = (sn_edge){new_index[edge->from], new_index[edge->to]};
}

bool sn_carve(sn_carving *carving, sn_vec3 normal, double offset, double precision) {
    const sn_solid_points *points = &carving->facets.points;
    int first = 0;
    while (first < points->count && sn_v3_dot(points->items[first], normal) - offset <= precision)
        first++;
    if (first == points->count) return false;
    sn_arena *arena = sn_arena_child(carving->parent);
    double *heights = SN_ARRAY_UNSET(arena, double, points->count);
    for (int i = 0; i < points->count; i++) {
        double height = sn_v3_dot(points->items[i], normal) - offset;
        heights[i] = fabs(height) <= precision ? 0 : height;
    }
    sn_halves halves = sn_facets_split(arena, &carving->facets, heights, normal, false);
    int first_edge = halves.below.edges.count;
    for (int i = 0; i < halves.cap.count; i++)
        SN_PUSH(arena, halves.below.edges, halves.cap.items[i]);
    end_face(arena, &halves.below, (sn_facet){.source = SN_FLAT_FACE, .normal = normal}, first_edge);
    drop_unused_points(arena, &halves.below);
    if (carving->arena) sn_arena_free(carving->arena);
    carving->arena = arena;
    carving->facets = halves.below;
    return true;
}
