#include "rig/language/compiler.h"

#include "geom/nurbs.h"
#include "rig/kernels.h"

#include <string.h>

enum { USUAL_DEGREE = 3, LENGTH_STEPS_PER_POINT = 4, HEADER_SIZE = SN_SLOTS_OF(sn_spline_header) };

static const double LEAST_WEIGHT = 1e-6, MOST_WEIGHT = 1e6;

/* Too few points for a degree lower it, so that a count can be a parameter. */
static int degree_for(sn_compiler *c, sn_place place, sn_value given, int count) {
    int degree = given.type == SN_VALUE_NONE ? USUAL_DEGREE : sn_known_whole(c, place, given);
    if (degree < 1 || degree > SN_MAX_DEGREE) sn_refuse(c, place, "a degree is from 1 to %d", SN_MAX_DEGREE);
    if (count < 2) sn_refuse(c, place, "it needs at least two points each way");
    return SN_MIN(degree, count - 1);
}

static const double *known_weights(sn_compiler *c, sn_place place, sn_value given, int count) {
    if (given.type == SN_VALUE_NONE) return NULL;
    sn_bindings items = sn_known_list(c, place, given);
    if (items.count != count) sn_refuse(c, place, "there are %d weights for %d points", items.count, count);
    double *weights = SN_ARRAY(c->scratch, double, count);
    for (int i = 0; i < count && !c->has_failed; i++) {
        weights[i] = sn_known_number(c, place, sn_force(c, items.items[i]));
        if (weights[i] < LEAST_WEIGHT || weights[i] > MOST_WEIGHT)
            sn_refuse(c, place, "a weight is from a millionth to a million");
    }
    return weights;
}

/* `start` is the header and the knots. */
static sn_value make_spline(sn_compiler *c, sn_place place, sn_value_type type, const double *start, int start_size,
                            sn_bindings points, const double *weights) {
    int size = start_size + SN_NURBS_POINT_SIZE * points.count;
    if (!sn_spend(c, place, size)) return SN_FAILED;
    sn_value made = {type, true, sn_add_slots(c, size), .spline = SN_NEW(c->scratch, sn_spline)};
    *made.spline = (sn_spline){size, {0}, weights, SN_NONE};
    memcpy(c->slots.items + made.slot, start, (size_t)start_size * sizeof(double));
    for (int i = 0; i < points.count && !c->has_failed; i++) {
        sn_value operands[] = {sn_convert(c, place, sn_force(c, points.items[i]), SN_VALUE_VECTOR),
                               sn_constant_number(c, weights ? weights[i] : 1)};
        int out = made.slot + start_size + SN_NURBS_POINT_SIZE * i;
        sn_emit(c, sn_instruction_for(sn_run_weighted_point, out, SN_NURBS_POINT_SIZE, operands, 2),
                operands[0].is_constant);
        made.is_constant &= operands[0].is_constant;
        SN_PUSH(c->scratch, made.spline->points, sn_bind_value(c, NULL, place, operands[0]));
    }
    return made;
}

static sn_value with_knots(sn_compiler *c, sn_place place, sn_nurbs_axis u, sn_nurbs_axis v, bool is_bezier,
                           sn_bindings points, sn_value weights) {
    if (c->has_failed) return SN_FAILED;
    int u_knots = sn_nurbs_knot_count(u.count, u.degree),
        size = HEADER_SIZE + u_knots + sn_nurbs_knot_count(v.count, v.degree);
    double *start = SN_ARRAY(c->scratch, double, size);
    *(sn_spline_header *)start = (sn_spline_header){u.count, u.degree, v.count, v.degree};
    (is_bezier ? sn_nurbs_bezier_knots : sn_nurbs_even_knots)(u.count, u.degree, start + HEADER_SIZE);
    sn_nurbs_even_knots(v.count, v.degree, start + HEADER_SIZE + u_knots);
    return make_spline(c, place, v.degree ? SN_VALUE_SURFACE : SN_VALUE_CURVE, start, size, points,
                       known_weights(c, place, weights, points.count));
}

sn_value sn_make_curve(sn_compiler *c, sn_place place, const sn_value *arguments) {
    sn_bindings points = sn_known_list(c, place, arguments[0]);
    sn_nurbs_axis u = {points.count, degree_for(c, place, arguments[1], points.count)};
    return with_knots(c, place, u, (sn_nurbs_axis){1, 0}, false, points, arguments[2]);
}

