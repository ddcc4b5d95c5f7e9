#include "setpiece/simulate/baking.h"

#include "base/text.h"

#define BURST 0.25     /* seconds, within which breaks or impacts make one event */
#define NOTEWORTHY 0.1 /* of the largest burst of its kind */

static const struct {
    const char *name, *unit;
    bool gathers;
} KINDS[SN_INCIDENT_KINDS] = {[SN_INCIDENT_BLAST] = {"Blast", "joules", false},
                              [SN_INCIDENT_BREAK] = {"Break", "kilograms", true},
                              [SN_INCIDENT_SNAP] = {"Snap", "newtons", false},
                              [SN_INCIDENT_IMPACT] = {"Impact", "joules", true}};

/* A burst has the sum of its incidents' sizes, and is at the first that is not small beside the largest. */
static sn_incidents gather_bursts(sn_arena *arena, sn_incidents all, sn_incident_kind kind) {
    sn_incidents own = {0}, bursts = {0};
    for (int i = 0; i < all.count; i++)
        if (all.items[i].kind == kind) SN_PUSH(arena, own, all.items[i]);
    if (!KINDS[kind].gathers) return own;
    double largest_burst = 0;
    for (int first = 0, end = 0; first < own.count; first = end) {
        double sum = 0, largest = 0;
        for (; end < own.count && own.items[end].time < own.items[first].time + BURST; end++) {
            sum += own.items[end].size;
            largest = fmax(largest, own.items[end].size);
        }
        while (own.items[first].size < NOTEWORTHY * largest)
            first++;
        SN_PUSH(arena, bursts, own.items[first]);
        SN_LAST(bursts)->size = sum;
        largest_burst = fmax(largest_burst, sum);
    }
    own.count = 0;
    for (int i = 0; i < bursts.count; i++)
        if (bursts.items[i].size >= NOTEWORTHY * largest_burst || (i == 0 && kind == SN_INCIDENT_BREAK))
            own.items[own.count++] = bursts.items[i];
    return own;
}

static void drop_earlier_events(sn_take *take) {
    int kept = 0;
    for (int i = 0; i < take->events.count; i++) {
        const sn_event *event = &take->events.items[i];
        bool is_ours = false;
        for (int kind = 0; kind < SN_INCIDENT_KINDS; kind++)
            is_ours |= sn_text_equal(event->name, KINDS[kind].name);
        if (!is_ours || event->is_manual || event->is_deleted) take->events.items[kept++] = *event;
    }
    take->events.count = kept;
}

static bool was_corrected(const sn_take *take, const sn_event *found) {
    for (int i = 0; i < take->events.count; i++) {
        const sn_event *event = &take->events.items[i];
        if (event->is_deleted && sn_text_equal(event->name, found->name) &&
            fabs(sn_ticks_to_seconds(event->time - found->time)) < BURST / 2)
            return true;
    }
    return false;
}

static json_t *rounded(double value) {
    return sn_json_number(round(value * 1000) / 1000 + 0.0);
}

json_t *sn_sim_tag_events(const sn_sim_stage *stage, const sn_sim_model *model, const sn_collapse *record) {
    sn_take *take = stage->take;
    sn_incidents chosen[SN_INCIDENT_KINDS];
    int next[SN_INCIDENT_KINDS] = {0};
    for (int kind = 0; kind < SN_INCIDENT_KINDS; kind++)
        chosen[kind] = gather_bursts(stage->step->arena, record->incidents, kind);
    drop_earlier_events(take);
    json_t *list = sn_json_own(stage->step->arena, json_array());
    for (;;) {
        const sn_incident *first = NULL;
        for (int kind = 0; kind < SN_INCIDENT_KINDS; kind++)
            if (next[kind] < chosen[kind].count && (!first || chosen[kind].items[next[kind]].time < first->time - 1e-9))
                first = &chosen[kind].items[next[kind]];
        if (!first) break;
        next[first->kind]++;
        int node = first->piece == SN_NONE ? SN_NONE : model->pieces.items[first->piece].node;
        sn_event event = {KINDS[first->kind].name, node,
                          SN_MIN(take->stop, take->start + sn_seconds_to_ticks(first->time))};
        if (was_corrected(take, &event)) continue;
        SN_PUSH(stage->scene->arena, take->events, event);
        json_array_append_new(
            list, json_pack("{ss so so so s[ooo] so}", "name", event.name, "node",
                            sn_json_text(node == SN_NONE ? NULL : stage->scene->nodes.items[node].name), "time",
                            rounded(first->time), "frame", rounded(sn_shown_frame(stage->scene->rate, event.time)),
                            "place", rounded(first->place.x), rounded(first->place.y), rounded(first->place.z),
                            KINDS[first->kind].unit, rounded(first->size)));
    }
    sn_take_sort_events(stage->scene->arena, take);
    return json_incref(list);
}
