/* Adds views and accessors to a draft. Each function returns the new record's index. */
#pragma once

#include "formats/gltf/draft.h"

#include <float.h>

typedef enum sn_gltf_use {
    SN_GLTF_OTHER_DATA = SN_NONE,
    SN_GLTF_VERTEX_DATA = 34962,
    SN_GLTF_INDEX_DATA = 34963,
} sn_gltf_use;

/* `count` elements of `width` numbers, each `stride` numbers after the last. */
typedef struct sn_gltf_floats {
    const float *numbers;
    int count, width, stride;
} sn_gltf_floats;

/* The nearest float that is finite. */
static inline float sn_gltf_float(double value) {
    return isnan(value) ? 0 : (float)sn_clamp(value, -FLT_MAX, FLT_MAX);
}

/* Borrows the bytes. */
int sn_gltf_add_view(sn_gltf_draft *draft, sn_bytes bytes, sn_gltf_use use);

int sn_gltf_add_floats(sn_gltf_draft *draft, sn_gltf_floats floats, sn_gltf_use use);

/* With "min" and "max", as positions and key times must have. At most 3 numbers wide. */
int sn_gltf_add_bounded_floats(sn_gltf_draft *draft, sn_gltf_floats floats, sn_gltf_use use);

/* `count` bounded vectors, all zero but those at the rising `places`, of which there is at least one. */
int sn_gltf_add_sparse_vectors(sn_gltf_draft *draft, int count, const int *places, sn_gltf_floats vectors);

/* Scalars. Borrows them. */
int sn_gltf_add_bytes(sn_gltf_draft *draft, const uint8_t *bytes, int count);

/* In the smallest type that suits the use. */
int sn_gltf_add_integers(sn_gltf_draft *draft, const int *numbers, int count, int width, sn_gltf_use use);
