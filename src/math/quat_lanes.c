#include "math/lanes.h"

#include <float.h>

SN_VECTORIZED void sn_q_unit_lanes(sn_quat_lanes *lanes) {
    for (int lane = 0; lane < SN_LANES; lane++) {
        sn_quat q = sn_q_lane(lanes, lane);
        double length = sqrt(sn_q_dot(q, q));
        bool is_normal = (length >= DBL_MIN) & (length <= DBL_MAX);
        double x = q.x / length, y = q.y / length, z = q.z / length, w = q.w / length;
        sn_q_set_lane(lanes, lane, sn_q(is_normal ? x : 0, is_normal ? y : 0, is_normal ? z : 0, is_normal ? w : 1));
    }
}
