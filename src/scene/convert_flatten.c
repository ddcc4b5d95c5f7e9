#include "scene/convert.h"

#include "base/number.h"
#include "scene/baking.h"
#include "scene/compare.h"
#include "scene/excerpt.h"
#include "scene/skinning.h"

#include <string.h>

#define CENTIMETRES_PER_METRE 100
#define VISIBLE_SHEAR 1e-4
#define ROUNDING 1e-9 /* what arithmetic alone may add to a value of about 1 */

enum { TRANSFORM_CHANNELS = 3 };

static const sn_channel transform_channels[TRANSFORM_CHANNELS] = {SN_CHANNEL_TRANSLATION, SN_CHANNEL_QUATERNION,
                                                                  SN_CHANNEL_SCALE};

typedef struct shear {
    double amount;
    int take; /* SN_NONE at rest */
    sn_ticks time;
} shear;

typedef struct flattening {
    const sn_trs *rest; /* each node of the whole scene as a plain child */
    const int *nodes;   /* from the take's excerpt to the whole scene */
    int take;           /* the one under way */
    shear worst;
} flattening;

/* One channel of a node's plain transform. It takes memory for its keys only once it moves. */
typedef struct plain_channel {
    int node;
    sn_channel channel;
    bool had_track, stepped;
    double first[4];
    sn_keying keying; /* of width 0 while it has not moved */
} plain_channel;

typedef SN_LIST(plain_channel) plain_channel_list;

static bool is_plain_segment(const sn_curve *curve, int key, sn_interpolation interpolation) {
    if (curve->times[key] == curve->times[key + 1] || sn_curve_interpolation(curve, key) != interpolation) return false;
    if (interpolation != SN_CUBIC) return interpolation != SN_HOLD_NEXT;
    return curve->segments[key].start_weight == SN_EVEN_WEIGHT && curve->segments[key].end_weight == SN_EVEN_WEIGHT;
}

static bool is_plain_curve(const sn_curve *curve, const sn_curve *model, const sn_take *take) {
    if (!curve || curve->times != model->times || curve->key_count != model->key_count) return false;
    if (curve->times[0] < take->start || curve->times[curve->key_count - 1] > take->stop) return false;
    if (curve->before.mode != SN_EXTRAPOLATE_HOLD || curve->after.mode != SN_EXTRAPOLATE_HOLD) return false;
    for (int key = 0; key + 1 < curve->key_count; key++)
        if (!is_plain_segment(curve, key, sn_curve_interpolation(model, 0))) return false;
    return true;
}

static bool is_plain_mix(const sn_baking *baking, const sn_mix *mix) {
    const sn_track *track = mix->track;
    if (!sn_mix_is_single(mix) || track->channel == SN_CHANNEL_EULER) return false;
    for (int part = 0; part < sn_track_width(baking->scene, track); part++)
        if (!is_plain_curve(track->curves[part], track->curves[0], baking->take)) return false;
    return true;
}

/* Marks the nodes whose plain transform depends on a scale above them: those that do not inherit it plainly, and all
 * below those, which make up for dropped shear. */
static const bool *find_entangled(const sn_baking *baking, const sn_hierarchy *tree) {
    bool *scaled = SN_ARRAY(baking->scratch, bool, tree->count),
         *entangled = SN_ARRAY(baking->scratch, bool, tree->count);
    for (int step = 0; step < tree->count; step++) {
        int node = tree->order[step], parent = tree->parent[node];
        const sn_transform *transform = &baking->scene->nodes.items[node].transform;
        bool inherits_scale = parent != SN_NONE && transform->inherit != SN_INHERIT_MATRIX && scaled[parent];
        scaled[node] = inherits_scale || !sn_v3_equal(transform->scale, sn_v3(1, 1, 1)) ||
                       sn_mixer_find(&baking->mixer, node, SN_CHANNEL_SCALE, 0);
        entangled[node] = inherits_scale || (parent != SN_NONE && entangled[parent]);
    }
    return entangled;
}

/* Whether the channel's plain value may differ from that of its own property. */
static bool is_derived(const sn_baking *baking, int node, sn_channel channel) {
    const sn_transform *transform = &baking->scene->nodes.items[node].transform;
    if (channel != SN_CHANNEL_TRANSLATION || !sn_transform_has_pivots(transform)) return false;
    for (int index = 0; index < TRANSFORM_CHANNELS; index++)
        if (sn_mixer_find(&baking->mixer, node, transform_channels[index], 0)) return true;
    return false;
}