sn_value sn_make_bezier(sn_compiler *c, sn_place place, const sn_value *arguments) {
    sn_bindings points = sn_known_list(c, place, arguments[0]);
    if (points.count <= USUAL_DEGREE || points.count % USUAL_DEGREE != 1)
        return sn_refuse(c, place, "a Bezier curve has 4, 7, 10 or so points, with two handles between anchors, not %d",
                         points.count);
    return with_knots(c, place, (sn_nurbs_axis){points.count, USUAL_DEGREE}, (sn_nurbs_axis){1, 0}, true, points,
                      (sn_value){SN_VALUE_NONE});
}

sn_value sn_make_surface(sn_compiler *c, sn_place place, const sn_value *arguments) {
    sn_bindings rows = sn_known_list(c, place, arguments[0]), points = {0};
    int width = 0;
    for (int i = 0; i < rows.count && !c->has_failed; i++) {
        sn_bindings row = sn_known_list(c, place, sn_force(c, rows.items[i]));
        if (i > 0 && row.count != width)
            sn_refuse(c, place, "row %d has %d points, and the first has %d", i, row.count, width);
        width = row.count;
        for (int k = 0; k < width && sn_spend(c, place, 1); k++)
            SN_PUSH(c->scratch, points, row.items[k]);
    }
    sn_nurbs_axis u = {rows.count, degree_for(c, place, arguments[1], rows.count)},
                  v = {width, degree_for(c, place, arguments[2], width)};
    return with_knots(c, place, u, v, false, points, arguments[3]);
}

sn_value sn_reshape(sn_compiler *c, sn_place place, const sn_value *arguments) {
    sn_value shape =
        arguments[0].type == SN_VALUE_SURFACE ? arguments[0] : sn_convert(c, place, arguments[0], SN_VALUE_CURVE);
    sn_bindings points = sn_known_list(c, place, arguments[1]);
    if (c->has_failed) return SN_FAILED;
    if (points.count != shape.spline->points.count)
        return sn_refuse(c, place, "it has %d points, not %d", shape.spline->points.count, points.count);
    int start_size = shape.spline->size - SN_NURBS_POINT_SIZE * points.count;
    return make_spline(c, place, shape.type, c->slots.items + shape.slot, start_size, points, shape.spline->weights);
}

static int length_steps(sn_value curve) {
    return LENGTH_STEPS_PER_POINT * curve.spline->points.count;
}

/* All that ask one curve for lengths share its table. */
static int length_table(sn_compiler *c, sn_value curve) {
    int size = length_steps(curve) + 1;
    if (curve.spline->lengths != SN_NONE) return curve.spline->lengths;
    const sn_value operands[] = {curve, sn_constant_number(c, length_steps(curve))};
    curve.spline->lengths = sn_add_slots(c, size);
    sn_emit(c, sn_instruction_for(sn_run_lengths, curve.spline->lengths, size, operands, 2), curve.is_constant);
    return curve.spline->lengths;
}

sn_value sn_curve_length(sn_compiler *c, sn_place place, const sn_value *arguments) {
    sn_value curve = arguments[0];
    if (curve.type != SN_VALUE_CURVE) return SN_APPLY(c, place, "length", curve);
    return (sn_value){SN_VALUE_NUMBER, curve.is_constant, length_table(c, curve) + length_steps(curve)};
}

sn_value sn_curve_along(sn_compiler *c, sn_place place, const sn_value *arguments) {
    sn_value curve = sn_convert(c, place, arguments[0], SN_VALUE_CURVE),
             share = sn_convert(c, place, arguments[1], SN_VALUE_NUMBER);
    if (curve.type != SN_VALUE_CURVE || c->has_failed) return SN_FAILED;
    const sn_value operands[] = {
        {SN_VALUE_NUMBER, .slot = length_table(c, curve)}, sn_constant_number(c, length_steps(curve)), share};
    sn_value found = {SN_VALUE_NUMBER, curve.is_constant && share.is_constant, sn_add_slots(c, 1)};
    sn_emitted emitted = sn_instruction_for(sn_run_along, found.slot, 1, operands, SN_COUNT(operands));
    emitted.in_sizes[0] = length_steps(curve) + 1;
    sn_emit(c, emitted, found.is_constant);
    return found;
}
