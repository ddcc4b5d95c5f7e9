#include "formats/bvh/scanner.h"

#include "base/number.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_WORD = 63,   /* no keyword or number with a comma is longer, and a message quotes no more */
    LARGEST_PLACE = 400, /* beyond the range of a double */
};

static bool is_punctuation(char letter) {
    return letter == '{' || letter == '}' || letter == ':';
}

sn_bvh_span sn_bvh_word_at(const sn_bvh_scanner *scanner, const char *at) {
    const char *start = sn_bvh_skip_space(at), *end = start;
    if (is_punctuation(*start)) return (sn_bvh_span){start, start + 1};
    while (end < scanner->text.end && !sn_bvh_is_space(*end) && !is_punctuation(*end))
        end++;
    return (sn_bvh_span){start, end};
}

/* Returns the length copied, which is less than that of a very long word. */
static size_t copy_word(char copy[LONGEST_WORD + 1], sn_bvh_span word) {
    size_t length = SN_MIN((size_t)(word.end - word.start), (size_t)LONGEST_WORD);
    memcpy(copy, word.start, length);
    copy[length] = '\0';
    return length;
}

bool sn_bvh_accept(sn_bvh_scanner *scanner, const char *keyword) {
    sn_bvh_span word = sn_bvh_word_at(scanner, scanner->at);
    char copy[LONGEST_WORD + 1];
    if (copy_word(copy, word) != strlen(keyword) || !sn_text_equal_folded(copy, keyword)) return false;
    scanner->at = word.end;
    return true;
}

bool sn_bvh_expect(sn_bvh_scanner *scanner, const char *keyword) {
    return sn_bvh_accept(scanner, keyword) ||
           sn_bvh_fail_expecting(scanner, sn_text_format(scanner->arena, "\"%s\"", keyword));
}

/* Exporters that follow the machine's locale write 0,5. */
static bool parse_with_comma(sn_bvh_span word, double *value) {
    char copy[LONGEST_WORD + 1];
    size_t length = copy_word(copy, word);
    char *comma = strchr(copy, ',');
    if (!comma || word.start + length != word.end) return false;
    *comma = '.';
    return sn_parse_double(copy, copy + length, value) == copy + length;
}

bool sn_bvh_scan_number(sn_bvh_scanner *scanner, double *value, sn_bvh_span *text) {
    sn_bvh_span word = sn_bvh_word_at(scanner, scanner->at);
    if (sn_parse_double(word.start, word.end, value) != word.end && !parse_with_comma(word, value))
        return sn_bvh_fail_expecting(scanner, "a number");
    scanner->at = word.end;
    if (text) *text = word;
    return true;
}

int sn_bvh_last_digit_place(sn_bvh_span number) {
    const char *at = number.start, *point = NULL;
    for (; at < number.end && *at != 'e' && *at != 'E'; at++)
        if (*at == '.' || *at == ',') point = at;
    int64_t exponent = 0;
    if (at < number.end) sn_parse_int64(at + 1, number.end, &exponent);
    double decimals = point ? (double)(at - point - 1) : 0;
    return (int)sn_clamp((double)exponent - decimals, -LARGEST_PLACE, LARGEST_PLACE);
}

/* Lines are counted only for an error, which keeps the count out of the loop over the numbers. */
static size_t line_of(const sn_bvh_scanner *scanner, const char *place) {
    size_t line = 1;
    for (const char *at = scanner->text.start; at < place; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    return line;
}

bool sn_bvh_fail_at(const sn_bvh_scanner *scanner, const char *at, const char *format, ...) {
    char message[sizeof scanner->err->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const char *printable = sn_text_printable(scanner->arena, sn_text_valid(scanner->arena, message));
    return sn_fail(scanner->err, SN_ERR_INPUT, "line %zu: %s", line_of(scanner, at), printable);
}

bool sn_bvh_fail_expecting(const sn_bvh_scanner *scanner, const char *wanted) {
    sn_bvh_span word = sn_bvh_word_at(scanner, scanner->at);
    if (word.end == scanner->text.end)
        return sn_bvh_fail_at(scanner, scanner->at, "the file is cut short: it ends where %s should follow", wanted);
    if (memchr(word.start, '\0', (size_t)(word.end - word.start)))
        return sn_bvh_fail_at(scanner, word.start, "expected %s, not a zero byte", wanted);
    char copy[LONGEST_WORD + 1];
    copy_word(copy, word);
    return sn_bvh_fail_at(scanner, word.start, "expected %s, not \"%s\"", wanted, copy);
}
