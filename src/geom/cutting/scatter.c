#include "geom/cutting/scatter.h"

#include "geom/cutting/box_tree.h"

enum { POOL_FOR_EACH = 24, POOL_FOR_EACH_AT_IMPACT = 240, LARGEST_POOL = 400000, TRIES = 4, MOST_TRIES = 200 };

/* SplitMix64. */
double sn_scatter_random(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return (double)((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
}

static double piece_width(const sn_impact *impact, sn_vec3 place) {
    if (impact->radius == 0) return 1;
    double away = sn_v3_distance(place, impact->place) / impact->radius;
    return sqrt(1 + 3 * away * away);
}

double sn_impact_density(const sn_impact *impact, sn_vec3 place) {
    double width = piece_width(impact, place);
    return 1 / (width * width * width);
}

/* An index, by the weights whose running sums these are. */
static int draw(const double *sums, int count, uint64_t *state) {
    double target = sn_scatter_random(state) * sums[count - 1];
    int low = 0;
    for (int high = count - 1; low < high;) {
        int middle = (low + high) / 2;
        if (sums[middle] <= target)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A place on the chord under a random place of the triangle. Unlike trying places in the bounds, this finds thin walls
 * as quickly as blocks. Returns the volume that it stands for. */
static double place_under(sn_axis_probe *probe, int triangle, double precision, uint64_t *state, sn_vec3 *place) {
    const sn_solid *solid = probe->solid;
    double along = sn_scatter_random(state), out = sqrt(sn_scatter_random(state));
    *place =
        sn_v3_lerp(sn_solid_corner(solid, triangle, 0),
                   sn_v3_lerp(sn_solid_corner(solid, triangle, 1), sn_solid_corner(solid, triangle, 2), along), out);
    sn_vec3 inward = sn_v3_scale(solid->triangles.items[triangle].normal, -1);
    sn_axis_probe_cast(probe, *place, inward, -precision);
    double depth = 0;
    for (int i = 0; i < probe->hits.count; i++)
        if (depth == 0 || probe->hits.items[i].distance < depth) depth = probe->hits.items[i].distance;
    int axis = sn_v3_main_axis(inward);
    place->at[axis] += copysign(depth, inward.at[axis]) * sn_scatter_random(state);
    return depth * fabs(inward.at[axis]);
}

static double room_at(const sn_solid_points *taken, sn_vec3 place) {
    double least = HUGE_VAL;
    for (int i = 0; i < taken->count; i++) {
        sn_vec3 offset = sn_v3_sub(taken->items[i], place);
        least = SN_MIN(least, sn_v3_dot(offset, offset));
    }
    return sqrt(least);
}

sn_solid_points sn_scatter(sn_arena *arena, const sn_solid *solid, int count, const sn_impact *impact,
                           uint64_t *state) {
    sn_arena *scratch = sn_arena_child(arena);
    double *areas = SN_ARRAY_UNSET(scratch, double, solid->triangles.count);
    for (int i = 0; i < solid->triangles.count; i++)
        areas[i] = (i ? areas[i - 1] : 0) + sn_v3_length(sn_solid_area(solid, i));
    int size = SN_MIN(LARGEST_POOL, count * (impact->radius > 0 ? POOL_FOR_EACH_AT_IMPACT : POOL_FOR_EACH));
    sn_vec3 *pool = SN_ARRAY_UNSET(scratch, sn_vec3, size);
    double *weights = SN_ARRAY_UNSET(scratch, double, size), precision = sn_points_precision(&solid->points);
    sn_axis_probe probe = {scratch, solid, sn_box_tree_of_solid(scratch, solid)};
    for (int i = 0; i < size; i++) {
        double volume = place_under(&probe, draw(areas, solid->triangles.count, state), precision, state, &pool[i]);
        weights[i] = (i ? weights[i - 1] : 0) + volume * sn_impact_density(impact, pool[i]);
    }
    sn_solid_points taken = {0};
    for (int i = 0; i < count; i++) { /* Mitchell's best candidate */
        int best = SN_NONE;
        double most = 0;
        for (int tries = 0; tries < (best == SN_NONE ? MOST_TRIES : TRIES); tries++) {
            int candidate = draw(weights, size, state);
            double room = room_at(&taken, pool[candidate]) / piece_width(impact, pool[candidate]);
            if (room > most) most = room, best = candidate;
        }
        if (best == SN_NONE) break;
        SN_PUSH(arena, taken, pool[best]);
    }
    sn_arena_free(scratch);
    return taken;
}
