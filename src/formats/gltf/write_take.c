/* Writes takes as animations. The source's channels pass through where their tracks are as they were read. */
#include "formats/gltf/write.h"

#include "base/text.h"
#include "formats/events_json.h"
#include "formats/gltf/keys.h"
#include "formats/gltf/remap.h"
#include "scene/compare.h"

#include <assert.h>

/* The tracks that make up one channel: one, or one for each morph. */
typedef struct track_group {
    int node;
    sn_gltf_target target;
    int size;
    const sn_track **tracks; /* NULL for a morph that has none */
    int unchanged;           /* how many of them are as they were read */
    bool spans_take, written;
} track_group;

typedef struct take_writer {
    sn_gltf_writer *writer;
    const sn_take *take;
    sn_gltf_clock clock;
    SN_LIST(track_group) groups;
    sn_map group_of_target;
    const sn_gltf_target *source_targets;
    json_t *channels, *samplers;
} take_writer;

/* 0 if the node's record has nothing for the track to drive. */
static int group_size(sn_gltf_writer *writer, const sn_track *track, sn_gltf_path path) {
    const sn_node *node = &writer->scene->nodes.items[track->node];
    if (path == SN_GLTF_ANGLE) return node->camera && !(node->camera->ortho_height > 0);
    if (path != SN_GLTF_WEIGHTS) return sn_gltf_track_width(node, path, track->index) > 0;
    return json_object_get(sn_gltf_node_record(writer, track->node), "mesh") ? node->mesh->morph_count : 0;
}

static int place_in_group(const sn_track *track) {
    return track->channel == SN_CHANNEL_MORPH ? track->index : 0;
}

/* Always a node's record, also for its camera. */
static sn_gltf_target target_of(sn_arena *arena, const sn_node *node, int record, const sn_track *track) {
    sn_gltf_path path = sn_gltf_path_of_channel(track->channel);
    return (sn_gltf_target){path, SN_GLTF_NODES, record,
                            path == SN_GLTF_EXTRA ? sn_text_valid(arena, node->properties.items[track->index].name)
                                                  : NULL};
}

static int64_t key_of(sn_gltf_writer *writer, sn_gltf_target target) {
    sn_map *numbers = &writer->extra_numbers;
    if (target.extra && sn_map_get_text(numbers, target.extra) == SN_NONE)
        sn_map_put_text(writer->arena, numbers, target.extra, numbers->count);
    return sn_gltf_target_key(target.record, target.path, target.extra ? sn_map_get_text(numbers, target.extra) : 0);
}

static track_group *find_group(const take_writer *out, sn_gltf_target target) {
    int place = sn_map_get(&out->group_of_target, key_of(out->writer, target));
    return place == SN_NONE ? NULL : &out->groups.items[place];
}

/* A bake keys every property of every joint. Keys that change nothing are no reason to bring in an extension. */
static bool is_idle(const take_writer *out, const sn_track *track, sn_gltf_path path) {
    if (sn_gltf_path_is_core(path) ||
        sn_gltf_lists_extension(out->writer->asset->root, "extensionsUsed", SN_GLTF_POINTER))
        return false;
    const sn_node *node = &out->writer->scene->nodes.items[track->node];
    sn_vec3 rest = path == SN_GLTF_EXTRA
                       ? node->properties.items[track->index].value
                       : sn_v3(path == SN_GLTF_ANGLE ? node->camera->focal_length : !node->hidden, 0, 0);
    for (int part = 0; part < sn_gltf_track_width(node, path, track->index); part++) {
        const sn_curve *curve = track->curves[part];
        for (int key = 0; key < curve->key_count; key++) {
            const sn_segment *segment = sn_curve_interpolation(curve, key) == SN_CUBIC ? &curve->segments[key] : NULL;
            bool bulges = segment && (segment->start_slope != 0 || segment->end_slope != 0);
            if (bulges || sn_gltf_float(curve->values[key]) != sn_gltf_float(rest.at[part])) return false;
        }
    }
    return true;
}

