#include "takes/euler_filter.h"

#include "base/map.h"

#include <string.h>

#define BAKED_GAP 0.101  /* seconds; keys that lie further apart, and more than a frame, were set by hand */
#define GIMBAL_LOCK 1e-6 /* degrees */
#define HALF_TURN 180.0
#define TURN 360.0

typedef struct filter {
    sn_arena *arena, *scratch;
    sn_ticks longest_gap; /* over which a jump is a fault */
    int node;             /* of the track in hand */
    sn_euler_repairs repairs;
} filter;

/* How a key's angles are restated. A flip adds half a turn to each, after negating the middle one. */
typedef struct restatement {
    bool flips;
    sn_vec3 turns; /* degrees */
} restatement;

typedef struct filtered_key {
    sn_vec3 angles;
    bool flips, follows_jump;
} filtered_key;

static sn_vec3 restated(sn_vec3 angles, restatement way, int middle) {
    if (way.flips) {
        angles.at[middle] = -angles.at[middle];
        angles = sn_v3_add(angles, sn_v3(HALF_TURN, HALF_TURN, HALF_TURN));
    }
    return sn_v3_add(angles, way.turns);
}

static restatement nearest_turns(sn_vec3 angles, bool flips, int middle, sn_vec3 near) {
    restatement way = {flips};
    sn_vec3 gap = sn_v3_sub(near, restated(angles, way, middle));
    for (int axis = 0; axis < 3; axis++)
        way.turns.at[axis] = TURN * round(gap.at[axis] / TURN);
    return way;
}

/* A tie goes to the way so far. */
static bool improve(restatement *way, sn_vec3 angles, bool may_flip, int middle, sn_vec3 near) {
    double best = sn_v3_distance(restated(angles, *way, middle), near);
    bool improved = false;
    for (int flips = 0; flips <= may_flip && best > HALF_TURN / 2; flips++) {
        restatement other = nearest_turns(angles, flips, middle, near);
        double distance = sn_v3_distance(restated(angles, other, middle), near);
        if (distance >= best - GIMBAL_LOCK) continue;
        best = distance;
        *way = other;
        improved = true;
    }
    return improved;
}

/* `curves` lie on the same times; some may be NULL. Returns the number of jumps. */
static int follow_keys(const filter *pass, const sn_curve *const *curves, const sn_curve *model, sn_euler_order order,
                       filtered_key *keys) {
    bool is_whole = curves[0] && curves[1] && curves[2];
    int middle = sn_euler_axis(order, 1), jumps = 0;
    restatement way = {0};
    for (int key = 0; key < model->key_count; key++) {
        sn_vec3 angles;
        for (int axis = 0; axis < 3; axis++)
            angles.at[axis] = curves[axis] ? curves[axis]->values[key] : 0;
        bool is_close = key > 0 && model->times[key] - model->times[key - 1] <= pass->longest_gap;
        bool jumped = is_close && improve(&way, angles, is_whole, middle, keys[key - 1].angles);
        angles = restated(angles, way, middle);
        /* At gimbal lock the outer angles trade freely, so a jump there need be neither a turn nor a flip. */
        bool is_locked = is_whole && fabs(remainder(angles.at[middle] - HALF_TURN / 2, HALF_TURN)) < GIMBAL_LOCK;
        if (is_close && is_locked) {
            sn_vec3 near = keys[key - 1].angles,
                    free = sn_euler_from_quat(sn_euler_to_quat(angles, order), order, near);
            bool is_better = sn_v3_distance(free, near) + 1 < sn_v3_distance(angles, near);
            if (is_better) angles = free;
            jumped |= is_better;
        }
        keys[key] = (filtered_key){angles, way.flips, jumped};
        jumps += jumped;
    }
    return jumps;
}

static double slope_through(const sn_curve *curve, int key) {
    int before = SN_MAX(key - 1, 0), after = SN_MIN(key + 1, curve->key_count - 1);
    sn_ticks length = curve->times[after] - curve->times[before];
    return length ? (curve->values[after] - curve->values[before]) / sn_ticks_to_seconds(length) : 0;
}

/* The tangents on both sides of a jump were fitted to it. */
static const sn_segment *mended_segments(sn_arena *arena, const sn_curve *curve, const filtered_key *keys,
                                         bool is_middle) {
    sn_segment *segments = SN_COPY(arena, sn_segment, curve->segments, curve->key_count);
    for (int key = 0; key < curve->key_count; key++) {
        bool is_at_jump = keys[key].follows_jump || (key + 1 < curve->key_count && keys[key + 1].follows_jump);
        double sign = is_middle && keys[key].flips ? -1 : 1;
        segments[key].start_slope = is_at_jump ? slope_through(curve, key) : sign * segments[key].start_slope;
        if (key > 0)
            segments[key - 1].end_slope = is_at_jump ? segments[key].start_slope : sign * segments[key - 1].end_slope;
    }
    return segments;
}

