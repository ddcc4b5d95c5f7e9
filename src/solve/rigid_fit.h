/* The rotation that best takes one set of points to another. */
#pragma once

#include "math/quat.h"

sn_vec3 sn_centroid(const sn_vec3 *points, int count);

/* Least squares, about the two centroids, so the sets may differ in size. Where the points leave the answer open, as
 * those on one line do, it is the one nearest to `guess`. */
sn_quat sn_rigid_fit(const sn_vec3 *from, const sn_vec3 *to, int count, sn_quat guess);
