#include "animate/ops.h"

#include "animate/desk.h"
#include "animate/layers.h"
#include "animate/moments.h"
#include "animate/shapes.h"
#include "base/layout.h"
#include "base/text.h"
#include "formats/document.h"
#include "scene/splice.h"

#include <string.h>

enum { MODE_ADD, MODE_OVERRIDE };
enum { AS_ANGLES, AS_QUATERNIONS };
enum { MOST_NAMES_SHOWN = 3 };

static const char *const modes[] = {"add", "override", NULL};
static const char *const rotation_modes[] = {"angles", "quaternions", NULL};

/* Each operation has some of these. */
typedef struct options {
    sn_text_list takes, rigs;
    const char *layer, *name;
    int mode, rotations, shape;
    double weight;
    sn_when when;
    bool off;
} options;

#define LAYER_OPTION(is_required, words)                                                                               \
    {                                                                                                                  \
        .name = "layer", .type = SN_OPTION_TEXT, .offset = offsetof(options, layer), .required = (is_required),        \
        .unit = "NAME", .help = (words)                                                                                \
    }
#define SHARED_OPTIONS SN_TAKE_OPTION(options, takes), SN_RIG_FILES_OPTION(options, rigs)

static json_t *layer_to_json(const sn_sitting *sitting, const sn_layer *layer) {
    static const char *const blends[] = {
        [SN_BLEND_ADD] = "add", [SN_BLEND_OVERRIDE] = "replace", [SN_BLEND_PASS_THROUGH] = "override"};
    const sn_curve *curve = layer->weight_curve;
    json_t *weight_keys = json_array();
    for (int key = 0; curve && key < curve->key_count; key++)
        json_array_append_new(weight_keys,
                              json_pack("{so so}", "frame",
                                        sn_json_number(sn_shown_frame(sitting->desk->scene->rate, curve->times[key])),
                                        "weight", sn_json_number(curve->values[key])));
    sn_map seen = {0};
    sn_int_list nodes = {0};
    json_int_t keys = 0;
    for (int at = 0; at < layer->tracks.count; at++) {
        const sn_track *track = &layer->tracks.items[at];
        if (sn_map_get(&seen, track->node) == SN_NONE) SN_PUSH(sitting->scratch, nodes, track->node);
        sn_map_put(sitting->scratch, &seen, track->node, 0);
        for (int part = 0; part < 4; part++)
            keys += track->curves[part] ? track->curves[part]->key_count : 0;
    }
    bool is_base = layer == sitting->take->layers.items;
    return json_pack("{so ss ss so so sb sI so}", "name", sn_json_text(layer->name), "mode",
                     is_base ? "base" : blends[layer->blend], "rotations", rotation_modes[!layer->rotation_by_channel],
                     "weight", curve && !is_base ? json_null() : sn_json_number(is_base ? 1 : layer->weight),
                     "weight_keys", weight_keys, "muted", layer->muted, "keys", keys, "nodes",
                     sn_desk_names(sitting->desk, nodes));
}

static bool report(sn_sitting *sitting, void *context, sn_error *err) {
    (void)context;
    (void)err;
    json_t *layers = json_array();
    json_object_set_new(sitting->entry, "layers", layers);
    for (int layer = 0; layer < sitting->take->layers.count; layer++)
        json_array_append_new(layers, layer_to_json(sitting, &sitting->take->layers.items[layer]));
    return true;
}

static void describe(const json_t *result, sn_buffer *out) {
    static const char *const headings[] = {"take", "layer", "mode", "weight", "keys", "nodes"};
    sn_table table = {.arena = out->arena, .columns = "lllrrl"};
    for (int column = 0; column < SN_COUNT(headings); column++)
        sn_table_add(&table, headings[column]);
    const json_t *takes = json_object_get(result, "takes");
    for (size_t take = 0; take < json_array_size(takes); take++) {
        const json_t *layers = json_object_get(json_array_get(takes, take), "layers");
        for (size_t index = 0; index < json_array_size(layers); index++) {
            const json_t *layer = json_array_get(layers, index);
            sn_table_add(&table, index ? "" : sn_result_text(json_array_get(takes, take), "name"));
            sn_table_add(&table, sn_result_text(layer, "name"));
            sn_table_add(&table, sn_result_text(layer, "mode"));
            if (json_is_true(json_object_get(layer, "muted")))
                sn_table_add(&table, "muted");
            else if (json_is_null(json_object_get(layer, "weight")))
                sn_table_add(&table, "keyed");
            else
                sn_table_add_number(&table, sn_result_number(layer, "weight"), 2);
            sn_table_add_number(&table, sn_result_number(layer, "keys"), 0);
            sn_table_add(&table, sn_names_in_words(out->arena, json_object_get(layer, "nodes"), MOST_NAMES_SHOWN));
        }
    }
    sn_table_write(out, &table, 0);
}

static bool run_on_takes(sn_step *step, const options *o, sn_sitting_work *work, sn_error *err) {
    sn_desk desk;
    return sn_desk_open(step, o->rigs, &desk, err) &&
           sn_desk_each_take(&desk, o->takes, o->layer, work, (void *)o, err);
}

