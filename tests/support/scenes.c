#include "support/scenes.h"

#include "base/text.h"
#include "scene/sampler.h"
#include "support/check.h"

enum { RANDOM_NODES = 7 };

double affine_distance(sn_affine a, sn_affine b) {
    double worst = sn_v3_distance(a.origin, b.origin);
    for (int axis = 0; axis < 3; axis++) {
        double distance = sn_v3_distance(a.axes[axis], b.axes[axis]);
        if (distance > worst || isnan(distance)) worst = distance;
    }
    return worst;
}

const sn_curve *curve_of_seconds(sn_arena *arena, const double *values, int count) {
    static const sn_ticks seconds[] = {0, SECOND, 2 * SECOND, 3 * SECOND};
    assert_in_range(count, 1, SN_COUNT(seconds));
    return sn_curve_linear(arena, seconds, SN_COPY(arena, double, values, count), count);
}

sn_track *add_ramp(sn_arena *arena, sn_layer *layer, int node, sn_channel channel, sn_vec3 from, sn_vec3 to) {
    sn_track track = {.node = node, .channel = channel};
    bool is_quaternion = channel == SN_CHANNEL_QUATERNION;
    sn_quat first = is_quaternion ? sn_euler_to_quat(from, SN_XYZ) : sn_q(from.x, from.y, from.z, 0);
    sn_quat last = is_quaternion ? sn_euler_to_quat(to, SN_XYZ) : sn_q(to.x, to.y, to.z, 0);
    for (int part = 0; part < sn_channel_width(channel); part++)
        track.curves[part] = curve_of_seconds(arena, (double[]){first.at[part], last.at[part]}, 2);
    SN_PUSH(arena, layer->tracks, track);
    return SN_LAST(layer->tracks);
}

static bool one_in(uint64_t *seed, unsigned chances) {
    return random_bits(seed) % chances == 0;
}

static sn_vec3 random_scale(uint64_t *seed, scale_kind kind) {
    sn_vec3 scale = sn_v3_add(sn_v3(1, 1, 1), random_vector(seed, kind == UNIT_SCALES ? 0 : 0.4));
    if (kind == EVEN_SCALES || one_in(seed, 3)) scale.y = scale.z = scale.x;
    for (int axis = 0; axis < 3 && kind == SIGNED_SCALES; axis++)
        if (one_in(seed, 3)) scale.at[axis] *= -1;
    return scale;
}

static sn_transform random_transform(uint64_t *seed, scale_kind scales) {
    sn_transform transform = {.scale = random_scale(seed, scales)};
    transform.translation = random_vector(seed, 2);
    transform.rotation = random_vector(seed, 180);
    transform.order = (sn_euler_order)(random_bits(seed) % 6);
    transform.inherit = (sn_inherit)(random_bits(seed) % 3);
    if (one_in(seed, 2)) transform.pre_rotation = random_vector(seed, 180);
    if (one_in(seed, 2)) transform.post_rotation = random_vector(seed, 180);
    sn_vec3 *pivots[] = {&transform.rotation_offset, &transform.rotation_pivot, &transform.scale_offset,
                         &transform.scale_pivot};
    for (int index = 0; index < SN_COUNT(pivots); index++)
        if (one_in(seed, 4)) *pivots[index] = random_vector(seed, 1);
    return transform;
}

static void animate(sn_scene *scene, uint64_t *seed, int node, scale_kind scales) {
    const sn_transform *rest = &scene->nodes.items[node].transform;
    sn_layer *layer = &scene->takes.items[0].layers.items[0];
    if (one_in(seed, 2))
        add_ramp(scene->arena, layer, node, SN_CHANNEL_TRANSLATION, rest->translation, random_vector(seed, 2));
    sn_channel rotation = one_in(seed, 2) ? SN_CHANNEL_EULER : SN_CHANNEL_QUATERNION;
    if (!one_in(seed, 4)) add_ramp(scene->arena, layer, node, rotation, rest->rotation, random_vector(seed, 180));
    if (scales == UNIT_SCALES || one_in(seed, 2)) return;
    sn_vec3 growth = random_scale(seed, SN_MIN(scales, UNEVEN_SCALES));
    add_ramp(scene->arena, layer, node, SN_CHANNEL_SCALE, rest->scale, sn_v3_mul(rest->scale, growth));
}

