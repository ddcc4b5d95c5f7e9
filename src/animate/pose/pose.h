/* A pose: values for some channels of some nodes. Its file holds them by name, in metres with Y up, and with pre- and
 * post-rotation folded in, so that it fits a character in any format and under any namespace. */
#pragma once

#include "animate/channels.h"

#define SN_POSE_SUFFIX ".pose.json"

/* In the scene's own terms. */
typedef struct sn_pose_value {
    sn_knob knob;
    sn_vec3 value;
    sn_quat rotation; /* in place of the value, for rotate */
} sn_pose_value;

typedef SN_LIST(sn_pose_value) sn_pose;

/* The file's content, a new reference. Fails if two nodes would share a name in it. `note` may be NULL. */
json_t *sn_pose_to_json(const sn_desk *desk, sn_pose pose, const char *note, sn_error *err);

/* Reads a file and checks all that needs no scene. The error names it. Returns NULL on failure. */
json_t *sn_pose_parse(sn_arena *arena, const char *path, sn_bytes text, sn_error *err);

/* The file's values for every node of the scene that has one of its names, in whatever namespace. `unused` receives
 * what fits nothing, as NODE or NODE.CHANNEL. */
sn_pose sn_pose_from_json(const sn_desk *desk, json_t *file, sn_text_list *unused);

/* A rotation property as its parent sees it, and back. */
sn_quat sn_fold_rotation(const sn_transform *transform, sn_quat rotation);
sn_quat sn_unfold_rotation(const sn_transform *transform, sn_quat folded);
