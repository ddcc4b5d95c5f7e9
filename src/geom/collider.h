/* Simple shapes that stand in for a mesh in collisions. Lengths are metres. */
#pragma once

#include "geom/shell.h"

#define SN_SHEET_THICKNESS 0.002 /* of the shape for a mesh that has none */

enum { SN_ROUND_SIDES = 16 }; /* of a sphere's or a capsule's shell */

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
    int most_points; /* of one hull; 4 or more */
    bool only_hulls;
    /* May be NULL. Called now and then with the share that is done; if it returns false, no shapes are made. */
    bool (*goes_on)(void *context, double done);
    void *context;
} sn_collider_settings;

/* Shapes for a mesh, which may be concave, open or flat, in the mesh's frame. `error` receives the error reached, and
 * may be NULL. There is none for a mesh without triangles. */
sn_colliders sn_colliders_for(sn_arena *arena, const sn_shell *mesh, const sn_collider_settings *settings,
                              double *error);

/* One shape of that kind around a mesh with a point or more, however badly it fits. `most_points` may be 0 for any. */
sn_collider sn_collider_around(sn_arena *arena, sn_collider_kind kind, const sn_shell *mesh, int most_points);

/* The furthest that the shapes' surfaces lie outside the mesh, or the mesh outside the shapes. Both have a triangle or
 * more. It is found to 2%, unless it is below `harmless`. */
double sn_colliders_error(sn_arena *arena, const sn_shell *mesh, sn_colliders shapes, double harmless);

/* From the shape's own frame to that of what it belongs to. */
sn_affine sn_collider_frame(const sn_collider *shape);

/* Its shell in the frame of what it belongs to, and finer if it is round. */
sn_shell sn_collider_surface(sn_arena *arena, const sn_collider *shape);
