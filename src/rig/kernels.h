/* What instructions do. No kernel makes a NaN from finite operands: a zero length or divisor has an answer too. */
#pragma once

#include "rig/rig.h"

/* A type is a letter: n number, v vector, q rotation, m matrix, c curve, s surface. */
typedef struct sn_overload {
    const char *name, *operands, *result; /* a name that starts with a dot is a member */
    sn_kernel *run;
} sn_overload;

/* The language's functions and operators. Where operands have to be converted, the first that fits is taken. */
extern const sn_overload sn_overloads[];
extern const int sn_overload_count;

/* A curve or surface lies in the slots as this, the knots along u and v, and the points. */
typedef struct sn_spline_header {
    double u_count, u_degree, v_count, v_degree;
} sn_spline_header;

/* Those that only the compiler asks for. */
sn_kernel sn_run_control;        /* frame, sn_control_input */
sn_kernel sn_run_set_angles;     /* angles: writes into an sn_control_input */
sn_kernel sn_run_weighted_point; /* position, weight */
sn_kernel sn_run_lengths;        /* curve, steps: writes steps + 1 lengths */
sn_kernel sn_run_along;          /* lengths, steps, share */
