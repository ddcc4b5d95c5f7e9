#include "scene/mesh.h"

#include <string.h>

typedef sn_vec3 vector_change(const sn_affine *change, sn_vec3 vector);

static const float *changed_vectors(sn_arena *arena, const float *vectors, int count, const sn_affine *change,
                                    vector_change *apply) {
    float *changed = SN_ARRAY_UNSET(arena, float, 3 * (size_t)count);
    for (size_t index = 0; index < (size_t)count; index++)
        sn_v3_store(changed + 3 * index, apply(change, sn_v3_load(vectors + 3 * index)));
    return changed;
}

static const sn_morph *changed_morphs(sn_arena *arena, const sn_mesh *mesh, const sn_affine *change) {
    sn_morph *morphs = SN_COPY(arena, sn_morph, mesh->morphs, mesh->morph_count);
    for (sn_morph *morph = morphs; morph < morphs + mesh->morph_count; morph++) {
        sn_morph_shape *shapes = SN_COPY(arena, sn_morph_shape, morph->shapes, morph->shape_count);
        for (sn_morph_shape *shape = shapes; shape < shapes + morph->shape_count; shape++)
            shape->offsets = changed_vectors(arena, shape->offsets, shape->count, change, sn_affine_vector);
        morph->shapes = shapes;
    }
    return morphs;
}

/* `values` has `size` bytes for each corner, or is NULL. A face keeps its first corner, so a fan cuts it as before. */
static const void *reversed_corners(sn_arena *arena, const sn_mesh *mesh, const void *values, size_t size) {
    if (!values) return NULL;
    char *reversed = sn_alloc_copy(arena, values, (size_t)mesh->corner_count, size);
    for (int face = 0; face < mesh->face_count; face++) {
        size_t first = (size_t)mesh->face_starts[face], end = (size_t)mesh->face_starts[face + 1];
        for (size_t corner = first + 1; corner < end; corner++)
            memcpy(reversed + corner * size, (const char *)values + (first + end - corner) * size, size);
    }
    return reversed;
}

static void reverse_faces(sn_arena *arena, sn_mesh *mesh) {
    mesh->corner_points = reversed_corners(arena, mesh, mesh->corner_points, sizeof(int));
    mesh->normals = reversed_corners(arena, mesh, mesh->normals, 3 * sizeof(float));
    mesh->colors = reversed_corners(arena, mesh, mesh->colors, 4 * sizeof(float));
    sn_uv_set *uv_sets = SN_COPY(arena, sn_uv_set, mesh->uv_sets, mesh->uv_set_count);
    for (int set = 0; set < mesh->uv_set_count; set++)
        uv_sets[set].uvs = reversed_corners(arena, mesh, uv_sets[set].uvs, 2 * sizeof(float));
    mesh->uv_sets = uv_sets;
}

static bool keeps_directions(const sn_affine *change) {
    double factor = change->axes[0].x;
    return factor > 0 && sn_v3_equal(change->axes[0], sn_v3(factor, 0, 0)) &&
           sn_v3_equal(change->axes[1], sn_v3(0, factor, 0)) && sn_v3_equal(change->axes[2], sn_v3(0, 0, factor));
}

const sn_mesh *sn_mesh_transformed(sn_arena *arena, const sn_mesh *mesh, const sn_affine *change) {
    sn_mesh *changed = SN_COPY(arena, sn_mesh, mesh, 1);
    changed->points = changed_vectors(arena, mesh->points, mesh->point_count, change, sn_affine_point);
    changed->morphs = changed_morphs(arena, mesh, change);
    if (mesh->normals && !keeps_directions(change))
        changed->normals = changed_vectors(arena, mesh->normals, mesh->corner_count, change, sn_affine_normal);
    if (sn_affine_determinant(change) < 0) reverse_faces(arena, changed);
    return changed;
}