static bool run_list(sn_step *step, const void *given, sn_error *err) {
    sn_scene *scene = step->document->scene;
    sn_desk desk = {step, scene, .labels = sn_scene_node_labels(step->arena, scene)}; /* it needs no rig */
    return sn_desk_each_take(&desk, ((const options *)given)->takes, NULL, report, NULL, err);
}

static bool check_not_first(const sn_sitting *sitting, const char *verb, sn_error *err) {
    return sitting->layer > 0 ||
           sn_fail(err, SN_ERR_INPUT, "\"%s\" is the first layer of take \"%s\", which cannot be %s",
                   sitting->take->layers.items->name, sitting->take->name, verb);
}

static bool add(sn_sitting *sitting, void *context, sn_error *err) {
    const options *o = context;
    sn_take *take = sitting->take;
    for (int layer = 0; layer < take->layers.count; layer++)
        if (sn_text_equal_folded(take->layers.items[layer].name, o->name))
            return sn_fail(err, SN_ERR_INPUT, "take \"%s\" has a layer \"%s\" already", take->name,
                           take->layers.items[layer].name);
    int place = o->layer ? sitting->layer + 1 : take->layers.count;
    sn_layer layer = *sn_take_add_layer(sitting->desk->scene->arena, take, o->name);
    layer.blend = o->mode == MODE_ADD ? SN_BLEND_ADD : SN_BLEND_PASS_THROUGH;
    layer.weight = o->weight;
    layer.rotation_by_channel = o->rotations == AS_ANGLES;
    memmove(take->layers.items + place + 1, take->layers.items + place,
            (size_t)(take->layers.count - 1 - place) * sizeof layer);
    take->layers.items[place] = layer;
    return report(sitting, NULL, err);
}

static bool run_add(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    if (!*o->name || *o->name == '#')
        return sn_fail(err, SN_ERR_USAGE, "a layer needs a name that does not start with #");
    sn_require_take(step->document->scene);
    return run_on_takes(step, o, add, err);
}

static bool key_weight(const sn_sitting *sitting, const options *o, sn_layer *layer, sn_error *err) {
    sn_scene *scene = sitting->desk->scene;
    sn_splice splice = {scene->arena, sitting->scratch, sitting->take, scene->rate,
                        .shape = sn_shape_from_option(o->shape)};
    if (!sn_when_frames(sitting->scratch, &o->when, sitting->take, scene->rate, false, 1, &splice.frames, err))
        return false;
    double *weights = SN_ARRAY_UNSET(sitting->scratch, double, splice.frames.count);
    for (int frame = 0; frame < splice.frames.count; frame++)
        weights[frame] = o->weight;
    splice.values[0] = weights;
    sn_track track = {.channel = SN_CHANNEL_MORPH, .curves = {layer->weight_curve}, .constants = {layer->weight}};
    (o->when.frame.text ? sn_splice_insert : sn_splice_replace)(&splice, &track);
    layer->weight_curve = track.curves[0];
    return true;
}

static bool weigh(sn_sitting *sitting, void *context, sn_error *err) {
    const options *o = context;
    sn_layer *layer = &sitting->take->layers.items[sitting->layer];
    if (!check_not_first(sitting, "weighted", err)) return false;
    sitting->edited = true;
    if (o->when.frame.text || o->when.range.text)
        return key_weight(sitting, o, layer, err) && report(sitting, NULL, err);
    layer->weight = o->weight;
    layer->weight_curve = NULL;
    return report(sitting, NULL, err);
}

static bool run_weight(sn_step *step, const void *given, sn_error *err) {
    return run_on_takes(step, given, weigh, err);
}

static bool mute(sn_sitting *sitting, void *context, sn_error *err) {
    bool mutes = !((const options *)context)->off;
    if (mutes && !check_not_first(sitting, "muted", err)) return false;
    sitting->take->layers.items[sitting->layer].muted = mutes;
    sitting->edited = true;
    return report(sitting, NULL, err);
}

static bool run_mute(sn_step *step, const void *given, sn_error *err) {
    return run_on_takes(step, given, mute, err);
}

static bool merge(sn_sitting *sitting, void *context, sn_error *err) {
    sn_scene *scene = sitting->desk->scene;
    sn_take *take = sitting->take;
    sn_notes *notes = sitting->desk->step->notes;
    if (((const options *)context)->layer)
        return sn_take_merge_layer(scene, take, sitting->layer, notes, err) && report(sitting, NULL, err);
    bool has_floor = false;
    for (int layer = 0; layer < take->layers.count;) {
        bool is_heard = !take->layers.items[layer].muted;
        if (is_heard && has_floor && !sn_take_merge_layer(scene, take, layer, notes, err)) return false;
        layer += !(is_heard && has_floor);
        has_floor |= is_heard;
    }
    return report(sitting, NULL, err);
}

static bool run_merge(sn_step *step, const void *given, sn_error *err) {
    return run_on_takes(step, given, merge, err);
}

