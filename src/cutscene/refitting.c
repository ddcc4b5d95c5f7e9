#include "cutscene/refitting.h"

#include "scene/sampler.h"

#include <math.h>

static const sn_affine *first_pose(sn_arena *arena, const sn_scene *scene) {
    sn_affine *world = SN_ARRAY(arena, sn_affine, scene->nodes.count);
    sn_sampler_world(sn_sampler_new(arena, scene, scene->takes.items), scene->takes.items[0].start, world);
    return world;
}

/* For each of the source's nodes, from its own axes to its partner's. */
static const sn_affine *changes_of_axes(const sn_pairing *pair) {
    const sn_affine *from = first_pose(pair->arena, pair->source.scene),
                    *to = first_pose(pair->arena, pair->target.scene);
    sn_affine *changes = SN_ARRAY(pair->arena, sn_affine, pair->source.tree.count);
    for (int node = 0; node < pair->source.tree.count; node++) {
        sn_affine inverse = sn_affine_inverse(&to[pair->match.target_of[node]]),
                  change = sn_affine_mul(&inverse, &from[node]);
        changes[node] = isnormal(sn_affine_determinant(&change)) ? change : sn_affine_identity();
    }
    return changes;
}

static const sn_skin *refitted_skin(sn_arena *arena, const sn_skin *skin, const sn_skin *source,
                                    const sn_affine *changes) {
    sn_skin_joint *joints = SN_COPY(arena, sn_skin_joint, skin->joints, skin->joint_count);
    for (int i = 0; i < skin->joint_count; i++) {
        const sn_skin_joint *was = &source->joints[i];
        sn_affine back = sn_affine_inverse(&changes[was->node]);
        joints[i].inverse_bind = sn_affine_mul(&changes[was->node], &was->inverse_bind);
        joints[i].bind_world = sn_affine_mul(&was->bind_world, &back);
    }
    return SN_COPY(arena, sn_skin, (&(sn_skin){0, skin->joint_count, joints}), 1);
}

void sn_refit_copied_meshes(const sn_pairing *pair, sn_scene *scene, const int *members) {
    const sn_affine *changes = changes_of_axes(pair);
    for (int node = 0; node < pair->source.tree.count; node++) {
        const sn_node *from = &pair->source.scene->nodes.items[node];
        sn_node *to = &scene->nodes.items[members[node]];
        if (!from->mesh || !to->mesh || from->mesh->points != to->mesh->points) continue;
        if (from->skin && to->skin && from->skin->joint_count == to->skin->joint_count) {
            to->skin = refitted_skin(scene->arena, to->skin, from->skin, changes);
        } else if (!from->skin && !to->skin) {
            sn_affine geometric = sn_affine_from_trs(&from->geometric),
                      whole = sn_affine_mul(&changes[node], &geometric);
            to->geometric = sn_affine_to_trs(&whole);
        }
    }
}
