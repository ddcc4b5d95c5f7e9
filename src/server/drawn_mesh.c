#include "server/drawn_mesh.h"

#include "scene/normals.h"
#include "server/limits.h"
#include "server/view.h"

#include <string.h>
#include <xxhash.h>

enum { INFLUENCES = 4 };

static sn_vec3 corner_point(const sn_mesh *mesh, int corner) {
    return sn_v3_load(mesh->points + 3 * (size_t)mesh->corner_points[corner]);
}

static const float *normals_of(sn_arena *arena, const sn_mesh *mesh, bool is_skinned) {
    if (mesh->normals && !(is_skinned && sn_normals_are_stale(mesh))) return mesh->normals;
    float *normals = SN_ARRAY(arena, float, 3 * (size_t)mesh->corner_count);
    if (mesh->normals) sn_smooth_normals(arena, mesh, mesh->points, normals);
    for (int face = 0; !mesh->normals && face < mesh->face_count; face++) {
        int first = mesh->face_starts[face], end = mesh->face_starts[face + 1];
        sn_vec3 sum = sn_v3(0, 0, 0);
        for (int corner = first + 2; corner < end; corner++)
            sum = sn_v3_add(sum, sn_v3_cross(sn_v3_sub(corner_point(mesh, corner - 1), corner_point(mesh, first)),
                                             sn_v3_sub(corner_point(mesh, corner), corner_point(mesh, first))));
        for (int corner = first; corner < end; corner++)
            sn_v3_store(normals + 3 * (size_t)corner, sn_v3_unit(sum));
    }
    return normals;
}

static bool are_equal(const float *values, size_t width, size_t a, size_t b) {
    for (size_t i = 0; i < width; i++)
        if (values[width * a + i] != values[width * b + i]) return false;
    return true;
}

static bool look_alike(const sn_drawn_mesh *drawn, int a, int b) {
    return are_equal(drawn->normals, 3, (size_t)a, (size_t)b) &&
           (drawn->mesh->uv_set_count == 0 || are_equal(drawn->mesh->uv_sets[0].uvs, 2, (size_t)a, (size_t)b));
}

/* Returns each corner's vertex. The search is cut short, so that the tip of a cone costs no more than other points. */
static const int *share_vertices(sn_arena *arena, sn_drawn_mesh *drawn) {
    enum { LONGEST_SEARCH = 12 };
    const sn_mesh *mesh = drawn->mesh;
    int *vertex_of = SN_ARRAY_UNSET(arena, int, mesh->corner_count);
    int *earlier = SN_ARRAY_UNSET(arena, int, mesh->corner_count),
        *latest = SN_ARRAY_UNSET(arena, int, mesh->point_count);
    int *corners = SN_ARRAY_UNSET(arena, int, mesh->corner_count), count = 0;
    for (int point = 0; point < mesh->point_count; point++)
        latest[point] = SN_NONE;
    for (int corner = 0; corner < mesh->corner_count; corner++) {
        int point = mesh->corner_points[corner], vertex = latest[point];
        for (int tried = 1; vertex != SN_NONE && !look_alike(drawn, corners[vertex], corner); tried++)
            vertex = tried < LONGEST_SEARCH ? earlier[vertex] : SN_NONE;
        if (vertex == SN_NONE) {
            vertex = count++;
            corners[vertex] = corner;
            earlier[vertex] = latest[point];
            latest[point] = vertex;
        }
        vertex_of[corner] = vertex;
    }
    drawn->corners = (sn_int_list){corners, count, count};
    return vertex_of;
}

static int group_of(const sn_drawn_mesh *drawn, const sn_triangle *triangle) {
    int slot = drawn->mesh->face_slots ? drawn->mesh->face_slots[triangle->face] : 0;
    return slot < 0 ? 0 : SN_MIN(slot, drawn->node->materials.count);
}

static void list_triangles(sn_arena *arena, sn_drawn_mesh *drawn, const int *vertex_of) {
    sn_triangle *triangles;
    int count = sn_mesh_triangulate(arena, drawn->mesh, &triangles), groups = drawn->node->materials.count + 1;
    drawn->index_count = 3 * count;
    drawn->indices = SN_ARRAY_UNSET(arena, uint32_t, drawn->index_count);
    drawn->group_starts = SN_ARRAY(arena, int, groups + 1);
    for (int i = 0; i < count; i++)
        drawn->group_starts[group_of(drawn, &triangles[i]) + 1] += 3;
    for (int group = 0; group < groups; group++)
        drawn->group_starts[group + 1] += drawn->group_starts[group];
    int *next = SN_COPY(arena, int, drawn->group_starts, groups);
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            drawn->indices[next[group_of(drawn, &triangles[i])]++] = (uint32_t)vertex_of[triangles[i].corners[k]];
}

sn_drawn_mesh sn_drawn_mesh_of(sn_arena *arena, const sn_node *node) {
    sn_drawn_mesh drawn = {node, node->mesh, .is_skinned = node->skin && node->mesh->influence_starts};
    sn_affine geometric = sn_affine_from_trs(&node->geometric), identity = sn_affine_identity();
    if (!drawn.is_skinned && !sn_affine_near(&geometric, &identity, 0))
        drawn.mesh = sn_mesh_transformed(arena, node->mesh, &geometric);
    drawn.normals = normals_of(arena, drawn.mesh, drawn.is_skinned);
    list_triangles(arena, &drawn, share_vertices(arena, &drawn));
    return drawn;
}

