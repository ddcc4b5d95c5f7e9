#include "render/trail.h"

enum { MOST_WAYPOINTS = 1200 };

static const double PLAINLY_OFF_FLOOR = 0.2; /* of the subject's size */

sn_waypoint sn_waypoint_at(sn_subject *subject, sn_ticks time) {
    sn_figure *figure = &subject->figure;
    sn_figure_pose(figure, time);
    sn_bounds joints = sn_subject_joint_bounds(subject);
    sn_waypoint waypoint = {.time = time,
                            .center = sn_bounds_center(&joints),
                            .heading = sn_figure_heading(figure),
                            .lowest = joints.low.y};
    if (!figure->character) return waypoint;
    waypoint.center = figure->world[figure->character->joints.hips].origin;
    for (int leg = 0; leg < SN_MIN(figure->character->legs.count, SN_CHARTED_LEGS); leg++) {
        sn_sole sole = sn_figure_sole(figure, &figure->character->legs.items[leg]);
        waypoint.soles[leg] = fmin(sole.heel.y, sole.ball.y);
        waypoint.lowest = fmin(waypoint.lowest, waypoint.soles[leg]);
    }
    return waypoint;
}

sn_trail sn_trail_of(sn_arena *arena, sn_subject *subject, sn_ticks start, sn_ticks stop) {
    double frames = round(sn_ticks_to_frames(subject->figure.scene->rate, stop - start));
    int gaps = (int)sn_clamp(frames, 0, MOST_WAYPOINTS - 1);
    sn_trail trail = {0};
    for (int i = 0; i < gaps; i++)
        SN_PUSH(arena, trail, sn_waypoint_at(subject, start + (stop - start) / gaps * i));
    SN_PUSH(arena, trail, sn_waypoint_at(subject, stop));
    return trail;
}

double sn_floor_height(sn_arena *arena, sn_subject *subject) {
    const sn_take *take = subject->figure.take;
    double leeway = PLAINLY_OFF_FLOOR * subject->size;
    sn_arena *scratch = sn_arena_child(arena);
    sn_trail trail = sn_trail_of(scratch, subject, take ? take->start : 0, take ? take->stop : 0);
    const sn_waypoint *lowest = trail.items;
    int grounded = 0;
    for (int i = 0; i < trail.count; i++) {
        if (trail.items[i].lowest < lowest->lowest) lowest = &trail.items[i];
        grounded += fabs(trail.items[i].lowest) <= leeway;
    }
    sn_figure_pose(&subject->figure, lowest->time);
    double height = sn_subject_outline(scratch, subject).bounds.low.y;
    sn_arena_free(scratch);

    /* A few stray frames, such as a calibration pose at the origin, do not take the floor with them. Without joints,
     * waypoints say nothing of how low the meshes reach. */
    bool mostly_grounded = subject->bones.count > 0 && 2 * grounded > trail.count;
    return mostly_grounded || fabs(height) <= leeway ? 0 : height;
}

double sn_round_step(double least) {
    double power = sn_pow(10, floor(sn_log10(least))), leading = least / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}
