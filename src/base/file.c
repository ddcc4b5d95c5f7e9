#include "base/file.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/platform.h"
#include "base/sort.h"
#include "base/temporary.h"
#include "base/text.h"

#include <string.h>

enum { CHUNK_BYTES = 1 << 16 };

/* Unlike path.h, any system but Windows takes a backslash as part of a name. */
static bool is_separator(char letter) {
    return letter == '/' || (SN_IS_WINDOWS && letter == '\\');
}

/* Of the folders among a path's first `length` bytes, with their last separator. */
static size_t folder_length(const char *path, size_t length) {
    while (length > 0 && !is_separator(path[length - 1]))
        length--;
    return length;
}

static const char *below(sn_arena *arena, const char *folder, const char *rest) {
    return sn_text_format(arena, "%s%s%s", folder, is_separator(folder[strlen(folder) - 1]) ? "" : "/", rest);
}

static bool require_regular(const char *path, const sn_file_status *status, sn_error *err) {
    return status->is_regular || sn_fail(err, SN_ERR_FILE, "%s: is a %s, not a file", path,
                                         status->info.is_folder ? "folder" : "pipe, socket or device");
}

bool sn_file_stat(const char *path, sn_file_info *out) {
    sn_file_status status;
    if (!sn_file_status_of(path, &status)) return false;
    *out = status.info;
    out->serial = (int64_t)(status.number[0] ^ status.number[1] ^ status.volume << 40);
    return true;
}

bool sn_file_same(const char *a, const char *b) {
    sn_file_status first, second;
    return sn_file_status_of(a, &first) && sn_file_status_of(b, &second) && first.volume == second.volume &&
           first.number[0] == second.number[0] && first.number[1] == second.number[1];
}

const char *sn_file_destination(sn_arena *arena, const char *path) {
    path = sn_follow_links(arena, path);
    char *existing = sn_text_copy(arena, path, strlen(path));
    for (size_t length = strlen(path);; existing[length] = 0) {
        const char *resolved = sn_file_resolve(arena, existing), *rest = path + length;
        if (resolved && !*rest) return resolved;
        if (resolved) return sn_path_normalize(arena, below(arena, resolved, rest));
        if (length == 0 || (SN_IS_WINDOWS && length <= sn_path_root_length(path))) return NULL;
        length = folder_length(path, length - 1);
    }
}

/* Asks for one byte more than `size`, which shows whether the file has grown. */
static bool read_exactly(sn_handle file, const char *path, uint8_t *data, size_t size, sn_error *err) {
    size_t filled = 0;
    while (filled <= size) {
        int64_t count = sn_read_at(file, filled, data + filled, size + 1 - filled);
        if (count == 0) break;
        if (count < 0) return sn_fail_with_reason(err, path, "read");
        filled += (size_t)count;
    }
    return filled == size || sn_fail(err, SN_ERR_FILE, "%s: changed while it was being read; try again", path);
}

bool sn_file_read(sn_arena *arena, const char *path, sn_bytes *out, sn_error *err) {
    sn_file_status status;
    if (!sn_file_status_of(path, &status)) return sn_fail_with_reason(err, path, "read");
    if (!require_regular(path, &status, err)) return false;
    if (status.info.size > SN_MAX_FILE_SIZE)
        return sn_fail(err, SN_ERR_LIMIT, "%s: larger than the limit of %zu MB", path, SN_MAX_FILE_SIZE >> 20);
    size_t size = (size_t)status.info.size;
    uint8_t *data = SN_ARRAY_UNSET(arena, uint8_t, size + 1);

    sn_handle file = sn_open(path, SN_OPEN_TO_READ);
    if (file == SN_NO_HANDLE) return sn_fail_with_reason(err, path, "read");
    bool succeeded = read_exactly(file, path, data, size, err);
    sn_close(&file);
    data[size] = 0;
    if (succeeded) *out = (sn_bytes){data, size};
    return succeeded;
}

sn_bytes sn_file_tail(sn_arena *arena, const char *path, uint64_t offset) {
    sn_buffer content = {.arena = arena};
    sn_handle *file = sn_handles_new(arena, 1);
    *file = sn_open(path, SN_OPEN_TO_READ);
    for (int64_t count = *file != SN_NO_HANDLE; count > 0;) {
        size_t size = content.size;
        count = sn_read_at(*file, offset + size, sn_buffer_extend(&content, CHUNK_BYTES), CHUNK_BYTES);
        content.size = size + (size_t)SN_MAX(count, 0);
    }
    sn_close(file);
    return sn_buffer_bytes(&content);
}

/* One file on its way to the disk. All its memory is taken first, so that no unwinding can strand a temporary. */
typedef struct pending_file {
    const sn_file *file;
    const char *target; /* the path, with links at its end followed */
    sn_temporary temporary;
    bool replaces, temporary_exists;
    unsigned mode; /* of the file that it replaces */
} pending_file;

static bool check_replaceable(const char *path, const sn_file_status *status, sn_error *err) {
    if (!require_regular(path, status, err)) return false;
    /* The file's own mark speaks for root too, whom the system allows everything. */
    sn_consent consent = status->info.is_read_only ? SN_IS_READ_ONLY : sn_consent_to_replace(path);
    if (consent == SN_IS_HELD_OPEN)
        return sn_fail(err, SN_ERR_FILE, "%s: another program has it open; close it there", path);
    return consent == SN_MAY_REPLACE ||
           sn_fail(err, SN_ERR_FILE, "%s: is read-only; check it out or make it writable", path);
}

