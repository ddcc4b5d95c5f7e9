#include "takes/transfer.h"

#include "base/text.h"
#include "scene/poses.h"
#include "takes/bake.h"
#include "takes/bare_skeleton.h"
#include "takes/joint_axes.h"

#define ROUNDING 1e-6  /* relative: what a float loses */
#define SAME_SIZE 0.01 /* relative */

static bool is_same(sn_vec3 a, sn_vec3 b) {
    return sn_v3_distance(a, b) <= ROUNDING * (1 + sn_v3_length(a));
}

static bool is_same_turn(sn_quat a, sn_quat b) {
    return sn_q_angle(a, b) <= 10 * ROUNDING;
}

static bool is_same_frame(const sn_transform *a, const sn_transform *b) {
    return is_same_turn(sn_euler_to_quat(a->pre_rotation, SN_XYZ), sn_euler_to_quat(b->pre_rotation, SN_XYZ)) &&
           is_same_turn(sn_euler_to_quat(a->post_rotation, SN_XYZ), sn_euler_to_quat(b->post_rotation, SN_XYZ)) &&
           is_same(a->rotation_offset, b->rotation_offset) && is_same(a->rotation_pivot, b->rotation_pivot) &&
           is_same(a->scale_offset, b->scale_offset) && is_same(a->scale_pivot, b->scale_pivot) &&
           a->order == b->order && a->inherit == b->inherit;
}

static bool is_built_alike(const sn_transfer *plan, int node) {
    const sn_pairing *pair = plan->pair;
    int partner = pair->match.target_of[node], parent = pair->source.tree.parent[node];
    if (partner == SN_NONE) return false;
    if (pair->target.tree.parent[partner] != (parent == SN_NONE ? SN_NONE : pair->match.target_of[parent]))
        return false;
    sn_vec3 size = pair->source.rest[node].scale;
    return is_same_turn(plan->turns[partner], sn_q_identity()) &&
           sn_v3_distance(size, pair->target.rest[partner].scale) <= SAME_SIZE * sn_v3_length(size) &&
           is_same_frame(&pair->source.scene->nodes.items[node].transform,
                         &pair->target.scene->nodes.items[partner].transform);
}

sn_transfer sn_plan_transfer(const sn_pairing *pair, sn_quat relabelling) {
    const sn_hierarchy *tree = &pair->source.tree;
    const bool *is_keyed = sn_keyed_nodes(pair->source.scene);
    bool *carried = SN_ARRAY(pair->arena, bool, tree->count), *matters = SN_ARRAY(pair->arena, bool, tree->count);
    sn_transfer plan = {pair, sn_joint_axes(pair, relabelling), carried, true};
    for (int place = tree->count - 1; place >= 0; place--) {
        int node = tree->order[place];
        bool is_joint = pair->source.scene->nodes.items[node].kind == SN_NODE_JOINT;
        carried[node] = pair->match.target_of[node] != SN_NONE && (is_joint || is_keyed[node] || matters[node]);
        matters[node] |= carried[node];
        if (tree->parent[node] != SN_NONE) matters[tree->parent[node]] |= matters[node];
        if (matters[node]) plan.is_exact = plan.is_exact && is_built_alike(&plan, node);
    }
    return plan;
}

static int find_morph(const sn_node *node, const char *name) {
    for (int morph = 0; node->mesh && morph < node->mesh->morph_count; morph++)
        if (sn_text_equal(sn_name_without_namespace(node->mesh->morphs[morph].name), sn_name_without_namespace(name)))
            return morph;
    return SN_NONE;
}

static int find_or_add_property(sn_arena *arena, sn_node *node, sn_property property) {
    for (int index = 0; index < node->properties.count; index++)
        if (sn_text_equal(node->properties.items[index].name, property.name))
            return node->properties.items[index].type == property.type ? index : SN_NONE;
    SN_PUSH(arena, node->properties, property);
    return node->properties.count - 1;
}

