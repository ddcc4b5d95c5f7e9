/* The version and the encoding that a file is saved in. */
#pragma once

#include "formats/fbx/file.h"
#include "formats/format.h"

/* Whether the options ask for the form that the file has. */
bool sn_fbx_keeps_form(const sn_fbx_file *file, const sn_write_options *options);

/* The --fbx-version that stands for the file's own version, or for that of a new file if it is NULL. Before 2014, it is
 * the year of the release that wrote such files. */
int sn_fbx_saved_year(const sn_fbx_file *file);

/* The bytes of a file in the form that was asked for. `edited` is its root after any edits, or NULL without. */
bool sn_fbx_emit(const sn_writing *writing, sn_arena *scratch, const sn_fbx_file *file, sn_fbx_record *edited,
                 sn_bytes *out, sn_error *err);
