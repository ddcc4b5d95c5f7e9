#include "rig/puppet/frames.h"

static const double UNMOVED = 1e-9;

sn_frame_recorder sn_frame_recorder_new(sn_arena *arena, const sn_puppet *puppet, sn_frames frames) {
    int count = puppet->rig->nodes.count;
    sn_frame_recorder made = {
        puppet, {puppet->scene, frames}, SN_ARRAY(arena, int, count), SN_ARRAY(arena, sn_affine, count)};
    for (int i = 0; i < count; i++)
        if (puppet->parts[i].frame != SN_NONE)
            made.firsts[i] = sn_recorder_add_transform(&made.recorder, puppet->parts[i].frame);
    return made;
}

static void record_frame(sn_frame_recorder *frames, int control, int frame, const sn_rig_state *state) {
    const sn_puppet_part *part = &frames->puppet->parts[control];
    const sn_affine *holder = part->holder == SN_NONE ? NULL : sn_rig_world(state, part->holder);
    sn_affine place = *sn_rig_frame(state, control), *start = &frames->starts[control];
    if (part->anchor != SN_NONE) {
        sn_affine channels = sn_affine_from_trs(sn_rig_channels(state, control)), undone = sn_affine_inverse(&channels);
        place = sn_affine_mul(sn_rig_world(state, control), &undone);
    }
    if (frame > 0 && sn_recorder_transform_is_still(&frames->recorder, frames->firsts[control])) {
        sn_affine carried = holder ? sn_affine_mul(holder, start) : *start;
        if (sn_affine_near(&carried, &place, UNMOVED)) return;
    }
    if (holder) {
        sn_affine to_holder = sn_affine_inverse(holder);
        place = sn_affine_mul(&to_holder, &place);
    }
    if (frame == 0) *start = place;
    sn_trs in_rig = sn_affine_to_trs(&place), in_scene = sn_channels_converted(&frames->puppet->to_scene, &in_rig);
    sn_record_transform(&frames->recorder, frames->firsts[control], frame, &in_scene);
}

void sn_record_frames(sn_frame_recorder *frames, int frame, const sn_rig_state *state) {
    for (int i = 0; i < state->rig->nodes.count; i++)
        if (frames->puppet->parts[i].frame != SN_NONE) record_frame(frames, i, frame, state);
}