sn_scene *random_scene(sn_arena *arena, uint64_t *seed, scale_kind scales) {
    sn_scene *scene = sn_scene_new(arena);
    sn_scene_add_take(scene, "Take", 0, SECOND);
    for (int node = 0; node < RANDOM_NODES; node++) {
        int parent = node == RANDOM_NODES - 1 ? SN_NONE : node == 0 ? RANDOM_NODES - 1 : node - 1;
        if (parent > 0 && node > 0 && one_in(seed, 4)) parent--;
        sn_scene_add_node(scene, sn_text_format(arena, "joint%d", node), parent, SN_NODE_JOINT);
        scene->nodes.items[node].transform = random_transform(seed, scales);
        animate(scene, seed, node, scales);
    }
    return scene;
}

sn_space random_space(uint64_t *seed) {
    sn_space space = {.metres_per_unit = random_between(seed, 0.01, 2)};
    sn_vec3 *directions[] = {&space.right, &space.up, &space.front};
    sn_euler_order order = (sn_euler_order)(random_bits(seed) % 6);
    for (int index = 0; index < 3; index++)
        directions[index]->at[sn_euler_axis(order, index)] = one_in(seed, 2) ? 1 : -1;
    return space;
}

sn_affine *world_at(sn_arena *arena, const sn_scene *scene, sn_ticks time) {
    sn_affine *world = SN_ARRAY(arena, sn_affine, scene->nodes.count);
    sn_sampler_world(sn_sampler_new(arena, scene, scene->takes.count ? scene->takes.items : NULL), time, world);
    return world;
}

sn_mesh *triangle_mesh(sn_arena *arena) {
    static const float points[] = {1, 0, 0, 0, 1, 0, 0, 0, 0}, normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1};
    static const float uvs[] = {1, 0, 0, 1, 0, 0}, colors[] = {1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1};
    static const int corners[] = {0, 1, 2}, face_starts[] = {0, 3}, influence_starts[] = {0, 1, 3, 3};
    static const sn_influence influences[] = {{0, 1}, {0, 1}, {1, 3}};
    static const sn_uv_set uv_set = {"map", uvs};
    static const sn_morph_shape lift = {1, 1, corners, normals};
    static const sn_morph morph = {"lift", 1, &lift};
    static const sn_mesh mesh = {.name = "triangle",
                                 .origin = 5,
                                 .point_count = 3,
                                 .corner_count = 3,
                                 .face_count = 1,
                                 .points = points,
                                 .corner_points = corners,
                                 .face_starts = face_starts,
                                 .normals = normals,
                                 .colors = colors,
                                 .uv_set_count = 1,
                                 .morph_count = 1,
                                 .uv_sets = &uv_set,
                                 .morphs = &morph,
                                 .influence_starts = influence_starts,
                                 .influences = influences};
    return SN_COPY(arena, sn_mesh, &mesh, 1);
}

void add_skinned_triangle(sn_scene *scene, int node, int first_joint, int second_joint) {
    const sn_affine *rest = sn_scene_rest_world(scene->arena, scene);
    sn_skin_joint joints[] = {{first_joint, sn_affine_inverse(&rest[first_joint]), rest[first_joint]},
                              {second_joint, sn_affine_inverse(&rest[second_joint]), rest[second_joint]}};
    sn_skin skin = {.joint_count = 2, .joints = SN_COPY(scene->arena, sn_skin_joint, joints, 2)};
    scene->nodes.items[node].mesh = triangle_mesh(scene->arena);
    scene->nodes.items[node].skin = SN_COPY(scene->arena, sn_skin, &skin, 1);
}
