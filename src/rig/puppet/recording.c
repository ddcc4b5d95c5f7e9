#include "rig/puppet/recording.h"

#include "scene/poses.h"

static const double STILL = 1e-9; /* metres, or a share of 1 */

static int add(sn_recorder *recorder, sn_track track, int width, double tolerance) {
    SN_PUSH(recorder->scene->arena, recorder->recordings, (sn_recording){track, width, .tolerance = tolerance});
    return recorder->recordings.count - 1;
}

int sn_recorder_add_transform(sn_recorder *recorder, int node) {
    int first =
        add(recorder, (sn_track){node, SN_CHANNEL_TRANSLATION}, 3, STILL / recorder->scene->space.metres_per_unit);
    add(recorder, (sn_track){node, SN_CHANNEL_QUATERNION}, 4, STILL);
    add(recorder, (sn_track){node, SN_CHANNEL_SCALE}, 3, STILL);
    return first;
}

int sn_recorder_add_number(sn_recorder *recorder, int node, sn_channel channel, int index, bool is_stepped) {
    int added = add(recorder, (sn_track){node, channel, index}, 1, STILL);
    recorder->recordings.items[added].is_stepped = is_stepped;
    return added;
}

bool sn_recorder_transform_is_still(const sn_recorder *recorder, int first) {
    const sn_recording *recordings = &recorder->recordings.items[first];
    return !recordings[0].values[0] && !recordings[1].values[0] && !recordings[2].values[0];
}

static bool is_near(const sn_recording *recording, const double *values) {
    for (int part = 0; part < recording->width; part++)
        if (fabs(values[part] - recording->track.constants[part]) > recording->tolerance) return false;
    return true;
}

static void record(const sn_recorder *recorder, sn_recording *recording, int frame, const double *values) {
    if (frame == 0)
        for (int part = 0; part < recording->width; part++)
            recording->track.constants[part] = isfinite(values[part]) ? values[part] : 0;
    if (!recording->values[0] && is_near(recording, values)) return;
    for (int part = 0; part < recording->width; part++) {
        if (!recording->values[part]) {
            recording->values[part] = SN_ARRAY_UNSET(recorder->scene->arena, double, recorder->frames.count);
            for (int earlier = 0; earlier < frame; earlier++)
                recording->values[part][earlier] = recording->track.constants[part];
        }
        recording->values[part][frame] = isfinite(values[part]) ? values[part] : 0;
    }
}

void sn_record_transform(sn_recorder *recorder, int first, int frame, const sn_trs *transform) {
    sn_recording *recordings = &recorder->recordings.items[first], *turn = &recordings[1];
    sn_quat before = sn_q_identity();
    for (int part = 0; part < 4 && frame > 0; part++)
        before.at[part] = turn->values[part] ? turn->values[part][frame - 1] : turn->track.constants[part];
    sn_quat rotation = sn_q_nearest(transform->rotation, before);
    record(recorder, &recordings[0], frame, transform->position.at);
    record(recorder, turn, frame, rotation.at);
    record(recorder, &recordings[2], frame, transform->scale.at);
}

void sn_record_number(sn_recorder *recorder, int recording, int frame, double value) {
    record(recorder, &recorder->recordings.items[recording], frame, &value);
}

static bool is_at_rest(const sn_scene *scene, const sn_recording *recording) {
    const sn_node *node = &scene->nodes.items[recording->track.node];
    int index = recording->track.index;
    double weight = 0;
    if (recording->values[0]) return false;
    switch (recording->track.channel) {
    case SN_CHANNEL_TRANSLATION: return is_near(recording, node->transform.translation.at);
    case SN_CHANNEL_EULER: return is_near(recording, node->transform.rotation.at);
    case SN_CHANNEL_SCALE: return is_near(recording, node->transform.scale.at);
    case SN_CHANNEL_PROPERTY: return is_near(recording, node->properties.items[index].value.at);
    case SN_CHANNEL_MORPH: return is_near(recording, node->morph_weights ? &node->morph_weights[index] : &weight);
    default: break;
    }
    const double *first = recording->track.constants;
    sn_quat rest = sn_q_nearest(sn_euler_to_quat(node->transform.rotation, node->transform.order),
                                sn_q(first[0], first[1], first[2], first[3]));
    return is_near(recording, rest.at);
}

static const sn_curve *stepped_curve(sn_arena *arena, sn_frames frames, const double *values) {
    sn_ticks *times = SN_ARRAY_UNSET(arena, sn_ticks, frames.count);
    double *kept = SN_ARRAY_UNSET(arena, double, frames.count);
    int count = 0;
    for (int frame = 0; frame < frames.count; frame++) {
        if (frame > 0 && values[frame] == values[frame - 1]) continue;
        times[count] = frames.times[frame];
        kept[count++] = values[frame];
    }
    sn_segment *segments = SN_ARRAY(arena, sn_segment, count);
    for (int key = 0; key < count; key++)
        segments[key] = (sn_segment){SN_HOLD, .start_weight = SN_EVEN_WEIGHT, .end_weight = SN_EVEN_WEIGHT};
    return SN_COPY(arena, sn_curve, (&(sn_curve){count, times, kept, segments}), 1);
}

