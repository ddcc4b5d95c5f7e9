#include "scene/baking.h"

bool sn_bake_take(sn_scene *scene, sn_take *take, bool (*work)(sn_baking *baking, void *context, sn_error *err),
                  void *context, sn_error *err) {
    sn_arena *scratch = sn_arena_child(scene->arena);
    sn_baking baking = {.scene = scene,
                        .take = take,
                        .scratch = scratch,
                        .sampler = sn_sampler_new(scratch, scene, take),
                        .mixer = sn_mixer_of(scratch, take),
                        .layer = {.name = SN_BASE_LAYER_NAME, .weight = 1}};
    if (take->layers.count && !take->layers.items[0].muted) baking.layer = take->layers.items[0];
    baking.layer.tracks.items = NULL;
    baking.layer.tracks.count = baking.layer.tracks.capacity = 0;
    bool succeeded = work(&baking, context, err);
    if (succeeded) {
        take->layers.count = 0;
        SN_PUSH(scene->arena, take->layers, baking.layer);
    }
    sn_arena_free(scratch);
    return succeeded;
}

static bool only_steps(const sn_track *track) {
    bool has_steps = false;
    for (int part = 0; part < 4; part++) {
        const sn_curve *curve = track->curves[part];
        for (int key = 0; curve && key + 1 < curve->key_count; key++) {
            if (!sn_curve_steps_after(curve, key)) return false;
            has_steps = true;
        }
    }
    return has_steps;
}

bool sn_mix_is_stepped(const sn_scene *scene, const sn_mix *mix) {
    return sn_track_is_discrete(scene, mix->track) || (sn_mix_is_single(mix) && only_steps(mix->track));
}

static const sn_segment *steps_of(sn_baking *baking) {
    if (baking->steps) return baking->steps;
    sn_segment *steps = SN_ARRAY(baking->scene->arena, sn_segment, baking->frames.count);
    for (int frame = 0; frame < baking->frames.count; frame++)
        steps[frame].interpolation = SN_HOLD;
    return baking->steps = steps;
}

void sn_baking_add(sn_baking *baking, sn_track track, bool stepped) {
    sn_arena *arena = baking->scene->arena;
    for (int part = 0; stepped && part < 4 && track.curves[part]; part++) {
        sn_curve *held = SN_COPY(arena, sn_curve, track.curves[part], 1);
        held->segments = steps_of(baking);
        track.curves[part] = held;
    }
    SN_PUSH(arena, baking->layer.tracks, track);
}

void sn_bake_property(sn_baking *baking, const sn_mix *mix) {
    sn_track kind = *mix->track;
    /* Angles that come out of a blend may jump between equal forms, which a quaternion cannot. */
    if (kind.channel == SN_CHANNEL_EULER && !sn_mix_is_single(mix)) kind.channel = SN_CHANNEL_QUATERNION;
    sn_keying keying = sn_keying_start(baking->scene->arena, kind.node, kind.channel, kind.index,
                                       sn_track_width(baking->scene, &kind), baking->frames);
    for (int frame = 0; frame < baking->frames.count; frame++) {
        sn_ticks time = baking->frames.times[frame];
        if (kind.channel == SN_CHANNEL_QUATERNION) {
            sn_quat rotation = sn_sampler_rotation(baking->sampler, time, kind.node);
            sn_keying_set(&keying, frame, rotation.at);
        } else {
            sn_vec3 value = sn_sampler_value(baking->sampler, time, kind.node, kind.channel, kind.index);
            sn_keying_set(&keying, frame, value.at);
        }
    }
    sn_baking_add(baking, keying.track, sn_mix_is_stepped(baking->scene, mix));
}
