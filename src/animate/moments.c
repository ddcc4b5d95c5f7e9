#include "animate/moments.h"

#include "base/limits.h"
#include "base/sort.h"

bool sn_when_span(const sn_when *when, const sn_take *take, sn_rate rate, bool may_overhang, sn_span *out,
                  sn_error *err) {
    if (!when->frame.text) return sn_range_resolve(&when->range, take, rate, may_overhang, out, err);
    if (when->range.text) return sn_fail(err, SN_ERR_USAGE, "give --at or --range, not both");
    if (!sn_time_resolve(&when->frame, take, rate, &out->start, err)) return false;
    out->stop = out->start;
    if (may_overhang ||
        sn_ticks_to_frames(rate, SN_MAX(take->start - out->start, out->stop - take->stop)) <= SN_ON_FRAME)
        return true;
    return sn_fail(err, SN_ERR_INPUT, "frame %s lies outside take \"%s\", which has frames %.10g to %.10g",
                   when->frame.text, take->name, sn_shown_frame(rate, take->start), sn_shown_frame(rate, take->stop));
}

bool sn_span_frames(sn_arena *arena, sn_span span, const sn_take *take, sn_rate rate, int stride, sn_frames *out,
                    sn_error *err) {
    double from = sn_ticks_to_frames(rate, span.start - take->start),
           to = sn_ticks_to_frames(rate, span.stop - take->start);
    if (to - from > SN_MAX_FRAMES)
        return sn_fail(err, SN_ERR_LIMIT, "that is %.0f frames of take \"%s\", and the limit is %d", to - from,
                       take->name, SN_MAX_FRAMES);
    sn_time_list times = {0};
    SN_PUSH(arena, times, span.start);
    for (int64_t frame = (int64_t)floor(from + SN_ON_FRAME) + stride; (double)frame < to - SN_ON_FRAME; frame += stride)
        SN_PUSH(arena, times, take->start + sn_frame_to_ticks(rate, frame));
    if (span.stop > span.start) SN_PUSH(arena, times, span.stop);
    *out = (sn_frames){times.items, times.count};
    return true;
}

void sn_require_take(sn_scene *scene) {
    if (scene->takes.count == 0) sn_scene_add_take(scene, "Take 001", 0, 0);
}

bool sn_when_frames(sn_arena *arena, const sn_when *when, sn_take *take, sn_rate rate, bool extends, int stride,
                    sn_frames *out, sn_error *err) {
    bool is_blank = take->start == take->stop && !sn_take_has_tracks(take);
    sn_span span;
    if (!sn_when_span(when, take, rate, extends || is_blank, &span, err)) return false;
    if (extends || is_blank) {
        take->start = SN_MIN(take->start, span.start);
        take->stop = SN_MAX(take->stop, span.stop);
    }
    return sn_span_frames(arena, span, take, rate, stride, out, err);
}

void sn_add_key_times(sn_arena *arena, sn_time_list *list, const sn_curve *curve) {
    for (int key = 0; curve && key < curve->key_count; key++)
        SN_PUSH(arena, *list, curve->times[key]);
}

static int compare_times(const void *left, const void *right) {
    sn_ticks a = *(const sn_ticks *)left, b = *(const sn_ticks *)right;
    return (a > b) - (a < b);
}

sn_frames sn_distinct_times(sn_time_list list) {
    if (list.count == 0) return (sn_frames){0};
    sn_sort(list.items, (size_t)list.count, sizeof *list.items, compare_times);
    int kept = 1;
    for (int index = 1; index < list.count; index++)
        if (list.items[index] != list.items[kept - 1]) list.items[kept++] = list.items[index];
    return (sn_frames){list.items, kept};
}
