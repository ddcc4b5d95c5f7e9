#include "formats/fbx/ktime.h"

/* The usual clock makes USUAL_TICKS while sinew's makes OUR_TICKS. */
enum { USUAL_TICKS = 7697693, OUR_TICKS = 117600, OUR_TICKS_PER_COARSE_TICK = 5 };

static const double CUSTOM_RATE_TOLERANCE = 1e-4;

/* Where modes share a rate, the first is the one to write. */
static const struct {
    int mode;
    sn_rate rate;
} TIME_MODES[] = {
    {6, {30, 1}},        {1, {120, 1}},       {2, {100, 1}},      {3, {60, 1}},         {4, {50, 1}},  {5, {48, 1}},
    {10, {25, 1}},       {9, {30000, 1001}},  {8, {30000, 1001}}, {11, {24, 1}},        {15, {96, 1}}, {16, {72, 1}},
    {13, {24000, 1001}}, {17, {60000, 1001}}, {12, {1000, 1}},    {18, {120000, 1001}},
};

sn_fbx_clock sn_fbx_clock_of(const sn_fbx_record *root) {
    const sn_fbx_record *header = sn_fbx_child(root, "FBXHeaderExtension");
    sn_fbx_value code = sn_fbx_child_value(sn_fbx_child(header, "OtherFlags"), "TCDefinition");
    bool is_coarse = sn_fbx_child_value(header, "FBXHeaderVersion").integer >= SN_FBX_FIRST_HEADER_WITH_CLOCK &&
                     sn_fbx_is_number(code.type) && code.integer != SN_FBX_USUAL_CLOCK_CODE;
    return is_coarse ? SN_FBX_CLOCK_COARSE : SN_FBX_CLOCK_USUAL;
}

static int64_t hold_within(int64_t time, int64_t limit) {
    return SN_MIN(SN_MAX(time, -limit), limit);
}

/* In two parts, since the whole product would overflow. */
static inline int64_t rescale(int64_t time, int64_t times, int64_t over) {
    int64_t rest = time % over * times;
    return time / over * times + (rest + (rest < 0 ? -over : over) / 2) / over;
}

sn_ticks sn_fbx_time_to_ticks(sn_fbx_clock clock, int64_t time) {
    if (clock == SN_FBX_CLOCK_COARSE)
        return hold_within(time, SN_FBX_LONGEST_TIME / OUR_TICKS_PER_COARSE_TICK) * OUR_TICKS_PER_COARSE_TICK;
    return hold_within(rescale(time, OUR_TICKS, USUAL_TICKS), SN_FBX_LONGEST_TIME);
}

int64_t sn_fbx_time_from_ticks(sn_fbx_clock clock, sn_ticks ticks) {
    ticks = hold_within(ticks, SN_FBX_LONGEST_TIME);
    if (clock == SN_FBX_CLOCK_COARSE) return rescale(ticks, 1, OUR_TICKS_PER_COARSE_TICK);
    return rescale(ticks, USUAL_TICKS, OUR_TICKS);
}

sn_rate sn_fbx_rate_of(int64_t time_mode, double custom_fps) {
    if (time_mode == SN_FBX_CUSTOM_TIME_MODE && custom_fps > 0)
        return sn_rate_from_fps(custom_fps, CUSTOM_RATE_TOLERANCE);
    for (int i = 0; i < SN_COUNT(TIME_MODES); i++)
        if (TIME_MODES[i].mode == time_mode) return TIME_MODES[i].rate;
    return TIME_MODES[0].rate;
}

int sn_fbx_time_mode_of(sn_rate rate) {
    enum { LAST_MODE_OF_FBX_2014 = 17 };
    for (int i = 0; i < SN_COUNT(TIME_MODES); i++)
        if (sn_rate_equal(TIME_MODES[i].rate, rate) && TIME_MODES[i].mode <= LAST_MODE_OF_FBX_2014)
            return TIME_MODES[i].mode;
    return SN_FBX_CUSTOM_TIME_MODE;
}
