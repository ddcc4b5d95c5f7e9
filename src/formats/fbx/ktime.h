/* FBX's clock and its numbers for frame rates. */
#pragma once

#include "formats/fbx/record.h"
#include "math/time.h"

typedef enum sn_fbx_clock {
    SN_FBX_CLOCK_USUAL,  /* 46,186,158,000 ticks a second */
    SN_FBX_CLOCK_COARSE, /* 141,120,000, which a header can ask for since FBX 2019.5 */
} sn_fbx_clock;

/* The usual clock overflows a little past this: six years. */
#define SN_FBX_LONGEST_TIME ((sn_ticks)SN_TICKS_PER_SECOND * 3600 * 24 * 365 * 6)

enum { SN_FBX_FIRST_HEADER_WITH_CLOCK = 1004, SN_FBX_USUAL_CLOCK_CODE = 127 };

sn_fbx_clock sn_fbx_clock_of(const sn_fbx_record *root);

/* Both round to the nearest tick, and hold to SN_FBX_LONGEST_TIME either way. */
sn_ticks sn_fbx_time_to_ticks(sn_fbx_clock clock, int64_t time);
int64_t sn_fbx_time_from_ticks(sn_fbx_clock clock, sn_ticks ticks);

enum { SN_FBX_CUSTOM_TIME_MODE = 14 };

/* 30 fps if the two name no rate. */
sn_rate sn_fbx_rate_of(int64_t time_mode, double custom_fps);
int sn_fbx_time_mode_of(sn_rate rate);
