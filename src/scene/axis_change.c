#include "scene/axis_change.h"

#include "base/map.h"
#include "scene/track_edit.h"

enum { SHARED_PER_NODE = 3 }; /* a mesh, a skin and a camera */

/* Where each of a vector's numbers goes, and what it is multiplied by. */
typedef struct shuffle {
    const int *axes;
    sn_vec3 factors;
} shuffle;

typedef struct replacement {
    const sn_axis_change *change;
    const void *made;
} replacement;

typedef struct conversion {
    sn_scene *scene;
    sn_arena *scratch;
    sn_node_change world;
    const sn_node_change *changes;
    sn_map replacement_index; /* from an old mesh, skin or camera */
    replacement *replacements;
} conversion;

sn_axis_change sn_axis_change_between(const sn_space *from, const sn_space *to) {
    sn_axis_change change = {.unit = from->metres_per_unit / to->metres_per_unit};
    for (int axis = 0; axis < 3; axis++) {
        sn_vec3 image = sn_v3_scale(to->right, from->right.at[axis]);
        image = sn_v3_add_scaled(image, to->up, from->up.at[axis]);
        image = sn_v3_add_scaled(image, to->front, from->front.at[axis]);
        change.axes[axis] = image.x != 0 ? 0 : image.y != 0 ? 1 : 2;
        change.signs.at[axis] = image.at[change.axes[axis]];
    }
    return change;
}

sn_affine sn_axis_change_matrix(const sn_axis_change *change) {
    sn_affine matrix = {0};
    for (int axis = 0; axis < 3; axis++)
        matrix.axes[axis].at[change->axes[axis]] = change->signs.at[axis] * change->unit;
    return matrix;
}

bool sn_axis_change_turns_alike(const sn_axis_change *a, const sn_axis_change *b) {
    return a->axes[0] == b->axes[0] && a->axes[1] == b->axes[1] && sn_v3_equal(a->signs, b->signs);
}

static shuffle for_lengths(const sn_axis_change *change, double unit) {
    return (shuffle){change->axes, sn_v3_scale(change->signs, unit)};
}

/* A reflection reverses the sense of each turn. */
static shuffle for_angles(const sn_axis_change *change) {
    double order_sign = change->axes[1] == (change->axes[0] + 1) % 3 ? 1 : -1;
    return for_lengths(change, order_sign * change->signs.x * change->signs.y * change->signs.z);
}

static shuffle for_scales(const sn_axis_change *change) {
    return (shuffle){change->axes, sn_v3(1, 1, 1)};
}

static sn_vec3 shuffled(shuffle rule, sn_vec3 vector) {
    sn_vec3 out = sn_v3(0, 0, 0);
    /* Adding to zero turns a negative zero positive. */
    for (int axis = 0; axis < 3; axis++)
        out.at[rule.axes[axis]] += vector.at[axis] * rule.factors.at[axis];
    return out;
}

static const sn_node_change *change_of(const conversion *work, int node) {
    return work->changes && node != SN_NONE ? &work->changes[node] : &work->world;
}

static sn_quat converted_rotation(const sn_axis_change *change, sn_quat q) {
    sn_vec3 axis = shuffled(for_angles(change), sn_v3(q.x, q.y, q.z));
    return sn_q(axis.x, axis.y, axis.z, q.w);
}

static sn_euler_order converted_order(const sn_axis_change *change, sn_euler_order order) {
    return sn_euler_order_of(change->axes[sn_euler_axis(order, 0)], change->axes[sn_euler_axis(order, 1)]);
}

/* Pre- and post-rotation cannot take another order, so their angles are worked out anew where the order matters. */
static sn_vec3 converted_xyz_angles(const sn_axis_change *change, sn_vec3 angles) {
    sn_vec3 moved = shuffled(for_angles(change), angles);
    sn_euler_order order = converted_order(change, SN_XYZ);
    int turns = (angles.x != 0) + (angles.y != 0) + (angles.z != 0);
    return order == SN_XYZ || turns < 2 ? moved : sn_euler_from_quat(sn_euler_to_quat(moved, order), SN_XYZ, moved);
}

