/* glTF files in memory, for the tests of that format. In JSON given here, ' stands for ". */
#pragma once

#include "base/json.h"
#include "formats/format.h"

typedef struct gltf_array {
    const char *type;
    const float *numbers;
    int count; /* of numbers */
    int component;
} gltf_array;

#define GLTF_NUMBERS(type, component, ...)                                                                             \
    { type, (const float[]){__VA_ARGS__}, SN_COUNT(((const float[]){__VA_ARGS__})), component }
#define GLTF_FLOATS(type, ...) GLTF_NUMBERS(type, 5126, __VA_ARGS__)
#define GLTF_BYTES(type, ...) GLTF_NUMBERS(type, 5121, __VA_ARGS__)
#define GLTF_TRIANGLE GLTF_FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0)

/* The signature is all that sinew reads of a picture. */
#define GLTF_PICTURE "\x89PNG\r\n\x1A\n and the rest"

/* A file as it was read, with a clone of its scene to edit. The first of `files` is the one that names the others. */
typedef struct gltf_file {
    sn_file_list files;
    sn_source source;
    sn_scene *scene;
    const json_t *json;
    sn_notes *notes; /* of writing it, if it was written, and of reading it */
} gltf_file;

/* "test.gltf" with these top-level fields, and "test.bin" with one view that holds an accessor for each array. */
sn_file_list gltf_compose(sn_arena *arena, const char *fields, const gltf_array *arrays, int array_count);

bool gltf_try_open(sn_arena *arena, sn_file_list files, gltf_file *out, sn_error *err);
gltf_file gltf_open(sn_arena *arena, sn_file_list files);

/* These write a scene and read it back. `from` may be NULL. */
gltf_file gltf_write(sn_arena *arena, const sn_scene *scene, const gltf_file *from, const char *path);
gltf_file gltf_save(sn_arena *arena, const gltf_file *file, const char *path);

/* The value at a path such as "nodes/2/name" as compact JSON with ' for ", or "absent". */
const char *gltf_at(sn_arena *arena, const gltf_file *file, const char *path);
int gltf_count(const gltf_file *file, const char *part);
bool gltf_has_note(const gltf_file *file, sn_note_kind kind, const char *part);
