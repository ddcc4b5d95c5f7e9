/* Writes takes as animations. The source's channels pass through where their tracks are as they were read. */
#include "formats/gltf/write.h"

#include "base/text.h"
#include "formats/events_json.h"
#include "formats/gltf/keys.h"
#include "scene/compare.h"

#include <assert.h>

/* The tracks that make up one channel: one, or one for each morph. */
typedef struct track_group {
    int node;
    sn_gltf_path path;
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
    json_t *channels, *samplers;
} take_writer;

static int group_size(sn_gltf_writer *writer, int node, sn_gltf_path path) {
    if (path != SN_GLTF_WEIGHTS) return 1;
    bool has_mesh = json_object_get(sn_gltf_node_record(writer, node), "mesh") != NULL;
    return has_mesh ? writer->scene->nodes.items[node].mesh->morph_count : 0;
}

static track_group *find_group(const take_writer *out, int record, sn_gltf_path path) {
    int place = sn_map_get(&out->group_of_target, sn_gltf_target_key(record, path));
    return place == SN_NONE ? NULL : &out->groups.items[place];
}

static void note_dropped(sn_notes *notes, sn_channel channel) {
    const char *what = channel == SN_CHANNEL_VISIBILITY ? "visibility"
                       : channel == SN_CHANNEL_LENS     ? "focal length"
                                                        : "custom properties";
    sn_notes_add(notes, SN_NOTE_DROPPED, "the animation of %s, which glTF cannot hold", what);
}

static void add_track(take_writer *out, const sn_track *track) {
    sn_gltf_writer *writer = out->writer;
    sn_gltf_path path = sn_gltf_path_of_channel(track->channel);
    if (path == SN_GLTF_NO_PATH) {
        note_dropped(writer->notes, track->channel);
        return;
    }
    int record = writer->node_records[track->node], size = group_size(writer, track->node, path);
    if (track->index >= size) return;
    if (!find_group(out, record, path)) {
        sn_map_put(writer->arena, &out->group_of_target, sn_gltf_target_key(record, path), out->groups.count);
        SN_PUSH(writer->arena, out->groups,
                (track_group){track->node, path, size, SN_ARRAY(writer->arena, const sn_track *, size)});
    }
    find_group(out, record, path)->tracks[track->index] = track;
}

static void count_unchanged(take_writer *out, const sn_take *before) {
    const sn_layer *layer = &before->layers.items[0];
    for (int i = 0; i < layer->tracks.count; i++) {
        const sn_track *track = &layer->tracks.items[i];
        int origin = out->writer->before->nodes.items[track->node].origin;
        int record = sn_gltf_record_of(out->writer->asset, SN_GLTF_NODES, origin);
        track_group *group = find_group(out, record, sn_gltf_path_of_channel(track->channel));
        if (!group) continue;
        if (track->index >= group->size)
            group->unchanged = 0; /* the mesh has fewer morphs than it had */
        else if (group->tracks[track->index] && sn_track_equal(group->tracks[track->index], track))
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

/* One that an extension defines, and whose node, if it has one, is still there. */
static bool is_foreign_channel(const sn_gltf_writer *writer, const json_t *channel) {
    const json_t *target = json_object_get(channel, "target");
    int record = sn_gltf_int(target, "node", SN_NONE);
    return sn_gltf_path_of_target(target) == SN_GLTF_NO_PATH &&
           (record == SN_NONE || writer->draft.parts[SN_GLTF_NODES].items[record].fate == SN_GLTF_KEEP);
}

/* Such a channel may be the one that gives the take its length. */
static bool has_foreign_channel(const sn_gltf_writer *writer, const json_t *source) {
    const json_t *channels = json_object_get(source, "channels");
    for (size_t i = 0; writer->asset->has_unread_channels && i < json_array_size(channels); i++)
        if (is_foreign_channel(writer, json_array_get(channels, i))) return true;
    return false;
}

static bool claim_source_channel(take_writer *out, const json_t *channel) {
    const json_t *target = json_object_get(channel, "target");
    sn_gltf_path path = sn_gltf_path_of_target(target);
    if (path == SN_GLTF_NO_PATH) return is_foreign_channel(out->writer, channel);
    track_group *group = find_group(out, sn_gltf_int(target, "node", SN_NONE), path);
    if (!group || group->written || group->unchanged < group->size) return false;
    group->written = true;
    return true;
}

static void copy_source_channels(take_writer *out, const json_t *source) {
    const json_t *channels = json_object_get(source, "channels"), *samplers = json_object_get(source, "samplers");
    sn_map new_indices = {0};
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const json_t *channel = json_array_get(channels, i);
        if (!claim_source_channel(out, channel)) continue;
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
    const double *morph_weights = writer->scene->nodes.items[group->node].morph_weights;
    int width = sn_gltf_paths[group->path].width;
    sn_gltf_keys keys = {group->path, width * group->size, NULL, group->spans_take};
    keys.columns = SN_ARRAY(writer->arena, sn_gltf_column, keys.width);
    for (int i = 0; i < keys.width; i++) {
        const sn_track *track = group->tracks[i / width];
        if (track)
            keys.columns[i] = (sn_gltf_column){track->curves[i % width], track->constants[i % width]};
        else if (morph_weights)
            keys.columns[i].constant = morph_weights[i];
    }
    return keys;
}

static bool write_channel(take_writer *out, const track_group *group, sn_error *err) {
    sn_gltf_writer *writer = out->writer;
    json_t *channel = json_object();
    json_array_append_new(out->channels, channel);
    sn_gltf_set_int(channel, "sampler", (int)json_array_size(out->samplers));
    json_t *target = sn_gltf_object_in(channel, "target");
    sn_gltf_set_int(target, "node", writer->node_records[group->node]);
    sn_gltf_set(target, "path", json_string_nocheck(sn_gltf_paths[group->path].name));
    sn_gltf_unfold_matrix(writer, group->node);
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
    for (int layer = 0; layer < take->layers.count; layer++)
        for (int i = 0; i < take->layers.items[layer].tracks.count; i++)
            add_track(&out, &take->layers.items[layer].tracks.items[i]);
    if (same_clock) count_unchanged(&out, before);
    if (before && !same_clock && asset->has_unread_channels)
        sn_notes_add(writer->notes, SN_NOTE_DROPPED, "channels that extensions define, in takes whose start has moved");

    json_t *record = add_animation(&out, source);
    describe_take(&out, record, before, same_range);
    if (!same_range || !has_foreign_channel(writer, source)) keep_length(&out);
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
