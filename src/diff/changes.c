#include "diff/changes.h"

#include "base/number.h"

enum { MOST_DECIMALS = 9, SETTING_DIGITS = 5 };
#define LARGEST_FIXED 1e15

bool sn_numbers_alike(double a, double b) {
    const double share = 1e-5;
    return fabs(a - b) <= share * fmax(1, fmax(fabs(a), fabs(b)));
}

bool sn_vectors_alike(sn_vec3 a, sn_vec3 b) {
    return sn_numbers_alike(a.x, b.x) && sn_numbers_alike(a.y, b.y) && sn_numbers_alike(a.z, b.z);
}

static void set_text(json_t *record, const char *key, const char *text) {
    if (text) json_object_set_new(record, key, sn_json_text(text));
}

json_t *sn_report(sn_comparison *diff, sn_change change, const char *format, ...) {
    sn_buffer text = {.arena = diff->arena};
    va_list arguments;
    va_start(arguments, format);
    sn_buffer_format_list(&text, format, arguments);
    va_end(arguments);
    json_t *record = json_object();
    json_array_append_new(diff->changes, record);
    set_text(record, "text", sn_buffer_text(&text));
    set_text(record, "subject", change.subject);
    set_text(record, "kind", change.kind);
    json_object_set_new(record, "visible", json_boolean(!change.unseen));
    set_text(record, "name", change.name);
    set_text(record, "was", change.was);
    set_text(record, "node", change.node);
    set_text(record, "take", change.take);
    return record;
}

void sn_report_amount(json_t *record, double amount) {
    json_object_set_new(record, "amount", sn_json_number(amount));
}

void sn_report_names(json_t *record, const char *key, const sn_text_list *names) {
    json_t *list = json_array();
    json_object_set_new(record, key, list);
    for (int i = 0; i < names->count; i++)
        json_array_append_new(list, sn_json_text(names->items[i]));
}

void sn_report_setting(sn_comparison *diff, sn_change change, const char *what, const char *before, const char *after) {
    if (sn_text_equal(before, after)) return;
    change.kind = "changed";
    json_t *record = sn_report(diff, change, "%s changed from %s to %s", what, before, after);
    set_text(record, "from", before);
    set_text(record, "to", after);
}

void sn_extent_add(sn_arena *arena, sn_extent *extent, int frame, double amount) {
    if (extent->count == 0 || *SN_LAST(extent->runs) != frame - 1) {
        SN_PUSH(arena, extent->runs, frame);
        SN_PUSH(arena, extent->runs, frame);
    }
    *SN_LAST(extent->runs) = frame;
    if (extent->count == 0 || amount < extent->least) extent->least = amount;
    if (extent->count++ > 0 && amount <= extent->peak) return;
    extent->peak = amount;
    extent->peak_frame = frame;
}

double sn_frame_number(const sn_comparison *diff, sn_era era, sn_ticks time) {
    return round(100 * sn_ticks_to_frames(diff->versions[era].scene->rate, time)) / 100;
}

static const char *decimal_words(sn_arena *arena, double value, int decimals) {
    sn_buffer text = {.arena = arena};
    if (!(fabs(value) < LARGEST_FIXED)) {
        sn_buffer_add_double(&text, value);
        return sn_buffer_text(&text);
    }
    sn_buffer_add_fixed(&text, value, decimals);
    while (decimals > 0 && text.data[text.size - 1] == '0')
        text.size--;
    if (text.data[text.size - 1] == '.') text.size--;
    return sn_buffer_text(&text);
}

const char *sn_number_words(sn_arena *arena, double value, int digits) {
    double decimals = isnormal(value) ? digits - 1 - floor(sn_log10(fabs(value))) : 0;
    return decimal_words(arena, value, (int)sn_clamp(decimals, 0, MOST_DECIMALS));
}

const char *sn_frame_words(const sn_comparison *diff, sn_era era, sn_ticks time) {
    return decimal_words(diff->arena, sn_frame_number(diff, era, time), 2);
}

const char *sn_length_words(sn_arena *arena, double metres) {
    if (metres >= 0.995) return sn_text_format(arena, "%s m", sn_number_words(arena, metres, 3));
    if (metres >= 0.00995) return sn_text_format(arena, "%s cm", sn_number_words(arena, 100 * metres, 2));
    return sn_text_format(arena, "%s mm", sn_number_words(arena, 1000 * metres, 2));
}

const char *sn_vector_words(sn_arena *arena, sn_vec3 vector) {
    return sn_text_format(arena, "(%s, %s, %s)", sn_number_words(arena, vector.x, SETTING_DIGITS),
                          sn_number_words(arena, vector.y, SETTING_DIGITS),
                          sn_number_words(arena, vector.z, SETTING_DIGITS));
}

const char *sn_count_words(sn_arena *arena, long long count, const char *noun) {
    return sn_text_format(arena, "%lld %s%s", count, noun, count == 1 ? "" : "s");
}

const char *sn_names_words(sn_arena *arena, const sn_text_list *names) {
    return sn_text_join(arena, names->items, names->count, SN_MOST_NAMED);
}

const char *sn_extent_words(const sn_comparison *diff, const sn_take_pair *pair, const sn_extent *extent) {
    const sn_take *take = pair->takes[SN_AFTER];
    if (pair->is_between_frames) {
        sn_ticks half = sn_frame_to_ticks(diff->versions[SN_AFTER].scene->rate, 1) / 2;
        return sn_text_format(diff->arena, "only between frames, from %s to %s of %s",
                              sn_frame_words(diff, SN_AFTER, pair->frames.times[extent->runs.items[0]] - half),
                              sn_frame_words(diff, SN_AFTER, pair->frames.times[*SN_LAST(extent->runs)] + half),
                              take->name);
    }
    if (extent->count > 1 && extent->count == pair->frames.count)
        return sn_text_format(diff->arena, "throughout %s", take->name);
    int run_count = extent->runs.count / 2;
    bool is_scattered = run_count > SN_MOST_NAMED;
    sn_buffer text = {.arena = diff->arena};
    if (is_scattered)
        sn_buffer_format(&text, "in %d of frames ", extent->count);
    else
        sn_buffer_add_text(&text, extent->count == 1 ? "in frame " : "in frames ");
    for (int run = 0; run < (is_scattered ? 1 : run_count); run++) {
        int first = extent->runs.items[2 * run];
        int last = is_scattered ? *SN_LAST(extent->runs) : extent->runs.items[2 * run + 1];
        sn_buffer_format(&text, "%s%s", run ? ", " : "", sn_frame_words(diff, SN_AFTER, pair->frames.times[first]));
        if (last > first) sn_buffer_format(&text, "-%s", sn_frame_words(diff, SN_AFTER, pair->frames.times[last]));
    }
    sn_buffer_format(&text, " of %s", take->name);
    return sn_buffer_text(&text);
}

void sn_report_extent(const sn_comparison *diff, json_t *record, const sn_take_pair *pair, const sn_extent *extent) {
    json_t *runs = json_array();
    sn_report_amount(record, extent->peak);
    json_object_set_new(record, "frames", runs);
    for (int i = 0; i < extent->runs.count; i += 2) {
        double ends[2];
        for (int end = 0; end < 2; end++)
            ends[end] = sn_frame_number(diff, SN_AFTER, pair->frames.times[extent->runs.items[i + end]]);
        json_array_append_new(runs, sn_json_numbers(ends, 2));
    }
    double peak = sn_frame_number(diff, SN_AFTER, pair->frames.times[extent->peak_frame]);
    json_object_set_new(record, "peak_frame", sn_json_number(peak));
}
