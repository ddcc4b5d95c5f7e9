#include "rig/state.h"

static void run(const sn_program *program, double *slots) {
    for (int i = 0; i < program->count; i++)
        program->items[i].run(&program->items[i], slots);
}

sn_rig_state sn_rig_state_new(sn_arena *arena, const sn_rig *rig) {
    return (sn_rig_state){rig, SN_COPY(arena, double, rig->slots.items, rig->slots.count)};
}

void sn_rig_set_time(const sn_rig_state *state, double seconds, double duration) {
    state->slots[state->rig->time] = seconds;
    state->slots[state->rig->duration] = duration;
}

void sn_rig_set_attribute(const sn_rig_state *state, int attribute, double value) {
    const sn_rig_attribute *known = &state->rig->attributes.items[attribute];
    value = sn_clamp(value, known->least, known->most);
    state->slots[known->slot] = known->choices.count > 0 ? round(value) : value;
}

void sn_rig_set_angles(const sn_rig_state *state, int control, sn_vec3 degrees) {
    const sn_rig_node *node = &state->rig->nodes.items[control];
    sn_control_input *input = (sn_control_input *)(state->slots + node->input);
    input->angles = degrees;
    input->channels.rotation = sn_euler_to_quat(degrees, node->order);
}

void sn_rig_pin(const sn_rig_state *state, int control, const sn_affine *world) {
    sn_control_input *input = (sn_control_input *)(state->slots + state->rig->nodes.items[control].input);
    input->is_pinned = world != NULL;
    if (world) input->pin = *world;
}

void sn_rig_evaluate(const sn_rig_state *state) {
    run(&state->rig->program, state->slots);
}

void sn_rig_find_matches(const sn_rig_state *state) {
    run(&state->rig->matching, state->slots);
}

const sn_affine *sn_rig_match(const sn_rig_state *state, int control) {
    int slot = state->rig->nodes.items[control].match;
    return slot == SN_NONE ? NULL : (const sn_affine *)(state->slots + slot);
}

void sn_rig_play(const sn_rig_state *state, const sn_rig_take *take, double seconds) {
    sn_rig_set_time(state, seconds, take->seconds);
    run(&take->program, state->slots);
    for (int i = 0; i < state->rig->attributes.count; i++)
        sn_rig_set_attribute(state, i, sn_rig_attribute_value(state, i));
}
