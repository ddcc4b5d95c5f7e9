/* A mesh that only a later shot has, such as another costume, joins a rig whose joints may have other axes and scales
 * than those that it was made for. */
#pragma once

#include "takes/pairing.h"

/* Both scenes of the pair show the same poses in their first take. `members` holds, for each of the source's nodes, its
 * counterpart in `scene`. Those that are plain copies get binds or a geometric transform for the target's axes. */
void sn_refit_copied_meshes(const sn_pairing *pair, sn_scene *scene, const int *members);
