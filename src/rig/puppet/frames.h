/* Records where each control's frame lies under its holder, for a DCC or a viewer to show. */
#pragma once

#include "rig/puppet/recording.h"

typedef struct sn_frame_recorder {
    const sn_puppet *puppet;
    sn_recorder recorder;
    int *firsts;       /* each frame node's recordings */
    sn_affine *starts; /* each under its holder, on the first frame */
} sn_frame_recorder;

sn_frame_recorder sn_frame_recorder_new(sn_arena *arena, const sn_puppet *puppet, sn_frames frames);

/* `state` is evaluated, and holds the channels that the take will. Those of an attached socket say nothing of where it
 * is, so its frame is shown where it makes up for them. */
void sn_record_frames(sn_frame_recorder *frames, int frame, const sn_rig_state *state);
