/* Gathers takes from other files into a step's document. */
#pragma once

#include "op/op.h"

typedef struct sn_merge_options {
    sn_text_list more, takes;
    const char *into;
    bool name_by_file, partial;
} sn_merge_options;

/* All that `merge` does, with these files in place of `more`. There may be none. */
bool sn_merge_files(sn_step *step, const sn_merge_options *o, sn_text_list files, sn_error *err);

/* Only adds the takes of one file that hold something, after the document's own. */
bool sn_add_takes_of_file(sn_step *step, const char *path, sn_error *err);
