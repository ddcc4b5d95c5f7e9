#include "op/options.h"

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "op/times.h"

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <string.h>

typedef union option_value {
    bool flag;
    int integer;
    double number;
    sn_numbers numbers;
    const char *text;
    sn_text_list texts;
    sn_time time;
    sn_range range;
} option_value;

static const size_t value_sizes[] = {
    [SN_OPTION_FLAG] = sizeof(bool),          [SN_OPTION_INT] = sizeof(int),
    [SN_OPTION_NUMBER] = sizeof(double),      [SN_OPTION_NUMBERS] = sizeof(sn_numbers),
    [SN_OPTION_TEXT] = sizeof(const char *),  [SN_OPTION_CHOICE] = sizeof(int),
    [SN_OPTION_FILE] = sizeof(const char *),  [SN_OPTION_TEXTS] = sizeof(sn_text_list),
    [SN_OPTION_FILES] = sizeof(sn_text_list), [SN_OPTION_TIME] = sizeof(sn_time),
    [SN_OPTION_RANGE] = sizeof(sn_range),
};

static bool names_files(const sn_option *option) {
    return option->type == SN_OPTION_FILE || option->type == SN_OPTION_FILES;
}

bool sn_option_is_list(const sn_option *option) {
    return option->type == SN_OPTION_TEXTS || option->type == SN_OPTION_FILES;
}

static bool has_range(const sn_option *option) {
    return option->least != 0 || option->most != 0;
}

static bool parse_flag(const char *text, bool *out) {
    *out = sn_text_equal_folded(text, "true");
    return *out || sn_text_equal_folded(text, "false");
}

static bool parse_number(const sn_option *option, const char *text, const char *end, double *out) {
    while (text < end && *text == ' ')
        text++;
    while (end > text && end[-1] == ' ')
        end--;
    if (sn_parse_double(text, end, out) != end) return false;
    return !has_range(option) || (*out >= option->least && *out <= option->most);
}

static bool parse_integer(const sn_option *option, const char *text, int *out) {
    double number = 0;
    if (!parse_number(option, text, strchr(text, 0), &number)) return false;
    if (number != floor(number) || fabs(number) > INT_MAX) return false;
    *out = (int)number;
    return true;
}

static bool parse_numbers(sn_arena *arena, const sn_option *option, const char *text, sn_numbers *out) {
    SN_LIST(double) numbers = {0};
    for (bool more = true; more;) {
        const char *end = text + strcspn(text, ",");
        double number = 0;
        if (!parse_number(option, text, end, &number)) return false;
        SN_PUSH(arena, numbers, number);
        more = *end == ',';
        text = end + 1;
    }
    *out = (sn_numbers){numbers.items, numbers.count};
    return true;
}

static bool parse_choice(const sn_option *option, const char *text, int *out) {
    for (*out = 0; option->choices[*out]; ++*out)
        if (sn_text_equal_folded(text, option->choices[*out])) return true;
    return false;
}

static bool parse_value(sn_arena *arena, const sn_option *option, const char *text, option_value *out) {
    switch (option->type) {
    case SN_OPTION_FLAG: return parse_flag(text, &out->flag);
    case SN_OPTION_INT: return parse_integer(option, text, &out->integer);
    case SN_OPTION_NUMBER: return parse_number(option, text, strchr(text, 0), &out->number);
    case SN_OPTION_NUMBERS: return parse_numbers(arena, option, text, &out->numbers);
    case SN_OPTION_CHOICE: return parse_choice(option, text, &out->integer);
    case SN_OPTION_TIME: return sn_time_parse(sn_text_copy(arena, text, strlen(text)), &out->time);
    case SN_OPTION_RANGE: return sn_range_parse(arena, sn_text_copy(arena, text, strlen(text)), &out->range);
    case SN_OPTION_TEXT:
    case SN_OPTION_FILE:
    case SN_OPTION_TEXTS:
    case SN_OPTION_FILES: break;
    }
    out->text = sn_text_copy(arena, text, strlen(text));
    return !names_files(option) || *text;
}

static option_value default_value(sn_arena *arena, const sn_option *option) {
    option_value value = {.range = {0}}; /* the largest */
    if (option->initial) {
        bool valid = parse_value(arena, option, option->initial, &value);
        assert(valid);
        (void)valid;
    } else if (option->type == SN_OPTION_INT || option->type == SN_OPTION_CHOICE) {
        value.integer = SN_NONE;
    } else if (option->type == SN_OPTION_NUMBER) {
        value.number = NAN;
    }
    return value;
}

