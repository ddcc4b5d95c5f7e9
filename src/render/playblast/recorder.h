/* Turns a screening into an MP4, or into PNG frames. Neither is held in memory. */
#pragma once

#include "op/op.h"
#include "render/playblast/screening.h"

typedef struct sn_recording {
    const char *ffmpeg; /* its path; NULL for PNG frames */
    const char *suffix; /* what sets its files' names apart from those of the step's other screenings; may be empty */
    double progress_from, progress_to;
} sn_recording;

/* Adds the files to the step's product parts. `scratch` may be freed afterwards. */
bool sn_record_screening(sn_step *step, sn_arena *scratch, sn_screening *screening, const sn_recording *recording,
                         sn_error *err);
