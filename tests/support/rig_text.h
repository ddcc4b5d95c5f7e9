/* Rigs from text, for tests. */
#pragma once

#include "base/text.h"
#include "rig/compile.h"
#include "rig/state.h"
#include "support/check.h"

static inline sn_rig_state rig_from(sn_arena *arena, const char *text) {
    sn_error err;
    const sn_rig *rig = sn_rig_compile(arena, &(sn_rig_source){sn_bytes_of_text(text)}, &err);
    assert_ok(rig, err);
    return sn_rig_state_new(arena, rig);
}

static inline int rig_node(const sn_rig_state *state, const char *name) {
    for (int i = 0; i < state->rig->nodes.count; i++)
        if (sn_text_equal(state->rig->nodes.items[i].name, name)) return i;
    require(false, "no node %s", name);
}

static inline sn_trs *rig_channels(const sn_rig_state *state, const char *control) {
    return sn_rig_channels(state, rig_node(state, control));
}

static inline void rig_set(const sn_rig_state *state, const char *control, const char *attribute, double value) {
    for (int i = 0; i < state->rig->attributes.count; i++) {
        const sn_rig_attribute *known = &state->rig->attributes.items[i];
        if (known->node != rig_node(state, control) || !sn_text_equal(known->name, attribute)) continue;
        sn_rig_set_attribute(state, i, value);
        return;
    }
    require(false, "no attribute %s.%s", control, attribute);
}

/* Evaluates first. */
static inline sn_affine rig_world(const sn_rig_state *state, const char *name) {
    sn_rig_evaluate(state);
    return *sn_rig_world(state, rig_node(state, name));
}

static inline sn_quat degrees_about(double x, double y, double z) {
    return sn_euler_to_quat(sn_v3(x, y, z), SN_XYZ);
}