static void add_track(take_writer *out, const sn_track *track) {
    sn_gltf_writer *writer = out->writer;
    const sn_node *node = &writer->scene->nodes.items[track->node];
    sn_gltf_target target = target_of(writer->arena, node, writer->node_records[track->node], track);
    int size = group_size(writer, track, target.path);
    if (place_in_group(track) >= size || is_idle(out, track, target.path)) return;
    if (!find_group(out, target)) {
        sn_map_put(writer->arena, &out->group_of_target, key_of(writer, target), out->groups.count);
        SN_PUSH(writer->arena, out->groups,
                (track_group){track->node, target, size, SN_ARRAY(writer->arena, const sn_track *, size)});
    }
    find_group(out, target)->tracks[place_in_group(track)] = track;
}

static void count_unchanged(take_writer *out, const sn_take *before) {
    sn_gltf_writer *writer = out->writer;
    const sn_layer *layer = &before->layers.items[0];
    for (int i = 0; i < layer->tracks.count; i++) {
        const sn_track *track = &layer->tracks.items[i];
        const sn_node *node = &writer->before->nodes.items[track->node];
        int record = sn_gltf_record_of(writer->asset, SN_GLTF_NODES, node->origin), place = place_in_group(track);
        track_group *group = find_group(out, target_of(writer->arena, node, record, track));
        if (!group) continue;
        /* The source's keys point at the source's camera record. */
        if (track->channel == SN_CHANNEL_LENS &&
            writer->camera_of_node[group->node] !=
                sn_gltf_record_of(writer->asset, SN_GLTF_CAMERAS, node->camera->origin))
            continue;
        if (place >= group->size)
            group->unchanged = 0; /* the mesh has fewer morphs than it had */
        else if (group->tracks[place] && sn_track_equal(group->tracks[place], track))
            group->unchanged++;
    }
}

static bool keys_span_take(const take_writer *out) {
    bool at_start = false, at_stop = false;
    for (int i = 0; i < out->groups.count; i++) {
        const track_group *group = &out->groups.items[i];
        for (int place = 0; place < 4 * group->size; place++) {
            const sn_curve *curve = group->tracks[place / 4] ? group->tracks[place / 4]->curves[place % 4] : NULL;
            at_start |= curve && curve->times[0] <= out->take->start;
            at_stop |= curve && curve->times[curve->key_count - 1] >= out->take->stop;
        }
    }
    return at_start && at_stop;
}

static const sn_track *resting_track(const sn_gltf_writer *writer) {
    const sn_scene *scene = writer->scene;
    sn_track *track = SN_NEW(writer->arena, sn_track);
    for (int node = scene->nodes.count - 1; node >= 0; node--)
        if (scene->nodes.items[node].kind == SN_NODE_JOINT) track->node = node;
    track->channel = SN_CHANNEL_TRANSLATION;
    for (int axis = 0; axis < 3; axis++)
        track->constants[axis] = scene->nodes.items[track->node].transform.translation.at[axis];
    return track;
}

/* A glTF animation lasts as long as its keys, so one channel must reach both ends. A changed one is preferred. */
static void keep_length(take_writer *out) {
    if (keys_span_take(out)) return;
    if (out->groups.count == 0) add_track(out, resting_track(out->writer));
    assert(out->groups.items);
    track_group *chosen = out->groups.items;
    for (int i = out->groups.count - 1; i >= 0; i--)
        if (out->groups.items[i].unchanged < out->groups.items[i].size) chosen = &out->groups.items[i];
    chosen->spans_take = true;
    chosen->unchanged = 0;
}

/* One that sinew does not read, and whose node, if it has one, is still there. */
static bool is_foreign_channel(const sn_gltf_writer *writer, sn_gltf_target target) {
    return target.path == SN_GLTF_NO_PATH &&
           (target.part != SN_GLTF_NODES || target.record == SN_NONE ||
            writer->draft.parts[SN_GLTF_NODES].items[target.record].fate == SN_GLTF_KEEP);
}

/* Such a channel may be the one that gives the take its length. */
static bool has_foreign_channel(const take_writer *out, const json_t *source) {
    for (size_t i = 0; i < json_array_size(json_object_get(source, "channels")); i++)
        if (is_foreign_channel(out->writer, out->source_targets[i])) return true;
    return false;
}

