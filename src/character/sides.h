/* Which name or node is the other side's counterpart of which. */
#pragma once

#include "character/character.h"
#include "scene/hierarchy.h"

/* For each name, the index of its twin in the list, or its own index. `Smile_L`, `leftBrow`, `Lf_lid`, `paw_FL` and
 * `lfemur` all find theirs. A name that is NULL or repeated has none, and twins share their namespace. */
int *sn_pair_names(sn_arena *arena, const char *const *names, int count);

/* For each node its twin, or itself: by name, then by role, then as the parents of twins. `map` may be NULL. */
int *sn_pair_nodes(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree, const sn_joint_map *map);

/* Pairs what is left by where it lies in `pose`, each node's left being along its entry in `normals`. A node that hangs
 * from one side and still has no twin gets SN_NONE. */
void sn_pair_nodes_by_shape(const sn_scene *scene, const sn_hierarchy *tree, const sn_trs *pose, const sn_vec3 *normals,
                            int *twins);

static inline bool sn_is_paired(const int *twins, int index) {
    return twins[index] != index && twins[index] != SN_NONE;
}
