#include "engine/loading.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "engine/events_file.h"

#include <string.h>

typedef struct neighbourhood {
    sn_inputs *inputs;
    const char *document_path;
    SN_LIST(sn_bytes) contents; /* so that a picture which many materials name is held once */
    sn_map by_path;
} neighbourhood;

static bool read_input(sn_inputs *inputs, const char *path, const char *named_by, sn_bytes *out, sn_error *err) {
    sn_input input = {.named_by = named_by};
    bool found = sn_stamp_read(inputs->arena, sn_text_copy(inputs->arena, path, strlen(path)), out, &input.stamp, err);
    SN_PUSH(inputs->arena, inputs->list, input);
    return found;
}

bool sn_inputs_may_read(const sn_inputs *inputs, const char *path, sn_error *err) {
    return !inputs->fence.may_read || inputs->fence.may_read(inputs->fence.self, inputs->arena, path, err);
}

bool sn_load_file(sn_inputs *inputs, const char *path, bool required, sn_bytes *out, sn_error *err) {
    sn_error failure;
    sn_file_info info;
    *out = (sn_bytes){0};
    if (!sn_inputs_may_read(inputs, path, err)) return !required && !sn_file_stat(path, &info);
    if (read_input(inputs, path, NULL, out, &failure) || (!required && !sn_file_stat(path, &info))) return true;
    *err = failure;
    return false;
}

static bool links_out_of(sn_arena *arena, const char *folder, const char *path) {
    const char *target = sn_file_resolve(arena, path);
    if (!target) return false;
    const char *home = sn_file_resolve(arena, folder);
    return !home || !sn_path_under(home, target);
}

static bool read_neighbour(void *self, const char *relative_path, sn_bytes *out, sn_error *err) {
    neighbourhood *around = self;
    sn_arena *arena = around->inputs->arena;
    const char *folder = sn_path_folder(arena, around->document_path);
    const char *path = sn_path_join(arena, folder, relative_path);
    if (!sn_path_stays_inside(relative_path) || links_out_of(arena, folder, path))
        return sn_fail(err, SN_ERR_INPUT, "\"%s\" lies outside the file's folder; move it there", relative_path);
    int known = sn_map_get_text(&around->by_path, path);
    if (known != SN_NONE) {
        *out = around->contents.items[known]; /* NOLINT(*NullDereference): the map names only what is listed */
        return true;
    }
    if (!read_input(around->inputs, path, around->document_path, out, err)) return false;
    sn_map_put_text(arena, &around->by_path, SN_LAST(around->inputs->list)->stamp.path, around->contents.count);
    SN_PUSH(arena, around->contents, *out);
    return true;
}

bool sn_load_neighbour(sn_inputs *inputs, const char *owner, const char *relative_path, sn_bytes *out, sn_error *err) {
    return sn_inputs_may_read(inputs, owner, err) &&
           read_neighbour(&(neighbourhood){inputs, owner}, relative_path, out, err);
}

sn_document *sn_load_document(sn_inputs *inputs, const char *path, const sn_read_options *options, sn_notes *notes,
                              sn_error *err) {
    sn_bytes bytes;
    if (!sn_load_file(inputs, path, true, &bytes, err)) return NULL;
    neighbourhood around = {inputs, SN_LAST(inputs->list)->stamp.path};
    sn_document *document =
        sn_document_parse(inputs->arena, path, bytes, (sn_neighbours){&around, read_neighbour}, options, notes, err);
    return document && sn_events_file_load(inputs, document, notes, err) ? document : NULL;
}
