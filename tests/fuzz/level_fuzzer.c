/* Built levels, with their checksum mended so that the other checks are reached; and files of event definitions. */
#include "fuzz/fuzz.h"

#include "runtime/world_digest.h"
#include "setpiece/level/level.h"
#include "support/check.h"

static void ask_everything(const sn_rt_level *level, uint64_t *hash) {
    for (int entry = 0; entry < sn_rt_count(level, SN_RT_ENTRY); entry++) {
        sn_rt_find(level, SN_RT_ENTRY, sn_rt_path(level, SN_RT_ENTRY, entry));
        sn_rt_param_named(level, entry, sn_rt_entry_type(level, entry), &(sn_rt_param){0});
    }
    for (int body = 0; body < sn_rt_body_count(level); body++)
        for (int i = 0; i < sn_rt_shape_count(level, body); i++) {
            sn_rt_shape shape = sn_rt_shape_at(level, body, i);
            for (int k = 0; k < shape.index_count; k++)
                digest_bytes(hash, shape.points + 3 * shape.indices[k], 3 * sizeof(float));
        }
}

static void try_level(sn_arena *arena, sn_bytes input) {
    if (input.size < sizeof(sn_rt_level) || input.data[0] == '<') {
        sn_definitions all = sn_built_in_definitions(arena);
        if (sn_definitions_add(arena, &all, input, &(sn_error){0})) sn_json_own(arena, sn_definitions_to_json(&all));
        return;
    }
    sn_rt_level *data = memcpy(sn_runtime_memory(arena, input.size), input.data, input.size);
    size_t summed = offsetof(sn_rt_level, debris_pool);
    data->size = (uint32_t)input.size;
    data->checksum = sn_rt_hash_bytes((const char *)data + summed, input.size - summed);
    const sn_rt_level *level = sn_rt_level_open(data, input.size);
    if (!level) return;
    uint64_t hash = 0;
    ask_everything(level, &hash);
    size_t size = sn_rt_world_size(level), room = sn_rt_state_size(level);
    sn_rt_world *world = sn_rt_world_init(sn_runtime_memory(arena, size), size, level, digest_event, &hash);
    void *saved = sn_alloc(arena, room, 1);
    for (int step = 0; step < 6; step++) {
        sn_rt_move_through_triggers(world, (const float[]){-9, 0, 0}, (const float[]){9, 0, 0}, NULL);
        sn_rt_advance(world, SN_RT_TICKS_PER_SECOND / 3);
        digest_world(&hash, level, world);
        require(sn_rt_restore(world, saved, sn_rt_save(world, saved, room)), "what it saved is refused");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_run(data, size, try_level);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    uint64_t state = seed;
    if (size < sizeof(sn_rt_level) || data[0] == '<') return fuzz_mutate_text(data, size, room, seed);
    /* In place, since anything that shifts the tables is refused at once. */
    size_t at = random_bits(&state) % (size - 8), length = 1 + random_bits(&state) % 8;
    LLVMFuzzerMutate(data + at, length, length);
    return size;
}
