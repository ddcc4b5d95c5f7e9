#include "batch/project/form.h"

#include "base/file.h"
#include "base/limits.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static const char *const kind_names[] = {"checkbox", "label", "lineedit", "number", "choice", "file", "folder", NULL};

static const sn_option_type option_types[] = {
    [SN_FIELD_CHECKBOX] = SN_OPTION_FLAG, [SN_FIELD_LABEL] = SN_OPTION_TEXT,    [SN_FIELD_LINEEDIT] = SN_OPTION_TEXT,
    [SN_FIELD_NUMBER] = SN_OPTION_NUMBER, [SN_FIELD_CHOICE] = SN_OPTION_CHOICE, [SN_FIELD_FILE] = SN_OPTION_FILE,
    [SN_FIELD_FOLDER] = SN_OPTION_FILE};

typedef struct declaration {
    int kind;
    const char *name, *text, *cmd_arg;
    sn_text_list choices;
    double least, most;
    bool required;
} declaration;

static const sn_option declaration_options[] = {
    {.name = "type",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(declaration, kind),
     .choices = kind_names,
     .required = true,
     .help = "Checkbox, label, lineedit, number, choice, file or folder."},
    {.name = "name", .type = SN_OPTION_TEXT, .offset = offsetof(declaration, name)},
    {.name = "text", .type = SN_OPTION_TEXT, .offset = offsetof(declaration, text)},
    {.name = "cmd_arg", .type = SN_OPTION_TEXT, .offset = offsetof(declaration, cmd_arg)},
    {.name = "choices", .type = SN_OPTION_TEXTS, .offset = offsetof(declaration, choices)},
    {.name = "min", .type = SN_OPTION_NUMBER, .offset = offsetof(declaration, least)},
    {.name = "max", .type = SN_OPTION_NUMBER, .offset = offsetof(declaration, most)},
    {.name = "required", .type = SN_OPTION_FLAG, .offset = offsetof(declaration, required)},
};

static const char *const declaration_keys[] = {"type", "name", "text",     "cmd_arg", "choices",
                                               "min",  "max",  "required", "default"};

bool sn_field_is_path(const sn_field *field) {
    return field->kind == SN_FIELD_FILE || field->kind == SN_FIELD_FOLDER;
}

static const char *value_of(sn_arena *arena, const sn_option *option, sn_form_slot slot) {
    sn_buffer number = {.arena = arena};
    switch (option->type) {
    case SN_OPTION_FLAG: return slot.flag ? "true" : "false";
    case SN_OPTION_CHOICE: return slot.choice == SN_NONE ? NULL : option->choices[slot.choice];
    case SN_OPTION_NUMBER:
        sn_buffer_add_double(&number, slot.number);
        return isnan(slot.number) ? NULL : sn_buffer_text(&number);
    default: return slot.text && *slot.text ? slot.text : NULL;
    }
}

static bool read_default(sn_arena *arena, const json_t *entry, sn_option option, const char **out, sn_error *err) {
    json_t *given = json_object_get(entry, "default"), *values = sn_json_own(arena, json_object());
    bool is_binary = json_is_integer(given) && (json_integer_value(given) == 0 || json_integer_value(given) == 1);
    if (option.type == SN_OPTION_FLAG && is_binary) given = json_boolean(json_integer_value(given));
    if (!json_is_string(given) || json_string_length(given) > 0) json_object_set(values, "default", given);
    option.name = "default";
    option.offset = 0;
    option.required = false;
    sn_form_slot slot;
    if (!sn_options_bind(arena, (sn_option_group){&option, 1}, &(sn_arguments){values}, &slot, err)) return false;
    *out = value_of(arena, &option, slot);
    return true;
}

static bool check_word(const char *word, sn_error *err) {
    return (*word && *word != '-' && !strpbrk(word, " \t\r\n={}.,\"")) ||
           sn_fail(err, SN_ERR_INPUT, "\"%s\" cannot name an option; use letters, digits, - and _", word);
}

static bool check_declaration(const sn_form *form, const declaration *given, const char *name, const char *flag,
                              sn_error *err) {
    if (!name) return sn_fail(err, SN_ERR_INPUT, "it needs a \"name\" or a \"cmd_arg\"");
    if (!check_word(name, err) || !check_word(flag, err)) return false;
    for (int i = 0; i < form->fields.count; i++) {
        if (sn_text_equal(form->fields.items[i].name, name))
            return sn_fail(err, SN_ERR_INPUT, "an earlier option is called \"%s\" too", name);
        if (sn_text_equal(form->options.items[i].name, flag))
            return sn_fail(err, SN_ERR_INPUT, "an earlier option has the flag --%s too", flag);
    }
    if ((given->kind == SN_FIELD_CHOICE) != (given->choices.count > 0))
        return sn_fail(err, SN_ERR_INPUT, "a choice needs a list of \"choices\", and no other type takes one");
    if (given->kind != SN_FIELD_NUMBER && !(isnan(given->least) && isnan(given->most)))
        return sn_fail(err, SN_ERR_INPUT, "only a number takes \"min\" and \"max\"");
    return !(given->least >= given->most) || sn_fail(err, SN_ERR_INPUT, "\"min\" must be less than \"max\"");
}

