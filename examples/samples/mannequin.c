#include "base/text.h"
#include "samples/mannequin_design.h"
#include "samples/samples.h"

static const double ARM_DROP = 48; /* degrees below level */
static const sn_vec3 TO_SECOND_PAIR = {{-1.5, -21, 0}};

static const sn_material MATERIALS[MATERIAL_COUNT] = {
    [MATERIAL_SHELL] = {.name = "shell", .color = {{0.8, 0.79, 0.76}}, .opacity = 1, .roughness = 0.4},
    [MATERIAL_UNDERSUIT] = {.name = "undersuit", .color = {{0.11, 0.13, 0.17}}, .opacity = 1, .roughness = 0.55},
    [MATERIAL_ACCENT] = {.name = "accent", .color = {{0.01, 0.42, 0.4}}, .opacity = 1, .roughness = 0.15},
};

typedef struct assembly {
    sn_scene *scene;
    sample_design design;
    sample_mesh_builder mesh;
    SN_LIST(sn_skin_joint) joints; /* one for each node so far */
    int nodes[JOINT_COUNT];        /* of the middle, and of the side being built */
    bool is_second_pair;           /* of arms, which is being built */
} assembly;

/* From the drawing board to the A-pose. */
static sn_affine placement(const assembly *a, design_region region, bool left) {
    sn_trs drop = sn_trs_identity(), mirror = sn_trs_identity();
    if (region == REGION_ARM) {
        sn_vec3 shoulder = a->design.joints[JOINT_UPPER_ARM].position;
        drop.rotation = sn_q_axis_angle(sn_v3(0, 0, 1), -ARM_DROP * SN_RADIANS);
        drop.position = sn_v3_sub(shoulder, sn_q_rotate(drop.rotation, shoulder));
    }
    if (a->is_second_pair) drop.position = sn_v3_add(drop.position, TO_SECOND_PAIR);
    mirror.scale.x = left ? 1 : -1;
    sn_affine dropping = sn_affine_from_trs(&drop), mirroring = sn_affine_from_trs(&mirror);
    return sn_affine_mul(&mirroring, &dropping);
}

/* X runs along the bone, and Z as near to forwards as it can, or upwards in a foot. On the right all three axes are
 * reversed, so that equal angles give mirrored poses. */
static sn_affine joint_world(const assembly *a, const design_joint *joint, bool left) {
    sn_affine place = placement(a, joint->region, left);
    sn_vec3 along = sn_v3_direction(joint->position, joint->aim);
    sn_vec3 front = sn_v3_unit(sn_v3_reject(along.z > sqrt(0.5) ? sn_v3(0, 1, 0) : sn_v3(0, 0, 1), along));
    sn_affine drawn = {{along, sn_v3_cross(front, along), front}, joint->position};
    for (int axis = 0; axis < 3 && !left; axis++)
        drawn.axes[axis] = sn_v3_scale(drawn.axes[axis], -1);
    return sn_affine_mul(&place, &drawn);
}

static void add_joint(assembly *a, int id, bool left) {
    const design_joint *joint = &a->design.joints[id];
    sn_arena *arena = a->scene->arena;
    const char *suffix = joint->region == REGION_MIDDLE ? "" : left ? "_l" : "_r";
    int parent = joint->parent == SN_NONE ? SN_NONE : a->nodes[joint->parent];
    int node = sn_scene_add_node(
        a->scene, sn_text_format(arena, "%s%s%s", a->is_second_pair ? "second_" : "", joint->name, suffix), parent,
        SN_NODE_JOINT);
    sn_affine world = joint_world(a, joint, left);
    sn_affine local = parent == SN_NONE ? world : sn_affine_mul(&a->joints.items[parent].inverse_bind, &world);
    sn_transform *transform = &a->scene->nodes.items[node].transform;
    transform->translation = local.origin;
    transform->pre_rotation = sn_euler_from_quat(sn_affine_to_trs(&local).rotation, SN_XYZ, sn_v3(0, 0, 0));
    a->nodes[id] = node;
    SN_PUSH(arena, a->joints, (sn_skin_joint){node, sn_affine_inverse(&world), world});
}

/* The middle is built along with the left side. */
static void add_side(assembly *a, bool left) {
    for (int id = 0; id < JOINT_COUNT; id++)
        if (left || a->design.joints[id].region != REGION_MIDDLE) add_joint(a, id, left);
    for (int i = 0; i < a->design.parts.count; i++) {
        const design_part *part = &a->design.parts.items[i];
        sn_affine place = placement(a, part->region, left);
        if (left || part->region != REGION_MIDDLE) sample_add_loft(&a->mesh, &part->loft, &place, a->nodes);
    }
}

static void add_second_arm(assembly *a, bool left) {
    a->is_second_pair = true;
    for (int id = JOINT_CLAVICLE; id < JOINT_COUNT; id++)
        add_joint(a, id, left);
    sn_affine place = placement(a, REGION_ARM, left);
    for (int i = 0; i < a->design.parts.count; i++)
        if (a->design.parts.items[i].region == REGION_ARM)
            sample_add_loft(&a->mesh, &a->design.parts.items[i].loft, &place, a->nodes);
}

static sn_scene *assemble(sn_arena *arena, bool has_four_arms) {
    assembly a = {.scene = sn_scene_new(arena), .design = sample_mannequin_design(arena), .mesh = {.arena = arena}};
    a.scene->space = sn_space_y_up(0.01);
    add_side(&a, true);
    add_side(&a, false);
    for (int side = 0; has_four_arms && side < 2; side++)
        add_second_arm(&a, side == 0);

    sn_skin *skin = SN_NEW(arena, sn_skin);
    *skin = (sn_skin){.joint_count = a.joints.count, .joints = a.joints.items};
    int index = sn_scene_add_node(a.scene, "mannequin", SN_NONE, SN_NODE_PLAIN);
    sn_node *body = &a.scene->nodes.items[index];
    body->mesh = sample_finish_mesh(&a.mesh, "mannequin");
    body->skin = skin;
    for (int i = 0; i < MATERIAL_COUNT; i++)
        SN_PUSH(arena, body->materials, &MATERIALS[i]);
    return a.scene;
}

sn_scene *sample_mannequin(sn_arena *arena) {
    return assemble(arena, false);
}

sn_scene *sample_four_armed_mannequin(sn_arena *arena) {
    return assemble(arena, true);
}
