#include "rig/ops/ops.h"

#include "base/layout.h"
#include "base/number.h"
#include "base/text.h"
#include "op/counted.h"
#include "rig/puppet/troupe.h"

#include <limits.h>

enum { INDENT = 2 };

typedef struct options {
    sn_text_list settings, rigs;
} options;

static const sn_option option_list[] = {SN_RIG_SET_OPTION(options, settings), SN_RIG_FILES_OPTION(options, rigs)};

static json_t *list_in(json_t *object, const char *key) {
    if (!json_object_get(object, key)) json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

static json_t *control_to_json(const sn_rig_node *node) {
    char order[4] = {0};
    for (int turn = 0; turn < 3; turn++)
        order[turn] = (char)('x' + sn_euler_axis(node->order, turn));
    return json_pack("{so ss so}", "name", sn_json_text(node->name), "order", order, "role", sn_json_text(node->role));
}

static json_t *attribute_to_json(const sn_rig *rig, const sn_rig_attribute *attribute) {
    json_t *out = json_pack("{so so so so so so}", "control", sn_json_text(rig->nodes.items[attribute->node].name),
                            "name", sn_json_text(attribute->name), "default", sn_json_number(attribute->initial),
                            "least", sn_json_number(attribute->least), "most", sn_json_number(attribute->most), "help",
                            sn_json_text(attribute->help));
    for (int i = 0; i < attribute->choices.count; i++)
        json_array_append_new(list_in(out, "choices"), sn_json_text(attribute->choices.items[i]));
    return out;
}

static json_t *parameter_to_json(const sn_rig_parameter *parameter) {
    return json_pack("{so so so so so}", "name", sn_json_text(parameter->name), "value",
                     parameter->text ? sn_json_text(parameter->text) : sn_json_number(parameter->value), "least",
                     sn_json_number(parameter->least), "most", sn_json_number(parameter->most), "help",
                     sn_json_text(parameter->help));
}

static json_t *rig_to_json(sn_arena *arena, const sn_rig *rig, const char *name, const char *prefix) {
    json_t *out = json_pack("{so so s[] s[] s[] s[] s{} s[]}", "name", sn_json_text(name), "namespace",
                            sn_json_text(prefix), "joints", "controls", "attributes", "parameters", "sets", "takes");
    for (int i = 0; i < rig->nodes.count; i++) {
        const sn_rig_node *node = &rig->nodes.items[i];
        if (node->kind == SN_RIG_JOINT)
            json_array_append_new(list_in(out, "joints"), sn_json_text(node->name));
        else
            json_array_append_new(list_in(out, "controls"), control_to_json(node));
    }
    for (int i = 0; i < rig->attributes.count; i++)
        json_array_append_new(list_in(out, "attributes"), attribute_to_json(rig, &rig->attributes.items[i]));
    for (int i = 0; i < rig->parameters.count; i++)
        json_array_append_new(list_in(out, "parameters"), parameter_to_json(&rig->parameters.items[i]));
    for (int i = 0; i < rig->sets.count; i++) {
        const sn_rig_set *set = &rig->sets.items[i];
        for (int k = 0; k < set->nodes.count; k++)
            json_array_append_new(list_in(json_object_get(out, "sets"), sn_text_valid(arena, set->name)),
                                  sn_json_text(rig->nodes.items[set->nodes.items[k]].name));
    }
    for (int i = 0; i < rig->takes.count; i++)
        json_array_append_new(list_in(out, "takes"),
                              json_pack("{so so}", "name", sn_json_text(rig->takes.items[i].name), "seconds",
                                        sn_json_number(rig->takes.items[i].seconds)));
    return out;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    json_t *rigs = list_in(step->result, "rigs");
    if (step->rig_input) {
        const sn_rig *rig = sn_step_load_rig(step, &(sn_rig_request){step->rig_input, o->settings}, err);
        if (rig) json_array_append_new(rigs, rig_to_json(step->arena, rig, step->rig_input, ""));
        return rig != NULL;
    }
    sn_troupe troupe;
    if (!sn_step_open_troupe(step, o->rigs, o->settings, &troupe, err)) return false;
    for (int i = 0; i < troupe.count; i++)
        json_array_append_new(
            rigs, rig_to_json(step->arena, troupe.items[i].rig, troupe.items[i].request.name, troupe.items[i].prefix));
    return true;
}

/* Text as it is, a number in its shortest form, and "" for anything else. */
static const char *shown(sn_arena *arena, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    sn_buffer text = {arena};
    if (json_is_string(value)) return json_string_value(value);
    if (json_is_number(value)) sn_buffer_add_double(&text, json_number_value(value));
    return sn_buffer_text(&text);
}

static const char *joined(sn_arena *arena, const json_t *list, const char *key) {
    sn_text_list names = {0};
    for (size_t i = 0; i < json_array_size(list); i++)
        SN_PUSH(arena, names,
                key ? shown(arena, json_array_get(list, i), key) : json_string_value(json_array_get(list, i)));
    return sn_text_join(arena, names.items, names.count, INT_MAX);
}

static void describe_values(sn_buffer *out, const char *title, const json_t *list) {
    sn_arena *arena = out->arena;
    sn_table table = {.arena = arena, .columns = "llw"};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i), *choices = json_object_get(item, "choices");
        const char *control = shown(arena, item, "control"), *least = shown(arena, item, "least"),
                   *most = shown(arena, item, "most");
        const json_t *chosen =
            json_array_get(choices, (size_t)json_number_value(json_object_get(choices ? item : NULL, "default")));
        const char *range = choices           ? joined(arena, choices, NULL)
                            : *least || *most ? sn_text_format(arena, "%s..%s", least, most)
                                              : "";
        sn_table_add(&table, sn_text_format(arena, "%s%s%s", control, *control ? "." : "", shown(arena, item, "name")));
        sn_table_add(&table, chosen ? json_string_value(chosen) : shown(arena, item, *control ? "default" : "value"));
        sn_table_add(&table, *range ? sn_text_format(arena, "(%s) %s", range, shown(arena, item, "help"))
                                    : shown(arena, item, "help"));
    }
    if (table.cells.count > 0) sn_buffer_format(out, "\n%s:\n", title);
    sn_table_write(out, &table, INDENT);
}

