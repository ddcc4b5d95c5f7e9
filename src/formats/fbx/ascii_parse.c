#include "formats/fbx/ascii.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/fbx/ascii_schema.h"
#include "formats/fbx/record_edit.h"
#include "formats/fbx/schema.h"

#include <math.h>

enum { USUAL_VERSION = 7400, LARGEST_VERSION = 99999, MOST_NAME_SIZE = UINT8_MAX };

typedef struct parser {
    sn_arena *arena, *scratch;
    const char *start, *at, *end; /* a zero stands at the end, and no token takes it */
    int version;
    bool has_stated_version;
    int64_t key_version; /* of the last curve */
    sn_fbx_pending pending;
    SN_LIST(sn_fbx_value) values; /* of the record at hand */
    sn_buffer items;              /* of its array */
    sn_error *err;
} parser;

static bool fail(const parser *in, sn_status status, const char *cause) {
    int line = 1;
    for (const char *at = in->start; at < in->at; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    /* A file that is whole ends with a brace. */
    if (!memchr(in->at, '}', (size_t)(in->end - in->at)))
        return sn_fail(in->err, SN_ERR_INPUT, "the file is cut short: it ends in line %d", line);
    return sn_fail(in->err, status, "line %d: %s", line, cause);
}

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static void skip_blanks(parser *in) {
    while (is_space(*in->at) || *in->at == ';')
        in->at += *in->at == ';' ? strcspn(in->at, "\r\n") : 1;
}

/* Takes the mark if it comes next, and otherwise not even the blanks before it. */
static bool take_mark(parser *in, char mark) {
    const char *before = in->at;
    skip_blanks(in);
    bool found = *in->at == mark;
    in->at = found ? in->at + 1 : before;
    return found;
}

static sn_bytes take_word(parser *in) {
    const char *start = in->at;
    while (sn_fbx_is_word_part(*in->at))
        in->at++;
    return (sn_bytes){(const uint8_t *)start, (size_t)(in->at - start)};
}

static bool take_name(parser *in, sn_bytes *name) {
    skip_blanks(in);
    *name = take_word(in);
    return name->size > 0 && name->size <= MOST_NAME_SIZE && take_mark(in, ':');
}

/* C libraries spell these `nan`, `-nan(ind)`, `1.#QNAN`, `-1.#IND`, `inf` and `1.#INF`. */
static bool parse_not_finite(sn_bytes word, double *out) {
    bool negative = sn_bytes_start_with(word, "-");
    sn_bytes rest = {word.data + negative, word.size - negative};
    bool infinite = sn_fbx_spells(rest, "inf") || sn_bytes_start_with(rest, "1.#INF");
    *out = infinite ? (negative ? -INFINITY : INFINITY) : NAN;
    return infinite || sn_bytes_start_with(rest, "nan") || sn_bytes_start_with(rest, "1.#");
}

static bool take_number(parser *in, sn_fbx_value *out) {
    const char *start = in->at;
    int64_t integer = 0;
    double number = 0;
    const char *stop = sn_parse_int64(start, in->end, &integer);
    if (stop && !sn_fbx_is_word_part(*stop)) {
        *out = sn_fbx_long(integer);
        if (integer == 0 && *start == '-') out->number = -0.0;
    } else {
        stop = sn_parse_double(start, in->end, &number);
        if (!stop || sn_fbx_is_word_part(*stop)) {
            stop = parse_not_finite(take_word(in), &number) ? in->at : start;
        }
        *out = sn_fbx_double(number);
    }
    in->at = stop;
    return stop != start;
}

static sn_bytes unescape(sn_arena *arena, const char *text, size_t size) {
    if (!memchr(text, '&', size)) return (sn_bytes){(const uint8_t *)text, size};
    uint8_t *plain = SN_ARRAY_UNSET(arena, uint8_t, size);
    size_t count = 0;
    for (size_t i = 0; i < size; count++) {
        const sn_fbx_escape *escape = NULL;
        for (int k = 0; k < SN_FBX_ESCAPE_COUNT; k++)
            if (sn_text_starts_with(text + i, sn_fbx_escapes[k].spelling)) escape = &sn_fbx_escapes[k];
        plain[count] = (uint8_t)(escape ? escape->character : text[i]);
        i += escape ? strlen(escape->spelling) : 1;
    }
    return (sn_bytes){plain, count};
}

static bool parse_text(parser *in, sn_fbx_value *out) {
    const char *close = memchr(in->at, '"', (size_t)(in->end - in->at));
    if (!close) {
        in->at = in->end;
        return fail(in, SN_ERR_INPUT, "a quotation is not closed");
    }
    *out = (sn_fbx_value){.type = 'S', .bytes = unescape(in->scratch, in->at, (size_t)(close - in->at))};
    in->at = close + 1;
    return true;
}

static bool add_item(parser *in, char type, sn_fbx_value item) {
    if (type == 'd') {
        sn_buffer_add(&in->items, &item.number, sizeof(double));
    } else if (type == 'f') {
        sn_buffer_add(&in->items, &(float){(float)item.number}, sizeof(float));
    } else {
        /* Flags and the bits of floats may be written without a sign. */
        bool fits = type == 'l' || (item.integer >= INT32_MIN && item.integer <= UINT32_MAX);
        if (item.type != 'L' || !fits) return fail(in, SN_ERR_INPUT, "this array takes whole numbers of its size only");
        sn_buffer_add(&in->items, &item.integer, sn_fbx_type_size(type));
    }
    return true;
}

/* `*3 { a: 1,2,3 }`, from after the star. */
static bool parse_array(parser *in, sn_bytes name, sn_fbx_value *out) {
    sn_fbx_value stated, item;
    sn_bytes label;
    if (!take_number(in, &stated) || !take_mark(in, '{')) return fail(in, SN_ERR_INPUT, "expected an array");
    char type = sn_fbx_array_type(name);
    bool has_bits = sn_fbx_spells_float_bits(name, in->key_version);
    in->items.size = 0;
    bool is_closed = take_mark(in, '}');
    if (!is_closed && !take_name(in, &label)) return fail(in, SN_ERR_INPUT, "expected \"a:\"");
    int count = 0;
    for (; !is_closed && !take_mark(in, '}'); count++) {
        skip_blanks(in);
        if (count == SN_MAX_ARRAY_LENGTH) return fail(in, SN_ERR_LIMIT, "the array is too long");
        if (!take_number(in, &item)) return fail(in, SN_ERR_INPUT, "expected a number");
        if (!add_item(in, has_bits && item.type == 'L' ? 'i' : type, item)) return false;
        take_mark(in, ',');
    }
    if (count != stated.integer) return fail(in, SN_ERR_INPUT, "the array does not have its stated length");
    *out = sn_fbx_items(type, in->items.data, count);
    return true;
}

static bool parse_value(parser *in, sn_fbx_value *out) {
    if (take_mark(in, '"')) return parse_text(in, out);
    skip_blanks(in);
    if (take_number(in, out)) return true;
    sn_bytes word = take_word(in);
    if (word.size == 0) return fail(in, SN_ERR_INPUT, "expected a value");
    *out = word.size == 1 ? sn_fbx_char((char)word.data[0]) : (sn_fbx_value){.type = 'S', .bytes = word};
    return true;
}

/* A record may have no values at all, and then the next word is the name of another. */
static bool value_comes_next(parser *in) {
    const char *before = in->at;
    skip_blanks(in);
    bool comes = *in->at == '"' || (take_word(in).size > 0 && *in->at != ':');
    in->at = before;
    return comes;
}

static bool parse_values(parser *in, sn_bytes parent, sn_fbx_record *record) {
    sn_fbx_value value;
    in->values.count = 0;
    if (take_mark(in, '*')) {
        if (!parse_array(in, record->name, &value)) return false;
        sn_fbx_set_values(in->arena, record, (sn_fbx_values){&value, 1});
        return true;
    }
    take_mark(in, ','); /* embedded files start with one */
    for (bool more = value_comes_next(in); more; more = take_mark(in, ',') && value_comes_next(in)) {
        if (!parse_value(in, &value)) return false;
        SN_PUSH(in->scratch, in->values, value);
    }
    int count = sn_fbx_settle_types(in->scratch, parent, record->name, in->values.items, in->values.count);
    if (count == SN_NONE) return fail(in, SN_ERR_INPUT, "the embedded data is not base64");
    sn_fbx_set_values(in->arena, record, (sn_fbx_values){in->values.items, count});
    return true;
}

static bool parse_children(parser *in, sn_fbx_record *parent, int depth);

static bool parse_record(parser *in, sn_bytes parent, int depth) {
    const char *start = in->at;
    sn_fbx_record *record = SN_NEW(in->arena, sn_fbx_record);
    if (!take_name(in, &record->name)) return fail(in, SN_ERR_INPUT, "expected the name of a record and a colon");
    if (!parse_values(in, parent, record)) return false;
    record->has_block = take_mark(in, '{');
    if (record->has_block && !parse_children(in, record, depth + 1)) return false;
    record->text = (sn_bytes){(const uint8_t *)start, (size_t)(in->at - start)};
    if (!in->has_stated_version && depth == 1 && sn_fbx_spells(record->name, "FBXVersion") &&
        sn_fbx_spells(parent, "FBXHeaderExtension")) {
        in->version = (int)SN_MIN(SN_MAX(sn_fbx_value_at(record, 0).integer, 0), LARGEST_VERSION);
        in->has_stated_version = true;
    }
    if (sn_fbx_spells(record->name, "KeyVer")) in->key_version = sn_fbx_value_at(record, 0).integer;
    SN_PUSH(in->scratch, in->pending, record);
    return true;
}

static bool take_end_of_file(parser *in) {
    const char *before = in->at;
    skip_blanks(in);
    if (in->at == in->end) return true;
    in->at = before;
    return false;
}

static bool parse_children(parser *in, sn_fbx_record *parent, int depth) {
    if (depth > SN_MAX_RECORD_DEPTH)
        return fail(in, SN_ERR_LIMIT,
                    sn_text_format(in->scratch, "records nest more than %d deep", SN_MAX_RECORD_DEPTH));
    int first = in->pending.count;
    while (depth == 0 ? !take_end_of_file(in) : !take_mark(in, '}'))
        if (!parse_record(in, parent->name, depth)) return false;
    sn_fbx_close_record(in->arena, parent, &in->pending, first);
    return true;
}

/* Passes over a byte order mark, and over the zero after each letter of UTF-16. */
bool sn_fbx_is_ascii(sn_bytes bytes) {
    enum { HEAD_SIZE = 2048 };
    char head[HEAD_SIZE + 1];
    size_t size = 0;
    for (size_t i = 0; i < SN_MIN(bytes.size, HEAD_SIZE); i++)
        if (bytes.data[i] > 0 && bytes.data[i] <= INT8_MAX) head[size++] = (char)bytes.data[i];
    head[size] = 0;
    parser in = {.at = head + strspn(head, " \t\r\n")};
    if (sn_text_starts_with(in.at, "; FBX")) return true;
    skip_blanks(&in);
    return sn_text_starts_with(in.at, "FBXHeaderExtension");
}

/* The oldest files have their version only in the first comment: `; FBX 5.0.0 project file`. */
static int version_in_heading(const char *text) {
    static const char start[] = "; FBX ";
    if (!sn_text_starts_with(text, start)) return USUAL_VERSION;
    const char *digits = text + strlen(start);
    if (!sn_ascii_is_digit(digits[0]) || digits[1] != '.' || !sn_ascii_is_digit(digits[2])) return USUAL_VERSION;
    return (digits[0] - '0') * 1000 + (digits[2] - '0') * 100;
}

bool sn_fbx_parse_ascii(sn_arena *arena, sn_bytes bytes, sn_fbx_tree *out, sn_error *err) {
    sn_bytes decoded = sn_text_decode(arena, bytes);
    const char *text = (const char *)decoded.data;
    sn_arena *scratch = sn_arena_child(arena);
    parser in = {.arena = arena,
                 .scratch = scratch,
                 .start = text,
                 .at = text,
                 .end = text + decoded.size,
                 .version = version_in_heading(text),
                 .key_version = SN_FBX_KEY_VERSION,
                 .items = {.arena = scratch},
                 .err = err};
    sn_fbx_record *root = SN_NEW(arena, sn_fbx_record);
    bool parsed = parse_children(&in, root, 0);
    sn_arena_free(scratch);
    *out = (sn_fbx_tree){.root = root, .version = in.version};
    return parsed;
}