static bool needs_baking(const sn_baking *baking, const sn_mix *mix, const bool *entangled) {
    const sn_track *track = mix->track;
    if (!is_plain_mix(baking, mix)) return true;
    if (!sn_channel_is_transform(track->channel)) return false;
    bool is_wrapped = sn_channel_is_rotation(track->channel) &&
                      sn_transform_has_pre_or_post(&baking->scene->nodes.items[track->node].transform);
    return is_wrapped || entangled[track->node] || is_derived(baking, track->node, track->channel);
}

static plain_channel_list channels_to_bake(const sn_baking *baking, const bool *entangled) {
    plain_channel_list list = {0};
    for (int node = 0; node < baking->scene->nodes.count; node++) {
        for (int index = 0; index < TRANSFORM_CHANNELS; index++) {
            sn_channel channel = transform_channels[index];
            const sn_mix *mix = sn_mixer_find(&baking->mixer, node, channel, 0);
            bool derived = entangled[node] || is_derived(baking, node, channel);
            if (mix ? !needs_baking(baking, mix, entangled) : !derived) continue;
            bool stepped = !derived && sn_mix_is_stepped(baking->scene, mix);
            SN_PUSH(baking->scratch, list, (plain_channel){node, channel, .had_track = mix, .stepped = stepped});
        }
    }
    return list;
}

static const double *channel_of(const sn_trs *local, sn_channel channel) {
    if (channel == SN_CHANNEL_TRANSLATION) return local->position.at;
    return channel == SN_CHANNEL_SCALE ? local->scale.at : local->rotation.at;
}

/* A channel's own keys come through exactly. One without any does not gain a track for rounding alone. */
static bool differs_from_first(const plain_channel *plain, const double *value) {
    for (int part = 0; part < sn_channel_width(plain->channel); part++) {
        double allowed = plain->had_track ? 0 : ROUNDING * (1 + fabs(value[part]));
        if (fabs(value[part] - plain->first[part]) > allowed) return true;
    }
    return false;
}

/* Starts the channel's keys on these frames, the first `count` of them with its first value. */
static void key_first_value(sn_arena *arena, plain_channel *plain, sn_frames frames, int count) {
    plain->keying = sn_keying_start(arena, plain->node, plain->channel, 0, sn_channel_width(plain->channel), frames);
    for (int frame = 0; frame < count; frame++)
        sn_keying_set(&plain->keying, frame, plain->first);
}

static void record(const sn_baking *baking, plain_channel *plain, int frame, const double *value) {
    if (frame == 0) memcpy(plain->first, value, (size_t)sn_channel_width(plain->channel) * sizeof *value);
    if (!plain->keying.width && differs_from_first(plain, value))
        key_first_value(baking->scene->arena, plain, baking->frames, frame);
    if (plain->keying.width) sn_keying_set(&plain->keying, frame, value);
}

static void bake_transforms(sn_baking *baking, flattening *flat, plain_channel_list channels) {
    sn_frames frames = baking->frames;
    plain_channel *end = channels.items + channels.count;
    sn_trs *locals = SN_ARRAY_UNSET(baking->scratch, sn_trs, baking->scene->nodes.count);
    for (int frame = 0; frame < frames.count; frame++) {
        double amount = sn_sampler_local(baking->sampler, frames.times[frame], locals);
        if (amount > flat->worst.amount) flat->worst = (shear){amount, flat->take, frames.times[frame]};
        for (plain_channel *plain = channels.items; plain < end; plain++)
            record(baking, plain, frame, channel_of(&locals[plain->node], plain->channel));
    }

    sn_arena *arena = baking->scene->arena;
    sn_ticks end_times[2] = {frames.times[0], frames.times[frames.count - 1]};
    sn_frames ends = {SN_COPY(arena, sn_ticks, end_times, 2), SN_MIN(frames.count, 2)};
    for (plain_channel *plain = channels.items; plain < end; plain++) {
        const sn_trs *rest = &flat->rest[flat->nodes[plain->node]];
        bool shows = plain->had_track || differs_from_first(plain, channel_of(rest, plain->channel));
        if (!plain->keying.width && shows) key_first_value(arena, plain, ends, ends.count);
        if (plain->keying.width) sn_baking_add(baking, plain->keying.track, plain->stepped);
    }
}

