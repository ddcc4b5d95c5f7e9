/* Some of the files under a recipe's rootdir, named by path, folder or pattern, in any letter case. */
#pragma once

#include "base/map.h"

/* A zeroed one is empty. */
typedef struct sn_selection {
    sn_text_list entries;
    sn_map plain; /* those without wildcards, in lower case */
    sn_int_list patterns;
} sn_selection;

/* `entry` is a path below rootdir, or a file's name alone. In a pattern, * covers folders too. */
void sn_selection_add(sn_arena *arena, sn_selection *selection, const char *entry);

/* The entries of a text file: one on each line, without blank lines and those that start with #. */
bool sn_selection_read_list(sn_arena *arena, const char *path, sn_text_list *entries, sn_error *err);

/* `name` is below rootdir. `used` has a mark for each entry, or is NULL. */
bool sn_selection_holds(sn_arena *arena, const sn_selection *selection, const char *name, bool *used);
