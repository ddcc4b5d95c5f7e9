/* Times and ranges as a user gives them, for SN_OPTION_TIME and SN_OPTION_RANGE.
 *
 * A time is frames (`12`, `12.5`), seconds (`0.4s`) or timecode (`01:00:02:05`; `01:00:02;05` is drop-frame), on the
 * take's own clock; or it counts from one of the take's ends: `start`, `start+12`, `end-0.5s`. A range is `10..40`,
 * and includes both. An end that is left out is the take's own. */
#pragma once

#include "math/timecode.h"
#include "scene/take.h"

typedef enum sn_time_unit { SN_TIME_FRAMES, SN_TIME_SECONDS, SN_TIME_CODE } sn_time_unit;
typedef enum sn_time_anchor { SN_FROM_ZERO, SN_FROM_START, SN_FROM_END } sn_time_anchor;

/* It means nothing until it meets a take and a frame rate. */
typedef struct sn_time {
    const char *text; /* as typed; NULL if it was not given */
    sn_time_anchor anchor;
    sn_time_unit unit;
    double amount; /* of a timecode, its sign */
    sn_timecode code;
} sn_time;

typedef struct sn_range {
    const char *text; /* as typed; NULL if it was not given, which means the whole take */
    sn_time first, last;
} sn_range;

typedef struct sn_span {
    sn_ticks start, stop;
} sn_span;

/* These borrow the text. */
bool sn_time_parse(const char *text, sn_time *out);
bool sn_range_parse(sn_arena *arena, const char *text, sn_range *out);

/* On the take's clock. With no take it is a length of time, and may not count from an end. */
bool sn_time_resolve(const sn_time *time, const sn_take *take, sn_rate rate, sn_ticks *out, sn_error *err);

/* Fails if it runs backwards or, unless it `may_overhang`, reaches outside the take. Errors name the take. */
bool sn_range_resolve(const sn_range *range, const sn_take *take, sn_rate rate, bool may_overhang, sn_span *out,
                      sn_error *err);

/* A frame number to show, to a thousandth. */
double sn_shown_frame(sn_rate rate, sn_ticks time);
