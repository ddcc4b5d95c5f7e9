#include "motion/events/events_op.h"

#include "base/map.h"
#include "base/number.h"
#include "base/text.h"
#include "base/wildcard.h"
#include "formats/document.h"
#include "formats/events_json.h"
#include "motion/events/table.h"
#include "motion/footsteps.h"
#include "motion/roles.h"
#include "op/take_choice.h"
#include "op/times.h"
#include "op/unsaved.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 12 };

typedef struct options {
    sn_text_list take;
    const char *name, *add, *move, *remove, *restore, *joint;
    sn_time at, to, by, length;
    sn_range range;
} options;

#define OPTION(flag, kind, field, word, text)                                                                          \
    { .name = (flag), .type = (kind), .offset = offsetof(options, field), .unit = (word), .help = (text) }

static const sn_option option_list[] = {
    SN_TAKE_OPTION(options, take),
    OPTION("name", SN_OPTION_TEXT, name, "NAME", "List only the events with this name or pattern."),
    OPTION("add", SN_OPTION_TEXT, add, "NAME", "Add an event of this name, --at a time."),
    OPTION("move", SN_OPTION_TEXT, move, "NAME", "Move the events with this name or pattern, --to a time or --by one."),
    OPTION("remove", SN_OPTION_TEXT, remove, "NAME", "Remove the events with this name or pattern."),
    OPTION("restore", SN_OPTION_TEXT, restore, "NAME", "Bring back detected events that were removed or moved."),
    OPTION("at", SN_OPTION_TIME, at, NULL, "Where to add; otherwise, only the events on this frame."),
    OPTION("range", SN_OPTION_RANGE, range, NULL, "Only the events on these frames."),
    OPTION("to", SN_OPTION_TIME, to, NULL, "The new time of one event."),
    OPTION("by", SN_OPTION_TIME, by, NULL, "How far to move; negative is earlier."),
    OPTION("joint", SN_OPTION_TEXT, joint, "NAME",
           "The name or role of an added event's joint; otherwise, only the events on it."),
    OPTION("duration", SN_OPTION_TIME, length, NULL, "How long an added event lasts, which makes it a span."),
};

typedef struct editor {
    sn_arena *arena;
    sn_scene *scene;
    const options *o;
    const char *pattern; /* of the names to choose */
    int joint;
} editor;

static bool check_options(const options *o, sn_error *err) {
    if (!!o->name + !!o->add + !!o->move + !!o->remove + !!o->restore > 1)
        return sn_fail(err, SN_ERR_USAGE, "give one of --name, --add, --move, --remove and --restore at a time");
    if (o->at.text && o->range.text) return sn_fail(err, SN_ERR_USAGE, "give --at or --range, not both");
    if (o->add && (!*o->add || !o->at.text)) return sn_fail(err, SN_ERR_USAGE, "--add needs a name, and --at");
    if (o->length.text && !o->add) return sn_fail(err, SN_ERR_USAGE, "--duration goes with --add");
    if (!!o->to.text + !!o->by.text != !!o->move)
        return sn_fail(err, SN_ERR_USAGE, "--move goes with either --to or --by");
    return true;
}

static const char *frame_text(const editor *e, sn_ticks time) {
    return sn_text_format(e->arena, "%lld", llround(sn_ticks_to_frames(e->scene->rate, time)));
}

static bool check_within(const editor *e, const sn_take *take, sn_ticks time, sn_error *err) {
    sn_ticks slack = sn_frames_to_ticks(e->scene->rate, SN_ON_FRAME);
    if (time >= take->start - slack && time <= take->stop + slack) return true;
    return sn_fail(err, SN_ERR_INPUT, "frame %s lies outside take \"%s\", which has frames %s..%s", frame_text(e, time),
                   take->name, frame_text(e, take->start), frame_text(e, take->stop));
}

/* Detected events fall between frames and are listed on the nearest, so a choice reaches half a frame further. */
static bool chosen_span(const editor *e, const sn_take *take, sn_span *span, sn_error *err) {
    const options *o = e->o;
    sn_rate rate = e->scene->rate;
    *span = (sn_span){INT64_MIN, INT64_MAX};
    if (!o->at.text && !o->range.text) return true;
    if (o->at.text ? !sn_time_resolve(&o->at, take, rate, &span->start, err)
                   : !sn_range_resolve(&o->range, take, rate, true, span, err))
        return false;
    sn_ticks half = sn_frames_to_ticks(rate, 0.5);
    *span = (sn_span){span->start - half, (o->at.text ? span->start : span->stop) + half - 1};
    return true;
}

