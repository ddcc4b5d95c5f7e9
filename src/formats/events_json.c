#include "formats/events_json.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

static const double MICROSECONDS_PER_SECOND = 1e6;

static double tidy_seconds(double seconds) {
    return round(seconds * MICROSECONDS_PER_SECOND) / MICROSECONDS_PER_SECOND + 0.0; /* the sum turns -0 into 0 */
}

static int64_t nearest_frame(sn_rate rate, double seconds) {
    return llround(sn_ticks_to_frames(rate, sn_seconds_to_ticks(seconds)));
}

/* An event that lay on a frame returns to it exactly, although its time was rounded. */
static sn_ticks stored_time(sn_rate rate, double seconds) {
    sn_ticks on_frame = sn_frame_to_ticks(rate, nearest_frame(rate, seconds));
    return tidy_seconds(sn_ticks_to_seconds(on_frame)) == seconds ? on_frame : sn_seconds_to_ticks(seconds);
}

static const char **labels_of(sn_event_joints *joints, const sn_scene *scene) {
    if (!joints->labels) joints->labels = sn_scene_node_labels(joints->arena, scene);
    return joints->labels;
}

static json_t *event_to_json(const sn_scene *scene, const sn_take *take, const sn_event *event, const char *joint) {
    double seconds = tidy_seconds(sn_ticks_to_seconds(event->time - take->start));
    json_t *object = json_pack("{so so so sI}", "name", sn_json_text(event->name), "joint", sn_json_text(joint), "time",
                               sn_json_number(seconds), "frame", (json_int_t)nearest_frame(scene->rate, seconds));
    if (event->duration > 0)
        json_object_set_new(object, "duration", sn_json_number(tidy_seconds(sn_ticks_to_seconds(event->duration))));
    if (event->is_manual) json_object_set_new(object, "manual", json_true());
    return object;
}

/* Takes over the reference to `object`, and returns a new one. */
static json_t *with_events(sn_arena *arena, const sn_scene *scene, const sn_take *take, sn_event_joints *joints,
                           json_t *object) {
    sn_json_own(arena, object);
    json_t *events = sn_json_own(arena, json_array()), *deleted = sn_json_own(arena, json_array());
    for (int i = 0; i < take->events.count; i++) {
        const sn_event *event = &take->events.items[i];
        const char *joint = event->node == SN_NONE ? NULL : labels_of(joints, scene)[event->node];
        json_array_append_new(event->is_deleted ? deleted : events, event_to_json(scene, take, event, joint));
    }
    json_object_set(object, "events", events);
    if (json_array_size(deleted) > 0) json_object_set(object, "removed", deleted);
    return json_incref(object);
}

json_t *sn_events_to_json(sn_arena *arena, const sn_scene *scene, const sn_take *take, sn_event_joints *joints) {
    return with_events(arena, scene, take, joints, json_pack("{si}", "version", SN_EVENTS_VERSION));
}

void sn_events_report(sn_arena *arena, const sn_scene *scene, json_t *object) {
    sn_event_joints joints = {arena};
    json_t *takes = json_array();
    json_object_set_new(object, "takes", takes);
    for (int i = 0; i < scene->takes.count; i++) {
        const sn_take *take = &scene->takes.items[i];
        json_t *entry =
            json_pack("{so so}", "name", sn_json_text(take->name), "fps", sn_json_number(sn_rate_fps(scene->rate)));
        json_array_append_new(takes, with_events(arena, scene, take, &joints, entry));
    }
}

/* Another program may have put the nodes into a namespace since, so a bare name serves where no exact one fits. */
static void index_joints(sn_event_joints *joints, const sn_scene *scene) {
    sn_arena *arena = joints->arena;
    for (int node = scene->nodes.count - 1; node >= 0; node--)
        sn_map_put_text(arena, &joints->by_name, sn_name_without_namespace(scene->nodes.items[node].name), node);
    for (int node = 0; node < scene->nodes.count; node++)
        sn_map_put_text(arena, &joints->by_name, sn_text_valid(arena, labels_of(joints, scene)[node]), node);
}

static void read_event(sn_scene *scene, sn_take *take, const json_t *stored, bool is_deleted, const sn_map *joints,
                       sn_notes *notes) {
    const char *name = json_string_value(json_object_get(stored, "name"));
    const char *joint = json_string_value(json_object_get(stored, "joint"));
    const json_t *time = json_object_get(stored, "time");
    if (!name || !json_is_number(time)) {
        sn_notes_add(notes, SN_NOTE_WARNING, "take \"%s\": an event without a name or a time is ignored", take->name);
        return;
    }
    sn_event event = {.name = sn_text_copy(scene->arena, name, strlen(name)),
                      .node = joint ? sn_map_get_text(joints, joint) : SN_NONE,
                      .time = take->start + stored_time(scene->rate, json_number_value(time)),
                      .duration =
                          stored_time(scene->rate, fmax(json_number_value(json_object_get(stored, "duration")), 0)),
                      .is_manual = json_is_true(json_object_get(stored, "manual")),
                      .is_deleted = is_deleted};
    if (joint && event.node == SN_NONE)
        sn_notes_add(notes, SN_NOTE_WARNING, "take \"%s\": its events name the joint \"%s\", which the file lacks",
                     take->name, joint);
    SN_PUSH(scene->arena, take->events, event);
}

void sn_events_from_json(sn_scene *scene, sn_take *take, const json_t *stored, sn_event_joints *joints,
                         sn_notes *notes) {
    const json_t *events = json_object_get(stored, "events");
    sn_error err = {.message = "they are not a list"};
    if ((json_is_object(stored) && !sn_json_check_version(stored, SN_EVENTS_VERSION, &err)) || !json_is_array(events)) {
        sn_notes_add(notes, SN_NOTE_WARNING, "take \"%s\": its events are ignored: %s", take->name, err.message);
        return;
    }
    if (joints->by_name.count == 0) index_joints(joints, scene);
    for (size_t i = 0; i < json_array_size(events); i++)
        read_event(scene, take, json_array_get(events, i), false, &joints->by_name, notes);
    const json_t *deleted = json_object_get(stored, "removed");
    for (size_t i = 0; i < json_array_size(deleted); i++)
        read_event(scene, take, json_array_get(deleted, i), true, &joints->by_name, notes);
    sn_take_sort_events(joints->arena, take);
}
