/* What the operations that set keys share. */
#pragma once

#include "animate/channels.h"
#include "scene/keyer.h"
#include "scene/sampler.h"

/* A knob's values on some frames, to be changed and then keyed. Rotation is in `rotations` unless it is `as_angles`. */
typedef struct sn_knob_run {
    sn_knob knob;
    sn_vec3 *values;
    sn_quat *rotations;
} sn_knob_run;

typedef SN_LIST(sn_knob_run) sn_knob_runs;

/* What the take shows now. */
sn_knob_run sn_knob_sample(sn_arena *arena, sn_sampler *sampler, const sn_knob *knob, sn_frames frames, bool as_angles);

/* Keys them on the sitting's layer, as sn_keyer_insert or sn_keyer_replace, and reports that in its entry. */
bool sn_sitting_key(sn_sitting *sitting, sn_knob_runs runs, sn_frames frames, sn_key_shape shape, bool inserts,
                    sn_error *err);

/* Puts those entries into words. */
void sn_describe_keying(const json_t *result, sn_buffer *out);
