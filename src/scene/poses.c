#include "scene/poses.h"

#include "scene/hierarchy.h"
#include "scene/placement_lanes.h"

#include <string.h>

enum { FEWEST_FOR_LANES = 4 }; /* fewer frames are quicker one by one */

/* One of the nodes that a pass works out. */
typedef struct step {
    int node;
    sn_driver driver;
    struct step *parent; /* a root's stands for the world */
    sn_placement placement;
    sn_placement_lanes *lanes;
    bool is_in_lanes; /* for the frames at hand: it and all above it scale evenly, and `lanes` is set */
    sn_keying *rotation, *translation, *scale; /* for a commit; NULL if the channel is left alone */
} step;

/* Some nodes and their ancestors, parents first, in canonical space. */
typedef struct pass {
    step *steps;
    int count;
} pass;

/* Exporters leave scales such as (1, 1.00001, 1), which would put all the joints below on the slow path of matrices. */
static const sn_transform *with_even_scale(sn_arena *arena, const sn_transform *transform) {
    static const double ROUNDING = 3e-5; /* 0.03 mm in a metre */
    sn_vec3 scale = transform->scale;
    double mean = (scale.x + scale.y + scale.z) / 3;
    if (sn_v3_is_even(scale) || !(sn_v3_distance(scale, sn_v3(mean, mean, mean)) < ROUNDING * fabs(mean)))
        return transform;
    sn_transform *even = SN_COPY(arena, sn_transform, transform, 1);
    even->scale = sn_v3(mean, mean, mean);
    return even;
}

static pass plan_pass(sn_arena *arena, const sn_scene *scene, const sn_take *take, const bool *wanted,
                      int frame_count) {
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    bool *needed = SN_ARRAY(arena, bool, tree.count);
    int needed_count = 0;
    for (int place = tree.count - 1; place >= 0; place--) {
        int node = tree.order[place];
        needed[node] |= !wanted || wanted[node];
        needed_count += needed[node];
        if (tree.parent[node] != SN_NONE) needed[tree.parent[node]] |= needed[node];
    }

    sn_mixer mixer = take ? sn_mixer_of(arena, take) : (sn_mixer){0};
    sn_affine to_canonical = sn_space_to_canonical(&scene->space);
    sn_placement_lanes *lanes =
        frame_count < FEWEST_FOR_LANES ? NULL : SN_ARRAY_UNSET(arena, sn_placement_lanes, needed_count + 1);
    step *world = SN_NEW(arena, step);
    *world = (step){.placement = sn_placement_of_world(&to_canonical), .lanes = lanes, .is_in_lanes = lanes != NULL};
    if (lanes) sn_placement_fill_lanes(&world->placement, lanes);
    int *places = SN_ARRAY_UNSET(arena, int, tree.count);
    pass plan = {.steps = SN_ARRAY_UNSET(arena, step, needed_count)};
    for (int place = 0; place < tree.count; place++) {
        int node = tree.order[place];
        if (!needed[node]) continue;
        places[node] = plan.count;
        step *added = &plan.steps[plan.count++];
        added->node = node;
        added->driver = sn_driver_of(scene, &mixer, node);
        added->driver.transform = with_even_scale(arena, added->driver.transform);
        added->parent = tree.parent[node] == SN_NONE ? world : &plan.steps[places[tree.parent[node]]];
        added->lanes = lanes ? lanes + plan.count : NULL;
        added->rotation = added->translation = added->scale = NULL;
    }
    return plan;
}

static sn_lane_times times_from(sn_frames frames, int first) {
    sn_lane_times times = {.count = SN_MIN(SN_LANES, frames.count - first)};
    for (int lane = 0; lane < SN_LANES; lane++)
        times.at[lane] = frames.times[first + SN_MIN(lane, times.count - 1)];
    return times;
}

/* Readies a node that is not in lanes for one of their frames. Returns its local transform. */
static sn_trs start_alone(step *at, const sn_lane_times *times, int lane) {
    if (at->parent->is_in_lanes) sn_placement_of_lane(at->parent->lanes, lane, &at->parent->placement);
    sn_trs local = sn_driver_local(&at->driver, times->at[lane]);
    if (at->driver.scale) local.scale = sn_scale_without_noise(local.scale);
    return local;
}

static void place_alone(step *at, const sn_trs *local) {
    sn_place_child(&at->parent->placement, at->driver.transform->inherit, local, &at->placement);
}

static void sample_frames(const pass *plan, const sn_poses *poses, int first) {
    sn_lane_times times = times_from(poses->frames, first);
    bool are_all_in_lanes = true;
    for (step *at = plan->steps; at < plan->steps + plan->count; at++) {
        sn_local_lanes local;
        at->is_in_lanes = at->parent->is_in_lanes && sn_driver_local_lanes(&at->driver, &times, &local);
        are_all_in_lanes &= at->is_in_lanes;
        if (!at->is_in_lanes) continue;
        sn_place_child_lanes(at->parent->lanes, at->driver.transform->inherit, &local, at->lanes);
        sn_store_pose_lanes(at->lanes, times.count, sn_poses_frame(poses, first) + at->node, (size_t)poses->node_count);
    }
    for (int lane = 0; lane < times.count && !are_all_in_lanes; lane++) {
        for (step *at = plan->steps; at < plan->steps + plan->count; at++) {
            if (at->is_in_lanes) continue;
            sn_trs local = start_alone(at, &times, lane);
            place_alone(at, &local);
            sn_poses_frame(poses, first + lane)[at->node] = sn_placement_pose(&at->placement);
        }
    }
}

