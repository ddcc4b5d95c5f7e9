#include "animate/replot.h"

bool sn_stack_of(sn_arena *arena, const sn_scene *scene, const sn_take *take, int top, sn_stack *out, sn_error *err) {
    *out = (sn_stack){arena, *take, .tracks = SN_ARRAY(arena, sn_map, top + 1)};
    out->take.layers.count = top + 1;
    SN_UNSHARE(arena, out->take.layers);
    for (int index = 0; index <= top; index++) {
        sn_layer *layer = &out->take.layers.items[index];
        SN_UNSHARE(arena, layer->tracks);
        for (int at = 0; at < layer->tracks.count; at++) {
            const sn_track *track = &layer->tracks.items[at];
            sn_map_put(arena, &out->tracks[index], sn_property_key(track->node, track->channel, track->index), at);
        }
    }
    out->sampler = sn_sampler_new(arena, scene, &out->take);
    return sn_span_frames(arena, (sn_span){take->start, SN_MAX(take->start, take->stop)}, take, scene->rate, 1,
                          &out->frames, err);
}

const sn_track *sn_stack_track(const sn_stack *stack, int layer, const sn_track *like) {
    int at = sn_map_get(&stack->tracks[layer], sn_property_key(like->node, like->channel, like->index));
    return at == SN_NONE ? NULL : &stack->take.layers.items[layer].tracks.items[at];
}

typedef struct survey {
    sn_time_list times;
    const sn_curve *latest;
    bool steps, glides, is_cubic;
} survey;

static void look_at(sn_arena *arena, survey *s, const sn_curve *curve) {
    if (!curve) return;
    if (!s->latest || s->latest->times != curve->times) sn_add_key_times(arena, &s->times, curve);
    s->latest = curve;
    s->glides |= curve->before.mode != SN_EXTRAPOLATE_HOLD || curve->after.mode != SN_EXTRAPOLATE_HOLD;
    for (int key = 0; key + 1 < curve->key_count; key++) {
        sn_interpolation way = sn_curve_interpolation(curve, key);
        s->steps |= way == SN_HOLD;
        s->is_cubic |= way == SN_CUBIC;
        s->glides |= way == SN_CUBIC || (way != SN_HOLD && curve->values[key] != curve->values[key + 1]);
    }
}

sn_showing sn_stack_plan(sn_arena *arena, const sn_stack *stack, const sn_track *like, bool only_keys) {
    survey s = {0};
    for (int index = 0; index < stack->take.layers.count; index++) {
        const sn_layer *layer = &stack->take.layers.items[index];
        const sn_track *track = layer->muted ? NULL : sn_stack_track(stack, index, like);
        for (int part = 0; track && part < 4; part++)
            look_at(arena, &s, track->curves[part]);
        if (track && index > 0) look_at(arena, &s, layer->weight_curve);
    }
    if (s.times.count == 0) SN_PUSH(arena, s.times, stack->take.start);
    for (int frame = 0; s.glides && !only_keys && frame < stack->frames.count; frame++)
        SN_PUSH(arena, s.times, stack->frames.times[frame]);
    sn_key_shape shape = s.steps && !s.glides      ? SN_KEY_STEPPED
                         : only_keys && s.is_cubic ? SN_KEY_SMOOTH
                                                   : SN_KEY_LINEAR;
    return (sn_showing){like->node, like->channel, like->index, sn_distinct_times(s.times), .shape = shape};
}

void sn_stack_sample(sn_arena *arena, const sn_stack *stack, sn_showing *showing, bool as_rotations) {
    sn_frames frames = showing->frames;
    sn_quat *rotations = as_rotations ? SN_ARRAY_UNSET(arena, sn_quat, frames.count) : NULL;
    sn_vec3 *values = as_rotations ? NULL : SN_ARRAY_UNSET(arena, sn_vec3, frames.count);
    for (int frame = 0; frame < frames.count; frame++) {
        if (rotations) rotations[frame] = sn_sampler_rotation(stack->sampler, frames.times[frame], showing->node);
        if (values)
            values[frame] =
                sn_sampler_value(stack->sampler, frames.times[frame], showing->node, showing->channel, showing->index);
    }
    showing->rotations = rotations;
    showing->values = values;
}
