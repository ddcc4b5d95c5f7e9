#include "server/planning.h"

#include "base/map.h"
#include "batch/project/loose_steps.h"

sn_text_list sn_state_rig_files(sn_arena *arena, const sn_state *state) {
    sn_text_list files = {0};
    sn_map listed = {0};
    for (; state; state = state->parent)
        for (int i = state->plan.files.count - 1; i >= 0; i--) {
            const char *path = state->plan.files.items[i].path;
            if (!sn_is_rig_file(path) || sn_map_get_text(&listed, path) != SN_NONE) continue;
            sn_map_put_text(arena, &listed, path, files.count);
            SN_PUSH(arena, files, path);
        }
    return files;
}

bool sn_plan_state(sn_state *state, const sn_project *project, json_t *steps, sn_error *err) {
    sn_text_list rigs = sn_state_rig_files(state->arena, state->parent);
    return sn_plan_loose_steps(state->arena, project, steps, rigs, &state->plan, err);
}
