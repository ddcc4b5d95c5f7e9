#include "scene/take.h"

#include "base/limits.h"
#include "math/euler_lanes.h"

#include <string.h>

/* Near gimbal lock the angles move far more than the rotation does, and a straight line between two sets of them
 * leaves its path. */
#define GIMBAL_SWING 3                    /* how many times more */
#define ALLOWED_STRAY (0.02 * SN_RADIANS) /* halfway between two keys */

enum { MOST_HALVINGS = 6 };

typedef struct euler_key {
    sn_ticks time;
    sn_vec3 angles;
    sn_interpolation interpolation;
} euler_key;

typedef struct euler_path {
    sn_arena *scratch;
    const sn_track *track;
    sn_euler_order order;
    int cursor;
    SN_LIST(euler_key) keys;
    sn_quat last_rotation;
} euler_path;

static bool is_still(const sn_track *track, int key) {
    for (int part = 0; part < 4; part++)
        if (track->curves[part]->values[key] != track->curves[part]->values[key + 1]) return false;
    return sn_curve_interpolation(track->curves[0], key) == SN_LINEAR;
}

typedef struct frame_span {
    int64_t first;
    int count;
} frame_span;

/* The frames, counted from the first key, that need a key of their own between this key and the next. */
static frame_span frames_after_key(const sn_track *track, int key, sn_rate rate) {
    const sn_curve *curve = track->curves[0];
    if (key + 1 == curve->key_count) return (frame_span){0};
    double from = sn_ticks_to_frames(rate, curve->times[key] - curve->times[0]);
    double to = sn_ticks_to_frames(rate, curve->times[key + 1] - curve->times[0]);
    if (to - from < 1 + 2 * SN_ON_FRAME || to > SN_MAX_FRAMES || sn_curve_steps_after(curve, key) ||
        is_still(track, key))
        return (frame_span){0};
    int64_t first = (int64_t)ceil(from + SN_ON_FRAME), last = (int64_t)floor(to - SN_ON_FRAME);
    return (frame_span){first, (int)(last - first + 1)};
}

/* A step of s radians strays by s^2 / 8 at most, and a turn of t has a dot product of about 1 - t^2 / 8. So ordinary
 * motion is passed without any trigonometry. */
static inline bool may_stray(sn_vec3 last_angles, sn_quat last_rotation, sn_vec3 angles, sn_quat rotation) {
    sn_vec3 step = sn_v3_scale(sn_v3_sub(angles, last_angles), SN_RADIANS);
    double worst_stray = sn_v3_dot(step, step) / 8, turn = 1 - fabs(sn_q_dot(rotation, last_rotation));
    return worst_stray > ALLOWED_STRAY && worst_stray > GIMBAL_SWING * GIMBAL_SWING * turn;
}

static bool strays_halfway(euler_path *path, sn_ticks halfway, sn_vec3 angles) {
    sn_quat straight = sn_euler_to_quat(sn_v3_lerp(SN_LAST(path->keys)->angles, angles, 0.5), path->order);
    return sn_q_angle(straight, sn_track_quaternion(path->track, halfway, &path->cursor)) > ALLOWED_STRAY;
}

/* Adds a key at `time`, after any that it takes to keep to the rotation's path on the way there. */
static void extend_to(euler_path *path, sn_ticks time, int halvings_left) {
    const euler_key *last = SN_LAST(path->keys);
    sn_quat rotation = sn_track_quaternion(path->track, time, &path->cursor);
    sn_vec3 angles = sn_euler_from_quat(rotation, path->order, last->angles);
    sn_ticks halfway = last->time + (time - last->time) / 2;
    bool can_halve = halvings_left > 0 && halfway > last->time && last->interpolation == SN_LINEAR;
    if (can_halve && may_stray(last->angles, path->last_rotation, angles, rotation) &&
        strays_halfway(path, halfway, angles)) {
        extend_to(path, halfway, halvings_left - 1);
        extend_to(path, time, halvings_left - 1);
        return;
    }
    SN_PUSH(path->scratch, path->keys, (euler_key){time, angles, SN_LINEAR});
    path->last_rotation = rotation;
}

static void follow_segment(euler_path *path, int key, sn_rate rate) {
    const sn_curve *source = path->track->curves[0];
    if (sn_curve_steps_after(source, key)) SN_LAST(path->keys)->interpolation = sn_curve_interpolation(source, key);
    frame_span between = frames_after_key(path->track, key, rate);
    for (int frame = 0; frame < between.count; frame++)
        extend_to(path, source->times[0] + sn_frame_to_ticks(rate, between.first + frame), MOST_HALVINGS);
    extend_to(path, source->times[key + 1], MOST_HALVINGS);
}

/* Whether a key comes within a frame of the one before it, and is the only one at its time. */
static inline bool follows_closely(const sn_curve *curve, int key, sn_ticks frame_length) {
    return curve->times[key] - curve->times[key - 1] <= frame_length &&
           (key + 1 == curve->key_count || curve->times[key + 1] > curve->times[key]) &&
           sn_curve_interpolation(curve, key - 1) == SN_LINEAR;
}

