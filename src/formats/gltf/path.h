/* The four properties of a node that a glTF channel can animate. */
#pragma once

#include "formats/gltf/fields.h"
#include "scene/scene.h"

typedef enum sn_gltf_path {
    SN_GLTF_NO_PATH = SN_NONE,
    SN_GLTF_TRANSLATION,
    SN_GLTF_ROTATION,
    SN_GLTF_SCALE,
    SN_GLTF_WEIGHTS,
    SN_GLTF_PATH_COUNT
} sn_gltf_path;

typedef struct sn_gltf_path_info {
    const char *name;
    sn_channel channel;
    int width; /* of a track's value; "weights" has a track for each morph */
} sn_gltf_path_info;

extern const sn_gltf_path_info sn_gltf_paths[SN_GLTF_PATH_COUNT];

sn_gltf_path sn_gltf_path_of_channel(sn_channel channel);

/* SN_GLTF_NO_PATH for a channel's target that an extension defines. */
sn_gltf_path sn_gltf_path_of_target(const json_t *target);

/* One number for a node's property, as the key of a map. */
static inline int64_t sn_gltf_target_key(int node, sn_gltf_path path) {
    return (int64_t)node * SN_GLTF_PATH_COUNT + path;
}
