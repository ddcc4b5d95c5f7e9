/* Codes every joint as coarsely as its demands allow. */
#pragma once

#include "formats/snclip/demands.h"
#include "formats/snclip/track.h"
#include "runtime/clip_format.h"

typedef struct sn_fitted_clip {
    int frame_count, shift;
    SN_LIST(sn_coded_track) tracks;
    SN_LIST(sn_rt_still) stills;
} sn_fitted_clip;

sn_fitted_clip sn_fit_clip(sn_arena *arena, const sn_clip_source *source, const sn_joint_demand *demands);
