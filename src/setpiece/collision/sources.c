#include "setpiece/collision/sources.h"

#include "base/limits.h"
#include "base/map.h"
#include "scene/skinning.h"
#include "setpiece/shapes.h"

bool sn_shell_is_in_range(const sn_shell *shell) {
    for (int i = 0; i < shell->point_count; i++)
        if (!(sn_v3_length(shell->points[i]) <= SN_MAX_COLLISION_REACH)) return false;
    return true;
}

sn_affine sn_into_bone(const sn_trs *pose, int bone) {
    if (bone == SN_NONE) return sn_affine_identity();
    sn_affine frame = sn_affine_from_trs(&(sn_trs){pose[bone].position, pose[bone].rotation, sn_v3(1, 1, 1)});
    return sn_affine_inverse(&frame);
}

/* `pulls` has a zero for each joint, and is left so. SN_NONE if no joint pulls. */
static int strongest_joint(const sn_mesh *mesh, const sn_triangle *triangle, double *pulls) {
    int strongest = SN_NONE;
    double most = 0;
    for (int i = 0; i < 6; i++) {
        int point = mesh->corner_points[triangle->corners[i % 3]];
        for (int at = mesh->influence_starts[point]; at < mesh->influence_starts[point + 1]; at++) {
            int joint = mesh->influences[at].joint;
            pulls[joint] = i < 3 ? pulls[joint] + mesh->influences[at].weight : 0;
            if (pulls[joint] > most) most = pulls[joint], strongest = joint;
        }
    }
    return strongest;
}

static sn_shell shell_of_corners(sn_arena *arena, const float *all_points, sn_int_list corners, bool is_mirrored) {
    float *points = SN_ARRAY_UNSET(arena, float, 3 * corners.count);
    int *numbers = SN_ARRAY_UNSET(arena, int, corners.count), *starts = SN_ARRAY(arena, int, corners.count / 3 + 1);
    for (int i = 0; i < corners.count; i++) {
        sn_v3_store(points + 3 * i, sn_v3_load(all_points + 3 * corners.items[i]));
        numbers[i] = is_mirrored ? corners.count - 1 - i : i;
        starts[i / 3 + 1] = i + 1;
    }
    sn_mesh mesh = {"", 0, corners.count, corners.count, corners.count / 3, points, numbers, starts};
    sn_affine same = sn_affine_identity();
    return sn_node_shell(arena, &(sn_node){.mesh = &mesh, .geometric = sn_trs_identity()}, &same);
}

static int rim_of(int *rims, int point) {
    while (rims[point] != point)
        point = rims[point] = rims[rims[point]];
    return point;
}

/* Closes each open rim with a fan about its middle. */
static sn_shell capped(sn_arena *arena, const sn_shell *shell) {
    int count = shell->point_count, edge_count = 3 * shell->triangle_count;
    sn_map edges = {0};
    for (int i = 0; i < edge_count; i++)
        sn_map_put(arena, &edges, (int64_t)shell->corners[i] * count + shell->corners[i - i % 3 + (i + 1) % 3], i);
    int *rims = SN_ARRAY(arena, int, count), *sizes = SN_ARRAY(arena, int, count);
    sn_vec3 *points = SN_ARRAY(arena, sn_vec3, 2 * count); /* the second half has room for any rim's middle */
    for (int i = 0; i < count; i++)
        rims[i] = i, points[i] = shell->points[i];
    int *corners = SN_ARRAY(arena, int, 4 * edge_count), end = edge_count;
    for (int i = 0; i < edge_count; i++) {
        int from = corners[i] = shell->corners[i], to = shell->corners[i - i % 3 + (i + 1) % 3];
        if (sn_map_get(&edges, (int64_t)to * count + from) != SN_NONE) continue;
        corners[end] = to, corners[end + 1] = from, end += 3;
        int rim = rim_of(rims, from);
        rims[rim] = rim_of(rims, to);
    }
    for (int i = count; i < 2 * count; i++)
        points[i] = points[i - count];
    for (int i = edge_count; i < end; i += 3) {
        int rim = rim_of(rims, corners[i]);
        corners[i + 2] = count + rim;
        points[count + rim] = sn_v3_lerp(points[count + rim], points[corners[i]], 1.0 / ++sizes[rim]);
    }
    return (sn_shell){2 * count, end / 3, points, corners};
}

static bool is_soft(const sn_mesh *mesh, sn_int_list corners) {
    int only = SN_NONE;
    for (int i = 0; i < corners.count; i++)
        for (int at = mesh->influence_starts[corners.items[i]]; at < mesh->influence_starts[corners.items[i] + 1];
             at++) {
            if (mesh->influences[at].weight <= 0) continue;
            if (only != SN_NONE && only != mesh->influences[at].joint) return true;
            only = mesh->influences[at].joint;
        }
    return false;
}

static double size_of(sn_box3 box) {
    return sn_v3_distance(box.low, box.high);
}

sn_sources sn_sources_of(sn_arena *arena, const sn_scene *scene, int node, const sn_affine *rest) {
    const sn_node *owner = &scene->nodes.items[node];
    const sn_mesh *mesh = owner->mesh;
    sn_sources sources = {0};
    if (!owner->skin || !mesh->influence_starts) {
        sn_shell shell = sn_node_shell(arena, owner, &rest[node]);
        if (shell.triangle_count) SN_PUSH(arena, sources, (sn_source){node, shell, size_of(sn_shell_bounds(&shell))});
        return sources;
    }
    int joint_count = owner->skin->joint_count;
    float *points = SN_ARRAY_UNSET(arena, float, 3 * mesh->point_count);
    sn_node_deform(arena, scene, node, rest, NULL, points, NULL);
    sn_box3 whole = sn_box3_empty();
    for (int i = 0; i < mesh->point_count; i++)
        sn_box3_add(&whole, sn_v3_load(points + 3 * i));
    sn_triangle *triangles = NULL;
    int triangle_count = sn_mesh_triangulate(arena, mesh, &triangles);
    sn_int_list *corners = SN_ARRAY(arena, sn_int_list, joint_count + 1); /* the first are those without a joint */
    double *pulls = SN_ARRAY(arena, double, joint_count);
    for (int i = 0; i < triangle_count; i++) {
        sn_int_list *own = &corners[strongest_joint(mesh, &triangles[i], pulls) + 1];
        for (int corner = 0; corner < 3; corner++)
            SN_PUSH(arena, *own, mesh->corner_points[triangles[i].corners[corner]]);
    }
    for (int i = 0; i <= joint_count; i++) {
        if (corners[i].count == 0) continue;
        int joint = i ? owner->skin->joints[i - 1].node : node;
        sn_affine bind = i ? owner->skin->joints[i - 1].inverse_bind : sn_affine_from_trs(&owner->geometric);
        bool is_mirrored = sn_affine_determinant(&rest[joint]) * sn_affine_determinant(&bind) < 0;
        sn_source source = {joint, shell_of_corners(arena, points, corners[i], is_mirrored), size_of(whole)};
        if (is_soft(mesh, corners[i]))
            source.shell = capped(arena, &source.shell);
        else
            source.size = size_of(sn_shell_bounds(&source.shell));
        SN_PUSH(arena, sources, source);
    }
    return sources;
}
