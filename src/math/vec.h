/* Three-dimensional vectors and a few scalar helpers. */
#pragma once

#include "math/elementary.h"

#include <math.h>
#include <stdbool.h>

#define SN_PI 3.14159265358979323846
#define SN_RADIANS (SN_PI / 180) /* in one degree */

typedef union sn_vec3 {
    struct {
        double x, y, z;
    };
    double at[3];
} sn_vec3;

static inline double sn_clamp(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}
static inline double sn_lerp(double a, double b, double t) {
    return a + (b - a) * t;
}

/* Eases from 0 at `from` to 1 at `to`, which may be the smaller. */
static inline double sn_smoothstep(double from, double to, double value) {
    double t = sn_clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

static inline sn_vec3 sn_v3(double x, double y, double z) {
    return (sn_vec3){.x = x, .y = y, .z = z};
}
static inline sn_vec3 sn_v3_load(const float *xyz) {
    return sn_v3(xyz[0], xyz[1], xyz[2]);
}
static inline void sn_v3_store(float *xyz, sn_vec3 v) {
    for (int axis = 0; axis < 3; axis++)
        xyz[axis] = (float)v.at[axis];
}
static inline bool sn_v3_equal(sn_vec3 a, sn_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
static inline bool sn_v3_is_zero(sn_vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}
static inline bool sn_v3_is_even(sn_vec3 v) {
    return v.x == v.y && v.y == v.z;
}
static inline sn_vec3 sn_v3_add(sn_vec3 a, sn_vec3 b) {
    return sn_v3(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline sn_vec3 sn_v3_sub(sn_vec3 a, sn_vec3 b) {
    return sn_v3(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline sn_vec3 sn_v3_mul(sn_vec3 a, sn_vec3 b) {
    return sn_v3(a.x * b.x, a.y * b.y, a.z * b.z);
}
static inline sn_vec3 sn_v3_scale(sn_vec3 v, double factor) {
    return sn_v3(v.x * factor, v.y * factor, v.z * factor);
}
static inline sn_vec3 sn_v3_add_scaled(sn_vec3 a, sn_vec3 b, double factor) {
    return sn_v3_add(a, sn_v3_scale(b, factor));
}
static inline sn_vec3 sn_v3_lerp(sn_vec3 a, sn_vec3 b, double t) {
    return sn_v3_add_scaled(a, sn_v3_sub(b, a), t);
}
static inline double sn_v3_dot(sn_vec3 a, sn_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline sn_vec3 sn_v3_cross(sn_vec3 a, sn_vec3 b) {
    return sn_v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
static inline double sn_v3_length(sn_vec3 v) {
    return sqrt(sn_v3_dot(v, v));
}
static inline double sn_v3_distance(sn_vec3 a, sn_vec3 b) {
    return sn_v3_length(sn_v3_sub(a, b));
}

/* Zero stays zero. */
static inline sn_vec3 sn_v3_unit(sn_vec3 v) {
    double length = sn_v3_length(v);
    return length > 0 ? sn_v3_scale(v, 1 / length) : v;
}

static inline sn_vec3 sn_v3_direction(sn_vec3 from, sn_vec3 to) {
    return sn_v3_unit(sn_v3_sub(to, from));
}

/* The part of `v` at right angles to a unit axis. */
static inline sn_vec3 sn_v3_reject(sn_vec3 v, sn_vec3 axis) {
    return sn_v3_add_scaled(v, axis, -sn_v3_dot(v, axis));
}

/* `v` as a mirror with this unit normal shows it. */
static inline sn_vec3 sn_v3_reflect(sn_vec3 v, sn_vec3 normal) {
    return sn_v3_add_scaled(v, normal, -2 * sn_v3_dot(v, normal));
}

/* The coordinate axis, 0 to 2, that `v` lies most along. */
static inline int sn_v3_main_axis(sn_vec3 v) {
    return fabs(v.x) >= fmax(fabs(v.y), fabs(v.z)) ? 0 : fabs(v.y) >= fabs(v.z) ? 1 : 2;
}

static inline sn_vec3 sn_v3_axis(int axis) {
    return sn_v3(axis == 0, axis == 1, axis == 2);
}

/* Radians, 0 to pi. */
static inline double sn_v3_angle(sn_vec3 a, sn_vec3 b) {
    return sn_atan2(sn_v3_length(sn_v3_cross(a, b)), sn_v3_dot(a, b));
}

/* Some unit vector at right angles to `v`. */
static inline sn_vec3 sn_v3_perpendicular(sn_vec3 v) {
    return sn_v3_unit(fabs(v.x) > fabs(v.z) ? sn_v3(-v.y, v.x, 0) : sn_v3(0, -v.z, v.y));
}
