#include "samples/mannequin_design.h"

#include "base/text.h"

#include <string.h>

/* clang-format off */
static const design_joint BODY_JOINTS[JOINT_FIRST_DIGIT] = {
    {"root",              SN_NONE,         REGION_MIDDLE, {{0, 0, 0}},         {{1, 0, 0}}},
    {"pelvis",            JOINT_ROOT,      REGION_MIDDLE, {{0, 98, -0.5}},     {{0, 107, 0}}},
    {"spine_01",          JOINT_PELVIS,    REGION_MIDDLE, {{0, 107, 0}},       {{0, 119, 0.5}}},
    {"spine_02",          JOINT_SPINE_1,   REGION_MIDDLE, {{0, 119, 0.5}},     {{0, 132, 0}}},
    {"spine_03",          JOINT_SPINE_2,   REGION_MIDDLE, {{0, 132, 0}},       {{0, 153, -1.5}}},
    {"neck_01",           JOINT_SPINE_3,   REGION_MIDDLE, {{0, 153, -1.5}},    {{0, 163, 0}}},
    {"head",              JOINT_NECK,      REGION_MIDDLE, {{0, 163, 0}},       {{0, 182, 0}}},
    {"thigh",             JOINT_PELVIS,    REGION_SIDE,   {{9.5, 93, 0}},      {{10.1, 51, 1.5}}},
    {"thigh_twist_01",    JOINT_THIGH,     REGION_SIDE,   {{9.7, 79, 0.5}},    {{10.1, 51, 1.5}}},
    {"calf",              JOINT_THIGH,     REGION_SIDE,   {{10.1, 51, 1.5}},   {{10.7, 8.5, -1.5}}},
    {"foot",              JOINT_CALF,      REGION_SIDE,   {{10.7, 8.5, -1.5}}, {{10.7, 2.2, 12.5}}},
    {"ball",              JOINT_FOOT,      REGION_SIDE,   {{10.7, 2.2, 12.5}}, {{10.7, 2.2, 19}}},
    {"clavicle",          JOINT_SPINE_3,   REGION_SIDE,   {{2.5, 147.5, 0}},   {{19, 146, -1}}},
    {"upperarm",          JOINT_CLAVICLE,  REGION_ARM,    {{19, 146, -1}},     {{49, 146, -2.5}}},
    {"upperarm_twist_01", JOINT_UPPER_ARM, REGION_ARM,    {{29, 146, -1.5}},   {{49, 146, -2.5}}},
    {"lowerarm",          JOINT_UPPER_ARM, REGION_ARM,    {{49, 146, -2.5}},   {{74.5, 146, -1}}},
    {"lowerarm_twist_01", JOINT_LOWER_ARM, REGION_ARM,    {{66, 146, -1.5}},   {{74.5, 146, -1}}},
    {"hand",              JOINT_LOWER_ARM, REGION_ARM,    {{74.5, 146, -1}},   {{84, 146, -1}}},
};

#define UPWARDS .along = {{0, 1, 0}}, .across = {{1, 0, 0}}
#define OUTWARDS .along = {{1, 0, 0}}, .across = {{0, 1, 0}}
#define FORWARDS .along = {{0, 0, 1}}, .across = {{1, 0, 0}}