static bool has_chosen_name(const editor *e, const sn_event *event) {
    return !e->pattern || !strcmp(e->pattern, event->name) || (!e->o->add && sn_wildcard_fits(e->pattern, event->name));
}

static bool is_chosen(const editor *e, const sn_event *event, sn_span span) {
    return has_chosen_name(e, event) && event->time >= span.start && event->time <= span.stop &&
           (e->joint == SN_NONE || event->node == e->joint);
}

/* Whether the edit would act on the event, if it were chosen. */
static bool is_editable(const editor *e, const sn_event *event) {
    return event->is_deleted == (e->o->restore != NULL);
}

static bool move_event(const editor *e, const sn_take *take, sn_event *event, sn_error *err) {
    sn_ticks time;
    bool is_shift = e->o->by.text != NULL;
    if (!sn_time_resolve(is_shift ? &e->o->by : &e->o->to, is_shift ? NULL : take, e->scene->rate, &time, err))
        return false;
    event->time = is_shift ? event->time + time : time;
    event->is_manual = true;
    return check_within(e, take, event->time, err);
}

/* Puts what becomes of a chosen event into the take. Only what detection could find again is remembered. */
static bool edit_event(const editor *e, sn_take *take, sn_event event, sn_error *err) {
    sn_arena *arena = e->scene->arena;
    if (e->o->restore) {
        event.is_deleted = false;
        if (!event.is_manual) SN_PUSH(arena, take->events, event);
        return true;
    }
    if (!e->o->add && sn_is_footstep_name(event.name) && (e->o->remove || !event.is_manual)) {
        SN_PUSH(arena, take->events, event);
        SN_LAST(take->events)->is_deleted = true;
    }
    if (!e->o->move) return true;
    if (!move_event(e, take, &event, err)) return false;
    SN_PUSH(arena, take->events, event);
    return true;
}

static bool add_event(const editor *e, sn_take *take, sn_error *err) {
    sn_event event = {sn_text_format(e->scene->arena, "%s", e->o->add), e->joint, .is_manual = true};
    sn_rate rate = e->scene->rate;
    if (!sn_time_resolve(&e->o->at, take, rate, &event.time, err) || !check_within(e, take, event.time, err) ||
        (e->o->length.text && !sn_time_resolve(&e->o->length, NULL, rate, &event.duration, err)))
        return false;
    if (event.duration < 0) return sn_fail(err, SN_ERR_USAGE, "--duration cannot be negative");
    SN_PUSH(e->scene->arena, take->events, event);
    return check_within(e, take, event.time + event.duration, err);
}

/* An added event takes the place of one of its name on that frame, so adding twice makes no double. */
static bool edit_take(const editor *e, sn_take *take, int *edited, sn_error *err) {
    sn_span span;
    if (!chosen_span(e, take, &span, err)) return false;
    int count = take->events.count, chosen = 0;
    const sn_event *before = SN_COPY(e->arena, sn_event, take->events.items, count);
    take->events.count = 0;
    for (const sn_event *event = before; event < before + count; event++) {
        if (!is_editable(e, event) || !is_chosen(e, event, span)) {
            SN_PUSH(e->scene->arena, take->events, *event);
            continue;
        }
        if (++chosen > 1 && e->o->to.text)
            return sn_fail(
                err, SN_ERR_INPUT,
                "take \"%s\" has several events that fit \"%s\"; choose one with --at, or move them all --by a time",
                take->name, e->pattern);
        if (!edit_event(e, take, *event, err)) return false;
    }
    if (e->o->add && !add_event(e, take, err)) return false;
    sn_take_sort_events(e->arena, take);
    *edited += e->o->add ? 1 : chosen;
    return true;
}