/* Points the track at the same property of the target. False if there is none. */
static bool redirect(const sn_pairing *pair, sn_track *track) {
    const sn_node *from = &pair->source.scene->nodes.items[track->node];
    track->node = pair->match.target_of[track->node];
    if (track->node == SN_NONE) return false;
    sn_node *to = &pair->target.scene->nodes.items[track->node];
    if (track->channel == SN_CHANNEL_MORPH) {
        const char *name = from->mesh->morphs[track->index].name;
        bool is_in_place = to->mesh && track->index < to->mesh->morph_count &&
                           sn_text_equal(to->mesh->morphs[track->index].name, name);
        if (!is_in_place) track->index = find_morph(to, name);
    }
    if (track->channel == SN_CHANNEL_PROPERTY)
        track->index = find_or_add_property(pair->target.scene->arena, to, from->properties.items[track->index]);
    return track->index != SN_NONE && (track->channel != SN_CHANNEL_LENS || to->camera);
}

static bool is_placing(sn_channel channel) {
    return channel == SN_CHANNEL_TRANSLATION || sn_channel_is_rotation(channel);
}

/* A baked scale, along the target's axes and from its own rest value. */
static void turn_scale(const sn_transfer *plan, const sn_track *source, sn_track *track) {
    const sn_pairing *pair = plan->pair;
    sn_vec3 from = pair->source.scene->nodes.items[source->node].transform.scale;
    sn_vec3 to = pair->target.scene->nodes.items[track->node].transform.scale;
    for (int axis = 0; axis < 3; axis++) {
        sn_vec3 way = sn_q_rotate(plan->turns[track->node], sn_v3(axis == 0, axis == 1, axis == 2));
        int nearest = fabs(way.x) >= fmax(fabs(way.y), fabs(way.z)) ? 0 : fabs(way.y) >= fabs(way.z) ? 1 : 2;
        double factor = isnormal(from.at[nearest]) ? to.at[axis] / from.at[nearest] : 1;
        track->curves[axis] = sn_curve_scaled(pair->target.scene->arena, source->curves[nearest], factor);
    }
}

static void copy_layer(const sn_transfer *plan, const sn_layer *from, sn_take *take, sn_notes *notes) {
    sn_arena *arena = plan->pair->target.scene->arena;
    sn_layer layer = *from;
    layer.origin = layer.tracks.count = layer.tracks.capacity = 0;
    layer.tracks.items = NULL;
    layer.foreign_curves = NULL;
    layer.foreign_count = 0;
    if (from->foreign_count > 0)
        sn_notes_add(notes, SN_NOTE_DROPPED,
                     "in the added takes, curves that sinew only keeps, such as those of lights and materials");
    for (int index = 0; index < from->tracks.count; index++) {
        const sn_track *source = &from->tracks.items[index];
        sn_track track = *source;
        if (!plan->is_exact && is_placing(track.channel)) continue;
        if (redirect(plan->pair, &track)) {
            if (!plan->is_exact && track.channel == SN_CHANNEL_SCALE) turn_scale(plan, source, &track);
            SN_PUSH(arena, layer.tracks, track);
        } else if (!is_placing(track.channel) && track.channel != SN_CHANNEL_SCALE &&
                   track.channel != SN_CHANNEL_VISIBILITY) {
            sn_notes_add(notes, SN_NOTE_DROPPED,
                         "blend shape, lens or property curves of \"%s\" that the first file has no place for",
                         plan->pair->source.scene->nodes.items[source->node].name);
        }
    }
    SN_PUSH(arena, take->layers, layer);
}

static void copy_events_and_cuts(const sn_pairing *pair, const sn_take *from, sn_take *take, sn_notes *notes) {
    sn_scene *target = pair->target.scene;
    for (int index = 0; index < from->events.count; index++) {
        sn_event event = from->events.items[index];
        if (event.node != SN_NONE) event.node = pair->match.target_of[event.node];
        SN_PUSH(target->arena, take->events, event);
    }
    for (int index = 0; index < from->cuts.count; index++) {
        sn_cut cut = {from->cuts.items[index].time, pair->match.target_of[from->cuts.items[index].camera]};
        if (cut.camera != SN_NONE && target->nodes.items[cut.camera].camera)
            SN_PUSH(target->arena, take->cuts, cut);
        else
            sn_notes_add(notes, SN_NOTE_DROPPED, "cuts to cameras that the first file lacks");
    }
}