static sn_affine converted_matrix(const sn_axis_change *outer, const sn_affine *old, const sn_axis_change *inner) {
    sn_affine out = {.origin = shuffled(for_lengths(outer, outer->unit), old->origin)};
    for (int axis = 0; axis < 3; axis++)
        out.axes[inner->axes[axis]] =
            shuffled(for_lengths(outer, inner->signs.at[axis] * (outer->unit / inner->unit)), old->axes[axis]);
    return out;
}

static void turn_within_parent(const sn_axis_change *parent, const sn_axis_change *own, const sn_transform *old,
                               sn_transform *out) {
    sn_affine identity = sn_affine_identity(), difference = converted_matrix(parent, &identity, own);
    sn_quat turn = sn_q_mul(sn_affine_to_trs(&difference).rotation, sn_euler_to_quat(out->pre_rotation, SN_XYZ));
    out->pre_rotation = sn_euler_tidied(sn_euler_from_quat(turn, SN_XYZ, sn_v3(0, 0, 0)));
    sn_vec3 to_pivot = sn_v3_add(old->rotation_offset, old->rotation_pivot);
    out->rotation_offset = sn_v3_sub(shuffled(for_lengths(parent, parent->unit), to_pivot), out->rotation_pivot);
}

static sn_transform converted_transform(const sn_axis_change *parent, const sn_axis_change *own,
                                        const sn_transform *old) {
    shuffle lengths = for_lengths(own, parent->unit);
    sn_transform out = {.translation = shuffled(for_lengths(parent, parent->unit), old->translation),
                        .rotation = shuffled(for_angles(own), old->rotation),
                        .scale = shuffled(for_scales(own), old->scale),
                        .pre_rotation = converted_xyz_angles(own, old->pre_rotation),
                        .post_rotation = converted_xyz_angles(own, old->post_rotation),
                        .rotation_offset = shuffled(lengths, old->rotation_offset),
                        .rotation_pivot = shuffled(lengths, old->rotation_pivot),
                        .scale_offset = shuffled(lengths, old->scale_offset),
                        .scale_pivot = shuffled(lengths, old->scale_pivot),
                        .order = converted_order(own, old->order),
                        .inherit = old->inherit};
    if (!sn_axis_change_turns_alike(parent, own)) turn_within_parent(parent, own, old, &out);
    return out;
}

static const void *converted_mesh(const conversion *work, const sn_axis_change *change, const void *mesh) {
    sn_affine matrix = sn_axis_change_matrix(change);
    return sn_mesh_transformed(work->scene->arena, mesh, &matrix);
}

static const void *converted_skin(const conversion *work, const sn_axis_change *change, const void *old) {
    sn_skin *skin = SN_COPY(work->scene->arena, sn_skin, old, 1);
    sn_skin_joint *joints = SN_COPY(work->scene->arena, sn_skin_joint, skin->joints, skin->joint_count);
    for (sn_skin_joint *joint = joints; joint < joints + skin->joint_count; joint++) {
        const sn_axis_change *own = &change_of(work, joint->node)->own;
        joint->inverse_bind = converted_matrix(own, &joint->inverse_bind, change);
        joint->bind_world = converted_matrix(&work->world.own, &joint->bind_world, own);
    }
    skin->joints = joints;
    return skin;
}

/* The view keeps its forward and its up. In a reflection, its side follows from those. */
static const void *converted_camera(const conversion *work, const sn_axis_change *change, const void *old) {
    static const sn_axis_change none = {{0, 1, 2}, {.x = 1, .y = 1, .z = 1}, 1};
    sn_camera *camera = SN_COPY(work->scene->arena, sn_camera, old, 1);
    sn_affine view = {.axes[1] = shuffled(for_lengths(change, 1), sn_q_rotate(camera->aim, sn_v3(0, 1, 0))),
                      .axes[2] = shuffled(for_lengths(change, 1), sn_q_rotate(camera->aim, sn_v3(0, 0, 1)))};
    if (!sn_axis_change_turns_alike(change, &none)) camera->aim = sn_affine_to_trs(&view).rotation;
    camera->near_plane *= work->world.own.unit;
    camera->far_plane *= work->world.own.unit;
    camera->ortho_height *= work->world.own.unit;
    return camera;
}

