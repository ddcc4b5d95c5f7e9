/* Poses in and out of an open scene. */
#include "library/scene.h"

#include "scene/hierarchy.h"
#include "scene/keyer.h"
#include "scene/poses.h"
#include "scene/sampler.h"

#include <string.h>

/* Less than this is rounding, such as that of a trip through floats, and no edit. */
static const double SAME_METRES = 1e-6, SAME_RADIANS = 1e-6;
static const double SAME_SCALE = 1e-4; /* sampling evens out the scales that exporters leave nearly even */

static const sn_ticks REST_TIME = 0;

typedef struct reading {
    int take;
    const double *times;
    int count;
    sinew_poses *poses;
} reading;

static bool read_poses(const sn_scene_call *call, void *context, sn_error *err) {
    const reading *self = context;
    sinew_poses *out = self->poses;
    sn_arena *arena = call->scratch;
    sn_take *take = NULL;
    sn_frames frames = {&REST_TIME, 1};
    if (!sn_check_struct_size(out->size, sizeof *out, "sinew_poses", err) ||
        !sn_take_or_rest(call->scene, self->take, &take, err) ||
        (self->times ? !sn_times_to_ticks(arena, self->times, self->count, &frames, err)
                     : take && !sn_take_frames(arena, take, call->scene->rate, &frames, err)))
        return false;
    size_t count = (size_t)frames.count * (size_t)call->scene->nodes.count;
    sn_vec3 *positions = SN_ARRAY_UNSET(arena, sn_vec3, count), *scales = SN_ARRAY_UNSET(arena, sn_vec3, count);
    sn_quat *rotations = SN_ARRAY_UNSET(arena, sn_quat, count);
    sn_arena *passing = sn_arena_child(arena);
    sn_poses poses = sn_poses_sample(passing, call->scene, take, frames, NULL);
    for (size_t i = 0, stride = (size_t)poses.node_count; i < count; i++) {
        positions[i] = poses.world[i].position;
        rotations[i] =
            i < stride ? poses.world[i].rotation : sn_q_nearest(poses.world[i].rotation, rotations[i - stride]);
        scales[i] = poses.world[i].scale;
    }
    sn_arena_free(passing);
    *out = (sinew_poses){out->size,
                         frames.count,
                         poses.node_count,
                         sn_times_to_seconds(arena, frames.times, frames.count),
                         (const double *)positions,
                         (const double *)rotations,
                         (const double *)scales};
    return true;
}

sinew_status sinew_poses_read(sinew_session *session, sinew_scene *scene, int take, const double *times, int count,
                              sinew_poses *poses) {
    return sn_scene_call_run(session, scene, read_poses, &(reading){take, times, count, poses});
}

typedef struct writing {
    int take, layer;
    const sinew_poses *poses;
    const int *nodes;
    int node_count;
} writing;

static bool check_poses(const sn_scene *scene, const sinew_poses *given, sn_frames frames, bool is_rest,
                        sn_error *err) {
    size_t count = (size_t)frames.count * (size_t)scene->nodes.count;
    if (given->node_count != scene->nodes.count)
        return sn_fail(err, SN_ERR_USAGE, "the poses are of %d nodes, and the scene has %d", given->node_count,
                       scene->nodes.count);
    if (is_rest && frames.count != 1)
        return sn_fail(err, SN_ERR_USAGE, "a rest pose is one frame, not %d", frames.count);
    for (int frame = 1; frame < frames.count; frame++)
        if (frames.times[frame] <= frames.times[frame - 1])
            return sn_fail(err, SN_ERR_USAGE, "time %d is no later than the one before", frame);
    return sn_check_finite(given->positions, count * 3, "positions", err) &&
           sn_check_finite(given->rotations, count * 4, "rotations", err) &&
           sn_check_finite(given->scales, count * 3, "scales", err);
}

