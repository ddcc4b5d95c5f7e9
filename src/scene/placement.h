/* The transform's arithmetic, forwards and backwards. For this folder only: the others use sampler.h and poses.h. */
#pragma once

#include "scene/mixer.h"
#include "scene/scene.h"

/* What evaluating one node needs, worked out once. */
typedef struct sn_driver {
    const sn_transform *transform;
    sn_mix *translation, *rotation, *scale;
    sn_quat pre_rotation, post_rotation;
    sn_quat rest_rotation; /* with both of those */
    bool has_pivots, has_pre_or_post;
} sn_driver;

sn_driver sn_driver_of(const sn_scene *scene, const sn_mixer *mixer, int node);

/* The node in its parent's axes, with pivots and pre- and post-rotation folded in, but not the inherit mode. */
sn_trs sn_driver_local(const sn_driver *driver, sn_ticks time);

/* The part of that position which the pivots and offsets add to the translation. */
sn_vec3 sn_driver_pivot_shift(const sn_driver *driver, sn_quat rotation, sn_vec3 scale);

/* A linear map. Nearly all of a skeleton's are a rotation times one factor, and those never become matrices. */
typedef struct sn_basis {
    bool is_stretched;
    sn_quat rotation; /* with `factor`, unless it is stretched */
    double factor;
    sn_affine matrix; /* if it is stretched */
} sn_basis;

/* A node in the world. Its matrix is `basis` times `scale`; the inherit modes need the two apart. */
typedef struct sn_placement {
    sn_vec3 position;
    sn_basis basis;
    sn_vec3 inherited_scale, scale; /* the second is the first times the node's own */
} sn_placement;

/* The parent of the roots. `change` may turn, mirror and scale evenly. */
sn_placement sn_placement_of_world(const sn_affine *change);

void sn_place_child(const sn_placement *parent, sn_inherit inherit, const sn_trs *local, sn_placement *child);

sn_affine sn_placement_matrix(const sn_placement *placement);
sn_trs sn_placement_pose(const sn_placement *placement); /* as a pose buffer holds it */

/* These set the local rotation or position that gives a child this pose. Where a scale of zero leaves the child no
 * way to get there, they give the nearest. */
void sn_turn_child_to(const sn_placement *parent, sn_inherit inherit, sn_quat pose, sn_trs *local);
void sn_move_child_to(const sn_placement *parent, sn_vec3 position, sn_trs *local);
