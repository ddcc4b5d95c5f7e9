#include "geom/nurbs.h"

/* The weights of the points from `first` on, and how they change with the parameter. */
typedef struct basis {
    int first;
    double values[SN_MAX_DEGREE + 1], slopes[SN_MAX_DEGREE + 1];
} basis;

void sn_nurbs_even_knots(int count, int degree, double *knots) {
    for (int i = 0; i < sn_nurbs_knot_count(count, degree); i++)
        knots[i] = sn_clamp((double)(i - degree) / (count - degree), 0, 1);
}

void sn_nurbs_bezier_knots(int count, int degree, double *knots) {
    int segments = (count - 1) / degree;
    for (int i = 0; i < sn_nurbs_knot_count(count, degree); i++) {
        int segment = i == 0 ? 0 : (i - 1) / degree;
        knots[i] = fmin((double)segment / segments, 1);
    }
}

/* The last index from `low` to `high` whose value is at most `wanted`. */
static int last_at_most(const double *rising, int low, int high, double wanted) {
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (rising[middle] <= wanted)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* The Cox-de Boor recurrence. A slope is made from the same terms as the last round of values. */
static basis basis_at(const sn_nurbs_axis *axis, double t) {
    t = t > 0 ? fmin(t, 1) : 0;
    int span = last_at_most(axis->knots, axis->degree, axis->count - 1, t);
    basis out = {.first = span - axis->degree, .values = {1}};
    for (int degree = 1; degree <= axis->degree; degree++) {
        double carried = 0, carried_slope = 0;
        for (int i = 0; i < degree; i++) {
            double left = axis->knots[span + 1 - degree + i], right = axis->knots[span + 1 + i];
            double term = out.values[i] / (right - left);
            out.values[i] = carried + (right - t) * term;
            out.slopes[i] = carried_slope - degree * term;
            carried = (t - left) * term;
            carried_slope = degree * term;
        }
        out.values[degree] = carried;
        out.slopes[degree] = carried_slope;
    }
    return out;
}

static sn_vec3 derivative(const double sum[SN_NURBS_POINT_SIZE], sn_vec3 position, double weight) {
    return sn_v3_scale(sn_v3_add_scaled(sn_v3(sum[0], sum[1], sum[2]), position, -sum[3]), 1 / weight);
}

sn_nurbs_sample sn_nurbs_at(const sn_nurbs *nurbs, double u, double v) {
    basis across_u = basis_at(&nurbs->u, u), across_v = basis_at(&nurbs->v, v);
    double sum[SN_NURBS_POINT_SIZE] = {0}, sum_u[SN_NURBS_POINT_SIZE] = {0}, sum_v[SN_NURBS_POINT_SIZE] = {0};
    for (int i = 0; i <= nurbs->u.degree; i++) {
        const double *point =
            nurbs->points + SN_NURBS_POINT_SIZE * ((across_u.first + i) * nurbs->v.count + across_v.first);
        double row[SN_NURBS_POINT_SIZE] = {0}, row_v[SN_NURBS_POINT_SIZE] = {0};
        for (int k = 0; k <= nurbs->v.degree; k++, point += SN_NURBS_POINT_SIZE) {
            for (int part = 0; part < SN_NURBS_POINT_SIZE; part++) {
                row[part] += across_v.values[k] * point[part];
                row_v[part] += across_v.slopes[k] * point[part];
            }
        }
        for (int part = 0; part < SN_NURBS_POINT_SIZE; part++) {
            sum[part] += across_u.values[i] * row[part];
            sum_u[part] += across_u.slopes[i] * row[part];
            sum_v[part] += across_u.values[i] * row_v[part];
        }
    }
    sn_vec3 position = sn_v3_scale(sn_v3(sum[0], sum[1], sum[2]), 1 / sum[3]);
    return (sn_nurbs_sample){position, derivative(sum_u, position, sum[3]), derivative(sum_v, position, sum[3])};
}

/* Simpson's rule would need a sample between; the chord and the two end speeds give the same order. */
void sn_nurbs_lengths(const sn_nurbs *curve, int steps, double *lengths) {
    sn_nurbs_sample last = sn_nurbs_at(curve, 0, 0);
    lengths[0] = 0;
    for (int step = 1; step <= steps; step++) {
        sn_nurbs_sample next = sn_nurbs_at(curve, (double)step / steps, 0);
        sn_vec3 chord = sn_v3_sub(next.position, last.position), ends = sn_v3_add(last.along_u, next.along_u);
        double middle = sn_v3_length(sn_v3_add_scaled(sn_v3_scale(chord, 1.5), ends, -0.25 / steps));
        double outer = (sn_v3_length(last.along_u) + sn_v3_length(next.along_u)) / steps;
        lengths[step] = lengths[step - 1] + (outer + 4 * middle) / 6;
        last = next;
    }
}

double sn_nurbs_parameter_at(const double *lengths, int steps, double share) {
    share = share > 0 ? fmin(share, 1) : 0;
    if (!(lengths[steps] > 0)) return share;
    double wanted = share * lengths[steps];
    int step = last_at_most(lengths, 0, steps - 1, wanted);
    double width = lengths[step + 1] - lengths[step];
    return (step + (width > 0 ? (wanted - lengths[step]) / width : share)) / steps;
}
