/* Cuts a character down to what an engine's animation file needs. */
#pragma once

#include "scene/scene.h"

/* Leaves the tree that holds `hips`, without meshes or cameras. The bind pose would go with the skin, so the joints
 * from the hips down take its rotations as their rest pose; the takes must key those rotations themselves. */
void sn_keep_bare_skeleton(sn_scene *scene, int hips);

/* The same in two steps, for any skeleton. Each list marks nodes. */
typedef struct sn_bareness {
    const bool *on_body; /* these take the bind pose's rotations */
    const bool *placed;  /* and these its positions */
    const bool *removed;
} sn_bareness;

/* Keeps the members, what is above them, and their sockets. The takes must come to key all that stays. */
sn_bareness sn_plan_bare_skeleton(const sn_scene *scene, const bool *members);
void sn_make_bare(sn_scene *scene, const sn_bareness *plan);

/* Marks the nodes that any take has a track for. */
const bool *sn_keyed_nodes(const sn_scene *scene);
