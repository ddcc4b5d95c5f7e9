/* Reads animations as takes of one layer. */
#include "formats/gltf/read.h"

#include "base/map.h"
#include "base/text.h"
#include "formats/events_json.h"
#include "formats/gltf/remap.h"
#include "formats/gltf/timing.h"

#include <string.h>

#define LATEST_TIME 1e9 /* seconds, either way; keeps sums of ticks from overflowing */
#define LEAST_FPS 1e-3
#define MOST_FPS 1e5

/* The distinct arrays of key times in a file. */
typedef struct input_set {
    SN_LIST(sn_gltf_times) list;
    sn_map index_of_accessor;
} input_set;

/* An array of key times on one take's clock. */
typedef struct key_timeline {
    sn_ticks *times;
    int count;
    const sn_segment *holds; /* shared by its STEP samplers */
} key_timeline;

typedef struct take_reader {
    sn_gltf_reader *reader;
    const input_set *inputs;
    sn_take *take;
    const json_t *samplers;
    sn_ticks zero;
    sn_ticks stated_length; /* or 0 */
    key_timeline *timelines;
    sn_map timeline_of_accessor;
    sn_map targets_seen;
} take_reader;

static bool add_input(sn_gltf_reader *reader, const json_t *sampler, input_set *inputs, sn_error *err) {
    const sn_gltf_accessor *accessor = sn_gltf_accessor_in(reader->asset, sampler, "input", 1, err);
    if (!accessor) return false;
    int index = sn_gltf_int(sampler, "input", SN_NONE);
    if (sn_map_get(&inputs->index_of_accessor, index) != SN_NONE) return true;
    if (accessor->count == 0) return sn_fail(err, SN_ERR_INPUT, "it has no keys");
    double *seconds = SN_ARRAY_UNSET(reader->scratch, double, accessor->count);
    for (int key = 0; key < accessor->count; key++) {
        seconds[key] = sn_gltf_scalar(accessor, key);
        if (fabs(seconds[key]) > LATEST_TIME) return sn_fail(err, SN_ERR_INPUT, "key %d lies decades from 0", key);
        if (key > 0 && seconds[key] < seconds[key - 1])
            return sn_fail(err, SN_ERR_INPUT, "key %d is earlier than the key before it", key);
    }
    sn_map_put(reader->scratch, &inputs->index_of_accessor, index, inputs->list.count);
    SN_PUSH(reader->scratch, inputs->list, (sn_gltf_times){seconds, accessor->count});
    return true;
}

static bool list_inputs(sn_gltf_reader *reader, input_set *inputs, sn_error *err) {
    const sn_gltf_records *animations = &reader->asset->parts[SN_GLTF_ANIMATIONS];
    for (int i = 0; i < animations->count; i++) {
        const json_t *samplers = json_object_get(animations->items[i], "samplers");
        for (size_t sampler = 0; sampler < json_array_size(samplers); sampler++)
            if (!add_input(reader, json_array_get(samplers, sampler), inputs, err))
                return sn_fail_in(err, "animations[%d]: samplers[%zu]", i, sampler);
    }
    return true;
}

static sn_rate read_rate(sn_gltf_reader *reader, const input_set *inputs) {
    const json_t *stated = sn_gltf_extra(json_object_get(reader->asset->root, "asset"), SN_GLTF_RATE_KEY);
    sn_rate rate = {sn_gltf_whole(json_array_get(stated, 0)), sn_gltf_whole(json_array_get(stated, 1))};
    if (rate.seconds > 0 && sn_rate_fps(rate) >= LEAST_FPS && sn_rate_fps(rate) <= MOST_FPS) return rate;
    return sn_gltf_infer_rate(reader->scratch, inputs->list.items, inputs->list.count);
}

static void read_stated_range(take_reader *in, const json_t *range) {
    double start = json_number_value(json_array_get(range, 0)), stop = json_number_value(json_array_get(range, 1));
    if (fabs(start) > LATEST_TIME || fabs(stop) > LATEST_TIME) return;
    in->zero = sn_seconds_to_ticks(start);
    in->stated_length = sn_seconds_to_ticks(stop) - in->zero;
}

