/* A channel box: what can be keyed on some nodes, and what each channel shows on one frame. */
#include "animate/ops.h"

#include "animate/channels.h"
#include "animate/keys.h"
#include "animate/moments.h"
#include "base/layout.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/document.h"
#include "op/node_choice.h"

typedef struct options {
    sn_text_list nodes, takes, rigs;
    sn_when when;
    const char *layer, *sets_file;
} options;

static const sn_option option_list[] = {
    SN_NODES_OPTION(options, nodes, true, SN_KNOB_NODES_HELP),
    SN_SETS_OPTION(options, sets_file),
    {.name = "at",
     .type = SN_OPTION_TIME,
     .offset = offsetof(options, when) + offsetof(sn_when, frame),
     .help = "The frame, if not the take's first."},
    SN_LAYER_OPTION(options, layer),
    SN_TAKE_OPTION(options, takes),
    SN_RIG_FILES_OPTION(options, rigs),
};

typedef struct request {
    const options *o;
    sn_int_list nodes;
} request;

typedef struct reading {
    const sn_sitting *sitting;
    sn_sampler *sampler;
    const sn_keyer *keyer;
    sn_ticks time;
    sn_time_list keys; /* of all the channels so far */
} reading;

static void add_declaration(json_t *entry, const sn_rig_attribute *attribute) {
    json_t *choices = json_array();
    for (int index = 0; index < attribute->choices.count; index++)
        json_array_append_new(choices, sn_json_text(attribute->choices.items[index]));
    json_object_set_new(entry, "attribute",
                        json_pack("{so so so so so so}", "default", sn_json_number(attribute->initial), "least",
                                  sn_json_number(attribute->least), "most", sn_json_number(attribute->most), "choices",
                                  choices, "group", sn_json_text(attribute->group), "help",
                                  sn_json_text(attribute->help)));
}

static json_t *channel_to_json(reading *r, const sn_knob *knob) {
    const sn_scene *scene = r->sitting->desk->scene;
    const sn_track *track = sn_keyer_track(r->keyer, knob->node, knob->channel, knob->index);
    int first = r->keys.count;
    for (int part = 0; track && part < SN_COUNT(track->curves); part++)
        sn_add_key_times(r->sitting->scratch, &r->keys, track->curves[part]);
    bool has_key = false;
    for (int key = first; key < r->keys.count; key++)
        has_key |= fabs(sn_ticks_to_frames(scene->rate, r->keys.items[key] - r->time)) <= SN_ON_FRAME;
    sn_vec3 value = sn_sampler_value(r->sampler, r->time, knob->node, knob->channel, knob->index);
    json_t *entry =
        json_pack("{so so sb sb sb}", "name", sn_json_text(knob->name), "value", sn_json_numbers(value.at, knob->width),
                  "locked", knob->is_locked, "animated", r->keys.count > first, "keyed", has_key);
    if (knob->attribute) add_declaration(entry, knob->attribute);
    return entry;
}

static bool takes_part(const sn_puppet *puppet, const sn_rig_attribute *attribute, int node) {
    for (int side = 0; side < 2; side++)
        for (int index = 0; index < attribute->matches[side].count; index++)
            if (puppet->parts[attribute->matches[side].items[index]].node == node) return true;
    return attribute->matches[0].count + attribute->matches[1].count > 0 && puppet->parts[attribute->node].node == node;
}

/* Those that `rig match` would throw for this control. */
static json_t *switches_of(const reading *r, int node) {
    const sn_desk *desk = r->sitting->desk;
    const sn_puppet *puppet = desk->parts[node].puppet;
    json_t *switches = json_array();
    for (int index = 0; puppet && index < puppet->rig->attributes.count; index++) {
        const sn_rig_attribute *attribute = &puppet->rig->attributes.items[index];
        if (!takes_part(puppet, attribute, node)) continue;
        int owner = puppet->parts[attribute->node].node;
        double value = sn_sampler_value(r->sampler, r->time, owner, SN_CHANNEL_PROPERTY, puppet->properties[index]).x;
        json_array_append_new(switches, json_pack("{so so so}", "node", sn_json_text(desk->labels[owner]), "attribute",
                                                  sn_json_text(attribute->name), "value", sn_json_number(value)));
    }
    return switches;
}

static json_t *prop_to_json(const reading *r, const sn_puppet *puppet) {
    if (!puppet || puppet->request.fittings.count == 0) return json_null();
    bool is_attached = false;
    for (int index = 0; index < puppet->rig->nodes.count; index++) {
        const sn_puppet_part *part = &puppet->parts[index];
        if (puppet->rig->nodes.items[index].kind == SN_RIG_SOCKET && part->attached != SN_NONE)
            is_attached |= sn_sampler_value(r->sampler, r->time, part->node, SN_CHANNEL_PROPERTY, part->attached).x > 0;
    }
    return json_pack("{so so sb}", "namespace", sn_json_text(puppet->prefix), "rig",
                     sn_json_text(sn_path_name(puppet->request.name)), "attached", is_attached);
}

