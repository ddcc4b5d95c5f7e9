#include "samples/actor_skeleton.h"

#include "base/text.h"
#include "samples/gait.h"

static const double THIGH_LENGTH = 41, SHIN_LENGTH = 40, HIP_DROP = 6;

typedef struct builder {
    sn_scene *scene;
    const char *prefix;
    double mirror; /* -1 for the right side */
} builder;

static int add_node(const builder *b, const char *name, int parent, sn_node_kind kind, sn_vec3 offset) {
    int node = sn_scene_add_node(b->scene, name, parent, kind);
    sn_transform *transform = &b->scene->nodes.items[node].transform;
    transform->translation = sn_v3(offset.x == 0 ? 0 : offset.x * b->mirror, offset.y, offset.z);
    transform->order = SN_YXZ;
    return node;
}

static int add_joint(const builder *b, const char *name, int parent, sn_vec3 offset) {
    return add_node(b, sn_text_format(b->scene->arena, "%s%s", b->prefix, name), parent, SN_NODE_JOINT, offset);
}

static void add_tip(const builder *b, int parent, sn_vec3 offset) {
    add_node(b, sn_text_format(b->scene->arena, "%s_End", b->scene->nodes.items[parent].name), parent, SN_NODE_TIP,
             offset);
}

static void add_digits(const builder *b, sample_actor_side *side) {
    static const struct {
        const char *name;
        sn_vec3 knuckle, bone;
    } digits[SAMPLE_DIGITS] = {{"Thumb", {{2, -1, 2.2}}, {{2.3, -0.6, 2}}},
                               {"Index", {{8.6, 0, 2.7}}, {{2.7, 0, 0}}},
                               {"Middle", {{8.9, 0, 0.7}}, {{2.9, 0, 0}}},
                               {"Ring", {{8.5, 0, -1.2}}, {{2.7, 0, 0}}},
                               {"Pinky", {{7.8, 0, -3}}, {{2.1, 0, 0}}}};
    for (int digit = 0; digit < SAMPLE_DIGITS; digit++) {
        int joint = side->hand;
        for (int i = 0; i < SAMPLE_DIGIT_JOINTS; i++) {
            const char *name = sn_text_format(b->scene->arena, "Hand%s%d", digits[digit].name, i + 1);
            joint = add_joint(b, name, joint, i == 0 ? digits[digit].knuckle : digits[digit].bone);
            side->digits[digit][i] = joint;
        }
        add_tip(b, joint, digits[digit].bone);
    }
}

static void add_arm(const builder *b, int chest, sample_actor_side *side) {
    side->collar = add_joint(b, "Shoulder", chest, sn_v3(3, 18, 0));
    side->arm = add_joint(b, "Arm", side->collar, sn_v3(14, 0, 0));
    side->forearm = add_joint(b, "ForeArm", side->arm, sn_v3(27, 0, 0));
    side->hand = add_joint(b, "Hand", side->forearm, sn_v3(24, 0, 0));
    add_digits(b, side);
}

static void add_leg(const builder *b, int hips, sample_actor_side *side) {
    side->thigh = add_joint(b, "UpLeg", hips, sn_v3(8.5, -HIP_DROP, 0));
    side->shin = add_joint(b, "Leg", side->thigh, sn_v3(0, -THIGH_LENGTH, 0));
    side->foot = add_joint(b, "Foot", side->shin, sn_v3(0, -SHIN_LENGTH, 0));
    side->toe = add_joint(b, "ToeBase", side->foot, SAMPLE_BALL_OFFSET);
    add_tip(b, side->toe, sn_v3(0, 0, 6));
}

sample_actor_joints sample_add_actor_skeleton(sn_scene *scene) {
    const builder middle = {scene, "", 1}, left = {scene, "Left", 1}, right = {scene, "Right", -1};
    sample_actor_joints joints;
    double standing_height = SAMPLE_ANKLE_HEIGHT + SHIN_LENGTH + THIGH_LENGTH + HIP_DROP;
    joints.hips = add_joint(&middle, "Hips", SN_NONE, sn_v3(0, standing_height, 0));
    joints.waist = add_joint(&middle, "Spine", joints.hips, sn_v3(0, 10, 0));
    joints.chest = add_joint(&middle, "Spine1", joints.waist, sn_v3(0, 16, 0));
    joints.neck = add_joint(&middle, "Neck", joints.chest, sn_v3(0, 23, 0));
    joints.head = add_joint(&middle, "Head", joints.neck, sn_v3(0, 9, 1));
    add_tip(&middle, joints.head, sn_v3(0, 17, 0));
    add_arm(&left, joints.chest, &joints.left);
    add_arm(&right, joints.chest, &joints.right);
    add_leg(&left, joints.hips, &joints.left);
    add_leg(&right, joints.hips, &joints.right);
    return joints;
}
