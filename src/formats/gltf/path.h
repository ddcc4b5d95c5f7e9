/* The properties of a node that a glTF channel can animate: the four of core glTF, and three by pointer. */
#pragma once

#include "formats/gltf/extensions.h"
#include "scene/scene.h"

typedef enum sn_gltf_path {
    SN_GLTF_NO_PATH = SN_NONE,
    SN_GLTF_TRANSLATION,
    SN_GLTF_ROTATION,
    SN_GLTF_SCALE,
    SN_GLTF_WEIGHTS,
    SN_GLTF_VISIBLE,
    SN_GLTF_ANGLE, /* of view, of the node's camera */
    SN_GLTF_EXTRA, /* a custom property */
    SN_GLTF_PATH_COUNT
} sn_gltf_path;

typedef struct sn_gltf_path_info {
    const char *name; /* within its record */
    sn_channel channel;
    int width; /* of a track's value; "weights" has a track for each morph, and an extra may be a vector */
} sn_gltf_path_info;

extern const sn_gltf_path_info sn_gltf_paths[SN_GLTF_PATH_COUNT];

static inline bool sn_gltf_path_is_core(sn_gltf_path path) {
    return path >= SN_GLTF_TRANSLATION && path <= SN_GLTF_WEIGHTS;
}

sn_gltf_path sn_gltf_path_of_channel(sn_channel channel);

/* Of a track of the node. 0 for text, which has no keys. */
int sn_gltf_track_width(const sn_node *node, sn_gltf_path path, int index);

typedef struct sn_gltf_target {
    sn_gltf_path path; /* SN_GLTF_NO_PATH for one that sinew does not read */
    sn_gltf_part part;
    int record;        /* or SN_NONE */
    const char *extra; /* its key */
} sn_gltf_target;

/* The JSON pointer of a channel's "target", or NULL. */
json_t *sn_gltf_pointer_of(const json_t *target);

/* Takes `/nodes/3/scale` apart. Returns what follows the index, or NULL if it names no record of a part. */
const char *sn_gltf_pointer_split(const char *pointer, sn_gltf_part *part, int *record);

sn_gltf_target sn_gltf_target_of(sn_arena *arena, const json_t *target);

/* A new reference to a channel's "target". */
json_t *sn_gltf_target_to_json(sn_arena *arena, sn_gltf_target target);

/* One number for a node's property, as the key of a map. `extra` is any number that tells its extras apart. */
static inline int64_t sn_gltf_target_key(int node, sn_gltf_path path, int extra) {
    return ((int64_t)node * SN_GLTF_PATH_COUNT + path) * ((int64_t)INT32_MAX + 1) + extra;
}
