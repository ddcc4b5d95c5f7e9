#include "motion/hinge/single_curve.h"

#define NO_TURN 1e-5 /* radians */

typedef SN_LIST(sn_track *) track_list;

static track_list rotation_tracks(sn_arena *arena, sn_scene *scene, int node) {
    track_list tracks = {0};
    for (sn_take *take = scene->takes.items; take && take < scene->takes.items + scene->takes.count; take++) {
        for (int index = 0; take->layers.count && index < take->layers.items[0].tracks.count; index++) {
            sn_track *track = &take->layers.items[0].tracks.items[index];
            if (track->node == node && track->channel == SN_CHANNEL_QUATERNION) SN_PUSH(arena, tracks, track);
        }
    }
    return tracks;
}

static sn_quat key_of(const sn_track *track, int key) {
    const sn_curve *const *curves = track->curves;
    return sn_q(curves[0]->values[key], curves[1]->values[key], curves[2]->values[key], curves[3]->values[key]);
}

/* In the node's own axes. Zero if it never turns. */
static sn_vec3 axis_of_turns(track_list tracks) {
    sn_quat first = key_of(tracks.items[0], 0);
    sn_vec3 longest = sn_v3(0, 0, 0);
    for (int i = 0; i < tracks.count; i++) {
        for (int key = 0; key < tracks.items[i]->curves[0]->key_count; key++) {
            sn_quat turn = sn_q_relative(first, key_of(tracks.items[i], key));
            sn_vec3 axis = sn_v3(turn.x, turn.y, turn.z);
            if (sn_v3_dot(axis, axis) > sn_v3_dot(longest, longest)) longest = axis;
        }
    }
    return sn_v3_length(longest) > 1e-9 ? sn_v3_unit(longest) : sn_v3(0, 0, 0);
}

/* A rotation of the node is `before` * (a turn about the axis) / `after`. */
typedef struct framing {
    sn_quat before, after;
} framing;

static sn_quat unframed(framing frame, sn_quat rotation) {
    return sn_q_mul(sn_q_relative(frame.before, rotation), frame.after);
}

static void rewrite_track(sn_arena *arena, sn_track *track, framing frame, int axis) {
    const sn_curve *old = track->curves[0];
    double *angles = SN_ARRAY_UNSET(arena, double, old->key_count), last = 0;
    for (int key = 0; key < old->key_count; key++) {
        last += remainder(sn_q_twist_angle(unframed(frame, key_of(track, key)), sn_v3_axis(axis)) - last, 2 * SN_PI);
        angles[key] = last / SN_RADIANS;
    }
    *track = (sn_track){.node = track->node, .channel = SN_CHANNEL_EULER};
    track->curves[axis] = sn_curve_linear(arena, old->times, angles, old->key_count);
    track->constants[axis] = angles[0];
}

/* Adds `turn` to the angles, unless it is next to nothing, when it becomes none at all. */
static bool absorb(sn_vec3 *angles, sn_quat *turn) {
    bool counts = sn_q_angle(*turn, sn_q_identity()) > NO_TURN;
    if (counts) *angles = sn_euler_from_quat(sn_q_mul(sn_euler_to_quat(*angles, SN_XYZ), *turn), SN_XYZ, *angles);
    if (!counts) *turn = sn_q_identity();
    return counts;
}

bool sn_reduce_to_single_curve(sn_scene *scene, int node, int *axis) {
    sn_arena *scratch = sn_arena_child(scene->arena);
    track_list tracks = rotation_tracks(scratch, scene, node);
    bool changed = false;
    if (tracks.count > 0) {
        sn_quat first = key_of(tracks.items[0], 0);
        sn_vec3 own = axis_of_turns(tracks);
        if (*axis == SN_NONE) *axis = sn_v3_main_axis(sn_v3_is_zero(own) ? sn_v3(first.x, first.y, first.z) : own);
        sn_vec3 unit = sn_v3_axis(*axis);
        framing frame = {.after = sn_q_between(unit, own.at[*axis] < 0 ? sn_v3_scale(own, -1) : own)};
        frame.before = sn_q_mul(first, frame.after);
        frame.before = sn_q_mul(frame.before, sn_q_axis_angle(unit, -sn_q_twist_angle(frame.before, unit)));

        sn_transform *transform = &scene->nodes.items[node].transform;
        changed = absorb(&transform->pre_rotation, &frame.before);
        changed |= absorb(&transform->post_rotation, &frame.after);
        sn_quat rest = unframed(frame, sn_euler_to_quat(transform->rotation, transform->order));
        if (changed) transform->rotation = sn_euler_from_quat(rest, transform->order, sn_v3(0, 0, 0));
        for (int i = 0; i < tracks.count; i++)
            rewrite_track(scene->arena, tracks.items[i], frame, *axis);
    }
    sn_arena_free(scratch);
    return changed;
}
