#include "setpiece/wizard/draft.h"

#include "base/path.h"
#include "base/relative_path.h"
#include "base/text.h"
#include "setpiece/wizard/json_edit.h"

#include <stdlib.h>

static sn_drafted_file *file_at(sn_draft *draft, const char *path) {
    sn_arena *arena = draft->step->arena;
    const char *key = sn_path_absolute(arena, path);
    if (sn_map_get_text(&draft->by_path, key) == SN_NONE) {
        sn_map_put_text(arena, &draft->by_path, key, draft->files.count);
        SN_PUSH(arena, draft->files, (sn_drafted_file){sn_path_normalize(arena, path)});
    }
    return &draft->files.items[sn_map_get_text(&draft->by_path, key)];
}

/* A file is read once, so that the text which is edited is the one that was checked. */
static bool read_drafted(void *self, const char *path, bool required, sn_bytes *out, sn_error *err) {
    sn_draft *draft = self;
    sn_drafted_file *file = file_at(draft, path);
    const sn_host *host = draft->step->host;
    if (!file->content.data && !host->read(host->self, path, required, &file->content, err)) return false;
    *out = file->content;
    return true;
}

static const struct sn_document *open_scene(void *self, const char *path, sn_error *err) {
    const sn_host *host = ((const sn_draft *)self)->step->host;
    return host->open(host->self, path, err);
}

static bool pass_progress(void *self, double done, sn_error *err) {
    const sn_host *host = ((const sn_draft *)self)->step->host;
    return host->progress(host->self, done, err);
}

sn_draft *sn_draft_new(sn_step *step) {
    sn_draft *draft = SN_NEW(step->arena, sn_draft);
    *draft = (sn_draft){step, {draft, open_scene, read_drafted, pass_progress}, *step};
    draft->reading.host = &draft->host;
    return draft;
}

bool sn_draft_read(sn_draft *draft, const char *path, sn_bytes *out, sn_error *err) {
    return read_drafted(draft, path, false, out, err);
}

static void begin_editing(sn_draft *draft, sn_drafted_file *file) {
    if (file->edits) return;
    file->edits = sn_json_own(draft->step->arena, json_array());
    SN_PUSH(draft->step->arena, draft->edited, (int)(file - draft->files.items));
}

void sn_draft_create(sn_draft *draft, const char *path, const char *text) {
    sn_drafted_file *file = file_at(draft, path);
    file->content = sn_bytes_of_text(text);
    file->is_new = true;
}

static json_t *member_at(json_t *value, const char *const *keys) {
    for (; *keys; keys++)
        value = json_is_array(value) && sn_ascii_is_digit(**keys) ? json_array_get(value, strtoul(*keys, NULL, 10))
                                                                  : json_object_get(value, *keys);
    return value;
}

bool sn_draft_set(sn_draft *draft, const char *path, const char *const *keys, json_t *value, sn_error *err) {
    sn_arena *arena = draft->step->arena;
    sn_json_own(arena, value);
    sn_bytes content;
    if (!read_drafted(draft, path, true, &content, err)) return false;
    sn_arena *scratch = sn_arena_child(arena);
    json_t *tree = sn_json_parse(scratch, content, err);
    if (!tree) return sn_fail_in(err, "%s", path);
    json_t *was = member_at(tree, keys);
    if (json_equal(was, value)) return true;

    sn_drafted_file *file = file_at(draft, path);
    if (!sn_bytes_start_with(content, "\xEF\xBB\xBF")) content = sn_text_decode(scratch, content);
    const char *text = sn_json_text_set(scratch, (const char *)content.data, keys, value,
                                        file->is_new ? SN_JSON_LAST : SN_JSON_MERGEABLE);
    if (!text || json_is_array(json_object_get(tree, keys[0])))
        return sn_fail(err, SN_ERR_INPUT, "%s: \"%s\" must map ids to objects", path, keys[0]);
    file->content = sn_bytes_of_text(sn_text_format(arena, "%s", text));
    json_t *way = json_array();
    for (; *keys; keys++)
        json_array_append_new(way, sn_json_text(*keys));
    begin_editing(draft, file);
    json_array_append_new(file->edits, json_pack("{so sO sO*}", "keys", way, "value", value, "was", was));
    sn_arena_free(scratch);
    return true;
}

bool sn_draft_read_level(sn_draft *draft, const char *path, sn_level *out, sn_error *err) {
    return sn_level_read(&draft->reading, path, false, out, err);
}

bool sn_draft_try_level(sn_draft *draft, const char *path, const char *const *keys, json_t *value, sn_level *out,
                        sn_error *err) {
    sn_drafted_file kept = *file_at(draft, path);
    int edited = draft->edited.count;
    file_at(draft, path)->edits = NULL;
    bool is_read =
        sn_draft_set(draft, path, keys, json_incref(value), err) && sn_draft_read_level(draft, path, out, err);
    *file_at(draft, path) = kept;
    draft->edited.count = edited;
    return is_read;
}

json_t *sn_draft_changes(const sn_draft *draft) {
    json_t *changes = json_array();
    for (int i = 0; i < draft->edited.count; i++) {
        const sn_drafted_file *file = &draft->files.items[draft->edited.items[i]];
        json_array_append_new(changes, json_pack("{so ss sO}", "file", sn_json_text(file->path), "action",
                                                 file->is_new ? "create" : "edit", "edits", file->edits));
    }
    return changes;
}

void sn_draft_save(const sn_draft *draft) {
    for (int i = 0; i < draft->edited.count; i++) {
        const sn_drafted_file *file = &draft->files.items[draft->edited.items[i]];
        SN_PUSH(draft->step->arena, draft->step->parts,
                (sn_saved_part){file->path, NULL, file->content, .may_replace_input = true});
    }
}
