/* The path that a body takes over the ground, without the sway of its hips. */
#pragma once

#include "base/arena.h"
#include "math/quat.h"

/* A body's pelvis at each frame, with Y up. */
typedef struct sn_pelvis_path {
    const sn_vec3 *positions;
    const sn_quat *turns; /* away from standing upright and facing +Z */
    int count;
    double step;       /* seconds between frames */
    double leg_length; /* in the unit of the positions */
    bool is_loop;      /* the last frame repeats the pose of the first, wherever it has got to */
} sn_pelvis_path;

typedef struct sn_root {
    sn_vec3 position; /* y is 0 */
    double heading;   /* radians about Y, from +Z towards +X; it counts whole turns */
} sn_root;

/* A root for each frame. It starts and ends right under the pelvis, except in two cases. In a loop, the pelvis is
 * placed alike on it at both ends, and its speed carries over the seam. Under a body that stays on the spot, it does
 * not move at all. */
sn_root *sn_find_root_path(sn_arena *arena, const sn_pelvis_path *pelvis);

static inline sn_quat sn_root_turn(const sn_root *root) {
    return sn_q_axis_angle(sn_v3(0, 1, 0), root->heading);
}
