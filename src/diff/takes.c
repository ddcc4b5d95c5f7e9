/* Pairs the takes, and lays each pair's clocks over each other. */
#include "diff/changes.h"

#include "takes/timing.h"

enum { PROBE_COUNT = 9, NARROWINGS = 32, SPEED_DIGITS = 4 };

static const sn_take *take_in(const sn_comparison *diff, sn_era era, int index) {
    return &diff->versions[era].scene->takes.items[index];
}

static sn_ticks probe_time(sn_ticks start, sn_ticks stop, int probe) {
    return start + (stop - start) / (PROBE_COUNT - 1) * probe;
}

/* A take's length and a coarse sum over its poses, by which it is known under another name. */
static const char *fingerprint(const void *context, sn_era era, int index) {
    const sn_comparison *diff = context;
    const sn_take *take = take_in(diff, era, index);
    sn_arena *scratch = sn_arena_child(diff->arena);
    sn_sampler *sampler = sn_sampler_new(scratch, diff->versions[era].scene, take);
    sn_affine *pose = SN_ARRAY_UNSET(scratch, sn_affine, diff->nodes.counts[era]);
    double sum = 0;
    for (int probe = 0; probe < PROBE_COUNT; probe++) {
        sn_sampler_world(sampler, probe_time(take->start, take->stop, probe), pose);
        for (int node = 0; node < diff->nodes.counts[era]; node++)
            if (diff->nodes.partners[era][node] != SN_NONE)
                sum += (1 + probe) * sn_v3_distance(pose[node].origin, diff->versions[era].rest[node].origin);
    }
    sn_arena_free(scratch);
    return sn_text_format(diff->arena, "%.2f %s", sn_ticks_to_seconds(take->stop - take->start),
                          sn_number_words(diff->arena, sum, 3));
}

static bool is_named_after_file(const sn_comparison *diff, sn_era era, int index) {
    return sn_text_equal(take_in(diff, era, index)->name, diff->versions[era].file_stem);
}

static sn_pairing pair_takes(const sn_comparison *diff) {
    const sn_scene *old = diff->versions[SN_BEFORE].scene, *now = diff->versions[SN_AFTER].scene;
    sn_pairing takes = sn_pair_named(diff->arena, old->takes.items, old->takes.count, now->takes.items,
                                     now->takes.count, sizeof(sn_take));
    if (old->takes.count == 1 && now->takes.count == 1) sn_pair(&takes, 0, 0);
    sn_pair_by(diff->arena, &takes, fingerprint, diff);
    return takes;
}

static const char *range_words(const sn_comparison *diff, sn_era era, const sn_take *take) {
    return sn_text_format(diff->arena, "frames %s-%s", sn_frame_words(diff, era, take->start),
                          sn_frame_words(diff, era, take->stop));
}

static void report_list(sn_comparison *diff, const sn_pairing *takes) {
    bool is_reordered = false;
    for (sn_era era = 0; era < SN_ERA_COUNT; era++) {
        for (int i = 0, last = SN_NONE; i < takes->counts[era]; i++) {
            const sn_take *take = take_in(diff, era, i);
            int partner = takes->partners[era][i];
            sn_change change = {"take", era == SN_AFTER ? "added" : "removed", take->name};
            if (partner == SN_NONE) {
                sn_report(diff, change, "The take %s (%s) was %s", take->name, range_words(diff, era, take),
                          change.kind);
                continue;
            }
            is_reordered |= partner < last;
            last = partner;
            if (era == SN_BEFORE) continue;
            change = (sn_change){"take", "renamed", take->name, .was = take_in(diff, SN_BEFORE, partner)->name};
            if (!sn_text_equal(change.was, take->name) &&
                !(is_named_after_file(diff, SN_AFTER, i) && is_named_after_file(diff, SN_BEFORE, partner)))
                sn_report(diff, change, "The take %s was renamed %s", change.was, take->name);
        }
    }
    if (is_reordered) sn_report(diff, (sn_change){"take", "reordered"}, "The takes are in another order");
}

/* How unlike the poses are along a span of each take. A span may run backwards. */
static double misfit_along(const sn_comparison *diff, const sn_take_pair *pair, sn_span before, sn_span after) {
    sn_affine *old = SN_ARRAY_UNSET(pair->arena, sn_affine, diff->nodes.counts[SN_BEFORE]);
    sn_affine *now = SN_ARRAY_UNSET(pair->arena, sn_affine, diff->nodes.counts[SN_AFTER]);
    double sum = 0;
    for (int probe = 0; probe < PROBE_COUNT; probe++) {
        sn_sampler_world(pair->samplers[SN_BEFORE], probe_time(before.start, before.stop, probe), old);
        sn_sampler_world(pair->samplers[SN_AFTER], probe_time(after.start, after.stop, probe), now);
        for (int node = 0; node < diff->nodes.counts[SN_AFTER]; node++) {
            if (sn_node_was(diff, node) == SN_NONE) continue;
            if (diff->axis_fixes[node]) now[node] = sn_affine_mul(&now[node], diff->axis_fixes[node]);
            sn_departure gap = sn_departure_between(&old[sn_node_was(diff, node)], &now[node]);
            sum += gap.by[SN_MOVED] + gap.by[SN_TURNED] * SN_RADIANS;
        }
    }
    return sum;
}

