#include "support/rig_types.h"

#include "base/text.h"
#include "base/wildcard.h"
#include "support/animals.h"
#include "support/check.h"

/* A skeleton is written as lines of words. The first word of a line is the parent, or `-`, and the others are a chain
 * from it. `name@place` puts a joint at one of the landmarks below, `name@place/other` halfway between two, and
 * `name@x,y,z` anywhere. A `*` stands for the side. */
typedef struct rig_text {
    const char *name, *left, *right;
    const char *roles, *lines;
} rig_text;

static const struct {
    const char *name;
    double x, y, z;
} landmarks[] = {{"floor", 0, 0, 0},
                 {"hips", 0, 0.98, 0},
                 {"waist", 0, 1.08, 0},
                 {"ribs", 0, 1.2, -0.01},
                 {"chest", 0, 1.33, -0.02},
                 {"neck", 0, 1.5, -0.02},
                 {"head", 0, 1.61, 0},
                 {"crown", 0, 1.8, 0},
                 {"collar", 0.03, 1.45, 0},
                 {"shoulder", 0.18, 1.44, -0.03},
                 {"elbow", 0.46, 1.44, -0.04},
                 {"wrist", 0.72, 1.44, -0.03},
                 {"knuckle", 0.81, 1.44, -0.02},
                 {"phalanx", 0.85, 1.44, -0.02},
                 {"thumb", 0.75, 1.43, 0},
                 {"thumbtip", 0.79, 1.42, 0.04},
                 {"hip", 0.09, 0.93, 0},
                 {"knee", 0.1, 0.51, 0.01},
                 {"ankle", 0.1, 0.08, -0.02},
                 {"ball", 0.1, 0.015, 0.12},
                 {"tiptoe", 0.1, 0.015, 0.19},
                 {"eye", 0.03, 1.68, 0.08},
                 {"jaw", 0, 1.6, 0.03},
                 {"lowelbow", 0.37, 1.23, -0.03},
                 {"lowwrist", 0.51, 1.07, 0.12},
                 {"lowknuckle", 0.56, 1, 0.16},
                 {"lowphalanx", 0.58, 0.97, 0.18}};