sn_poses sn_poses_sample(sn_arena *arena, const sn_scene *scene, const sn_take *take, sn_frames frames,
                         const bool *wanted) {
    sn_poses poses = {frames, scene->nodes.count,
                      SN_ARRAY_UNSET(arena, sn_trs, (size_t)frames.count * (size_t)scene->nodes.count)};
    sn_arena *scratch = sn_arena_child(arena);
    pass plan = plan_pass(scratch, scene, take, wanted, frames.count);
    for (int first = 0; first < frames.count; first += SN_LANES)
        sample_frames(&plan, &poses, first);
    sn_arena_free(scratch);
    return poses;
}

static void start_keys(sn_arena *arena, step *at, unsigned char channels, sn_frames frames, sn_keying room[3]) {
    if (channels & SN_COMMIT_TRANSLATION) {
        at->translation = &room[0];
        *at->translation = sn_keying_start(arena, at->node, SN_CHANNEL_TRANSLATION, 0, 3, frames);
        at->driver.translation = NULL;
    }
    if (channels & SN_COMMIT_ROTATION) {
        at->rotation = &room[1];
        *at->rotation = sn_keying_start(arena, at->node, SN_CHANNEL_QUATERNION, 0, 4, frames);
        at->driver.rotation = NULL;
    }
    if (channels & SN_COMMIT_SCALE) {
        at->scale = &room[2];
        *at->scale = sn_keying_start(arena, at->node, SN_CHANNEL_SCALE, 0, 3, frames);
        at->driver.scale = NULL;
    }
}

static void key_rotation(step *at, int frame, sn_quat pose, sn_trs *local) {
    const sn_driver *driver = &at->driver;
    sn_vec3 translation = sn_v3_sub(local->position, sn_driver_pivot_shift(driver, local->rotation, local->scale));
    sn_turn_child_to(&at->parent->placement, driver->transform->inherit, pose, local);
    local->rotation = sn_q_unit(local->rotation);
    local->position = sn_v3_add(translation, sn_driver_pivot_shift(driver, local->rotation, local->scale));
    sn_quat key = local->rotation;
    if (driver->has_pre_or_post) key = sn_q_mul(sn_q_relative(driver->pre_rotation, key), driver->post_rotation);
    sn_keying_set(at->rotation, frame, key.at);
}

/* In every inherit mode, the length of each axis is proportional to the node's own scale along it. */
static void key_scale(step *at, int frame, sn_vec3 scale, sn_trs *local) {
    for (int axis = 0; axis < 3; axis++)
        if (local->scale.at[axis] == 0) local->scale.at[axis] = 1;
    place_alone(at, local);
    sn_vec3 reached = sn_placement_pose(&at->placement).scale;
    for (int axis = 0; axis < 3; axis++) {
        double factor = scale.at[axis] / reached.at[axis];
        if (isfinite(factor) && fabs(factor - 1) > SN_SCALE_NOISE) local->scale.at[axis] *= factor;
    }
    sn_keying_set(at->scale, frame, local->scale.at);
}

static void key_translation(step *at, int frame, sn_vec3 position, sn_trs *local) {
    sn_move_child_to(&at->parent->placement, position, local);
    sn_vec3 key = sn_v3_sub(local->position, sn_driver_pivot_shift(&at->driver, local->rotation, local->scale));
    sn_keying_set(at->translation, frame, key.at);
}

static bool key_in_lanes(step *at, const sn_poses *poses, int first, const sn_lane_times *times) {
    sn_local_lanes local;
    if (!at->parent->is_in_lanes || at->scale || (at->driver.has_pivots && (at->rotation || at->translation)) ||
        !sn_driver_local_lanes(&at->driver, times, &local))
        return false;
    const sn_placement_lanes *parent = at->parent->lanes;
    const sn_trs *goals = sn_poses_frame(poses, first) + at->node;
    size_t stride = (size_t)poses->node_count;
    if (at->rotation)
        sn_key_rotation_lanes(parent, &at->driver, goals, stride, first, times->count, &local, at->rotation);
    if (at->translation) sn_key_translation_lanes(parent, goals, stride, first, times->count, &local, at->translation);
    sn_place_child_lanes(parent, at->driver.transform->inherit, &local, at->lanes);
    return true;
}

