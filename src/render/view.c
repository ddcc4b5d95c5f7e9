#include "render/view.h"

sn_view sn_view_facing(sn_vec3 heading, double pitch) {
    sn_view view = {.right = sn_v3_cross(sn_v3(0, 1, 0), heading)};
    view.forward = sn_v3_add_scaled(sn_v3(0, -sin(pitch), 0), heading, -cos(pitch));
    view.up = sn_v3_cross(view.right, view.forward);
    return view;
}
