/* Rig files. One that compiles is also played, put into a scene, matched and baked. */
#include "fuzz/fuzz.h"

#include "rig/compile.h"
#include "rig/puppet/capture.h"
#include "rig/puppet/show.h"
#include "rig/puppet/troupe.h"

static void try_in_scene(sn_arena *arena, const sn_rig_state *state) {
    enum { MOST_NODES = 100 }; /* more would only slow the search */
    const sn_rig *rig = state->rig;
    sn_scene *scene = sn_scene_new(arena);
    scene->space = sn_space_z_up(0.01);
    sn_puppet puppet;
    sn_error err;
    if (rig->nodes.count > MOST_NODES ||
        !sn_puppet_bind(scene, rig, &(sn_rig_request){"test.rig"}, "a:", false, NULL, &puppet, &err) ||
        !sn_puppet_bind_controls(&puppet, SN_NONE, &err))
        return;
    sn_rig_take brief = {"Take", 0.04, rig->takes.count ? rig->takes.items[0].program : (sn_program){0}};
    sn_take *take = sn_puppet_add_take(&puppet, &brief, &err);
    if (take && sn_puppet_show(&puppet, take, SN_SHOW_JOINTS | SN_SHOW_FRAMES, NULL, &err))
        sn_puppet_capture(&puppet, state, SN_ARRAY(arena, bool, rig->nodes.count), take, &(double){0}, &err);
    sn_troupe_remove_controls(&(sn_troupe){&puppet, 1}, scene);
}

static void try_rig(sn_arena *arena, sn_bytes text) {
    sn_error err;
    const sn_rig *rig = sn_rig_compile(arena, &(sn_rig_source){.text = text}, &err);
    if (!rig) return;
    sn_rig_state state = sn_rig_state_new(arena, rig);
    if (rig->takes.count > 0) sn_rig_play(&state, &rig->takes.items[0], 1);
    sn_rig_evaluate(&state);
    sn_rig_find_matches(&state);
    try_in_scene(arena, &state);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_run(data, size, try_rig);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
    return fuzz_mutate_text(data, size, room, seed);
}
