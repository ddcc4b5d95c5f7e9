#include "base/json.h"

#include "base/number.h"

#include <string.h>

enum {
    INDENT = 2,
    LONGEST_FLAT_LINE = 100,
    MOST_FLAT_NUMBERS = 16, /* a matrix stays on one line, however long its numbers */
};

typedef enum layout { COMPACT, ONE_LINE, INDENTED } layout;

typedef struct json_writer {
    sn_buffer *out;
    bool marks_reals;
} json_writer;

static void write_value(const json_writer *writer, const json_t *value, layout style, int depth);

static void write_real(const json_writer *writer, double value) {
    size_t start = writer->out->size;
    sn_buffer_add_double(writer->out, value);
    if (writer->marks_reals && !strpbrk(sn_buffer_text(writer->out) + start, ".e"))
        sn_buffer_add_text(writer->out, ".0");
}

static void write_escape(sn_buffer *out, char letter) {
    static const char escaped[] = "\"\\\b\f\n\r\t", codes[] = "\"\\bfnrt";
    const char *found = letter ? strchr(escaped, letter) : NULL;
    if (found)
        sn_buffer_format(out, "\\%c", codes[found - escaped]);
    else
        sn_buffer_format(out, "\\u%04x", (unsigned)letter);
}

static void write_string(sn_buffer *out, const char *text, size_t length) {
    sn_buffer_add_text(out, "\"");
    size_t written = 0;
    for (size_t at = 0; at < length; at++) {
        if ((unsigned char)text[at] >= ' ' && text[at] != '"' && text[at] != '\\') continue;
        sn_buffer_add(out, text + written, at - written);
        write_escape(out, text[at]);
        written = at + 1;
    }
    sn_buffer_add(out, text + written, length - written);
    sn_buffer_add_text(out, "\"");
}

static void start_line(sn_buffer *out, int depth) {
    sn_buffer_add_text(out, "\n");
    sn_buffer_repeat(out, ' ', (size_t)depth * INDENT);
}

static void start_member(sn_buffer *out, size_t index, layout style, int depth) {
    if (index) sn_buffer_add_text(out, style == ONE_LINE ? ", " : ",");
    if (style == INDENTED) start_line(out, depth);
}

static size_t member_count(const json_t *value) {
    return json_array_size(value) + json_object_size(value);
}

static void write_members(const json_writer *writer, const json_t *container, layout style, int depth) {
    sn_buffer *out = writer->out;
    size_t index = 0;
    const char *key;
    json_t *member;
    sn_buffer_add_text(out, json_is_array(container) ? "[" : "{");
    json_array_foreach (container, index, member) {
        start_member(out, index, style, depth + 1);
        write_value(writer, member, style, depth + 1);
    }
    json_object_foreach ((json_t *)container, key, member) {
        start_member(out, index++, style, depth + 1);
        write_string(out, key, strlen(key));
        sn_buffer_add_text(out, style == COMPACT ? ":" : ": ");
        write_value(writer, member, style, depth + 1);
    }
    if (style == INDENTED) start_line(out, depth);
    sn_buffer_add_text(out, json_is_array(container) ? "]" : "}");
}

static bool is_flat(const json_t *container) {
    size_t index;
    const char *key;
    json_t *member;
    json_array_foreach (container, index, member) {
        if (member_count(member)) return false;
    }
    json_object_foreach ((json_t *)container, key, member) {
        if (member_count(member)) return false;
    }
    return true;
}

/* Writes the container on one line if it is flat and that turns out short. */
static bool try_one_line(const json_writer *writer, const json_t *container) {
    sn_buffer *out = writer->out;
    if (member_count(container) > LONGEST_FLAT_LINE || !is_flat(container)) return false;
    size_t start = out->size;
    write_members(writer, container, ONE_LINE, 0);
    bool is_few_numbers = json_is_number(json_array_get(container, 0)) && member_count(container) <= MOST_FLAT_NUMBERS;
    if (is_few_numbers || out->size - start <= LONGEST_FLAT_LINE) return true;
    out->size = start;
    return false;
}

static void write_value(const json_writer *writer, const json_t *value, layout style, int depth) {
    sn_buffer *out = writer->out;
    switch (value ? json_typeof(value) : JSON_NULL) {
    case JSON_OBJECT:
    case JSON_ARRAY:
        if (style != INDENTED || !try_one_line(writer, value)) write_members(writer, value, style, depth);
        break;
    case JSON_STRING: write_string(out, json_string_value(value), json_string_length(value)); break;
    case JSON_INTEGER: sn_buffer_add_int(out, json_integer_value(value)); break;
    case JSON_REAL: write_real(writer, json_real_value(value)); break;
    case JSON_TRUE: sn_buffer_add_text(out, "true"); break;
    case JSON_FALSE: sn_buffer_add_text(out, "false"); break;
    case JSON_NULL: sn_buffer_add_text(out, "null"); break;
    }
}

static void write_text(const json_writer *writer, const json_t *value, bool indented) {
    write_value(writer, value, indented ? INDENTED : COMPACT, 0);
    if (indented) sn_buffer_add_text(writer->out, "\n");
}

void sn_json_write(sn_buffer *out, const json_t *value, bool indented) {
    write_text(&(json_writer){out, .marks_reals = false}, value, indented);
}

void sn_json_write_typed(sn_buffer *out, const json_t *value, bool indented) {
    write_text(&(json_writer){out, .marks_reals = true}, value, indented);
}
