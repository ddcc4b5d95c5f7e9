#include "scene/skinning.h"

#include <string.h>

static void add_shape(float *points, const sn_morph_shape *shape, double share) {
    for (int index = 0; index < shape->count && share != 0; index++) {
        float *point = points + 3 * (size_t)shape->points[index];
        sn_v3_store(point, sn_v3_add_scaled(sn_v3_load(point), sn_v3_load(shape->offsets + 3 * (size_t)index), share));
    }
}

/* A morph's stops are its shapes and, at weight 0, the mesh as it is: NULL here. */
static const sn_morph_shape *stop_at(const sn_morph *morph, int neutral, int stop) {
    return stop == neutral ? NULL : &morph->shapes[stop - (stop > neutral)];
}

static double weight_of_stop(const sn_morph_shape *stop) {
    return stop ? stop->full_weight : 0;
}

sn_morph_blend sn_morph_blend_at(const sn_morph *morph, double weight) {
    if (weight == 0 || morph->shape_count == 0) return (sn_morph_blend){0};
    int neutral = 0, upper = 1;
    while (neutral < morph->shape_count && morph->shapes[neutral].full_weight < 0)
        neutral++;
    while (upper < morph->shape_count && weight_of_stop(stop_at(morph, neutral, upper)) < weight)
        upper++;
    const sn_morph_shape *from = stop_at(morph, neutral, upper - 1), *to = stop_at(morph, neutral, upper);
    double span = weight_of_stop(to) - weight_of_stop(from);
    return (sn_morph_blend){from, to, span > 0 ? (weight - weight_of_stop(from)) / span : 1};
}

static void add_morph(float *points, const sn_morph *morph, double weight) {
    sn_morph_blend blend = sn_morph_blend_at(morph, weight);
    if (blend.from) add_shape(points, blend.from, 1 - blend.share);
    if (blend.to) add_shape(points, blend.to, blend.share);
}

typedef struct deformer {
    const sn_mesh *mesh;
    sn_affine unweighted;
    const sn_affine *joints; /* NULL without a skin */
} deformer;

static deformer deformer_of(sn_arena *arena, const sn_node *node, const sn_affine *own_world, const sn_affine *world) {
    sn_affine geometric = sn_affine_from_trs(&node->geometric);
    deformer deform = {.mesh = node->mesh, .unweighted = sn_affine_mul(own_world, &geometric)};
    if (!node->skin || !node->mesh->influence_starts) return deform;
    sn_affine *joints = SN_ARRAY_UNSET(arena, sn_affine, node->skin->joint_count);
    for (int joint = 0; joint < node->skin->joint_count; joint++)
        joints[joint] = sn_affine_mul(&world[node->skin->joints[joint].node], &node->skin->joints[joint].inverse_bind);
    deform.joints = joints;
    return deform;
}

static sn_affine point_matrix(const deformer *deform, int point) {
    const sn_mesh *mesh = deform->mesh;
    if (!deform->joints) return deform->unweighted;
    double total = sn_mesh_total_weight(mesh, point);
    if (!(total > 0)) return deform->unweighted;
    sn_affine mean = {0};
    for (int index = mesh->influence_starts[point]; index < mesh->influence_starts[point + 1]; index++) {
        const sn_affine *joint = &deform->joints[mesh->influences[index].joint];
        double share = mesh->influences[index].weight / total;
        for (int axis = 0; axis < 3; axis++)
            mean.axes[axis] = sn_v3_add_scaled(mean.axes[axis], joint->axes[axis], share);
        mean.origin = sn_v3_add_scaled(mean.origin, joint->origin, share);
    }
    return mean;
}

void sn_node_deform(sn_arena *arena, const sn_scene *scene, int node, const sn_affine *world,
                    const double *morph_weights, float *points, float *normals) {
    const sn_mesh *mesh = scene->nodes.items[node].mesh;
    if (mesh->point_count == 0) return;
    memcpy(points, mesh->points, 3 * (size_t)mesh->point_count * sizeof *points);
    for (int morph = 0; morph_weights && morph < mesh->morph_count; morph++)
        add_morph(points, &mesh->morphs[morph], morph_weights[morph]);

    sn_arena *scratch = sn_arena_child(arena);
    deformer deform = deformer_of(scratch, &scene->nodes.items[node], &world[node], world);
    /* A point has several corners, so its matrix is kept for their normals. */
    sn_affine *matrices = normals && mesh->normals ? SN_ARRAY_UNSET(scratch, sn_affine, mesh->point_count) : NULL;
    for (int point = 0; point < mesh->point_count; point++) {
        sn_affine matrix = point_matrix(&deform, point);
        float *position = points + 3 * (size_t)point;
        sn_v3_store(position, sn_affine_point(&matrix, sn_v3_load(position)));
        if (matrices) matrices[point] = matrix;
    }
    for (size_t corner = 0; matrices && corner < (size_t)mesh->corner_count; corner++) {
        sn_vec3 normal = sn_v3_load(mesh->normals + 3 * corner);
        sn_v3_store(normals + 3 * corner, sn_affine_normal(&matrices[mesh->corner_points[corner]], normal));
    }
    sn_arena_free(scratch);
}
