/* Layers, and curves that glTF can only hold baked, kept in extras beside the merged channels. docs/gltf.md has the
 * form. */
#pragma once

#include "formats/gltf/read.h"
#include "formats/gltf/write.h"

#define SN_GLTF_LAYERS_VERSION 1

/* A node's transform in extras. */
typedef struct sn_gltf_transform_field {
    const char *key;
    size_t offset; /* of an sn_vec3 in sn_transform */
} sn_gltf_transform_field;

enum { SN_GLTF_TRANSFORM_FIELD_COUNT = 9 };

extern const sn_gltf_transform_field sn_gltf_transform_fields[SN_GLTF_TRANSFORM_FIELD_COUNT];

/* By the numbers of their enums. Each list ends with NULL. */
extern const char *const sn_gltf_channel_words[],
    *const sn_gltf_blend_words[], *const sn_gltf_inherit_words[], *const sn_gltf_interpolation_words[],
                                                                      *const sn_gltf_extrapolation_words[];

/* The last step but the tree. `layered` is the writer's scene before it was flattened; NULL keeps nothing. */
void sn_gltf_write_layers(sn_gltf_writer *writer, const sn_scene *layered);

/* The reader's scene with its layers back, wherever they still give the merged curves; or NULL if it has none. */
sn_scene *sn_gltf_read_layers(sn_gltf_reader *reader);

/* Whether `layered` shows what the merged take does, on every frame; or at rest for SN_NONE. */
bool sn_gltf_layers_agree(sn_arena *arena, const sn_scene *merged, const sn_scene *layered, int take);
