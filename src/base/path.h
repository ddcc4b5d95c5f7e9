/* Paths as UTF-8 text. Nothing here touches the disk. Both slashes separate, on every system. */
#pragma once

#include "base/arena.h"

const char *sn_path_name(const char *path);                                             /* a/b.c.fbx gives b.c.fbx */
const char *sn_path_extension(const char *path);                                        /* .fbx, or "" */
const char *sn_path_stem(sn_arena *arena, const char *path);                            /* b.c */
const char *sn_path_folder(sn_arena *arena, const char *path);                          /* a, or "" */
const char *sn_path_with_suffix(sn_arena *arena, const char *path, const char *suffix); /* a/b.c<suffix> */

/* Of `/`, `C:/` or `\\server\share\`, above which nothing lies; 0 for a relative path. */
size_t sn_path_root_length(const char *path);
bool sn_path_is_absolute(const char *path);

/* `path` itself if it is absolute or `folder` is empty. */
const char *sn_path_join(sn_arena *arena, const char *folder, const char *path);

/* Without `.`, doubled separators or any `..` that can be folded; separators become `/`. */
const char *sn_path_normalize(sn_arena *arena, const char *path);

/* Whether a path named inside a file is relative and never climbs out of that file's folder, on any system. */
bool sn_path_stays_inside(const char *path);

/* The rest of `path` after `folder` and a separator, or NULL if its text does not begin so. On Windows, the case of
 * ASCII letters and the kind of slash do not count. */
const char *sn_path_under(const char *folder, const char *path);

/* False if Windows would refuse a name in it, or take it for a device, a stream or another name. */
bool sn_path_suits_windows(const char *path);

/* For a name that becomes part of a file's: it is refused, or made safe. `what` it names is for the error. */
bool sn_check_file_word(const char *what, const char *word, sn_error *err);
const char *sn_as_file_word(sn_arena *arena, const char *word);
