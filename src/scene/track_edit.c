#include "scene/track_edit.h"

/* What single-precision keys and rounded text leave of a value. */
static const double SAME_SHARE = 1e-5, SAME_ANGLE = 1e-3 * SN_RADIANS;

static bool is_steady(const sn_curve *curve, double tolerance) {
    for (int key = 0; key < curve->key_count; key++) {
        const sn_segment *segment = curve->segments ? &curve->segments[key] : NULL;
        bool swings = segment && segment->interpolation == SN_CUBIC && key + 1 < curve->key_count &&
                      fabs(segment->start_slope) + fabs(segment->end_slope) > tolerance;
        if (swings || fabs(curve->values[key] - curve->values[0]) > tolerance) return false;
    }
    return true;
}

static bool repeats_rest(const sn_transform *rest, const sn_track *track) {
    sn_vec3 at_rest = track->channel == SN_CHANNEL_SCALE ? rest->scale : rest->translation;
    double tolerance = track->channel == SN_CHANNEL_EULER        ? SAME_ANGLE / SN_RADIANS
                       : track->channel == SN_CHANNEL_QUATERNION ? SAME_SHARE
                       : track->channel == SN_CHANNEL_SCALE      ? SAME_SHARE * sn_v3_length(at_rest)
                                                                 : SAME_SHARE * (1 + sn_v3_length(at_rest));
    sn_quat first;
    for (int part = 0; part < 4; part++) {
        const sn_curve *curve = track->curves[part];
        if (curve && !is_steady(curve, tolerance)) return false;
        first.at[part] = curve ? curve->values[0] : track->constants[part];
    }
    sn_vec3 value = sn_v3(first.x, first.y, first.z);
    if (!sn_channel_is_rotation(track->channel)) return sn_v3_distance(value, at_rest) <= tolerance;
    sn_quat keyed = track->channel == SN_CHANNEL_EULER ? sn_euler_to_quat(value, rest->order) : sn_q_unit(first);
    return sn_q_angle(keyed, sn_euler_to_quat(rest->rotation, rest->order)) <= SAME_ANGLE;
}

static unsigned char bit_of(sn_channel channel) {
    if (sn_channel_is_rotation(channel)) return SN_MOVES_ROTATION;
    return channel == SN_CHANNEL_TRANSLATION ? SN_MOVES_POSITION : channel == SN_CHANNEL_SCALE ? SN_MOVES_SCALE : 0;
}

unsigned char *sn_scene_moving_channels(sn_arena *arena, const sn_scene *scene) {
    unsigned char *moves = SN_ARRAY(arena, unsigned char, scene->nodes.count);
    for (const sn_take *take = scene->takes.items; take && take < scene->takes.items + scene->takes.count; take++) {
        for (int layer = 0; layer < take->layers.count; layer++) {
            for (int index = 0; index < take->layers.items[layer].tracks.count; index++) {
                const sn_track *track = &take->layers.items[layer].tracks.items[index];
                unsigned char bit = bit_of(track->channel);
                if (bit && (layer > 0 || !repeats_rest(&scene->nodes.items[track->node].transform, track)))
                    moves[track->node] |= bit;
            }
        }
    }
    return moves;
}

static void multiply_scale_tracks(sn_arena *arena, sn_layer *layer, const double *factors) {
    for (int index = 0; index < layer->tracks.count; index++) {
        sn_track *track = &layer->tracks.items[index];
        double factor = factors[track->node];
        for (int axis = 0; axis < 3 && track->channel == SN_CHANNEL_SCALE && factor != 1; axis++) {
            if (track->curves[axis]) track->curves[axis] = sn_curve_scaled(arena, track->curves[axis], factor);
            track->constants[axis] *= factor;
        }
    }
}

void sn_scene_multiply_scales(sn_scene *scene, const double *factors) {
    for (int node = 0; node < scene->nodes.count; node++) {
        sn_transform *transform = &scene->nodes.items[node].transform;
        if (factors[node] == 1) continue;
        sn_vec3 pivot = sn_v3_scale(transform->scale_pivot, 1 / factors[node]);
        transform->scale_offset = sn_v3_add(transform->scale_offset, sn_v3_sub(transform->scale_pivot, pivot));
        transform->scale_pivot = pivot;
        transform->scale = sn_v3_scale(transform->scale, factors[node]);
    }
    for (int take = 0; take < scene->takes.count; take++) {
        for (int index = 0; index < scene->takes.items[take].layers.count; index++) {
            sn_layer *layer = &scene->takes.items[take].layers.items[index];
            bool holds_factors = index > 0 && layer->blend == SN_BLEND_ADD && !layer->scale_by_channel;
            if (!holds_factors) multiply_scale_tracks(scene->arena, layer, factors);
        }
    }
}

static void key_rest_rotation(sn_arena *arena, const sn_transform *rest, sn_track *track) {
    sn_quat value = track->channel == SN_CHANNEL_EULER ? sn_q(rest->rotation.x, rest->rotation.y, rest->rotation.z, 0)
                                                       : sn_euler_to_quat(rest->rotation, rest->order);
    for (int part = 0; part < sn_channel_width(track->channel); part++) {
        const sn_curve *curve = track->curves[part];
        track->constants[part] = value.at[part];
        if (!curve) continue;
        double *values = SN_ARRAY_UNSET(arena, double, curve->key_count);
        for (int key = 0; key < curve->key_count; key++)
            values[key] = value.at[part];
        track->curves[part] = sn_curve_linear(arena, curve->times, values, curve->key_count);
    }
}

void sn_scene_key_rest_rotations(sn_scene *scene, const bool *marked) {
    for (const sn_take *take = scene->takes.items; take && take < scene->takes.items + scene->takes.count; take++) {
        for (int index = 0; take->layers.count > 0 && index < take->layers.items[0].tracks.count; index++) {
            sn_track *track = &take->layers.items[0].tracks.items[index];
            if (marked[track->node] && sn_channel_is_rotation(track->channel))
                key_rest_rotation(scene->arena, &scene->nodes.items[track->node].transform, track);
        }
    }
}
