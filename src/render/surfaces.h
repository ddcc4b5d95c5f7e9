/* A figure's meshes as facets. */
#pragma once

#include "render/facet.h"
#include "render/figure.h"

typedef struct sn_surface {
    int node;
    bool is_body; /* skinned, or carried by a joint; the rest is scenery */
    bool has_stale_normals;
    bool is_pose;   /* a frozen copy of a body */
    double opacity; /* below 1 only for a pose: files state nonsense for other materials too often */
    int triangle_count;
    const sn_triangle *triangles;
    const sn_finish *finishes; /* one for each of the node's materials, and a last one for faces with none */
} sn_surface;

typedef SN_LIST(sn_surface) sn_surfaces;

/* Triangulates the meshes and decodes their textures. Notes the textures that it has to leave out. */
sn_surfaces sn_surfaces_of(sn_arena *arena, const sn_figure *figure, sn_notes *notes);

/* Whether the node and all above it are visible in the figure's present pose. */
bool sn_surface_is_visible(const sn_surface *surface, const sn_figure *figure);

/* Adds the surface as it is in that pose. */
void sn_surface_add_facets(sn_arena *arena, const sn_surface *surface, const sn_figure *figure, sn_facets *out);
