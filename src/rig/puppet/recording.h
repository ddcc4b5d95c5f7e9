/* Collects values frame by frame, and turns them into tracks. What stays still takes no memory and gets few keys. */
#pragma once

#include "rig/puppet/puppet.h"
#include "rig/state.h"

typedef struct sn_recording {
    sn_track track; /* its constants are the values of the first frame */
    int width;
    bool is_stepped;
    double tolerance;  /* of each component, for standing still */
    double *values[4]; /* NULL until it moves */
} sn_recording;

typedef struct sn_recorder {
    sn_scene *scene;
    sn_frames frames; /* their times must outlive the scene */
    SN_LIST(sn_recording) recordings;
} sn_recorder;

/* These return the index of the first recording that they add. */
int sn_recorder_add_transform(sn_recorder *recorder, int node);
int sn_recorder_add_number(sn_recorder *recorder, int node, sn_channel channel, int index, bool is_stepped);

/* Whether it has not moved so far. */
bool sn_recorder_transform_is_still(const sn_recorder *recorder, int first);

/* Frames are set in rising order, and may be left out only while it stands still. Values are in the scene's units and
 * axes. */
void sn_record_transform(sn_recorder *recorder, int first, int frame, const sn_trs *transform);
void sn_record_number(sn_recorder *recorder, int recording, int frame, double value);

/* Replaces the recorded properties' tracks, in all layers that are heard, by tracks on the first layer. One that never
 * leaves its node's own value gets none. */
void sn_recorder_commit(const sn_recorder *recorder, sn_take *take);

/* Records all that a puppet's controls read. */
typedef struct sn_control_recorder {
    const sn_puppet *puppet;
    sn_recorder recorder;
    int *firsts; /* for each control */
    int first_attribute;
} sn_control_recorder;

sn_control_recorder sn_control_recorder_new(const sn_puppet *puppet, sn_frames frames);
void sn_record_controls(sn_control_recorder *controls, int frame, const sn_rig_state *state);