static bool claim_source_channel(take_writer *out, sn_gltf_target target) {
    if (target.path == SN_GLTF_NO_PATH) return is_foreign_channel(out->writer, target);
    track_group *group = find_group(out, target);
    if (!group || group->written || group->unchanged < group->size) return false;
    group->written = true;
    return true;
}

static void copy_source_channels(take_writer *out, const json_t *source) {
    const json_t *channels = json_object_get(source, "channels"), *samplers = json_object_get(source, "samplers");
    sn_map new_indices = {0};
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *channel = json_array_get(channels, i);
        if (!claim_source_channel(out, out->source_targets[i])) continue;
        int sampler = sn_gltf_int(channel, "sampler", SN_NONE);
        if (sn_map_get(&new_indices, sampler) == SN_NONE) {
            sn_map_put(out->writer->arena, &new_indices, sampler, (int)json_array_size(out->samplers));
            json_array_append_new(out->samplers, json_deep_copy(json_array_get(samplers, sampler)));
        }
        json_t *copy = json_deep_copy(channel);
        sn_gltf_set_int(copy, "sampler", sn_map_get(&new_indices, sampler));
        json_array_append_new(out->channels, copy);
    }
}

static sn_gltf_keys keys_of(const sn_gltf_writer *writer, const track_group *group) {
    const sn_node *node = &writer->scene->nodes.items[group->node];
    const double *morph_weights = node->morph_weights;
    sn_gltf_path path = group->target.path;
    int index = path == SN_GLTF_EXTRA ? group->tracks[0]->index : 0, width = sn_gltf_track_width(node, path, index);
    bool is_switch =
        path == SN_GLTF_VISIBLE || (path == SN_GLTF_EXTRA && node->properties.items[index].type == SN_PROPERTY_BOOL);
    sn_gltf_keys keys = {path, width * group->size, NULL, group->spans_take, is_switch};
    keys.columns = SN_ARRAY(writer->arena, sn_gltf_column, keys.width);
    for (int i = 0; i < keys.width; i++) {
        const sn_track *track = group->tracks[i / width];
        if (track)
            keys.columns[i] = (sn_gltf_column){track->curves[i % width], track->constants[i % width]};
        else if (morph_weights)
            keys.columns[i].constant = morph_weights[i];
    }
    const sn_curve **first = &keys.columns[0].curve;
    if (is_switch) *first = sn_gltf_switch_curve(writer->arena, *first, writer->scene->rate);
    if (path == SN_GLTF_ANGLE) *first = sn_gltf_angle_curve(writer->arena, *first, node->camera, writer->scene->rate);
    return keys;
}

static bool write_channel(take_writer *out, const track_group *group, sn_error *err) {
    sn_gltf_writer *writer = out->writer;
    json_t *channel = json_object();
    json_array_append_new(out->channels, channel);
    sn_gltf_set_int(channel, "sampler", (int)json_array_size(out->samplers));
    sn_gltf_target target = group->target;
    if (target.path == SN_GLTF_ANGLE)
        target = (sn_gltf_target){target.path, SN_GLTF_CAMERAS, writer->camera_of_node[group->node]};
    if (target.path == SN_GLTF_VISIBLE) sn_gltf_write_visibility(writer, group->node);
    if (sn_gltf_path_is_core(target.path))
        sn_gltf_unfold_matrix(writer, group->node);
    else
        sn_gltf_use_extension(&writer->draft, SN_GLTF_POINTER);
    sn_gltf_set(channel, "target", sn_gltf_target_to_json(writer->arena, target));
    return sn_gltf_write_sampler(writer, &out->clock, keys_of(writer, group), out->samplers, err);
}

