/* Simple shapes that stand in for a mesh in collisions. Lengths are metres. */
#pragma once

#include "geom/shell.h"

typedef enum sn_collider_kind {
    SN_COLLIDER_BOX,
    SN_COLLIDER_SPHERE,
    SN_COLLIDER_CAPSULE,
    SN_COLLIDER_HULL,
    SN_COLLIDER_MESH, /* triangles, for what never moves */
} sn_collider_kind;

extern const char *const sn_collider_names[]; /* "box" and so on; ends with NULL */

typedef struct sn_collider {
    sn_collider_kind kind;
    sn_vec3 position; /* of its own frame, in that of what it belongs to */
    sn_quat rotation;
    /* A box's half sides. A sphere's radius is x; so is a capsule's, whose straight part runs y either way along Y. */
    sn_vec3 size;
    sn_shell shell; /* in its own frame; every kind has one */
} sn_collider;

typedef SN_LIST(sn_collider) sn_colliders;

typedef struct sn_collider_settings {
    double error;    /* how far the shapes may lie from the mesh */
    int most_shapes; /* which wins over the error */
    int most_points; /* of one hull */
    bool only_hulls;
} sn_collider_settings;

/* Shapes for a mesh, which may be concave, open or flat, in the mesh's frame. `error` receives the error reached, and
 * may be NULL. There is none for a mesh without triangles. */
sn_colliders sn_colliders_for(sn_arena *arena, const sn_shell *mesh, const sn_collider_settings *settings,
                              double *error);
