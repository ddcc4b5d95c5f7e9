#include "scene/normals.h"

#include "base/list.h"

static const double MOST_DISSENT = 0.02; /* the share of corners; a sound mesh has a few in its creases */

static sn_vec3 corner_position(const sn_mesh *mesh, const float *points, int corner) {
    return sn_v3_load(points + 3 * (size_t)mesh->corner_points[corner]);
}

/* Of unit length, or zero for a face with no area. */
static sn_vec3 face_normal(const sn_mesh *mesh, const float *points, int face) {
    int first = mesh->face_starts[face];
    sn_vec3 sum = sn_v3(0, 0, 0);
    for (int corner = first + 2; corner < mesh->face_starts[face + 1]; corner++) {
        sn_vec3 hub = corner_position(mesh, points, first);
        sum = sn_v3_add(sum, sn_v3_cross(sn_v3_sub(corner_position(mesh, points, corner - 1), hub),
                                         sn_v3_sub(corner_position(mesh, points, corner), hub)));
    }
    return sn_v3_unit(sum);
}

void sn_smooth_normals(sn_arena *arena, const sn_mesh *mesh, const float *points, float *normals) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_vec3 *sums = SN_ARRAY(scratch, sn_vec3, mesh->point_count);
    for (int face = 0; face < mesh->face_count; face++) {
        sn_vec3 normal = face_normal(mesh, points, face);
        for (int corner = mesh->face_starts[face]; corner < mesh->face_starts[face + 1]; corner++)
            sums[mesh->corner_points[corner]] = sn_v3_add(sums[mesh->corner_points[corner]], normal);
    }
    for (int corner = 0; corner < mesh->corner_count; corner++)
        sn_v3_store(normals + 3 * (size_t)corner, sn_v3_unit(sums[mesh->corner_points[corner]]));
    sn_arena_free(scratch);
}

bool sn_normals_are_stale(const sn_mesh *mesh) {
    int inwards = 0;
    for (int face = 0; mesh->normals && face < mesh->face_count; face++) {
        sn_vec3 normal = face_normal(mesh, mesh->points, face);
        for (int corner = mesh->face_starts[face]; corner < mesh->face_starts[face + 1]; corner++)
            inwards += sn_v3_dot(normal, sn_v3_load(mesh->normals + 3 * (size_t)corner)) < 0;
    }
    /* Normals that all point inwards still fit the shape. */
    return SN_MIN(inwards, mesh->corner_count - inwards) > MOST_DISSENT * mesh->corner_count;
}
