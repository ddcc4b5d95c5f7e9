/* Lists and deletes the keys of one layer. */
#include "animate/ops.h"

#include "animate/channels.h"
#include "animate/moments.h"
#include "base/layout.h"
#include "base/text.h"
#include "scene/draft.h"
#include "scene/keyer.h"

enum { MOST_FRAMES_SHOWN = 8 };

typedef struct options {
    sn_knob_choice choice;
    sn_when when;
    const char *layer;
    sn_text_list takes, rigs;
} options;

typedef struct visit {
    const options *o;
    sn_knob_list knobs;
    bool deletes;
    int found;
    const char *nearest; /* says where the keys are, should none be found */
} visit;

static bool has_part(const sn_knob *knob, const sn_track *track, int part) {
    return track->curves[part] && (!knob->parts || knob->parts & 1U << part);
}

static json_t *curve_to_json(const sn_sitting *sitting, const sn_knob *knob, const sn_track *track, int part,
                             sn_span span) {
    static const char *const ways[] = {
        [SN_LINEAR] = "linear", [SN_HOLD] = "step", [SN_HOLD_NEXT] = "step-next", [SN_CUBIC] = "cubic"};
    const sn_curve *curve = track->curves[part];
    json_t *keys = json_array();
    for (int key = 0; key < curve->key_count; key++) {
        if (curve->times[key] < span.start || curve->times[key] > span.stop) continue;
        json_array_append_new(keys,
                              json_pack("{so so ss}", "frame",
                                        sn_json_number(sn_shown_frame(sitting->desk->scene->rate, curve->times[key])),
                                        "value", sn_json_number(curve->values[key]), "interpolation",
                                        ways[sn_curve_interpolation(curve, key)]));
    }
    const char *name =
        knob->width == 1
            ? knob->name
            : sn_text_format(sitting->scratch, "%s.%c",
                             track->channel == SN_CHANNEL_QUATERNION ? "quaternion" : knob->name, "xyzw"[part]);
    return json_pack("{so so so}", "node", sn_json_text(sitting->desk->labels[knob->node]), "channel",
                     sn_json_text(name), "keys", keys);
}

/* The key before the gap goes on to arrive as the last deleted one did. */
static const sn_curve *without_keys(const sn_sitting *sitting, const sn_track *track, int part, sn_span span,
                                    const sn_curve *like) {
    sn_draft draft = sn_draft_of(sitting->scratch, track, part, (sn_frames){0});
    int kept = 0;
    for (int index = 0; index < draft.keys.count; index++) {
        sn_key key = draft.keys.items[index];
        if (key.time < span.start || key.time > span.stop) {
            draft.keys.items[kept++] = key;
        } else if (kept > 0 && key.segment.interpolation == SN_CUBIC) {
            draft.keys.items[kept - 1].segment.end_slope = key.segment.end_slope;
            draft.keys.items[kept - 1].segment.end_weight = key.segment.end_weight;
        }
    }
    if (kept == draft.keys.count) return track->curves[part];
    draft.keys.count = kept;
    return sn_draft_curve(sitting->desk->scene->arena, &draft, like);
}

static bool has_curves(const sn_track *track) {
    return track->curves[0] || track->curves[1] || track->curves[2];
}

static void visit_track(sn_sitting *sitting, visit *v, const sn_knob *knob, sn_track *track, sn_span span) {
    const sn_track old = *track;
    sn_track blank = sn_blank_track(sitting->desk->scene, sitting->take, sitting->layer, &old);
    for (int part = 0; part < 4; part++) {
        if (!has_part(knob, &old, part)) continue;
        const sn_curve *curve = old.curves[part];
        json_t *listed = sn_json_own(sitting->scratch, curve_to_json(sitting, knob, &old, part, span));
        if (!v->nearest)
            v->nearest = sn_text_format(sitting->desk->step->arena, "%s.%s has %d from frame %.10g to %.10g",
                                        sitting->desk->labels[knob->node], knob->name, curve->key_count,
                                        sn_shown_frame(sitting->desk->scene->rate, curve->times[0]),
                                        sn_shown_frame(sitting->desk->scene->rate, curve->times[curve->key_count - 1]));
        if (json_array_size(json_object_get(listed, "keys")) == 0) continue;
        json_array_append(json_object_get(sitting->entry, "curves"), listed);
        v->found++;
        if (!v->deletes) continue;
        track->curves[part] = without_keys(sitting, &old, part, span, part ? track->curves[part - 1] : NULL);
        if (!track->curves[part]) track->constants[part] = blank.constants[part];
        if (!has_curves(track)) track->node = SN_NONE;
        sitting->edited = true;
    }
}

