#include "geom/collider.h"

#include "geom/convex/hull.h"

const char *const sn_collider_names[] = {"box", "sphere", "capsule", "hull", "mesh", NULL};

sn_colliders sn_colliders_for(sn_arena *arena, const sn_shell *mesh, const sn_collider_settings *settings,
                              double *error) {
    sn_colliders shapes = {0};
    if (error) *error = 0;
    if (mesh->triangle_count == 0) return shapes;
    sn_shell hull = sn_hull_of(arena, mesh->points, mesh->point_count, settings->most_points, 0.002);
    SN_PUSH(arena, shapes, (sn_collider){SN_COLLIDER_HULL, .rotation = sn_q_identity(), .shell = hull});
    return shapes;
}
