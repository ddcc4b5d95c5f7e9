#include "geom/shell.h"

sn_box3 sn_shell_bounds(const sn_shell *shell) {
    sn_box3 box = sn_box3_empty();
    for (int i = 0; i < shell->point_count; i++)
        sn_box3_add(&box, shell->points[i]);
    return box;
}

/* Measured from its own middle, since a level's coordinates would drown a small piece in rounding. */
double sn_shell_volume(const sn_shell *shell, sn_vec3 *centre) {
    sn_box3 box = sn_shell_bounds(shell);
    sn_vec3 middle = shell->point_count > 0 ? sn_v3_lerp(box.low, box.high, 0.5) : sn_v3(0, 0, 0);
    sn_vec3 moment = sn_v3(0, 0, 0);
    double sixfold = 0;
    for (int i = 0; i < shell->triangle_count; i++) {
        sn_vec3 a = sn_v3_sub(sn_shell_corner(shell, i, 0), middle),
                b = sn_v3_sub(sn_shell_corner(shell, i, 1), middle);
        sn_vec3 c = sn_v3_sub(sn_shell_corner(shell, i, 2), middle);
        double share = sn_v3_dot(a, sn_v3_cross(b, c));
        sixfold += share;
        moment = sn_v3_add_scaled(moment, sn_v3_add(sn_v3_add(a, b), c), share);
    }
    if (centre) *centre = isnormal(sixfold) ? sn_v3_add_scaled(middle, moment, 1 / (4 * sixfold)) : middle;
    return sixfold / 6;
}

sn_shell sn_shell_transformed(sn_arena *arena, const sn_shell *shell, const sn_affine *change) {
    sn_shell moved = *shell;
    sn_vec3 *points = SN_ARRAY_UNSET(arena, sn_vec3, shell->point_count);
    for (int i = 0; i < shell->point_count; i++)
        points[i] = sn_affine_point(change, shell->points[i]);
    moved.points = points;
    if (sn_affine_determinant(change) >= 0) return moved;
    int *corners = SN_ARRAY_UNSET(arena, int, 3 * shell->triangle_count);
    for (int i = 0; i < 3 * shell->triangle_count; i++)
        corners[i] = shell->corners[i - i % 3 + 2 - i % 3];
    moved.corners = corners;
    return moved;
}