static const rig_text rigs[RIG_TYPE_COUNT] = {
    {"Mixamo", "Left", "Right",
     "m:Hips m:Spine2 m:Head m:*Shoulder m:*Arm m:*ForeArm m:*Hand m:*UpLeg m:*Leg m:*Foot m:*ToeBase",
     "- m:Hips@hips m:Spine@waist m:Spine1@ribs m:Spine2@chest m:Neck@neck m:Head@head m:HeadTop_End@crown\n"
     "m:Spine2 m:*Shoulder@collar m:*Arm@shoulder m:*ForeArm@elbow m:*Hand@wrist m:*HandIndex1@knuckle "
     "m:*HandIndex2@phalanx\n"
     "m:*Hand m:*HandThumb1@thumb m:*HandThumb2@thumbtip\n"
     "m:Hips m:*UpLeg@hip m:*Leg@knee m:*Foot@ankle m:*ToeBase@ball m:*Toe_End@tiptoe"},
    {"UE5 Manny", "l", "r", "pelvis spine_05 head clavicle_* upperarm_* lowerarm_* hand_* thigh_* calf_* foot_* ball_*",
     "- root@floor pelvis@hips spine_01@hips/waist spine_02@waist spine_03@ribs spine_04@ribs/chest spine_05@chest "
     "neck_01@neck neck_02@neck/head head@head\n"
     "spine_05 clavicle_*@collar upperarm_*@shoulder lowerarm_*@lowelbow hand_*@lowwrist "
     "index_metacarpal_*@lowwrist/lowknuckle index_01_*@lowknuckle index_02_*@lowphalanx\n"
     "hand_* thumb_01_*@0.51,1.05,0.15 thumb_02_*@0.51,1.02,0.18\n"
     "hand_* wrist_inner_*@0.49,1.06,0.12\n"
     "clavicle_* clavicle_out_*@0.16,1.5,-0.03\n"
     "clavicle_* clavicle_scap_*@0.1,1.42,-0.1\n"
     "spine_05 clavicle_pec_*@0.09,1.36,0.1\n"
     "spine_05 spine_04_latissimus_*@0.13,1.28,-0.06\n"
     "upperarm_* upperarm_twist_01_*@shoulder/lowelbow upperarm_twistCor_01_*@shoulder/lowelbow\n"
     "upperarm_* upperarm_correctiveRoot_*@shoulder upperarm_out_*@0.23,1.48,-0.03\n"
     "lowerarm_* lowerarm_twist_01_*@lowelbow/lowwrist\n"
     "lowerarm_* lowerarm_correctiveRoot_*@lowelbow lowerarm_in_*@0.35,1.21,-0.01\n"
     "pelvis thigh_*@hip calf_*@knee foot_*@ankle ball_*@ball\n"
     "thigh_* thigh_twist_01_*@hip/knee thigh_twistCor_01_*@hip/knee\n"
     "thigh_* thigh_correctiveRoot_*@hip thigh_fwd_*@0.09,0.88,0.08\n"
     "calf_* calf_twist_01_*@knee/ankle\n"
     "calf_* calf_correctiveRoot_*@knee calf_knee_*@0.1,0.51,0.06\n"
     "foot_* ankle_fwd_*@0.1,0.1,0.03\n"
     "root ik_foot_root@floor ik_foot_*@ankle\n"
     "root ik_hand_root@floor ik_hand_gun@-0.51,1.07,0.12 ik_hand_*@lowwrist\n"
     "root center_of_mass@floor"},
    {"LAFAN1", "Left", "Right", "Hips Spine2 Head *Shoulder *Arm *ForeArm *Hand *UpLeg *Leg *Foot *Toe",
     "- Hips@0,0.93,0 *UpLeg@hip *Leg@knee *Foot@ankle *Toe@ball\n"
     "Hips Spine@hips Spine1@0,1.11,0 Spine2@0,1.24,0 Neck@neck Head@head\n"
     "Spine2 *Shoulder@0.06,1.44,0 *Arm@shoulder *ForeArm@0.51,1.44,-0.03 *Hand@0.76,1.44,-0.03"},
    {"Rigify", "L", "R",
     "DEF-spine DEF-spine.003 DEF-spine.006 DEF-shoulder.* DEF-upper_arm.* DEF-forearm.* DEF-hand.* DEF-thigh.* "
     "DEF-shin.* DEF-foot.* DEF-toe.*",
     "- root@floor DEF-spine@hips DEF-spine.001@waist DEF-spine.002@ribs DEF-spine.003@chest DEF-spine.004@neck "
     "DEF-spine.005@neck/head DEF-spine.006@head\n"
     "DEF-spine.003 DEF-breast.*@0.1,1.33,0.05\n"
     "DEF-spine DEF-pelvis.*@hips\n"
     "DEF-spine.003 DEF-shoulder.*@collar DEF-upper_arm.*@shoulder DEF-upper_arm.*.001@shoulder/elbow "
     "DEF-forearm.*@elbow DEF-forearm.*.001@elbow/wrist DEF-hand.*@wrist DEF-palm.01.*@wrist/knuckle "
     "DEF-f_index.01.*@knuckle DEF-f_index.02.*@phalanx\n"
     "DEF-hand.* DEF-palm.02.*@0.76,1.44,-0.04 DEF-f_middle.01.*@0.81,1.44,-0.04 DEF-f_middle.02.*@0.85,1.44,-0.04\n"
     "DEF-palm.01.* DEF-thumb.01.*@thumb DEF-thumb.02.*@thumbtip\n"
     "DEF-spine DEF-thigh.*@hip DEF-thigh.*.001@hip/knee DEF-shin.*@knee DEF-shin.*.001@knee/ankle DEF-foot.*@ankle "
     "DEF-toe.*@ball"},
    {"Daz Genesis 8", "l", "r", "hip chestUpper head *Collar *ShldrBend *ForearmBend *Hand *ThighBend *Shin *Foot *Toe",
     "- hip@0,1.04,0 pelvis@0,1.06,0 *ThighBend@hip *ThighTwist@hip/knee *Shin@knee *Foot@ankle *Toe@ball "
     "*BigToe@0.08,0.015,0.15\n"
     "*Foot *Metatarsals@0.1,0.06,-0.01\n"
     "hip abdomenLower@0,1.06,-0.01 abdomenUpper@waist/ribs chestLower@ribs chestUpper@chest neckLower@neck "
     "neckUpper@neck/head head@head *Eye@eye\n"
     "head lowerJaw@jaw\n"
     "chestLower *Pectoral@0.03,1.3,0.02\n"
     "chestUpper *Collar@collar *ShldrBend@shoulder *ShldrTwist@shoulder/lowelbow *ForearmBend@lowelbow "
     "*ForearmTwist@lowelbow/lowwrist *Hand@lowwrist *Carpal1@lowwrist/lowknuckle *Index1@lowknuckle "
     "*Index2@lowphalanx\n"
     "*Hand *Thumb1@0.51,1.05,0.15 *Thumb2@0.51,1.02,0.18"},
    {"VRM", "L", "R",
     "J_Bip_C_Hips J_Bip_C_UpperChest J_Bip_C_Head J_Bip_*_Shoulder J_Bip_*_UpperArm J_Bip_*_LowerArm J_Bip_*_Hand "
     "J_Bip_*_UpperLeg J_Bip_*_LowerLeg J_Bip_*_Foot J_Bip_*_ToeBase",
     "- Root@floor J_Bip_C_Hips@hips J_Bip_C_Spine@waist J_Bip_C_Chest@ribs J_Bip_C_UpperChest@chest J_Bip_C_Neck@neck "
     "J_Bip_C_Head@head J_Adj_*_FaceEye@eye\n"
     "J_Bip_C_Head J_Sec_Hair1_*@0.12,1.75,-0.05 J_Sec_Hair2_*@0.2,1.45,-0.1 J_Sec_Hair3_*@0.22,1.15,-0.12 "
     "J_Sec_Hair4_*@0.22,0.85,-0.12\n"
     "J_Bip_C_UpperChest J_Sec_*_Bust1@0.06,1.32,0.06 J_Sec_*_Bust2@0.07,1.32,0.1\n"
     "J_Bip_C_UpperChest J_Bip_*_Shoulder@collar J_Bip_*_UpperArm@shoulder J_Bip_*_LowerArm@elbow J_Bip_*_Hand@wrist "
     "J_Bip_*_Index1@knuckle J_Bip_*_Index2@phalanx\n"
     "J_Bip_*_Hand J_Bip_*_Thumb1@thumb J_Bip_*_Thumb2@thumbtip\n"
     "J_Bip_C_Hips J_Sec_*_SkirtFront0@0.08,1,0.1 J_Sec_*_SkirtFront1@0.13,0.72,0.18 "
     "J_Sec_*_SkirtFront2@0.17,0.44,0.25 J_Sec_*_SkirtFront3@0.2,0.16,0.3\n"
     "J_Bip_C_Hips J_Sec_*_SkirtBack0@0.08,1,-0.1 J_Sec_*_SkirtBack1@0.14,0.58,-0.22 J_Sec_*_SkirtBack2@0.2,0.16,-0.3\n"
     "J_Bip_C_Hips J_Bip_*_UpperLeg@hip J_Bip_*_LowerLeg@knee J_Bip_*_Foot@ankle J_Bip_*_ToeBase@ball\n"
     "J_Bip_*_UpperLeg J_Sec_*_SkirtSide0@0.17,0.95,0 J_Sec_*_SkirtSide1@0.25,0.55,0 J_Sec_*_SkirtSide2@0.32,0.16,0"},
    {"Xsens", "Left", "Right", "Hips Chest4 Head *Collar *Shoulder *Elbow *Wrist *Hip *Knee *Ankle *Toe",
     "- Hips@0,0.93,0 Chest@0,1.03,0 Chest2@0,1.14,0 Chest3@0,1.24,0 Chest4@chest Neck@neck Head@head\n"
     "Chest4 *Collar@collar *Shoulder@shoulder *Elbow@elbow *Wrist@wrist\n"
     "Hips *Hip@hip *Knee@knee *Ankle@ankle *Toe@ball"},
    {"3ds Max Biped", "L", "R",
     "Bip01_Pelvis Bip01_Spine2 Bip01_Head Bip01_*_Clavicle Bip01_*_UpperArm Bip01_*_Forearm Bip01_*_Hand "
     "Bip01_*_Thigh Bip01_*_Calf Bip01_*_Foot Bip01_*_Toe0",
     "- Bip01@0,0.93,0 Bip01_Footsteps@floor\n"
     "Bip01 Bip01_Pelvis@0,0.93,0 Bip01_Spine@0,1.04,0 Bip01_Spine1@ribs Bip01_Spine2@chest Bip01_Neck@neck "
     "Bip01_Head@head Bip01_HeadNub@crown\n"
     "Bip01_Neck Bip01_*_Clavicle@collar Bip01_*_UpperArm@shoulder Bip01_*_Forearm@elbow Bip01_*_Hand@wrist "
     "Bip01_*_Finger1@knuckle Bip01_*_Finger11@phalanx\n"
     "Bip01_*_Hand Bip01_*_Finger0@thumb Bip01_*_Finger01@thumbtip\n"
     "Bip01_*_UpperArm Bip01_*_ForeTwist@elbow Bip01_*_ForeTwist1@elbow/wrist\n"
     "Bip01_Spine Bip01_*_Thigh@hip Bip01_*_Calf@knee Bip01_*_Foot@ankle Bip01_*_Toe0@ball Bip01_*_Toe0Nub@tiptoe"},
    {"3ds Max CAT", "L", "R",
     "BasePelvis BaseRibcage BaseHead Base*ArmCollarbone Base*Arm1 Base*Arm2 Base*ArmPalm Base*Leg1 Base*Leg2 "
     "Base*LegAnkle Base*LegDigit11",
     "- Character001@floor BasePelvis@hips BaseSpine1@waist BaseSpine2@ribs BaseRibcage@chest BaseSpine@neck "
     "BaseHead@head\n"
     "BaseRibcage Base*ArmCollarbone@collar Base*Arm1@shoulder Base*Arm2@elbow Base*ArmPalm@wrist "
     "Base*ArmDigit21@knuckle Base*ArmDigit22@phalanx\n"
     "Base*ArmPalm Base*ArmDigit11@thumb Base*ArmDigit12@thumbtip\n"
     "BasePelvis Base*Leg1@hip Base*Leg2@knee Base*LegAnkle@ankle Base*LegDigit11@ball\n"
     "Character001 Base*LegPlatform@0.1,0,0.05"},
    {"Character Creator", "L", "R",
     "CC_Hip CC_Spine02 CC_Head CC_*_Clavicle CC_*_Upperarm CC_*_Forearm CC_*_Hand CC_*_Thigh CC_*_Calf CC_*_Foot "
     "CC_*_ToeBase",
     "- CC_BoneRoot@floor CC_Hip@hips CC_Pelvis@hips CC_*_Thigh@hip CC_*_Calf@knee CC_*_Foot@ankle CC_*_ToeBase@ball "
     "CC_*_BigToe1@0.08,0.015,0.16\n"
     "CC_*_Foot CC_*_ToeBaseShareBone@ball\n"
     "CC_*_Thigh CC_*_ThighTwist01@hip CC_*_ThighTwist02@hip/knee\n"
     "CC_*_Calf CC_*_CalfTwist01@knee CC_*_CalfTwist02@knee/ankle\n"
     "CC_*_Calf CC_*_KneeShareBone@knee\n"
     "CC_Hip CC_Waist@waist CC_Spine01@waist/ribs CC_Spine02@chest CC_NeckTwist01@neck CC_NeckTwist02@neck/head "
     "CC_Head@head CC_FacialBone@head CC_JawRoot@jaw\n"
     "CC_FacialBone CC_*_Eye@eye\n"
     "CC_Spine02 CC_*_RibsTwist@0.1,1.32,0.1 CC_*_Breast@0.1,1.32,0.12\n"
     "CC_Spine02 CC_*_Clavicle@collar CC_*_Upperarm@shoulder CC_*_Forearm@elbow CC_*_Hand@wrist CC_*_Index1@knuckle "
     "CC_*_Index2@phalanx\n"
     "CC_*_Hand CC_*_Thumb1@thumb CC_*_Thumb2@thumbtip\n"
     "CC_*_Upperarm CC_*_UpperarmTwist01@shoulder CC_*_UpperarmTwist02@shoulder/elbow\n"
     "CC_*_Forearm CC_*_ForearmTwist01@elbow CC_*_ForearmTwist02@elbow/wrist"},
    {"a cartoon with short limbs", "l", "r",
     "pelvis spine_02 head clavicle_* upperarm_* lowerarm_* hand_* thigh_* calf_* foot_* ball_*",
     "- root@floor pelvis@0,0.4,0 spine_01@0,0.65,0 spine_02@0,0.95,0 neck@0,1.15,0 head@0,1.25,0.1 "
     "head_leaf@0,1.5,0.1\n"
     "spine_02 clavicle_*@0.12,1.2,0.03 upperarm_*@0.34,1.2,0 lowerarm_*@0.54,1.2,0 hand_*@0.72,1.2,0 "
     "index_01_*@0.88,1.2,0 index_02_*@0.92,1.2,0\n"
     "hand_* thumb_01_*@0.85,1.2,0.06 thumb_02_*@0.87,1.2,0.09\n"
     "pelvis thigh_*@0.15,0.4,0 calf_*@0.15,0.22,0.01 foot_*@0.15,0.04,-0.02 ball_*@0.15,0.01,0.05"}};

