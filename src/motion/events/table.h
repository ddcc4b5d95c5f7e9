/* A take's events in words. */
#pragma once

#include "base/json.h"

/* `take` is an entry of sn_events_report's. Frames are counted on from its "start_frame", if it has one. */
void sn_describe_events(const json_t *take, sn_buffer *out);