/* Writes `width` floats for each vertex from an array by corner or by point, or zeros from none. Returns their end. */
static float *gather(const sn_drawn_mesh *drawn, const float *values, size_t width, bool by_point, float *out) {
    for (int vertex = 0; values && vertex < drawn->corners.count; vertex++) {
        int corner = drawn->corners.items[vertex];
        size_t source = (size_t)(by_point ? drawn->mesh->corner_points[corner] : corner);
        memcpy(out + width * (size_t)vertex, values + width * source, width * sizeof *out);
    }
    return out + width * (size_t)drawn->corners.count;
}

static void keep_heaviest(const sn_drawn_mesh *drawn, int point, float *joints, float *weights) {
    const sn_mesh *mesh = drawn->mesh;
    for (int i = mesh->influence_starts[point]; i < mesh->influence_starts[point + 1]; i++) {
        int lightest = 0;
        for (int k = 1; k < INFLUENCES; k++)
            if (weights[k] < weights[lightest]) lightest = k;
        if (!(mesh->influences[i].weight > weights[lightest])) continue;
        joints[lightest] = (float)mesh->influences[i].joint;
        weights[lightest] = mesh->influences[i].weight;
    }
    float total = weights[0] + weights[1] + weights[2] + weights[3];
    if (total == 0) {
        joints[0] = (float)drawn->node->skin->joint_count;
        weights[0] = total = 1;
    }
    for (int k = 0; k < INFLUENCES; k++)
        weights[k] /= total;
}

static float *gather_skin(const sn_drawn_mesh *drawn, float *out) {
    size_t length = INFLUENCES * (size_t)drawn->corners.count;
    for (size_t vertex = 0; vertex < (size_t)drawn->corners.count; vertex++)
        keep_heaviest(drawn, drawn->mesh->corner_points[drawn->corners.items[vertex]], out + INFLUENCES * vertex,
                      out + length + INFLUENCES * vertex);
    return out + 2 * length;
}

static float *gather_shape(sn_arena *parent, const sn_drawn_mesh *drawn, const sn_morph_shape *shape, float *out) {
    sn_arena *arena = sn_arena_child(parent);
    float *offsets = SN_ARRAY(arena, float, 3 * (size_t)drawn->mesh->point_count);
    for (size_t i = 0; i < 3 * (size_t)shape->count; i++)
        offsets[3 * (size_t)shape->points[i / 3] + i % 3] += shape->offsets[i];
    out = gather(drawn, offsets, 3, true, out);
    sn_arena_free(arena);
    return out;
}

bool sn_drawn_mesh_bytes(sn_arena *arena, const sn_drawn_mesh *drawn, sn_bytes *out, sn_error *err) {
    const sn_mesh *mesh = drawn->mesh;
    size_t width = 3 + 3 + 2 + (drawn->is_skinned ? 2 * INFLUENCES : 0) + 3 * (size_t)sn_shape_count(mesh);
    size_t count = width * (size_t)drawn->corners.count + (size_t)drawn->index_count;
    if (count > SN_MAX_ANSWER_SIZE / sizeof(float))
        return sn_fail(err, SN_ERR_LIMIT, "the mesh of %s is larger than the %zu MB that can be drawn",
                       drawn->node->name, SN_MAX_ANSWER_SIZE >> 20);
    float *next = SN_ARRAY(arena, float, count);
    *out = (sn_bytes){(const uint8_t *)next, count * sizeof *next};
    next = gather(drawn, mesh->points, 3, true, next);
    next = gather(drawn, drawn->normals, 3, false, next);
    next = gather(drawn, mesh->uv_set_count ? mesh->uv_sets[0].uvs : NULL, 2, false, next);
    if (drawn->is_skinned) next = gather_skin(drawn, next);
    for (int morph = 0; morph < mesh->morph_count; morph++)
        for (int shape = 0; shape < mesh->morphs[morph].shape_count; shape++)
            next = gather_shape(arena, drawn, &mesh->morphs[morph].shapes[shape], next);
    memcpy(next, drawn->indices, (size_t)drawn->index_count * sizeof *drawn->indices);
    return true;
}

static void mix(uint64_t *hash, const void *items, int count, size_t size) {
    *hash = XXH3_64bits_withSeed(items, (size_t)count * size, *hash);
}

uint64_t sn_drawn_mesh_hash(const sn_drawn_mesh *drawn) {
    const sn_mesh *mesh = drawn->mesh;
    uint64_t hash = 0;
    mix(&hash, mesh->points, mesh->point_count, 3 * sizeof(float));
    mix(&hash, mesh->corner_points, mesh->corner_count, sizeof(int));
    mix(&hash, drawn->normals, mesh->corner_count, 3 * sizeof(float));
    mix(&hash, drawn->indices, drawn->index_count, sizeof(uint32_t));
    if (mesh->uv_set_count) mix(&hash, mesh->uv_sets[0].uvs, mesh->corner_count, 2 * sizeof(float));
    if (drawn->is_skinned) {
        mix(&hash, &drawn->node->skin->joint_count, 1, sizeof(int));
        mix(&hash, mesh->influence_starts, mesh->point_count + 1, sizeof(int));
        mix(&hash, mesh->influences, mesh->influence_starts[mesh->point_count], sizeof(sn_influence));
    }
    for (int morph = 0; morph < mesh->morph_count; morph++)
        for (int i = 0; i < mesh->morphs[morph].shape_count; i++) {
            const sn_morph_shape *shape = &mesh->morphs[morph].shapes[i];
            mix(&hash, shape->points, shape->count, sizeof(int));
            mix(&hash, shape->offsets, shape->count, 3 * sizeof(float));
        }
    return hash;
}
