/* The inputs that fuzzing starts from: small, and using as much of each format as they can. */
#pragma once

#include "base/file.h"

typedef struct seeds {
    sn_arena *arena;
    const char *folder;
    sn_file_list files;
} seeds;

void add_seed(seeds *all, const char *target, sn_bytes content);

/* A skinned, morphing, textured mesh, a camera, and every kind of sampler and accessor: "test.gltf" and its buffer. */
sn_file_list rich_gltf(sn_arena *arena);

/* Likewise with every mode and filter of meshopt, and a Draco mesh. */
sn_file_list compressed_gltf(sn_arena *arena);

/* The like in ASCII FBX 6.1, with every kind of key. */
sn_bytes rich_fbx6(sn_arena *arena);

void add_text_seeds(seeds *all);