static bool is_same_vector(sn_channel channel, sn_vec3 a, sn_vec3 b, double metres_per_unit) {
    double distance = sn_v3_distance(a, b);
    return channel == SN_CHANNEL_SCALE ? distance <= SAME_SCALE * sn_v3_length(a)
                                       : distance * metres_per_unit <= SAME_METRES;
}

static bool is_same_pose(const sn_trs *a, const sn_trs *b) {
    return is_same_vector(SN_CHANNEL_TRANSLATION, a->position, b->position, 1) &&
           is_same_vector(SN_CHANNEL_SCALE, a->scale, b->scale, 1) &&
           sn_q_angle(a->rotation, b->rotation) <= SAME_RADIANS;
}

/* Puts the given poses of the chosen nodes in the place of the sampled ones, and marks those that differ. */
static bool overlay(const sn_scene *scene, const sinew_poses *given, const bool *is_chosen, const sn_poses *poses,
                    bool *differs, sn_error *err) {
    for (size_t i = 0, stride = (size_t)poses->node_count; i < (size_t)poses->frames.count * stride; i++) {
        size_t node = i % stride;
        if (!is_chosen[node]) continue;
        sn_trs pose;
        memcpy(pose.position.at, given->positions + i * 3, sizeof pose.position.at);
        memcpy(pose.rotation.at, given->rotations + i * 4, sizeof pose.rotation.at);
        memcpy(pose.scale.at, given->scales + i * 3, sizeof pose.scale.at);
        if (sn_q_dot(pose.rotation, pose.rotation) < SAME_RADIANS)
            return sn_fail(err, SN_ERR_USAGE, "the rotation of \"%s\" in pose %zu has no length",
                           scene->nodes.items[node].name, i / stride);
        pose.rotation = sn_q_unit(pose.rotation);
        differs[node] |= !is_same_pose(&pose, &poses->world[i]);
        poses->world[i] = pose;
    }
    return true;
}

/* A node may need keys if it is to move, or to stay while something above it moves. */
static unsigned char *channels_to_try(sn_arena *arena, const sn_scene *scene, const bool *is_chosen, bool *differs) {
    sn_hierarchy tree = sn_hierarchy_of(arena, scene);
    unsigned char *channels = SN_ARRAY(arena, unsigned char, tree.count);
    for (int place = 0; place < tree.count; place++) {
        int node = tree.order[place];
        if (tree.parent[node] != SN_NONE) differs[node] |= differs[tree.parent[node]];
        if (differs[node] && is_chosen[node]) channels[node] = SN_COMMIT_ALL;
    }
    return channels;
}

/* What the track's keys ask for, or no frames if the take shows that already. */
static sn_showing news_of(sn_arena *arena, const sn_scene *scene, sn_sampler *shown, const sn_track *track,
                          sn_frames frames) {
    bool is_rotation = track->channel == SN_CHANNEL_QUATERNION, is_new = false;
    sn_quat *rotations = is_rotation ? SN_ARRAY_UNSET(arena, sn_quat, frames.count) : NULL;
    sn_vec3 *values = is_rotation ? NULL : SN_ARRAY_UNSET(arena, sn_vec3, frames.count);
    for (int frame = 0; frame < frames.count; frame++) {
        sn_ticks time = frames.times[frame];
        double *parts = is_rotation ? rotations[frame].at : values[frame].at;
        for (int part = 0; part < sn_channel_width(track->channel); part++)
            parts[part] = track->curves[part]->values[frame];
        is_new = is_new || (is_rotation ? sn_q_angle(rotations[frame], sn_sampler_rotation(shown, time, track->node)) >
                                              SAME_RADIANS
                                        : !is_same_vector(track->channel, values[frame],
                                                          sn_sampler_value(shown, time, track->node, track->channel, 0),
                                                          scene->space.metres_per_unit));
    }
    return (sn_showing){track->node, track->channel, 0, {frames.times, is_new ? frames.count : 0}, values, rotations};
}

typedef SN_LIST(sn_showing) showing_list;

