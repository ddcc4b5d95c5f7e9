#include "formats/bvh/tree.h"

const char *sn_bvh_channel_name(sn_bvh_part part, int axis) {
    static const char *const names[SN_BVH_PART_COUNT][3] = {
        {"Xposition", "Yposition", "Zposition"},
        {"Xrotation", "Yrotation", "Zrotation"},
        {"Xscale", "Yscale", "Zscale"},
    };
    return names[part][axis];
}

int sn_bvh_find_channel(const sn_bvh_joint *joint, sn_bvh_part part, int axis) {
    for (int i = 0; i < joint->channel_count; i++)
        if (joint->channels[i].part == part && joint->channels[i].axis == axis) return i;
    return SN_NONE;
}

sn_euler_order sn_bvh_rotation_order(const sn_bvh_joint *joint) {
    int turns[3] = {0}, count = 0;
    for (int i = joint->channel_count - 1; i >= 0; i--)
        if (joint->channels[i].part == SN_BVH_ROTATION) turns[count++] = joint->channels[i].axis;
    return sn_euler_order_of(turns[0], count > 1 ? turns[1] : (turns[0] + 1) % 3);
}
