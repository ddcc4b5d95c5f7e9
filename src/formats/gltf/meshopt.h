/* Decodes the buffer views that EXT_meshopt_compression packs. */
#pragma once

#include "formats/gltf/fields.h"

/* `settings` is the view's extension object, and `packed` the bytes that it names. */
bool sn_gltf_meshopt_decode(sn_arena *arena, const json_t *settings, sn_bytes packed, sn_bytes *out, sn_error *err);