/* A commit to a copy of the take gives each channel's values. Only those that are news are then keyed in earnest. */
static showing_list find_news(const sn_scene_call *call, const sn_take *take, const sn_poses *poses,
                              const unsigned char *channels) {
    sn_arena *arena = call->scratch;
    sn_scene trial = *call->scene;
    sn_take copy = take ? *take : (sn_take){.name = ""};
    trial.arena = arena;
    sn_take_unshare(arena, &copy);
    sn_poses_commit(&trial, &copy, poses, channels);
    sn_sampler *shown = sn_sampler_new(arena, call->scene, take);
    showing_list news = {0};
    for (int i = 0; i < copy.layers.items[0].tracks.count; i++) {
        const sn_track *track = &copy.layers.items[0].tracks.items[i];
        if (!channels[track->node] || !sn_channel_is_transform(track->channel)) continue;
        sn_showing showing = news_of(arena, call->scene, shown, track, poses->frames);
        if (showing.frames.count > 0) SN_PUSH(arena, news, showing);
    }
    return news;
}

static void set_rest(sn_scene *scene, const sn_showing *showing) {
    sn_transform *transform = &scene->nodes.items[showing->node].transform;
    if (showing->rotations)
        transform->rotation = sn_euler_from_quat(showing->rotations[0], transform->order, transform->rotation);
    else
        *(showing->channel == SN_CHANNEL_SCALE ? &transform->scale : &transform->translation) = showing->values[0];
}

static bool set_keys(const sn_scene_call *call, sn_take *take, int layer, showing_list news, sn_error *err) {
    sn_take copy = *take;
    sn_take_unshare(call->scene->arena, &copy);
    sn_keyer *keyer = sn_keyer_new(call->scratch, call->scene, &copy, layer);
    for (int i = 0; i < news.count; i++)
        if (!sn_keyer_replace(keyer, &news.items[i], err)) return false;
    *take = copy;
    return true;
}

static bool write_poses(const sn_scene_call *call, void *context, sn_error *err) {
    const writing *self = context;
    const sinew_poses *given = self->poses;
    sn_arena *arena = call->scratch;
    sn_scene *scene = call->scene;
    sn_take *take = NULL;
    sn_frames frames = {0};
    if (!sn_check_struct_size(given->size, sizeof *given, "sinew_poses", err) ||
        !sn_take_or_rest(scene, self->take, &take, err) ||
        (take && !sn_check_index("layer", self->layer, SN_MAX(take->layers.count, 1), err)) ||
        !sn_times_to_ticks(arena, given->times, given->frame_count, &frames, err) ||
        !check_poses(scene, given, frames, !take, err))
        return false;
    bool *is_chosen = SN_ARRAY(arena, bool, scene->nodes.count), *differs = SN_ARRAY(arena, bool, scene->nodes.count);
    if (!self->nodes) memset(is_chosen, true, (size_t)scene->nodes.count);
    for (int i = 0; self->nodes && i < self->node_count; i++) {
        if (!sn_check_index("node", self->nodes[i], scene->nodes.count, err)) return false;
        is_chosen[self->nodes[i]] = true;
    }
    if (frames.count == 0) return true;
    sn_poses poses = sn_poses_sample(arena, scene, take, frames, NULL);
    if (!overlay(scene, given, is_chosen, &poses, differs, err)) return false;
    showing_list news = find_news(call, take, &poses, channels_to_try(arena, scene, is_chosen, differs));
    for (int i = 0; !take && i < news.count; i++)
        set_rest(scene, &news.items[i]);
    return !take || news.count == 0 || set_keys(call, take, self->layer, news, err);
}

sinew_status sinew_poses_write(sinew_session *session, sinew_scene *scene, int take, int layer,
                               const sinew_poses *poses, const int *nodes, int node_count) {
    return sn_scene_call_run(session, scene, write_poses, &(writing){take, layer, poses, nodes, node_count});
}