static sn_vec3 place_named(sn_arena *arena, const char *text) {
    const char *slash = strchr(text, '/');
    if (slash)
        return sn_v3_lerp(place_named(arena, sn_text_copy(arena, text, (size_t)(slash - text))),
                          place_named(arena, slash + 1), 0.5);
    for (int i = 0; i < SN_COUNT(landmarks); i++)
        if (!strcmp(text, landmarks[i].name)) return sn_v3(landmarks[i].x, landmarks[i].y, landmarks[i].z);
    sn_vec3 place;
    for (int axis = 0; axis < 3; axis++) {
        char *end;
        place.at[axis] = strtod(text, &end);
        require(end != text, "no landmark %s", text);
        text = end + 1;
    }
    return place;
}

/* Cuts the next word off the text. */
static char *next_word(sn_arena *arena, const char **text) {
    size_t length = strcspn(*text, " \n");
    char *word = sn_text_copy(arena, *text, length);
    *text += length + ((*text)[length] == ' ');
    return word;
}

rig_type make_rig_type(sn_arena *arena, int index) {
    const rig_text *rig = &rigs[index];
    rig_type made = {rig->name, sn_scene_new(arena)};
    const char *text = rig->roles;
    for (int i = 0; i < RIG_ROLE_COUNT; i++)
        made.roles[i] = sn_wildcard_replace(arena, "*", rig->left, next_word(arena, &text));
    for (text = rig->lines; *text; text += *text == '\n') {
        for (const char *parent = next_word(arena, &text); *text && *text != '\n';) {
            char *name = next_word(arena, &text), *at = strchr(name, '@');
            *at = '\0';
            sn_vec3 place = place_named(arena, at + 1);
            placed_joint joint = {name, *parent == '-' ? NULL : parent, place.x, place.y, place.z};
            add_joints(made.scene, &joint, 1, rig->left, rig->right);
            parent = name;
        }
    }
    return made;
}
