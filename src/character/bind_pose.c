#include "character/bind_pose.h"

#include "scene/sampler.h"

/* `bound` has a world matrix or NULL for each node. */
static const sn_trs *complete_pose(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree,
                                   const sn_affine *const *bound) {
    const sn_affine *rest = sn_scene_rest_world(arena, scene);
    sn_affine *shifts = SN_ARRAY_UNSET(arena, sn_affine, tree->count);
    sn_trs *pose = SN_ARRAY_UNSET(arena, sn_trs, tree->count);
    sn_affine canonical = sn_space_to_canonical(&scene->space);
    for (int i = 0; i < tree->count; i++) {
        int node = tree->order[i], parent = tree->parent[node];
        shifts[node] = parent == SN_NONE ? canonical : shifts[parent];
        sn_affine world =
            bound[node] ? sn_affine_mul(&canonical, bound[node]) : sn_affine_mul(&shifts[node], &rest[node]);
        if (bound[node]) {
            sn_affine from_rest = sn_affine_inverse(&rest[node]);
            shifts[node] = sn_affine_mul(&world, &from_rest);
        }
        pose[node] = sn_affine_to_trs(&world);
    }
    return pose;
}

const sn_trs *sn_bind_pose(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree) {
    const sn_affine **bound = SN_ARRAY(arena, const sn_affine *, tree->count);
    bool any = false;
    for (int node = 0; node < scene->nodes.count; node++) {
        const sn_skin *skin = scene->nodes.items[node].mesh ? scene->nodes.items[node].skin : NULL;
        for (int i = 0; skin && i < skin->joint_count; i++) {
            if (!bound[skin->joints[i].node]) bound[skin->joints[i].node] = &skin->joints[i].bind_world;
            any = true;
        }
    }
    return any ? complete_pose(arena, scene, tree, bound) : NULL;
}

const sn_trs *sn_humanik_pose(sn_arena *arena, const sn_scene *scene, const sn_hierarchy *tree,
                              const sn_humanik *definition) {
    if (!definition || !definition->is_locked) return NULL;
    const sn_affine **stated = SN_ARRAY(arena, const sn_affine *, tree->count);
    for (int i = 0; i < definition->slots.count; i++)
        stated[definition->slots.items[i].node] = &definition->slots.items[i].stance;
    return complete_pose(arena, scene, tree, stated);
}