static key_timeline make_timeline(const take_reader *in, sn_gltf_times keys) {
    key_timeline made = {SN_ARRAY_UNSET(in->reader->arena, sn_ticks, keys.count), keys.count};
    for (int key = 0; key < keys.count; key++) {
        bool at_stop = sn_gltf_same_time(sn_ticks_to_seconds(in->stated_length), keys.seconds[key]);
        sn_ticks time = at_stop ? in->stated_length : sn_gltf_snap_time(keys.seconds[key], in->reader->scene->rate);
        made.times[key] = key > 0 ? SN_MAX(in->zero + time, made.times[key - 1] + 1) : in->zero + time;
    }
    return made;
}

/* Also sets the take's range, which runs from its first key to its last. */
static void make_timelines(take_reader *in) {
    sn_arena *scratch = in->reader->scratch;
    int count = 0;
    in->timelines = SN_ARRAY(scratch, key_timeline, json_array_size(in->samplers));
    for (size_t i = 0; i < json_array_size(in->samplers); i++) {
        int accessor = sn_gltf_int(json_array_get(in->samplers, i), "input", SN_NONE);
        if (sn_map_get(&in->timeline_of_accessor, accessor) != SN_NONE) continue;
        key_timeline made =
            make_timeline(in, in->inputs->list.items[sn_map_get(&in->inputs->index_of_accessor, accessor)]);
        if (count == 0 || made.times[0] < in->take->start) in->take->start = made.times[0];
        if (count == 0 || made.times[made.count - 1] > in->take->stop) in->take->stop = made.times[made.count - 1];
        sn_map_put(scratch, &in->timeline_of_accessor, accessor, count);
        in->timelines[count++] = made;
    }
}

static sn_segment *even_segments(sn_arena *arena, sn_interpolation interpolation, int count) {
    sn_segment *segments = SN_ARRAY_UNSET(arena, sn_segment, count);
    for (int key = 0; key < count; key++)
        segments[key] = (sn_segment){interpolation, 0, 0, SN_EVEN_WEIGHT, SN_EVEN_WEIGHT};
    return segments;
}

/* A sampler's output. Each key has an element for each track; a cubic key has three such rows: in, value, out. */
typedef struct sampler_keys {
    key_timeline *timeline;
    const sn_gltf_accessor *output;
    sn_interpolation interpolation;
    int track_count, width;
} sampler_keys;

static void read_slopes(sn_arena *arena, const sampler_keys *keys, int track, sn_curve *curves) {
    int count = keys->timeline->count, width = keys->output->width;
    sn_segment *segments[4] = {0};
    for (int i = 0; i < width; i++)
        curves[i].segments = segments[i] = even_segments(arena, SN_CUBIC, count);
    for (int key = 0; key + 1 < count; key++) {
        double leaving[4] = {0}, arriving[4] = {0};
        sn_gltf_element(keys->output, (3 * key + 2) * keys->track_count + track, leaving);
        sn_gltf_element(keys->output, (3 * key + 3) * keys->track_count + track, arriving);
        for (int i = 0; i < width; i++) {
            segments[i][key].start_slope = leaving[i];
            segments[i][key].end_slope = arriving[i];
        }
    }
}

