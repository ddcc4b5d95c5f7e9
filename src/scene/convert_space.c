#include "scene/convert.h"

#include "base/map.h"
#include "scene/compare.h"

/* Each transform T becomes M T inverse(M), where M is the change of space. M only swaps, flips and scales axes, so
 * every number has one new place and one factor, and no curve has to be sampled. */

enum { SHARED_PER_NODE = 3 }; /* a mesh, a skin and a camera */

/* Where each of a vector's numbers goes, and what it is multiplied by. */
typedef struct shuffle {
    int axes[3];
    sn_vec3 factors;
} shuffle;

typedef struct conversion {
    sn_arena *arena, *scratch;
    shuffle lengths, angles, scales;
    double unit;       /* new units in an old one */
    double handedness; /* -1 for a reflection */
    sn_affine matrix;
    sn_map shared_index; /* from an old mesh, skin or camera to its replacement */
    const void **shared;
} conversion;

static sn_vec3 shuffled(const shuffle *rule, sn_vec3 vector) {
    sn_vec3 out = sn_v3(0, 0, 0);
    /* Adding to zero turns a negative zero positive. */
    for (int axis = 0; axis < 3; axis++)
        out.at[rule->axes[axis]] += vector.at[axis] * rule->factors.at[axis];
    return out;
}

static conversion conversion_between(const sn_space *from, const sn_space *to) {
    conversion change = {.unit = from->metres_per_unit / to->metres_per_unit};
    sn_affine turn = {0};
    for (int axis = 0; axis < 3; axis++) {
        sn_vec3 image = sn_v3_scale(to->right, from->right.at[axis]);
        image = sn_v3_add_scaled(image, to->up, from->up.at[axis]);
        turn.axes[axis] = sn_v3_add_scaled(image, to->front, from->front.at[axis]);
    }
    change.handedness = sn_affine_determinant(&turn);
    for (int axis = 0; axis < 3; axis++) {
        int target = turn.axes[axis].x != 0 ? 0 : turn.axes[axis].y != 0 ? 1 : 2;
        double sign = turn.axes[axis].at[target];
        change.lengths.axes[axis] = change.angles.axes[axis] = change.scales.axes[axis] = target;
        change.lengths.factors.at[axis] = sign * change.unit;
        change.angles.factors.at[axis] = sign * change.handedness;
        change.scales.factors.at[axis] = 1;
        change.matrix.axes[axis].at[target] = sign * change.unit;
    }
    return change;
}

static sn_quat converted_rotation(const conversion *change, sn_quat q) {
    sn_vec3 axis = shuffled(&change->angles, sn_v3(q.x, q.y, q.z));
    return sn_q(axis.x, axis.y, axis.z, q.w);
}

static sn_euler_order converted_order(const conversion *change, sn_euler_order order) {
    return sn_euler_order_of(change->angles.axes[sn_euler_axis(order, 0)],
                             change->angles.axes[sn_euler_axis(order, 1)]);
}

/* Pre- and post-rotation cannot take another order, so their angles are worked out anew where the order matters. */
static sn_vec3 converted_xyz_angles(const conversion *change, sn_vec3 angles) {
    sn_vec3 moved = shuffled(&change->angles, angles);
    sn_euler_order order = converted_order(change, SN_XYZ);
    int turns = (angles.x != 0) + (angles.y != 0) + (angles.z != 0);
    return order == SN_XYZ || turns < 2 ? moved : sn_euler_from_quat(sn_euler_to_quat(moved, order), SN_XYZ, moved);
}

static sn_transform converted_transform(const conversion *change, const sn_transform *old) {
    return (sn_transform){.translation = shuffled(&change->lengths, old->translation),
                          .rotation = shuffled(&change->angles, old->rotation),
                          .scale = shuffled(&change->scales, old->scale),
                          .pre_rotation = converted_xyz_angles(change, old->pre_rotation),
                          .post_rotation = converted_xyz_angles(change, old->post_rotation),
                          .rotation_offset = shuffled(&change->lengths, old->rotation_offset),
                          .rotation_pivot = shuffled(&change->lengths, old->rotation_pivot),
                          .scale_offset = shuffled(&change->lengths, old->scale_offset),
                          .scale_pivot = shuffled(&change->lengths, old->scale_pivot),
                          .order = converted_order(change, old->order),
                          .inherit = old->inherit};
}

static sn_affine converted_matrix(const conversion *change, const sn_affine *old) {
    sn_affine out = {.origin = shuffled(&change->lengths, old->origin)};
    for (int axis = 0; axis < 3; axis++)
        out.axes[change->angles.axes[axis]] =
            sn_v3_scale(shuffled(&change->angles, old->axes[axis]), change->angles.factors.at[axis]);
    return out;
}

