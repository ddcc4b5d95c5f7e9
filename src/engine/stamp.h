/* What a file held at one moment, to tell later whether it has changed. */
#pragma once

#include "base/file.h"

typedef struct sn_stamp {
    const char *path;
    bool found;
    uint64_t size, hash;
    int64_t modified_ns; /* with the size, a shortcut past the hash; 0 if it cannot be trusted */
} sn_stamp;

typedef SN_LIST(sn_stamp) sn_stamp_list;

uint64_t sn_hash(sn_bytes bytes);

/* Reads a file and stamps it. On failure the stamp says that it was not found. */
bool sn_stamp_read(sn_arena *arena, const char *path, sn_bytes *content, sn_stamp *stamp, sn_error *err);

/* A folder's content is the names of the scene files in it. */
sn_stamp sn_stamp_folder(sn_arena *arena, const char *path);

/* For a file that has just been saved. */
sn_stamp sn_stamp_written(const sn_file *file);

/* The same file now. It is read only if its size or time differs from the earlier stamp's. */
sn_stamp sn_stamp_again(sn_arena *arena, const sn_stamp *earlier);

bool sn_stamp_same_content(const sn_stamp *a, const sn_stamp *b);
