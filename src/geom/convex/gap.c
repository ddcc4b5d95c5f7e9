/* Branch and bound: the patch of the surface that could hold the widest gap is halved until none could hold a wider. */
#include "geom/convex/gap.h"

#include "geom/convex/hull.h"
#include "geom/convex/queue.h"

/* With so many halvings the patches are about a hundredth of the surface's width. */
enum { MOST_HALVINGS = 10000, QUICK_HALVINGS = 16 };

typedef struct patch {
    sn_vec3 corners[3];
    int face, near;
    sn_vec3 known;    /* the middle of a ball that lies inside the solid, which spares the halves a ray */
    double clearance; /* its radius */
} patch;

typedef struct searching {
    sn_arena *arena;
    const sn_shell *surface;
    const sn_solid *solid;
    sn_gap_search search;
    sn_gap widest;
    SN_LIST(patch) patches;
    sn_queue queue;
} searching;

static double worth_finding(const searching *work) {
    double width = work->widest.width;
    return width > work->search.harmless ? width * (1 + work->search.accuracy) : work->search.harmless;
}

/* Looks from just behind the face, which may lie exactly across an open mesh's mouth. */
static bool is_inside(const searching *work, sn_vec3 place, int face) {
    sn_vec3 normal = sn_v3_unit(sn_twice_area(work->surface, face));
    return sn_solid_contains(work->solid, sn_v3_add_scaled(place, normal, -1e-5 * work->solid->size));
}

static void examine(searching *work, patch *at) {
    sn_vec3 middle = sn_v3_scale(sn_v3_add(sn_v3_add(at->corners[0], at->corners[1]), at->corners[2]), 1.0 / 3);
    sn_touch touch = sn_solid_nearest(work->solid, middle, at->near);
    at->near = touch.triangle;
    /* The distance to one triangle is convex, so over the patch it is greatest at a corner. */
    double radius = 0, from_triangle = 0;
    for (int i = 0; i < 3; i++) {
        sn_vec3 spoke = sn_v3_sub(at->corners[i], middle);
        sn_vec3 offset =
            sn_v3_sub(at->corners[i], sn_nearest_on_triangle(&work->solid->shell, touch.triangle, at->corners[i]));
        radius = SN_MAX(radius, sn_v3_dot(spoke, spoke));
        from_triangle = SN_MAX(from_triangle, sn_v3_dot(offset, offset));
    }
    radius = sqrt(radius);
    double bound = SN_MIN(sqrt(from_triangle), radius + touch.distance);
    bool is_wider = touch.distance > fmax(work->widest.width, 1e-6 * work->solid->size);
    bool matters = is_wider || (bound > worth_finding(work) && radius - touch.distance <= worth_finding(work));
    if (sn_v3_distance(middle, at->known) < at->clearance || (matters && is_inside(work, middle, at->face))) {
        bound = SN_MIN(bound, radius - touch.distance);
        at->known = middle, at->clearance = touch.distance;
    } else if (is_wider) {
        work->widest = (sn_gap){touch.distance, middle, touch};
    }
    if (bound <= worth_finding(work)) return;
    sn_queue_push(work->arena, &work->queue, -bound, work->patches.count);
    SN_PUSH(work->arena, work->patches, *at);
}

static void halve(searching *work, patch whole) {
    int longest = 0;
    double most = 0;
    for (int i = 0; i < 3; i++) {
        sn_vec3 side = sn_v3_sub(whole.corners[i], whole.corners[(i + 1) % 3]);
        if (sn_v3_dot(side, side) > most) most = sn_v3_dot(side, side), longest = i;
    }
    for (int end = 0; end < 2; end++) {
        patch half = whole;
        half.corners[(longest + end) % 3] = sn_v3_lerp(whole.corners[longest], whole.corners[(longest + 1) % 3], 0.5);
        examine(work, &half);
    }
}

sn_gap sn_widest_gap(sn_arena *arena, const sn_shell *surface, const sn_solid *solid, sn_gap_search search) {
    searching work = {sn_arena_child(arena), surface, solid, search};
    int near = 0;
    for (int face = 0; face < surface->triangle_count && work.widest.width <= search.too_wide; face++) {
        patch whole = {.face = face, .near = near};
        for (int i = 0; i < 3; i++)
            whole.corners[i] = sn_shell_corner(surface, face, i);
        examine(&work, &whole);
        near = whole.near;
    }
    int halvings = search.is_quick ? QUICK_HALVINGS : MOST_HALVINGS;
    for (int i = 0; i < halvings && work.queue.count && work.widest.width <= search.too_wide; i++) {
        sn_queued next = sn_queue_pop(&work.queue);
        if (-next.key <= worth_finding(&work)) break;
        halve(&work, work.patches.items[next.index]);
    }
    sn_arena_free(work.arena);
    return work.widest;
}

double sn_reach_beyond(sn_arena *arena, const sn_shell *hull, const sn_vec3 *points, int count) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_vec3 *normals = SN_ARRAY_UNSET(scratch, sn_vec3, hull->triangle_count);
    double *offsets = SN_ARRAY_UNSET(scratch, double, hull->triangle_count), furthest = 0;
    for (int face = 0; face < hull->triangle_count; face++) {
        normals[face] = sn_v3_unit(sn_twice_area(hull, face));
        offsets[face] = sn_v3_dot(normals[face], sn_shell_corner(hull, face, 0));
    }
    for (int i = 0; i < count; i++) {
        int over = SN_NONE;
        double highest = 1e-9, nearest = HUGE_VAL;
        for (int face = 0; face < hull->triangle_count; face++) {
            double height = sn_v3_dot(normals[face], points[i]) - offsets[face];
            if (height > highest) highest = height, over = face;
        }
        for (int k = 0; over != SN_NONE && k < hull->triangle_count && nearest > furthest; k++) {
            int face = (over + k) % hull->triangle_count;
            nearest = fmin(nearest, sn_v3_distance(points[i], sn_nearest_on_triangle(hull, face, points[i])));
        }
        if (over != SN_NONE) furthest = fmax(furthest, nearest);
    }
    sn_arena_free(scratch);
    return furthest;
}