/* What the take leaves alone shows the source's rest pose, and has to go on showing it. */
static void hold_other_rest_pose(const sn_transfer *plan, sn_take *take) {
    static const sn_channel channels[] = {SN_CHANNEL_TRANSLATION, SN_CHANNEL_EULER, SN_CHANNEL_SCALE};
    const sn_pairing *pair = plan->pair;
    sn_track_list held = {0};
    for (int node = 0; node < pair->source.tree.count; node++) {
        for (int i = 0; i < SN_COUNT(channels) && plan->carried[node]; i++) {
            sn_track from = sn_rest_track(pair->source.scene, node, channels[i], 0);
            sn_track to = sn_rest_track(pair->target.scene, pair->match.target_of[node], channels[i], 0);
            from.node = to.node;
            if (!is_same(sn_v3(from.constants[0], from.constants[1], from.constants[2]),
                         sn_v3(to.constants[0], to.constants[1], to.constants[2])))
                SN_PUSH(pair->arena, held, from);
        }
    }
    sn_take_hold(pair->target.scene->arena, take, held);
}

static bool stays_at(const sn_track *track, sn_vec3 rest) {
    for (int key = 0; key < track->curves[0]->key_count; key++)
        if (!is_same(rest, sn_v3(track->curves[0]->values[key], track->curves[1]->values[key],
                                 track->curves[2]->values[key])))
            return false;
    return true;
}

static void drop_resting_translations(const sn_scene *scene, sn_layer *layer) {
    int kept = 0;
    for (int index = 0; index < layer->tracks.count; index++) {
        sn_track track = layer->tracks.items[index];
        if (track.channel != SN_CHANNEL_TRANSLATION ||
            !stays_at(&track, scene->nodes.items[track.node].transform.translation))
            layer->tracks.items[kept++] = track;
    }
    layer->tracks.count = kept;
}

static void key_world_poses(const sn_transfer *plan, const sn_take *from, sn_frames frames, sn_take *take) {
    const sn_pairing *pair = plan->pair;
    sn_arena *scratch = sn_arena_child(pair->arena);
    sn_poses source = sn_poses_sample(scratch, pair->source.scene, from, frames, plan->carried);
    int count = pair->target.tree.count;
    sn_poses poses = {frames, count, SN_ARRAY(scratch, sn_trs, (size_t)frames.count * (size_t)count)};
    unsigned char *channels = SN_ARRAY(scratch, unsigned char, count);
    for (int frame = 0; frame < frames.count; frame++) {
        for (int node = 0; node < source.node_count; node++) {
            if (!plan->carried[node]) continue;
            int partner = pair->match.target_of[node];
            sn_trs pose = sn_poses_frame(&source, frame)[node];
            pose.rotation = sn_q_mul(pose.rotation, plan->turns[partner]);
            sn_poses_frame(&poses, frame)[partner] = pose;
            channels[partner] = SN_COMMIT_ROTATION | SN_COMMIT_TRANSLATION;
        }
    }
    sn_poses_commit(pair->target.scene, take, &poses, channels);
    drop_resting_translations(pair->target.scene, take->layers.items);
    sn_arena_free(scratch);
}

bool sn_transfer_take(const sn_transfer *plan, sn_take *take, sn_notes *notes, sn_error *err) {
    sn_scene *source = plan->pair->source.scene, *target = plan->pair->target.scene;
    sn_frames frames = {0};
    if (!plan->is_exact && (!sn_take_bake(source, take, source->rate, notes, err) ||
                            !sn_take_frames(target->arena, take, source->rate, &frames, err)))
        return false;
    sn_take made = {.name = take->name, .start = take->start, .stop = take->stop};
    for (int layer = 0; layer < take->layers.count; layer++)
        copy_layer(plan, &take->layers.items[layer], &made, notes);
    copy_events_and_cuts(plan->pair, take, &made, notes);
    if (plan->is_exact)
        hold_other_rest_pose(plan, &made);
    else
        key_world_poses(plan, take, frames, &made);
    SN_PUSH(target->arena, target->takes, made);
    return true;
}
