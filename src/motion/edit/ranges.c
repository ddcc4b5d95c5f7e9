#include "motion/edit/ranges.h"

#include "base/sort.h"
#include "base/text.h"

#include <string.h>

sn_target_text sn_split_target(sn_arena *arena, const char *text, sn_text_list usual) {
    const char *mark = strrchr(text, '=');
    if (!mark) return (sn_target_text){text, usual};
    sn_target_text target = {sn_text_copy(arena, text, (size_t)(mark - text))};
    SN_PUSH(arena, target.ranges, mark + 1);
    return target;
}

bool sn_is_word(const char *typed, const char *word) {
    for (; *typed && *word; typed++, word++)
        if (sn_ascii_lower(*typed) != *word && !(*word == '-' && (*typed == '_' || *typed == ' '))) return false;
    return *typed == *word;
}

static bool add_run(sn_arena *arena, const sn_take *take, sn_rate rate, const char *text, sn_frame_runs *runs,
                    sn_error *err) {
    sn_range range;
    sn_span span;
    if (!sn_range_parse(arena, text, &range))
        return sn_fail(err, SN_ERR_USAGE,
                       "\"%s\" is no range such as 10..40 or 0.5s..end; take \"%s\" has frames %.10g to %.10g", text,
                       take->name, sn_shown_frame(rate, take->start), sn_shown_frame(rate, take->stop));
    if (!sn_range_resolve(&range, take, rate, false, &span, err)) return false;
    double end = round(sn_ticks_to_frames(rate, SN_MAX(take->stop - take->start, 0)));
    SN_PUSH(arena, *runs,
            (sn_frame_run){(int)sn_clamp(round(sn_ticks_to_frames(rate, span.start - take->start)), 0, end),
                           (int)sn_clamp(round(sn_ticks_to_frames(rate, span.stop - take->start)), 0, end)});
    return true;
}

static int compare_runs(const void *a, const void *b) {
    return ((const sn_frame_run *)a)->first - ((const sn_frame_run *)b)->first;
}

bool sn_resolve_runs(sn_arena *arena, const sn_take *take, sn_rate rate, sn_text_list texts, sn_frame_runs *out,
                     sn_error *err) {
    sn_frame_runs runs = {0};
    for (int i = 0; i < texts.count; i++) {
        for (const char *text = texts.items[i], *end = NULL; !end || *end; text = end + 1) {
            end = text + strcspn(text, ",");
            if (!add_run(arena, take, rate, sn_text_copy(arena, text, (size_t)(end - text)), &runs, err)) return false;
        }
    }
    sn_sort(runs.items, (size_t)runs.count, sizeof *runs.items, compare_runs);
    *out = (sn_frame_runs){0};
    for (int i = 0; i < runs.count; i++) {
        if (out->count > 0 && runs.items[i].first <= SN_LAST(*out)->last)
            SN_LAST(*out)->last = SN_MAX(SN_LAST(*out)->last, runs.items[i].last);
        else
            SN_PUSH(arena, *out, runs.items[i]);
    }
    return true;
}

bool sn_resolve_length(const sn_time *time, const char *option, sn_rate rate, double *frames, sn_error *err) {
    sn_ticks ticks;
    if (!sn_time_resolve(time, NULL, rate, &ticks, err)) return sn_fail_in(err, "--%s", option);
    *frames = sn_ticks_to_frames(rate, ticks);
    return ticks >= 0 || sn_fail(err, SN_ERR_USAGE, "--%s is a length of time, and %s is negative", option, time->text);
}

double *sn_run_weights(sn_arena *arena, int frame_count, sn_frame_runs runs, double blend) {
    double *weights = SN_ARRAY_UNSET(arena, double, frame_count);
    for (int frame = 0, next = 0; frame < frame_count; frame++) {
        while (next < runs.count && runs.items[next].last < frame)
            next++;
        double behind = next > 0 ? sn_ease_out(frame - runs.items[next - 1].last, blend) : 0;
        double ahead = next < runs.count ? sn_ease_out(runs.items[next].first - frame, blend) : 0;
        /* Unlike the larger of the two, this has no corner where two blends meet. */
        weights[frame] = runs.count == 0 ? 1 : 1 - (1 - behind) * (1 - ahead);
    }
    return weights;
}