static const sn_curve *filtered_curve(sn_arena *arena, const sn_curve *old, const filtered_key *keys, int axis,
                                      bool is_middle) {
    double *values = SN_ARRAY_UNSET(arena, double, old->key_count);
    bool differs = false;
    for (int key = 0; key < old->key_count; key++) {
        values[key] = keys[key].angles.at[axis];
        differs |= values[key] != old->values[key];
    }
    if (!differs) return old;
    sn_curve *curve = SN_COPY(arena, sn_curve, old, 1);
    curve->values = values;
    if (old->segments) curve->segments = mended_segments(arena, curve, keys, is_middle);
    return curve;
}

static void add_jump(sn_euler_jumps *jumps, double degrees, int node, sn_ticks time) {
    if (degrees >= jumps->degrees) *jumps = (sn_euler_jumps){jumps->count, degrees, node, time};
    jumps->count++;
}

static void note_jumps(filter *pass, const sn_curve *const *curves, const sn_curve *model, const filtered_key *keys) {
    for (int key = 1; key < model->key_count; key++) {
        if (!keys[key].follows_jump) continue;
        double degrees = 0;
        for (int axis = 0; axis < 3; axis++)
            if (curves[axis]) degrees = fmax(degrees, fabs(curves[axis]->values[key] - curves[axis]->values[key - 1]));
        add_jump(&pass->repairs.all, degrees, pass->node, model->times[key]);
        if (keys[key].flips != keys[key - 1].flips)
            add_jump(&pass->repairs.flips, degrees, pass->node, model->times[key]);
    }
}

static void filter_together(filter *pass, const sn_curve **curves, const sn_curve *model, sn_euler_order order) {
    filtered_key *keys = SN_ARRAY_UNSET(pass->scratch, filtered_key, model->key_count);
    int jumps = follow_keys(pass, curves, model, order, keys);
    if (jumps > 0) note_jumps(pass, curves, model, keys);
    for (int axis = 0; axis < 3 && jumps > 0; axis++)
        if (curves[axis])
            curves[axis] = filtered_curve(pass->arena, curves[axis], keys, axis, axis == sn_euler_axis(order, 1));
}

static bool share_times(const sn_curve *a, const sn_curve *b) {
    return a && b && a->key_count == b->key_count &&
           (a->times == b->times || !memcmp(a->times, b->times, (size_t)a->key_count * sizeof *a->times));
}

static void filter_track(filter *pass, sn_track *track, sn_euler_order order) {
    const sn_curve **curves = track->curves;
    pass->node = track->node;
    pass->scratch = sn_arena_child(pass->arena);
    bool is_aligned = share_times(curves[0], curves[1]) && share_times(curves[0], curves[2]);
    if (is_aligned) filter_together(pass, curves, curves[0], order);
    for (int axis = 0; axis < 3 && !is_aligned; axis++) {
        const sn_curve *alone[3] = {0};
        alone[axis] = curves[axis];
        if (alone[axis]) filter_together(pass, alone, alone[axis], order);
        curves[axis] = alone[axis];
    }
    sn_arena_free(pass->scratch);
}

/* The nodes whose angles some layer uses as plain numbers, and not as the rotation that they stand for. */
static sn_map blended_by_angle(sn_arena *arena, const sn_take *take) {
    sn_map nodes = {0};
    for (int index = 1; index < take->layers.count; index++) {
        const sn_layer *layer = &take->layers.items[index];
        bool is_partial = layer->weight != 1 || layer->weight_curve;
        if (layer->muted || !(layer->rotation_by_channel || (layer->blend == SN_BLEND_OVERRIDE && is_partial)))
            continue;
        for (int track = 0; track < layer->tracks.count; track++)
            if (sn_channel_is_rotation(layer->tracks.items[track].channel))
                sn_map_put(arena, &nodes, layer->tracks.items[track].node, 0);
    }
    return nodes;
}

sn_euler_repairs sn_take_filter_euler(sn_scene *scene, sn_take *take, bool all_keys) {
    sn_ticks baked_gap = SN_MAX(sn_seconds_to_ticks(BAKED_GAP), sn_frames_to_ticks(scene->rate, 1 + SN_ON_FRAME));
    filter pass = {scene->arena, .longest_gap = all_keys ? INT64_MAX : baked_gap};
    sn_map skipped = blended_by_angle(scene->arena, take);
    for (sn_layer *layer = take->layers.items; layer < take->layers.items + take->layers.count; layer++) {
        for (int index = 0; index < layer->tracks.count; index++) {
            sn_track *track = &layer->tracks.items[index];
            if (track->channel == SN_CHANNEL_EULER && sn_map_get(&skipped, track->node) == SN_NONE)
                filter_track(&pass, track, scene->nodes.items[track->node].transform.order);
        }
    }
    pass.repairs.skipped = skipped.count;
    return pass.repairs;
}
