#include "math/timecode.h"

#include <math.h>

enum {
    SIXTY = 60,
    NTSC_SECONDS = 1001,
    NTSC_FRAMES = 30000,
    DROPS_AT_NTSC = 2, /* labels in a minute */
    DROP_CYCLE = 10,   /* minutes, of which the first drops nothing */
};

bool sn_rate_can_drop(sn_rate rate) {
    return rate.seconds == NTSC_SECONDS && rate.frames % NTSC_FRAMES == 0;
}

static int64_t labels_in_a_second(sn_rate rate) {
    return llround(fmax(sn_rate_fps(rate), 1));
}

static int dropped_in_a_minute(sn_rate rate, bool drops) {
    return drops ? rate.frames / NTSC_FRAMES * DROPS_AT_NTSC : 0;
}

bool sn_timecode_to_frame(sn_timecode code, sn_rate rate, int64_t *frame) {
    if (code.drops && !sn_rate_can_drop(rate)) return false;
    int64_t second = labels_in_a_second(rate), minutes = (int64_t)code.hours * SIXTY + code.minutes;
    int dropped = dropped_in_a_minute(rate, code.drops);
    if (code.minutes >= SIXTY || code.seconds >= SIXTY || code.frames >= second) return false;
    if (code.seconds == 0 && code.frames < dropped && minutes % DROP_CYCLE != 0) return false;
    *frame = (minutes * SIXTY + code.seconds) * second + code.frames - dropped * (minutes - minutes / DROP_CYCLE);
    return true;
}

sn_timecode sn_timecode_of_frame(int64_t frame, sn_rate rate, bool drops) {
    int64_t second = labels_in_a_second(rate), dropped = dropped_in_a_minute(rate, drops);
    int64_t short_minute = second * SIXTY - dropped, cycle = short_minute * DROP_CYCLE + dropped;
    int64_t short_minutes = frame / cycle * (DROP_CYCLE - 1) + (frame % cycle - dropped) / short_minute;
    int64_t label = frame + dropped * short_minutes, seconds = label / second;
    return (sn_timecode){(int)(seconds / SIXTY / SIXTY), (int)(seconds / SIXTY % SIXTY), (int)(seconds % SIXTY),
                         (int)(label % second), drops};
}
