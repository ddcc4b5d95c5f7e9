#include "render/playblast/follow.h"

#include "solve/signal.h"

static const double FOCAL_LENGTH = 2; /* picture heights: about 40 mm on a 36 mm film */
static const double FILLED = 0.94;
static const double GLIDE_SECONDS = 0.4, RISE_SECONDS = 1, PULL_BACK_SECONDS = 1.5;
static const double NEAR_SHARE = 0.02; /* of the distance */
static const double REACH = 1.3;       /* picture heights, at the target */

/* It is asked to move as the action does on average nearby, so it keeps up at the ends too. */
static double *glide(sn_arena *arena, const double *values, int count, double frames) {
    double *steps = SN_ARRAY(arena, double, count), *stiffness = SN_ARRAY(arena, double, count);
    for (int i = 0; i < count; i++) {
        int to = SN_MAX(i, SN_MIN(1, count - 1));
        steps[i] = values[to] - values[SN_MAX(to - 1, 0)];
        stiffness[i] = frames * frames;
    }
    steps = sn_signal_fit(arena, &(sn_signal_wishes){count, steps, .stiffness = stiffness});
    return sn_signal_fit(arena, &(sn_signal_wishes){count, values, .steps = steps, .stiffness = stiffness});
}

/* The floor stays in the picture while the action is near it, so that a jump shows as one. */
static sn_bounds with_floor(const sn_action *action, sn_bounds box) {
    double above = box.low.y - action->floor_height;
    if (above > 0) box.low.y -= above * (1 - sn_smoothstep(action->stature / 2, 2 * action->stature, above));
    return box;
}

static double fitting_distance(const sn_shot *shot, const sn_bounds *box) {
    sn_view at_target = shot->view;
    at_target.eye = shot->target;
    double distance = 0, aspect = (double)at_target.width / at_target.height, slope = FILLED / (2 * FOCAL_LENGTH);
    for (int corner = 0; corner < 8; corner++) {
        sn_vec3 point;
        for (int axis = 0; axis < 3; axis++)
            point.at[axis] = corner >> axis & 1 ? box->high.at[axis] : box->low.at[axis];
        sn_vec3 local = sn_view_local(&at_target, point);
        distance = fmax(distance, fmax(fabs(local.x) / aspect, fabs(local.y)) / slope - local.z);
    }
    return distance;
}

sn_shot *sn_follow_action(sn_arena *arena, const sn_action *action, sn_angle angle, int width, int height) {
    int count = action->count;
    sn_shot *shots = SN_ARRAY(arena, sn_shot, count);
    sn_arena *scratch = sn_arena_child(arena);
    sn_bounds *boxes = SN_ARRAY(scratch, sn_bounds, count);
    double *values = SN_ARRAY(scratch, double, count);
    sn_view view = sn_view_at_angle(action->heading, angle, false);
    view.width = width;
    view.height = height;
    view.focal_length = FOCAL_LENGTH * height;
    for (int i = 0; i < count; i++) {
        boxes[i] = with_floor(action, action->boxes[i]);
        shots[i].view = view;
    }
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < count; i++)
            values[i] = sn_bounds_center(&boxes[i]).at[axis];
        const double *path = glide(scratch, values, count, action->fps * (axis == 1 ? RISE_SECONDS : GLIDE_SECONDS));
        for (int i = 0; i < count; i++)
            shots[i].target.at[axis] = path[i];
    }
    for (int i = 0; i < count; i++)
        values[i] = fmax(fitting_distance(&shots[i], &boxes[i]), action->stature * FOCAL_LENGTH);
    const double *distances =
        sn_signal_envelope(scratch, values, count, (int)fmin(ceil(PULL_BACK_SECONDS * action->fps), count));
    for (int i = 0; i < count; i++) {
        shots[i].view.eye = sn_v3_add_scaled(shots[i].target, view.forward, -distances[i]);
        shots[i].view.near_plane = NEAR_SHARE * distances[i];
        shots[i].reach = REACH * distances[i] / FOCAL_LENGTH;
    }
    sn_arena_free(scratch);
    return shots;
}
