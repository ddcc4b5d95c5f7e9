#include "render/footprints.h"

#include "base/text.h"
#include "render/palette.h"

#include <string.h>

static const double FOOT_PER_SIZE = 0.15, FOOT_PER_LEG = 0.3, PAW_PER_LEG = 0.18; /* a foot's usual length */
static const double BALL_AT = 0.72, ANKLE_AT = 0.22;                              /* of the way from heel to toe */

bool sn_event_is_footstep(const sn_event *event) {
    return sn_text_ends_with_folded(event->name, "Footstep");
}

int sn_event_side(const sn_event *event, const sn_figure *figure) {
    int named = sn_side_named(event->name);
    return named != SN_NONE || event->node == SN_NONE ? named : sn_figure_side(figure, event->node);
}

/* Lays the foot flat along `forward`, about the point that is `share` of the way from its heel to its toe. */
static void lay_flat(sn_footprint *print, sn_vec3 point, double share, sn_vec3 forward, double length) {
    forward = sn_v3_unit(sn_v3(forward.x, 0, forward.z));
    if (sn_v3_is_zero(forward)) forward = sn_v3(0, 0, 1);
    print->heel = sn_v3_add_scaled(point, forward, -share * length);
    print->toe = sn_v3_add_scaled(print->heel, forward, length);
}

/* The leg that an event is named after; or else, on two legs, the one on its side. */
static const sn_leg *leg_of(const sn_event *event, int side, const sn_character *character) {
    const sn_leg *best = character->legs.count == 2 && side != SN_NONE ? &character->legs.items[side] : NULL;
    for (const sn_leg *leg = character->legs.items; leg && leg < character->legs.items + character->legs.count; leg++)
        if (sn_text_starts_with(event->name, leg->name) && sn_text_equal(event->name + strlen(leg->name), "Footstep"))
            best = leg;
    return best;
}

static void place_by_sole(sn_footprint *print, const sn_figure *figure, const sn_leg *leg) {
    sn_sole sole = sn_figure_sole(figure, leg);
    if (figure->character->joints.body == SN_ANIMAL) {
        lay_flat(print, sole.ball, BALL_AT, sn_figure_heading(figure), PAW_PER_LEG * leg->length);
        return;
    }
    double length = fmax(sn_v3_distance(sole.heel, sole.ball) / BALL_AT, FOOT_PER_LEG * leg->length);
    bool heel_first = sole.heel.y <= sole.ball.y;
    lay_flat(print, heel_first ? sole.heel : sole.ball, heel_first ? 0 : BALL_AT, sn_v3_sub(sole.ball, sole.heel),
             length);
}

static void place_by_joint(sn_footprint *print, const sn_figure *figure, int joint, double size) {
    int child = figure->tree.first_child[joint];
    sn_vec3 ankle = figure->world[joint].origin, toe = figure->world[child == SN_NONE ? joint : child].origin;
    lay_flat(print, ankle, ANKLE_AT, sn_v3_sub(toe, ankle), FOOT_PER_SIZE * size);
}

sn_footprints sn_footprints_of(sn_arena *arena, sn_figure *figure, sn_ticks stop, double size) {
    sn_footprints prints = {0};
    for (int i = 0; figure->take && i < figure->take->events.count; i++) {
        const sn_event *event = &figure->take->events.items[i];
        if (event->is_deleted || !sn_event_is_footstep(event) || event->time > stop) continue;
        sn_footprint print = {.time = event->time, .side = sn_event_side(event, figure)};
        const sn_leg *leg = figure->character ? leg_of(event, print.side, figure->character) : NULL;
        if (!leg && event->node == SN_NONE) continue;
        sn_figure_pose(figure, event->time);
        if (leg)
            place_by_sole(&print, figure, leg);
        else
            place_by_joint(&print, figure, event->node, size);
        SN_PUSH(arena, prints, print);
    }
    return prints;
}

void sn_footprint_add_facets(sn_arena *arena, const sn_footprint *print, double floor_height, sn_facets *out) {
    /* Cuts across the sole from heel to toe, in foot lengths: how far along, and out to each edge. */
    static const struct {
        double along, inner, outer;
    } cuts[] = {{0, 0.04, 0.04},    {0.03, 0.1, 0.1},   {0.1, 0.14, 0.14}, {0.22, 0.14, 0.15},
                {0.38, 0.08, 0.15}, {0.5, 0.11, 0.17},  {0.66, 0.2, 0.2},  {0.8, 0.21, 0.18},
                {0.91, 0.18, 0.11}, {0.98, 0.13, 0.02}, {1, 0.08, -0.04}};
    const sn_finish *finish = sn_side_finish(arena, print->side);
    sn_vec3 heel = sn_v3(print->heel.x, floor_height, print->heel.z), along = sn_v3_sub(print->toe, print->heel);
    sn_vec3 outwards = sn_v3_cross(sn_v3(0, print->side == SN_RIGHT ? -1 : 1, 0), along);
    sn_vec3 last_inner = heel, last_outer = heel;
    for (int i = 0; i < SN_COUNT(cuts); i++) {
        sn_vec3 middle = sn_v3_add_scaled(heel, along, cuts[i].along);
        sn_vec3 inner = sn_v3_add_scaled(middle, outwards, -cuts[i].inner);
        sn_vec3 outer = sn_v3_add_scaled(middle, outwards, cuts[i].outer);
        SN_PUSH(arena, *out, sn_flat_facet(last_inner, last_outer, outer, finish));
        SN_PUSH(arena, *out, sn_flat_facet(last_inner, outer, inner, finish));
        last_inner = inner;
        last_outer = outer;
    }
}
