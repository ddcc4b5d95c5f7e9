/* One rig being posed. Only making a state allocates. */
#pragma once

#include "rig/rig.h"

typedef struct sn_rig_state {
    const sn_rig *rig;
    double *slots;
} sn_rig_state;

/* At rest. */
sn_rig_state sn_rig_state_new(sn_arena *arena, const sn_rig *rig);

/* Seconds from the take's start, and its length. */
void sn_rig_set_time(const sn_rig_state *state, double seconds, double duration);

/* Holds the value to the attribute's range, and to a whole number if it has choices. */
void sn_rig_set_attribute(const sn_rig_state *state, int attribute, double value);

static inline double sn_rig_attribute_value(const sn_rig_state *state, int attribute) {
    return state->slots[state->rig->attributes.items[attribute].slot];
}

static inline sn_control_input *sn_rig_input(const sn_rig_state *state, int control) {
    return (sn_control_input *)(state->slots + state->rig->nodes.items[control].input);
}

/* A control's translation, rotation and scale, to set or to read. */
static inline sn_trs *sn_rig_channels(const sn_rig_state *state, int control) {
    return &sn_rig_input(state, control)->channels;
}

/* Sets the rotation from Euler angles in the control's order. A rig that counts whole turns needs this. */
void sn_rig_set_angles(const sn_rig_state *state, int control, sn_vec3 degrees);

/* Until it is pinned to NULL, each evaluation gives the control the channels that put it there, as far as its locks
 * allow, whatever its frame does. */
void sn_rig_pin(const sn_rig_state *state, int control, const sn_affine *world);

void sn_rig_evaluate(const sn_rig_state *state);

static inline sn_affine *sn_rig_world(const sn_rig_state *state, int node) {
    return (sn_affine *)(state->slots + state->rig->nodes.items[node].world);
}

/* Where a control would be with its channels at rest. */
static inline const sn_affine *sn_rig_frame(const sn_rig_state *state, int control) {
    return (const sn_affine *)(state->slots + state->rig->nodes.items[control].frame);
}

/* Works out where the controls belong for the nodes' world matrices, which the caller may have set. */
void sn_rig_find_matches(const sn_rig_state *state);

/* NULL for a control without a `match`. */
const sn_affine *sn_rig_match(const sn_rig_state *state, int control);

/* Sets the time, and the inputs that one of the rig's own takes animates. */
void sn_rig_play(const sn_rig_state *state, const sn_rig_take *take, double seconds);
