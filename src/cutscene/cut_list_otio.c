/* OpenTimelineIO: a stack of tracks, each a row of clips, gaps and further stacks. Later tracks lie on top. */
#include "cutscene/cut_list_formats.h"

#include "base/json.h"
#include "base/text.h"
#include "math/timecode.h"

#include <math.h>
#include <string.h>

#define OWN_KEY "sinew" /* in metadata */

static const double RATE_TOLERANCE = 3e-4, MOST_FRAMES = 1e9;

typedef struct reader {
    sn_arena *arena;
    sn_cut_list *list;
    sn_notes *notes;
    bool has_rate;
    sn_error *err;
} reader;

static bool is_schema(const json_t *item, const char *name) {
    const char *schema = json_string_value(json_object_get(item, "OTIO_SCHEMA"));
    return schema && sn_text_starts_with(schema, name) && schema[strlen(name)] == '.';
}

static const char *name_of(const json_t *item) {
    const char *name = json_string_value(json_object_get(item, "name"));
    return name ? name : "";
}

static const json_t *own_note(const json_t *item, const char *key) {
    return json_object_get(json_object_get(json_object_get(item, "metadata"), OWN_KEY), key);
}

/* The first time in the file gives the list its rate. */
static bool read_time(reader *in, const json_t *time, int64_t *frames) {
    double fps = json_number_value(json_object_get(time, "rate"));
    if (!(fps > 0) || !json_is_number(json_object_get(time, "value")))
        return sn_fail(in->err, SN_ERR_INPUT, "a time lacks its value or its rate");
    sn_rate rate = sn_rate_from_fps(fps, RATE_TOLERANCE);
    if (!in->has_rate) in->list->rate = rate;
    in->has_rate = true;
    double count =
        json_number_value(json_object_get(time, "value")) * (sn_rate_fps(in->list->rate) / sn_rate_fps(rate));
    if (!(fabs(count) <= MOST_FRAMES)) return sn_fail(in->err, SN_ERR_LIMIT, "a time is over a billion frames");
    *frames = llround(count);
    return true;
}

static bool read_range(reader *in, const json_t *range, sn_frame_range *out) {
    int64_t count = 0;
    if (!read_time(in, json_object_get(range, "duration"), &count) ||
        !read_time(in, json_object_get(range, "start_time"), &out->first))
        return false;
    out->last = out->first + count - 1;
    return count >= 0 || sn_fail(in->err, SN_ERR_INPUT, "a duration is negative");
}

/* A clip without a range of its own is as long as its media. */
static const json_t *range_of(const json_t *item) {
    const json_t *range = json_object_get(item, "source_range"), *media = json_object_get(item, "media_reference");
    const char *active = json_string_value(json_object_get(item, "active_media_reference_key"));
    if (active) media = json_object_get(json_object_get(item, "media_references"), active);
    if (!json_is_object(range)) range = json_object_get(media, "available_range");
    return json_is_object(range) ? range : NULL;
}

static bool changes_speed(const json_t *item) {
    const json_t *effects = json_object_get(item, "effects");
    for (size_t i = 0; i < json_array_size(effects); i++) {
        const json_t *speed = json_object_get(json_array_get(effects, i), "time_scalar");
        if (speed && json_number_value(speed) != 1) return true;
    }
    return false;
}

static bool lay_item(reader *in, const json_t *item, int64_t start, sn_frame_range window, int64_t *length);

static bool lay_children(reader *in, const json_t *item, int64_t start, sn_frame_range window, int64_t *length) {
    const json_t *children = json_object_get(item, "children");
    bool is_row = is_schema(item, "Track");
    *length = 0;
    for (size_t i = 0; i < json_array_size(children); i++) {
        int64_t own = 0;
        if (!lay_item(in, json_array_get(children, i), is_row ? start + *length : start, window, &own)) return false;
        *length = is_row ? *length + own : SN_MAX(*length, own);
    }
    return true;
}

