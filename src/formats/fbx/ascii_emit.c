#include "formats/fbx/ascii.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/fbx/array.h"
#include "formats/fbx/ascii_schema.h"
#include "formats/fbx/schema.h"

enum { LINE_SIZE = 1000, MOST_SPACED_VALUES = 8, BASE64_PIECE_SIZE = 3 * 1024 };

typedef struct emitter {
    sn_buffer text;
    int version, parsed_version;
    int64_t key_version; /* of the last curve */
    const char *newline;
    sn_fbx_inflater inflater;
    sn_notes *notes;
    sn_error *err;
} emitter;

static void put(emitter *out, const char *text) {
    sn_buffer_add_text(&out->text, text);
}

static void start_line(emitter *out, int depth) {
    put(out, out->newline);
    sn_buffer_repeat(&out->text, '\t', (size_t)depth);
}

static void put_number(emitter *out, sn_fbx_value value) {
    if (value.type != 'D' && value.type != 'F')
        sn_buffer_add_int(&out->text, value.integer);
    else if (value.type == 'F')
        sn_buffer_add_float(&out->text, (float)value.number);
    else
        sn_buffer_add_double(&out->text, value.number);
}

/* Binary files hold truth as a letter or as 0 and 1. */
static void put_letter(emitter *out, int64_t code) {
    bool is_letter = (code >= 'A' && code <= 'Z') || (code >= 'a' && code <= 'z');
    sn_buffer_repeat(&out->text, (uint8_t)(is_letter ? code : code ? 'T' : 'F'), 1);
}

static void note_false_escape(emitter *out, sn_bytes text) {
    for (int i = 0; i < SN_FBX_ESCAPE_COUNT; i++)
        if (sn_bytes_start_with(text, sn_fbx_escapes[i].spelling))
            sn_notes_add(out->notes, SN_NOTE_DROPPED, "the text \"%s\", which is an escape in ASCII FBX",
                         sn_fbx_escapes[i].spelling);
}

static void put_escaped(emitter *out, sn_bytes text) {
    size_t start = out->text.size;
    for (size_t i = 0; i < text.size; i++) {
        char character = (char)text.data[i];
        if (character == '&') note_false_escape(out, (sn_bytes){text.data + i, text.size - i});
        if ((character == '{' || character == '}') && out->text.size - start > SN_FBX_LONGEST_BRACED_TEXT)
            sn_notes_add(out->notes, SN_NOTE_WARNING,
                         "a text is too long for Autodesk's ASCII reader; use --encoding binary");
        const char *spelling = sn_fbx_escaped(character);
        sn_buffer_add(&out->text, spelling ? spelling : &character, spelling ? strlen(spelling) : 1);
    }
}

static void put_text(emitter *out, sn_bytes text) {
    put(out, "\"");
    for (size_t end = text.size; end >= SN_FBX_CLASS_MARK_SIZE; end--) {
        if (memcmp(text.data + end - SN_FBX_CLASS_MARK_SIZE, SN_FBX_CLASS_MARK, SN_FBX_CLASS_MARK_SIZE) != 0) continue;
        put_escaped(out, (sn_bytes){text.data + end, text.size - end});
        put(out, "::");
        text.size = end - SN_FBX_CLASS_MARK_SIZE;
        end = text.size + 1;
    }
    put_escaped(out, text);
    put(out, "\"");
}

/* An embedded file starts with a comma, and other data does not. */
static void put_base64(emitter *out, sn_bytes name, sn_bytes bytes, int depth) {
    if (bytes.size == 0) put(out, "\"\"");
    for (size_t at = 0; at < bytes.size; at += BASE64_PIECE_SIZE) {
        if (at > 0 || sn_fbx_spells(name, "Content")) {
            put(out, ",");
            start_line(out, depth + 1);
        }
        put(out, "\"");
        sn_base64_encode(&out->text, (sn_bytes){bytes.data + at, SN_MIN(bytes.size - at, BASE64_PIECE_SIZE)});
        put(out, "\"");
    }
}

static bool fail_without_ascii_form(const emitter *out, sn_bytes name) {
    return sn_fail(out->err, SN_ERR_INPUT, "ASCII FBX cannot hold the record \"%.*s\" as it is; save it as binary",
                   (int)name.size, (const char *)name.data);
}

/* In ASCII an array's type goes by its name. */
static bool put_item(emitter *out, sn_fbx_value item, char read_type) {
    if (read_type != 'd' && read_type != 'f') {
        bool is_whole = (item.type != 'D' && item.type != 'F') || item.number == (double)item.integer;
        if (!is_whole || (read_type != 'l' && (item.integer < INT32_MIN || item.integer > UINT32_MAX))) return false;
        item.type = 'L';
    }
    put_number(out, item);
    return true;
}

