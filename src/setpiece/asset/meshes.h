/* Takes faces out of meshes, and puts meshes together. */
#pragma once

#include "base/map.h"
#include "scene/scene.h"

/* Gathers faces with their normals, UVs, colours and materials. Start one as {arena}. */
typedef struct sn_mesh_builder {
    sn_arena *arena;
    SN_LIST(float) points, normals, colors;
    SN_LIST(struct sn_uv_list) uv_sets;
    sn_int_list corner_points, face_starts, face_slots;
    SN_LIST(const sn_material *) materials;
    sn_map slots;
    bool has_colors;
} sn_mesh_builder;

/* Adds the faces that `kept` marks, or all for NULL, and only the points that they use. A mesh without normals gets
 * smooth ones. Weights and blend shapes stay behind. */
void sn_builder_add(sn_mesh_builder *builder, const sn_node *node, const sn_mesh *mesh, const bool *kept);

/* Gives the node the mesh and its materials. */
sn_mesh *sn_builder_finish(sn_mesh_builder *builder, const char *name, sn_node *node);

/* For a scene in which nodes have lost their meshes, or been given ones without blend shapes. */
void sn_drop_curves_of_lost_morphs(sn_scene *scene);
