#include "animate/keys.h"

#include "base/layout.h"
#include "base/text.h"
#include "op/times.h"

enum { MOST_NAMES_SHOWN = 4 };

sn_knob_run sn_knob_sample(sn_arena *arena, sn_sampler *sampler, const sn_knob *knob, sn_frames frames,
                           bool as_angles) {
    sn_knob_run run = {*knob};
    if (knob->channel == SN_CHANNEL_EULER && !as_angles)
        run.rotations = SN_ARRAY_UNSET(arena, sn_quat, frames.count);
    else
        run.values = SN_ARRAY_UNSET(arena, sn_vec3, frames.count);
    for (int frame = 0; frame < frames.count; frame++) {
        if (run.rotations) run.rotations[frame] = sn_sampler_rotation(sampler, frames.times[frame], knob->node);
        if (run.values)
            run.values[frame] = sn_sampler_value(sampler, frames.times[frame], knob->node, knob->channel, knob->index);
    }
    return run;
}

static void warn_of_other_readers(const sn_sitting *sitting, const sn_knob *knob) {
    const sn_layer *layer = &sitting->take->layers.items[sitting->layer];
    if (knob->channel == SN_CHANNEL_EULER && sitting->layer > 0 && layer->blend == SN_BLEND_ADD &&
        !layer->rotation_by_channel && sitting->desk->scene->nodes.items[knob->node].transform.order != SN_XYZ)
        sn_notes_add(sitting->desk->step->notes, SN_NOTE_WARNING,
                     "layer \"%s\" adds whole rotations to nodes whose order is not xyz, which programs evaluate in "
                     "different ways; merge it before you hand the file on",
                     layer->name);
}

bool sn_sitting_key(sn_sitting *sitting, sn_knob_runs runs, sn_frames frames, sn_key_shape shape, bool inserts,
                    sn_error *err) {
    sn_scene *scene = sitting->desk->scene;
    sn_keyer *keyer = sn_keyer_new(sitting->scratch, scene, sitting->take, sitting->layer);
    json_t *keyed = json_array();
    json_object_update_new(
        sitting->entry,
        json_pack("{so so so so}", "layer", sn_json_text(sitting->take->layers.items[sitting->layer].name),
                  "start_frame", sn_json_number(sn_shown_frame(scene->rate, frames.times[0])), "end_frame",
                  sn_json_number(sn_shown_frame(scene->rate, frames.times[frames.count - 1])), "channels", keyed));
    sitting->edited = true;
    for (int index = 0; index < runs.count; index++) {
        const sn_knob_run *run = &runs.items[index];
        const sn_knob *knob = &run->knob;
        sn_showing showing = {knob->node,  knob->channel,  knob->index, frames,
                              run->values, run->rotations, shape,       knob->parts};
        if (!(inserts ? sn_keyer_insert : sn_keyer_replace)(keyer, &showing, err)) return false;
        warn_of_other_readers(sitting, knob);
        json_array_append_new(keyed, json_pack("{so so}", "node", sn_json_text(sitting->desk->labels[knob->node]),
                                               "channel", sn_json_text(knob->name)));
    }
    return true;
}

void sn_describe_keying(const json_t *result, sn_buffer *out) {
    const json_t *takes = json_object_get(result, "takes");
    for (size_t index = 0; index < json_array_size(takes); index++) {
        const json_t *take = json_array_get(takes, index), *channels = json_object_get(take, "channels");
        sn_text_list names = {0};
        for (size_t at = 0; at < json_array_size(channels); at++)
            SN_PUSH(out->arena, names,
                    sn_text_format(out->arena, "%s.%s", sn_result_text(json_array_get(channels, at), "node"),
                                   sn_result_text(json_array_get(channels, at), "channel")));
        double first = sn_result_number(take, "start_frame"), last = sn_result_number(take, "end_frame");
        const char *when = first == last ? sn_text_format(out->arena, "frame %.10g", first)
                                         : sn_text_format(out->arena, "frames %.10g to %.10g", first, last);
        const char *line = sn_text_format(
            out->arena, "%s, %s, %s: keyed %s", sn_result_text(take, "name"), sn_result_text(take, "layer"), when,
            names.count ? sn_text_join(out->arena, names.items, names.count, MOST_NAMES_SHOWN) : "nothing");
        sn_layout_wrap(out, sn_text_printable(out->arena, line), 0);
    }
}
