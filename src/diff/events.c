/* A take's events and camera cuts. */
#include "diff/changes.h"

#include "base/sort.h"

#include <stdlib.h>
#include <string.h>

#define SAME_TIME (SN_TICKS_PER_SECOND / 2000)
#define LONGEST_MOVE (SN_TICKS_PER_SECOND / 2) /* past this, one was removed and another added */

/* An event or a cut. */
typedef struct mark {
    const char *name, *joint; /* the joint is "" for none */
    sn_ticks time;            /* on the later clock */
} mark;

typedef SN_LIST(mark) mark_list;

typedef struct mark_comparison {
    sn_comparison *diff;
    const sn_take_pair *pair;
    const char *subject, *noun;
    mark_list marks[SN_ERA_COUNT];
} mark_comparison;

static int compare_kinds(const mark *a, const mark *b) {
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->joint, b->joint);
}

static int compare_times(const void *left, const void *right) {
    const mark *a = left, *b = right;
    return a->time != b->time ? (a->time > b->time) - (a->time < b->time) : compare_kinds(a, b);
}

static int compare_marks(const void *left, const void *right) {
    int order = compare_kinds(left, right);
    return order ? order : compare_times(left, right);
}

/* Whether the mark after this one is of its kind and lies nearer to `other`. */
static bool next_is_nearer(const mark_list *list, int index, const mark *other) {
    const mark *own = &list->items[index];
    return index + 1 < list->count && compare_kinds(own, own + 1) == 0 &&
           llabs(own[1].time - other->time) < llabs(own->time - other->time);
}

/* Takes the marks that lie within `reach` of a partner out of both lists, and returns them in turn. */
static mark_list take_pairs(mark_comparison *self, sn_ticks reach, bool of_one_kind) {
    mark_list pairs = {0}, left[SN_ERA_COUNT] = {{0}}, *marks = self->marks;
    sn_arena *arena = self->pair->arena;
    int (*order_of)(const void *, const void *) = of_one_kind ? compare_marks : compare_times;
    for (sn_era era = 0; era < SN_ERA_COUNT; era++)
        sn_sort(marks[era].items, (size_t)marks[era].count, sizeof(mark), order_of);
    int at[SN_ERA_COUNT] = {0};
    while (at[SN_BEFORE] < marks[SN_BEFORE].count && at[SN_AFTER] < marks[SN_AFTER].count) {
        const mark *old = &marks[SN_BEFORE].items[at[SN_BEFORE]], *now = &marks[SN_AFTER].items[at[SN_AFTER]];
        sn_era first = order_of(old, now) < 0 ? SN_BEFORE : SN_AFTER;
        bool fits = (!of_one_kind || compare_kinds(old, now) == 0) && llabs(old->time - now->time) <= reach;
        if (!fits || next_is_nearer(&marks[first], at[first], first == SN_BEFORE ? now : old)) {
            SN_PUSH(arena, left[first], marks[first].items[at[first]++]);
            continue;
        }
        SN_PUSH(arena, pairs, marks[SN_BEFORE].items[at[SN_BEFORE]++]);
        SN_PUSH(arena, pairs, marks[SN_AFTER].items[at[SN_AFTER]++]);
    }
    for (sn_era era = 0; era < SN_ERA_COUNT; era++) {
        while (at[era] < marks[era].count)
            SN_PUSH(arena, left[era], marks[era].items[at[era]++]);
        marks[era] = left[era];
    }
    return pairs;
}

static sn_change change_of(const mark_comparison *self, const mark *about, const char *kind) {
    return (sn_change){self->subject, kind, about->name, about->joint[0] ? about->joint : NULL,
                       self->pair->takes[SN_AFTER]->name};
}

static const char *frame_of(const mark_comparison *self, const mark *about) {
    return sn_frame_words(self->diff, SN_AFTER, about->time);
}