/* Pale shells over a dark undersuit, which shows where the body bends. */
static const design_part BODY_PARTS[] = {
    /* Pelvis, belly, chest, badge, neck, head and visor. */
    {REGION_MIDDLE, {MATERIAL_SHELL, 20, UPWARDS, 0.15, {3.5, 1.5}, {JOINT_PELVIS, JOINT_SPINE_1},
        {{0, 88.5, -0.5, 5.5, 7.5, 0}, {0, 95, -1, 12.6, 10.8, 0}, {0, 101, -0.5, 15.4, 10.8, 0},
         {0, 106, 0, 14, 9.8, 0.3}}}},
    {REGION_MIDDLE, {MATERIAL_UNDERSUIT, 20, UPWARDS, 0.1, {2, 2},
        {JOINT_PELVIS, JOINT_SPINE_1, JOINT_SPINE_2, JOINT_SPINE_3},
        {{0, 103, 0, 12.8, 9, 0}, {0, 113, 0.5, 11.6, 8.5, 1.1}, {0, 126, 0.5, 13, 9.4, 2.2}}}},
    {REGION_MIDDLE, {MATERIAL_SHELL, 20, UPWARDS, 0.2, {2.5, 2}, {JOINT_SPINE_2, JOINT_SPINE_3},
        {{0, 118.5, 0.7, 12.4, 9.4, 0}, {0, 127, 1, 14.6, 11, 0.5}, {0, 138, 1, 17, 12.2, 1},
         {0, 146.5, -0.5, 17, 9.8, 1}, {0, 152, -1.8, 10.5, 6.6, 1}}}},
    {REGION_MIDDLE, {MATERIAL_ACCENT, 12, FORWARDS, 0, {0.5, 0.7}, {JOINT_SPINE_3}, {{0, 138, 13, 2.3, 2.3, 0}}}},
    {REGION_MIDDLE, {MATERIAL_UNDERSUIT, 20, UPWARDS, 0, {1, 2}, {JOINT_SPINE_3, JOINT_NECK, JOINT_HEAD},
        {{0, 151, -1.6, 6.4, 5.6, 0}, {0, 157, -0.8, 4.5, 4.7, 1}, {0, 165, 0, 4.8, 5, 2}}}},
    {REGION_MIDDLE, {MATERIAL_SHELL, 20, UPWARDS, 0.05, {2, 3.6}, {JOINT_HEAD},
        {{0, 161, 4, 4.4, 5, 0}, {0, 165.5, 2.2, 6.7, 8, 0}, {0, 170.5, 1, 7.8, 9.6, 0},
         {0, 174.5, 0.7, 7.9, 9.7, 0}, {0, 178.4, 0.6, 6.6, 8.1, 0}}}},
    {REGION_MIDDLE, {MATERIAL_ACCENT, 20, UPWARDS, 0.15, {1.2, 1.2}, {JOINT_HEAD},
        {{0, 170, 4.6, 7.1, 6.6, 0}, {0, 173, 4.5, 7.4, 6.8, 0}}}},

    /* Hip, thigh, knee, calf, ankle, and foot with toes. */
    {REGION_SIDE, {MATERIAL_UNDERSUIT, 12, UPWARDS, 0, {6, 6.5}, {JOINT_THIGH_TWIST, JOINT_PELVIS},
        {{9.2, 88, 0, 7, 7.8, 0}, {8.8, 93.5, -0.3, 7, 8, 0.5}}}},
    {REGION_SIDE, {MATERIAL_SHELL, 12, UPWARDS, 0.05, {2.5, 3.5}, {JOINT_THIGH, JOINT_THIGH_TWIST},
        {{10.1, 55.5, 1.6, 5.2, 5.6, 0}, {10.1, 65, 1.6, 6.6, 7.2, 0.3}, {9.9, 78, 1, 8.1, 8.9, 1},
         {9.8, 87, 0.3, 7.9, 8.7, 1}}}},
    {REGION_SIDE, {MATERIAL_UNDERSUIT, 12, UPWARDS, 0, {4.5, 4.5}, {JOINT_CALF, JOINT_THIGH},
        {{10.1, 49.5, 1.4, 4.7, 5, 0.1}, {10.1, 52.5, 1.6, 4.7, 5, 0.9}}}},
    {REGION_SIDE, {MATERIAL_SHELL, 12, UPWARDS, 0.05, {1.5, 2.5}, {JOINT_CALF},
        {{10.6, 13, -1.2, 3.3, 3.7, 0}, {10.5, 23, -0.8, 3.9, 4.4, 0}, {10.3, 37, -0.5, 5.6, 6.3, 0},
         {10.2, 46.5, 0.8, 5, 5.4, 0}}}},
    {REGION_SIDE, {MATERIAL_UNDERSUIT, 12, UPWARDS, 0, {3, 3}, {JOINT_FOOT, JOINT_CALF},
        {{10.7, 7.5, -1.4, 3.3, 3.8, 0}, {10.7, 11.5, -1.3, 3, 3.4, 1}}}},
    {REGION_SIDE, {MATERIAL_SHELL, 12, FORWARDS, 0.3, {2.8, 1}, {JOINT_FOOT, JOINT_BALL},
        {{10.7, 3.8, -5, 3.4, 3.8, 0}, {10.7, 4.3, 1, 3.9, 4.3, 0}, {10.7, 3.1, 7, 4.5, 3.1, 0},
         {10.7, 2.3, 12, 4.8, 2.3, 0.3}}}},
    {REGION_SIDE, {MATERIAL_SHELL, 12, FORWARDS, 0.3, {1.5, 3}, {JOINT_FOOT, JOINT_BALL},
        {{10.7, 2.1, 12, 4.6, 2.1, 0.5}, {10.4, 1.6, 17, 4.1, 1.6, 1}}}},

    /* Shoulder, upper arm, elbow, forearm, wrist and palm. */
    {REGION_ARM, {MATERIAL_UNDERSUIT, 12, OUTWARDS, 0, {5.5, 4}, {JOINT_CLAVICLE, JOINT_UPPER_ARM_TWIST},
        {{18.5, 146, -1, 5.2, 5.4, 0.6}, {22, 146, -1, 4.6, 4.8, 1}}}},
    {REGION_ARM, {MATERIAL_SHELL, 12, OUTWARDS, 0, {4, 2}, {JOINT_UPPER_ARM_TWIST, JOINT_UPPER_ARM},
        {{23, 146, -1, 5.8, 6, 0}, {29.5, 146, -1.4, 5.1, 5.3, 0}, {37, 146, -1.7, 4.5, 5, 0.5},
         {45.5, 146, -2.3, 3.7, 3.9, 1}}}},
    {REGION_ARM, {MATERIAL_UNDERSUIT, 12, OUTWARDS, 0, {3.3, 3.3}, {JOINT_UPPER_ARM, JOINT_LOWER_ARM},
        {{48, 146, -2.5, 3.4, 3.5, 0.1}, {50, 146, -2.5, 3.4, 3.5, 0.9}}}},
    {REGION_ARM, {MATERIAL_SHELL, 12, OUTWARDS, 0.05, {2, 1}, {JOINT_LOWER_ARM, JOINT_LOWER_ARM_TWIST},
        {{52.5, 146, -2.3, 3.7, 3.9, 0}, {58, 146, -2, 3.9, 4.3, 0.3}, {66, 146, -1.5, 2.9, 3.4, 1},
         {72, 146, -1.1, 2.3, 2.9, 1}}}},
    {REGION_ARM, {MATERIAL_UNDERSUIT, 12, OUTWARDS, 0, {1.5, 1.5}, {JOINT_LOWER_ARM_TWIST, JOINT_HAND},
        {{72.5, 146, -1.1, 2, 2.5, 0}, {76, 146, -1, 1.8, 2.6, 1}}}},
    {REGION_ARM, {MATERIAL_SHELL, 12, OUTWARDS, 0.3, {1.3, 1.2}, {JOINT_HAND},
        {{76.5, 146, -1, 1.9, 3.1, 0}, {80, 145.9, -0.9, 1.9, 4.2, 0}, {83.5, 146, -1, 1.4, 4.3, 0}}}},
};
/* clang-format on */

