/* NURBS curves and surfaces. Parameters run from 0 to 1, and both ends lie on their control points. */
#pragma once

#include "math/vec.h"

enum { SN_MAX_DEGREE = 7, SN_NURBS_POINT_SIZE = 4 };

typedef struct sn_nurbs_axis {
    int count, degree;   /* count > degree */
    const double *knots; /* count + degree + 1 */
} sn_nurbs_axis;

/* A curve has one point, of degree 0, along v. */
typedef struct sn_nurbs {
    sn_nurbs_axis u, v;
    const double *points; /* x w, y w, z w, w; those along v follow each other */
} sn_nurbs;

typedef struct sn_nurbs_sample {
    sn_vec3 position, along_u, along_v; /* the last two are derivatives */
} sn_nurbs_sample;

static inline int sn_nurbs_knot_count(int count, int degree) {
    return count + degree + 1;
}

/* Spans of equal length. */
void sn_nurbs_even_knots(int count, int degree, double *knots);

/* Bezier segments that share their ends, so `count` is one more than a multiple of the degree. */
void sn_nurbs_bezier_knots(int count, int degree, double *knots);

/* Parameters are held to their range. */
sn_nurbs_sample sn_nurbs_at(const sn_nurbs *nurbs, double u, double v);

/* A curve's length up to each of `steps` + 1 evenly spaced parameters. */
void sn_nurbs_lengths(const sn_nurbs *curve, int steps, double *lengths);

/* The parameter at a share of the curve's length, from that table. */
double sn_nurbs_parameter_at(const double *lengths, int steps, double share);
