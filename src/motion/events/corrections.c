#include "motion/events/corrections.h"

#include "base/text.h"

#include <stdlib.h>

#define REACH (SN_TICKS_PER_SECOND * 15LL / 100) /* well under a sprinter's stride */

static int first_from(const sn_event_list *events, sn_ticks time) {
    int low = 0, high = events->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (events->items[middle].time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Events of one name may follow each other closely on two joints, so the right joint comes before the nearer time. */
static int nearest_like(const sn_event_list *detected, const sn_event *correction, sn_ticks time) {
    int best = SN_NONE;
    sn_ticks least = INT64_MAX;
    for (int i = first_from(detected, time - REACH); i < detected->count && detected->items[i].time <= time + REACH;
         i++) {
        const sn_event *event = &detected->items[i];
        sn_ticks cost = llabs(event->time - time) + (event->node == correction->node ? 0 : REACH);
        if (cost >= least || !sn_text_equal(event->name, correction->name)) continue;
        least = cost;
        best = i;
    }
    return best;
}

sn_verdict *sn_judge_detected(sn_arena *arena, const sn_take *take, const sn_event_list *detected) {
    sn_verdict *verdicts = SN_ARRAY(arena, sn_verdict, detected->count);
    sn_ticks lap = take->stop - take->start;
    for (int i = 0; i < take->events.count; i++) {
        const sn_event *event = &take->events.items[i];
        if (!event->is_manual && !event->is_deleted) continue;
        /* In a loop, a step at the seam may be found at either end. */
        int claimed = nearest_like(detected, event, event->time);
        if (claimed == SN_NONE) claimed = nearest_like(detected, event, event->time + lap);
        if (claimed == SN_NONE) claimed = nearest_like(detected, event, event->time - lap);
        if (claimed == SN_NONE) continue;
        if (event->is_deleted)
            verdicts[claimed].is_deleted = true;
        else
            verdicts[claimed].replacement = event;
    }
    return verdicts;
}
