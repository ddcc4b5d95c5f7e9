#include "solve/two_bone.h"

sn_two_bone sn_two_bone_solve(sn_vec3 root, sn_vec3 goal, double upper_length, double lower_length, sn_vec3 bend) {
    sn_vec3 axis = sn_v3_direction(root, goal);
    if (sn_v3_is_zero(axis)) axis = sn_v3_is_zero(bend) ? sn_v3(0, -1, 0) : sn_v3_perpendicular(bend);
    sn_vec3 outward = sn_v3_reject(sn_v3_unit(bend), axis);
    outward = sn_v3_length(outward) > 1e-9 ? sn_v3_unit(outward) : sn_v3_perpendicular(axis);

    double span = sn_clamp(sn_v3_distance(root, goal), fabs(upper_length - lower_length), upper_length + lower_length);
    double along = span > 0 ? (span + (upper_length * upper_length - lower_length * lower_length) / span) / 2 : 0;
    double aside = sqrt(fmax(upper_length * upper_length - along * along, 0));
    return (sn_two_bone){.middle = sn_v3_add_scaled(sn_v3_add_scaled(root, axis, along), outward, aside),
                         .end = sn_v3_add_scaled(root, axis, span)};
}
