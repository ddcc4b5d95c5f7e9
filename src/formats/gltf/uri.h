/* The URIs by which glTF names buffers and pictures. */
#pragma once

#include "base/buffer.h"

bool sn_gltf_uri_is_data(const char *uri);
bool sn_gltf_uri_data(sn_arena *arena, const char *uri, sn_bytes *out, sn_error *err);

/* The path that a URI stands for, or NULL if it has a scheme such as `https:`. */
const char *sn_gltf_uri_to_path(sn_arena *arena, const char *uri);
const char *sn_gltf_uri_of_name(sn_arena *arena, const char *file_name);

/* The media type of a picture, by its first bytes; NULL if it is none that glTF or its extensions know. */
const char *sn_gltf_picture_type(sn_bytes picture);