static bool put_array(emitter *out, sn_bytes name, sn_fbx_value array, int depth) {
    const uint8_t *items = NULL;
    if (!sn_fbx_inflate(&out->inflater, array, &items, out->err)) return false;
    char type = array.type == 'f' && sn_fbx_spells_float_bits(name, out->key_version) ? 'i' : array.type;
    char read_type = sn_fbx_array_type(name);
    sn_buffer_format(&out->text, "*%d {", array.count);
    start_line(out, depth + 1);
    put(out, "a: ");
    size_t line_start = out->text.size, item_size = sn_fbx_type_size(type);
    for (int i = 0; i < array.count; i++) {
        if (i > 0) put(out, ",");
        if (out->text.size - line_start > LINE_SIZE) {
            start_line(out, 0);
            line_start = out->text.size;
        }
        if (!put_item(out, sn_fbx_load_number(type, items + (size_t)i * item_size), read_type))
            return fail_without_ascii_form(out, name);
    }
    start_line(out, depth);
    put(out, "}");
    return true;
}

static bool put_values(emitter *out, const sn_fbx_record *record, int depth) {
    sn_bytes rest = record->values;
    sn_fbx_value value;
    bool is_list = record->value_count > MOST_SPACED_VALUES;
    size_t line_start = out->text.size;
    for (int i = 0; sn_fbx_take_value(&rest, &value); i++) {
        if (is_list && out->text.size - line_start > LINE_SIZE) {
            start_line(out, depth);
            line_start = out->text.size;
        }
        put(out, i == 0 ? " " : is_list || value.type == 'C' ? "," : ", ");
        if (sn_fbx_is_array(value.type) && !put_array(out, record->name, value, depth)) return false;
        if (value.type == 'S')
            put_text(out, value.bytes);
        else if (value.type == 'R')
            put_base64(out, record->name, value.bytes, depth);
        else if (value.type == 'C')
            put_letter(out, value.integer);
        else if (sn_fbx_is_number(value.type))
            put_number(out, value);
    }
    return true;
}

static bool put_record(emitter *out, const sn_fbx_record *record, int depth) {
    if (sn_fbx_spells(record->name, "KeyVer")) out->key_version = sn_fbx_value_at(record, 0).integer;
    if (record->text.size > 0 && out->parsed_version == out->version) {
        sn_buffer_add(&out->text, record->text.data, record->text.size);
        return true;
    }
    if (!sn_fbx_has_ascii_form(out->text.arena, record)) return fail_without_ascii_form(out, record->name);
    start_line(out, depth);
    sn_buffer_add(&out->text, record->name.data, record->name.size);
    put(out, ":");
    if (!put_values(out, record, depth)) return false;
    if (!record->has_block && record->value_count > 0) return true;
    put(out, " {");
    for (int i = 0; i < record->children.count; i++)
        if (!put_record(out, record->children.items[i], depth + 1)) return false;
    start_line(out, depth);
    put(out, "}");
    return true;
}

/* New lines end as the kept ones do. */
static const char *newline_of(const sn_fbx_record *root) {
    for (int i = 0; i < root->children.count; i++) {
        sn_bytes text = root->children.items[i]->text;
        if (text.size > 0) return memchr(text.data, '\r', text.size) ? "\r\n" : "\n";
    }
    return "\n";
}

/* The SDK knows the format by the first comment. A first record that keeps its text may bring that along. */
static void put_heading(emitter *out, const sn_fbx_record *root) {
    sn_bytes first = root->children.count > 0 ? root->children.items[0]->text : (sn_bytes){0};
    if (out->parsed_version == out->version && sn_bytes_start_with(first, "; FBX")) return;
    sn_buffer_format(&out->text, "; FBX %d.%d.%d project file%s", out->version / 1000, out->version / 100 % 10,
                     out->version % 100, out->newline);
}

bool sn_fbx_emit_ascii(sn_arena *arena, const sn_fbx_tree *tree, int parsed_version, sn_notes *notes, sn_bytes *out,
                       sn_error *err) {
    emitter file = {.text = {.arena = arena},
                    .version = tree->version,
                    .parsed_version = parsed_version,
                    .key_version = SN_FBX_KEY_VERSION,
                    .newline = newline_of(tree->root),
                    .inflater = {.arena = arena},
                    .notes = notes,
                    .err = err};
    put_heading(&file, tree->root);
    for (int i = 0; i < tree->root->children.count; i++)
        if (!put_record(&file, tree->root->children.items[i], 0)) return false;
    start_line(&file, 0);
    *out = sn_buffer_bytes(&file.text);
    if (out->size > SN_MAX_FILE_SIZE)
        return sn_fail(err, SN_ERR_LIMIT, "the file would be larger than %zu MB; save it as binary",
                       SN_MAX_FILE_SIZE >> 20);
    return true;
}
