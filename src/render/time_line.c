#include "base/text.h"
#include "render/label.h"
#include "render/overview.h"
#include "render/palette.h"

#include <string.h>

/* In pixels. */
static const double SIDE_MARGIN = 22, TOP_MARGIN = 40, RULER_HEIGHT = 26, EVENT_ROW_HEIGHT = 22;
static const double TICK_HEIGHT = 4, LEAST_TICK_GAP = 56, GUIDE_WIDTH = 0.6, CURVE_WIDTH = 1.5, EVENT_WIDTH = 4;

static const double LEAST_LIFT = 0.05; /* of the subject's size, so that noise is not blown up to fill the chart */

typedef struct chart {
    const sn_image *image;
    const sn_overview *overview;
    sn_ticks start, stop;
    double ruler_y, events_y, lifts_bottom;
} chart;

static double x_of(const chart *c, sn_ticks time) {
    return sn_lerp(SIDE_MARGIN, c->image->width - SIDE_MARGIN,
                   (double)(time - c->start) / (double)(c->stop - c->start));
}

static void paint_upright(const chart *c, sn_ticks time, double top, double bottom, double width, sn_rgb rgb) {
    double x = floor(x_of(c, time)) + 0.5;
    sn_paint_line(c->image, (sn_spot){x, top}, (sn_spot){x, bottom}, width, rgb);
}

static void paint_level(const chart *c, double y) {
    sn_paint_line(c->image, (sn_spot){SIDE_MARGIN, y}, (sn_spot){c->image->width - SIDE_MARGIN, y}, 1, SN_RGB_RULE);
}

static void paint_ruler(sn_arena *arena, const chart *c) {
    sn_rate rate = c->overview->subject->figure.scene->rate;
    double first = round(sn_ticks_to_frames(rate, c->start)), last = round(sn_ticks_to_frames(rate, c->stop));
    int64_t step = (int64_t)sn_round_step(fmax((last - first) * LEAST_TICK_GAP / c->image->width, 1));
    paint_level(c, c->ruler_y);
    for (int64_t frame = (int64_t)ceil(first / (double)step) * step; frame <= (int64_t)last; frame += step) {
        sn_ticks time = sn_frame_to_ticks(rate, frame);
        paint_upright(c, time, c->ruler_y, c->ruler_y + TICK_HEIGHT, 1, SN_RGB_QUIET_TEXT);
        sn_paint_label(c->image, (sn_spot){x_of(c, time), c->ruler_y + 2 * TICK_HEIGHT + SN_PANEL_TEXT_HEIGHT},
                       sn_text_format(arena, "%lld", (long long)frame),
                       (sn_label_style){SN_PANEL_TEXT_HEIGHT, SN_RGB_QUIET_TEXT, SN_ALIGN_CENTER});
    }
    for (int i = 0; i < c->overview->shown.count; i++) {
        sn_ticks time = c->overview->shown.items[i].time;
        paint_upright(c, time, TOP_MARGIN, c->ruler_y, GUIDE_WIDTH, SN_RGB_RULE);
        paint_upright(c, time, c->ruler_y, c->ruler_y, SN_FRAME_DOT_WIDTH, SN_RGB_TEXT);
    }
}

/* A foot's height above the floor, or with SN_NONE that of the lowest joint. */
static double lift_at(const sn_overview *overview, int waypoint, int leg) {
    const sn_waypoint *at = &overview->trail.items[waypoint];
    return (leg == SN_NONE ? at->lowest : at->soles[leg]) - overview->floor_height;
}

