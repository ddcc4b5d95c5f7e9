#include "engine/stamp.h"

#include "base/clock.h"
#include "formats/document.h"

#include <string.h>
#include <xxhash.h>

/* File times are as coarse as two seconds, so a younger file can change again and keep its time. */
static const int64_t SETTLING_NS = 2000000000;

uint64_t sn_hash(sn_bytes bytes) {
    return XXH3_64bits(bytes.data, bytes.size);
}

static int64_t settled_time(const char *path) {
    sn_file_info info;
    if (!sn_file_stat(path, &info)) return 0;
    int64_t now = sn_clock_file_time();
    return info.modified_ns > now - SETTLING_NS && info.modified_ns < now + SETTLING_NS ? 0 : info.modified_ns;
}

bool sn_stamp_read(sn_arena *arena, const char *path, sn_bytes *content, sn_stamp *stamp, sn_error *err) {
    *stamp = (sn_stamp){.path = path};
    /* The time comes first: a change during the read then leaves a stamp that no longer fits. */
    int64_t modified_ns = settled_time(path);
    if (!sn_file_read(arena, path, content, err)) return false;
    *stamp = (sn_stamp){path, true, content->size, sn_hash(*content), modified_ns};
    return true;
}

sn_stamp sn_stamp_folder(sn_arena *arena, const char *path) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_text_list names = {0};
    sn_buffer listing = {.arena = scratch};
    sn_error unreadable;
    sn_stamp stamp = {path, sn_folder_list(scratch, path, false, &names, &unreadable)};
    for (int i = 0; i < names.count; i++)
        if (sn_path_may_hold_takes(names.items[i])) sn_buffer_add(&listing, names.items[i], strlen(names.items[i]) + 1);
    stamp.size = sn_buffer_bytes(&listing).size;
    stamp.hash = sn_hash(sn_buffer_bytes(&listing));
    sn_arena_free(scratch);
    return stamp;
}

sn_stamp sn_stamp_written(const sn_file *file) {
    sn_file_info info;
    int64_t modified_ns = sn_file_stat(file->path, &info) ? info.modified_ns : 0;
    return (sn_stamp){file->path, true, file->content.size, sn_hash(file->content), modified_ns};
}

sn_stamp sn_stamp_again(sn_arena *arena, const sn_stamp *earlier) {
    sn_file_info info;
    if (!sn_file_stat(earlier->path, &info)) return (sn_stamp){.path = earlier->path};
    if (info.is_folder) return sn_stamp_folder(arena, earlier->path);
    if (earlier->modified_ns != 0 && info.modified_ns == earlier->modified_ns && info.size == earlier->size)
        return *earlier;

    sn_arena *scratch = sn_arena_child(arena);
    sn_stamp stamp;
    sn_bytes content;
    sn_error unreadable;
    /* Something that is there but cannot be read matches neither a missing file nor any content. */
    if (!sn_stamp_read(scratch, earlier->path, &content, &stamp, &unreadable)) stamp.found = true;
    sn_arena_free(scratch);
    return stamp;
}

bool sn_stamp_same_content(const sn_stamp *a, const sn_stamp *b) {
    return a->found == b->found && a->size == b->size && a->hash == b->hash;
}
