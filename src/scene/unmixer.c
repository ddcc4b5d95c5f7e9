#include "scene/unmixer.h"

#include <float.h>

/* A share below this would need keys too large for a file's single precision. */
#define LEAST_SHARE 1e-6

/* The part's track alone. */
static sn_vec3 held_value(sn_mix *part, sn_ticks time, sn_euler_order order) {
    const sn_layer *layer = part->layer;
    part->layer = NULL;
    sn_vec3 zero = {0};
    sn_vec3 value = sn_channel_is_rotation(part->track->channel) ? sn_mix_angles(part, time, zero, order)
                                                                 : sn_mix_value(part, time, zero);
    part->layer = layer;
    return value;
}

/* Finds `unknown` in a blend of it with `known`, each at its share. It stays as it is if it has none. */
static sn_vec3 solve(const sn_mix *part, sn_vec3 blend, sn_vec3 known, double known_share, sn_vec3 unknown,
                     double share) {
    bool is_factor = part->track->channel == SN_CHANNEL_SCALE && !part->layer->scale_by_channel;
    for (int axis = 0; axis < 3 && fabs(share) >= LEAST_SHARE; axis++) {
        double value = is_factor
                           ? sn_signed_power(blend.at[axis] / sn_signed_power(known.at[axis], known_share), 1 / share)
                           : (blend.at[axis] - known.at[axis] * known_share) / share;
        if (fabs(value) < FLT_MAX) unknown.at[axis] = value;
    }
    return unknown;
}

static sn_vec3 value_below(sn_unmixer *unmixer, sn_mix *part, sn_ticks time, sn_vec3 shown) {
    double weight = sn_mix_weight(part, time);
    return solve(part, shown, held_value(part, time, unmixer->order), weight, shown,
                 sn_kept_share(part->layer->blend, weight));
}

static sn_vec3 own_value(sn_unmixer *unmixer, sn_ticks time, sn_vec3 below, sn_vec3 shown) {
    sn_mix *own = &unmixer->own;
    double weight = sn_mix_weight(own, time);
    return solve(own, shown, below, sn_kept_share(own->layer->blend, weight), held_value(own, time, unmixer->order),
                 weight);
}

sn_vec3 sn_unmix_value(sn_unmixer *unmixer, sn_ticks time, sn_vec3 shown) {
    for (int index = unmixer->above_count - 1; index >= 0; index--)
        shown = value_below(unmixer, &unmixer->above[index], time, shown);
    if (!unmixer->own.layer) return shown;
    return own_value(unmixer, time, sn_mix_value(unmixer->below, time, unmixer->rest), shown);
}

static sn_quat quaternion_of(sn_turn turn, sn_euler_order order) {
    return turn.is_quaternion ? turn.quaternion : sn_euler_to_quat(turn.angles, order);
}

static sn_vec3 angles_of(sn_turn turn, sn_euler_order order) {
    return turn.is_quaternion ? sn_euler_from_quat(turn.quaternion, order, turn.angles) : turn.angles;
}

/* The rotation on the way from `from` through `through` that has that one at `share` of the way. */
static sn_quat beyond(sn_quat from, sn_quat through, double share) {
    sn_quat step = sn_q_nearest(sn_q_relative(from, through), sn_q_identity());
    sn_vec3 axis = sn_v3(step.x, step.y, step.z);
    double sine = sn_v3_length(axis);
    if (sine == 0) return from;
    return sn_q_mul(from, sn_q_axis_angle(sn_v3_scale(axis, 1 / sine), 2 * sn_atan2(sine, step.w) / share));
}

static sn_turn rotation_below(sn_unmixer *unmixer, sn_mix *part, sn_ticks time, sn_turn shown) {
    sn_euler_order order = unmixer->order;
    if (part->layer->rotation_by_channel)
        return (sn_turn){.angles = value_below(unmixer, part, time, angles_of(shown, order))};
    double weight = sn_mix_weight(part, time), kept = sn_kept_share(part->layer->blend, weight);
    if (fabs(kept) < LEAST_SHARE) return shown;
    sn_quat held = sn_euler_to_quat(held_value(part, time, order), order), blend = quaternion_of(shown, order);
    sn_quat below = part->layer->blend == SN_BLEND_ADD
                        ? sn_q_mul(blend, sn_q_inverse(sn_q_slerp(sn_q_identity(), held, weight)))
                        : beyond(held, blend, kept);
    return (sn_turn){true, below, value_below(unmixer, part, time, shown.angles)};
}

sn_turn sn_unmix_rotation(sn_unmixer *unmixer, sn_ticks time, sn_turn shown) {
    for (int index = unmixer->above_count - 1; index >= 0; index--)
        shown = rotation_below(unmixer, &unmixer->above[index], time, shown);
    const sn_layer *layer = unmixer->own.layer;
    sn_euler_order order = unmixer->order;
    if (!layer || (layer->blend == SN_BLEND_OVERRIDE && !layer->rotation_by_channel)) return shown;
    if (layer->rotation_by_channel)
        return (sn_turn){.angles = own_value(unmixer, time, sn_mix_angles(unmixer->below, time, unmixer->rest, order),
                                             angles_of(shown, order))};
    double weight = sn_mix_weight(&unmixer->own, time);
    if (fabs(weight) < LEAST_SHARE) return (sn_turn){.angles = held_value(&unmixer->own, time, order)};
    sn_quat below = sn_mix_rotation(unmixer->below, time, unmixer->rest, order), blend = quaternion_of(shown, order);
    if (layer->blend == SN_BLEND_ADD)
        return (sn_turn){true, beyond(sn_q_identity(), sn_q_relative(below, blend), weight)};
    return (sn_turn){true, beyond(below, blend, weight), shown.angles};
}
