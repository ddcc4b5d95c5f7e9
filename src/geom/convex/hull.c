#include "geom/convex/hull.h"

#include "geom/convex/quickhull.h"

#define THINNEST 1e-4 /* of the extent */
#define SLIVER 2e-3   /* a triangle's height, as a share of its hull's least width */

enum { MOST_POINTS = 2048, LEAST_TOLERANCE = 4 /* steps of the grid */ };

/* Four points that span as much as they can, and the three directions at right angles in which they do. */
typedef struct spread {
    int points[4];
    sn_vec3 axes[3];
    double widths[3];
} spread;

/* The way from `from` to the furthest point, less its part along the axes. */
static sn_vec3 furthest_across(const sn_vec3 *points, int count, int from, const sn_vec3 *axes, int axis_count,
                               int *found) {
    sn_vec3 best = sn_v3(0, 0, 0);
    double most = 0;
    *found = from;
    for (int i = 0; i < count; i++) {
        sn_vec3 offset = sn_v3_sub(points[i], points[from]);
        for (int axis = 0; axis < axis_count; axis++)
            offset = sn_v3_reject(offset, axes[axis]);
        if (sn_v3_dot(offset, offset) > most) most = sn_v3_dot(offset, offset), best = offset, *found = i;
    }
    return best;
}

static spread spread_of(const sn_vec3 *points, int count) {
    spread found = {0};
    furthest_across(points, count, 0, NULL, 0, &found.points[0]);
    for (int axis = 0; axis < 3; axis++) {
        sn_vec3 offset = furthest_across(points, count, found.points[0], found.axes, axis, &found.points[axis + 1]);
        found.widths[axis] = sn_v3_length(offset);
        found.axes[axis] = axis == 2                                     ? sn_v3_cross(found.axes[0], found.axes[1])
                           : found.widths[axis] > 1e-9 * found.widths[0] ? sn_v3_unit(offset)
                           : axis == 1                                   ? sn_v3_perpendicular(found.axes[0])
                                                                         : sn_v3_axis(0);
    }
    return found;
}

static sn_vec3 *thickened(sn_arena *arena, const sn_vec3 *points, int count, sn_vec3 half) {
    sn_vec3 *both = SN_ARRAY_UNSET(arena, sn_vec3, 2 * count);
    for (int i = 0; i < count; i++) {
        both[2 * i] = sn_v3_add(points[i], half);
        both[2 * i + 1] = sn_v3_sub(points[i], half);
    }
    return both;
}

static sn_shell shell_of(sn_arena *arena, sn_arena *scratch, sn_int_list corners, const sn_vec3 *points, int count) {
    sn_vec3 *kept = SN_ARRAY_UNSET(arena, sn_vec3, corners.count / 6 + 2);
    int *renumbered = SN_ARRAY_UNSET(arena, int, corners.count), *numbers = SN_ARRAY(scratch, int, count),
        kept_count = 0;
    for (int i = 0; i < corners.count; i++) {
        int point = corners.items[i];
        if (!numbers[point]) {
            kept[kept_count++] = points[point];
            numbers[point] = kept_count;
        }
        renumbered[i] = numbers[point] - 1;
    }
    return (sn_shell){kept_count, corners.count / 3, kept, renumbered};
}

sn_shell sn_hull_within(sn_arena *arena, const sn_vec3 *points, int count, const sn_hull_settings *settings) {
    sn_arena *scratch = sn_arena_child(arena);
    spread span = spread_of(points, count);
    double thickness = fmax(settings->least_thickness, THINNEST * span.widths[0]);
    int given = count;
    for (int axis = 0; axis < 3; axis++) {
        if (span.widths[axis] > thickness / 4) continue;
        points = thickened(scratch, points, count, sn_v3_scale(span.axes[axis], thickness / 2));
        count *= 2;
    }
    if (count > given) span = spread_of(points, count);
    double scale = SN_GRID_REACH / span.widths[0];
    sn_grid_point *grid = SN_ARRAY_UNSET(scratch, sn_grid_point, count);
    for (int i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            grid[i].at[axis] = (int64_t)((points[i].at[axis] - points[span.points[0]].at[axis]) * scale);
    /* A thin hull would lose whole corners to a tolerance that is wider than it is. */
    double tolerance = fmax(fmin(settings->tolerance, span.widths[2] / 8) * scale, LEAST_TOLERANCE);
    int most_points = settings->most_points ? settings->most_points : MOST_POINTS;
    sn_shell hull = shell_of(arena, scratch, sn_quickhull(scratch, grid, count, span.points, most_points, tolerance),
                             points, count);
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
