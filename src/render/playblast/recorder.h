/* Turns a screening into an MP4, or into PNG frames. Neither is held in memory. */
#pragma once

#include "op/op.h"
#include "render/playblast/screening.h"

/* Adds the files to the step's product parts. `ffmpeg` is its path, or NULL for PNG frames. `scratch` may be freed
 * afterwards. */
bool sn_record_screening(sn_step *step, sn_arena *scratch, sn_screening *screening, const char *ffmpeg, sn_error *err);
