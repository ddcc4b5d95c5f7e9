/* The binary encoding of the record tree. */
#pragma once

#include "formats/fbx/record.h"

#define SN_FBX_MAGIC "Kaydara FBX Binary  \0\x1a" /* its terminator is part of it */

enum { SN_FBX_FOOTER_ID_SIZE = 16, SN_FBX_FIRST_WIDE_VERSION = 7500 };

/* A record starts with three such fields, and then the length of its name in one byte. */
static inline size_t sn_fbx_field_size(int version) {
    return version >= SN_FBX_FIRST_WIDE_VERSION ? sizeof(uint64_t) : sizeof(uint32_t);
}

bool sn_fbx_is_binary(sn_bytes bytes);

/* The tree borrows the bytes. */
bool sn_fbx_parse_binary(sn_arena *arena, sn_bytes bytes, sn_fbx_tree *out, sn_error *err);

bool sn_fbx_emit_binary(sn_arena *arena, const sn_fbx_tree *tree, sn_bytes *out, sn_error *err);
