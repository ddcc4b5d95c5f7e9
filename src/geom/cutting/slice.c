#include "geom/cutting/slice.h"

#include "base/map.h"
#include "geom/cutting/facets.h"
#include "geom/cutting/parts.h"
#include "geom/cutting/scatter.h"
#include "geom/noise.h"

static const double POINTS_IN_A_SWELL = 3;

static double plane_height(const sn_blade *blade, sn_vec3 place) {
    return sn_v3_dot(sn_v3_sub(place, blade->place), blade->normal);
}

static double bump(const sn_blade *blade, sn_vec3 place) {
    if (blade->roughness == 0) return 0;
    sn_vec3 flat = sn_v3_scale(sn_v3_reject(sn_v3_sub(place, blade->place), blade->normal), 1 / blade->swell);
    return blade->roughness * sn_noise(sn_v3_add_scaled(flat, sn_v3(1.73, 0.57, 1.19), blade->phase));
}

sn_vec3 sn_blade_normal(const sn_blade *blade, sn_vec3 place) {
    double step = blade->swell / POINTS_IN_A_SWELL / 2;
    sn_vec3 u = sn_v3_perpendicular(blade->normal), across[] = {u, sn_v3_cross(blade->normal, u)};
    sn_vec3 normal = blade->normal;
    for (int i = 0; i < 2; i++) {
        double rise = bump(blade, sn_v3_add_scaled(place, across[i], step)) -
                      bump(blade, sn_v3_add_scaled(place, across[i], -step));
        normal = sn_v3_add_scaled(normal, across[i], -rise / (2 * step));
    }
    return sn_v3_unit(normal);
}

/* The edge's length if it is too long to follow the blade, or 0. Farther from the blade it may be longer. */
static double excess(const sn_blade *blade, sn_vec3 a, sn_vec3 b) {
    double from = plane_height(blade, a), to = plane_height(blade, b), length = sn_v3_distance(a, b);
    double away = from * to <= 0 ? 0 : fmin(fabs(from), fabs(to)) - blade->roughness;
    return length > fmax(1.5 * blade->swell / POINTS_IN_A_SWELL, 8 * away) ? length : 0;
}

/* Whether an edge is halved depends on that edge alone, so the triangles on its two sides agree. */
static sn_solid refined(sn_arena *arena, const sn_solid *coarse, const sn_blade *blade) {
    sn_solid solid = *coarse;
    SN_UNSHARE(arena, solid.points);
    SN_UNSHARE(arena, solid.triangles);
    sn_map middles = {0};
    for (int i = 0; i < solid.triangles.count;) {
        int side = SN_NONE;
        double longest = 0;
        for (int k = 0; k < 3; k++) {
            double length = excess(blade, sn_solid_corner(&solid, i, k), sn_solid_corner(&solid, i, (k + 1) % 3));
            if (length > longest) longest = length, side = k;
        }
        if (side == SN_NONE) {
            i++;
            continue;
        }
        sn_solid_triangle other = solid.triangles.items[i];
        int from = other.corners[side], to = other.corners[(side + 1) % 3];
        int middle = sn_map_get(&middles, sn_edge_key(from, to));
        if (middle == SN_NONE) {
            sn_vec3 place = sn_v3_scale(sn_v3_add(solid.points.items[from], solid.points.items[to]), 0.5);
            sn_map_put(arena, &middles, sn_edge_key(from, to), middle = solid.points.count);
            SN_PUSH(arena, solid.points, place);
        }
        solid.triangles.items[i].corners[(side + 1) % 3] = other.corners[side] = middle;
        SN_PUSH(arena, solid.triangles, other);
    }
    return solid;
}

static double *heights_over(sn_arena *arena, const sn_solid *solid, const sn_blade *blade, double tolerance,
                            bool *crosses) {
    double *heights = SN_ARRAY_UNSET(arena, double, solid->points.count);
    bool under = false, over = false;
    for (int i = 0; i < solid->points.count; i++) {
        double height = plane_height(blade, solid->points.items[i]) - bump(blade, solid->points.items[i]);
        heights[i] = fabs(height) <= tolerance ? 0 : height;
        under |= heights[i] < 0;
        over |= heights[i] > 0;
    }
    *crosses = under && over;
    return heights;
}

static void add_cap(sn_arena *arena, const sn_edges *rim, const sn_blade *blade, sn_solid *below, sn_solid *above) {
    bool rough = blade->roughness > 0;
    int first_point = below->points.count, first = below->triangles.count;
    sn_outline outline = {rim->items, rim->count, rough ? SN_ROUGH_FACE - blade->number : SN_FLAT_FACE, blade->normal,
                          rough ? blade->swell / POINTS_IN_A_SWELL : 0};
    sn_fill_outline(sn_filler_new(arena, sn_points_precision(&below->points)), &outline, arena, below);
    for (sn_vec3 *at = below->points.items + first_point; at < below->points.items + below->points.count; at++)
        *at = sn_v3_add_scaled(*at, blade->normal, bump(blade, *at) - plane_height(blade, *at));
    above->points = below->points;
    for (int i = first; i < below->triangles.count; i++) {
        sn_vec3 area = sn_solid_area(below, i);
        if (rough && sn_v3_dot(area, blade->normal) > 0) below->triangles.items[i].normal = sn_v3_unit(area);
        SN_PUSH(arena, above->triangles, sn_solid_reversed(below->triangles.items[i]));
    }
}

void sn_slice(sn_arena *arena, const sn_solid *solid, const sn_blade *blade, double tolerance, sn_solids *pieces) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_solid fine = blade->roughness > 0 ? refined(scratch, solid, blade) : *solid;
    bool crosses = false;
    const double *heights = heights_over(scratch, &fine, blade, tolerance, &crosses);
    if (crosses) {
        sn_facets facets = sn_facets_of_solid(scratch, &fine);
        sn_halves halves = sn_facets_split(scratch, &facets, heights, blade->normal, true);
        sn_solid below = sn_facets_to_solid(scratch, &halves.below), above = sn_facets_to_solid(scratch, &halves.above);
        add_cap(scratch, &halves.cap, blade, &below, &above);
        sn_solid_add_bodies(arena, &below, pieces);
        sn_solid_add_bodies(arena, &above, pieces);
    } else {
        SN_PUSH(arena, *pieces, sn_solid_subset(arena, solid, NULL, solid->triangles.count));
    }
    sn_arena_free(scratch);
}

void sn_blade_aim(sn_blade *blade, const sn_solid *solid, uint64_t *state) {
    enum { TRIES = 4 };
    sn_vec3 centre;
    sn_solid_volume(solid, &centre);
    double longest = -1;
    for (int i = 0; i < TRIES; i++) {
        sn_vec3 direction;
        do {
            for (int axis = 0; axis < 3; axis++)
                direction.at[axis] = 2 * sn_scatter_random(state) - 1;
        } while (sn_v3_length(direction) > 1 || sn_v3_length(direction) < 0.1);
        direction = sn_v3_unit(direction);
        double low = 0, high = 0;
        for (int k = 0; k < solid->points.count; k++) {
            double height = sn_v3_dot(sn_v3_sub(solid->points.items[k], centre), direction);
            low = SN_MIN(low, height);
            high = SN_MAX(high, height);
        }
        if (high - low <= longest) continue;
        longest = high - low;
        blade->normal = direction;
        blade->place = sn_v3_add_scaled(centre, direction, 0.25 * sn_lerp(low, high, sn_scatter_random(state)));
    }
}
