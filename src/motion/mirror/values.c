/* What swaps sides without being reflected: scales, sliders, blend shapes and events. */
#include "motion/mirror/mirror.h"

#include "base/map.h"
#include "base/text.h"
#include "character/names.h"
#include "scene/event_names.h"
#include "scene/sampler.h"
#include "scene/values.h"

/* The joint whose part of the body a name is about, or `usual` if it does not say. */
static int joint_meant(const sn_character *character, const char *name, int usual) {
    sn_name_hint hint = sn_name_hint_of(name);
    const sn_limb *arm = &character->joints.arms[hint.side < 0], *leg = &character->joints.legs[hint.side < 0];
    int joint = usual;
    if (hint.side &&
        hint.parts & (SN_PART_COLLAR | SN_PART_UPPER_ARM | SN_PART_FOREARM | SN_PART_HAND | SN_PART_FINGER))
        joint = arm->end;
    if (hint.side && hint.parts & (SN_PART_THIGH | SN_PART_SHIN | SN_PART_FOOT | SN_PART_TOE)) joint = leg->end;
    return joint == SN_NONE ? character->joints.hips : joint;
}

static int name_count(const sn_node *node, sn_channel channel) {
    return channel == SN_CHANNEL_PROPERTY ? node->properties.count : node->mesh ? node->mesh->morph_count : 0;
}

static const char *name_at(const sn_node *node, sn_channel channel, int index) {
    return channel == SN_CHANNEL_PROPERTY ? node->properties.items[index].name : node->mesh->morphs[index].name;
}

/* The node whose weight a value goes by. A mesh is in no part of the body, and its shapes are mostly the face's. */
static int governor(const sn_mirroring *work, const sn_value *value) {
    const sn_character *character = work->edit->character;
    bool is_named = value->channel == SN_CHANNEL_MORPH || value->channel == SN_CHANNEL_PROPERTY;
    if (!character || !is_named) return value->node;
    bool is_in_body = sn_hierarchy_contains(&work->edit->tree, character->joints.hips, value->node);
    if (is_in_body && work->symmetry->twins[value->node] != value->node) return value->node;
    const char *name = name_at(&work->edit->scene->nodes.items[value->node], value->channel, value->index);
    return joint_meant(character, name,
                       is_in_body && value->channel != SN_CHANNEL_MORPH ? value->node : character->joints.head);
}

typedef struct swapping {
    const sn_mirroring *work;
    sn_arena *arena;
    sn_map named; /* from a node's morphs or properties to their entry in `twins` */
    SN_LIST(const int *) twins;
} swapping;

/* For each name of `own`, the place of its twin among those of `other`: by the side that it states, or else by itself.
 */
static const int *pair_across(sn_arena *arena, const sn_node *own, const sn_node *other, sn_channel channel) {
    int own_count = name_count(own, channel), other_count = name_count(other, channel);
    sn_text_list names = {0};
    sn_map places = {0};
    int *place_of_own = SN_ARRAY_UNSET(arena, int, own_count);
    for (int i = 0; i < other_count; i++) {
        SN_PUSH(arena, names, name_at(other, channel, i));
        sn_map_put_text(arena, &places, names.items[i], i);
    }
    for (int i = 0; i < own_count; i++) {
        place_of_own[i] = own == other ? i : sn_map_get_text(&places, name_at(own, channel, i));
        if (place_of_own[i] != SN_NONE) continue;
        place_of_own[i] = names.count;
        SN_PUSH(arena, names, name_at(own, channel, i));
    }
    const int *twins = sn_pair_names(arena, names.items, names.count);
    for (int i = 0; i < own_count; i++) {
        int twin = twins[place_of_own[i]];
        bool fits = twin < other_count && (channel != SN_CHANNEL_PROPERTY ||
                                           own->properties.items[i].type == other->properties.items[twin].type);
        place_of_own[i] = fits ? twin : SN_NONE;
    }
    return place_of_own;
}

static int twin_index(swapping *s, int node, int other, sn_channel channel, int index) {
    const sn_node *nodes = s->work->edit->scene->nodes.items;
    int64_t key = sn_property_key(node, channel, 0);
    if (sn_map_get(&s->named, key) == SN_NONE) {
        sn_map_put(s->arena, &s->named, key, s->twins.count);
        SN_PUSH(s->arena, s->twins, pair_across(s->arena, &nodes[node], &nodes[other], channel));
    }
    /* NOLINTNEXTLINE(*NullDereference): the map names only what is listed */
    return s->twins.items[sn_map_get(&s->named, key)][index];
}

/* The value itself if it has none. */
static sn_value twin_of(swapping *s, sn_value value) {
    sn_value twin = value;
    if (sn_is_paired(s->work->symmetry->twins, value.node)) twin.node = s->work->symmetry->twins[value.node];
    if (value.channel == SN_CHANNEL_LENS) return value;
    if (value.channel != SN_CHANNEL_MORPH && value.channel != SN_CHANNEL_PROPERTY) return twin;
    twin.index = twin_index(s, value.node, twin.node, value.channel, value.index);
    bool is_mutual =
        twin.index != SN_NONE && twin_index(s, twin.node, value.node, value.channel, twin.index) == value.index;
    return is_mutual ? twin : value;
}

static int64_t key_of(sn_value value) {
    return sn_property_key(value.node, value.channel, value.index);
}

static bool is_whole(const sn_mirroring *work, const sn_value *value) {
    int node = governor(work, value);
    for (int frame = 0; frame < work->edit->frames.count; frame++)
        if (sn_mirror_weight(work, node, frame) < 1) return false;
    return true;
}

