/* The live side of a capture stage: receives a VMC stream, shows it on a rig, freezes poses and records a take.
 *
 * It starts no thread and prints nothing. A front end polls it, and asks for the pose whenever it wants to draw. */
#pragma once

#include "engine/loading.h"
#include "motion/freeze/freeze.h"
#include "motion/live/inbox.h"

typedef struct sn_live sn_live;

typedef struct sn_live_settings {
    const char *address; /* of the interface to listen on */
    int port;            /* 0 for any free one */
    /* The character, with its character file and retarget settings if they are not those beside it. With no rig,
     * the stream's own skeleton stands in. */
    const char *rig, *rig_map, *rig_settings;
    sn_fence fence; /* around the files that it reads; zeroed for none */
} sn_live_settings;

/* Fails at once if the port is busy or the rig is no humanoid. It listens until the arena is freed. */
sn_live *sn_live_open(sn_arena *arena, const sn_live_settings *settings, sn_notes *notes, sn_error *err);

/* Waits at most that long for a packet, and takes in all that have come. */
bool sn_live_poll(sn_live *live, double seconds, sn_error *err);

typedef struct sn_live_status {
    const char *address; /* with the port */
    int port;
    sn_stream_counts counts;
    bool has_pose;
    bool is_full;    /* the recording has reached its limit; the pose still follows the stream */
    double recorded; /* seconds */
    double silent;   /* seconds since the last packet, or since it was opened */
    int frozen_count;
} sn_live_status;

sn_live_status sn_live_status_of(const sn_live *live);

/* The rig in the latest pose, which lasts until the next call of this or of sn_live_freeze. The scene holds the frozen
 * poses too. With no future to look at, planted feet are not pinned as they are in the recorded take. */
bool sn_live_pose(sn_live *live, sn_moment *out, sn_error *err);

/* Leaves a copy of that pose in the scene, and in the recording. Returns its name, or NULL. */
const char *sn_live_freeze(sn_live *live, sn_pose_look look, sn_error *err);

/* Forgets the stream so far, so that a recording starts here. The frozen poses stay. */
void sn_live_restart(sn_live *live);

typedef struct sn_recording_settings {
    const char *take_name;
    double fps;     /* or NAN for the usual rate that is nearest to the stream's */
    double seconds; /* the longest that the take may be */
    bool is_raw;    /* on the stream's own skeleton, even if there is a rig */
} sn_recording_settings;

/* All that has come, as a document in `arena` with one take. Fails if nothing has. */
sn_document *sn_live_recording(sn_live *live, sn_arena *arena, const sn_recording_settings *settings, sn_error *err);

/* The files that it has read, which saving must not harm. */
const sn_inputs *sn_live_inputs(const sn_live *live);
