/* Puts a sequence's shots back to back in its take. */
#pragma once

#include "cutscene/sequence.h"

/* A sequence without shots, in the units, axes and rate of the scene. */
sn_sequence sn_sequence_like(sn_arena *arena, const sn_scene *scene, const sn_manifest *manifest, int64_t first_frame);

/* Plays `shots`, which may be its own or come from other files, in place of all that it played. Roles and cameras
 * that it lacks join it. It writes the camera switcher and the memory, and fills the step's result. */
bool sn_sequence_lay_out(sn_step *step, sn_sequence *sequence, sn_shot_list shots, sn_error *err);

/* Only those last things, for an edit that moves no shot. */
void sn_sequence_record(sn_step *step, sn_sequence *sequence);
