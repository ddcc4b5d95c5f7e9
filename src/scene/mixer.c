#include "scene/mixer.h"

/* Puts a part below those that its property has so far. */
static void add_lower_part(sn_arena *arena, sn_mixer *mixer, const sn_track *track, const sn_layer *layer) {
    sn_mix *part = SN_NEW(arena, sn_mix);
    *part = (sn_mix){.track = track, .layer = layer};
    int64_t key = sn_property_key(track->node, track->channel, track->index);
    int property = sn_map_get(&mixer->by_key, key);
    if (property == SN_NONE) {
        sn_map_put(arena, &mixer->by_key, key, mixer->properties.count);
        SN_PUSH(arena, mixer->properties, part);
    } else {
        part->next = mixer->properties.items[property];
        mixer->properties.items[property] = part;
    }
}

sn_mixer sn_mixer_of(sn_arena *arena, const sn_take *take) {
    sn_mixer mixer = {0};
    SN_RESERVE(arena, mixer.properties, take->layers.count ? take->layers.items[0].tracks.count : 0);
    for (int index = take->layers.count - 1; index >= 0; index--) {
        const sn_layer *layer = &take->layers.items[index];
        for (int track = 0; track < layer->tracks.count && !layer->muted; track++)
            add_lower_part(arena, &mixer, &layer->tracks.items[track], index ? layer : NULL);
    }
    return mixer;
}

sn_mix *sn_mixer_find(const sn_mixer *mixer, int node, sn_channel channel, int index) {
    int property = sn_map_get(&mixer->by_key, sn_property_key(node, channel, index));
    return property == SN_NONE ? NULL : mixer->properties.items[property];
}

double sn_mix_weight(sn_mix *part, sn_ticks time) {
    const sn_curve *curve = part->layer->weight_curve;
    return curve ? sn_curve_value(curve, time, &part->weight_cursor) : part->layer->weight;
}

/* Curves on one array of times share a cursor, so only the first of them searches. */
static inline double component_value(sn_mix *part, int axis, sn_ticks time) {
    const sn_curve *curve = part->track->curves[axis], *first = part->track->curves[0];
    if (!curve) return part->track->constants[axis];
    return sn_curve_value(curve, time, &part->cursors[first && curve->times == first->times ? 0 : axis]);
}

static inline sn_vec3 track_value(sn_mix *part, sn_ticks time) {
    double x = component_value(part, 0, time);
    if (sn_channel_width(part->track->channel) == 1) return sn_v3(x, 0, 0);
    return sn_v3(x, component_value(part, 1, time), component_value(part, 2, time));
}

/* An overriding layer fades towards zero, as in the Autodesk SDK. */
double sn_kept_share(sn_blend blend, double weight) {
    return blend == SN_BLEND_ADD ? 1 : blend == SN_BLEND_OVERRIDE ? 0 : 1 - weight;
}

static sn_vec3 blend_numbers(sn_vec3 below, sn_vec3 value, sn_blend blend, double weight) {
    return sn_v3_add_scaled(sn_v3_scale(below, sn_kept_share(blend, weight)), value, weight);
}

/* Keeps the sign, so that a mirrored scale stays mirrored. */
double sn_signed_power(double base, double exponent) {
    if (exponent == 0) return 1;
    return exponent == 1 || base == 0 ? base : copysign(sn_pow(fabs(base), exponent), base);
}

static sn_vec3 blend_factors(sn_vec3 below, sn_vec3 value, sn_blend blend, double weight) {
    for (int axis = 0; axis < 3; axis++)
        below.at[axis] =
            sn_signed_power(below.at[axis], sn_kept_share(blend, weight)) * sn_signed_power(value.at[axis], weight);
    return below;
}

sn_vec3 sn_mix_value(sn_mix *mix, sn_ticks time, sn_vec3 rest) {
    sn_vec3 result = rest;
    for (sn_mix *part = mix; part; part = part->next) {
        const sn_layer *layer = part->layer;
        sn_vec3 value = track_value(part, time);
        if (!layer)
            result = value;
        else if (part->track->channel == SN_CHANNEL_SCALE && !layer->scale_by_channel)
            result = blend_factors(result, value, layer->blend, sn_mix_weight(part, time));
        else
            result = blend_numbers(result, value, layer->blend, sn_mix_weight(part, time));
    }
    return result;
}

/* A rotation stays in the form that it came in until the other is needed, which keeps whole turns and saves work. */
typedef struct rotation {
    bool is_quaternion;
    sn_quat quaternion;
    sn_vec3 angles; /* of a quaternion: angles that it should come out near */
} rotation;

static sn_quat as_quaternion(const rotation *turn, sn_euler_order order) {
    return turn->is_quaternion ? turn->quaternion : sn_euler_to_quat(turn->angles, order);
}

static sn_vec3 as_angles(const rotation *turn, sn_euler_order order) {
    return turn->is_quaternion ? sn_euler_from_quat(turn->quaternion, order, turn->angles) : turn->angles;
}

static rotation track_rotation(sn_mix *part, sn_ticks time, sn_vec3 near) {
    if (part->track->channel == SN_CHANNEL_EULER) return (rotation){.angles = track_value(part, time)};
    return (rotation){true, sn_track_quaternion(part->track, time, part->cursors), near};
}

static rotation blend_rotations(const rotation *below, const rotation *value, const sn_layer *layer, double weight,
                                sn_euler_order order) {
    if (layer->rotation_by_channel)
        return (rotation){.angles =
                              blend_numbers(as_angles(below, order), as_angles(value, order), layer->blend, weight)};
    if (layer->blend == SN_BLEND_OVERRIDE) return *value; /* whatever the weight, as in the Autodesk SDK */
    sn_quat from = as_quaternion(below, order), to = as_quaternion(value, order);
    sn_quat blended = layer->blend == SN_BLEND_ADD ? sn_q_mul(from, sn_q_slerp(sn_q_identity(), to, weight))
                                                   : sn_q_slerp(from, to, weight);
    return (rotation){true, blended, blend_numbers(below->angles, value->angles, layer->blend, weight)};
}

static rotation mix_rotations(sn_mix *mix, sn_ticks time, sn_vec3 rest_angles, sn_euler_order order) {
    rotation result = {.angles = rest_angles};
    for (sn_mix *part = mix; part; part = part->next) {
        rotation value = track_rotation(part, time, part->layer ? sn_v3(0, 0, 0) : rest_angles);
        result = part->layer ? blend_rotations(&result, &value, part->layer, sn_mix_weight(part, time), order) : value;
    }
    return result;
}

sn_vec3 sn_mix_angles(sn_mix *mix, sn_ticks time, sn_vec3 rest_angles, sn_euler_order order) {
    rotation result = mix_rotations(mix, time, rest_angles, order);
    return as_angles(&result, order);
}

sn_quat sn_mix_rotation(sn_mix *mix, sn_ticks time, sn_vec3 rest_angles, sn_euler_order order) {
    /* Nearly every joint of a clip comes this way on every frame. */
    if (mix && sn_mix_is_single(mix))
        return mix->track->channel == SN_CHANNEL_EULER ? sn_euler_to_quat(track_value(mix, time), order)
                                                       : sn_track_quaternion(mix->track, time, mix->cursors);
    rotation result = mix_rotations(mix, time, rest_angles, order);
    return as_quaternion(&result, order);
}