static void describe_names(sn_buffer *out, const char *title, const char *names) {
    if (!*names) return;
    sn_buffer_format(out, "\n%s:\n  ", title);
    sn_layout_wrap(out, sn_text_printable(out->arena, names), INDENT);
}

static void describe(const json_t *result, sn_buffer *out) {
    sn_arena *arena = out->arena;
    const json_t *rigs = json_object_get(result, "rigs");
    if (json_array_size(rigs) == 0) sn_buffer_add_text(out, "It holds no controls.\n");
    for (size_t i = 0; i < json_array_size(rigs); i++) {
        const json_t *rig = json_array_get(rigs, i);
        json_t *sets = json_object_get(rig, "sets");
        sn_text_list set_names = {0};
        for (void *entry = json_object_iter(sets); entry; entry = json_object_iter_next(sets, entry))
            SN_PUSH(arena, set_names, json_object_iter_key(entry));
        const char *prefix = shown(arena, rig, "namespace");
        const char *title = sn_text_format(arena, "%s%s%s", shown(arena, rig, "name"), *prefix ? " in " : "", prefix);
        sn_buffer_format(
            out, "%s%s  %s, %s\n", i ? "\n" : "", sn_text_printable(arena, title),
            sn_counted(arena, (long long)json_array_size(json_object_get(rig, "joints")), "joint", "joints"),
            sn_counted(arena, (long long)json_array_size(json_object_get(rig, "controls")), "control", "controls"));
        describe_names(out, "Controls", joined(arena, json_object_get(rig, "controls"), "name"));
        describe_values(out, "Attributes", json_object_get(rig, "attributes"));
        describe_values(out, "Parameters", json_object_get(rig, "parameters"));
        describe_names(out, "Sets", sn_text_join(arena, set_names.items, set_names.count, INT_MAX));
        describe_names(out, "Takes", joined(arena, json_object_get(rig, "takes"), "name"));
    }
}

const sn_op sn_rig_info_op = {
    .name = "rig info",
    .summary = "Check a rig, and list its controls and settings",
    .help = "The input is a rig file, a stock rig's name, or a file with controls. A mistake is reported with its line "
            "and column.",
    .example = "sinew rig info hero.rig\nsinew rig info parachute --json",
    .revision = 1,
    .input_may_be_rig = true,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
