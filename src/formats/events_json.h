/* Events as JSON: the form that FBX and glTF files carry, and the file that goes beside a clip. */
#pragma once

#include "base/json.h"
#include "base/map.h"
#include "base/notes.h"
#include "scene/scene.h"

/* The user property of an FBX AnimationStack (as text), and the key in a glTF animation's extras. */
#define SN_EVENTS_KEY "sinew_events"
#define SN_EVENTS_SUFFIX ".events.json"

enum { SN_EVENTS_VERSION = 1 };

/* How events name the nodes of one scene: worked out when first needed, and then kept for its other takes.
 * Start one as {.arena = scratch}. */
typedef struct sn_event_joints {
    sn_arena *arena;
    const char **labels;
    sn_map by_name;
} sn_event_joints;

/* A new reference to {"version", "events": [{"name", "joint", "time", "frame"}]}. `time` is seconds from the take's
 * start, and `frame` the nearest frame, counted from there. A span has a "duration" too, and an event of the user's own
 * "manual". Deleted events, if there are any, are listed apart, under "removed". */
json_t *sn_events_to_json(sn_arena *arena, const sn_scene *scene, const sn_take *take, sn_event_joints *joints);

/* Reads that form into a take whose start is set. Damaged events must not keep a clip from opening: they are noted. */
void sn_events_from_json(sn_scene *scene, sn_take *take, const json_t *stored, sn_event_joints *joints,
                         sn_notes *notes);

/* Adds "takes": [{"name", "fps", "events"}] to an object. */
void sn_events_report(sn_arena *arena, const sn_scene *scene, json_t *object);
