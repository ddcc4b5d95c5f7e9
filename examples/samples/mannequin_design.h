/* The mannequin on the drawing board: its middle and its left side, in centimetres, with the arm held out level. */
#pragma once

#include "samples/loft.h"

/* Parents come first. Each digit's three joints follow its knuckle. */
typedef enum design_joint_id {
    JOINT_ROOT,
    JOINT_PELVIS,
    JOINT_SPINE_1,
    JOINT_SPINE_2,
    JOINT_SPINE_3,
    JOINT_NECK,
    JOINT_HEAD,
    JOINT_THIGH,
    JOINT_THIGH_TWIST,
    JOINT_CALF,
    JOINT_FOOT,
    JOINT_BALL,
    JOINT_CLAVICLE,
    JOINT_UPPER_ARM,
    JOINT_UPPER_ARM_TWIST,
    JOINT_LOWER_ARM,
    JOINT_LOWER_ARM_TWIST,
    JOINT_HAND,
    JOINT_FIRST_DIGIT,
    JOINTS_PER_DIGIT = 3,
    DIGIT_COUNT = 5,
    JOINT_COUNT = JOINT_FIRST_DIGIT + DIGIT_COUNT * JOINTS_PER_DIGIT,
} design_joint_id;

typedef enum design_material { MATERIAL_SHELL, MATERIAL_UNDERSUIT, MATERIAL_ACCENT, MATERIAL_COUNT } design_material;

/* A middle part is built once. The others are mirrored, and an arm's are lowered into the A-pose. */
typedef enum design_region { REGION_MIDDLE, REGION_SIDE, REGION_ARM } design_region;

typedef struct design_joint {
    const char *name; /* without its side */
    int parent;
    design_region region;
    sn_vec3 position, aim; /* the bone points at `aim` */
} design_joint;

typedef struct design_part {
    design_region region;
    sample_loft loft;
} design_part;

typedef struct sample_design {
    design_joint joints[JOINT_COUNT];
    SN_LIST(design_part) parts;
} sample_design;

sample_design sample_mannequin_design(sn_arena *arena);
