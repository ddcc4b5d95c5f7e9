/* Skeletons as well-known tools lay them out, all fitted to one body, so that all must move alike. */
#include "support/retargeting.h"

#include "samples/samples.h"
#include "support/animals.h"
#include "support/check.h"
#include "support/humanoid.h"

#define HIP 0.09, 0.93, 0
#define KNEE 0.09, 0.5, 0.01
#define ANKLE 0.09, 0.08, 0
#define BALL 0.09, 0.02, 0.14
#define COLLAR 0.03, 1.45, 0
#define SHOULDER 0.18, 1.45, 0
#define ELBOW 0.47, 1.45, -0.01
#define WRIST 0.73, 1.45, 0
#define SKULL 0, 1.62, 0

/* clang-format off */
static const placed_joint mixamo[] = {
    {"mixamorig:Hips", NULL, 0, 0.99, 0}, {"mixamorig:Spine", "Hips", 0, 1.09, 0}, {"mixamorig:Spine1", "Spine", 0, 1.2, 0},
    {"mixamorig:Spine2", "Spine1", 0, 1.33, 0}, {"mixamorig:Neck", "Spine2", 0, 1.51, 0}, {"mixamorig:Head", "Neck", SKULL},
    {"mixamorig:HeadTop_End", "Head", 0, 1.8, 0}, {"mixamorig:*Shoulder", "Spine2", COLLAR},
    {"mixamorig:*Arm", "*Shoulder", SHOULDER}, {"mixamorig:*ForeArm", "*Arm", ELBOW}, {"mixamorig:*Hand", "*ForeArm", WRIST},
    {"mixamorig:*UpLeg", "Hips", HIP}, {"mixamorig:*Leg", "*UpLeg", KNEE}, {"mixamorig:*Foot", "*Leg", ANKLE},
    {"mixamorig:*ToeBase", "*Foot", BALL}, {"mixamorig:*Toe_End", "*ToeBase", 0.09, 0.02, 0.21}};

static const placed_joint manny[] = {
    {"root", NULL, 0, 0, 0}, {"pelvis", "root", 0, 0.96, 0}, {"spine_01", "pelvis", 0, 1, 0}, {"spine_02", "spine_01", 0, 1.06, 0},
    {"spine_03", "spine_02", 0, 1.13, 0}, {"spine_04", "spine_03", 0, 1.22, 0}, {"spine_05", "spine_04", 0, 1.4, 0},
    {"neck_01", "spine_05", 0, 1.52, 0}, {"neck_02", "neck_01", 0, 1.57, 0}, {"head", "neck_02", SKULL},
    {"clavicle_*", "spine_05", COLLAR}, {"upperarm_*", "clavicle_*", SHOULDER},
    {"upperarm_twist_01_*", "upperarm_*", 0.28, 1.45, 0}, {"upperarm_twist_02_*", "upperarm_*", 0.37, 1.45, 0},
    {"upperarm_correctiveRoot_*", "upperarm_*", SHOULDER}, {"upperarm_out_*", "upperarm_correctiveRoot_*", 0.18, 1.51, 0},
    {"lowerarm_*", "upperarm_*", ELBOW}, {"lowerarm_twist_02_*", "lowerarm_*", 0.56, 1.45, 0},
    {"lowerarm_twist_01_*", "lowerarm_*", 0.64, 1.45, 0}, {"hand_*", "lowerarm_*", WRIST}, {"weapon_*", "hand_*", 0.8, 1.43, 0},
    {"index_metacarpal_*", "hand_*", 0.76, 1.45, 0.02}, {"index_01_*", "index_metacarpal_*", 0.82, 1.45, 0.03},
    {"index_02_*", "index_01_*", 0.86, 1.45, 0.03}, {"index_03_*", "index_02_*", 0.89, 1.45, 0.03},
    {"thumb_01_*", "hand_*", 0.75, 1.44, 0.03}, {"thumb_02_*", "thumb_01_*", 0.78, 1.43, 0.06},
    {"thigh_*", "pelvis", HIP}, {"thigh_twist_01_*", "thigh_*", 0.09, 0.79, 0}, {"thigh_twist_02_*", "thigh_*", 0.09, 0.64, 0},
    {"calf_*", "thigh_*", KNEE}, {"calf_twist_01_*", "calf_*", 0.09, 0.22, 0}, {"foot_*", "calf_*", ANKLE}, {"ball_*", "foot_*", BALL},
    {"ik_foot_root", "root", 0, 0, 0}, {"ik_foot_*", "ik_foot_root", ANKLE}, {"ik_hand_root", "root", 0, 0, 0},
    {"ik_hand_gun", "ik_hand_root", -WRIST}, {"ik_hand_*", "ik_hand_gun", WRIST}, {"interaction", "root", 0, 0, 0},
    {"center_of_mass", "root", 0, 0, 0}};

