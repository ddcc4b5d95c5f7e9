#include "geom/convex/quickhull.h"

#include <math.h>

typedef struct face {
    int corners[3], beyond[3]; /* the second is the face across the edge that starts at each corner */
    int64_t normal[3], offset;
    double scale; /* from heights to distances */
    int first_outside, furthest;
    double reach; /* of the furthest */
    bool is_gone;
} face;

typedef struct wrapping {
    sn_arena *arena;
    const sn_grid_point *points;
    SN_LIST(face) faces;
    int *next_outside; /* chains the points that see a face */
    int *face_from;    /* for each point on the horizon, the new face whose edge starts there */
    sn_int_list seen;
} wrapping;

static int64_t height_over(const face *over, const sn_grid_point *point) {
    return over->normal[0] * point->at[0] + over->normal[1] * point->at[1] + over->normal[2] * point->at[2] -
           over->offset;
}

static face face_of(const sn_grid_point *points, int a, int b, int c) {
    face made = {{a, b, c}, .first_outside = SN_NONE};
    const int64_t *p = points[a].at, *q = points[b].at, *r = points[c].at;
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        made.normal[axis] = (q[u] - p[u]) * (r[v] - p[v]) - (q[v] - p[v]) * (r[u] - p[u]);
        made.offset += made.normal[axis] * p[axis];
        squared += (double)made.normal[axis] * (double)made.normal[axis];
    }
    made.scale = 1 / sqrt(squared);
    return made;
}

/* Hands a point to the face, from `first` on, that it is highest over. If it sees none it is inside. */
static void place_point(wrapping *work, int point, int first) {
    face *best = NULL;
    double highest = 0;
    for (int i = first; i < work->faces.count; i++) {
        face *at = &work->faces.items[i];
        double height = (double)height_over(at, &work->points[point]) * at->scale;
        if (height > highest) highest = height, best = at;
    }
    if (!best) return;
    work->next_outside[point] = best->first_outside;
    best->first_outside = point;
    if (highest > best->reach) best->reach = highest, best->furthest = point;
}

static void add_horizon_face(wrapping *work, int old, int edge, int point) {
    const face *gone = &work->faces.items[old];
    int from = gone->corners[edge], to = gone->corners[(edge + 1) % 3];
    face made = face_of(work->points, from, to, point), *kept = &work->faces.items[gone->beyond[edge]];
    made.beyond[0] = gone->beyond[edge];
    for (int i = 0; i < 3; i++)
        if (kept->corners[i] == to) kept->beyond[i] = work->faces.count;
    work->face_from[from] = work->faces.count;
    SN_PUSH(work->arena, work->faces, made);
}

static void add_furthest_of(wrapping *work, int start) {
    int point = work->faces.items[start].furthest, first_new = work->faces.count;
    work->seen.count = 0;
    SN_PUSH(work->arena, work->seen, start);
    work->faces.items[start].is_gone = true;
    for (int i = 0; i < 3 * work->seen.count; i++) {
        int old = work->seen.items[i / 3], next = work->faces.items[old].beyond[i % 3];
        face *beyond = &work->faces.items[next];
        if (beyond->is_gone) continue;
        beyond->is_gone = height_over(beyond, &work->points[point]) > 0;
        if (beyond->is_gone)
            SN_PUSH(work->arena, work->seen, next);
        else
            add_horizon_face(work, old, i % 3, point);
    }
    for (int i = first_new; i < work->faces.count; i++) {
        int next = work->face_from[work->faces.items[i].corners[1]];
        work->faces.items[i].beyond[1] = next;
        work->faces.items[next].beyond[2] = i;
    }
    for (int i = 0; i < work->seen.count; i++) {
        face *gone = &work->faces.items[work->seen.items[i]];
        gone->reach = 0;
        for (int outside = gone->first_outside, next; outside != SN_NONE; outside = next) {
            next = work->next_outside[outside];
            place_point(work, outside, first_new);
        }
    }
}

static void add_tetrahedron(wrapping *work, const int start[4]) {
    static const int corners[4][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}};
    static const int beyond[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    face base = face_of(work->points, start[0], start[1], start[2]);
    bool is_mirrored = height_over(&base, &work->points[start[3]]) > 0;
    const int points[] = {start[is_mirrored], start[!is_mirrored], start[2], start[3]};
    for (int i = 0; i < 4; i++) {
        face made = face_of(work->points, points[corners[i][0]], points[corners[i][1]], points[corners[i][2]]);
        for (int edge = 0; edge < 3; edge++)
            made.beyond[edge] = beyond[i][edge];
        SN_PUSH(work->arena, work->faces, made);
    }
}

sn_int_list sn_quickhull(sn_arena *arena, const sn_grid_point *points, int count, const int start[4], int most_points,
                         double tolerance) {
    wrapping work = {arena, points, .next_outside = SN_ARRAY_UNSET(arena, int, count),
                     .face_from = SN_ARRAY_UNSET(arena, int, count)};
    SN_RESERVE(arena, work.faces, 6 * SN_MIN(count, most_points));
    add_tetrahedron(&work, start);
    for (int point = 0; point < count; point++)
        place_point(&work, point, 0);
    /* A closed surface of triangles has two faces for each point, less four. */
    for (int live = 4; live < 2 * most_points - 4;) {
        int furthest = 0, before = work.faces.count;
        for (int i = 1; i < work.faces.count; i++)
            if (work.faces.items[i].reach > work.faces.items[furthest].reach) furthest = i;
        if (work.faces.items[furthest].reach <= tolerance) break;
        add_furthest_of(&work, furthest);
        live += work.faces.count - before - work.seen.count;
    }
    sn_int_list corners = {0};
    SN_RESERVE(arena, corners, 3 * work.faces.count);
    for (int i = 0; i < work.faces.count; i++)
        for (int corner = 0; corner < 3 && !work.faces.items[i].is_gone; corner++)
            corners.items[corners.count++] = work.faces.items[i].corners[corner];
    return corners;
}