static json_t *node_to_json(reading *r, int node) {
    const sn_desk *desk = r->sitting->desk;
    sn_knob_list knobs = sn_node_knobs(r->sitting->scratch, desk, node);
    json_t *channels = json_array();
    for (int index = 0; index < knobs.count; index++)
        json_array_append_new(channels, channel_to_json(r, &knobs.items[index]));
    return json_pack("{so sb ss so so so}", "name", sn_json_text(desk->labels[node]), "driven",
                     sn_desk_is_driven(desk, node), "order",
                     sn_euler_order_names[desk->scene->nodes.items[node].transform.order], "prop",
                     prop_to_json(r, desk->parts[node].puppet), "switches", switches_of(r, node), "channels", channels);
}

static bool show_take(sn_sitting *sitting, void *context, sn_error *err) {
    const request *asked = context;
    sn_scene *scene = sitting->desk->scene;
    sn_span span;
    if (!sn_when_span(&asked->o->when, sitting->take, scene->rate, false, &span, err)) return false;
    const sn_keyer *keyer = sn_keyer_new(sitting->scratch, scene, sitting->take, sitting->layer);
    reading r = {sitting, sn_sampler_new(sitting->scratch, scene, sitting->take), keyer, span.start};
    json_t *nodes = json_array(), *key_frames = json_array();
    for (int index = 0; index < asked->nodes.count; index++)
        json_array_append_new(nodes, node_to_json(&r, asked->nodes.items[index]));
    sn_frames keys = sn_distinct_times(r.keys);
    for (int key = 0; key < keys.count; key++)
        json_array_append_new(key_frames, sn_json_number(sn_shown_frame(scene->rate, keys.times[key])));
    json_object_update_new(sitting->entry, json_pack("{so so so so}", "layer",
                                                     sn_json_text(sitting->take->layers.items[sitting->layer].name),
                                                     "frame", sn_json_number(sn_shown_frame(scene->rate, r.time)),
                                                     "nodes", nodes, "key_frames", key_frames));
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    request asked = {o};
    sn_desk desk;
    sn_require_take(step->document->scene);
    return sn_desk_open(step, o->rigs, &desk, err) &&
           sn_choose_nodes(step, desk.scene, o->nodes, o->sets_file, &asked.nodes, err) &&
           sn_desk_each_take(&desk, o->takes, o->layer, show_take, &asked, err);
}

static const char *value_in_words(sn_arena *arena, const json_t *channel) {
    const json_t *value = json_object_get(channel, "value");
    const json_t *choices = json_object_get(json_object_get(channel, "attribute"), "choices");
    double first = json_number_value(json_array_get(value, 0));
    if (first >= 0 && first < (double)json_array_size(choices))
        return json_string_value(json_array_get(choices, (size_t)first));
    const char *text = sn_text_format(arena, "%.6g", first);
    for (size_t part = 1; part < json_array_size(value); part++)
        text = sn_text_format(arena, "%s,%.6g", text, json_number_value(json_array_get(value, part)));
    return text;
}

static void add_rows(sn_table *table, const char *take, const json_t *node) {
    const json_t *channels = json_object_get(node, "channels");
    for (size_t index = 0; index < json_array_size(channels); index++) {
        const json_t *channel = json_array_get(channels, index);
        sn_table_add(table, index ? "" : take);
        sn_table_add(table, index ? "" : sn_result_text(node, "name"));
        sn_table_add(table, sn_result_text(channel, "name"));
        sn_table_add(table, value_in_words(table->arena, channel));
        sn_table_add(table, json_is_true(json_object_get(channel, "locked"))     ? "locked"
                            : json_is_true(json_object_get(channel, "keyed"))    ? "keyed"
                            : json_is_true(json_object_get(channel, "animated")) ? "animated"
                                                                                 : "");
    }
}

static void describe(const json_t *result, sn_buffer *out) {
    sn_table table = {.arena = out->arena, .columns = "lllll"};
    const json_t *takes = json_object_get(result, "takes");
    for (size_t take = 0; take < json_array_size(takes); take++) {
        const json_t *entry = json_array_get(takes, take), *nodes = json_object_get(entry, "nodes");
        for (size_t node = 0; node < json_array_size(nodes); node++)
            add_rows(&table, node ? "" : sn_result_text(entry, "name"), json_array_get(nodes, node));
    }
    sn_table_write(out, &table, 0);
}

const sn_op sn_key_show_op = {
    .name = "key show",
    .summary = "Show the channels of controls or joints on one frame",
    .help = "Values are what the take shows with all of its layers, as `sinew key set` takes them. Whether a channel "
            "is keyed there or animated at all is said of one layer.",
    .example = "sinew key show shot.fbx --node left_hand_ik --at 20",
    .revision = 1,
    .output = SN_OUTPUT_NONE,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