static sn_track track_of(const sn_recorder *recorder, const sn_recording *recording) {
    sn_arena *arena = recorder->scene->arena;
    sn_track track = recording->track;
    sn_frames frames = {recorder->frames.times, recording->values[0] ? recorder->frames.count : 1};
    for (int part = 0; part < recording->width; part++) {
        const double *values = recording->values[part];
        if (!values) values = SN_COPY(arena, double, &track.constants[part], 1);
        track.curves[part] = recording->is_stepped ? stepped_curve(arena, frames, values)
                                                   : sn_curve_linear(arena, frames.times, values, frames.count);
    }
    return track;
}

static int64_t key_of(const sn_track *track) {
    return sn_property_key(track->node, track->channel, track->index);
}

void sn_recorder_commit(const sn_recorder *recorder, sn_take *take) {
    sn_arena *arena = recorder->scene->arena, *scratch = sn_arena_child(arena);
    sn_map recorded = {0};
    for (int i = 0; i < recorder->recordings.count; i++)
        sn_map_put(scratch, &recorded, key_of(&recorder->recordings.items[i].track), i);
    sn_layer *base = sn_take_heard_base(arena, take);
    for (sn_layer *layer = base; layer < base + take->layers.count; layer++) {
        int kept = 0;
        for (int i = 0; i < layer->tracks.count; i++)
            if (layer->muted || sn_map_get(&recorded, key_of(&layer->tracks.items[i])) == SN_NONE)
                layer->tracks.items[kept++] = layer->tracks.items[i];
        layer->tracks.count = kept;
    }
    for (int i = 0; i < recorder->recordings.count; i++) {
        const sn_recording *recording = &recorder->recordings.items[i];
        if (sn_map_get(&recorded, key_of(&recording->track)) == i && !is_at_rest(recorder->scene, recording))
            SN_PUSH(arena, base->tracks, track_of(recorder, recording));
    }
    sn_arena_free(scratch);
}

sn_control_recorder sn_control_recorder_new(const sn_puppet *puppet, sn_frames frames) {
    const sn_rig *rig = puppet->rig;
    sn_control_recorder controls = {
        puppet, {puppet->scene, frames}, SN_ARRAY(puppet->scene->arena, int, rig->nodes.count)};
    for (int i = 0; i < rig->nodes.count; i++)
        if (rig->nodes.items[i].kind != SN_RIG_JOINT)
            controls.firsts[i] = sn_recorder_add_transform(&controls.recorder, puppet->parts[i].node);
    controls.first_attribute = controls.recorder.recordings.count;
    for (int i = 0; i < rig->attributes.count; i++)
        sn_recorder_add_number(&controls.recorder, puppet->parts[rig->attributes.items[i].node].node,
                               SN_CHANNEL_PROPERTY, puppet->properties[i], rig->attributes.items[i].choices.count > 0);
    return controls;
}

/* For a control whose whole turns matter. */
static void record_with_angles(sn_control_recorder *controls, int control, int frame, const sn_trs *channels,
                               sn_vec3 near) {
    const sn_puppet *puppet = controls->puppet;
    sn_recording *recordings = &controls->recorder.recordings.items[controls->firsts[control]];
    sn_euler_order order = puppet->scene->nodes.items[puppet->parts[control].node].transform.order;
    sn_vec3 angles = sn_euler_from_quat(channels->rotation, order, sn_angles_converted(&puppet->to_scene, near));
    recordings[1].track.channel = SN_CHANNEL_EULER;
    recordings[1].width = 3;
    record(&controls->recorder, &recordings[0], frame, channels->position.at);
    record(&controls->recorder, &recordings[1], frame, angles.at);
    record(&controls->recorder, &recordings[2], frame, channels->scale.at);
}

void sn_record_controls(sn_control_recorder *controls, int frame, const sn_rig_state *state) {
    const sn_rig *rig = state->rig;
    for (int i = 0; i < rig->nodes.count; i++) {
        if (rig->nodes.items[i].kind == SN_RIG_JOINT) continue;
        sn_trs channels = sn_channels_converted(&controls->puppet->to_scene, sn_rig_channels(state, i));
        if (sn_rig_input(state, i)->counts_turns != 0)
            record_with_angles(controls, i, frame, &channels, sn_rig_input(state, i)->angles);
        else
            sn_record_transform(&controls->recorder, controls->firsts[i], frame, &channels);
    }
    for (int i = 0; i < rig->attributes.count; i++)
        sn_record_number(&controls->recorder, controls->first_attribute + i, frame, sn_rig_attribute_value(state, i));
}