static bool add_field(sn_arena *arena, sn_form *form, const json_t *entry, declaration given, const char *folder,
                      sn_error *err) {
    const char *flag = given.cmd_arg ? given.cmd_arg + strspn(given.cmd_arg, "-") : given.name;
    sn_field field = {(sn_field_kind)given.kind, given.name ? given.name : flag, given.text, given.cmd_arg};
    if (!check_declaration(form, &given, field.name, flag, err)) return false;
    if (!field.text || !*field.text) field.text = field.name;
    SN_PUSH(arena, given.choices, NULL);
    sn_option option = {.name = flag,
                        .type = option_types[field.kind],
                        .may_be_folder = field.kind == SN_FIELD_FOLDER,
                        .offset = (size_t)form->fields.count * sizeof(sn_form_slot),
                        .help = field.text,
                        .unit = field.kind == SN_FIELD_FOLDER ? "folder" : NULL,
                        .choices = field.kind == SN_FIELD_CHOICE ? given.choices.items : NULL};
    if (!isnan(given.least) || !isnan(given.most)) {
        option.least = isnan(given.least) ? -INFINITY : given.least;
        option.most = isnan(given.most) ? INFINITY : given.most;
    }
    if (!read_default(arena, entry, option, &field.initial, err)) return false;
    if (field.initial && sn_field_is_path(&field)) field.initial = sn_path_normalize(arena, field.initial);
    option.initial =
        field.initial && sn_field_is_path(&field) ? sn_path_join(arena, folder, field.initial) : field.initial;
    option.required = given.required && !field.initial;
    SN_PUSH(arena, form->fields, field);
    SN_PUSH(arena, form->options, option);
    return true;
}

static const char *without_colon(sn_arena *arena, const char *label) {
    return label && sn_text_ends_with_folded(label, ":") ? sn_text_copy(arena, label, strlen(label) - 1) : label;
}

bool sn_form_read(sn_arena *arena, const json_t *declared, const char *folder, sn_form *out, sn_error *err) {
    *out = (sn_form){.declared = declared};
    if (declared && !json_is_array(declared))
        return sn_fail(err, SN_ERR_INPUT,
                       "\"options\" must be a list, such as [{\"type\": \"checkbox\", \"cmd_arg\": \"--debug\"}]");
    if (json_array_size(declared) > SN_MAX_DECLARED_OPTIONS)
        return sn_fail(err, SN_ERR_LIMIT, "it has more than %d options", SN_MAX_DECLARED_OPTIONS);
    const char *label = NULL;
    for (size_t i = 0; i < json_array_size(declared); i++) {
        const json_t *entry = json_array_get(declared, i);
        declaration given;
        if (!sn_json_check_keys(arena, entry, declaration_keys, SN_COUNT(declaration_keys), err) ||
            !sn_options_bind(arena, (sn_option_group){declaration_options, SN_COUNT(declaration_options)},
                             &(sn_arguments){entry}, &given, err))
            return sn_fail_in(err, "option %zu", i + 1);
        if (!given.text) given.text = without_colon(arena, label);
        label = given.kind == SN_FIELD_LABEL ? given.text : NULL;
        if (given.kind != SN_FIELD_LABEL && !add_field(arena, out, entry, given, folder, err))
            return sn_fail_in(err, "option %zu", i + 1);
    }
    return true;
}

const char **sn_form_values(sn_arena *arena, const sn_form *form, const sn_form_slot *slots) {
    const char **values = SN_ARRAY(arena, const char *, form->fields.count);
    for (int i = 0; i < form->fields.count; i++)
        values[i] = value_of(arena, &form->options.items[i], slots[i]);
    return values;
}

void sn_form_add_arguments(sn_arena *arena, const sn_form *form, const char *const *values, sn_text_list *words) {
    for (int i = 0; i < form->fields.count; i++) {
        const sn_field *field = &form->fields.items[i];
        const char *value = values[i];
        if (!field->cmd_arg || !value) continue;
        const char *whole = sn_field_is_path(field) ? sn_file_destination(arena, value) : NULL;
        if (field->kind == SN_FIELD_CHECKBOX) {
            if (sn_text_equal(value, "true")) SN_PUSH(arena, *words, field->cmd_arg);
        } else if (!whole && *value == '-') { /* as a word of its own, the script would take it for a flag */
            SN_PUSH(arena, *words, sn_text_format(arena, "%s=%s", field->cmd_arg, value));
        } else {
            SN_PUSH(arena, *words, field->cmd_arg);
            SN_PUSH(arena, *words, whole ? whole : value);
        }
    }
}

static json_t *field_to_json(sn_arena *arena, const sn_field *field, const sn_option *option) {
    json_t *entry = json_pack("{ss ss ss ss so so sb}", "type", kind_names[field->kind], "name", field->name, "flag",
                              option->name, "text", field->text, "cmd_arg", sn_json_text(field->cmd_arg), "default",
                              sn_option_default(arena, option), "required", option->required);
    if (option->least < option->most) {
        json_object_set_new(entry, "min", sn_json_number(option->least));
        json_object_set_new(entry, "max", sn_json_number(option->most));
    }
    if (option->choices) json_object_set_new(entry, "choices", json_array());
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        json_array_append_new(json_object_get(entry, "choices"), sn_json_text(*choice));
    return entry;
}

json_t *sn_form_to_json(sn_arena *arena, const sn_form *form) {
    json_t *list = json_array();
    int field = 0;
    for (size_t i = 0; i < json_array_size(form->declared); i++) {
        const json_t *entry = json_array_get(form->declared, i);
        const char *label = json_string_value(json_object_get(entry, "text"));
        if (sn_text_equal_folded(json_string_value(json_object_get(entry, "type")), kind_names[SN_FIELD_LABEL])) {
            json_array_append_new(list, json_pack("{ss ss}", "type", "label", "text", label ? label : ""));
        } else {
            json_array_append_new(list, field_to_json(arena, &form->fields.items[field], &form->options.items[field]));
            field++;
        }
    }
    return list;
}
