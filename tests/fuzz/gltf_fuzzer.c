/* glTF files with their buffers, and GLB files. */
#include "fuzz/fuzz.h"

#include "base/limits.h"
#include "formats/gltf/glb.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_run(data, size, fuzz_exercise_file);
    return 0;
}

/* Changes a GLB's JSON, and mends the lengths around it. */
static size_t mutate_json(uint8_t *data, size_t size, size_t room, sn_glb glb, unsigned seed) {
    sn_arena *arena = sn_arena_root(SN_MAX_MEMORY);
    uint8_t *json = memcpy(SN_ARRAY(arena, uint8_t, room), glb.json.data, glb.json.size);
    glb.json = (sn_bytes){json, fuzz_mutate_text(json, glb.json.size, room, seed)};
    sn_bytes joined = sn_glb_join(arena, &glb);
    if (joined.size <= room) memcpy(data, joined.data, joined.size);
    sn_arena_free(arena);
    return joined.size <= room ? joined.size : size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    sn_bytes bytes = {data, size};
    sn_glb glb;
    sn_error err;
    if (!sn_bytes_start_with(bytes, SN_GLB_MAGIC)) return fuzz_mutate_text(data, size, room, seed);
    if (seed % 2 && sn_glb_split(bytes, &glb, &err)) return mutate_json(data, size, room, glb, seed);
    return LLVMFuzzerMutate(data, size, room);
}