static void read_curves(sn_arena *arena, const sampler_keys *keys, int place, sn_track *track) {
    key_timeline *timeline = keys->timeline;
    int count = timeline->count, width = keys->output->width;
    bool cubic = keys->interpolation == SN_CUBIC, holds = keys->interpolation == SN_HOLD;
    double *values = SN_ARRAY_UNSET(arena, double, (size_t)count *width);
    for (int key = 0; key < count; key++) {
        sn_quat value = sn_q_identity();
        sn_gltf_element(keys->output, (cubic ? 3 * key + 1 : key) * keys->track_count + place, value.at);
        if (track->channel == SN_CHANNEL_QUATERNION && !cubic) value = sn_q_unit(value);
        for (int i = 0; i < width; i++)
            values[i * count + key] = value.at[i];
    }
    if (holds && !timeline->holds) timeline->holds = even_segments(arena, SN_HOLD, count);
    sn_curve *curves = SN_ARRAY(arena, sn_curve, width);
    for (int i = 0; i < width; i++) {
        curves[i] = (sn_curve){count, timeline->times, values + i * count, holds ? timeline->holds : NULL};
        track->curves[i] = &curves[i];
    }
    if (cubic) read_slopes(arena, keys, place, curves);
}

static bool open_keys(take_reader *in, const json_t *sampler, sampler_keys *keys, sn_error *err) {
    const char *name = sn_gltf_text(sampler, "interpolation", "LINEAR");
    if (strcmp(name, "STEP") == 0)
        keys->interpolation = SN_HOLD;
    else if (strcmp(name, "CUBICSPLINE") == 0)
        keys->interpolation = SN_CUBIC;
    else if (strcmp(name, "LINEAR") != 0)
        return sn_fail(err, SN_ERR_INPUT, "the interpolation \"%s\" is unknown", name);
    keys->timeline = &in->timelines[sn_map_get(&in->timeline_of_accessor, sn_gltf_int(sampler, "input", SN_NONE))];
    keys->output = sn_gltf_accessor_in(in->reader->asset, sampler, "output", keys->width, err);
    if (!keys->output) return false;
    long long needed = (long long)keys->timeline->count * keys->track_count * (keys->interpolation == SN_CUBIC ? 3 : 1);
    return keys->output->count == needed ||
           sn_fail(err, SN_ERR_INPUT, "its sampler has %d values where %d keys need %lld", keys->output->count,
                   keys->timeline->count, needed);
}

/* Narrows a target to one node, and finds its property. False if the scene has nothing that these keys could drive. */
static bool resolve_target(const take_reader *in, const json_t *sampler, sn_gltf_target *target, int *index) {
    const sn_gltf_reader *reader = in->reader;
    if (target->path == SN_GLTF_ANGLE) {
        const sn_int_list *nodes = &reader->camera_nodes[target->record];
        if (nodes->count == 0 || reader->asset->cameras[target->record].ortho_height > 0) return false;
        *target = (sn_gltf_target){SN_GLTF_ANGLE, SN_GLTF_NODES, nodes->items[0]};
    }
    if (target->path != SN_GLTF_EXTRA) return target->path != SN_GLTF_NO_PATH;
    *index =
        sn_map_get_text(&reader->property_places, sn_gltf_property_key(reader->scratch, target->record, target->extra));
    int output = sn_gltf_int(sampler, "output", SN_NONE);
    return *index != SN_NONE && output != SN_NONE &&
           reader->asset->accessors[output].width ==
               sn_gltf_track_width(&reader->scene->nodes.items[target->record], target->path, *index);
}

static void add_track(take_reader *in, sn_track track) {
    sn_gltf_reader *reader = in->reader;
    sn_layer *layer = in->take->layers.items;
    if (track.channel != SN_CHANNEL_LENS) {
        SN_PUSH(reader->arena, layer->tracks, track);
        return;
    }
    const sn_camera *camera = reader->scene->nodes.items[track.node].camera;
    const sn_int_list *nodes = &reader->camera_nodes[camera - reader->asset->cameras];
    track.curves[0] = sn_gltf_lens_curve(reader->arena, track.curves[0], camera, reader->scene->rate);
    for (int i = 0; i < nodes->count; i++) {
        track.node = nodes->items[i];
        SN_PUSH(reader->arena, layer->tracks, track);
    }
}