static void paint_lifts(const chart *c, const int *legs, int leg_count, double top, double bottom) {
    const sn_overview *overview = c->overview;
    double lowest = 0, highest = LEAST_LIFT * overview->subject->size;
    for (int i = 0; i < overview->trail.count; i++)
        for (int k = 0; k < leg_count; k++) {
            lowest = fmin(lowest, lift_at(overview, i, legs[k]));
            highest = fmax(highest, lift_at(overview, i, legs[k]));
        }
    double scale = (bottom - top) / (highest - lowest), floor_y = bottom + lowest * scale;
    paint_level(c, floor_y);
    for (int k = 0; k < leg_count; k++) {
        sn_spot last = {0};
        for (int i = 0; i < overview->trail.count; i++) {
            sn_spot spot = {x_of(c, overview->trail.items[i].time), floor_y - lift_at(overview, i, legs[k]) * scale};
            if (i > 0)
                sn_paint_line(c->image, last, spot, CURVE_WIDTH,
                              sn_side_rgb(legs[k] == SN_NONE ? SN_NONE : legs[k] % 2));
            last = spot;
        }
    }
}

/* A footstep is a bar, and any other event a dot. */
static void paint_events(const chart *c) {
    const sn_figure *figure = &c->overview->subject->figure;
    for (int i = 0; i < figure->take->events.count; i++) {
        const sn_event *event = &figure->take->events.items[i];
        if (event->is_deleted || event->time < c->start || event->time > c->stop) continue;
        double half_height = sn_event_is_footstep(event) ? EVENT_WIDTH : 0;
        double y = c->events_y + EVENT_WIDTH * (!!strstr(event->name, "RearFoot") - !!strstr(event->name, "FrontFoot"));
        paint_upright(c, event->time, y - half_height, y + half_height, EVENT_WIDTH,
                      sn_side_rgb(sn_event_side(event, figure)));
    }
}

static void paint_legend(const sn_image *image, bool has_feet, bool has_front, bool has_events) {
    const struct {
        bool applies;
        sn_rgb rgb;
        const char *text;
    } words[] = {{true, SN_RGB_QUIET_TEXT, "Height of the "},
                 {!has_feet, SN_RGB_NO_SIDE, "lowest joint"},
                 {has_feet, SN_RGB_LEFT, "left"},
                 {has_feet, SN_RGB_QUIET_TEXT, " and "},
                 {has_feet, SN_RGB_RIGHT, "right"},
                 {has_feet, SN_RGB_QUIET_TEXT, " foot"},
                 {has_front, SN_RGB_QUIET_TEXT, ", front above rear"},
                 {has_events, SN_RGB_QUIET_TEXT, ", with footsteps (bars) and other events (dots)"}};
    sn_spot pen = SN_PANEL_CAPTION;
    for (int i = 0; i < SN_COUNT(words); i++)
        if (words[i].applies)
            pen.x += sn_paint_label(image, pen, words[i].text, (sn_label_style){SN_PANEL_TEXT_HEIGHT, words[i].rgb});
}

void sn_paint_time_line(sn_arena *arena, const sn_image *image, const sn_overview *overview) {
    const sn_figure *figure = &overview->subject->figure;
    chart c = {.image = image,
               .overview = overview,
               .start = overview->trail.items[0].time,
               .stop = SN_LAST(overview->trail)->time,
               .ruler_y = image->height - RULER_HEIGHT - 0.5};
    c.events_y = c.ruler_y - EVENT_ROW_HEIGHT / 2;
    c.lifts_bottom = c.ruler_y - EVENT_ROW_HEIGHT;
    paint_ruler(arena, &c);
    bool has_front = figure->character && figure->character->joints.body == SN_ANIMAL &&
                     figure->character->joints.arms[SN_LEFT].end != SN_NONE;
    double split = has_front ? (TOP_MARGIN + c.lifts_bottom) / 2 : TOP_MARGIN;
    if (has_front) paint_lifts(&c, (int[]){2 + SN_LEFT, 2 + SN_RIGHT}, 2, TOP_MARGIN, split - TICK_HEIGHT);
    if (figure->character)
        paint_lifts(&c, (int[]){SN_LEFT, SN_RIGHT}, 2, split, c.lifts_bottom);
    else
        paint_lifts(&c, (int[]){SN_NONE}, 1, split, c.lifts_bottom);
    paint_events(&c);
    paint_legend(image, figure->character != NULL, has_front, figure->take->events.count > 0);
}