static bool plan_file(sn_arena *arena, const sn_file *file, pending_file *pending, sn_error *err) {
    sn_file_status status;
    bool replaces = sn_file_status_of(file->path, &status);
    if (!replaces && sn_last_failure() != SN_FAILED_MISSING) return sn_fail_with_reason(err, file->path, "write");
    if (replaces && !check_replaceable(file->path, &status, err)) return false;
    const char *target = sn_follow_links(arena, file->path);
    size_t length = folder_length(target, strlen(target));
    if (!target[length]) return sn_fail(err, SN_ERR_FILE, "\"%s\" has no file name", file->path);
    *pending = (pending_file){.file = file,
                              .target = target,
                              .temporary = sn_temporary_in(arena, target, length),
                              .replaces = replaces,
                              .mode = replaces ? status.mode : 0};
    return true;
}

bool sn_make_folders(char *path) {
    for (char *end = path + (SN_IS_WINDOWS ? sn_path_root_length(path) : *path != 0); *end; end++) {
        if (!is_separator(*end)) continue;
        char separator = *end;
        *end = 0;
        sn_file_status status;
        bool exists =
            sn_file_status_of(path, &status) || sn_make_folder(path, false) || sn_last_failure() == SN_FAILED_EXISTS;
        *end = separator;
        if (!exists) return false;
    }
    return true;
}

static sn_handle open_temporary(const pending_file *pending) {
    char *path = pending->temporary.path;
    for (int attempt = 0; sn_temporary_rename(&pending->temporary, false, attempt); attempt++) {
        sn_handle file = pending->replaces ? sn_open_successor(path, pending->mode) : sn_open(path, SN_OPEN_NEW);
        if (file != SN_NO_HANDLE) return file;
        sn_failure failure = sn_last_failure();
        if (failure != SN_FAILED_EXISTS && !(failure == SN_FAILED_MISSING && sn_make_folders(path))) break;
    }
    return SN_NO_HANDLE;
}

/* A file that replaces another reaches the disk before the rename, or a power cut could lose both. That takes longer
 * than making a clip, so a new file is not waited for, nor one that can be made again. */
static bool write_temporary(pending_file *pending, sn_error *err) {
    const char *path = pending->file->path;
    sn_handle file = open_temporary(pending);
    if (file == SN_NO_HANDLE) return sn_fail_with_reason(err, path, "write");
    pending->temporary_exists = true;
    bool written = sn_write_all(file, pending->file->content) &&
                   (!pending->replaces || pending->file->can_be_remade || sn_flush(file));
    if (!written) sn_fail_with_reason(err, path, "write");
    if (!sn_close(&file) && written) return sn_fail_with_reason(err, path, "write");
    return written;
}

static bool move_into_place(pending_file *pending, sn_error *err) {
    if (!sn_rename(pending->temporary.path, pending->target))
        return sn_fail_with_reason(err, pending->file->path, "write");
    pending->temporary_exists = false;
    return true;
}

bool sn_files_write(sn_arena *arena, const sn_file *files, int count, sn_error *err) {
    sn_arena *scratch = sn_arena_child(arena);
    pending_file *pending = SN_ARRAY(scratch, pending_file, count);
    bool succeeded = true;
    for (int index = 0; index < count && succeeded; index++)
        succeeded = plan_file(scratch, &files[index], &pending[index], err);
    for (int index = 0; index < count && succeeded; index++)
        succeeded = write_temporary(&pending[index], err);
    for (int index = 0; index < count && succeeded; index++)
        succeeded = move_into_place(&pending[index], err);
    for (int index = 0; index < count; index++)
        if (pending[index].temporary_exists) sn_file_remove(pending[index].temporary.path);
    sn_arena_free(scratch);
    return succeeded;
}

bool sn_file_append(const char *path, sn_bytes content, sn_error *err) {
    sn_handle file = sn_open(path, SN_OPEN_TO_APPEND);
    bool written = (file != SN_NO_HANDLE && sn_write_all(file, content)) || sn_fail_with_reason(err, path, "write");
    sn_close(&file);
    return written;
}

typedef struct listing {
    sn_arena *arena;
    bool recursive;
    sn_text_list *files;
    sn_text_list folders; /* relative to the root, each with its last slash */
    const char *prefix;   /* the one of those that is being listed */
} listing;

static void list_entry(void *context, const char *name, sn_entry_kind kind) {
    listing *list = context;
    if (name[0] == '.') return;
    if (kind == SN_ENTRY_FILE)
        SN_PUSH(list->arena, *list->files, sn_text_format(list->arena, "%s%s", list->prefix, name));
    else if (kind == SN_ENTRY_FOLDER && list->recursive)
        SN_PUSH(list->arena, list->folders, sn_text_format(list->arena, "%s%s/", list->prefix, name));
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool sn_folder_list(sn_arena *arena, const char *folder, bool recursive, sn_text_list *out, sn_error *err) {
    const char *root = *folder ? folder : ".";
    listing list = {.arena = arena, .recursive = recursive, .files = out};
    int first = out->count;
    SN_PUSH(arena, list.folders, "");
    for (int index = 0; index < list.folders.count; index++) {
        sn_arena *scratch = sn_arena_child(arena);
        list.prefix = list.folders.items[index];
        const char *path = index ? below(scratch, root, list.prefix) : root;
        bool listed =
            sn_folder_each(scratch, path, list_entry, &list) || sn_fail_with_reason(err, path, "list the folder");
        sn_arena_free(scratch);
        if (!listed) return false;
    }
    if (out->count > first)
        sn_sort(out->items + first, (size_t)(out->count - first), sizeof *out->items, compare_paths);
    return true;
}