static const void *converted_mesh(const conversion *change, const void *mesh) {
    return sn_mesh_transformed(change->arena, mesh, &change->matrix);
}

static const void *converted_skin(const conversion *change, const void *old) {
    sn_skin *skin = SN_COPY(change->arena, sn_skin, old, 1);
    sn_skin_joint *joints = SN_COPY(change->arena, sn_skin_joint, skin->joints, skin->joint_count);
    for (sn_skin_joint *joint = joints; joint < joints + skin->joint_count; joint++) {
        joint->inverse_bind = converted_matrix(change, &joint->inverse_bind);
        joint->bind_world = converted_matrix(change, &joint->bind_world);
    }
    skin->joints = joints;
    return skin;
}

/* The view keeps its forward and its up. In a reflection, its side follows from those. */
static sn_quat converted_aim(const conversion *change, sn_quat aim) {
    sn_affine view = {.axes[1] = sn_affine_vector(&change->matrix, sn_q_rotate(aim, sn_v3(0, 1, 0))),
                      .axes[2] = sn_affine_vector(&change->matrix, sn_q_rotate(aim, sn_v3(0, 0, 1)))};
    return sn_affine_to_trs(&view).rotation;
}

static bool keeps_axes(const conversion *change) {
    return converted_order(change, SN_XYZ) == SN_XYZ && sn_v3_is_even(change->lengths.factors) &&
           change->handedness > 0;
}

static const void *converted_camera(const conversion *change, const void *old) {
    sn_camera *camera = SN_COPY(change->arena, sn_camera, old, 1);
    if (!keeps_axes(change)) camera->aim = converted_aim(change, camera->aim);
    camera->near_plane *= change->unit;
    camera->far_plane *= change->unit;
    camera->ortho_height *= change->unit;
    return camera;
}

/* Converts each thing once, so that what was shared stays shared. */
static const void *converted_once(conversion *change, const void *old,
                                  const void *(*convert)(const conversion *, const void *)) {
    if (!old) return NULL;
    int index = sn_map_get_pointer(&change->shared_index, old);
    if (index == SN_NONE) {
        index = change->shared_index.count;
        sn_map_put_pointer(change->scratch, &change->shared_index, old, index);
        change->shared[index] = convert(change, old);
    }
    return change->shared[index];
}

static void convert_node(conversion *change, sn_node *node) {
    node->transform = converted_transform(change, &node->transform);
    node->geometric = (sn_trs){shuffled(&change->lengths, node->geometric.position),
                               converted_rotation(change, node->geometric.rotation),
                               shuffled(&change->scales, node->geometric.scale)};
    node->mesh = converted_once(change, node->mesh, converted_mesh);
    node->skin = converted_once(change, node->skin, converted_skin);
    node->camera = converted_once(change, node->camera, converted_camera);
}

static const shuffle *shuffle_for(const conversion *change, sn_channel channel) {
    switch (channel) {
    case SN_CHANNEL_TRANSLATION: return &change->lengths;
    case SN_CHANNEL_EULER:
    case SN_CHANNEL_QUATERNION: return &change->angles;
    case SN_CHANNEL_SCALE: return &change->scales;
    default: return NULL;
    }
}

static void convert_track(const conversion *change, sn_track *track) {
    const shuffle *rule = shuffle_for(change, track->channel);
    if (!rule) return;
    sn_track old = *track;
    for (int axis = 0; axis < 3; axis++) {
        double factor = rule->factors.at[axis];
        track->curves[rule->axes[axis]] =
            old.curves[axis] ? sn_curve_scaled(change->arena, old.curves[axis], factor) : NULL;
        track->constants[rule->axes[axis]] = old.constants[axis] * factor;
    }
}

static void convert_take(const conversion *change, const sn_take *take) {
    for (int index = 0; index < take->layers.count; index++) {
        const sn_layer *layer = &take->layers.items[index];
        for (int track = 0; track < layer->tracks.count; track++)
            convert_track(change, &layer->tracks.items[track]);
    }
}

void sn_scene_convert_space(sn_scene *scene, const sn_space *space) {
    if (sn_space_equal(&scene->space, space)) return;
    conversion change = conversion_between(&scene->space, space);
    change.arena = scene->arena;
    change.scratch = sn_arena_child(scene->arena);
    change.shared = SN_ARRAY(change.scratch, const void *, SHARED_PER_NODE * scene->nodes.count);
    for (int node = 0; node < scene->nodes.count; node++)
        convert_node(&change, &scene->nodes.items[node]);
    for (int take = 0; take < scene->takes.count; take++)
        convert_take(&change, &scene->takes.items[take]);
    scene->space = *space;
    sn_arena_free(change.scratch);
}
