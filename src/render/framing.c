#include "render/framing.h"

const char *const sn_angle_names[] = {"three-quarter", "front", "side", "back", "top", NULL};

/* In degrees: round towards the character's left, and up. */
static const struct {
    double turn, pitch;
} ANGLES[] = {[SN_ANGLE_THREE_QUARTER] = {42, 15},
              [SN_ANGLE_FRONT] = {0, 7},
              [SN_ANGLE_SIDE] = {90, 7},
              [SN_ANGLE_BACK] = {180, 7},
              [SN_ANGLE_TOP] = {180, 90}};

static const double FOCAL_LENGTH = 2.4;      /* picture heights: a long lens, which distorts little */
static const double PORTRAIT = 0.75;         /* width over height */
static const double FILLED = 0.87;           /* of the picture's height or width */
static const double PORTRAIT_SHRINK = 1.15;  /* how much smaller a subject may get for a portrait's sake */
static const double STEADYING_SECONDS = 0.5; /* each way: about a stride in all, so that the hips' swing cancels */
static const double CLIMBING = 1.6;          /* sizes above the floor, past which the camera rises too */
static const double CLOSEST_RADIUS = 0.14;   /* of the size */
static const double CLOSE_UP_MARGIN = 1.15;
static const double NEAR_SHARE = 0.05;              /* of the distance */
static const double REACH = 0.8, CLOSE_REACH = 1.5; /* picture heights, at the target */

static sn_vec3 steady_heading(sn_figure *figure, sn_ticks time) {
    enum { STEPS_EACH_WAY = 4 };
    sn_vec3 sum = sn_v3(0, 0, 0);
    for (int step = -STEPS_EACH_WAY; figure->character && step <= STEPS_EACH_WAY; step++) {
        sn_ticks moment = time + sn_seconds_to_ticks(STEADYING_SECONDS * step / STEPS_EACH_WAY);
        sn_figure_pose(figure, figure->take ? SN_MAX(figure->take->start, SN_MIN(moment, figure->take->stop)) : time);
        sum = sn_v3_add(sum, sn_figure_heading(figure));
    }
    return sn_v3_length(sum) > 0 ? sn_v3_unit(sum) : sn_v3(0, 0, 1);
}

sn_view sn_view_at_angle(sn_vec3 heading, sn_angle angle, bool from_right) {
    sn_quat turn = sn_q_axis_angle(sn_v3(0, from_right ? -1 : 1, 0), ANGLES[angle].turn * SN_RADIANS);
    return sn_view_facing(sn_q_rotate(turn, heading), ANGLES[angle].pitch * SN_RADIANS);
}

static sn_view aim(sn_figure *figure, sn_ticks time, const sn_framing *framing) {
    /* A limb on the right is seen from the right, or the body would hide it. */
    bool from_right = framing->focus != SN_NONE && sn_figure_side(figure, framing->focus) == SN_RIGHT;
    return sn_view_at_angle(steady_heading(figure, time), framing->angle, from_right);
}

/* One point, as far above the middle of the joint and all below it as the picture must reach. */
static sn_outline close_outline(sn_arena *arena, const sn_subject *subject, int joint, const sn_view *view) {
    const sn_figure *figure = &subject->figure;
    sn_outline outline = {.bounds = sn_bounds_empty()};
    for (int i = 0; i < figure->tree.size[joint]; i++)
        sn_bounds_add(&outline.bounds, figure->world[figure->tree.order[figure->tree.place[joint] + i]].origin);
    double radius = CLOSE_UP_MARGIN * sn_v3_length(sn_bounds_size(&outline.bounds)) / 2;
    radius = fmax(radius, CLOSEST_RADIUS * subject->size);
    SN_PUSH(arena, outline.points, sn_v3_add_scaled(sn_bounds_center(&outline.bounds), view->up, radius));
    return outline;
}

/* Gives all shots one height above the floor, so that a jump or a crouch shows, unless the subject climbs away. */
static void level_targets(sn_shot *shots, const sn_outline *outlines, int count, double floor_height, double size) {
    double top = floor_height;
    for (int i = 0; i < count; i++)
        top = fmax(top, outlines[i].bounds.high.y);
    if (top - floor_height > CLIMBING * size) return;
    for (int i = 0; i < count; i++)
        shots[i].target.y = (floor_height + top) / 2;
}

/* How far the eye must be from the targets for every point to fit a picture of that shape. */
static double fitting_distance(const sn_shot *shots, const sn_outline *outlines, int count, double aspect) {
    double distance = 0, slope = FILLED / (2 * FOCAL_LENGTH);
    for (int i = 0; i < count; i++) {
        sn_view at_target = shots[i].view;
        at_target.eye = shots[i].target;
        for (int k = 0; k < outlines[i].points.count; k++) {
            sn_vec3 local = sn_view_local(&at_target, outlines[i].points.items[k]);
            double needed = fmax(fabs(local.x) / aspect, fabs(local.y)) / slope - local.z;
            if (isfinite(needed)) distance = fmax(distance, needed);
        }
    }
    return distance;
}

sn_shot *sn_frame_subject(sn_arena *arena, sn_subject *subject, sn_frames frames, const sn_framing *framing) {
    sn_shot *shots = SN_ARRAY(arena, sn_shot, frames.count);
    sn_arena *scratch = sn_arena_child(arena);
    sn_outline *outlines = SN_ARRAY(scratch, sn_outline, frames.count);
    bool is_close = framing->focus != SN_NONE;
    for (int i = 0; i < frames.count; i++) {
        shots[i].view = aim(&subject->figure, frames.times[framing->holds_direction ? 0 : i], framing);
        sn_figure_pose(&subject->figure, frames.times[i]);
        outlines[i] = is_close ? close_outline(scratch, subject, framing->focus, &shots[i].view)
                               : sn_subject_outline(scratch, subject);
        shots[i].target = sn_bounds_center(&outlines[i].bounds);
    }
    if (!is_close) level_targets(shots, outlines, frames.count, framing->floor_height, subject->size);

    double square = fitting_distance(shots, outlines, frames.count, 1);
    double portrait = fitting_distance(shots, outlines, frames.count, PORTRAIT);
    bool is_portrait = !is_close && portrait < PORTRAIT_SHRINK * square;
    double least_height = subject->size * (is_close ? 2 * CLOSEST_RADIUS : 1);
    double distance = fmax(is_portrait ? portrait : square, least_height * FOCAL_LENGTH);
    for (int i = 0; i < frames.count; i++) {
        sn_view *view = &shots[i].view;
        view->eye = sn_v3_add_scaled(shots[i].target, view->forward, -distance);
        view->width = is_portrait ? (int)(framing->height * PORTRAIT) : framing->height;
        view->height = framing->height;
        view->focal_length = FOCAL_LENGTH * framing->height;
        view->near_plane = NEAR_SHARE * distance;
        shots[i].reach = distance / FOCAL_LENGTH * (is_close ? CLOSE_REACH : REACH);
    }
    sn_arena_free(scratch);
    return shots;
}