static bool discard(sn_sitting *sitting, void *context, sn_error *err) {
    if (!check_not_first(sitting, "removed", err)) return false;
    sn_take_remove_layer(sitting->take, sitting->layer);
    sitting->edited = true;
    return report(sitting, context, err);
}

static bool run_remove(sn_step *step, const void *given, sn_error *err) {
    return run_on_takes(step, given, discard, err);
}

#define LAYER_OP(list)                                                                                                 \
    .revision = 1, .options = (list), .option_count = SN_COUNT(list), .options_size = sizeof(options),                 \
    .describe = describe

static const sn_option list_options[] = {SN_TAKE_OPTION(options, takes)};

const sn_op sn_layer_list_op = {
    .name = "layer list",
    .summary = "List the animation layers",
    .help = "Each take's layers from the bottom up, with their weights and the nodes that they key.",
    .example = "sinew layer list shot.fbx",
    .output = SN_OUTPUT_NONE,
    .run = run_list,
    LAYER_OP(list_options),
};

static const sn_option add_options[] = {
    {.name = "name",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, name),
     .required = true,
     .unit = "NAME",
     .help = "The new layer's name."},
    {.name = "mode",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(options, mode),
     .choices = modes,
     .initial = "add",
     .help = "Whether its keys add to the layers below, or take their place."},
    {.name = "weight",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, weight),
     .initial = "1",
     .most = 1,
     .help = "How much it counts."},
    {.name = "rotations",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(options, rotations),
     .choices = rotation_modes,
     .initial = "angles",
     .help = "Blend each angle as a number, as Maya does by default, or blend whole rotations."},
    {.name = "above",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, layer),
     .unit = "LAYER",
     .help = "The layer to put it on, if not the top one."},
    SHARED_OPTIONS,
};

const sn_op sn_layer_add_op = {
    .name = "layer add",
    .summary = "Add an empty animation layer",
    .help = "The layer changes nothing until `sinew key set` or `sinew pose apply` keys it.",
    .example = "sinew layer add shot.fbx --name Polish -o shot.fbx",
    .output = SN_OUTPUT_REQUIRED,
    .run = run_add,
    LAYER_OP(add_options),
};

static const sn_option weight_options[] = {
    LAYER_OPTION(true, "The layer to weight."),
    {.name = "weight",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, weight),
     .required = true,
     .most = 1,
     .help = "How much it counts."},
    SN_WHEN_OPTIONS(options, when, "Set a key of the weight here.", "Give it the weight over these frames alone."),
    SN_SHAPE_OPTION(options, shape),
    SHARED_OPTIONS,
};

const sn_op sn_layer_weight_op = {
    .name = "layer weight",
    .summary = "Set or key a layer's weight",
    .help = "With neither a frame nor a range, the weight holds for the whole take and its keys are removed.",
    .example = "sinew layer weight shot.fbx --layer Polish --weight 0.5 -o shot.fbx\n"
               "sinew layer weight shot.fbx --layer Polish --weight 0 --at 40 -o shot.fbx",
    .output = SN_OUTPUT_REQUIRED,
    .run = run_weight,
    LAYER_OP(weight_options),
};

static const sn_option mute_options[] = {
    LAYER_OPTION(true, "The layer to mute."),
    {.name = "unmute", .type = SN_OPTION_FLAG, .offset = offsetof(options, off), .help = "Let it count again."},
    SHARED_OPTIONS,
};

const sn_op sn_layer_mute_op = {
    .name = "layer mute",
    .summary = "Mute or unmute a layer",
    .help = "A muted layer keeps its keys and its weight, and counts for nothing.",
    .example = "sinew layer mute shot.fbx --layer Polish -o shot.fbx",
    .output = SN_OUTPUT_REQUIRED,
    .run = run_mute,
    LAYER_OP(mute_options),
};

static const sn_option merge_options[] = {LAYER_OPTION(false, "Merge only this layer, into the one below it."),
                                          SHARED_OPTIONS};

const sn_op sn_layer_merge_op = {
    .name = "layer merge",
    .summary = "Merge layers without moving the pose",
    .help =
        "All layers go into the first, but muted ones stay. Curves that add up as plain numbers keep their keys and "
        "shapes; the others are keyed on every frame. Curves that only the lower layer has are not touched.",
    .example = "sinew layer merge shot.fbx -o final.fbx\nsinew layer merge shot.fbx --layer Polish -o shot.fbx",
    .output = SN_OUTPUT_REQUIRED,
    .run = run_merge,
    LAYER_OP(merge_options),
};

static const sn_option remove_options[] = {LAYER_OPTION(true, "The layer to remove."), SHARED_OPTIONS};

const sn_op sn_layer_remove_op = {
    .name = "layer remove",
    .summary = "Remove a layer with its keys",
    .help = "The take then shows what the other layers do.",
    .example = "sinew layer remove shot.fbx --layer Polish -o shot.fbx",
    .output = SN_OUTPUT_REQUIRED,
    .run = run_remove,
    LAYER_OP(remove_options),
};
