#include "math/euler_lanes.h"

#include "math/euler_steps.h"

#include <string.h>

/* Adding zero turns a negative zero positive. */
static inline void put_in_order(const double (*parts)[SN_LANES], const sn_order_axes *order, double (*out)[SN_LANES]) {
    for (int turn = 0; turn < 3; turn++) {
        double sign = turn == 2 ? order->handedness : 1, *values = out[order->axes[turn]];
        for (int lane = 0; lane < SN_LANES; lane++)
            values[lane] = parts[turn][lane] * sign + 0.0;
    }
}

SN_VECTORIZED void sn_euler_to_quat_lanes(const sn_vec3_lanes *degrees, sn_euler_order order, sn_quat_lanes *out) {
    const sn_order_axes *own = &sn_euler_orders[order];
    const double *first = degrees->at[own->axes[0]], *second = degrees->at[own->axes[1]],
                 *third = degrees->at[own->axes[2]];
    double handedness = own->handedness;
    sn_quat_lanes turned;
    for (int lane = 0; lane < SN_LANES; lane++)
        sn_q_set_lane(&turned, lane, sn_xyz_to_quat(sn_v3(first[lane], second[lane], third[lane] * handedness)));
    put_in_order(((const sn_quat_lanes *)&turned)->at, own, out->at);
    memcpy(out->at[3], turned.at[3], sizeof turned.at[3]);
}

SN_VECTORIZED void sn_euler_from_quat_lanes(const sn_quat_lanes *rotations, sn_euler_order order, sn_vec3_lanes *out) {
    const sn_order_axes *own = &sn_euler_orders[order];
    const double *first = rotations->at[own->axes[0]], *second = rotations->at[own->axes[1]],
                 *third = rotations->at[own->axes[2]];
    double handedness = own->handedness;
    sn_vec3_lanes angles;
    for (int lane = 0; lane < SN_LANES; lane++) {
        sn_xyz_pairs pairs =
            sn_xyz_pairs_of(sn_q(first[lane], second[lane], third[lane] * handedness, rotations->at[3][lane]));
        bool is_locked = (pairs.sum_size < SN_GIMBAL_LOCK) | (pairs.gap_size < SN_GIMBAL_LOCK);
        double outer = pairs.sum + pairs.gap;
        sn_v3_set_lane(&angles, lane, sn_v3(is_locked ? NAN : outer, pairs.middle, pairs.sum - pairs.gap));
    }
    put_in_order(((const sn_vec3_lanes *)&angles)->at, own, out->at);
}