static const placed_joint lafan[] = {
    {"Hips", NULL, 0, 0.92, 0}, {"*UpLeg", "Hips", HIP}, {"*Leg", "*UpLeg", KNEE}, {"*Foot", "*Leg", ANKLE}, {"*Toe", "*Foot", BALL},
    {"Spine", "Hips", 0, 0.99, 0}, {"Spine1", "Spine", 0, 1.12, 0}, {"Spine2", "Spine1", 0, 1.25, 0}, {"Neck", "Spine2", 0, 1.5, 0},
    {"Head", "Neck", SKULL}, {"*Shoulder", "Spine2", 0.06, 1.45, 0}, {"*Arm", "*Shoulder", SHOULDER}, {"*ForeArm", "*Arm", ELBOW},
    {"*Hand", "*ForeArm", WRIST}};

static const placed_joint rigify[] = {
    {"root", NULL, 0, 0, 0}, {"DEF-spine", "root", 0, 0.9, 0}, {"DEF-spine.001", "DEF-spine", 0, 1.05, 0},
    {"DEF-spine.002", "DEF-spine.001", 0, 1.17, 0}, {"DEF-spine.003", "DEF-spine.002", 0, 1.32, 0},
    {"DEF-spine.004", "DEF-spine.003", 0, 1.5, 0}, {"DEF-spine.005", "DEF-spine.004", 0, 1.56, 0},
    {"DEF-spine.006", "DEF-spine.005", SKULL}, {"DEF-breast.*", "DEF-spine.003", 0.1, 1.32, 0.05},
    {"DEF-pelvis.*", "DEF-spine", 0, 0.9, 0}, {"DEF-shoulder.*", "DEF-spine.003", COLLAR},
    {"DEF-upper_arm.*", "DEF-shoulder.*", SHOULDER}, {"DEF-upper_arm.*.001", "DEF-upper_arm.*", 0.325, 1.45, -0.005},
    {"DEF-forearm.*", "DEF-upper_arm.*.001", ELBOW}, {"DEF-forearm.*.001", "DEF-forearm.*", 0.6, 1.45, -0.005},
    {"DEF-hand.*", "DEF-forearm.*.001", WRIST}, {"DEF-thigh.*", "DEF-spine", HIP},
    {"DEF-thigh.*.001", "DEF-thigh.*", 0.09, 0.715, 0.005}, {"DEF-shin.*", "DEF-thigh.*.001", KNEE},
    {"DEF-shin.*.001", "DEF-shin.*", 0.09, 0.29, 0.005}, {"DEF-foot.*", "DEF-shin.*.001", ANKLE}, {"DEF-toe.*", "DEF-foot.*", BALL}};

static const placed_joint daz[] = {
    {"hip", NULL, 0, 1.03, 0}, {"pelvis", "hip", 0, 1.05, 0}, {"*ThighBend", "pelvis", HIP},
    {"*ThighTwist", "*ThighBend", 0.09, 0.74, 0}, {"*Shin", "*ThighTwist", KNEE}, {"*Foot", "*Shin", ANKLE},
    {"*Metatarsals", "*Foot", 0.09, 0.07, 0.01}, {"*Toe", "*Foot", BALL}, {"abdomenLower", "hip", 0, 1.05, 0},
    {"abdomenUpper", "abdomenLower", 0, 1.13, 0}, {"chestLower", "abdomenUpper", 0, 1.21, 0},
    {"chestUpper", "chestLower", 0, 1.34, 0}, {"*Pectoral", "chestLower", 0.03, 1.31, 0.04}, {"*Collar", "chestUpper", COLLAR},
    {"*ShldrBend", "*Collar", SHOULDER}, {"*ShldrTwist", "*ShldrBend", 0.31, 1.45, 0}, {"*ForearmBend", "*ShldrTwist", ELBOW},
    {"*ForearmTwist", "*ForearmBend", 0.59, 1.45, 0}, {"*Hand", "*ForearmTwist", WRIST}, {"neckLower", "chestUpper", 0, 1.53, 0},
    {"neckUpper", "neckLower", 0, 1.57, 0}, {"head", "neckUpper", SKULL}, {"*Eye", "head", 0.03, 1.68, 0.08},
    {"lowerJaw", "head", 0, 1.63, 0.02}};