static bool explain_no_match(const editor *e, const sn_int_list *takes, sn_error *err) {
    sn_text_list names = {0}, frames = {0};
    sn_map seen = {0};
    for (int i = 0; i < takes->count; i++) {
        const sn_take *take = &e->scene->takes.items[takes->items[i]];
        for (int k = 0; k < take->events.count; k++) {
            const sn_event *event = &take->events.items[k];
            if (!is_editable(e, event)) continue;
            if (has_chosen_name(e, event)) SN_PUSH(e->arena, frames, frame_text(e, event->time));
            if (sn_map_get_text(&seen, event->name) == SN_NONE) SN_PUSH(e->arena, names, event->name);
            sn_map_put_text(e->arena, &seen, event->name, 0);
        }
    }
    const char *kind = e->o->restore ? "removed event" : "event";
    if (names.count == 0) return sn_fail(err, SN_ERR_INPUT, "it has no %s", kind);
    if (frames.count > 0)
        return sn_fail(err, SN_ERR_INPUT, "no %s \"%s\" lies there; they are on frames %s", kind, e->pattern,
                       sn_text_join(e->arena, frames.items, frames.count, MOST_LISTED));
    return sn_fail(err, SN_ERR_INPUT, "no %s is named \"%s\" (there are %s)%s", kind, e->pattern,
                   sn_text_join(e->arena, names.items, names.count, MOST_LISTED),
                   sn_text_suggestion(e->arena, e->pattern, names.items, names.count));
}

static bool keep_chosen(const editor *e, sn_take *take, sn_error *err) {
    sn_span span;
    if (!chosen_span(e, take, &span, err)) return false;
    SN_UNSHARE(e->arena, take->events);
    int kept = 0;
    for (int i = 0; i < take->events.count; i++)
        if (is_chosen(e, &take->events.items[i], span)) take->events.items[kept++] = take->events.items[i];
    take->events.count = kept;
    return true;
}

static bool report(const editor *e, const sn_int_list *takes, bool is_filtered, json_t *result, sn_error *err) {
    sn_scene shown = *e->scene;
    shown.takes.items = SN_ARRAY_UNSET(e->arena, sn_take, takes->count);
    shown.takes.count = takes->count;
    for (int i = 0; i < takes->count; i++) {
        shown.takes.items[i] = e->scene->takes.items[takes->items[i]];
        if (is_filtered && !keep_chosen(e, &shown.takes.items[i], err)) return false;
    }
    sn_events_report(e->arena, &shown, result);
    for (int i = 0; i < takes->count; i++)
        json_object_set_new(json_array_get(json_object_get(result, "takes"), (size_t)i), "start_frame",
                            sn_json_number(sn_shown_frame(shown.rate, shown.takes.items[i].start)));
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    const char *edit = o->add ? o->add : o->move ? o->move : o->remove ? o->remove : o->restore;
    editor e = {step->arena, step->document->scene, o, edit ? edit : o->name, SN_NONE};
    sn_int_list takes = {0};
    if (!check_options(o, err) || !sn_choose_takes(e.arena, e.scene, o->take, &takes, err)) return false;
    if (o->joint) e.joint = sn_step_find_joint(step, o->joint, err);
    if (o->joint && e.joint == SN_NONE) return false;

    int edited = 0;
    for (int i = 0; edit && i < takes.count; i++)
        if (!edit_take(&e, &e.scene->takes.items[takes.items[i]], &edited, err)) return false;
    if (edit && edited == 0) return explain_no_match(&e, &takes, err);
    if (edit) sn_step_warn_if_unsaved(step);
    return report(&e, &takes, !edit, step->result, err);
}

static void describe(const json_t *result, sn_buffer *out) {
    const json_t *takes = json_object_get(result, "takes");
    for (size_t i = 0; i < json_array_size(takes); i++) {
        const json_t *take = json_array_get(takes, i);
        size_t count = json_array_size(json_object_get(take, "events"));
        sn_buffer_format(out, "%s: %zu event%s\n",
                         sn_text_printable(out->arena, json_string_value(json_object_get(take, "name"))), count,
                         count == 1 ? "" : "s");
        sn_describe_events(take, out);
    }
}

const sn_op sn_events_op = {
    .name = "events",
    .summary = "List, add, move and remove the events of a clip",
    .help = "Without an edit it lists the events. Names may be patterns with * and ?.\n"
            "What you add, move or remove is remembered, and `footsteps` leaves it so. FBX and glTF files hold their "
            "events; those of a BVH file are in the " SN_EVENTS_SUFFIX " file beside it. To keep a correction when a "
            "batch makes a clip anew, make it on the clip's source.",
    .example = "sinew events walk.fbx\n"
               "sinew events walk.fbx --add Whoosh --at 12 --joint right_hand -o walk.fbx\n"
               "sinew events walk.bvh --move LeftFootstep --at 18 --to 20 -o walk.bvh\n"
               "sinew events clips.glb --take Swim --remove '*' -o clips.glb",
    .revision = 1,
    .output = SN_OUTPUT_OPTIONAL,
    .tags_events = true,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
