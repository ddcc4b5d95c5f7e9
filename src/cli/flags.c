#include "cli/flags.h"

#include "base/text.h"
#include "batch/project/recipe_source.h"

#include <string.h>

typedef struct flag_reader {
    sn_call *call;
    json_t *values;
    char *const *words;
    int count, next;
} flag_reader;

bool sn_flags_ask_for_help(char *const *words, int count) {
    for (int i = 0; i < count && !sn_text_equal(words[i], "--"); i++)
        if (sn_text_equal(words[i], "--help") || sn_text_equal(words[i], "-h")) return true;
    return false;
}

static bool refuse_flag(const sn_call *call, const char *flag, sn_error *err) {
    sn_text_list names = sn_options_names(call->arena, &call->command->groups);
    int nearest = sn_text_nearest(flag + strspn(flag, "-"), names.items, names.count);
    const char *suggestion =
        nearest == SN_NONE ? "" : sn_text_format(call->arena, "; did you mean --%s?", names.items[nearest]);
    return sn_fail(err, SN_ERR_USAGE, "%s has no option %s%s", call->command->about->name, flag, suggestion);
}

static const sn_option *find_flag(const sn_option_groups *groups, const char *flag) {
    if (sn_text_equal(flag, "-o")) return sn_options_find(groups, "output");
    return sn_text_starts_with(flag, "--") ? sn_options_find(groups, flag + strlen("--")) : NULL;
}

/* A program that passes a recipe's options on cannot know which of them share a name with the command's own. */
static const sn_option *find_recipe_flag(const sn_command *command, const char *flag) {
    if (!command->recipe || !sn_text_starts_with(flag, "--recipe-")) return NULL;
    const sn_form *form = &command->recipe->form;
    for (int i = 0; i < form->options.count; i++)
        if (sn_text_equal(form->options.items[i].name, flag + strlen("--recipe-")))
            return &SN_LAST(command->groups)->options[i];
    return NULL;
}

const sn_option *sn_flags_find(const sn_command *command, const char *flag) {
    const sn_option *option = find_flag(&command->groups, flag);
    return option ? option : find_recipe_flag(command, flag);
}

static const sn_option *find_negated_switch(const sn_option_groups *groups, const char *flag) {
    const sn_option *option =
        sn_text_starts_with(flag, "--no-") ? sn_options_find(groups, flag + strlen("--no-")) : NULL;
    return option && option->type == SN_OPTION_FLAG ? option : NULL;
}

/* A value may start with one dash, as a negative number does, but a forgotten one must not swallow the next flag. */
static const char *take_value(flag_reader *reader) {
    if (reader->next == reader->count) return NULL;
    const char *word = reader->words[reader->next++];
    return sn_text_starts_with(word, "--") || sn_text_equal(word, "-o") ? NULL : word;
}

/* False if the option holds one value and has it already. A path need not be valid UTF-8. */
static bool add_value(json_t *values, const sn_option *option, const char *text) {
    json_t *earlier = json_object_get(values, option->name);
    if (!sn_option_is_list(option))
        return !earlier && !json_object_set_new(values, option->name, json_string_nocheck(text));
    if (!earlier) json_object_set_new(values, option->name, json_array());
    json_array_append_new(json_object_get(values, option->name), json_string_nocheck(text));
    return true;
}

static bool read_flag(flag_reader *reader, const char *word, sn_error *err) {
    const sn_option_groups *groups = &reader->call->command->groups;
    size_t length = strcspn(word, "=");
    const char *flag = sn_text_copy(reader->call->arena, word, length);
    const char *value = word[length] ? word + length + 1 : NULL;
    const sn_option *option = sn_flags_find(reader->call->command, flag);
    if (!option && !value) {
        option = find_negated_switch(groups, flag);
        value = "false";
    }
    if (!option) return refuse_flag(reader->call, flag, err);
    if (!value) value = option->type == SN_OPTION_FLAG ? "true" : take_value(reader);
    if (!value) return sn_fail(err, SN_ERR_USAGE, "%s needs a value", flag);
    return add_value(reader->values, option, value) || sn_fail(err, SN_ERR_USAGE, "%s is given twice", flag);
}

static bool read_operand(flag_reader *reader, const char *word, sn_error *err) {
    sn_call *call = reader->call;
    if (!call->command->operand)
        return sn_fail(err, SN_ERR_USAGE, "%s takes only options, but was given \"%s\"", call->command->about->name,
                       word);
    const sn_option *further = sn_options_positional(&call->command->groups);
    if (call->operand && further)
        return add_value(reader->values, further, word) ||
               sn_fail(err, SN_ERR_USAGE, "%s takes two files, but was also given \"%s\"", call->command->about->name,
                       word);
    if (call->operand && call->command->operand_is_name) {
        call->operand = sn_text_format(call->arena, "%s %s", call->operand, word);
        return true;
    }
    if (call->operand)
        return sn_fail(err, SN_ERR_USAGE, "%s takes one %s, but was given both \"%s\" and \"%s\"",
                       call->command->about->name, call->command->operand, call->operand, word);
    call->operand = word;
    return true;
}

bool sn_flags_parse(sn_arena *arena, const sn_command *command, char *const *words, int count, sn_call *out,
                    sn_error *err) {
    flag_reader reader = {out, sn_json_own(arena, json_object()), words, count};
    *out = (sn_call){arena, command, .arguments = {.values = reader.values, .are_flags = true}};
    bool flags_ended = false;
    while (reader.next < count) {
        const char *word = words[reader.next++];
        bool is_flag = !flags_ended && word[0] == '-' && word[1];
        if (is_flag && sn_text_equal(word, "--"))
            flags_ended = true;
        else if (!(is_flag ? read_flag(&reader, word, err) : read_operand(&reader, word, err)))
            return false;
    }
    if ((out->operand && *out->operand) || command->operand_optional) return true;
    return sn_fail(err, SN_ERR_USAGE, "%s needs a %s", command->about->name, command->operand);
}