/* Starts the animation with all of the source's fields but its channels and samplers. */
static json_t *add_animation(take_writer *out, json_t *source) {
    sn_gltf_draft *draft = &out->writer->draft;
    json_t *record = json_object();
    sn_gltf_add(draft, SN_GLTF_ANIMATIONS, record);
    SN_LAST(draft->parts[SN_GLTF_ANIMATIONS])->fate = SN_GLTF_KEEP;
    for (void *field = json_object_iter(source); field; field = json_object_iter_next(source, field)) {
        const char *key = json_object_iter_key(field);
        bool rebuilt = sn_text_equal(key, "channels") || sn_text_equal(key, "samplers");
        sn_gltf_set(record, key, rebuilt ? json_array() : json_deep_copy(json_object_iter_value(field)));
    }
    out->channels = sn_gltf_list_in(record, "channels");
    out->samplers = sn_gltf_list_in(record, "samplers");
    return record;
}

static void describe_take(const take_writer *out, json_t *record, const sn_take *before, bool same_range) {
    const sn_take *take = out->take;
    if (!before || !sn_text_equal(take->name, before->name)) sn_gltf_set_name(record, take->name);
    double range[] = {sn_ticks_to_seconds(out->clock.zero), sn_ticks_to_seconds(take->stop)};
    if (!same_range) sn_gltf_set_extra(record, SN_GLTF_RANGE_KEY, sn_json_numbers(range, SN_COUNT(range)));
    if (take->cuts.count > 0) sn_notes_add(out->writer->notes, SN_NOTE_DROPPED, "camera cuts");
    if (take->events.count > 0)
        sn_gltf_set_extra(record, SN_EVENTS_KEY,
                          sn_events_to_json(out->writer->arena, out->writer->scene, take, &out->writer->event_joints));
    else if (before && before->events.count > 0)
        sn_gltf_set_extra(record, SN_EVENTS_KEY, NULL);
}

static bool write_take(sn_gltf_writer *writer, const sn_take *take, sn_error *err) {
    const sn_gltf_asset *asset = writer->asset;
    int original = sn_gltf_record_of(asset, SN_GLTF_ANIMATIONS, take->origin);
    json_t *source = original == SN_NONE ? NULL : asset->parts[SN_GLTF_ANIMATIONS].items[original];
    const sn_take *before = source ? &writer->before->takes.items[original] : NULL;
    /* A take that starts where it did keeps the file's times. Any other starts at 0, with none of the old keys. */
    bool same_clock = before && take->start == before->start && take->start >= asset->time_zeros[original];
    bool same_range = same_clock && take->stop == before->stop;

    take_writer out = {writer, take, {take, same_clock ? asset->time_zeros[original] : take->start}};
    if (source) out.source_targets = asset->targets[original];
    for (int layer = 0; layer < take->layers.count; layer++)
        for (int i = 0; i < take->layers.items[layer].tracks.count; i++)
            add_track(&out, &take->layers.items[layer].tracks.items[i]);
    if (same_clock) count_unchanged(&out, before);
    if (before && !same_clock && asset->has_unread_channels)
        sn_notes_add(writer->notes, SN_NOTE_DROPPED, "channels that extensions define, in takes whose start has moved");

    json_t *record = add_animation(&out, source);
    describe_take(&out, record, before, same_range);
    if (!same_range || !has_foreign_channel(&out, source)) keep_length(&out);
    if (same_clock) copy_source_channels(&out, source);
    for (int i = 0; i < out.groups.count; i++)
        if (!out.groups.items[i].written && !write_channel(&out, &out.groups.items[i], err)) return false;
    return true;
}

bool sn_gltf_write_takes(sn_gltf_writer *writer, sn_error *err) {
    const sn_scene *scene = writer->scene;
    for (int i = 0; i < writer->draft.parts[SN_GLTF_ANIMATIONS].count; i++)
        writer->draft.parts[SN_GLTF_ANIMATIONS].items[i].fate = SN_GLTF_REMOVE;
    if (scene->nodes.count == 0 && scene->takes.count > 0) {
        sn_notes_add(writer->notes, SN_NOTE_DROPPED, "the takes: glTF holds none in a scene without nodes");
        return true;
    }
    for (int i = 0; i < scene->takes.count; i++)
        if (!write_take(writer, &scene->takes.items[i], err))
            return sn_fail_in(err, "take \"%s\"", scene->takes.items[i].name);
    return true;
}
