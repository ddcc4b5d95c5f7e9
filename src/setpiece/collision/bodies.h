/* A scene's collision. A shape is a mesh node named UCX_<mesh>_<nn>, which says in properties what kind it is and which
 * body it belongs to. A body follows the node of its name, with or without "Joint_" in front. */
#pragma once

#include "geom/collider.h"
#include "op/op.h"
#include "setpiece/collision/nodes.h"

#define SN_JOINT_PREFIX "Joint_"
#define SN_SHAPE_PREFIX "UCX_"

typedef struct sn_collision_body {
    const char *name;
    int bone; /* a joint if there is one of that name, else any node; SN_NONE if there is none */
    /* In metres along the bone's axes in canonical space, without its scale: the frame that sn_rest_pose gives it.
     * Without a bone, in the world. A node without usable points gives a hull without any. */
    sn_colliders shapes;
    sn_int_list nodes; /* each shape's */
} sn_collision_body;

typedef SN_LIST(sn_collision_body) sn_bodies;

sn_bodies sn_bodies_of(sn_arena *arena, const sn_scene *scene);

/* What `collision` does with its usual settings, for each mesh that has no shape yet and is not marked as wanting none.
 * A skinned mesh gets a body for each joint. */
bool sn_add_missing_collision(sn_step *step, sn_scene *scene, sn_error *err);
