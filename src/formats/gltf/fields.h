/* The arrays of a glTF file, the fields of their records, and sinew's own keys in extras. */
#pragma once

#include "base/json.h"
#include "base/list.h"

/* Ordered so that a record refers only to nodes and to later parts. */
typedef enum sn_gltf_part {
    SN_GLTF_SCENES,
    SN_GLTF_ANIMATIONS,
    SN_GLTF_NODES,
    SN_GLTF_CAMERAS,
    SN_GLTF_SKINS,
    SN_GLTF_MESHES,
    SN_GLTF_MATERIALS,
    SN_GLTF_TEXTURES,
    SN_GLTF_SAMPLERS,
    SN_GLTF_IMAGES,
    SN_GLTF_ACCESSORS,
    SN_GLTF_VIEWS,
    SN_GLTF_BUFFERS,
    SN_GLTF_PART_COUNT
} sn_gltf_part;

#define SN_GLTF_OWN_PREFIX "sinew_"
#define SN_GLTF_RATE_KEY "sinew_rate"     /* of the asset: [frames, seconds] */
#define SN_GLTF_RANGE_KEY "sinew_range"   /* of an animation: [start, stop] in seconds; its keys count from start */
#define SN_GLTF_LAYERS_KEY "sinew_layers" /* of an animation: see layers.h */
#define SN_GLTF_TRANSFORM_KEY "sinew_transform" /* of a node: the one that those layers act in */
#define SN_GLTF_ORDER_KEY "sinew_order"         /* of a node: its rotation order, unless that is "xyz" */
#define SN_GLTF_TIP_KEY "sinew_tip"             /* of a node that only marks the end of a bone */
#define SN_GLTF_UNUSED_KEY "sinew_unused"       /* of a node that only holds the index of a removed one */

const char *sn_gltf_part_name(sn_gltf_part part);

/* `return sn_gltf_fail_in(err, SN_GLTF_NODES, 3)` puts "nodes[3]: " before the message. */
#define sn_gltf_fail_in(err, part, index) sn_fail_in(err, "%s[%d]", sn_gltf_part_name(part), index)

/* In all of these, `object` may be NULL or no object at all, and then has no fields. */

/* A whole number from 0 to INT_MAX, or SN_NONE for anything else. */
int sn_gltf_whole(const json_t *value);

/* As sn_gltf_whole, or `absent` if there is no such field. */
int sn_gltf_int(const json_t *object, const char *key, int absent);

double sn_gltf_number(const json_t *object, const char *key, double absent);
const char *sn_gltf_text(const json_t *object, const char *key, const char *absent);
const json_t *sn_gltf_extra(const json_t *object, const char *key);

/* Whether it is a number that a 32-bit float can hold, or a list of `count` such numbers. */
bool sn_gltf_is_float(const json_t *value);
bool sn_gltf_is_floats(const json_t *list, int count);

/* Leaves `out` as it is if there is no such field. */
bool sn_gltf_numbers(const json_t *object, const char *key, int count, double *out, sn_error *err);