/* Where the takes overlap under a shift; infinite if they do not. */
static double misfit(const sn_comparison *diff, const sn_take_pair *pair, sn_ticks shift) {
    sn_ticks start = SN_MAX(pair->takes[SN_BEFORE]->start + shift, pair->takes[SN_AFTER]->start);
    sn_ticks stop = SN_MIN(pair->takes[SN_BEFORE]->stop + shift, pair->takes[SN_AFTER]->stop);
    if (stop < start) return INFINITY;
    return misfit_along(diff, pair, (sn_span){start - shift, stop - shift}, (sn_span){start, stop});
}

/* A trimmed take keeps its clock. A shifted one, or one saved as BVH, keeps its start or its end. */
static sn_ticks likeliest_shift(const sn_comparison *diff, const sn_take_pair *pair) {
    const double clearly_better = 0.5;
    const sn_take *old = pair->takes[SN_BEFORE], *now = pair->takes[SN_AFTER];
    const sn_ticks shifts[] = {now->start - old->start, now->stop - old->stop};
    if (shifts[0] == shifts[1]) return shifts[0];
    sn_ticks best = 0;
    double least = misfit(diff, pair, 0);
    for (int i = 0; i < SN_COUNT(shifts); i++) {
        double found = misfit(diff, pair, shifts[i]);
        if (!(found < clearly_better * least)) continue;
        least = found;
        best = shifts[i];
    }
    return best;
}

static bool is_negligible(const sn_comparison *diff, double amount) {
    return !(amount > PROBE_COUNT * diff->nodes.counts[SN_AFTER] * diff->tolerance.by[SN_MOVED]);
}

static double misfit_stretched(const sn_comparison *diff, const sn_take_pair *pair, double factor) {
    const sn_take *old = pair->takes[SN_BEFORE], *now = pair->takes[SN_AFTER];
    sn_ticks from = factor < 0 ? old->stop : old->start;
    sn_ticks length = sn_seconds_to_ticks(sn_ticks_to_seconds(now->stop - now->start) / factor);
    return misfit_along(diff, pair, (sn_span){from, from + length}, (sn_span){now->start, now->stop});
}

/* Baking rounds a retimed take's length to a whole frame, so the true factor may lie beside that of the lengths. */
static double refine_stretch(const sn_comparison *diff, const sn_take_pair *pair, double factor) {
    const sn_take *now = pair->takes[SN_AFTER];
    double leeway = 0.5 / fmax(sn_ticks_to_frames(diff->versions[SN_AFTER].scene->rate, now->stop - now->start), 1);
    double ends[] = {factor * (1 - leeway), factor * (1 + leeway)};
    for (int i = 0; i < NARROWINGS; i++) {
        const double thirds[] = {sn_lerp(ends[0], ends[1], 1.0 / 3), sn_lerp(ends[0], ends[1], 2.0 / 3)};
        int worse = misfit_stretched(diff, pair, thirds[1]) > misfit_stretched(diff, pair, thirds[0]);
        ends[worse] = thirds[worse];
    }
    bool is_better = misfit_stretched(diff, pair, ends[0]) < misfit_stretched(diff, pair, factor) / 2;
    return is_better && !is_negligible(diff, misfit_stretched(diff, pair, factor)) ? ends[0] : factor;
}

/* The factor by which the whole take was made longer, negative if it was reversed too; 1 if a shift fits as well. */
static double likeliest_stretch(const sn_comparison *diff, const sn_take_pair *pair) {
    const double clearly_better = 0.25;
    const sn_take *old = pair->takes[SN_BEFORE], *now = pair->takes[SN_AFTER];
    if (old->stop <= old->start || now->stop <= now->start) return 1;
    double shifted = misfit(diff, pair, pair->shift);
    if (is_negligible(diff, shifted)) return 1;
    double factor = (double)(now->stop - now->start) / (double)(old->stop - old->start);
    double forwards = misfit_stretched(diff, pair, factor), backwards = misfit_stretched(diff, pair, -factor);
    if (!(fmin(forwards, backwards) < shifted)) return 1;
    factor = refine_stretch(diff, pair, backwards < clearly_better * forwards ? -factor : factor);
    return misfit_stretched(diff, pair, factor) < clearly_better * shifted ? factor : 1;
}

