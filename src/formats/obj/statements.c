#include "formats/obj/statements.h"

#include "base/number.h"
#include "base/text.h"

#include <string.h>

enum { LONGEST_NUMBER_WITH_COMMA = 63 };

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

static const char *skip_blanks(const char *at) {
    while (is_blank(*at))
        at++;
    return at;
}

static const char *word_end(const char *at) {
    while (*at && !is_blank(*at))
        at++;
    return at;
}

sn_obj_statements sn_obj_statements_of(sn_arena *arena, sn_bytes file) {
    sn_bytes text = sn_text_decode(arena, file);
    const char *start = (const char *)text.data;
    return (sn_obj_statements){.arena = arena, .next = start, .end = start + text.size, .text.arena = arena};
}

/* Adds the next line to the statement, and returns whether it goes on in the line after. */
static bool add_line(sn_obj_statements *in) {
    const char *start = in->next, *stop = start;
    while (stop < in->end && *stop != '\n' && *stop != '\r')
        stop++;
    in->lacks_line_end = stop == in->end;
    in->next = in->lacks_line_end ? stop : stop + 1 + (*stop == '\r' && stop + 1 < in->end && stop[1] == '\n');
    in->lines_passed++;
    while (start < stop && is_blank(*start))
        start++;
    if (start < stop && *start == '#') return false;
    bool goes_on = false;
    for (; stop > start && (is_blank(stop[-1]) || (!goes_on && stop[-1] == '\\')); stop--)
        goes_on = goes_on || stop[-1] == '\\';
    if (stop > start && in->text.size > 0) sn_buffer_add_text(&in->text, " ");
    sn_buffer_add(&in->text, start, (size_t)(stop - start));
    return goes_on && in->next < in->end;
}

bool sn_obj_next(sn_obj_statements *in) {
    for (in->text.size = 0; in->text.size == 0;) {
        if (in->next == in->end) return false;
        in->line = in->lines_passed + 1;
        while (add_line(in)) {
        }
    }
    in->at = sn_buffer_text(&in->text);
    in->keyword = sn_obj_take_word(in);
    return true;
}

bool sn_obj_is(const sn_obj_statements *in, const char *keyword) {
    return sn_text_equal_folded(in->keyword, keyword);
}

bool sn_obj_is_any(const sn_obj_statements *in, const char *const *keywords) {
    for (; *keywords; keywords++)
        if (sn_obj_is(in, *keywords)) return true;
    return false;
}

const char *sn_obj_take_word(sn_obj_statements *in) {
    const char *word = in->at, *end = word_end(word);
    in->at = skip_blanks(end);
    in->text.data[end - (const char *)in->text.data] = '\0';
    return word;
}

/* Exporters that follow the machine's locale write 0,5. */
static bool parse_number(const char *word, const char *end, double *value) {
    if (sn_parse_double(word, end, value) == end) return true;
    char copy[LONGEST_NUMBER_WITH_COMMA];
    size_t length = (size_t)(end - word);
    const char *comma = memchr(word, ',', length);
    if (!comma || length > sizeof copy) return false;
    memcpy(copy, word, length);
    copy[comma - word] = '.';
    return sn_parse_double(copy, copy + length, value) == copy + length;
}

int sn_obj_take_numbers(sn_obj_statements *in, double *values, int most) {
    int count = 0;
    for (; count < most && sn_obj_has_word(in); count++) {
        const char *end = word_end(in->at);
        double value;
        if (!parse_number(in->at, end, &value)) break;
        values[count] = value;
        in->at = skip_blanks(end);
    }
    return count;
}

const char *sn_obj_take_name(sn_obj_statements *in) {
    const char *name = in->at;
    size_t length = strlen(name), quotes = length >= 2 && name[0] == '"' && name[length - 1] == '"';
    in->at += length;
    return sn_text_valid(in->arena, sn_text_copy(in->arena, name + quotes, length - 2 * quotes));
}

bool sn_obj_fail(const sn_obj_statements *in, sn_error *err, const char *format, ...) {
    sn_buffer message = {.arena = in->arena};
    va_list arguments;
    va_start(arguments, format);
    sn_buffer_format_list(&message, format, arguments);
    va_end(arguments);
    const char *text = sn_text_printable(in->arena, sn_text_valid(in->arena, sn_buffer_text(&message)));
    return sn_fail(err, SN_ERR_INPUT, "line %zu: %s%s", in->line, in->lacks_line_end ? "the file is cut short: " : "",
                   text);
}
