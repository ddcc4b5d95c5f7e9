/* The VMC protocol's skeleton, addresses and axes: https://protocol.vmc.info/english
 *
 * Each bone is sent on its parent, in metres. With no rotations the body stands in a T-pose and faces +Z. */
#pragma once

#include "math/affine.h"

#include <stdint.h>

#define SN_VMC_PORT "39539"
#define SN_VMC_AVAILABLE "/VMC/Ext/OK"
#define SN_VMC_TIME "/VMC/Ext/T"
#define SN_VMC_ROOT_PLACE "/VMC/Ext/Root/Pos"
#define SN_VMC_BONE_PLACE "/VMC/Ext/Bone/Pos"
#define SN_VMC_BLEND_VALUE "/VMC/Ext/Blend/Val"
#define SN_VMC_BLEND_APPLY "/VMC/Ext/Blend/Apply"

/* The root, then Unity's HumanBodyBones with parents first. Each side's bones follow from its first in this order. */
enum { SN_VMC_ROOT, SN_VMC_HIPS, SN_VMC_SPINE, SN_VMC_CHEST, SN_VMC_UPPER_CHEST, SN_VMC_NECK, SN_VMC_HEAD, SN_VMC_JAW };
enum {
    SN_VMC_EYE,
    SN_VMC_UPPER_LEG,
    SN_VMC_LOWER_LEG,
    SN_VMC_FOOT,
    SN_VMC_TOES,
    SN_VMC_SHOULDER,
    SN_VMC_UPPER_ARM,
    SN_VMC_LOWER_ARM,
    SN_VMC_HAND,
    SN_VMC_FINGERS, /* thumb to little finger, each from the knuckle out */
    SN_VMC_PHALANGES = 3,
    SN_VMC_SIDE_COUNT = SN_VMC_FINGERS + 5 * SN_VMC_PHALANGES,
    SN_VMC_LEFT = SN_VMC_JAW + 1,
    SN_VMC_RIGHT = SN_VMC_LEFT + SN_VMC_SIDE_COUNT,
    SN_VMC_BONE_COUNT = SN_VMC_RIGHT + SN_VMC_SIDE_COUNT
};

typedef struct sn_vmc_bone {
    const char *name;
    int parent;       /* or SN_NONE; a body that lacks it uses the next one up */
    bool is_required; /* of every Unity humanoid */
    float offset[3];  /* an adult's, in canonical space, for streams that send only rotations */
} sn_vmc_bone;

extern const sn_vmc_bone sn_vmc_bones[SN_VMC_BONE_COUNT];

typedef uint64_t sn_vmc_bone_set;

static inline sn_vmc_bone_set sn_vmc_bit(int bone) {
    return (sn_vmc_bone_set)1 << bone;
}

/* The nearest bone above that is in the set. The root always is. */
static inline int sn_vmc_parent_in(sn_vmc_bone_set set, int bone) {
    int parent = sn_vmc_bones[bone].parent;
    while (parent > SN_VMC_ROOT && !(set & sn_vmc_bit(parent)))
        parent = sn_vmc_bones[parent].parent;
    return parent;
}

/* Unity's axes are left-handed, with the body's left at -X. The same reflection goes to canonical space and back. */
static inline sn_trs sn_vmc_reflected(sn_vec3 position, sn_quat rotation) {
    return (sn_trs){sn_v3(-position.x, position.y, position.z), sn_q(rotation.x, -rotation.y, -rotation.z, rotation.w),
                    sn_v3(1, 1, 1)};
}
