#include "setpiece/asset/stills.h"

#include "rig/puppet/luggage.h"
#include "scene/node_sets.h"
#include "scene/sampler.h"
#include "scene/skinning.h"
#include "setpiece/asset/meshes.h"
#include "setpiece/asset/origin.h"
#include "setpiece/collision/bodies.h"

/* Deforming leaves the corners in their order; a mirrored mesh goes through the origin and back to reverse them. */
static const sn_mesh *posed_mesh(sn_arena *arena, const sn_scene *scene, int index, const sn_affine *world,
                                 sn_sampler *sampler, sn_ticks time) {
    const sn_node *node = &scene->nodes.items[index];
    sn_mesh *mesh = SN_COPY(arena, sn_mesh, node->mesh, 1);
    double *weights = SN_ARRAY(arena, double, mesh->morph_count);
    for (int morph = 0; morph < mesh->morph_count; morph++)
        weights[morph] = sn_sampler_value(sampler, time, index, SN_CHANNEL_MORPH, morph).x;
    float *points = SN_ARRAY(arena, float, 3 * mesh->point_count);
    float *normals = mesh->normals ? SN_ARRAY(arena, float, 3 * mesh->corner_count) : NULL;
    sn_node_deform(arena, scene, index, world, weights, points, normals);
    mesh->points = points;
    mesh->normals = normals;
    mesh->morph_count = 0;
    if (node->skin || sn_affine_determinant(&world[index]) >= 0) return mesh;
    for (int i = 0; i < 3 * mesh->point_count; i++)
        points[i] = -points[i];
    for (int i = 0; normals && i < 3 * mesh->corner_count; i++)
        normals[i] = -normals[i];
    sn_affine through_origin = sn_affine_from_trs(&(sn_trs){.rotation = sn_q_identity(), .scale = sn_v3(-1, -1, -1)});
    return sn_mesh_transformed(arena, mesh, &through_origin);
}

sn_scene *sn_still_of(sn_arena *arena, const sn_scene *asset, const sn_take *take, sn_ticks time, const char *name) {
    sn_sampler *sampler = sn_sampler_new(arena, asset, take);
    sn_affine *world = SN_ARRAY(arena, sn_affine, asset->nodes.count);
    sn_sampler_world(sampler, time, world);
    sn_mesh_builder builder = {arena};
    sn_copies copies = {arena};
    for (int index = 0; index < asset->nodes.count; index++) {
        const sn_node *node = &asset->nodes.items[index];
        if (!node->mesh || sn_is_undrawn(node) ||
            sn_sampler_value(sampler, time, index, SN_CHANNEL_VISIBILITY, 0).x < 0.5)
            continue;
        sn_node copy = sn_copy_node(&copies, node);
        sn_builder_add(&builder, &copy, posed_mesh(arena, asset, index, world, sampler, time), NULL);
    }
    if (builder.points.count == 0) return NULL;
    sn_scene *still = sn_scene_new(arena);
    still->space = asset->space;
    still->rate = asset->rate;
    int node = sn_scene_add_node(still, name, SN_NONE, SN_NODE_PLAIN);
    sn_builder_finish(&builder, name, &still->nodes.items[node]);
    sn_node_set_text(still, node, SN_ORIGIN_PROPERTY, sn_scene_origin_text(asset));
    return still;
}
