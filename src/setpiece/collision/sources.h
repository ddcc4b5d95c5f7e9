/* The solids that shapes are made for: a whole mesh, or what each joint of a skin moves. */
#pragma once

#include "geom/shell.h"
#include "scene/scene.h"

typedef struct sn_source {
    int owner;      /* the joint, or the mesh's own node */
    sn_shell shell; /* at rest, in canonical metres */
    double size;    /* its diagonal, or that of the whole soft skin */
} sn_source;

typedef SN_LIST(sn_source) sn_sources;

/* A triangle goes to the joint that pulls most on its corners, and a soft skin is closed where it is parted. `rest` is
 * sn_canonical_rest's. */
sn_sources sn_sources_of(sn_arena *arena, const sn_scene *scene, int node, const sn_affine *rest);

/* Whether all its points are numbers, and within SN_MAX_COLLISION_REACH. */
bool sn_shell_is_in_range(const sn_shell *shell);

/* From the world to a bone's frame without its scale. `pose` is sn_rest_pose's; the bone may be SN_NONE. */
sn_affine sn_into_bone(const sn_trs *pose, int bone);