/* What was shared stays shared, between nodes that change alike. */
static const void *converted_once(conversion *work, const sn_axis_change *change, const void *old,
                                  const void *(*convert)(const conversion *, const sn_axis_change *, const void *)) {
    if (!old) return NULL;
    int index = sn_map_get_pointer(&work->replacement_index, old);
    if (index == SN_NONE) {
        index = work->replacement_index.count;
        sn_map_put_pointer(work->scratch, &work->replacement_index, old, index);
    }
    replacement *last = &work->replacements[index];
    if (!last->change || last->change->unit != change->unit || !sn_axis_change_turns_alike(last->change, change))
        *last = (replacement){change, convert(work, change, old)};
    return last->made;
}

static void convert_node(conversion *work, int index) {
    sn_node *node = &work->scene->nodes.items[index];
    const sn_axis_change *own = &change_of(work, index)->own;
    node->transform = converted_transform(&change_of(work, node->parent)->own, own, &node->transform);
    node->geometric =
        (sn_trs){shuffled(for_lengths(own, own->unit), node->geometric.position),
                 converted_rotation(own, node->geometric.rotation), shuffled(for_scales(own), node->geometric.scale)};
    node->mesh = converted_once(work, own, node->mesh, converted_mesh);
    node->skin = converted_once(work, own, node->skin, converted_skin);
    node->camera = converted_once(work, own, node->camera, converted_camera);
}

static void convert_track(const conversion *work, sn_track *track) {
    const sn_axis_change *own = &change_of(work, track->node)->own,
                         *parent = &change_of(work, work->scene->nodes.items[track->node].parent)->own;
    if (track->channel > SN_CHANNEL_SCALE) return;
    shuffle rule = track->channel == SN_CHANNEL_TRANSLATION ? for_lengths(parent, parent->unit)
                   : track->channel == SN_CHANNEL_SCALE     ? for_scales(own)
                                                            : for_angles(own);
    sn_track old = *track;
    for (int axis = 0; axis < 3; axis++) {
        double factor = rule.factors.at[axis];
        track->curves[rule.axes[axis]] =
            old.curves[axis] ? sn_curve_scaled(work->scene->arena, old.curves[axis], factor) : NULL;
        track->constants[rule.axes[axis]] = old.constants[axis] * factor + 0.0;
    }
}

static void convert_take(const conversion *work, const sn_take *take) {
    for (int index = 0; index < take->layers.count; index++) {
        const sn_layer *layer = &take->layers.items[index];
        for (int track = 0; track < layer->tracks.count; track++)
            convert_track(work, &layer->tracks.items[track]);
    }
}

static void convert_humanik(const conversion *work, sn_humanik *character) {

    for (int index = 0; index < character->slots.count; index++) {
        sn_slot *slot = &character->slots.items[index];
        slot->stance = converted_matrix(&work->world.own, &slot->stance, &change_of(work, slot->node)->own);
    }
    for (int contact = 0; contact < SN_CONTACT_COUNT; contact++) {
        character->foot_contacts[contact] *= work->world.own.unit;
        character->hand_contacts[contact] *= work->world.own.unit;
    }
}

void sn_scene_change_axes(sn_scene *scene, const sn_space *space, const sn_node_change *changes) {
    conversion work = {scene, sn_arena_child(scene->arena), {sn_axis_change_between(&scene->space, space), 1}, changes};
    work.replacements = SN_ARRAY(work.scratch, replacement, SHARED_PER_NODE * scene->nodes.count);
    double *scale_factors = SN_ARRAY_UNSET(work.scratch, double, scene->nodes.count);
    for (int node = 0; node < scene->nodes.count; node++) {
        convert_node(&work, node);
        scale_factors[node] = change_of(&work, node)->scale_factor;
    }
    for (int take = 0; take < scene->takes.count; take++)
        convert_take(&work, &scene->takes.items[take]);
    for (int character = 0; character < scene->characters.count; character++)
        convert_humanik(&work, &scene->characters.items[character]);
    if (changes) sn_scene_multiply_scales(scene, scale_factors);
    scene->space = *space;
    sn_arena_free(work.scratch);
}
