/* SMPTE timecode: a label for each frame, which counts in whole frames a second whatever the true rate is. */
#pragma once

#include "math/time.h"

typedef struct sn_timecode {
    int hours, minutes, seconds, frames;
    bool drops; /* drop-frame: nine minutes in ten skip their first labels, to keep up with the clock */
} sn_timecode;

/* True of 29.97 fps and its multiples. */
bool sn_rate_can_drop(sn_rate rate);

/* False if no frame has that label at this rate. */
bool sn_timecode_to_frame(sn_timecode code, sn_rate rate, int64_t *frame);

/* `frame` is not negative, and `drops` needs a rate that can. Hours go on past 24. */
sn_timecode sn_timecode_of_frame(int64_t frame, sn_rate rate, bool drops);
