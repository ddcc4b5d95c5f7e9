#include "op/op_json.h"

static const char *const type_names[] = {
    [SN_OPTION_FLAG] = "flag",       [SN_OPTION_INT] = "int",     [SN_OPTION_NUMBER] = "number",
    [SN_OPTION_NUMBERS] = "numbers", [SN_OPTION_TEXT] = "text",   [SN_OPTION_CHOICE] = "choice",
    [SN_OPTION_FILE] = "file",       [SN_OPTION_TEXTS] = "texts", [SN_OPTION_FILES] = "files",
    [SN_OPTION_TIME] = "time",       [SN_OPTION_RANGE] = "range",
};

static const char *const output_names[] = {
    [SN_OUTPUT_NONE] = "none", [SN_OUTPUT_OPTIONAL] = "optional", [SN_OUTPUT_REQUIRED] = "required"};

static json_t *option_to_json(sn_arena *arena, const sn_option *option) {
    json_t *object =
        sn_json_own(arena, json_pack("{ss ss ss sb ss*}", "name", option->name, "type", type_names[option->type],
                                     "help", option->help, "required", option->required, "unit", option->unit));
    json_object_set_new(object, "default", sn_option_default(arena, option));
    if (sn_option_range(arena, option)) {
        json_object_set_new(object, "least", sn_json_number(option->least));
        json_object_set_new(object, "most", sn_json_number(option->most));
    }
    if (option->choices) {
        json_t *choices = json_array();
        json_object_set_new(object, "choices", choices);
        for (const char *const *choice = option->choices; *choice; choice++)
            json_array_append_new(choices, json_string(*choice));
    }
    return object;
}

json_t *sn_op_to_json(sn_arena *arena, const sn_op *op, const sn_option_groups *groups) {
    json_t *options = sn_json_own(arena, json_array());
    for (int g = 0; g < groups->count; g++)
        for (int i = 0; i < groups->items[g].count; i++)
            json_array_append(options, option_to_json(arena, &groups->items[g].options[i]));
    return sn_json_own(arena, json_pack("{ss ss ss ss si ss ss* sb sb sO}", "name", op->name, "summary", op->summary,
                                        "help", op->help, "example", op->example, "revision", op->revision, "output",
                                        output_names[op->output], "product_suffix", op->product_suffix, "takes_scene",
                                        !op->own_input, "gives_scene", sn_op_gives_scene(op), "options", options));
}
