/* Files and folders. Errors name the path. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"

typedef struct sn_file_info {
    bool is_folder, is_read_only;
    uint64_t size;
    int64_t modified_ns;
    int64_t serial; /* equal for one file under any spelling or link, and hardly ever for two */
} sn_file_info;

/* False if nothing is there. */
bool sn_file_stat(const char *path, sn_file_info *out);

/* Whether both exist and are one file, under any spelling or link. */
bool sn_file_same(const char *a, const char *b);

/* The absolute path with links followed, or NULL if nothing is there. */
const char *sn_file_resolve(sn_arena *arena, const char *path);

/* Likewise for where writing to the path would put a file, whether or not it and its folders exist yet. */
const char *sn_file_destination(sn_arena *arena, const char *path);

/* Reads a regular file of up to SN_MAX_FILE_SIZE. A zero byte follows the content. */
bool sn_file_read(sn_arena *arena, const char *path, sn_bytes *out, sn_error *err);

/* What a growing file holds from `offset` on; nothing if it cannot be read. */
sn_bytes sn_file_tail(sn_arena *arena, const char *path, uint64_t offset);

typedef struct sn_file {
    const char *path;
    sn_bytes content;
    bool can_be_remade; /* from files that stay, so that writing need not wait for the disk */
} sn_file;

typedef SN_LIST(sn_file) sn_file_list;

/* Writes files that belong together, making their folders. All are written under temporary names before the first
 * is renamed into place, so a failure leaves what stood there. A read-only file is refused, never forced. */
bool sn_files_write(sn_arena *arena, const sn_file *files, int count, sn_error *err);

/* Adds to the end of a file that exists. Threads may do so at once. */
bool sn_file_append(const char *path, sn_bytes content, sn_error *err);

/* A file or a link, even if it is read-only. Returns whether it did. */
bool sn_file_remove(const char *path);

/* Adds the files under a folder, as paths relative to it with `/`, sorted by their bytes. Leaves out names that
 * start with a dot, and does not follow links to folders. */
bool sn_folder_list(sn_arena *arena, const char *folder, bool recursive, sn_text_list *out, sn_error *err);
