#include "motion/freeze/freeze.h"

#include "base/text.h"
#include "scene/hierarchy.h"
#include "scene/normals.h"
#include "scene/skinning.h"

static const double BONE_WAIST = 0.2, BONE_WIDTH = 0.12; /* of its length */

/* Polygons on their way to one mesh. */
typedef struct shape {
    sn_arena *arena;
    SN_LIST(float) points;
    SN_LIST(float) normals;
    sn_int_list corners, face_starts;
    bool lacks_normals;
} shape;

static void add_normal(shape *s, sn_vec3 normal) {
    for (int axis = 0; axis < 3; axis++)
        SN_PUSH(s->arena, s->normals, (float)normal.at[axis]);
}

static void add_mesh(shape *s, const sn_moment *moment, int index) {
    const sn_node *node = &moment->scene->nodes.items[index];
    const sn_mesh *mesh = node->mesh;
    int first_point = s->points.count / 3;
    SN_RESERVE(s->arena, s->points, s->points.count + 3 * mesh->point_count);
    double *weights = SN_ARRAY_UNSET(s->arena, double, mesh->morph_count);
    for (int morph = 0; morph < mesh->morph_count; morph++)
        weights[morph] = sn_sampler_value(moment->sampler, moment->time, index, SN_CHANNEL_MORPH, morph).x;
    float *normals = SN_ARRAY(s->arena, float, 3 * (size_t)mesh->corner_count);
    sn_node_deform(s->arena, moment->scene, index, moment->world, weights, s->points.items + s->points.count, normals);
    if (node->skin && sn_normals_are_stale(mesh))
        sn_smooth_normals(s->arena, mesh, s->points.items + s->points.count, normals);
    s->points.count += 3 * mesh->point_count;
    s->lacks_normals |= !mesh->normals;

    /* A reflection that was the node's is now the points', and would turn the faces inside out. */
    sn_affine geometric = sn_affine_from_trs(&node->geometric),
              placed = sn_affine_mul(&moment->world[index], &geometric);
    if (node->skin && node->skin->joint_count > 0 && mesh->influence_starts)
        placed = sn_affine_mul(&moment->world[node->skin->joints[0].node], &node->skin->joints[0].inverse_bind);
    bool is_reflected = sn_affine_determinant(&placed) < 0;
    for (int face = 0; face < mesh->face_count; face++) {
        int first = mesh->face_starts[face], end = mesh->face_starts[face + 1];
        SN_PUSH(s->arena, s->face_starts, s->corners.count);
        for (int i = first; i < end; i++) {
            size_t corner = (size_t)(is_reflected ? first + end - 1 - i : i);
            SN_PUSH(s->arena, s->corners, first_point + mesh->corner_points[corner]);
            add_normal(s, sn_v3_load(normals + 3 * corner));
        }
    }
}

static void add_triangle(shape *s, sn_vec3 a, sn_vec3 b, sn_vec3 c) {
    const sn_vec3 corners[] = {a, b, c};
    SN_PUSH(s->arena, s->face_starts, s->corners.count);
    for (int i = 0; i < SN_COUNT(corners); i++) {
        SN_PUSH(s->arena, s->corners, s->points.count / 3);
        add_normal(s, sn_v3_unit(sn_v3_cross(sn_v3_sub(b, a), sn_v3_sub(c, a))));
        for (int axis = 0; axis < 3; axis++)
            SN_PUSH(s->arena, s->points, (float)corners[i].at[axis]);
    }
}

static void add_bone(shape *s, sn_vec3 from, sn_vec3 to) {
    double width = BONE_WIDTH * sn_v3_distance(from, to);
    if (!isnormal((float)width)) return;
    sn_vec3 along = sn_v3_direction(from, to), waist = sn_v3_lerp(from, to, BONE_WAIST);
    sn_vec3 side = sn_v3_scale(sn_v3_perpendicular(along), width);
    for (int quarter = 0; quarter < 4; quarter++) {
        sn_vec3 next = sn_v3_cross(along, side);
        add_triangle(s, sn_v3_add(waist, side), sn_v3_add(waist, next), to);
        add_triangle(s, sn_v3_add(waist, next), sn_v3_add(waist, side), from);
        side = next;
    }
}

