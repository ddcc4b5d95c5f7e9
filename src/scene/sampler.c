#include "scene/sampler.h"

#include "scene/hierarchy.h"
#include "scene/placement.h"

/* Scales that a float has rounded differ by about this much, and shear no more than that. */
#define ROUNDING_SHEAR 1e-6

/* A node in the world as plain inheritance puts it, once shear was dropped from it or above it. */
typedef struct drift {
    bool has_drifted;
    sn_affine world;
} drift;

struct sn_sampler {
    const sn_scene *scene;
    const int *order; /* of the nodes to work out */
    int count;
    sn_mixer mixer;
    sn_driver *drivers;
    sn_placement world, *placements;
    drift *drifts;
};

sn_sampler *sn_sampler_new(sn_arena *arena, const sn_scene *scene, const sn_take *take) {
    int count = scene->nodes.count;
    sn_affine unchanged = sn_affine_identity();
    sn_sampler *sampler = SN_NEW(arena, sn_sampler);
    sampler->scene = scene;
    sampler->order = sn_hierarchy_of(arena, scene).order;
    sampler->count = count;
    if (take) sampler->mixer = sn_mixer_of(arena, take);
    sampler->drivers = SN_ARRAY_UNSET(arena, sn_driver, count);
    for (int node = 0; node < count; node++)
        sampler->drivers[node] = sn_driver_of(scene, &sampler->mixer, node);
    sampler->world = sn_placement_of_world(&unchanged);
    sampler->placements = SN_ARRAY_UNSET(arena, sn_placement, count);
    sampler->drifts = SN_ARRAY_UNSET(arena, drift, count);
    return sampler;
}

sn_sampler *sn_sampler_of_some(sn_arena *arena, const sn_scene *scene, const sn_take *take, const bool *wanted) {
    sn_sampler *sampler = sn_sampler_new(arena, scene, take);
    bool *needed = SN_COPY(arena, bool, wanted, sampler->count);
    int *order = SN_ARRAY_UNSET(arena, int, sampler->count), first = sampler->count;
    for (int step = sampler->count - 1; step >= 0; step--) {
        int node = sampler->order[step], parent = scene->nodes.items[node].parent;
        if (!needed[node]) continue;
        order[--first] = node;
        if (parent != SN_NONE) needed[parent] = true;
    }
    sampler->order = order + first;
    sampler->count -= first;
    return sampler;
}

static const sn_placement *parent_placement(const sn_sampler *sampler, int node) {
    int parent = sampler->scene->nodes.items[node].parent;
    return parent == SN_NONE ? &sampler->world : &sampler->placements[parent];
}

/* Returns the node's local transform. */
static sn_trs place(sn_sampler *sampler, sn_ticks time, int node) {
    const sn_driver *driver = &sampler->drivers[node];
    sn_trs local = sn_driver_local(driver, time);
    sn_place_child(parent_placement(sampler, node), driver->transform->inherit, &local, &sampler->placements[node]);
    return local;
}

void sn_sampler_world(sn_sampler *sampler, sn_ticks time, sn_affine *world) {
    for (int step = 0; step < sampler->count; step++) {
        int node = sampler->order[step];
        place(sampler, time, node);
        world[node] = sn_placement_matrix(&sampler->placements[node]);
    }
}

/* Sets `local` to the transform that takes a node as near to its placement as the given parent allows. Signs stay as
 * they were, so that a mirrored axis does not become a half turn. Returns the shear dropped. */
static double fit_under(const sn_affine *parent, const sn_placement *placement, sn_trs *local) {
    sn_affine inverse = sn_affine_inverse(parent), world = sn_placement_matrix(placement);
    sn_affine inside = sn_affine_mul(&inverse, &world);
    sn_vec3 signs = sn_v3(copysign(1, local->scale.x), copysign(1, local->scale.y), copysign(1, local->scale.z));
    for (int axis = 0; axis < 3; axis++)
        inside.axes[axis] = sn_v3_scale(inside.axes[axis], signs.at[axis]);
    *local = sn_affine_to_trs(&inside);
    local->scale = sn_v3_mul(local->scale, signs);
    return sn_affine_shear(&inside);
}

/* Folds the node's inherit mode, and any drift of its parent, into `local`. Returns the shear dropped. */
static double make_plain(sn_sampler *sampler, int node, sn_trs *local) {
    const sn_node *settings = &sampler->scene->nodes.items[node];
    const sn_placement *parent = parent_placement(sampler, node), *placement = &sampler->placements[node];
    bool parent_drifted = settings->parent != SN_NONE && sampler->drifts[settings->parent].has_drifted;
    drift *own = &sampler->drifts[node];
    own->has_drifted = false;
    if (!parent_drifted && settings->transform.inherit == SN_INHERIT_MATRIX) return 0;
    if (!parent_drifted && sn_v3_is_even(parent->scale)) {
        for (int axis = 0; axis < 3 && isnormal(parent->scale.x); axis++)
            local->scale.at[axis] *= placement->inherited_scale.at[axis] / parent->scale.x;
        return 0;
    }
    sn_affine above = parent_drifted ? sampler->drifts[settings->parent].world : sn_placement_matrix(parent);
    double shear = fit_under(&above, placement, local);
    sn_affine fitted = sn_affine_from_trs(local);
    *own = (drift){shear > ROUNDING_SHEAR, sn_affine_mul(&above, &fitted)};
    return shear;
}

double sn_sampler_local(sn_sampler *sampler, sn_ticks time, sn_trs *local) {
    double worst_shear = 0;
    for (int step = 0; step < sampler->count; step++) {
        int node = sampler->order[step];
        local[node] = place(sampler, time, node);
        double shear = make_plain(sampler, node, &local[node]);
        worst_shear = SN_MAX(worst_shear, shear);
    }
    return worst_shear;
}

sn_vec3 sn_sampler_value(sn_sampler *sampler, sn_ticks time, int node, sn_channel channel, int index) {
    const sn_node *settings = &sampler->scene->nodes.items[node];
    sn_mix *mix = sn_mixer_find(&sampler->mixer, node, channel, index);
    sn_vec3 rest = sn_node_value(settings, channel, index);
    if (sn_channel_is_rotation(channel)) return sn_mix_angles(mix, time, rest, settings->transform.order);
    return sn_mix_value(mix, time, rest);
}

sn_quat sn_sampler_rotation(sn_sampler *sampler, sn_ticks time, int node) {
    const sn_driver *driver = &sampler->drivers[node];
    return sn_mix_rotation(driver->rotation, time, driver->transform->rotation, driver->transform->order);
}

sn_affine *sn_scene_rest_world(sn_arena *arena, const sn_scene *scene) {
    sn_affine *world = SN_ARRAY_UNSET(arena, sn_affine, scene->nodes.count);
    sn_arena *scratch = sn_arena_child(arena);
    sn_sampler_world(sn_sampler_new(scratch, scene, NULL), 0, world);
    sn_arena_free(scratch);
    return world;
}
