#include "server/level_edits.h"

#include "base/path.h"
#include "base/text.h"
#include "setpiece/wizard/json_edit.h"

#include <string.h>

#define SPACES " \t\r\n"

enum { MOST_KEYS = 8 };

static const char *before_spaces(const char *at) {
    while (strchr(SPACES, at[-1]))
        at--;
    return at;
}

/* The member must be there, in an object. Two texts with different values for it first differ where its value is. */
static const char *without_member(sn_arena *arena, const char *original, const char *const *keys) {
    const char *text = sn_json_text_set(arena, original, keys, json_null(), SN_JSON_LAST), *value = text;
    for (const char *other = sn_json_text_set(arena, original, keys, json_true(), SN_JSON_LAST); *value == *other;
         other++)
        value++;
    const char *from = before_spaces(before_spaces(value) - 1) - 2, *to = value + strlen("null");
    while (*from != '"' || from[-1] == '\\')
        from--;
    const char *next = to + strspn(to, SPACES);
    if (*next == ',') {
        to = next + 1 + strspn(next + 1, SPACES);
    } else {
        from = before_spaces(from);
        if (from[-1] == ',')
            from--;
        else
            to = next;
    }
    return sn_text_format(arena, "%.*s%s", (int)(from - text), text, to);
}

static bool read_keys(const json_t *list, const char **keys, sn_error *err) {
    size_t count = json_array_size(list);
    bool are_sound = count > 0 && count <= MOST_KEYS;
    for (size_t i = 0; i < count && are_sound; i++) {
        keys[i] = json_string_value(json_array_get(list, i));
        are_sound = keys[i] != NULL;
    }
    return are_sound || sn_fail(err, SN_ERR_USAGE, "an edit's \"keys\" must be 1 to %d words", MOST_KEYS);
}

static bool edit_text(sn_arena *arena, sn_file *file, const char *const *keys, const json_t *value, sn_error *err) {
    sn_arena *scratch = sn_arena_child(arena);
    const json_t *was = sn_json_parse(scratch, file->content, err);
    if (!was) return false;
    if (!sn_bytes_start_with(file->content, "\xEF\xBB\xBF")) file->content = sn_text_decode(scratch, file->content);
    const char *text = (const char *)file->content.data;
    for (const char *const *key = keys; *key && was; key++) {
        if (!json_is_object(was)) return sn_fail(err, SN_ERR_INPUT, "what holds \"%s\" must be an object", *key);
        was = json_object_get(was, *key);
    }
    if (json_is_null(value) ? was != NULL : !json_equal(was, value)) {
        bool is_by_id = keys[1] && !keys[2];
        text = json_is_null(value)
                   ? without_member(scratch, text, keys)
                   : sn_json_text_set(scratch, text, keys, value, is_by_id ? SN_JSON_MERGEABLE : SN_JSON_LAST);
    }
    file->content = sn_bytes_of_text(sn_text_format(arena, "%s", text));
    sn_arena_free(scratch);
    return true;
}

static bool apply_edit(sn_draft *draft, const json_t *edit, sn_file_list *edited, sn_error *err) {
    sn_arena *arena = draft->step->arena;
    const char *path = json_string_value(json_object_get(edit, "file")), *keys[MOST_KEYS + 1] = {0};
    const json_t *value = json_object_get(edit, "value");
    if (!path || !value || !sn_text_ends_with_folded(path, ".json"))
        return sn_fail(err, SN_ERR_USAGE, "an edit needs a \"file\" that ends in .json, and a \"value\"");
    sn_file file = {sn_path_normalize(arena, path)};
    if (!read_keys(json_object_get(edit, "keys"), keys, err) || !sn_draft_read(draft, file.path, &file.content, err))
        return false;
    if (!file.content.data) file.content = sn_bytes_of_text("{}\n");
    if (!edit_text(arena, &file, keys, value, err)) return sn_fail_in(err, "%s", file.path);
    sn_draft_create(draft, file.path, (const char *)file.content.data);
    int place = 0;
    while (place < edited->count && !sn_text_equal(edited->items[place].path, file.path))
        place++;
    if (place == edited->count) SN_PUSH(arena, *edited, file);
    edited->items[place] = file;
    return true;
}

bool sn_draft_apply_edits(sn_draft *draft, const json_t *edits, sn_file_list *edited, sn_error *err) {
    if (!json_is_array(edits)) return sn_fail(err, SN_ERR_USAGE, "\"edits\" must be a list");
    for (size_t i = 0; i < json_array_size(edits); i++)
        if (!apply_edit(draft, json_array_get(edits, i), edited, err)) return false;
    return true;
}
