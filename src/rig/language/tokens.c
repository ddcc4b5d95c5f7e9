#include "rig/language/tokens.h"

#include "base/number.h"
#include "base/text.h"

#include <string.h>

/* Longer signs come before those that they start with. */
static const char *const SIGNS[] = {"..", "==", "!=", "<=", ">=", "+", "-", "*", "/", "%", "^", "<",
                                    ">",  "=",  ".",  ",",  ":",  "(", ")", "[", "]", "{", "}"};
static const char *const RESERVED[] = {"and", "else", "for", "if", "in", "not", "or", "then"};

static const char NO_BREAK_SPACE[] = "\xC2\xA0"; /* comes with pasted text */

typedef struct scanner {
    sn_arena *arena;
    const char *at, *end;
    sn_place place;
    int open_brackets;
    SN_LIST(sn_token) tokens;
    sn_error *err;
} scanner;

void sn_place_error(sn_place place, sn_error *err) {
    sn_error_locate(err, "line %d, column %d", place.line, place.column);
    if (!place.file->is_main) sn_error_locate(err, "%s", place.file->name);
}

static bool refuse(scanner *in, const char *cause) {
    sn_error_set(in->err, SN_ERR_INPUT, "%s", cause);
    sn_place_error(in->place, in->err);
    return false;
}

static void advance_to(scanner *in, const char *stop) {
    for (; in->at < stop; in->at++)
        in->place.column += ((unsigned char)*in->at & 0xC0) != 0x80;
}

static bool add(scanner *in, sn_token token, const char *stop) {
    token.place = in->place;
    SN_PUSH(in->arena, in->tokens, token);
    advance_to(in, stop);
    return true;
}

static bool is_letter(char letter) {
    return (sn_ascii_lower(letter) >= 'a' && sn_ascii_lower(letter) <= 'z') || letter == '_' ||
           (unsigned char)letter >= 0x80;
}

static bool is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

static bool scan_word(scanner *in) {
    const char *stop = in->at;
    while ((is_letter(*stop) || sn_ascii_is_digit(*stop)) && !sn_text_starts_with(stop, NO_BREAK_SPACE))
        stop++;
    sn_token token = {SN_TOKEN_WORD, .text = sn_text_copy(in->arena, in->at, (size_t)(stop - in->at))};
    for (int i = 0; i < SN_COUNT(RESERVED); i++)
        if (sn_text_equal(token.text, RESERVED[i])) token.kind = SN_TOKEN_SIGN;
    return add(in, token, stop);
}

static bool scan_number(scanner *in) {
    sn_token token = {SN_TOKEN_NUMBER};
    const char *stop = sn_parse_double(in->at, in->end, &token.number);
    if (!stop) return refuse(in, "this number is too large");
    if (stop[-1] == '.' && stop[0] == '.') stop--; /* the point of 1..5 is the range's */
    token.text = sn_text_copy(in->arena, in->at, (size_t)(stop - in->at));
    return add(in, token, stop);
}

static bool scan_text(scanner *in) {
    sn_buffer text = {.arena = in->arena};
    const char *at = in->at + 1;
    for (; *at != '"'; at++) {
        if (!*at || is_line_end(*at)) return refuse(in, "this text has no closing quote on its line");
        at += *at == '\\' && (at[1] == '"' || at[1] == '\\');
        sn_buffer_add(&text, at, 1);
    }
    return add(in, (sn_token){SN_TOKEN_TEXT, .text = sn_buffer_text(&text)}, at + 1);
}

static bool scan_sign(scanner *in) {
    for (int i = 0; i < SN_COUNT(SIGNS); i++) {
        if (!sn_text_starts_with(in->at, SIGNS[i])) continue;
        in->open_brackets += (strchr("([", *in->at) != NULL) - (strchr(")]", *in->at) != NULL);
        return add(in, (sn_token){SN_TOKEN_SIGN, .text = SIGNS[i]}, in->at + strlen(SIGNS[i]));
    }
    if (*in->at < ' ' || *in->at > '~') return refuse(in, "it is not text");
    return refuse(in, sn_text_format(in->arena, "the sign %c means nothing here%s", *in->at,
                                     *in->at == '\'' ? "; text goes in double quotes" : ""));
}

static void scan_line_end(scanner *in) {
    bool is_new_line = *in->at != ';';
    const char *stop = in->at + 1 + (in->at[0] == '\r' && in->at[1] == '\n');
    bool is_repeated = in->tokens.count == 0 || SN_LAST(in->tokens)->kind == SN_TOKEN_LINE_END;
    if (in->open_brackets <= 0 && !is_repeated) add(in, (sn_token){SN_TOKEN_LINE_END, .text = ""}, stop);
    advance_to(in, stop);
    if (is_new_line) in->place = (sn_place){in->place.file, in->place.line + 1, 1};
}

static bool scan(scanner *in) {
    char first = *in->at;
    if (first == ' ' || first == '\t' || first == '\f')
        advance_to(in, in->at + 1);
    else if (sn_text_starts_with(in->at, NO_BREAK_SPACE))
        advance_to(in, in->at + strlen(NO_BREAK_SPACE));
    else if (first == '#')
        advance_to(in, in->at + strcspn(in->at, "\r\n"));
    else if (is_line_end(first) || first == ';')
        scan_line_end(in);
    else if (is_letter(first))
        return scan_word(in);
    else if (sn_ascii_is_digit(first) || (first == '.' && sn_ascii_is_digit(in->at[1])))
        return scan_number(in);
    else
        return first == '"' ? scan_text(in) : scan_sign(in);
    return true;
}

const sn_token *sn_rig_tokens(sn_arena *arena, const sn_rig_file *file, sn_bytes text, sn_error *err) {
    scanner in = {arena, (const char *)text.data, (const char *)text.data + text.size, {file, 1, 1}, .err = err};
    while (in.at < in.end)
        if (!scan(&in)) return NULL;
    add(&in, (sn_token){SN_TOKEN_FILE_END, .text = ""}, in.end);
    return in.tokens.items;
}
