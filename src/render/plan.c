#include "base/number.h"
#include "render/label.h"
#include "render/overview.h"
#include "render/palette.h"

static const double MARGIN = 16, CAPTION_ROOM = 18, LEAST_GRID_GAP = 28;   /* pixels */
static const double RULE_WIDTH = 0.5, PATH_WIDTH = 1.2, THINNEST_FOOT = 3; /* likewise */
static const double FOOT_WIDTH = 0.36, HEEL_WIDTH = 0.25;                  /* of its length */

/* Looks down on the floor, turned so that the clip travels to the right. */
typedef struct plan {
    const sn_image *image;
    sn_quat turn;
    sn_vec3 center; /* once turned */
    double scale;   /* pixels in a metre */
} plan;

static sn_spot spot_of(const plan *p, sn_vec3 point) {
    sn_vec3 offset = sn_v3_scale(sn_v3_sub(sn_q_rotate(p->turn, point), p->center), p->scale);
    return (sn_spot){p->image->width / 2.0 + offset.x, (p->image->height + CAPTION_ROOM) / 2 + offset.z};
}

/* By quarter turns only, which keeps the grid square to the panel. */
static sn_quat turn_to_right(const sn_trail *trail) {
    sn_vec3 farthest = sn_v3(0, 0, 0);
    for (int i = 1; i < trail->count; i++) {
        sn_vec3 way = sn_v3_reject(sn_v3_sub(trail->items[i].center, trail->items[0].center), sn_v3(0, 1, 0));
        if (sn_v3_length(way) > sn_v3_length(farthest)) farthest = way;
    }
    return sn_q_axis_angle(sn_v3(0, 1, 0), round(sn_atan2(farthest.z, farthest.x) / (SN_PI / 2)) * (SN_PI / 2));
}

static int first_footprint(const sn_overview *overview) {
    int first = 0;
    while (first < overview->footprints.count && overview->footprints.items[first].time < overview->trail.items[0].time)
        first++;
    return first;
}

static plan fit_plan(const sn_image *image, const sn_overview *overview) {
    plan p = {.image = image, .turn = turn_to_right(&overview->trail)};
    sn_bounds bounds = sn_bounds_empty();
    for (int i = 0; i < overview->trail.count; i++)
        sn_bounds_add(&bounds, sn_q_rotate(p.turn, overview->trail.items[i].center));
    for (int i = first_footprint(overview); i < overview->footprints.count; i++) {
        sn_bounds_add(&bounds, sn_q_rotate(p.turn, overview->footprints.items[i].heel));
        sn_bounds_add(&bounds, sn_q_rotate(p.turn, overview->footprints.items[i].toe));
    }
    sn_vec3 size = sn_bounds_size(&bounds);
    double least = overview->subject->size / 2;
    p.center = sn_bounds_center(&bounds);
    p.scale = fmin((image->width - 2 * MARGIN) / fmax(size.x, least),
                   (image->height - CAPTION_ROOM - 2 * MARGIN) / fmax(size.z, least));
    return p;
}

/* Returns the gap between lines, in metres. */
static double paint_grid(const plan *p) {
    const sn_image *image = p->image;
    double step = sn_round_step(LEAST_GRID_GAP / p->scale), gap = step * p->scale;
    sn_spot origin = spot_of(p, sn_v3(0, 0, 0));
    for (int line = -1; line * LEAST_GRID_GAP < SN_MAX(image->width, image->height) + gap; line++) {
        double x = floor(fmod(origin.x, gap) + line * gap) + 0.5, y = floor(fmod(origin.y, gap) + line * gap) + 0.5;
        sn_paint_line(image, (sn_spot){x, 0}, (sn_spot){x, image->height}, RULE_WIDTH, SN_RGB_RULE);
        sn_paint_line(image, (sn_spot){0, y}, (sn_spot){image->width, y}, RULE_WIDTH, SN_RGB_RULE);
    }
    return step;
}

/* A narrow heel and a wide forefoot, which shows the way it points at any size. */
static void paint_footprint(const plan *p, const sn_footprint *print) {
    double length = fmax(sn_v3_distance(print->heel, print->toe) * p->scale, THINNEST_FOOT / FOOT_WIDTH);
    sn_spot heel = spot_of(p, sn_v3_lerp(print->heel, print->toe, HEEL_WIDTH / 2));
    sn_spot arch = spot_of(p, sn_v3_lerp(print->heel, print->toe, 1 - FOOT_WIDTH));
    sn_spot toe = spot_of(p, sn_v3_lerp(print->heel, print->toe, 1 - FOOT_WIDTH / 2));
    sn_paint_line(p->image, heel, arch, length * HEEL_WIDTH, sn_side_rgb(print->side));
    sn_paint_line(p->image, arch, toe, length * FOOT_WIDTH, sn_side_rgb(print->side));
}

void sn_paint_plan(sn_arena *arena, const sn_image *image, const sn_overview *overview) {
    plan p = fit_plan(image, overview);
    double step = paint_grid(&p);
    for (int i = first_footprint(overview); i < overview->footprints.count; i++)
        paint_footprint(&p, &overview->footprints.items[i]);
    const sn_waypoint *trail = overview->trail.items;
    for (int i = 1; i < overview->trail.count; i++)
        sn_paint_line(image, spot_of(&p, trail[i - 1].center), spot_of(&p, trail[i].center), PATH_WIDTH,
                      SN_RGB_QUIET_TEXT);
    for (int i = 0; i < overview->shown.count; i++) {
        sn_spot spot = spot_of(&p, overview->shown.items[i].center);
        sn_paint_line(image, spot, spot, i == 0 ? 2 * SN_FRAME_DOT_WIDTH : SN_FRAME_DOT_WIDTH, SN_RGB_TEXT);
        if (i == 0) sn_paint_line(image, spot, spot, SN_FRAME_DOT_WIDTH, SN_RGB_PANEL); /* a ring marks the start */
    }
    sn_buffer caption = {.arena = arena};
    sn_buffer_add_text(&caption, "From above, ");
    sn_buffer_add_float(&caption, (float)step);
    sn_buffer_add_text(&caption, " m grid");
    sn_paint_label(image, SN_PANEL_CAPTION, sn_buffer_text(&caption),
                   (sn_label_style){SN_PANEL_TEXT_HEIGHT, SN_RGB_QUIET_TEXT});
}
