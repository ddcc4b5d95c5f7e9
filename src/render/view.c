#include "render/view.h"

sn_view sn_view_facing(sn_vec3 heading, double pitch) {
    sn_view view = {.right = sn_v3_cross(sn_v3(0, 1, 0), heading)};
    view.forward = sn_v3_add_scaled(sn_v3(0, -sn_sin(pitch), 0), heading, -sn_cos(pitch));
    view.up = sn_v3_cross(view.right, view.forward);
    return view;
}

/* Always worked out from the seen end, so that both triangles on an edge get the same point. */
static sn_vec3 near_crossing(const sn_view *view, sn_vec3 seen, sn_vec3 unseen) {
    return sn_v3_lerp(seen, unseen, (seen.z - view->near_plane) / (seen.z - unseen.z));
}

int sn_view_clip(const sn_view *view, const sn_vec3 corners[3], sn_vec3 kept[4]) {
    sn_vec3 local[3];
    for (int i = 0; i < 3; i++)
        local[i] = sn_view_local(view, corners[i]);
    int count = 0;
    for (int i = 0; i < 3; i++) {
        sn_vec3 from = local[i], to = local[(i + 1) % 3];
        bool from_seen = from.z >= view->near_plane, to_seen = to.z >= view->near_plane;
        if (from_seen) kept[count++] = sn_view_project(view, from);
        if (from_seen != to_seen)
            kept[count++] =
                sn_view_project(view, from_seen ? near_crossing(view, from, to) : near_crossing(view, to, from));
    }
    return count;
}