static bool read_channel(take_reader *in, const json_t *channel, sn_gltf_target *target, sn_error *err) {
    sn_gltf_reader *reader = in->reader;
    int place = sn_gltf_int(channel, "sampler", SN_NONE), index = 0;
    const json_t *sampler = place == SN_NONE ? NULL : json_array_get(in->samplers, place);
    if (!sampler) return sn_fail(err, SN_ERR_INPUT, "it names no sampler of this animation");
    *target = sn_gltf_target_of(reader->arena, json_object_get(channel, "target"));
    if (!resolve_target(in, sampler, target, &index)) {
        target->path = SN_GLTF_NO_PATH;
        reader->asset->has_unread_channels = true;
        return true;
    }
    int64_t key = sn_gltf_target_key(target->record, target->path, index);
    if (sn_map_get(&in->targets_seen, key) != SN_NONE) {
        sn_notes_add(reader->notes, SN_NOTE_WARNING, "take \"%s\" animates a property twice; the first channel counts",
                     in->take->name);
        return true;
    }
    sn_map_put(reader->scratch, &in->targets_seen, key, 0);

    const sn_node *node = &reader->scene->nodes.items[target->record];
    sampler_keys keys = {
        .interpolation = SN_LINEAR, .track_count = 1, .width = sn_gltf_track_width(node, target->path, index)};
    if (target->path == SN_GLTF_WEIGHTS) keys.track_count = node->mesh ? node->mesh->morph_count : 0;
    if (keys.track_count > 0 && !open_keys(in, sampler, &keys, err)) return false;
    for (int i = 0; i < keys.track_count; i++) {
        sn_track track = {target->record, sn_gltf_paths[target->path].channel, index + i};
        read_curves(reader->arena, &keys, i, &track);
        add_track(in, track);
    }
    return true;
}

static const char *take_name(const sn_gltf_reader *reader, int index) {
    const sn_gltf_records *animations = &reader->asset->parts[SN_GLTF_ANIMATIONS];
    const char *name = sn_gltf_text(animations->items[index], "name", "");
    if (*name) return name;
    if (animations->count == 1) return sn_text_copy(reader->arena, reader->file_name, strlen(reader->file_name));
    return sn_text_format(reader->arena, "%s_%d", reader->file_name, index + 1);
}

static bool read_take(sn_gltf_reader *reader, const input_set *inputs, int index, sn_error *err) {
    const json_t *record = reader->asset->parts[SN_GLTF_ANIMATIONS].items[index];
    const json_t *channels = json_object_get(record, "channels"), *events = sn_gltf_extra(record, SN_EVENTS_KEY);
    take_reader in = {reader, inputs, sn_scene_add_take(reader->scene, take_name(reader, index), 0, 0),
                      json_object_get(record, "samplers")};
    in.take->origin = sn_gltf_origin(index);
    read_stated_range(&in, sn_gltf_extra(record, SN_GLTF_RANGE_KEY));
    reader->asset->time_zeros[index] = in.zero;
    make_timelines(&in);
    SN_RESERVE(reader->arena, in.take->layers.items[0].tracks, (int)json_array_size(channels));
    sn_gltf_target *targets = SN_ARRAY(reader->arena, sn_gltf_target, json_array_size(channels));
    reader->asset->targets[index] = targets;
    for (size_t i = 0; i < json_array_size(channels); i++)
        if (!read_channel(&in, json_array_get(channels, i), &targets[i], err))
            return sn_fail_in(err, "channels[%zu]", i);
    if (events) sn_events_from_json(reader->scene, in.take, events, &reader->event_joints, reader->notes);
    return true;
}

bool sn_gltf_read_takes(sn_gltf_reader *reader, sn_error *err) {
    input_set inputs = {0};
    if (!list_inputs(reader, &inputs, err)) return false;
    reader->scene->rate = read_rate(reader, &inputs);
    for (int i = 0; i < reader->asset->parts[SN_GLTF_ANIMATIONS].count; i++)
        if (!read_take(reader, &inputs, i, err)) return sn_gltf_fail_in(err, SN_GLTF_ANIMATIONS, i);
    return true;
}
