/* The GLB container: a header, a chunk of JSON and a chunk of data. */
#pragma once

#include "base/buffer.h"

#define SN_GLB_MAGIC "glTF"

/* glTF starts chunks, views and accessors at multiples of this. */
#define SN_GLTF_ALIGNMENT 4

static inline size_t sn_gltf_aligned(size_t size) {
    return (size + SN_GLTF_ALIGNMENT - 1) / SN_GLTF_ALIGNMENT * SN_GLTF_ALIGNMENT;
}

/* A little-endian number of 1 to 4 bytes. */
static inline uint32_t sn_gltf_load(const uint8_t *bytes, int size) {
    uint32_t value = 0;
    for (int i = 0; i < size; i++)
        value |= (uint32_t)bytes[i] << (8 * i);
    return value;
}

static inline void sn_gltf_store(uint8_t *bytes, int size, uint32_t value) {
    for (int i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> (8 * i));
}

typedef struct sn_glb {
    sn_bytes json;
    sn_bytes data;         /* empty if there is no such chunk */
    sn_bytes other_chunks; /* those of extensions, with their headers */
} sn_glb;

bool sn_glb_split(sn_bytes file, sn_glb *out, sn_error *err);
sn_bytes sn_glb_join(sn_arena *arena, const sn_glb *glb);
