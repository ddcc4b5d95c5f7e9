/* What the extensions of a file mean for reading it. */
#pragma once

#include "formats/gltf/fields.h"

#define SN_GLTF_DRACO "KHR_draco_mesh_compression"
#define SN_GLTF_MESHOPT "EXT_meshopt_compression"
#define SN_GLTF_POINTER "KHR_animation_pointer"
#define SN_GLTF_NODE_VISIBILITY "KHR_node_visibility"

/* A record's object for the extension, or NULL. */
json_t *sn_gltf_extension(const json_t *record, const char *name);

/* `list` is "extensionsUsed" or "extensionsRequired". */
bool sn_gltf_lists_extension(const json_t *root, const char *list, const char *name);

/* Whether the file uses it on materials, textures, samplers or images, and nowhere else. */
bool sn_gltf_extension_is_for_looks(const json_t *root, const char *name);
