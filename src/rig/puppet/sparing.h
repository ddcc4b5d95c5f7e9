/* Commits poses without the curves that hold nothing but rounding. */
#pragma once

#include "scene/poses.h"

/* As sn_poses_commit. A track that stands still is cut to its two ends, and left out if it is at the node's own value
 * and the take did not have it. */
void sn_commit_sparingly(sn_scene *scene, sn_take *take, const sn_poses *poses, const unsigned char *channels);
