#include "geom/convex/hull.h"

#include <libqhull_r/libqhull_r.h>
#include <libqhull_r/qset_r.h>

#include <assert.h>
#include <stdio.h>
#include <string.h>

/* qhull is given whole numbers up to this, so that a point is either in a plane or clearly off it. */
#define GRID 4194304.0
#define THINNEST 1e-4 /* of the extent */
#define SLIVER 2e-3   /* a triangle's height, as a share of its hull's least width */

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

sn_shell sn_hull_within(sn_arena *arena, const sn_vec3 *points, int count, const sn_hull_settings *settings) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_vec3 axes[3];
    double extent = sn_v3_length(furthest_across(points, count, NULL, 0));
    double thickness = fmax(settings->least_thickness, THINNEST * extent);
    int spread = spread_of(points, count, thickness / 4, axes);
    for (int axis = spread; axis < 3; axis++, count *= 2)
        points = thickened(scratch, points, count, sn_v3_scale(axes[axis], thickness / 2));
    double scale = GRID / fmax(extent, thickness), *numbers = SN_ARRAY_UNSET(scratch, double, 3 * count);
    for (int i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            numbers[3 * i + axis] = (int)((points[i].at[axis] - points[0].at[axis]) * scale);
    /* A thin hull would lose whole corners to a tolerance that is wider than it is. */
    double width = sn_v3_length(furthest_across(points, count, axes, 2));
    int tolerance = (int)fmax(fmin(settings->tolerance, width / 8) * scale, 8);
    int most_points = settings->most_points ? settings->most_points : count;
    sn_shell hull = {0};
    /* Joggling (QJ) cannot fail. Q9 adds the furthest point first, and TA counts those after the first four. */
    for (int attempt = 0; attempt < 2 && !hull.point_count; attempt++) {
        char flags[64];
        snprintf(flags, sizeof flags, "qhull Pp Q5 Q8 %s W%d", attempt ? "QJ" : "Qt", tolerance);
        if (count > most_points)
            snprintf(flags + strlen(flags), sizeof flags - strlen(flags), " Q9 TA%d", SN_MAX(most_points - 4, 0));
        qhT *qh = SN_ARRAY_UNSET(scratch, qhT, 1);
        qh_zero(qh, stderr);
        sn_arena_defer(scratch, release, qh);
        if (qh_new_qhull(qh, 3, count, numbers, False, flags, NULL, stderr) == 0)
            hull = shell_of(arena, scratch, qh, points, count);
    }
    assert(hull.point_count > 0);
    sn_arena_free(scratch);
    return hull;
}

/* The corner that lies almost on the triangle's longest side, or SN_NONE. */
static int idle_corner(const sn_shell *hull, int triangle, double least_height) {
    int corner = 0;
    double longest = 0;
    for (int i = 0; i < 3; i++) {
        double side =
            sn_v3_distance(sn_shell_corner(hull, triangle, (i + 1) % 3), sn_shell_corner(hull, triangle, (i + 2) % 3));
        if (side > longest) longest = side, corner = i;
    }
    bool is_sliver = sn_v3_length(sn_twice_area(hull, triangle)) < least_height * longest;
    return is_sliver ? hull->corners[3 * triangle + corner] : SN_NONE;
}

sn_shell sn_hull_without_slivers(sn_arena *arena, sn_shell hull, double least_thickness) {
    double least_height = SLIVER * 2 * sn_shell_volume(&hull, NULL) / sn_surface_area(&hull);
    for (int triangle = 0; triangle < hull.triangle_count && hull.point_count > 4; triangle++) {
        int idle = idle_corner(&hull, triangle, least_height);
        if (idle == SN_NONE) continue;
        sn_vec3 *points = SN_COPY(arena, sn_vec3, hull.points, hull.point_count);
        points[idle] = points[hull.point_count - 1];
        int fewer = hull.point_count - 1;
        hull = sn_hull_within(arena, points, fewer, &(sn_hull_settings){fewer, 0, least_thickness});
        triangle = -1;
    }
    return hull;
}

double sn_surface_area(const sn_shell *shell) {
    double twofold = 0;
    for (int i = 0; i < shell->triangle_count; i++)
        twofold += sn_v3_length(sn_twice_area(shell, i));
    return twofold / 2;
}

sn_shell sn_hull_of(sn_arena *arena, const sn_vec3 *points, int count, int most_points, double least_thickness) {
    sn_shell hull = sn_hull_within(arena, points, count, &(sn_hull_settings){most_points, 0, least_thickness});
    return sn_hull_without_slivers(arena, hull, least_thickness);
}