/* The take's frames, ending exactly at its stop even where that lies between two. */
static bool find_frames(sn_baking *baking, sn_error *err) {
    if (baking->frames.count) return true;
    const sn_take *take = baking->take;
    sn_frames whole;
    if (!sn_take_frames(baking->scratch, take, baking->scene->rate, &whole, err)) return false;
    sn_ticks stop = SN_MAX(take->start, take->stop);
    bool falls_short = sn_ticks_to_frames(baking->scene->rate, stop - whole.times[whole.count - 1]) > SN_ON_FRAME;
    int count = whole.count + falls_short;
    sn_ticks *times = SN_ARRAY_UNSET(baking->scene->arena, sn_ticks, count);
    memcpy(times, whole.times, (size_t)whole.count * sizeof *times);
    times[count - 1] = stop;
    baking->frames = (sn_frames){times, count};
    return true;
}

static bool flatten_take(sn_baking *baking, void *context, sn_error *err) {
    flattening *flat = context;
    sn_hierarchy tree = sn_hierarchy_of(baking->scratch, baking->scene);
    const bool *entangled = find_entangled(baking, &tree);
    for (int property = 0; property < baking->mixer.properties.count; property++) {
        const sn_mix *mix = baking->mixer.properties.items[property];
        if (!needs_baking(baking, mix, entangled)) {
            sn_baking_add(baking, *mix->track, false);
        } else if (!sn_channel_is_transform(mix->track->channel)) {
            if (!find_frames(baking, err)) return false;
            sn_bake_property(baking, mix);
        }
    }
    plain_channel_list channels = channels_to_bake(baking, entangled);
    if (channels.count == 0) return true;
    if (!find_frames(baking, err)) return false;
    bake_transforms(baking, flat, channels);
    return true;
}

static void flatten_transform(sn_transform *transform, const sn_trs *local) {
    sn_vec3 angles = transform->rotation;
    if (sn_q_angle(sn_euler_to_quat(angles, transform->order), local->rotation) > ROUNDING)
        angles = sn_euler_from_quat(local->rotation, transform->order, angles);
    *transform = (sn_transform){local->position, angles, local->scale, .order = transform->order};
}

static bool has_unweighted_points(const sn_mesh *mesh) {
    for (int point = 0; point < mesh->point_count; point++)
        if (!(sn_mesh_total_weight(mesh, point) > 0)) return true;
    return false;
}

/* Weighted points ignore the geometric transform, so the skin takes out again what the points were given. */
static const sn_skin *skin_undoing(sn_arena *arena, const sn_skin *old, const sn_affine *geometric) {
    sn_affine inverse = sn_affine_inverse(geometric);
    sn_skin_joint *joints = SN_COPY(arena, sn_skin_joint, old->joints, old->joint_count);
    for (int joint = 0; joint < old->joint_count; joint++)
        joints[joint].inverse_bind = sn_affine_mul(&joints[joint].inverse_bind, &inverse);
    sn_skin *skin = SN_COPY(arena, sn_skin, old, 1);
    skin->joints = joints;
    return skin;
}

static void flatten_geometry(sn_arena *scratch, sn_scene *scene) {
    sn_trs identity = sn_trs_identity();
    sn_map last_user = {0}; /* of each mesh, so that instances with one geometric transform go on sharing */
    for (int index = 0; index < scene->nodes.count; index++) {
        sn_node *node = &scene->nodes.items[index];
        if (!node->mesh || sn_trs_equal(&node->geometric, &identity)) continue;
        if (node->skin && !has_unweighted_points(node->mesh)) continue;
        sn_affine geometric = sn_affine_from_trs(&node->geometric);
        if (node->skin) node->skin = skin_undoing(scene->arena, node->skin, &geometric);
        int twin = sn_map_get_pointer(&last_user, node->mesh);
        sn_map_put_pointer(scratch, &last_user, node->mesh, index);
        bool shares = twin != SN_NONE && sn_trs_equal(&node->geometric, &scene->nodes.items[twin].geometric);
        node->mesh = shares ? scene->nodes.items[twin].mesh : sn_mesh_transformed(scene->arena, node->mesh, &geometric);
    }
    for (int node = 0; node < scene->nodes.count; node++)
        scene->nodes.items[node].geometric = identity;
}

