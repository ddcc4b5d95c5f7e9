#include "batch/project/blanks.h"

#include "base/text.h"

#include <string.h>

void sn_blanks_add(sn_blanks *blanks, const char *name, const char *value) {
    SN_PUSH(blanks->arena, blanks->names, sn_text_format(blanks->arena, "{%s}", name));
    SN_PUSH(blanks->arena, blanks->values, value);
}

static int find_blank(const sn_blanks *blanks, const char *word) {
    for (int i = 0; i < blanks->names.count; i++)
        if (sn_text_equal(blanks->names.items[i], word)) return i;
    return SN_NONE;
}

static bool add_blank(const sn_blanks *blanks, const char *word, char next, sn_buffer *out, sn_error *err) {
    int blank = find_blank(blanks, word);
    const char *value = blank == SN_NONE ? word : blanks->values.items[blank];
    bool leaves_the_root = value && !*value && out->size == 0 && (next == '/' || next == '\\');
    if (!value || leaves_the_root)
        return sn_fail(err, SN_ERR_INPUT, "%s has no value; give one, or give it a default", word);
    int near = blank == SN_NONE ? sn_text_nearest(word, blanks->names.items, blanks->names.count) : SN_NONE;
    bool stands_for_itself = near != SN_NONE && sn_text_equal(blanks->names.items[near], blanks->values.items[near]);
    if (near != SN_NONE && !stands_for_itself)
        return sn_fail(err, SN_ERR_INPUT, "there is no %s; did you mean \"%s\"?", word, blanks->names.items[near]);
    sn_buffer_add_text(out, value);
    return true;
}

static json_t *fill_text(const sn_blanks *blanks, const char *text, sn_error *err) {
    int whole = find_blank(blanks, text);
    if (whole != SN_NONE && !(blanks->values.items[whole] && *blanks->values.items[whole])) return json_null();
    sn_buffer out = {.arena = blanks->arena};
    while (*text) {
        size_t length = 1 + strcspn(text + 1, "{}");
        bool is_blank = *text == '{' && text[length] == '}';
        length += is_blank;
        if (!is_blank) sn_buffer_add(&out, text, length);
        if (is_blank && !add_blank(blanks, sn_text_copy(blanks->arena, text, length), text[length], &out, err))
            return NULL;
        text += length;
    }
    return sn_json_own(blanks->arena, json_string_nocheck(sn_buffer_text(&out)));
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as SN_MAX_JSON_DEPTH */
json_t *sn_blanks_fill(const sn_blanks *blanks, const json_t *value, sn_error *err) {
    if (json_is_string(value)) return fill_text(blanks, json_string_value(value), err);
    if (!json_is_array(value) && !json_is_object(value)) return value ? (json_t *)value : json_null();
    json_t *copy = sn_json_own(blanks->arena, json_is_array(value) ? json_array() : json_object()), *member;
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_t *item = json_array_get(value, i), *filled = sn_blanks_fill(blanks, item, err);
        if (!filled) return NULL;
        if (!json_is_null(filled) || json_is_null(item)) json_array_append(copy, filled);
    }
    const char *key;
    json_object_foreach ((json_t *)value, key, member) {
        json_t *filled = sn_blanks_fill(blanks, member, err);
        if (!filled) {
            sn_error_locate(err, "\"%s\"", key);
            return NULL;
        }
        json_object_set(copy, key, filled);
    }
    return copy;
}
