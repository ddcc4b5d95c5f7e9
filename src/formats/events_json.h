/* Events as JSON: the form that FBX and glTF files carry, and the file that goes beside a clip. */
#pragma once

#include "base/json.h"
#include "base/notes.h"
#include "scene/scene.h"

/* The user property of an FBX AnimationStack (as text), and the key in a glTF animation's extras. */
#define SN_EVENTS_KEY "sinew_events"
#define SN_EVENTS_SUFFIX ".events.json"

/* A new reference to {"version", "events": [{"name", "joint", "time", "frame"}]}. `time` is seconds from the take's
 * start, and `frame` the nearest frame, counted from there. */
json_t *sn_events_to_json(sn_arena *arena, const sn_scene *scene, const sn_take *take);

/* Reads that form into a take whose start is set. Damaged events must not keep a clip from opening: they are noted. */
void sn_events_from_json(sn_scene *scene, sn_take *take, const json_t *stored, sn_notes *notes);

/* Adds "takes": [{"name", "fps", "events"}] to an object. */
void sn_events_report(sn_arena *arena, const sn_scene *scene, json_t *object);
