/* When an edit acts: on one frame, over a range, or over the whole take. */
#pragma once

#include "op/op.h"
#include "op/times.h"
#include "scene/scene.h"

typedef struct sn_when {
    sn_time frame;
    sn_range range;
} sn_when;

/* The entries for `--at` and `--range` in a list of options. The field is an sn_when. */
#define SN_WHEN_OPTIONS(options_type, field, frame_help, range_help)                                                   \
    {.name = "at",                                                                                                     \
     .type = SN_OPTION_TIME,                                                                                           \
     .offset = offsetof(options_type, field) + offsetof(sn_when, frame),                                               \
     .help = (frame_help)},                                                                                            \
    {                                                                                                                  \
        .name = "range", .type = SN_OPTION_RANGE, .offset = offsetof(options_type, field) + offsetof(sn_when, range),  \
        .help = (range_help)                                                                                           \
    }

/* Fails if both are given or, unless it `may_overhang`, if it reaches outside the take. */
bool sn_when_span(const sn_when *when, const sn_take *take, sn_rate rate, bool may_overhang, sn_span *out,
                  sn_error *err);

/* The span's ends, and every `stride`th of the take's frames between them. */
bool sn_span_frames(sn_arena *arena, sn_span span, const sn_take *take, sn_rate rate, int stride, sn_frames *out,
                    sn_error *err);

/* For edits that set keys: gives a scene that has no take its first, and with `extends` makes the take reach the span.
 */
void sn_require_take(sn_scene *scene);
bool sn_when_frames(sn_arena *arena, const sn_when *when, sn_take *take, sn_rate rate, bool extends, int stride,
                    sn_frames *out, sn_error *err);

typedef SN_LIST(sn_ticks) sn_time_list;

void sn_add_key_times(sn_arena *arena, sn_time_list *list, const sn_curve *curve); /* which may be NULL */

/* Sorts them, and leaves each once. */
sn_frames sn_distinct_times(sn_time_list list);