/* Only the part within the window shows. */
static bool lay_item(reader *in, const json_t *item, int64_t start, sn_frame_range window, int64_t *length) {
    if (is_schema(item, "Transition"))
        sn_notes_add(in->notes, SN_NOTE_WARNING, "dissolves and wipes are taken as cuts");
    if (is_schema(item, "Transition") || sn_text_equal(json_string_value(json_object_get(item, "kind")), "Audio"))
        return true;
    if (json_is_false(json_object_get(item, "enabled"))) window.last = window.first - 1;
    bool holds_others = is_schema(item, "Track") || is_schema(item, "Stack");
    if (changes_speed(item))
        return sn_fail(in->err, SN_ERR_INPUT, "\"%s\" changes speed, which a shot cannot", name_of(item));
    if (!range_of(item))
        return holds_others ? lay_children(in, item, start, window, length)
                            : sn_fail(in->err, SN_ERR_INPUT, "\"%s\" has no range", name_of(item));
    sn_frame_range source = {0, 0};
    if (!read_range(in, range_of(item), &source)) return sn_fail_in(in->err, "\"%s\"", name_of(item));
    int64_t shift = start - source.first, unused;
    *length = source.last - source.first + 1;
    window = (sn_frame_range){SN_MAX(window.first, start), SN_MIN(window.last, source.last + shift)};
    if (holds_others) return lay_children(in, item, shift, window, &unused);
    sn_listed_cut cut = {sn_shot_of_clip(in->arena, name_of(item)),
                         json_string_value(own_note(item, "camera")),
                         {window.first - shift, window.last - shift},
                         window};
    return !is_schema(item, "Clip") || sn_cut_list_overlay(in->arena, in->list, cut, in->err);
}

bool sn_otio_read(sn_arena *arena, sn_bytes text, sn_cut_list *list, sn_notes *notes, sn_error *err) {
    const json_t *timeline = sn_json_parse(arena, text, err);
    if (!timeline) return false;
    if (is_schema(timeline, "SerializableCollection"))
        timeline = json_array_get(json_object_get(timeline, "children"), 0);
    if (!is_schema(timeline, "Timeline")) return sn_fail(err, SN_ERR_INPUT, "it holds no OpenTimelineIO timeline");
    reader in = {arena, list, notes, .err = err};
    const json_t *start_time = json_object_get(timeline, "global_start_time");
    int64_t start = 0, length;
    if (*name_of(timeline)) list->name = name_of(timeline);
    if (json_is_object(start_time) && !read_time(&in, start_time, &start)) return false;
    if (!lay_item(&in, json_object_get(timeline, "tracks"), start, (sn_frame_range){INT64_MIN / 2, INT64_MAX / 2},
                  &length))
        return false;
    list->drops = json_is_true(own_note(timeline, "drop_frame")) && sn_rate_can_drop(list->rate);
    return true;
}

static json_t *time_to_json(sn_rate rate, int64_t frames) {
    return json_pack("{ss sf sf}", "OTIO_SCHEMA", "RationalTime.1", "rate", sn_rate_fps(rate), "value", (double)frames);
}

static json_t *new_item(const char *schema, const char *name) {
    return json_pack("{ss s{} so sn s[] s[] sb}", "OTIO_SCHEMA", schema, "metadata", "name", sn_json_text(name),
                     "source_range", "effects", "markers", "enabled", true);
}

static json_t *add_item(json_t *row, const char *schema, const char *name, sn_rate rate, sn_frame_range range) {
    json_t *item = new_item(schema, name);
    json_object_set_new(item, "source_range",
                        json_pack("{ss so so}", "OTIO_SCHEMA", "TimeRange.1", "duration",
                                  time_to_json(rate, range.last - range.first + 1), "start_time",
                                  time_to_json(rate, range.first)));
    json_array_append_new(row, item);
    return item;
}

/* Clip.1 is read by every version of the library, and Clip.2 only from 0.15. */
void sn_otio_write(const sn_cut_list *list, sn_buffer *out) {
    json_t *row = json_array(), *track = new_item("Track.1", "Shots"), *stack = new_item("Stack.1", "tracks");
    int64_t start = list->cuts.count > 0 ? list->cuts.items[0].record.first : 0, next = start;
    for (const sn_listed_cut *cut = list->cuts.items; cut && cut < list->cuts.items + list->cuts.count; cut++) {
        if (cut->record.first > next)
            add_item(row, "Gap.1", "", list->rate, (sn_frame_range){0, cut->record.first - next - 1});
        json_t *clip = add_item(row, "Clip.1", cut->shot, list->rate, cut->source);
        json_object_set_new(clip, "media_reference",
                            json_pack("{ss s{} ss sn}", "OTIO_SCHEMA", "MissingReference.1", "metadata", "name", "",
                                      "available_range"));
        if (cut->camera)
            json_object_set_new(clip, "metadata", json_pack("{s{so}}", OWN_KEY, "camera", sn_json_text(cut->camera)));
        next = cut->record.last + 1;
    }
    json_object_update_new(track, json_pack("{so ss}", "children", row, "kind", "Video"));
    json_object_set_new(stack, "children", json_pack("[o]", track));
    json_t *timeline = json_pack("{ss s{s{sb}} so so so}", "OTIO_SCHEMA", "Timeline.1", "metadata", OWN_KEY,
                                 "drop_frame", list->drops, "name", sn_json_text(list->name), "global_start_time",
                                 time_to_json(list->rate, start), "tracks", stack);
    sn_json_write_typed(out, sn_json_own(out->arena, timeline), true);
}