/* Every value is read from text, so that flags and recipes cannot disagree. NULL if its type cannot serve. */
static const char *value_as_text(sn_arena *arena, const sn_option *option, const json_t *given) {
    if (json_is_string(given)) return json_string_value(given);
    if (option->type == SN_OPTION_TEXT || option->type == SN_OPTION_TEXTS || names_files(option)) return NULL;
    sn_buffer text = {.arena = arena};
    bool is_pair = option->type == SN_OPTION_RANGE && json_array_size(given) == 2;
    bool has_parts = is_pair || (option->type == SN_OPTION_NUMBERS && json_is_array(given));
    if (!has_parts) sn_json_write(&text, given, false);
    for (size_t i = 0; has_parts && i < json_array_size(given); i++) {
        const json_t *part = json_array_get(given, i);
        if (i > 0) sn_buffer_add_text(&text, is_pair ? ".." : ",");
        if (is_pair && json_is_string(part))
            sn_buffer_add_text(&text, json_string_value(part));
        else
            sn_json_write(&text, part, false);
    }
    return sn_buffer_text(&text);
}

static const char *expectation(sn_arena *arena, const sn_option *option) {
    static const char *const kinds[] = {
        [SN_OPTION_FLAG] = "true or false",
        [SN_OPTION_INT] = "a whole number",
        [SN_OPTION_NUMBER] = "a number",
        [SN_OPTION_NUMBERS] = "numbers with commas between them",
        [SN_OPTION_TEXT] = "text",
        [SN_OPTION_FILE] = "the path of a file",
        [SN_OPTION_TEXTS] = "text",
        [SN_OPTION_FILES] = "paths of files",
        [SN_OPTION_TIME] = "a time such as 12, 0.4s, 01:00:02:05 or end-5",
        [SN_OPTION_RANGE] = "a range such as 10..40, 0.5s..2s or start+5..end",
    };
    if (option->type == SN_OPTION_CHOICE) {
        sn_text_list choices = sn_option_choices(arena, option);
        return sn_text_format(arena, "one of %s", sn_text_join(arena, choices.items, choices.count, choices.count));
    }
    const char *range = sn_option_range(arena, option);
    return range ? sn_text_format(arena, "%s (%s)", kinds[option->type], range) : kinds[option->type];
}

static const char *spelled(sn_arena *arena, const sn_option *option, const sn_arguments *arguments) {
    if (arguments->are_flags && option->positional) return sn_option_operand(arena, option);
    return sn_text_format(arena, arguments->are_flags ? "--%s" : "\"%s\"", option->name);
}

static bool refuse_value(sn_arena *arena, const sn_option *option, const sn_arguments *arguments, const json_t *given,
                         sn_error *err) {
    sn_buffer shown = {.arena = arena};
    sn_json_write(&shown, given, false);
    sn_text_list choices = sn_option_choices(arena, option);
    const char *suggestion =
        json_is_string(given) ? sn_text_suggestion(arena, json_string_value(given), choices.items, choices.count) : "";
    return sn_fail(err, SN_ERR_USAGE, "%s takes %s, not %s%s", spelled(arena, option, arguments),
                   expectation(arena, option), sn_buffer_text(&shown), suggestion);
}

static bool bind_value(sn_arena *arena, const sn_option *option, const sn_arguments *arguments, const json_t *given,
                       option_value *out, sn_error *err) {
    const char *text = value_as_text(arena, option, given);
    if (!text || !parse_value(arena, option, text, out)) return refuse_value(arena, option, arguments, given, err);
    if (names_files(option) && arguments->folder)
        out->text = sn_path_join(arena, arguments->folder, sn_path_normalize(arena, text));
    return true;
}

static bool bind_list(sn_arena *arena, const sn_option *option, const sn_arguments *arguments, const json_t *given,
                      sn_text_list *out, sn_error *err) {
    size_t count = json_is_array(given) ? json_array_size(given) : 1;
    for (size_t i = 0; i < count; i++) {
        option_value item = {0};
        if (!bind_value(arena, option, arguments, json_is_array(given) ? json_array_get(given, i) : given, &item, err))
            return false;
        SN_PUSH(arena, *out, item.text);
    }
    return true;
}

static bool is_given(const sn_option *option, const json_t *given) {
    if (sn_option_is_list(option) && json_is_array(given)) return json_array_size(given) > 0;
    return given && !json_is_null(given);
}

