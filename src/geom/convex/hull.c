#include "geom/convex/hull.h"

#include <libqhull_r/libqhull_r.h>
#include <libqhull_r/qset_r.h>

#include <stdio.h>

/* Points that lie this near a face, as a share of their extent, are in it: a mesh's floats say no more. */
static const double FLATNESS = 2e-6;

static sn_vec3 furthest_across(const sn_vec3 *points, int count, const sn_vec3 *axes, int axis_count) {
    sn_vec3 best = sn_v3(0, 0, 0);
    for (int i = 1; i < count; i++) {
        sn_vec3 offset = sn_v3_sub(points[i], points[0]);
        for (int axis = 0; axis < axis_count; axis++)
            offset = sn_v3_reject(offset, axes[axis]);
        if (sn_v3_dot(offset, offset) > sn_v3_dot(best, best)) best = offset;
    }
    return best;
}

/* Finds three axes at right angles, and returns along how many of them the points spread. */
static int spread_of(const sn_vec3 *points, int count, double least, sn_vec3 axes[3]) {
    int spread = 0;
    for (; spread < 3; spread++) {
        sn_vec3 offset = furthest_across(points, count, axes, spread);
        if (sn_v3_length(offset) <= least) break;
        axes[spread] = sn_v3_unit(offset);
    }
    if (spread < 1) axes[0] = sn_v3_axis(0);
    if (spread < 2) axes[1] = sn_v3_perpendicular(axes[0]);
    axes[2] = sn_v3_unit(sn_v3_cross(axes[0], axes[1]));
    return spread;
}

static sn_vec3 *thickened(sn_arena *arena, const sn_vec3 *points, int count, sn_vec3 half) {
    sn_vec3 *both = SN_ARRAY_UNSET(arena, sn_vec3, 2 * count);
    for (int i = 0; i < count; i++) {
        both[2 * i] = sn_v3_add(points[i], half);
        both[2 * i + 1] = sn_v3_sub(points[i], half);
    }
    return both;
}

static void release(void *resource) {
    int blocks = 0, bytes = 0;
    qh_freeqhull(resource, !qh_ALL);
    qh_memfreeshort(resource, &blocks, &bytes);
}

static sn_shell shell_of(sn_arena *arena, sn_arena *scratch, qhT *qh, const sn_vec3 *points, int count) {
    sn_vec3 *kept = SN_ARRAY_UNSET(arena, sn_vec3, qh->num_vertices);
    int *corners = SN_ARRAY_UNSET(arena, int, 3 * qh->num_facets), *numbers = SN_ARRAY(scratch, int, count);
    sn_shell hull = {.points = kept, .corners = corners};
    for (facetT *facet = qh->facet_list; facet && facet->next; facet = facet->next) {
        int *triangle = corners + 3 * hull.triangle_count++;
        for (int corner = 0; corner < 3; corner++) {
            int point = qh_pointid(qh, SETelemt_(facet->vertices, corner, vertexT)->point);
            if (!numbers[point]) {
                kept[hull.point_count++] = points[point];
                numbers[point] = hull.point_count;
            }
            triangle[facet->toporient ? 2 - corner : corner] = numbers[point] - 1;
        }
    }
    if (sn_shell_volume(&hull, NULL) < 0)
        for (int i = 0; i < 3 * hull.triangle_count; i += 3) {
            int first = corners[i];
            corners[i] = corners[i + 2], corners[i + 2] = first;
        }
    return hull;
}

sn_shell sn_hull_of(sn_arena *arena, const sn_vec3 *points, int count, int most_points, double least_thickness) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_vec3 axes[3];
    double extent = sn_v3_length(furthest_across(points, count, NULL, 0));
    double thickness = fmax(least_thickness, 40 * FLATNESS * extent);
    for (int axis = spread_of(points, count, thickness / 4, axes); axis < 3; axis++, count *= 2)
        points = thickened(scratch, points, count, sn_v3_scale(axes[axis], thickness / 2));
    extent = fmax(extent, thickness);
    double *numbers = SN_ARRAY_UNSET(scratch, double, 3 * count);
    for (int i = 0; i < 3 * count; i++)
        numbers[i] = (points[i / 3].at[i % 3] - points[0].at[i % 3]) / extent;
    sn_shell hull = {0};
    for (int attempt = 0; attempt < 2 && !hull.point_count; attempt++) {
        char flags[64];
        int length = snprintf(flags, sizeof flags, "qhull Pp %s", attempt ? "QJ" : "Qt");
        if (most_points > 0 && count > most_points)
            snprintf(flags + length, sizeof flags - (size_t)length, " Q9 TA%d", SN_MAX(most_points - 4, 0));
        qhT *qh = SN_ARRAY_UNSET(scratch, qhT, 1);
        qh_zero(qh, stderr);
        sn_arena_defer(scratch, release, qh);
        if (qh_new_qhull(qh, 3, count, numbers, False, flags, NULL, stderr) == 0)
            hull = shell_of(arena, scratch, qh, points, count);
    }
    sn_arena_free(scratch);
    return hull;
}
