#include "setpiece/collision/bodies.h"

#include "scene/poses.h"
#include "setpiece/collision/marks.h"
#include "setpiece/collision/sources.h"
#include "setpiece/shapes.h"

/* A primitive is measured from its mesh, so it survives whatever a DCC or a conversion does to its node's axes. */
static sn_collider collider_of(sn_arena *arena, const sn_node *node, const sn_affine *change) {
    sn_collider shape = {SN_COLLIDER_HULL, .rotation = sn_q_identity()};
    sn_shell shell = sn_node_shell(arena, node, change);
    if (shell.point_count == 0 || !sn_shell_is_in_range(&shell)) return shape;
    shape.kind = sn_shape_node_kind(node);
    shape.shell = shell;
    return shape.kind < SN_COLLIDER_HULL ? sn_collider_around(arena, shape.kind, &shell, 0) : shape;
}

sn_bodies sn_bodies_of(sn_arena *arena, const sn_scene *scene) {
    sn_bodies bodies = {0};
    SN_RESERVE(arena, bodies, 1);
    sn_bone_finder finder = sn_bone_finder_of(arena, scene);
    sn_map by_bone = {0}, by_name = {0};
    const sn_affine *rest = sn_canonical_rest(arena, scene);
    const sn_trs *pose = sn_rest_pose(arena, scene);
    for (int i = 0; i < scene->nodes.count; i++) {
        const sn_node *node = &scene->nodes.items[i];
        if (!sn_is_collision_node(node)) continue;
        const char *name = sn_shape_body(&finder, i);
        int bone = sn_find_bone(&finder, name, node->parent);
        int known = bone == SN_NONE ? sn_map_get_text(&by_name, name) : sn_map_get(&by_bone, bone);
        if (known == SN_NONE) {
            known = bodies.count;
            SN_PUSH(arena, bodies, (sn_collision_body){sn_body_name_of(arena, name), bone});
            sn_map_put_text(arena, &by_name, name, known);
            sn_map_put(arena, &by_bone, bone, known);
        }
        sn_affine into = sn_into_bone(pose, bone), change = sn_affine_mul(&into, &rest[i]);
        SN_PUSH(arena, bodies.items[known].shapes, collider_of(arena, node, &change));
        SN_PUSH(arena, bodies.items[known].nodes, i);
    }
    return bodies;
}