static const placed_joint vrm[] = {
    {"Root", NULL, 0, 0, 0}, {"J_Bip_C_Hips", "Root", 0, 0.97, 0}, {"J_Bip_C_Spine", "J_Bip_C_Hips", 0, 1.03, 0},
    {"J_Bip_C_Chest", "J_Bip_C_Spine", 0, 1.16, 0}, {"J_Bip_C_UpperChest", "J_Bip_C_Chest", 0, 1.3, 0},
    {"J_Sec_*_Bust1", "J_Bip_C_UpperChest", 0.06, 1.31, 0.07}, {"J_Sec_*_Bust2", "J_Sec_*_Bust1", 0.07, 1.31, 0.11},
    {"J_Bip_C_Neck", "J_Bip_C_UpperChest", 0, 1.52, 0}, {"J_Bip_C_Head", "J_Bip_C_Neck", SKULL},
    {"J_Sec_Hair1_*", "J_Bip_C_Head", 0.09, 1.75, -0.05}, {"J_Sec_Hair2_*", "J_Sec_Hair1_*", 0.15, 1.45, -0.1},
    {"J_Sec_Hair3_*", "J_Sec_Hair2_*", 0.18, 1.15, -0.12}, {"J_Bip_*_Shoulder", "J_Bip_C_UpperChest", COLLAR},
    {"J_Bip_*_UpperArm", "J_Bip_*_Shoulder", SHOULDER}, {"J_Bip_*_LowerArm", "J_Bip_*_UpperArm", ELBOW},
    {"J_Bip_*_Hand", "J_Bip_*_LowerArm", WRIST}, {"J_Bip_*_UpperLeg", "J_Bip_C_Hips", HIP},
    {"J_Sec_*_SkirtSide0", "J_Bip_*_UpperLeg", 0.16, 0.92, 0}, {"J_Sec_*_SkirtSide1", "J_Sec_*_SkirtSide0", 0.2, 0.75, 0},
    {"J_Bip_*_LowerLeg", "J_Bip_*_UpperLeg", KNEE}, {"J_Bip_*_Foot", "J_Bip_*_LowerLeg", ANKLE},
    {"J_Bip_*_ToeBase", "J_Bip_*_Foot", BALL}};

static const placed_joint xsens[] = {
    {"Reference", NULL, 0, 0, 0}, {"Hips", "Reference", 0, 0.93, 0}, {"Chest", "Hips", 0, 1.03, 0}, {"Chest2", "Chest", 0, 1.14, 0},
    {"Chest3", "Chest2", 0, 1.24, 0}, {"Chest4", "Chest3", 0, 1.34, 0}, {"Neck", "Chest4", 0, 1.52, 0}, {"Head", "Neck", SKULL},
    {"*Collar", "Chest4", COLLAR}, {"*Shoulder", "*Collar", SHOULDER}, {"*Elbow", "*Shoulder", ELBOW}, {"*Wrist", "*Elbow", WRIST},
    {"*Hip", "Hips", HIP}, {"*Knee", "*Hip", KNEE}, {"*Ankle", "*Knee", ANKLE}, {"*Toe", "*Ankle", BALL}};

static const placed_joint biped[] = {
    {"Bip001", NULL, 0, 0.93, 0}, {"Bip001 Footsteps", "Bip001", 0, 0, 0}, {"Bip001 Pelvis", "Bip001", 0, 0.93, 0},
    {"Bip001 Spine", "Bip001 Pelvis", 0, 1.04, 0}, {"Bip001 Spine1", "Bip001 Spine", 0, 1.19, 0},
    {"Bip001 Spine2", "Bip001 Spine1", 0, 1.34, 0}, {"Bip001 Neck", "Bip001 Spine2", 0, 1.5, 0},
    {"Bip001 Head", "Bip001 Neck", SKULL}, {"Bip001 HeadNub", "Bip001 Head", 0, 1.82, 0},
    {"Bip001 * Clavicle", "Bip001 Neck", COLLAR}, {"Bip001 * UpperArm", "Bip001 * Clavicle", SHOULDER},
    {"Bip001 * Forearm", "Bip001 * UpperArm", ELBOW}, {"Bip001 * ForeTwist", "Bip001 * UpperArm", ELBOW},
    {"Bip001 * ForeTwist1", "Bip001 * ForeTwist", 0.6, 1.45, -0.005}, {"Bip001 * Hand", "Bip001 * Forearm", WRIST},
    {"Bip001 * Thigh", "Bip001 Spine", HIP}, {"Bip001 * Calf", "Bip001 * Thigh", KNEE}, {"Bip001 * Foot", "Bip001 * Calf", ANKLE},
    {"Bip001 * Toe0", "Bip001 * Foot", BALL}, {"Bip001 Prop1", "Bip001", -0.8, 1.43, 0}};

