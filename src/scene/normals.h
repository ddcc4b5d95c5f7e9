/* Normals worked out from a mesh's shape. */
#pragma once

#include "scene/mesh.h"

/* Writes x, y, z for each corner: the mean of the faces at its point, with the mesh's points at `points`. */
void sn_smooth_normals(sn_arena *arena, const sn_mesh *mesh, const float *points, float *normals);

/* Whether the mesh's own normals belong to another shape. Some exporters store those of the pose on screen beside
 * the points of the bind pose. */
bool sn_normals_are_stale(const sn_mesh *mesh);
