#include "formats/snclip/source.h"

#include "base/limits.h"
#include "base/text.h"
#include "scene/hierarchy.h"
#include "scene/sampler.h"

sn_clip_joints sn_clip_joints_of(sn_arena *arena, const sn_scene *scene, const bool *wanted) {
    if (!wanted) wanted = sn_joints_and_ancestors(arena, scene);
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    sn_clip_joints joints = {0};
    for (int place = 0; place < tree.count; place++)
        if (wanted[tree.order[place]]) SN_PUSH(arena, joints.nodes, tree.order[place]);
    return joints;
}

int *sn_clip_parents(sn_arena *arena, const sn_scene *scene, sn_clip_joints joints) {
    int *numbers = SN_ARRAY(arena, int, scene->nodes.count), *parents = SN_ARRAY(arena, int, joints.nodes.count);
    for (int joint = 0; joint < joints.nodes.count; joint++) {
        int above = scene->nodes.items[joints.nodes.items[joint]].parent;
        while (above != SN_NONE && !numbers[above])
            above = scene->nodes.items[above].parent;
        parents[joint] = above == SN_NONE ? SN_NONE : numbers[above] - 1;
        numbers[joints.nodes.items[joint]] = joint + 1;
    }
    return parents;
}

/* Without a matrix where that can be, since a scale of zero would take the rotation with it. */
static sn_trs placed_under(const sn_trs *above, const sn_trs *local, double *lost_shear) {
    if (sn_v3_is_even(above->scale))
        return (sn_trs){
            sn_v3_add_scaled(above->position, sn_q_rotate(above->rotation, local->position), above->scale.x),
            sn_q_mul(above->rotation, local->rotation), sn_v3_scale(local->scale, above->scale.x)};
    sn_affine upper = sn_affine_from_trs(above), lower = sn_affine_from_trs(local);
    sn_affine product = sn_affine_mul(&upper, &lower);
    *lost_shear = fmax(*lost_shear, sn_affine_shear(&product));
    return sn_affine_to_trs(&product);
}

static bool is_in_range(const sn_trs *local) {
    return sn_v3_length(local->position) < SN_MAX_CLIP_NUMBER && sn_v3_length(local->scale) < SN_MAX_CLIP_NUMBER &&
           isfinite(sn_q_dot(local->rotation, local->rotation));
}

bool sn_clip_source_of(sn_arena *arena, const sn_scene *scene, const sn_take *take, sn_frames frames,
                       sn_clip_joints joints, sn_clip_source *out, sn_error *err) {
    int count = joints.nodes.count;
    if ((int64_t)count * frames.count > SN_MAX_CLIP_POSES)
        return sn_fail(err, SN_ERR_LIMIT, "%d joints over %d frames pass the limit of %d for their product; trim it",
                       count, frames.count, SN_MAX_CLIP_POSES);
    *out = (sn_clip_source){count, frames.count, sn_clip_parents(arena, scene, joints),
                            SN_ARRAY_UNSET(arena, sn_trs, count * frames.count)};
    bool *is_joint = SN_ARRAY(arena, bool, scene->nodes.count);
    for (int joint = 0; joint < count; joint++)
        is_joint[joints.nodes.items[joint]] = true;
    sn_sampler *sampler = sn_sampler_of_some(arena, scene, take, is_joint);
    sn_trs *locals = SN_ARRAY_UNSET(arena, sn_trs, scene->nodes.count);
    sn_affine to_canonical = sn_space_to_canonical(&scene->space);
    sn_trs world = sn_affine_to_trs(&to_canonical);
    world.scale = sn_v3(world.scale.x, world.scale.x, world.scale.x);

    for (int frame = 0; frame < frames.count; frame++) {
        out->lost_shear = fmax(out->lost_shear, sn_sampler_local(sampler, frames.times[frame], locals));
        for (int joint = 0; joint < count; joint++) {
            const sn_node *node = &scene->nodes.items[joints.nodes.items[joint]];
            sn_trs *local = &sn_source_joint(out, joint)[frame];
            *local = locals[joints.nodes.items[joint]];
            int above = node->parent;
            for (; above != SN_NONE && !is_joint[above]; above = scene->nodes.items[above].parent)
                *local = placed_under(&locals[above], local, &out->lost_shear);
            if (above == SN_NONE) *local = placed_under(&world, local, &out->lost_shear);
            if (!is_in_range(local))
                return sn_fail(err, SN_ERR_LIMIT, "\"%s\" is moved or scaled by more than %g, which no clip can hold",
                               sn_text_printable(arena, node->name), SN_MAX_CLIP_NUMBER);
            local->rotation = sn_q_nearest(sn_q_unit(local->rotation), frame ? local[-1].rotation : sn_q_identity());
        }
    }
    return true;
}
