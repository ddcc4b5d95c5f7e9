#include "motion/live/vmc.h"

#include "base/list.h"

/* clang-format off */
#define FINGER(name, first, index, sign, x, z, length) \
    {name "Proximal", (first) + SN_VMC_HAND, false, {(sign) * (x), 0, z}}, \
    {name "Intermediate", (first) + SN_VMC_FINGERS + SN_VMC_PHALANGES * (index), false, {(sign) * (length), 0, 0}}, \
    {name "Distal", (first) + SN_VMC_FINGERS + SN_VMC_PHALANGES * (index) + 1, false, {(sign) * 0.025F, 0, 0}}

#define SIDE(name, first, sign) \
    {name "Eye", SN_VMC_HEAD, false, {(sign) * 0.03F, 0.07F, 0.08F}}, \
    {name "UpperLeg", SN_VMC_HIPS, true, {(sign) * 0.09F, -0.05F, 0}}, \
    {name "LowerLeg", (first) + SN_VMC_UPPER_LEG, true, {0, -0.42F, 0}}, \
    {name "Foot", (first) + SN_VMC_LOWER_LEG, true, {0, -0.41F, 0}}, \
    {name "Toes", (first) + SN_VMC_FOOT, false, {0, -0.06F, 0.13F}}, \
    {name "Shoulder", SN_VMC_UPPER_CHEST, false, {(sign) * 0.03F, 0.12F, 0}}, \
    {name "UpperArm", (first) + SN_VMC_SHOULDER, true, {(sign) * 0.14F, 0, 0}}, \
    {name "LowerArm", (first) + SN_VMC_UPPER_ARM, true, {(sign) * 0.28F, 0, 0}}, \
    {name "Hand", (first) + SN_VMC_LOWER_ARM, true, {(sign) * 0.25F, 0, 0}}, \
    FINGER(name "Thumb", first, 0, sign, 0.025F, 0.035F, 0.035F), \
    FINGER(name "Index", first, 1, sign, 0.09F, 0.025F, 0.04F), \
    FINGER(name "Middle", first, 2, sign, 0.09F, 0.005F, 0.045F), \
    FINGER(name "Ring", first, 3, sign, 0.085F, -0.015F, 0.04F), \
    FINGER(name "Little", first, 4, sign, 0.08F, -0.033F, 0.03F)

const sn_vmc_bone sn_vmc_bones[SN_VMC_BONE_COUNT] = {
    {"Root", SN_NONE, true},
    {"Hips", SN_VMC_ROOT, true},
    {"Spine", SN_VMC_HIPS, true, {0, 0.08F, 0}},
    {"Chest", SN_VMC_SPINE, false, {0, 0.13F, 0}},
    {"UpperChest", SN_VMC_CHEST, false, {0, 0.13F, 0}},
    {"Neck", SN_VMC_UPPER_CHEST, false, {0, 0.17F, 0}},
    {"Head", SN_VMC_NECK, true, {0, 0.1F, 0}},
    {"Jaw", SN_VMC_HEAD, false, {0, 0.01F, 0.03F}},
    SIDE("Left", SN_VMC_LEFT, 1),
    SIDE("Right", SN_VMC_RIGHT, -1),
};
/* clang-format on */