static bool visit_take(sn_sitting *sitting, void *context, sn_error *err) {
    visit *v = context;
    sn_scene *scene = sitting->desk->scene;
    sn_layer *layer = &sitting->take->layers.items[sitting->layer];
    sn_span span = {INT64_MIN / 2, INT64_MAX / 2};
    if ((v->o->when.frame.text || v->o->when.range.text) &&
        !sn_when_span(&v->o->when, sitting->take, scene->rate, true, &span, err))
        return false;
    sn_ticks margin = sn_frames_to_ticks(scene->rate, SN_ON_FRAME);
    json_object_update_new(sitting->entry, json_pack("{so s[]}", "layer", sn_json_text(layer->name), "curves"));
    sn_keyer *keyer = sn_keyer_new(sitting->scratch, scene, sitting->take, sitting->layer);
    for (int index = 0; index < v->knobs.count; index++) {
        sn_knob knob = v->knobs.items[index];
        sn_track *track = sn_keyer_track(keyer, knob.node, knob.channel, knob.index);
        if (track && track->channel == SN_CHANNEL_QUATERNION && knob.parts) {
            if (v->deletes)
                sn_keyer_use_angles(keyer, knob.node);
            else
                knob.parts = 0;
        }
        if (track) visit_track(sitting, v, &knob, track, (sn_span){span.start - margin, span.stop + margin});
    }
    int kept = 0;
    for (int at = 0; at < layer->tracks.count; at++)
        if (layer->tracks.items[at].node != SN_NONE) layer->tracks.items[kept++] = layer->tracks.items[at];
    layer->tracks.count = kept;
    return true;
}

static bool visit_all(sn_step *step, visit *v, sn_error *err) {
    sn_desk desk;
    return sn_desk_open(step, v->o->rigs, &desk, err) && sn_choose_knobs(&desk, &v->o->choice, &v->knobs, err) &&
           sn_desk_each_take(&desk, v->o->takes, v->o->layer, visit_take, v, err);
}

static bool run_list(sn_step *step, const void *given, sn_error *err) {
    return visit_all(step, &(visit){given}, err);
}

static bool run_remove(sn_step *step, const void *given, sn_error *err) {
    visit v = {given, .deletes = true};
    return visit_all(step, &v, err) &&
           (v.found > 0 ||
            sn_fail(err, SN_ERR_INPUT, "there are no such keys to remove; %s",
                    v.nearest ? v.nearest
                              : "the layer has none on those channels, and `sinew layer list` shows which does"));
}

static void describe(const json_t *result, sn_buffer *out) {
    static const char *const headings[] = {"take", "node", "channel", "keys", "frames"};
    sn_table table = {.arena = out->arena, .columns = "lllrl"};
    for (int column = 0; column < SN_COUNT(headings); column++)
        sn_table_add(&table, headings[column]);
    const json_t *takes = json_object_get(result, "takes");
    for (size_t take = 0; take < json_array_size(takes); take++) {
        const json_t *curves = json_object_get(json_array_get(takes, take), "curves");
        for (size_t index = 0; index < json_array_size(curves); index++) {
            const json_t *curve = json_array_get(curves, index), *keys = json_object_get(curve, "keys");
            const char *frames[MOST_FRAMES_SHOWN] = {0};
            for (size_t key = 0; key < SN_MIN(json_array_size(keys), (size_t)MOST_FRAMES_SHOWN); key++)
                frames[key] = sn_text_format(out->arena, "%.10g", sn_result_number(json_array_get(keys, key), "frame"));
            sn_table_add(&table, index ? "" : sn_result_text(json_array_get(takes, take), "name"));
            sn_table_add(&table, sn_result_text(curve, "node"));
            sn_table_add(&table, sn_result_text(curve, "channel"));
            sn_table_add_number(&table, (double)json_array_size(keys), 0);
            sn_table_add(&table, sn_text_join(out->arena, frames, (int)json_array_size(keys), MOST_FRAMES_SHOWN));
        }
    }
    sn_table_write(out, &table, 0);
}

#define KEY_OPTIONS(needs_nodes)                                                                                       \
    SN_KNOB_OPTIONS(options, choice, needs_nodes),                                                                     \
        SN_WHEN_OPTIONS(options, when, "Only the keys on this frame.", "Only the keys on these frames."),              \
        SN_LAYER_OPTION(options, layer), SN_TAKE_OPTION(options, takes), SN_RIG_FILES_OPTION(options, rigs)

static const sn_option list_options[] = {KEY_OPTIONS(false)};
static const sn_option remove_options[] = {KEY_OPTIONS(true)};

const sn_op sn_key_list_op = {
    .name = "key list",
    .summary = "List the keys of one layer",
    .help = "Values are the layer's own, so on a layer that adds they are offsets.",
    .example = "sinew key list shot.fbx --node Head --layer Polish",
    .revision = 1,
    .output = SN_OUTPUT_NONE,
    .options = list_options,
    .option_count = SN_COUNT(list_options),
    .options_size = sizeof(options),
    .run = run_list,
    .describe = describe,
};

const sn_op sn_key_remove_op = {
    .name = "key remove",
    .summary = "Remove keys from one layer",
    .help =
        "With neither a frame nor a range, all keys of the chosen channels go. A channel that is left with none shows "
        "the layers below, or its rest value. The result lists what was removed.",
    .example = "sinew key remove shot.fbx --node Head --channel rotate --range 10..20 -o shot.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = remove_options,
    .option_count = SN_COUNT(remove_options),
    .options_size = sizeof(options),
    .run = run_remove,
    .describe = describe,
};