/* Takes the keys from `first` on in lanes, which settles nearly all of a baked track's. */
static void follow_keys(euler_path *path, int first, int count, sn_rate rate, sn_ticks frame_length) {
    const sn_curve *source = path->track->curves[0];
    sn_quat_lanes rotations;
    for (int part = 0; part < 4; part++) {
        const double *values = path->track->curves[part]->values + first;
        if (count == SN_LANES) memcpy(rotations.at[part], values, sizeof rotations.at[part]);
        for (int lane = 0; lane < SN_LANES && count < SN_LANES; lane++)
            rotations.at[part][lane] = values[SN_MIN(lane, count - 1)];
    }
    sn_q_unit_lanes(&rotations);
    sn_vec3_lanes candidates;
    sn_euler_from_quat_lanes(&rotations, path->order, &candidates);
    int middle_axis = sn_euler_axis(path->order, 1);
    sn_vec3 last_angles = SN_LAST(path->keys)->angles;
    for (int lane = 0; lane < count; lane++) {
        sn_vec3 angles = sn_v3_lane(&candidates, lane);
        sn_quat rotation = sn_q_lane(&rotations, lane);
        bool is_settled = sn_euler_settle(&angles, last_angles);
        if (!is_settled) {
            angles = sn_euler_flipped(sn_v3_lane(&candidates, lane), middle_axis);
            is_settled = sn_euler_settle(&angles, last_angles);
        }
        if (is_settled && follows_closely(source, first + lane, frame_length) &&
            !may_stray(last_angles, path->last_rotation, angles, rotation)) {
            if (path->keys.count == path->keys.capacity) SN_RESERVE(path->scratch, path->keys, path->keys.count + 1);
            path->keys.items[path->keys.count++] = (euler_key){source->times[first + lane], angles, SN_LINEAR};
            path->last_rotation = rotation;
            last_angles = angles;
        } else {
            follow_segment(path, first + lane - 1, rate);
            last_angles = SN_LAST(path->keys)->angles;
        }
    }
}

static void follow_track(euler_path *path, sn_rate rate) {
    int key_count = path->track->curves[0]->key_count;
    sn_ticks frame_length = sn_frame_to_ticks(rate, 1) + 1; /* frames are rounded to ticks */
    for (int first = 1; first < key_count; first += SN_LANES) {
        if (first + 1 == key_count)
            follow_segment(path, first - 1, rate);
        else
            follow_keys(path, first, SN_MIN(SN_LANES, key_count - first), rate, frame_length);
    }
}

/* What the three curves share: all but their values. If no key was added, the times are the source's own. */
static sn_curve curve_without_values(sn_arena *arena, const euler_path *path) {
    sn_curve curve = *path->track->curves[0];
    int count = path->keys.count;
    sn_ticks *times = count > curve.key_count ? SN_ARRAY_UNSET(arena, sn_ticks, count) : NULL;
    sn_segment *segments = NULL;
    for (int key = 0; key < count; key++) {
        if (times) times[key] = path->keys.items[key].time;
        if (path->keys.items[key].interpolation == SN_LINEAR) continue;
        if (!segments) segments = SN_ARRAY(arena, sn_segment, count);
        segments[key].interpolation = path->keys.items[key].interpolation;
    }
    curve.key_count = count;
    curve.segments = segments;
    if (times) curve.times = times;
    return curve;
}

sn_track sn_track_to_euler(sn_arena *arena, const sn_track *track, sn_euler_order order, sn_vec3 near, sn_rate rate) {
    const sn_curve *source = track->curves[0];
    sn_ticks start = source ? source->times[0] : 0;
    euler_path path = {.track = track, .order = order};
    path.last_rotation = sn_track_quaternion(track, start, &path.cursor);
    sn_vec3 first = sn_euler_from_quat(path.last_rotation, order, near);
    sn_track euler = {.node = track->node, .channel = SN_CHANNEL_EULER, .constants = {first.x, first.y, first.z}};
    if (!source) return euler;

    path.scratch = sn_arena_child(arena);
    SN_RESERVE(path.scratch, path.keys, source->key_count);
    SN_PUSH(path.scratch, path.keys, (euler_key){start, first, SN_LINEAR});
    follow_track(&path, rate);
    sn_curve curve = curve_without_values(arena, &path);
    for (int axis = 0; axis < 3; axis++) {
        double *values = SN_ARRAY_UNSET(arena, double, curve.key_count);
        for (int key = 0; key < curve.key_count; key++)
            values[key] = path.keys.items[key].angles.at[axis];
        curve.values = values;
        euler.curves[axis] = SN_COPY(arena, sn_curve, &curve, 1);
    }
    sn_arena_free(path.scratch);
    return euler;
}
