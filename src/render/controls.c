#include "render/controls.h"

#include "base/text.h"

static const double WIRE_RADIUS = 0.0022; /* of the figure's size */

typedef struct pen {
    sn_arena *arena;
    sn_affine place; /* from a shape that reaches 1 from its centre, with Y as its axis */
    sn_line_ends *out;
} pen;

static void draw_line(const pen *with, sn_vec3 from, sn_vec3 to) {
    SN_PUSH(with->arena, *with->out, sn_affine_point(&with->place, from));
    SN_PUSH(with->arena, *with->out, sn_affine_point(&with->place, to));
}

static sn_vec3 about_axis(int axis, double height, double first, double second) {
    sn_vec3 point;
    point.at[axis] = height;
    point.at[(axis + 1) % 3] = first;
    point.at[(axis + 2) % 3] = second;
    return point;
}

static void draw_polygon(const pen *with, int axis, int corners) {
    double step = 2 * SN_PI / corners;
    for (int i = 0; i < corners; i++)
        draw_line(with, about_axis(axis, 0, sn_cos(i * step), sn_sin(i * step)),
                  about_axis(axis, 0, sn_cos((i + 1) * step), sn_sin((i + 1) * step)));
}

static void draw_shape(const pen *with, const char *shape) {
    enum { ROUND = 24 };
    static const double BARB = 0.3;
    if (sn_text_equal(shape, "ring")) draw_polygon(with, 1, ROUND);
    if (sn_text_equal(shape, "arrow")) draw_line(with, sn_v3(0, 0, 0), sn_v3(0, 1, 0));
    for (int i = 0; i < 4 && sn_text_equal(shape, "arrow"); i++)
        draw_line(with, sn_v3(0, 1, 0),
                  about_axis(1, 1 - BARB, BARB * sn_cos(i * SN_PI / 2), BARB * sn_sin(i * SN_PI / 2)));
    for (int axis = 0; axis < 3; axis++) {
        if (sn_text_equal(shape, "sphere")) draw_polygon(with, axis, ROUND);
        if (sn_text_equal(shape, "diamond")) draw_polygon(with, axis, 4);
        if (sn_text_equal(shape, "cross")) draw_line(with, about_axis(axis, -1, 0, 0), about_axis(axis, 1, 0, 0));
        for (int edge = 0; edge < 4 && sn_text_equal(shape, "box"); edge++) {
            double first = edge % 2 ? 1 : -1, second = edge < 2 ? 1 : -1;
            draw_line(with, about_axis(axis, -1, first, second), about_axis(axis, 1, first, second));
        }
    }
}

sn_line_ends sn_control_lines(sn_arena *arena, const sn_puppet *puppet, int control) {
    const sn_rig_node *node = &puppet->rig->nodes.items[control];
    sn_affine shape = sn_affine_from_trs(&(sn_trs){.rotation = sn_q_between(sn_v3(0, 1, 0), node->axis),
                                                   .scale = sn_v3(node->size, node->size, node->size)});
    sn_line_ends ends = {0};
    draw_shape(&(pen){arena, sn_affine_mul(&puppet->to_scene, &shape), &ends}, node->shape);
    return ends;
}

bool *sn_controls_switched_off(sn_arena *arena, const sn_puppet *puppet, const sn_figure *figure) {
    bool *is_off = SN_ARRAY(arena, bool, puppet->rig->nodes.count);
    for (int i = 0; i < puppet->rig->attributes.count; i++) {
        const sn_rig_attribute *attribute = &puppet->rig->attributes.items[i];
        double value = sn_sampler_value(figure->sampler, figure->time, puppet->parts[attribute->node].node,
                                        SN_CHANNEL_PROPERTY, puppet->properties[i])
                           .x;
        const sn_int_list *idle = &attribute->matches[value <= 0];
        for (int k = 0; k < idle->count && (value <= 0 || value >= 1); k++)
            is_off[idle->items[k]] = true;
    }
    return is_off;
}

void sn_controls_add_facets(sn_arena *arena, const sn_troupe *troupe, const sn_figure *figure, double size,
                            sn_facets *out) {
    static const double GLOW = 0.6; /* so that a thin wire keeps its colour in the shade */
    for (int p = 0; p < troupe->count; p++) {
        const sn_puppet *puppet = &troupe->items[p];
        const bool *is_off = sn_controls_switched_off(arena, puppet, figure);
        for (int i = 0; i < puppet->rig->nodes.count; i++) {
            const sn_rig_node *node = &puppet->rig->nodes.items[i];
            if (node->kind == SN_RIG_JOINT || is_off[i]) continue;
            sn_vec3 color = sn_color_to_linear(node->color);
            sn_finish *finish = SN_NEW(arena, sn_finish);
            *finish = (sn_finish){sn_v3_scale(color, 1 - GLOW), sn_v3_scale(color, GLOW)};
            const sn_affine *world = &figure->world[puppet->parts[i].node];
            sn_line_ends ends = sn_control_lines(arena, puppet, i);
            for (int k = 0; k < ends.count; k += 2)
                sn_add_wire(arena, sn_affine_point(world, ends.items[k]), sn_affine_point(world, ends.items[k + 1]),
                            fmin(WIRE_RADIUS * size, fabs(node->size) / 6), finish, out);
        }
    }
}
