#include "scene/scene.h"

#include "base/text.h"

#include "base/map.h"

#include <assert.h>

enum { DEFAULT_FPS = 30 };

sn_space sn_space_y_up(double metres_per_unit) {
    return (sn_space){metres_per_unit, .right = sn_v3(1, 0, 0), .up = sn_v3(0, 1, 0), .front = sn_v3(0, 0, 1)};
}

sn_space sn_space_z_up(double metres_per_unit) {
    return (sn_space){metres_per_unit, .right = sn_v3(1, 0, 0), .up = sn_v3(0, 0, 1), .front = sn_v3(0, -1, 0)};
}

sn_affine sn_space_to_canonical(const sn_space *space) {
    sn_affine change = {0};
    for (int axis = 0; axis < 3; axis++) {
        sn_vec3 direction = sn_v3(space->right.at[axis], space->up.at[axis], space->front.at[axis]);
        change.axes[axis] = sn_v3_scale(direction, space->metres_per_unit);
    }
    return change;
}

bool sn_transform_has_pivots(const sn_transform *transform) {
    return !sn_v3_is_zero(transform->rotation_offset) || !sn_v3_is_zero(transform->rotation_pivot) ||
           !sn_v3_is_zero(transform->scale_offset) || !sn_v3_is_zero(transform->scale_pivot);
}

bool sn_transform_has_pre_or_post(const sn_transform *transform) {
    return !sn_v3_is_zero(transform->pre_rotation) || !sn_v3_is_zero(transform->post_rotation);
}

sn_scene *sn_scene_new(sn_arena *arena) {
    sn_scene scene = {.arena = arena, .space = sn_space_y_up(1), .rate = {DEFAULT_FPS, 1}};
    return SN_COPY(arena, sn_scene, &scene, 1);
}

void sn_take_unshare(sn_arena *arena, sn_take *take) {
    SN_UNSHARE(arena, take->events);
    SN_UNSHARE(arena, take->cuts);
    SN_UNSHARE(arena, take->layers);
    for (int layer = 0; layer < take->layers.count; layer++)
        SN_UNSHARE(arena, take->layers.items[layer].tracks);
}

sn_scene *sn_scene_clone(sn_arena *arena, const sn_scene *scene) {
    sn_scene *clone = SN_COPY(arena, sn_scene, scene, 1);
    clone->arena = arena;
    SN_UNSHARE(arena, clone->nodes);
    for (int node = 0; node < clone->nodes.count; node++) {
        SN_UNSHARE(arena, clone->nodes.items[node].materials);
        SN_UNSHARE(arena, clone->nodes.items[node].properties);
    }
    SN_UNSHARE(arena, clone->takes);
    for (int take = 0; take < clone->takes.count; take++)
        sn_take_unshare(arena, &clone->takes.items[take]);
    SN_UNSHARE(arena, clone->characters);
    for (int character = 0; character < clone->characters.count; character++)
        SN_UNSHARE(arena, clone->characters.items[character].slots);
    return clone;
}

int sn_scene_add_node(sn_scene *scene, const char *name, int parent, sn_node_kind kind) {
    sn_node node = {.name = name,
                    .parent = parent,
                    .kind = kind,
                    .transform.scale = sn_v3(1, 1, 1),
                    .geometric = sn_trs_identity()};
    SN_PUSH(scene->arena, scene->nodes, node);
    return scene->nodes.count - 1;
}

sn_take *sn_scene_add_take(sn_scene *scene, const char *name, sn_ticks start, sn_ticks stop) {
    sn_take take = {.name = name, .start = start, .stop = stop};
    sn_take_add_layer(scene->arena, &take, SN_BASE_LAYER_NAME);
    SN_PUSH(scene->arena, scene->takes, take);
    return SN_LAST(scene->takes);
}

/* The skin itself if none of its joints moves in the list, so that it does not count as edited. */
static const sn_skin *renumbered_skin(sn_arena *arena, const sn_skin *skin, const int *new_index) {
    sn_skin_joint *joints = NULL;
    for (int joint = 0; joint < skin->joint_count; joint++) {
        int node = new_index[skin->joints[joint].node];
        assert(node != SN_NONE);
        if (node == skin->joints[joint].node) continue;
        if (!joints) joints = SN_COPY(arena, sn_skin_joint, skin->joints, skin->joint_count);
        joints[joint].node = node;
    }
    if (!joints) return skin;
    sn_skin *copy = SN_COPY(arena, sn_skin, skin, 1);
    copy->joints = joints;
    return copy;
}

static void renumber_nodes(sn_arena *scratch, sn_scene *scene, const int *new_index) {
    sn_map first_with_skin = {0};
    for (int index = 0; index < scene->nodes.count; index++) {
        sn_node *node = &scene->nodes.items[index];
        if (node->parent != SN_NONE) {
            node->parent = new_index[node->parent];
            assert(node->parent != SN_NONE);
        }
        if (!node->skin) continue;
        int first = sn_map_get_pointer(&first_with_skin, node->skin);
        sn_map_put_pointer(scratch, &first_with_skin, node->skin, index);
        node->skin =
            first == SN_NONE ? renumbered_skin(scene->arena, node->skin, new_index) : scene->nodes.items[first].skin;
    }
}

