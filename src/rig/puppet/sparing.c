#include "rig/puppet/sparing.h"

#include "base/map.h"

static const double ROUNDING = 1e-6; /* metres, or of a quaternion's parts */
/* Metres. IK makes more than that of a file's rounding, and an engine treats a bone with translation keys differently.
 */
static const double IK_ROUNDING = 1e-4;

static bool stays_at(const sn_track *track, const double *values, double tolerance) {
    for (int part = 0; part < sn_channel_width(track->channel); part++)
        for (int key = 0; key < track->curves[part]->key_count; key++)
            if (fabs(track->curves[part]->values[key] - values[part]) > tolerance) return false;
    return true;
}

static void keep_ends(sn_arena *arena, sn_track *track, const double *values, const sn_ticks ends[2]) {
    for (int part = 0; part < sn_channel_width(track->channel); part++) {
        track->constants[part] = values[part];
        track->curves[part] =
            sn_curve_linear(arena, ends, SN_COPY(arena, double, ((double[]){values[part], values[part]}), 2), 2);
    }
}

static sn_quat own_value(const sn_transform *own, const sn_track *track) {
    const double *first = track->constants;
    if (track->channel == SN_CHANNEL_QUATERNION)
        return sn_q_nearest(sn_euler_to_quat(own->rotation, own->order), sn_q(first[0], first[1], first[2], first[3]));
    sn_vec3 value = track->channel == SN_CHANNEL_SCALE ? own->scale : own->translation;
    return sn_q(value.x, value.y, value.z, 0);
}

/* False if the track can go. */
static bool thin(const sn_scene *scene, sn_track *track, const sn_poses *poses, bool is_new, const sn_ticks ends[2]) {
    const sn_transform *own = &scene->nodes.items[track->node].transform;
    sn_quat rest = own_value(own, track),
            first = sn_q(track->constants[0], track->constants[1], track->constants[2], track->constants[3]);
    double tolerance = track->channel == SN_CHANNEL_SCALE ? 0 : ROUNDING / 2, at_rest = tolerance;
    if (track->channel == SN_CHANNEL_TRANSLATION) {
        double units_in_a_metre = sn_v3_length(own->scale) / sn_v3_length(sn_poses_frame(poses, 0)[track->node].scale);
        tolerance = isfinite(units_in_a_metre) ? ROUNDING * units_in_a_metre : 0;
        at_rest = is_new ? tolerance * (IK_ROUNDING / ROUNDING) : tolerance;
    }
    bool is_at_rest = stays_at(track, rest.at, at_rest);
    if (is_at_rest && is_new) return false;
    if (ends[0] < ends[1] && (is_at_rest || stays_at(track, first.at, tolerance)))
        keep_ends(scene->arena, track, is_at_rest ? rest.at : first.at, ends);
    return true;
}

void sn_commit_sparingly(sn_scene *scene, sn_take *take, const sn_poses *poses, const unsigned char *channels) {
    sn_arena *scratch = sn_arena_child(scene->arena);
    sn_map had = {0};
    for (int layer = 0; layer < take->layers.count; layer++)
        for (int i = 0; i < take->layers.items[layer].tracks.count; i++) {
            const sn_track *track = &take->layers.items[layer].tracks.items[i];
            sn_map_put(scratch, &had, sn_property_key(track->node, track->channel, track->index), i);
        }
    sn_poses_commit(scene, take, poses, channels);
    const sn_ticks *ends =
        SN_COPY(scene->arena, sn_ticks,
                ((sn_ticks[]){poses->frames.times[0], poses->frames.times[poses->frames.count - 1]}), 2);
    sn_layer *layer = &take->layers.items[0];
    int kept = 0;
    bool is_first = true;
    for (int i = 0; i < layer->tracks.count; i++) {
        sn_track track = layer->tracks.items[i];
        bool is_ours = channels[track.node] && track.channel <= SN_CHANNEL_SCALE;
        bool is_new = sn_map_get(&had, sn_property_key(track.node, track.channel, track.index)) == SN_NONE;
        /* One rotation always stays, since a take without tracks is lost in glTF. */
        if (is_ours && is_first && track.channel == SN_CHANNEL_QUATERNION) is_new = is_first = false;
        if (!is_ours || thin(scene, &track, poses, is_new, ends)) layer->tracks.items[kept++] = track;
    }
    layer->tracks.count = kept;
    sn_arena_free(scratch);
}
