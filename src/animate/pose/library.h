/* A pose library is a folder of pose files, each with a PNG of the same name beside it. */
#pragma once

#include "animate/pose/pose.h"

/* The path may lack its extension. If nothing is there, the error lists the folder's poses. Returns NULL on failure. */
json_t *sn_step_read_pose(sn_step *step, const char *path, sn_error *err);

json_t *sn_pose_node_names(json_t *file); /* a new reference */

/* Those of the knobs that belong in a pose. Unless they are `named`, that leaves out visibility, the lengths of bones
 * that no take changes, and a skinned mesh's own transform. */
sn_knob_list sn_knobs_of_a_pose(const sn_desk *desk, sn_knob_list knobs, bool named);
