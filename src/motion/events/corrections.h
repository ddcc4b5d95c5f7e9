/* How the events that a user made, moved or deleted stand up to detecting again. */
#pragma once

#include "scene/take.h"

typedef SN_LIST(sn_event) sn_event_list;

/* What the take's corrections say about a detected event. With neither, it stands. */
typedef struct sn_verdict {
    bool is_deleted;
    const sn_event *replacement; /* the user's own event for the same moment, or NULL */
} sn_verdict;

/* Each correction claims the nearest detected event of its name, within a time that allows for small changes of the
 * motion. `detected` is in time order. Returns a verdict for each. */
sn_verdict *sn_judge_detected(sn_arena *arena, const sn_take *take, const sn_event_list *detected);

static inline bool sn_verdict_stands(sn_verdict verdict) {
    return !verdict.is_deleted && !verdict.replacement;
}
