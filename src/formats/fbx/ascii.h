/* The ASCII encoding of the record tree. */
#pragma once

#include "base/notes.h"
#include "formats/fbx/record.h"

bool sn_fbx_is_ascii(sn_bytes bytes);

/* A zero byte follows the bytes, which the tree borrows. */
bool sn_fbx_parse_ascii(sn_arena *arena, sn_bytes bytes, sn_fbx_tree *out, sn_error *err);

/* Records that were parsed from text of `parsed_version`, and not changed, keep that text. */
bool sn_fbx_emit_ascii(sn_arena *arena, const sn_fbx_tree *tree, int parsed_version, sn_notes *notes, sn_bytes *out,
                       sn_error *err);
