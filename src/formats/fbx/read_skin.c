#include "formats/fbx/read.h"

enum { MATRIX_SIZE = 16 };

typedef struct cluster_weights {
    sn_fbx_array points, weights;
} cluster_weights;

typedef struct skin_parts {
    sn_arena *scratch;
    sn_int_list clusters;
    SN_LIST(sn_skin_joint) joints;
    SN_LIST(cluster_weights) weights;
} skin_parts;

static bool read_matrix(sn_fbx_reader *reader, sn_arena *scratch, const sn_fbx_record *cluster, const char *name,
                        sn_affine *out) {
    sn_fbx_array numbers;
    if (!sn_fbx_read_array(&reader->inflater, scratch, cluster, name, 'd', &numbers, reader->err)) return false;
    *out = sn_affine_identity();
    if (numbers.count == 0) return true;
    bool is_matrix = numbers.count == MATRIX_SIZE;
    for (int i = 0; i < numbers.count; i++)
        is_matrix = is_matrix && isfinite((float)numbers.doubles[i]);
    if (!is_matrix) return sn_fail(reader->err, SN_ERR_INPUT, "%s is not %d finite numbers", name, MATRIX_SIZE);
    *out = sn_affine_from_columns(numbers.doubles);
    return true;
}

static bool read_weights(sn_fbx_reader *reader, sn_arena *scratch, const sn_fbx_record *cluster, int point_count,
                         cluster_weights *out) {
    if (!sn_fbx_read_array(&reader->inflater, scratch, cluster, "Indexes", 'i', &out->points, reader->err) ||
        !sn_fbx_read_array(&reader->inflater, scratch, cluster, "Weights", 'f', &out->weights, reader->err))
        return false;
    if (out->points.count != out->weights.count)
        return sn_fail(reader->err, SN_ERR_INPUT, "it has %d weights for %d points", out->weights.count,
                       out->points.count);
    return sn_fbx_check_points(reader, out->points.ints, out->points.count, point_count);
}

bool sn_fbx_check_points(const sn_fbx_reader *reader, const int *points, int count, int point_count) {
    for (int i = 0; i < count; i++)
        if (points[i] < 0 || points[i] >= point_count)
            return sn_fail(reader->err, SN_ERR_INPUT, "it moves point %d, and there are only %d", points[i],
                           point_count);
    return true;
}

static bool read_cluster(sn_fbx_reader *reader, int object, int point_count, skin_parts *parts) {
    int model = sn_fbx_input(reader->graph, object, SN_FBX_MODEL, NULL);
    if (model == SN_NONE || !sn_fbx_first_reading(reader, object)) return true;
    const sn_fbx_record *cluster = reader->objects[object].record;
    sn_skin_joint joint = {.node = reader->meanings[model].index};
    cluster_weights weights;
    if (!read_matrix(reader, parts->scratch, cluster, "Transform", &joint.inverse_bind) ||
        !read_matrix(reader, parts->scratch, cluster, "TransformLink", &joint.bind_world) ||
        !read_weights(reader, parts->scratch, cluster, point_count, &weights))
        return sn_fail_in(reader->err, "the cluster of \"%s\"", reader->objects[model].name);
    SN_PUSH(reader->arena, parts->clusters, object);
    SN_PUSH(reader->arena, parts->joints, joint);
    SN_PUSH(parts->scratch, parts->weights, weights);
    return true;
}

static bool has_effect(float weight) {
    return weight > 0 && isfinite(weight);
}

/* Clusters list the points of each joint, and the mesh lists the joints of each point. */
static void gather_influences(sn_arena *arena, const skin_parts *parts, sn_mesh *mesh) {
    int *starts = SN_ARRAY(arena, int, mesh->point_count + 1);
    for (int joint = 0; joint < parts->weights.count; joint++) {
        const cluster_weights *cluster = &parts->weights.items[joint];
        for (int i = 0; i < cluster->points.count; i++)
            starts[cluster->points.ints[i] + 1] += has_effect(cluster->weights.floats[i]);
    }
    for (int point = 0; point < mesh->point_count; point++)
        starts[point + 1] += starts[point];
    int *next = SN_COPY(parts->scratch, int, starts, mesh->point_count);
    sn_influence *influences = SN_ARRAY_UNSET(arena, sn_influence, starts[mesh->point_count]);
    for (int joint = 0; joint < parts->weights.count; joint++) {
        const cluster_weights *cluster = &parts->weights.items[joint];
        for (int i = 0; i < cluster->points.count; i++)
            if (has_effect(cluster->weights.floats[i]))
                influences[next[cluster->points.ints[i]]++] = (sn_influence){joint, cluster->weights.floats[i]};
    }
    mesh->influence_starts = starts;
    mesh->influences = influences;
}

bool sn_fbx_read_skin(sn_fbx_reader *reader, sn_mesh *mesh) {
    skin_parts parts = {.scratch = sn_arena_child(reader->scratch)};
    sn_int_list skins = sn_fbx_parts(parts.scratch, reader->graph, mesh->origin, SN_FBX_SKIN);
    for (int i = 0; i < skins.count; i++) {
        if (!sn_fbx_first_reading(reader, skins.items[i])) continue;
        sn_int_list clusters = sn_fbx_parts(parts.scratch, reader->graph, skins.items[i], SN_FBX_CLUSTER);
        for (int k = 0; k < clusters.count; k++)
            if (!read_cluster(reader, clusters.items[k], mesh->point_count, &parts)) return false;
    }
    if (parts.joints.count > 0) {
        gather_influences(reader->arena, &parts, mesh);
        sn_skin skin = {.origin = skins.items[0], .joint_count = parts.joints.count, .joints = parts.joints.items};
        reader->meanings[mesh->origin].skin = SN_COPY(reader->arena, sn_skin, &skin, 1);
        reader->meanings[mesh->origin].clusters = parts.clusters.items;
    }
    sn_arena_free(parts.scratch);
    return true;
}