static void renumber_tracks(sn_layer *layer, const int *new_index) {
    int kept = 0;
    for (int index = 0; index < layer->tracks.count; index++) {
        sn_track track = layer->tracks.items[index];
        track.node = new_index[track.node];
        if (track.node != SN_NONE) layer->tracks.items[kept++] = track;
    }
    layer->tracks.count = kept;
}

static void renumber_cuts(sn_take *take, const int *new_index) {
    int kept = 0;
    for (int index = 0; index < take->cuts.count; index++) {
        sn_cut cut = {take->cuts.items[index].time, new_index[take->cuts.items[index].camera]};
        if (cut.camera != SN_NONE) take->cuts.items[kept++] = cut;
    }
    take->cuts.count = kept;
}

static void renumber_take(sn_take *take, const int *new_index) {
    renumber_cuts(take, new_index);
    for (int layer = 0; layer < take->layers.count; layer++)
        renumber_tracks(&take->layers.items[layer], new_index);
    for (int index = 0; index < take->events.count; index++) {
        sn_event *event = &take->events.items[index];
        if (event->node != SN_NONE) event->node = new_index[event->node];
    }
}

/* A character that has lost all its joints goes with them. */
static void renumber_characters(sn_scene *scene, const int *new_index) {
    int kept = 0;
    for (int index = 0; index < scene->characters.count; index++) {
        sn_humanik character = scene->characters.items[index];
        int old_count = character.slots.count;
        character.slots.count = 0;
        for (int slot = 0; slot < old_count; slot++) {
            sn_slot moved = character.slots.items[slot];
            moved.node = new_index[moved.node];
            if (moved.node != SN_NONE) character.slots.items[character.slots.count++] = moved;
        }
        if (character.slots.count > 0 || old_count == 0) scene->characters.items[kept++] = character;
    }
    scene->characters.count = kept;
}

void sn_scene_remove_nodes(sn_scene *scene, const bool *removed) {
    sn_arena *scratch = sn_arena_child(scene->arena);
    int *new_index = SN_ARRAY_UNSET(scratch, int, scene->nodes.count), kept = 0;
    for (int node = 0; node < scene->nodes.count; node++) {
        new_index[node] = removed[node] ? SN_NONE : kept;
        if (!removed[node]) scene->nodes.items[kept++] = scene->nodes.items[node];
    }
    scene->nodes.count = kept;
    renumber_nodes(scratch, scene, new_index);
    for (int take = 0; take < scene->takes.count; take++)
        renumber_take(&scene->takes.items[take], new_index);
    renumber_characters(scene, new_index);
    sn_arena_free(scratch);
}

sn_vec3 sn_node_value(const sn_node *node, sn_channel channel, int index) {
    switch (channel) {
    case SN_CHANNEL_TRANSLATION: return node->transform.translation;
    case SN_CHANNEL_EULER:
    case SN_CHANNEL_QUATERNION: return node->transform.rotation;
    case SN_CHANNEL_SCALE: return node->transform.scale;
    case SN_CHANNEL_VISIBILITY: return sn_v3(!node->hidden, 0, 0);
    case SN_CHANNEL_MORPH: return sn_v3(node->morph_weights ? node->morph_weights[index] : 0, 0, 0);
    case SN_CHANNEL_LENS: return sn_v3(node->camera ? node->camera->focal_length : 0, 0, 0);
    case SN_CHANNEL_PROPERTY: break;
    }
    return node->properties.items[index].value;
}

int sn_node_find_property(const sn_node *node, const char *name) {
    for (int index = 0; index < node->properties.count; index++)
        if (sn_text_equal(node->properties.items[index].name, name)) return index;
    return SN_NONE;
}

static bool has_type(const sn_scene *scene, const sn_track *track, sn_property_type type) {
    return track->channel == SN_CHANNEL_PROPERTY &&
           scene->nodes.items[track->node].properties.items[track->index].type == type;
}

int sn_track_width(const sn_scene *scene, const sn_track *track) {
    bool is_one_number = track->channel == SN_CHANNEL_PROPERTY && !has_type(scene, track, SN_PROPERTY_VECTOR) &&
                         !has_type(scene, track, SN_PROPERTY_COLOR);
    return is_one_number ? 1 : sn_channel_width(track->channel);
}

bool sn_track_is_discrete(const sn_scene *scene, const sn_track *track) {
    return track->channel == SN_CHANNEL_VISIBILITY || has_type(scene, track, SN_PROPERTY_BOOL) ||
           has_type(scene, track, SN_PROPERTY_INT);
}
