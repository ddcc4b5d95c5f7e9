/* Rig files. One that compiles is also played. */
#include "fuzz/fuzz.h"

#include "rig/compile.h"
#include "rig/state.h"

static void try_rig(sn_arena *arena, sn_bytes text) {
    sn_error err;
    const sn_rig *rig = sn_rig_compile(arena, &(sn_rig_source){.text = text}, &err);
    if (!rig) return;
    sn_rig_state state = sn_rig_state_new(arena, rig);
    if (rig->takes.count > 0) sn_rig_play(&state, &rig->takes.items[0], 1);
    sn_rig_evaluate(&state);
    sn_rig_find_matches(&state);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_run(data, size, try_rig);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    return fuzz_mutate_text(data, size, room, seed);
}