typedef struct digit {
    const char *name;
    sn_vec3 knuckle, bone;
    double radius;
} digit;

static const digit DIGITS[DIGIT_COUNT] = {{"thumb", {{77, 145.2, 1.4}}, {{2.3, -0.7, 2.1}}, 1.3},
                                          {"index", {{84, 146, 2.1}}, {{2.9, 0, 0.15}}, 1.05},
                                          {"middle", {{84.3, 146, 0}}, {{3.15, 0, 0}}, 1.05},
                                          {"ring", {{84, 146, -2.1}}, {{2.9, 0, -0.1}}, 1},
                                          {"pinky", {{83.4, 146, -4.1}}, {{2.3, 0, -0.25}}, 0.9}};

static void add_digit(sn_arena *arena, sample_design *design, const digit *d, int first) {
    const double taper = 0.07; /* of the radius, at each joint */
    sample_loft loft = {MATERIAL_SHELL, 6, .along = sn_v3_unit(d->bone), .caps = {d->radius, d->radius * 0.8},
                        .joints = {JOINT_HAND, first, first + 1, first + 2}};
    loft.across = sn_v3_unit(sn_v3_reject(sn_v3(0, 1, 0), loft.along));
    for (int i = 0; i <= JOINTS_PER_DIGIT; i++) {
        bool is_tip = i == JOINTS_PER_DIGIT;
        sn_vec3 at = sn_v3_add_scaled(d->knuckle, d->bone, is_tip ? i - 0.3 : i);
        double radius = d->radius * (1 - taper * i);
        loft.rings[i] = (sample_ring){at.x, at.y, at.z, radius, radius, is_tip ? i : i + 0.5};
        if (!is_tip)
            design->joints[first + i] =
                (design_joint){sn_text_format(arena, "%s_%02d", d->name, i + 1), i ? first + i - 1 : JOINT_HAND,
                               REGION_ARM, at, sn_v3_add(at, d->bone)};
    }
    SN_PUSH(arena, design->parts, (design_part){REGION_ARM, loft});
}

sample_design sample_mannequin_design(sn_arena *arena) {
    sample_design design = {0};
    memcpy(design.joints, BODY_JOINTS, sizeof BODY_JOINTS);
    for (int i = 0; i < SN_COUNT(BODY_PARTS); i++)
        SN_PUSH(arena, design.parts, BODY_PARTS[i]);
    for (int i = 0; i < DIGIT_COUNT; i++)
        add_digit(arena, &design, &DIGITS[i], JOINT_FIRST_DIGIT + i * JOINTS_PER_DIGIT);
    return design;
}
