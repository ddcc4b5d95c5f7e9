/* A node's mesh as a solid that is fit to cut. */
#pragma once

#include "base/notes.h"
#include "geom/cutting/mend.h"
#include "scene/scene.h"

/* Cutting is done in metres along the canonical axes, from the middle of the mesh, where numbers are finest. */
typedef struct sn_fracture_source {
    int node;
    const sn_mesh *mesh;
    const sn_triangle *triangles; /* what the solid's sources number */
    sn_shell shell;               /* the same triangles, to be cut; their corners are reversed if `mirrored` */
    bool mirrored;
    sn_vec3 middle;         /* in the canonical world */
    sn_affine mesh_to_node; /* its geometric transform, or where its skin holds it */
    sn_affine to_node;      /* from where it is cut */
    double tolerance;       /* what the file's numbers cannot tell apart */
    sn_solid solid;
} sn_fracture_source;

/* `world` is sn_canonical_rest's. The settings' tolerance is not read. Errors give places as the file would. */
bool sn_fracture_source_of(sn_arena *arena, const sn_scene *scene, const sn_affine *world, int node,
                           sn_mend_settings settings, const sn_cut_progress *progress, sn_notes *notes,
                           sn_fracture_source *source, sn_error *err);