/* Tells of a retiming, and does it to the earlier take too, so that only further changes show. */
static void retime_alike(sn_comparison *diff, sn_take_pair *pair, double factor) {
    const sn_take *old = pair->takes[SN_BEFORE], *now = pair->takes[SN_AFTER];
    const char *speed = sn_number_words(diff->arena, 1 / fabs(factor), SPEED_DIGITS);
    const char *pace =
        sn_text_equal(speed, "1") && factor < 0 ? "" : sn_text_format(diff->arena, " at %s times the speed", speed);
    json_t *record = sn_report(diff, (sn_change){"range", "retimed", .take = now->name},
                               "%s plays%s%s, in %s in place of %s", now->name, factor < 0 ? " backwards" : "", pace,
                               range_words(diff, SN_AFTER, now), range_words(diff, SN_BEFORE, old));
    sn_report_amount(record, 1 / factor);

    sn_scene *scene = diff->versions[SN_BEFORE].scene;
    sn_take *take = &scene->takes.items[old - scene->takes.items];
    sn_take_stretch(scene, take, factor);
    pair->samplers[SN_BEFORE] = sn_sampler_new(pair->arena, scene, take);
    pair->shift = now->start - take->start;
}

/* The frames of the slower rate that both takes cover. */
static bool choose_frames(const sn_comparison *diff, sn_take_pair *pair, sn_error *err) {
    const sn_rate rates[] = {diff->versions[SN_BEFORE].scene->rate, diff->versions[SN_AFTER].scene->rate};
    sn_era slower = sn_rate_fps(rates[SN_BEFORE]) < sn_rate_fps(rates[SN_AFTER]) ? SN_BEFORE : SN_AFTER;
    sn_frames all;
    if (!sn_take_frames(pair->arena, pair->takes[slower], rates[slower], &all, err)) return false;
    sn_ticks slack = (sn_ticks)(SN_ON_FRAME * (double)sn_frame_to_ticks(rates[slower], 1));
    sn_ticks start = SN_MAX(pair->takes[SN_BEFORE]->start + pair->shift, pair->takes[SN_AFTER]->start) - slack;
    sn_ticks stop = SN_MIN(pair->takes[SN_BEFORE]->stop + pair->shift, pair->takes[SN_AFTER]->stop) + slack;
    sn_ticks *times = SN_ARRAY_UNSET(pair->arena, sn_ticks, all.count);
    pair->frames.times = times;
    for (int frame = 0; frame < all.count; frame++) {
        sn_ticks time = all.times[frame] + (slower == SN_BEFORE ? pair->shift : 0);
        if (time >= start && time <= stop) times[pair->frames.count++] = time;
    }
    return true;
}

static void compare_ranges(sn_comparison *diff, const sn_take_pair *pair) {
    const sn_take *old = pair->takes[SN_BEFORE], *now = pair->takes[SN_AFTER];
    sn_rate rate = diff->versions[SN_AFTER].scene->rate;
    if (fabs(sn_ticks_to_frames(rate, now->start - old->start)) <= SN_ON_FRAME &&
        fabs(sn_ticks_to_frames(rate, now->stop - old->stop)) <= SN_ON_FRAME)
        return;
    sn_buffer shifted = {.arena = diff->arena};
    if (pair->shift != 0)
        sn_buffer_format(&shifted, ", with its motion shifted by %s", sn_frame_words(diff, SN_AFTER, pair->shift));
    json_t *record =
        sn_report(diff, (sn_change){"range", "changed", .take = now->name}, "%s has %s in place of %s%s", now->name,
                  range_words(diff, SN_AFTER, now), range_words(diff, SN_BEFORE, old), sn_buffer_text(&shifted));
    sn_report_amount(record, sn_frame_number(diff, SN_AFTER, pair->shift));
}

static bool compare_take(sn_comparison *diff, sn_take_pair *pair, sn_error *err) {
    for (sn_era era = 0; era < SN_ERA_COUNT; era++)
        pair->samplers[era] = sn_sampler_new(pair->arena, diff->versions[era].scene, pair->takes[era]);
    pair->explained = SN_ARRAY(pair->arena, bool, diff->nodes.counts[SN_AFTER]);
    pair->shift = likeliest_shift(diff, pair);
    double stretch = likeliest_stretch(diff, pair);
    if (stretch == 1)
        compare_ranges(diff, pair);
    else
        retime_alike(diff, pair, stretch);
    if (!choose_frames(diff, pair, err)) return false;
    sn_diff_motion(diff, pair);
    sn_diff_values(diff, pair);
    sn_diff_keys(diff, pair);
    sn_diff_events(diff, pair);
    return true;
}

bool sn_diff_takes(sn_comparison *diff, const sn_host *host, sn_error *err) {
    sn_pairing takes = pair_takes(diff);
    report_list(diff, &takes);
    for (int i = 0; i < takes.counts[SN_AFTER]; i++) {
        int was = takes.partners[SN_AFTER][i];
        if (was == SN_NONE) continue;
        sn_take_pair pair = {sn_arena_child(diff->arena), {take_in(diff, SN_BEFORE, was), take_in(diff, SN_AFTER, i)}};
        bool done = compare_take(diff, &pair, err);
        sn_arena_free(pair.arena);
        if (!done || (host && !host->progress(host->self, (i + 1.0) / takes.counts[SN_AFTER], err))) return false;
    }
    return true;
}