typedef struct convention {
    const placed_joint *joints;
    int count;
    const char *left, *right;
    const char *landmarks[5]; /* the left elbow, wrist, knee and ankle, and the head */
    const char *root;
    const char *riders[2][2]; /* a joint without a role, and the one that it must keep its distance from */
} convention;

#define ALL(joints) joints, SN_COUNT(joints)
static const convention conventions[] = {
    {ALL(mixamo), "Left", "Right", {"LeftForeArm", "LeftHand", "LeftLeg", "LeftFoot", "Head"}},
    {ALL(manny), "l", "r", {"lowerarm_l", "hand_l", "calf_l", "foot_l", "head"}, "root", {{"ik_foot_l", "foot_l"}, {"ik_hand_l", "hand_l"}}},
    {ALL(lafan), "Left", "Right", {"LeftForeArm", "LeftHand", "LeftLeg", "LeftFoot", "Head"}},
    {ALL(rigify), "L", "R", {"DEF-forearm.L", "DEF-hand.L", "DEF-shin.L", "DEF-foot.L", "DEF-spine.006"}, "root"},
    {ALL(daz), "l", "r", {"lForearmBend", "lHand", "lShin", "lFoot", "head"}},
    {ALL(vrm), "L", "R", {"J_Bip_L_LowerArm", "J_Bip_L_Hand", "J_Bip_L_LowerLeg", "J_Bip_L_Foot", "J_Bip_C_Head"}, "Root"},
    {ALL(xsens), "Left", "Right", {"LeftElbow", "LeftWrist", "LeftKnee", "LeftAnkle", "Head"}, "Reference"},
    {ALL(biped), "L", "R", {"Bip001 L Forearm", "Bip001 L Hand", "Bip001 L Calf", "Bip001 L Foot", "Bip001 Head"}, NULL,
     {{"Bip001 Prop1", "Bip001 R Hand"}, {"Bip001 L ForeTwist1", "Bip001 L Hand"}}},
};
/* clang-format on */

enum { FRAMES = 60 };

static sn_scene *build(sn_arena *arena, const convention *kind) {
    sn_scene *scene = sn_scene_new(arena);
    add_joints(scene, kind->joints, kind->count, kind->left, kind->right);
    return with_random_axes(arena, scene, (uint64_t)kind->count);
}

static void assert_moves_alike(const outcome *got, const convention *kind, const outcome *want) {
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < SN_COUNT(kind->landmarks); i++) {
            double apart = sn_v3_distance(joint_at(got, frame, kind->landmarks[i])->position,
                                          joint_at(want, frame, conventions[0].landmarks[i])->position);
            require(apart < 0.025, "%s is %g m off in frame %d", kind->landmarks[i], apart, frame);
        }
    }
}

static void every_kind_moves_alike_as_a_character_and_as_an_actor(void **state) {
    const sn_scene *clip = sample_actor(*state, SAMPLE_TURN, 30, FRAMES).scene, *plain = build(*state, conventions);
    outcome want = retarget(*state, clip, plain);
    for (const convention *kind = conventions; kind < conventions + SN_COUNT(conventions); kind++) {
        outcome onto = retarget(*state, clip, build(*state, kind)), back = retarget(*state, onto.scene, plain);
        assert_moves_alike(&onto, kind, &want);
        assert_moves_alike(&back, conventions, &want);
        assert_near(onto.report.slide, onto.report.input_slide, 0.003);
    }
}

static void roots_travel_and_helpers_keep_up(void **state) {
    const sn_scene *clip = sample_actor(*state, SAMPLE_RUN, 30, FRAMES).scene;
    for (const convention *kind = conventions; kind < conventions + SN_COUNT(conventions); kind++) {
        outcome out = retarget(*state, clip, build(*state, kind));
        const sn_trs *rest = sn_rest_pose(*state, out.scene), *last = sn_poses_frame(&out.after, FRAMES - 1);
        sn_vec3 hips = last[out.character.joints.hips].position;
        if (kind->root) assert_v3_near(joint_at(&out, FRAMES - 1, kind->root)->position, sn_v3(hips.x, 0, hips.z), 0.1);
        for (int i = 0; i < 2 && kind->riders[i][0]; i++) {
            int rider = joint_named(out.scene, kind->riders[i][0]), leader = joint_named(out.scene, kind->riders[i][1]);
            assert_near(sn_v3_distance(last[rider].position, last[leader].position),
                        sn_v3_distance(rest[rider].position, rest[leader].position), 1e-3);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(every_kind_moves_alike_as_a_character_and_as_an_actor),
        arena_test(roots_travel_and_helpers_keep_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
