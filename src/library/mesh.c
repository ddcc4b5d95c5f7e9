/* A mesh of an open scene, as a take shows it. */
#include "library/scene.h"

#include "scene/sampler.h"
#include "scene/skinning.h"

typedef struct request {
    int take;
    double time;
    int node;
    sinew_mesh *out;
} request;

static const float *shown_points(const sn_scene_call *call, const sn_take *take, sn_ticks time, int node) {
    sn_arena *arena = call->scratch;
    const sn_scene *scene = call->scene;
    const sn_mesh *mesh = scene->nodes.items[node].mesh;
    sn_sampler *sampler = sn_sampler_new(arena, scene, take);
    sn_affine *world = SN_ARRAY_UNSET(arena, sn_affine, scene->nodes.count),
              to_canonical = sn_space_to_canonical(&scene->space);
    sn_sampler_world(sampler, time, world);
    for (int i = 0; i < scene->nodes.count; i++)
        world[i] = sn_affine_mul(&to_canonical, &world[i]);
    double *weights = SN_ARRAY_UNSET(arena, double, mesh->morph_count);
    for (int morph = 0; morph < mesh->morph_count; morph++)
        weights[morph] = sn_sampler_value(sampler, time, node, SN_CHANNEL_MORPH, morph).x;
    float *points = SN_ARRAY_UNSET(arena, float, (size_t)mesh->point_count * 3);
    sn_node_deform(arena, scene, node, world, weights, points, NULL);
    return points;
}

static bool read_mesh(const sn_scene_call *call, void *context, sn_error *err) {
    const request *self = context;
    sn_take *take = NULL;
    if (!sn_check_struct_size(self->out->size, sizeof(sinew_mesh), "sinew_mesh", err) ||
        !sn_take_or_rest(call->scene, self->take, &take, err) ||
        !sn_check_index("node", self->node, call->scene->nodes.count, err) ||
        !sn_check_finite(&self->time, 1, "times", err))
        return false;
    const sn_node *node = &call->scene->nodes.items[self->node];
    if (!node->mesh) return sn_fail(err, SN_ERR_USAGE, "\"%s\" has no mesh", node->name);
    if (!sn_mesh_require_points(node->mesh, err)) return false;
    sn_triangle *triangles = NULL;
    int count = sn_mesh_triangulate(call->scratch, node->mesh, &triangles);
    int *corners = SN_ARRAY_UNSET(call->scratch, int, (size_t)count * 3);
    for (size_t i = 0; i < (size_t)count * 3; i++)
        corners[i] = node->mesh->corner_points[triangles[i / 3].corners[i % 3]];
    *self->out = (sinew_mesh){self->out->size, node->mesh->point_count, count,
                              shown_points(call, take, sn_seconds_to_ticks(self->time), self->node), corners};
    return true;
}

sinew_status sinew_mesh_read(sinew_session *session, sinew_scene *scene, int take, double time, int node,
                             sinew_mesh *mesh) {
    return sn_scene_call_run(session, scene, read_mesh, &(request){take, time, node, mesh});
}