static void key_frames(const pass *plan, const sn_poses *poses, int first) {
    sn_lane_times times = times_from(poses->frames, first);
    bool are_all_in_lanes = true;
    for (step *at = plan->steps; at < plan->steps + plan->count; at++) {
        at->is_in_lanes = key_in_lanes(at, poses, first, &times);
        are_all_in_lanes &= at->is_in_lanes;
    }
    for (int frame = first; frame < first + times.count && !are_all_in_lanes; frame++) {
        const sn_trs *pose = sn_poses_frame(poses, frame);
        for (step *at = plan->steps; at < plan->steps + plan->count; at++) {
            if (at->is_in_lanes) continue;
            sn_trs local = start_alone(at, &times, frame - first);
            if (at->rotation) key_rotation(at, frame, pose[at->node].rotation, &local);
            if (at->scale) key_scale(at, frame, pose[at->node].scale, &local);
            if (at->translation) key_translation(at, frame, pose[at->node].position, &local);
            place_alone(at, &local);
        }
    }
}

static bool is_replaced(const sn_track *track, const unsigned char *channels) {
    if (track->channel == SN_CHANNEL_TRANSLATION) return channels[track->node] & SN_COMMIT_TRANSLATION;
    if (track->channel == SN_CHANNEL_SCALE) return channels[track->node] & SN_COMMIT_SCALE;
    return sn_channel_is_rotation(track->channel) && (channels[track->node] & SN_COMMIT_ROTATION);
}

static void drop_replaced_tracks(sn_layer *layer, const unsigned char *channels) {
    int kept = 0;
    for (int index = 0; index < layer->tracks.count; index++)
        if (!is_replaced(&layer->tracks.items[index], channels))
            layer->tracks.items[kept++] = layer->tracks.items[index];
    layer->tracks.count = kept;
}

sn_layer *sn_take_heard_base(sn_arena *arena, sn_take *take) {
    if (take->layers.count == 0 || take->layers.items[0].muted) {
        sn_layer base = *sn_take_add_layer(arena, take, take->layers.count ? "Poses" : SN_BASE_LAYER_NAME);
        memmove(take->layers.items + 1, take->layers.items, (size_t)(take->layers.count - 1) * sizeof base);
        take->layers.items[0] = base;
    }
    return &take->layers.items[0];
}

/* Returns a first layer that is heard, with the marked channels cleared from all that are. */
static sn_layer *clear_for_commit(sn_arena *arena, sn_take *take, const unsigned char *channels) {
    sn_take_heard_base(arena, take);
    for (int layer = 0; layer < take->layers.count; layer++)
        if (!take->layers.items[layer].muted) drop_replaced_tracks(&take->layers.items[layer], channels);
    return &take->layers.items[0];
}

void sn_poses_commit(sn_scene *scene, sn_take *take, const sn_poses *poses, const unsigned char *channels) {
    if (poses->frames.count == 0) return;
    sn_arena *scratch = sn_arena_child(scene->arena);
    bool *marked = SN_ARRAY(scratch, bool, scene->nodes.count);
    for (int node = 0; node < scene->nodes.count; node++)
        marked[node] = channels[node] != 0;
    pass plan = plan_pass(scratch, scene, take, marked, poses->frames.count);
    for (step *at = plan.steps; at < plan.steps + plan.count; at++)
        start_keys(scene->arena, at, channels[at->node], poses->frames, SN_ARRAY_UNSET(scratch, sn_keying, 3));
    for (int first = 0; first < poses->frames.count; first += SN_LANES)
        key_frames(&plan, poses, first);

    sn_layer *layer = clear_for_commit(scene->arena, take, channels);
    for (const step *at = plan.steps; at < plan.steps + plan.count; at++) {
        if (at->translation) SN_PUSH(scene->arena, layer->tracks, at->translation->track);
        if (at->rotation) SN_PUSH(scene->arena, layer->tracks, at->rotation->track);
        if (at->scale) SN_PUSH(scene->arena, layer->tracks, at->scale->track);
    }
    sn_arena_free(scratch);
}

static const sn_ticks NO_TIME = 0;

sn_trs *sn_rest_pose(sn_arena *arena, const sn_scene *scene) {
    return sn_poses_sample(arena, scene, NULL, (sn_frames){&NO_TIME, 1}, NULL).world;
}

/* The values come from a take that is thrown away. */
void sn_rest_pose_commit(sn_scene *scene, const sn_trs *pose, const unsigned char *channels) {
    sn_take take = {.name = ""};
    sn_poses_commit(scene, &take, &(sn_poses){{&NO_TIME, 1}, scene->nodes.count, (sn_trs *)pose}, channels);
    const sn_layer *layer = &take.layers.items[0];
    for (int index = 0; index < layer->tracks.count; index++) {
        const sn_track *track = &layer->tracks.items[index];
        sn_transform *transform = &scene->nodes.items[track->node].transform;
        int cursor = 0;
        if (track->channel == SN_CHANNEL_QUATERNION)
            transform->rotation =
                sn_euler_from_quat(sn_track_quaternion(track, NO_TIME, &cursor), transform->order, sn_v3(0, 0, 0));
        for (int axis = 0; axis < 3 && track->channel == SN_CHANNEL_TRANSLATION; axis++)
            transform->translation.at[axis] = track->curves[axis]->values[0];
        for (int axis = 0; axis < 3 && track->channel == SN_CHANNEL_SCALE; axis++)
            transform->scale.at[axis] = track->curves[axis]->values[0];
    }
}