static bool bind_option(sn_arena *arena, const sn_option *option, const sn_arguments *arguments, option_value *out,
                        sn_error *err) {
    const json_t *given = json_object_get(arguments->values, option->name);
    *out = default_value(arena, option);
    if (!is_given(option, given)) {
        if (!option->required) return true;
        return sn_fail(err, SN_ERR_USAGE, "%s is missing: %c%.*s", spelled(arena, option, arguments),
                       sn_ascii_lower(*option->help), (int)strcspn(option->help + 1, "."), option->help + 1);
    }
    if (sn_option_is_list(option)) return bind_list(arena, option, arguments, given, &out->texts, err);
    return bind_value(arena, option, arguments, given, out, err);
}

bool sn_options_bind(sn_arena *arena, sn_option_group group, const sn_arguments *arguments, void *out, sn_error *err) {
    for (int i = 0; i < group.count; i++) {
        const sn_option *option = &group.options[i];
        option_value value;
        if (!bind_option(arena, option, arguments, &value, err)) return false;
        memcpy((char *)out + option->offset, &value, value_sizes[option->type]);
    }
    return true;
}

sn_text_list sn_option_files(sn_arena *arena, const sn_option *option, const void *bound) {
    option_value value = {.texts = {0}};
    if (names_files(option)) memcpy(&value, (const char *)bound + option->offset, value_sizes[option->type]);
    if (option->type != SN_OPTION_FILE) return value.texts;
    sn_text_list one = {0};
    if (value.text) SN_PUSH(arena, one, value.text);
    return one;
}

const char *sn_option_operand(sn_arena *arena, const sn_option *option) {
    char *word = sn_text_format(arena, sn_option_is_list(option) ? "%s.." : "%s", option->name);
    for (char *letter = word; *letter; letter++)
        if (*letter >= 'a' && *letter <= 'z') *letter = (char)(*letter - 'a' + 'A');
    return word;
}

const sn_option *sn_options_positional(const sn_option_groups *groups) {
    for (int g = 0; g < groups->count; g++)
        for (int i = 0; i < groups->items[g].count; i++)
            if (groups->items[g].options[i].positional) return &groups->items[g].options[i];
    return NULL;
}

const sn_option *sn_options_find(const sn_option_groups *groups, const char *name) {
    for (int g = 0; g < groups->count; g++)
        for (int i = 0; i < groups->items[g].count; i++)
            if (sn_text_equal(groups->items[g].options[i].name, name)) return &groups->items[g].options[i];
    return NULL;
}

sn_text_list sn_options_names(sn_arena *arena, const sn_option_groups *groups) {
    sn_text_list names = {0};
    for (int g = 0; g < groups->count; g++)
        for (int i = 0; i < groups->items[g].count; i++)
            SN_PUSH(arena, names, groups->items[g].options[i].name);
    return names;
}

sn_text_list sn_option_choices(sn_arena *arena, const sn_option *option) {
    sn_text_list choices = {0};
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        SN_PUSH(arena, choices, *choice);
    return choices;
}

const char *sn_option_range(sn_arena *arena, const sn_option *option) {
    if (!has_range(option)) return NULL;
    sn_buffer text = {.arena = arena};
    sn_buffer_add_double(&text, option->least);
    sn_buffer_add_text(&text, isinf(option->most) ? " or more" : " to ");
    if (!isinf(option->most)) sn_buffer_add_double(&text, option->most);
    return sn_buffer_text(&text);
}

json_t *sn_option_default(sn_arena *arena, const sn_option *option) {
    option_value value = default_value(arena, option);
    if (option->type == SN_OPTION_FLAG) return json_boolean(value.flag);
    if (!option->initial) return json_null();
    switch (option->type) {
    case SN_OPTION_INT: return json_integer(value.integer);
    case SN_OPTION_NUMBER: return sn_json_number(value.number);
    case SN_OPTION_NUMBERS: return sn_json_numbers(value.numbers.values, value.numbers.count);
    default: return sn_json_text(option->initial);
    }
}

bool sn_run_op(sn_step *step, const sn_op *op, const json_t *values, sn_error *err) {
    void *bound = sn_alloc(step->arena, 1, op->options_size);
    return sn_options_bind(step->arena, (sn_option_group){op->options, op->option_count}, &(sn_arguments){values},
                           bound, err) &&
           op->run(step, bound, err);
}