/* The twin's change of scale, along the node's own axes. */
static sn_vec3 mirrored_scale(const sn_mirroring *work, int node, int twin, sn_vec3 scale) {
    const sn_node *nodes = work->edit->scene->nodes.items;
    sn_vec3 out = nodes[node].transform.scale, twin_rest = nodes[twin].transform.scale;
    for (int axis = 0; axis < 3; axis++) {
        int from = sn_v3_main_axis(sn_q_rotate(work->symmetry->flips[node], sn_v3_axis(axis)));
        bool has_size = isnormal(twin_rest.at[from]) && isnormal(out.at[axis]);
        out.at[axis] = has_size ? out.at[axis] * scale.at[from] / twin_rest.at[from] : scale.at[from];
    }
    return out;
}

static void add_blended(const swapping *s, sn_sampler *sampler, sn_value value, sn_value twin, sn_value_key_list *out) {
    const sn_mirroring *work = s->work;
    sn_frames frames = work->edit->frames;
    int node = governor(work, &value);
    if (!work->weights[node]) return;
    sn_vec3 *keys = SN_ARRAY_UNSET(s->arena, sn_vec3, frames.count);
    bool differs = false;
    for (int frame = 0; frame < frames.count; frame++) {
        sn_vec3 own = sn_sampler_value(sampler, frames.times[frame], value.node, value.channel, value.index);
        sn_vec3 other = sn_sampler_value(sampler, frames.times[frame], twin.node, twin.channel, twin.index);
        if (value.channel == SN_CHANNEL_SCALE) other = mirrored_scale(work, value.node, twin.node, other);
        keys[frame] = sn_value_blend(&value, own, other, work->weights[node][frame]);
        differs |= sn_v3_distance(keys[frame], own) > 1e-5 * sn_v3_length(own);
    }
    if (differs) SN_PUSH(s->arena, *out, (sn_value_keys){value, keys});
}

/* Curves that swap for the whole take keep their keys, tangents and layers. */
static void move_tracks(swapping *s, const sn_map *moved) {
    sn_take *take = s->work->edit->take;
    for (sn_layer *layer = take->layers.items; layer < take->layers.items + take->layers.count; layer++) {
        for (int index = 0; index < layer->tracks.count; index++) {
            sn_track *track = &layer->tracks.items[index];
            sn_value value = {track->node, track->channel, track->index};
            if (sn_map_get(moved, key_of(value)) == SN_NONE) continue;
            value = twin_of(s, value);
            track->node = value.node;
            track->index = value.index;
        }
    }
}

void sn_mirror_values(const sn_mirroring *work) {
    sn_pose_edit *edit = work->edit;
    swapping s = {work, edit->arena};
    sn_value_list values = sn_take_values(s.arena, edit->scene, edit->take);
    sn_sampler *sampler = sn_sampler_new(s.arena, edit->scene, edit->take),
               *rest = sn_sampler_new(s.arena, edit->scene, NULL);
    sn_map seen = {0}, moved = {0};
    sn_value_key_list blended = {0};
    for (int i = 0; i < values.count; i++) {
        sn_value value = values.items[i], twin = twin_of(&s, value);
        if (key_of(twin) == key_of(value) || sn_map_get(&seen, key_of(value)) != SN_NONE) continue;
        sn_map_put(s.arena, &seen, key_of(twin), 0);
        bool rest_alike = sn_v3_equal(sn_sampler_value(rest, 0, value.node, value.channel, value.index),
                                      sn_sampler_value(rest, 0, twin.node, twin.channel, twin.index));
        if (value.channel != SN_CHANNEL_SCALE && rest_alike && is_whole(work, &value) && is_whole(work, &twin)) {
            sn_map_put(s.arena, &moved, key_of(value), 0);
            sn_map_put(s.arena, &moved, key_of(twin), 0);
        } else {
            add_blended(&s, sampler, value, twin, &blended);
            add_blended(&s, sampler, twin, value, &blended);
        }
    }
    move_tracks(&s, &moved);
    sn_pose_edit_set_values(edit, blended);
}

/* Whether the place of an event is mirrored when it happens. One that names a side and no limb is taken as a hand's. */
static bool is_replaced(const sn_mirroring *work, const sn_event *event) {
    const sn_pose_edit *edit = work->edit;
    int node = event->node;
    if (edit->character && (node == SN_NONE || !sn_is_paired(work->symmetry->twins, node)))
        node = joint_meant(edit->character, event->name,
                           edit->character->joints.arms[sn_name_hint_of(event->name).side < 0].end);
    double frame = round(sn_ticks_to_frames(edit->scene->rate, event->time - edit->take->start));
    return sn_mirror_weight(work, SN_MAX(node, 0), (int)sn_clamp(frame, 0, edit->frames.count - 1)) > 0.5;
}

int sn_mirror_events(const sn_mirroring *work) {
    sn_take *take = work->edit->take;
    sn_arena *arena = work->edit->scene->arena;
    const sn_event *events = SN_COPY(work->edit->arena, sn_event, take->events.items, take->events.count);
    int count = take->events.count, changed = 0;
    take->events.count = 0;
    for (int i = 0; i < count; i++) {
        sn_event image = events[i];
        image.name = sn_event_name_mirrored(arena, image.name);
        if (image.node != SN_NONE && sn_is_paired(work->symmetry->twins, image.node))
            image.node = work->symmetry->twins[image.node];
        bool has_side = image.node != events[i].node || !sn_text_equal(image.name, events[i].name);
        if (!has_side || !is_replaced(work, &events[i])) SN_PUSH(arena, take->events, events[i]);
        if (!has_side || !is_replaced(work, &image)) continue;
        SN_PUSH(arena, take->events, image);
        changed += !image.is_deleted;
    }
    return changed;
}
