/* Smooth, closed, skinned shapes, each stretched over a row of oval rings. */
#pragma once

#include "scene/scene.h"

enum { SAMPLE_MOST_RINGS = 7, SAMPLE_MOST_LOFT_JOINTS = 4 };

typedef struct sample_ring {
    double x, y, z;
    double width, depth; /* radii, along `across` and square to it; a width of 0 ends the row */
    double blend;        /* a place in the loft's joints: 1.25 is three parts the second and one part the third */
} sample_ring;

typedef struct sample_loft {
    int material, sides;
    sn_vec3 along, across; /* unit and square to each other; the rings follow one another along the first */
    double squareness;     /* 0 for ovals, towards 1 for boxes */
    double caps[2];        /* how far each rounded end stands out */
    int joints[SAMPLE_MOST_LOFT_JOINTS];
    sample_ring rings[SAMPLE_MOST_RINGS];
} sample_loft;

/* Start one as {.arena = arena}. */
typedef struct sample_mesh_builder {
    sn_arena *arena;
    SN_LIST(float) points;
    SN_LIST(sn_influence) influences;
    sn_int_list influence_starts, corner_points, face_starts, face_slots;
} sample_mesh_builder;

/* `place` may be a reflection. `skin_joints` maps the loft's joints to the skin's. */
void sample_add_loft(sample_mesh_builder *builder, const sample_loft *loft, const sn_affine *place,
                     const int *skin_joints);

/* With smooth normals. The builder is spent. */
const sn_mesh *sample_finish_mesh(sample_mesh_builder *builder, const char *name);
