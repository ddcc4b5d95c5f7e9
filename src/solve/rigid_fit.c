/* Horn's method: the answer is the leading eigenvector of a symmetric 4 by 4 matrix. */
#include "solve/rigid_fit.h"

enum { SWEEPS = 8 }; /* Jacobi's method converges quadratically, and needs about five */

sn_vec3 sn_centroid(const sn_vec3 *points, int count) {
    sn_vec3 sum = sn_v3(0, 0, 0);
    for (int i = 0; i < count; i++)
        sum = sn_v3_add(sum, points[i]);
    return sn_v3_scale(sum, 1.0 / count);
}

static void rotate_pair(double *a, double *b, double cosine, double sine) {
    double first = *a;
    *a = cosine * first - sine * *b;
    *b = sine * first + cosine * *b;
}

static sn_quat leading_eigenvector(double m[4][4]) {
    double vectors[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (int p = 0; p < 3; p++) {
            for (int q = p + 1; q < 4; q++) {
                if (m[p][q] == 0) continue;
                double angle = sn_atan(2 * m[p][q] / (m[q][q] - m[p][p])) / 2, cosine = sn_cos(angle),
                       sine = sn_sin(angle);
                for (int k = 0; k < 4; k++) {
                    rotate_pair(&m[k][p], &m[k][q], cosine, sine);
                    rotate_pair(&vectors[p][k], &vectors[q][k], cosine, sine);
                }
                for (int k = 0; k < 4; k++)
                    rotate_pair(&m[p][k], &m[q][k], cosine, sine);
            }
        }
    }
    int best = 0;
    for (int k = 1; k < 4; k++)
        if (m[k][k] > m[best][best]) best = k;
    return sn_q_unit(sn_q(vectors[best][0], vectors[best][1], vectors[best][2], vectors[best][3]));
}

sn_quat sn_rigid_fit(const sn_vec3 *from, const sn_vec3 *to, int count, sn_quat guess) {
    static const double GUESS_WEIGHT = 1e-4; /* enough to outweigh the noise in points that should lie on a line */
    sn_vec3 from_centre = sn_centroid(from, count), to_centre = sn_centroid(to, count);
    double m[4][4] = {{0}}, size = 0;
    for (int i = 0; i < count; i++) {
        sn_vec3 a = sn_v3_sub(from[i], from_centre), b = sn_v3_sub(to[i], to_centre), cross = sn_v3_cross(a, b);
        double dot = sn_v3_dot(a, b);
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++)
                m[row][column] += a.at[row] * b.at[column] + b.at[row] * a.at[column] - (row == column ? dot : 0);
            m[3][row] = m[row][3] += cross.at[row];
        }
        m[3][3] += dot;
        size += sn_v3_length(a) * sn_v3_length(b);
    }
    if (!(size > 0)) return guess;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            m[row][column] += GUESS_WEIGHT * size * guess.at[row] * guess.at[column];
    return leading_eigenvector(m);
}
