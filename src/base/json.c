#include "base/json.h"

#include "base/limits.h"
#include "base/list.h"
#include "base/number.h"
#include "base/platform.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KEYS_LISTED = 12 };

/* What jansson takes on a 64-bit machine, rounded up. Every value pays the first. */
enum { VALUE_COST = 64, KEY_COST = 112, LIST_COST = 96, OBJECT_COST = 192 };

/* The parser is the one caller of jansson that sees an allocation fail. */
static SN_THREAD_LOCAL bool is_parsing, parser_lacked_memory;

static void *allocate_or_exit(size_t size) {
    void *memory = malloc(size);
    if (memory) return memory;
    parser_lacked_memory = true;
    if (is_parsing) return NULL;
    fputs("sinew: out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

void sn_json_exit_without_memory(void) {
    json_set_alloc_funcs(allocate_or_exit, free);
}

static void release_value(void *value) {
    json_decref(value);
}

json_t *sn_json_own(sn_arena *arena, json_t *value) {
    if (value) sn_arena_defer(arena, release_value, value);
    return value;
}

/* The end of the string or number at `text`, or else of its first byte. */
static const char *token_end(const char *text, const char *end) {
    if (*text == '"') {
        for (text++; text < end && *text != '"'; text++)
            if (*text == '\\' && text + 1 < end) text++;
        return text < end ? text + 1 : end;
    }
    const char *stop = text;
    while (stop < end && (sn_ascii_is_digit(*stop) || (*stop && strchr("+-.eE", *stop))))
        stop++;
    return stop > text ? stop : text + 1;
}

static bool is_huge_integer(const char *text, const char *end) {
    const char *digits = text + (*text == '-');
    for (const char *digit = digits; digit < end; digit++)
        if (!sn_ascii_is_digit(*digit)) return false;
    int64_t value;
    return digits < end && !sn_parse_int64(text, end, &value);
}

/* jansson refuses an integer past 64 bits, which JSON allows. With an exponent it reads as a real. */
static sn_bytes with_huge_integers_as_reals(sn_arena *arena, sn_bytes text) {
    sn_buffer out = {.arena = arena};
    const char *token = (const char *)text.data, *end = token + text.size;
    while (token < end) {
        const char *stop = token_end(token, end);
        sn_buffer_add(&out, token, (size_t)(stop - token));
        if (is_huge_integer(token, stop)) sn_buffer_add_text(&out, "e0");
        token = stop;
    }
    return sn_buffer_bytes(&out);
}

/* A few bytes of text can take hundreds in jansson, so the text is measured before it is parsed. */
static bool admit(sn_arena *arena, sn_bytes text, sn_error *err) {
    size_t values = 1, cost = text.size;
    int64_t depth = 0;
    const char *at = (const char *)text.data, *end = at + text.size;
    for (; at < end; at = *at == '"' ? token_end(at, end) : at + 1) {
        bool opens = *at == '[' || *at == '{';
        values += opens || *at == ',';
        depth += opens - (*at == ']' || *at == '}');
        cost += *at == ':' ? KEY_COST : *at == '[' ? LIST_COST : *at == '{' ? OBJECT_COST : 0;
        if (depth > SN_MAX_JSON_DEPTH)
            return sn_fail(err, SN_ERR_LIMIT, "its JSON nests more than %d deep", SN_MAX_JSON_DEPTH);
        if (values > SN_MAX_JSON_VALUES)
            return sn_fail(err, SN_ERR_LIMIT, "its JSON has more than %d values", SN_MAX_JSON_VALUES);
    }
    sn_arena_charge(arena, cost + values * VALUE_COST);
    return true;
}

static json_t *load(sn_arena *arena, sn_bytes text, json_error_t *problem) {
    size_t flags = JSON_REJECT_DUPLICATES | JSON_DECODE_ANY | JSON_ALLOW_NUL;
    is_parsing = true;
    parser_lacked_memory = false;
    json_t *value = json_loadb(text.size ? (const char *)text.data : "", text.size, flags, problem);
    is_parsing = false;
    sn_json_own(arena, value);
    return parser_lacked_memory ? NULL : value;
}

json_t *sn_json_parse(sn_arena *arena, sn_bytes text, sn_error *err) {
    json_error_t problem;
    text = sn_text_decode(arena, text);
    if (text.size > 0 && !admit(arena, text, err)) return NULL;
    json_t *value = load(arena, text, &problem);
    if (!value && !parser_lacked_memory && json_error_code(&problem) == json_error_numeric_overflow)
        value = load(arena, with_huge_integers_as_reals(arena, text), &problem);
    if (parser_lacked_memory)
        sn_error_set(err, SN_ERR_LIMIT, "out of memory: its JSON needs more than the system allows");
    else if (!value)
        sn_error_set(err, SN_ERR_INPUT, "line %d, column %d: not valid JSON: %s", SN_MAX(problem.line, 1),
                     SN_MAX(problem.column, 1), sn_text_printable(arena, problem.text));
    return value;
}

typedef struct text_repair {
    sn_arena *arena;
    const char *text;
    json_t *value;
} text_repair;

static bool make_valid_text(void *context, sn_error *err) {
    (void)err;
    text_repair *repair = context;
    repair->value = json_string(sn_text_valid(repair->arena, repair->text));
    return true;
}

json_t *sn_json_text(const char *text) {
    if (!text) return json_null();
    json_t *value = json_string(text);
    if (value) return value;
    text_repair repair = {.arena = sn_arena_root(SN_MAX_MEMORY), .text = text};
    sn_error ignored;
    if (repair.arena) sn_arena_guard(repair.arena, make_valid_text, &repair, &ignored);
    sn_arena_free(repair.arena);
    return repair.value;
}

json_t *sn_json_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *sn_json_numbers(const double *values, int count) {
    json_t *array = json_array();
    for (int index = 0; index < count; index++)
        json_array_append_new(array, sn_json_number(values[index]));
    return array;
}

static bool is_known(const char *key, const char *const *known, int count) {
    for (int index = 0; index < count; index++)
        if (sn_text_equal(key, known[index])) return true;
    return false;
}

bool sn_json_check_keys(sn_arena *arena, const json_t *object, const char *const *known, int count, sn_error *err) {
    if (!json_is_object(object)) return sn_fail(err, SN_ERR_INPUT, "expected an object, in { and }");
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value) {
        if (is_known(key, known, count)) continue;
        const char *advice = sn_text_suggestion(arena, key, known, count);
        if (!*advice && count)
            advice = sn_text_format(arena, "; the keys are %s", sn_text_join(arena, known, count, MOST_KEYS_LISTED));
        return sn_fail(err, SN_ERR_INPUT, "unknown key \"%s\"%s", key, advice);
    }
    return true;
}

bool sn_json_check_version(const json_t *object, int newest, sn_error *err) {
    const json_t *stated = json_object_get(object, "version");
    double version = stated ? json_number_value(stated) : 1;
    if (version < 1 || version != floor(version))
        return sn_fail(err, SN_ERR_INPUT, "\"version\" must be a whole number from 1");
    if (version > newest)
        return sn_fail(err, SN_ERR_INPUT, "version %.0f is newer than this sinew reads (up to %d); update sinew",
                       version, newest);
    return true;
}