static void report_frames(const mark_comparison *self, json_t *record, const mark *marks, int count) {
    json_t *frames = json_array();
    json_object_set_new(record, "at", frames);
    for (int i = 0; i < count; i++)
        json_array_append_new(frames, sn_json_number(sn_frame_number(self->diff, SN_AFTER, marks[i].time)));
}

static const char *title_of(const mark_comparison *self, const mark *about) {
    return about->joint[0] ? sn_text_format(self->diff->arena, "%s on %s", about->name, about->joint) : about->name;
}

static void report_unpaired(const mark_comparison *self, sn_era era) {
    const mark_list *marks = &self->marks[era];
    for (int first = 0, end = 0; first < marks->count; first = end) {
        sn_text_list frames = {0};
        for (; end < marks->count && compare_kinds(&marks->items[first], &marks->items[end]) == 0; end++)
            SN_PUSH(self->pair->arena, frames, frame_of(self, &marks->items[end]));
        sn_change change = change_of(self, &marks->items[first], era == SN_AFTER ? "added" : "removed");
        json_t *record = sn_report(self->diff, change, "The %s %s was %s at frame%s %s of %s", self->noun,
                                   title_of(self, &marks->items[first]), change.kind, frames.count == 1 ? "" : "s",
                                   sn_names_words(self->diff->arena, &frames), change.take);
        report_frames(self, record, &marks->items[first], frames.count);
    }
}

static void compare_lists(mark_comparison *self) {
    take_pairs(self, SAME_TIME, true);
    mark_list renamed = take_pairs(self, SAME_TIME, false), moved = take_pairs(self, LONGEST_MOVE, true);
    for (int i = 0; i < renamed.count; i += 2) {
        const mark *old = &renamed.items[i], *now = old + 1;
        sn_change change = change_of(self, now, "renamed");
        change.was = old->name;
        json_t *record = sn_report(self->diff, change, "The %s %s at frame %s of %s became %s", self->noun,
                                   title_of(self, old), frame_of(self, now), change.take, title_of(self, now));
        report_frames(self, record, now, 1);
    }
    for (int i = 0; i < moved.count; i += 2) {
        const mark *old = &moved.items[i], *now = old + 1;
        sn_change change = change_of(self, now, "moved");
        json_t *record = sn_report(self->diff, change, "The %s %s moved from frame %s to %s of %s", self->noun,
                                   title_of(self, now), frame_of(self, old), frame_of(self, now), change.take);
        report_frames(self, record, old, 2);
    }
    report_unpaired(self, SN_BEFORE);
    report_unpaired(self, SN_AFTER);
}

/* By its later name, so that renaming a joint does not change its events. */
static const char *joint_label(const sn_comparison *diff, sn_era era, int node) {
    if (node == SN_NONE) return "";
    int now = era == SN_AFTER ? node : diff->nodes.partners[SN_BEFORE][node];
    return now == SN_NONE ? diff->versions[era].labels[node] : sn_node_label(diff, now);
}

void sn_diff_events(sn_comparison *diff, const sn_take_pair *pair) {
    mark_comparison events = {diff, pair, "event", "event"}, cuts = {diff, pair, "cut", "cut to"};
    for (sn_era era = 0; era < SN_ERA_COUNT; era++) {
        const sn_take *take = pair->takes[era];
        sn_ticks shift = era == SN_BEFORE ? pair->shift : 0;
        for (int i = 0; i < take->events.count; i++) {
            const sn_event *event = &take->events.items[i];
            if (event->is_deleted) continue;
            SN_PUSH(pair->arena, events.marks[era],
                    (mark){event->name, joint_label(diff, era, event->node), event->time + shift});
        }
        for (int i = 0; i < take->cuts.count; i++) {
            const sn_cut *cut = &take->cuts.items[i];
            SN_PUSH(pair->arena, cuts.marks[era], (mark){joint_label(diff, era, cut->camera), "", cut->time + shift});
        }
    }
    compare_lists(&events);
    compare_lists(&cuts);
}