/* The line from a root on the floor or at the origin up to the hips is no bone. */
static void add_bones(shape *s, const sn_moment *moment, const sn_hierarchy *tree, const bool *is_chosen) {
    const sn_node *nodes = moment->scene->nodes.items;
    bool *is_below_fork = SN_ARRAY(s->arena, bool, tree->count), has_fork = false;
    for (int place = 0; place < tree->count; place++) {
        int node = tree->order[place], parent = tree->parent[node];
        if (parent == SN_NONE || nodes[parent].kind != SN_NODE_JOINT) continue;
        is_below_fork[node] = is_below_fork[parent] || tree->size[parent] > tree->size[node] + 1;
        has_fork |= is_below_fork[node];
    }
    for (int node = 0; node < tree->count; node++) {
        int parent = tree->parent[node];
        bool is_bone = parent != SN_NONE && nodes[parent].kind == SN_NODE_JOINT && nodes[node].kind != SN_NODE_PLAIN;
        if (is_bone && is_chosen[parent] && (is_below_fork[node] || !has_fork))
            add_bone(s, moment->world[parent].origin, moment->world[node].origin);
    }
}

static bool is_skinned_to(const sn_node *node, const bool *is_chosen) {
    for (int i = 0; node->skin && i < node->skin->joint_count; i++)
        if (is_chosen[node->skin->joints[i].node]) return true;
    return false;
}

static bool gather(shape *s, const sn_moment *moment, int within, sn_error *err) {
    const sn_scene *scene = moment->scene;
    sn_hierarchy tree = sn_hierarchy_of(s->arena, scene);
    bool *is_chosen = SN_ARRAY(s->arena, bool, tree.count), *is_hidden = SN_ARRAY(s->arena, bool, tree.count);
    bool has_joints = false;
    for (int place = 0; place < tree.count; place++) {
        int node = tree.order[place], parent = tree.parent[node];
        bool is_joint = scene->nodes.items[node].kind == SN_NODE_JOINT;
        has_joints |= is_joint;
        is_chosen[node] = (within == SN_NONE ? is_joint : node == within) || (parent != SN_NONE && is_chosen[parent]);
        is_hidden[node] = (parent != SN_NONE && is_hidden[parent]) ||
                          sn_sampler_value(moment->sampler, moment->time, node, SN_CHANNEL_VISIBILITY, 0).x == 0;
    }
    bool has_body = false;
    for (int index = 0; index < tree.count; index++) {
        const sn_node *node = &scene->nodes.items[index];
        bool belongs =
            is_chosen[index] || is_skinned_to(node, is_chosen) || (within == SN_NONE && (node->skin || !has_joints));
        if (!node->mesh || !belongs || is_hidden[index] || sn_is_pose_instance(node)) continue;
        if (!sn_mesh_require_points(node->mesh, err)) return false;
        if (node->mesh->face_count == 0) continue;
        add_mesh(s, moment, index);
        has_body = true;
    }
    if (!has_body) add_bones(s, moment, &tree, is_chosen);
    return s->face_starts.count > 0 || sn_fail(err, SN_ERR_INPUT, "there is no visible mesh and no bone to freeze");
}

const sn_mesh *sn_freeze(sn_arena *arena, const sn_moment *moment, int within, sn_error *err) {
    shape s = {sn_arena_child(arena)};
    sn_mesh *mesh = NULL;
    if (gather(&s, moment, within, err)) {
        SN_PUSH(s.arena, s.face_starts, s.corners.count);
        mesh = SN_NEW(arena, sn_mesh);
        *mesh = (sn_mesh){.name = "",
                          .point_count = s.points.count / 3,
                          .corner_count = s.corners.count,
                          .face_count = s.face_starts.count - 1,
                          .points = SN_COPY(arena, float, s.points.items, s.points.count),
                          .corner_points = SN_COPY(arena, int, s.corners.items, s.corners.count),
                          .face_starts = SN_COPY(arena, int, s.face_starts.items, s.face_starts.count),
                          .normals = s.lacks_normals ? NULL : SN_COPY(arena, float, s.normals.items, s.normals.count)};
    }
    sn_arena_free(s.arena);
    return mesh;
}

int sn_add_pose_instance(sn_scene *scene, const char *name, const sn_mesh *mesh, sn_pose_look look) {
    sn_material *material = SN_NEW(scene->arena, sn_material);
    *material = (sn_material){name, .color = look.color, .opacity = look.opacity, .roughness = 0.6};
    sn_mesh *named = SN_COPY(scene->arena, sn_mesh, mesh, 1);
    named->name = name;
    int index = sn_scene_add_node(scene, name, SN_NONE, SN_NODE_PLAIN);
    sn_node *node = &scene->nodes.items[index];
    node->mesh = named;
    SN_PUSH(scene->arena, node->materials, material);
    SN_PUSH(scene->arena, node->properties, (sn_property){SN_POSE_PROPERTY, SN_PROPERTY_BOOL, sn_v3(1, 0, 0)});
    return index;
}

bool sn_is_pose_instance(const sn_node *node) {
    for (int i = 0; i < node->properties.count; i++)
        if (sn_text_equal(node->properties.items[i].name, SN_POSE_PROPERTY)) return true;
    return false;
}
