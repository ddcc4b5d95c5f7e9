/* Affine transforms, as matrices and as translation, rotation and scale. Vectors are columns. */
#pragma once

#include "math/quat.h"

typedef struct sn_affine {
    sn_vec3 axes[3]; /* the columns of the basis */
    sn_vec3 origin;
} sn_affine;

/* Scales, then turns, then moves. */
typedef struct sn_trs {
    sn_vec3 position;
    sn_quat rotation;
    sn_vec3 scale;
} sn_trs;

static inline sn_vec3 sn_affine_vector(const sn_affine *m, sn_vec3 v) {
    return sn_v3_add_scaled(sn_v3_add_scaled(sn_v3_scale(m->axes[0], v.x), m->axes[1], v.y), m->axes[2], v.z);
}

static inline sn_vec3 sn_affine_point(const sn_affine *m, sn_vec3 point) {
    return sn_v3_add(sn_affine_vector(m, point), m->origin);
}

sn_affine sn_affine_identity(void);
sn_affine sn_affine_mul(const sn_affine *a, const sn_affine *b); /* b acts first */
double sn_affine_determinant(const sn_affine *m);
bool sn_affine_near(const sn_affine *a, const sn_affine *b, double tolerance); /* each column, by distance */

/* An axis of no length is left without length, so the result is always finite. */
sn_affine sn_affine_inverse(const sn_affine *m);

/* Sixteen numbers, column after column, as FBX and glTF store them. */
sn_affine sn_affine_from_columns(const double numbers[16]);
void sn_affine_to_columns(const sn_affine *m, double numbers[16]);

sn_trs sn_trs_identity(void);
sn_affine sn_affine_from_trs(const sn_trs *trs);

/* Drops shear. A reflection makes all three scales negative. The rotation is valid even where a scale is zero. */
sn_trs sn_affine_to_trs(const sn_affine *m);

/* The largest cosine between two axes: 0 if sn_affine_to_trs loses nothing. */
double sn_affine_shear(const sn_affine *m);

/* The unit normal of a surface that had `normal` before the transform. */
sn_vec3 sn_affine_normal(const sn_affine *m, sn_vec3 normal);
