#include "setpiece/shapes.h"

#include "base/sort.h"
#include "scene/sampler.h"

typedef struct placed_point {
    const float *at;
    int index;
} placed_point;

static int compare_places(const float *a, const float *b) {
    for (int axis = 0; axis < 3; axis++)
        if (a[axis] != b[axis]) return a[axis] < b[axis] ? -1 : 1;
    return 0;
}

static int by_place(const void *left, const void *right) {
    const placed_point *a = left, *b = right;
    int order = compare_places(a->at, b->at);
    return order ? order : a->index - b->index;
}

sn_shell sn_node_shell(sn_arena *arena, const sn_node *node, const sn_affine *change) {
    const sn_mesh *mesh = node->mesh;
    sn_arena *scratch = sn_arena_child(arena);
    placed_point *sorted = SN_ARRAY_UNSET(scratch, placed_point, mesh->point_count);
    for (int i = 0; i < mesh->point_count; i++)
        sorted[i] = (placed_point){mesh->points + 3 * i, i};
    sn_sort(sorted, (size_t)mesh->point_count, sizeof *sorted, by_place);
    int *welded = SN_ARRAY_UNSET(scratch, int, mesh->point_count), count = 0;
    sn_vec3 *points = SN_ARRAY_UNSET(scratch, sn_vec3, mesh->point_count);
    for (int i = 0; i < mesh->point_count; i++) {
        if (i == 0 || compare_places(sorted[i - 1].at, sorted[i].at) != 0) points[count++] = sn_v3_load(sorted[i].at);
        welded[sorted[i].index] = count - 1;
    }
    sn_triangle *triangles = NULL;
    int triangle_count = sn_mesh_triangulate(scratch, mesh, &triangles);
    int *corners = SN_ARRAY_UNSET(arena, int, 3 * triangle_count);
    for (int i = 0; i < 3 * triangle_count; i++)
        corners[i] = welded[mesh->corner_points[triangles[i / 3].corners[i % 3]]];
    sn_affine geometric = sn_affine_from_trs(&node->geometric), whole = sn_affine_mul(change, &geometric);
    sn_shell shell = sn_shell_transformed(arena, &(sn_shell){count, triangle_count, points, corners}, &whole);
    sn_arena_free(scratch);
    return shell;
}

const sn_mesh *sn_mesh_of_shell(sn_arena *arena, const char *name, const sn_shell *shell) {
    int corner_count = 3 * shell->triangle_count;
    float *points = SN_ARRAY_UNSET(arena, float, 3 * shell->point_count);
    float *normals = SN_ARRAY_UNSET(arena, float, 3 * corner_count);
    int *starts = SN_ARRAY(arena, int, shell->triangle_count + 1);
    for (int i = 0; i < shell->point_count; i++)
        sn_v3_store(points + 3 * i, shell->points[i]);
    for (int i = 0; i < shell->triangle_count; i++) {
        sn_vec3 a = sn_shell_corner(shell, i, 0);
        sn_vec3 normal = sn_v3_unit(
            sn_v3_cross(sn_v3_sub(sn_shell_corner(shell, i, 1), a), sn_v3_sub(sn_shell_corner(shell, i, 2), a)));
        for (int corner = 0; corner < 3; corner++)
            sn_v3_store(normals + 9 * i + 3 * corner, sn_v3_is_zero(normal) ? sn_v3(0, 1, 0) : normal);
        starts[i + 1] = 3 * (i + 1);
    }
    sn_mesh mesh = {name,
                    0,
                    shell->point_count,
                    corner_count,
                    shell->triangle_count,
                    points,
                    SN_COPY(arena, int, shell->corners, corner_count),
                    starts,
                    .normals = normals};
    return SN_COPY(arena, sn_mesh, &mesh, 1);
}

sn_affine *sn_canonical_rest(sn_arena *arena, const sn_scene *scene) {
    sn_affine *world = sn_scene_rest_world(arena, scene), canonical = sn_space_to_canonical(&scene->space);
    for (int node = 0; node < scene->nodes.count; node++)
        world[node] = sn_affine_mul(&canonical, &world[node]);
    return world;
}