/* Where all nodes inherit plainly, a track changes no other node's plain transform. */
static bool flatten_takes(sn_arena *scratch, sn_scene *scene, flattening *flat, sn_error *err) {
    sn_hierarchy tree = sn_hierarchy_of(scratch, scene);
    bool all_plain = true, flattened = true;
    for (int node = 0; node < scene->nodes.count; node++)
        all_plain &= scene->nodes.items[node].transform.inherit == SN_INHERIT_MATRIX;
    for (int i = 0; flattened && i < scene->takes.count; i++) {
        sn_arena *arena = sn_arena_child(scratch);
        sn_excerpt excerpt = sn_excerpt_of(arena, scene, &scene->takes.items[i], all_plain ? NULL : &tree);
        flat->nodes = excerpt.nodes;
        flat->take = i;
        flattened = sn_bake_take(&excerpt.scene, &excerpt.take, flatten_take, flat, err);
        if (flattened) sn_excerpt_put_back(&excerpt, &scene->takes.items[i]);
        sn_arena_free(arena);
    }
    return flattened;
}

static const sn_affine *world_during(sn_arena *arena, const sn_scene *scene, shear moment) {
    sn_affine *world = SN_ARRAY_UNSET(arena, sn_affine, scene->nodes.count);
    const sn_take *take = moment.take == SN_NONE ? NULL : &scene->takes.items[moment.take];
    sn_sampler_world(sn_sampler_new(arena, scene, take), moment.time, world);
    return world;
}

static const float *points_of(sn_arena *arena, const sn_scene *scene, int node, const sn_affine *world) {
    float *points = SN_ARRAY_UNSET(arena, float, 3 * (size_t)scene->nodes.items[node].mesh->point_count);
    sn_node_deform(arena, scene, node, world, NULL, points, NULL);
    return points;
}

static void note_shear(sn_arena *scratch, const sn_scene *before, const sn_scene *after, shear worst, sn_notes *notes) {
    const sn_affine *meant = world_during(scratch, before, worst), *shown = world_during(scratch, after, worst);
    double error = 0;
    for (int node = 0; node < before->nodes.count; node++) {
        if (!before->nodes.items[node].mesh) continue;
        sn_arena *arena = sn_arena_child(scratch);
        const float *a = points_of(arena, before, node, meant), *b = points_of(arena, after, node, shown);
        for (size_t i = 0; i < (size_t)before->nodes.items[node].mesh->point_count; i++)
            error = fmax(error, sn_v3_distance(sn_v3_load(a + 3 * i), sn_v3_load(b + 3 * i)));
        sn_arena_free(arena);
    }
    sn_buffer effect = {.arena = scratch};
    if (error > 0) {
        sn_buffer_add_text(&effect, ", but mesh points are up to ");
        sn_buffer_add_fixed(&effect, error * before->space.metres_per_unit * CENTIMETRES_PER_METRE, 2);
        sn_buffer_add_text(&effect, " cm off where it is strongest");
    }
    sn_notes_add(notes, SN_NOTE_DROPPED,
                 "shear from uneven scale that is not inherited plainly; nodes keep their positions%s",
                 sn_buffer_text(&effect));
}

static bool flatten_scene(sn_arena *scratch, sn_scene *scene, sn_notes *notes, sn_error *err) {
    sn_trs *rest = SN_ARRAY_UNSET(scratch, sn_trs, scene->nodes.count);
    flattening flat = {rest, .worst = {sn_sampler_local(sn_sampler_new(scratch, scene, NULL), 0, rest), SN_NONE}};
    const sn_scene *before = sn_scene_clone(scratch, scene);
    if (!flatten_takes(scratch, scene, &flat, err)) return false;
    for (int node = 0; node < scene->nodes.count; node++)
        flatten_transform(&scene->nodes.items[node].transform, &rest[node]);
    flatten_geometry(scratch, scene);
    if (flat.worst.amount > VISIBLE_SHEAR) note_shear(scratch, before, scene, flat.worst, notes);
    return true;
}

bool sn_scene_flatten(sn_scene *scene, sn_notes *notes, sn_error *err) {
    sn_arena *scratch = sn_arena_child(scene->arena);
    bool succeeded = flatten_scene(scratch, scene, notes, err);
    sn_arena_free(scratch);
    return succeeded;
}
