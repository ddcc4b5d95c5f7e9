/* Carries the curves that move no joint: blend shapes and custom properties, paired by name. */
#pragma once

#include "base/map.h"
#include "motion/retarget/plan.h"

typedef struct sn_value_carrier {
    const sn_retarget_plan *plan;
    const int *namesakes; /* for each of the actor's nodes */
    SN_LIST(struct sn_value_place) places;
    sn_map by_name, by_node_and_name;
    sn_map is_dropped;
    sn_text_list dropped_morphs, dropped_properties;
    bool without_meshes, drops_cameras;
} sn_value_carrier;

/* `without_meshes` if the character is going to lose its own. */
sn_value_carrier sn_value_carrier_of(const sn_retarget_plan *plan, bool without_meshes);

/* Adds the curves of the actor's take to the character's, which has one layer. */
bool sn_carry_values(sn_value_carrier *carrier, const sn_take *take, sn_take *made, sn_error *err);

void sn_note_dropped_values(const sn_value_carrier *carrier, sn_notes *notes);
