/* Takes back what write_layers.c kept. Other programs may have edited the file since, so nothing here is an error:
 * whatever is damaged, or no longer gives the merged curves, gives way to those. */
#include "formats/gltf/layers.h"

#include "base/text.h"

#define LATEST_TICK 0x1p60

typedef struct layer_reader {
    sn_gltf_reader *reader;
    sn_scene *scene; /* receives the layers */
    sn_map node_of_name;
    bool *is_whole;   /* nodes that have their own transform back */
    sn_frames *times; /* of the take under way */
    int time_count;
    sn_map covered; /* from the key of each of its properties that some layer holds, to the last such layer */
} layer_reader;

static int word_in(const char *const *words, const json_t *value) {
    for (int index = 0; words[index]; index++)
        if (sn_text_equal(words[index], json_string_value(value))) return index;
    return SN_NONE;
}

static bool read_times(layer_reader *in, const json_t *lists) {
    in->time_count = (int)json_array_size(lists);
    in->times = SN_ARRAY(in->reader->scratch, sn_frames, in->time_count);
    for (int index = 0; index < in->time_count; index++) {
        const json_t *list = json_array_get(lists, index);
        sn_ticks *times = SN_ARRAY_UNSET(in->reader->arena, sn_ticks, json_array_size(list));
        in->times[index] = (sn_frames){times, (int)json_array_size(list)};
        for (int key = 0; key < in->times[index].count; key++) {
            const json_t *time = json_array_get(list, key);
            if (!json_is_number(time) || fabs(json_number_value(time)) > LATEST_TICK) return false;
            times[key] = (sn_ticks)json_number_value(time);
            if (key > 0 && times[key] < times[key - 1]) return false;
        }
    }
    return true;
}

static bool read_segment(const json_t *json, sn_segment *out) {
    int word = word_in(sn_gltf_interpolation_words, json);
    bool is_weighted = sn_gltf_is_floats(json, 4);
    *out = (sn_segment){word == SN_NONE ? SN_CUBIC : (sn_interpolation)word, json_number_value(json_array_get(json, 0)),
                        json_number_value(json_array_get(json, 1)),
                        is_weighted ? json_number_value(json_array_get(json, 2)) : SN_EVEN_WEIGHT,
                        is_weighted ? json_number_value(json_array_get(json, 3)) : SN_EVEN_WEIGHT};
    return word != SN_NONE || is_weighted || sn_gltf_is_floats(json, 2);
}

static sn_extrapolation read_extrapolation(const json_t *json) {
    int mode = word_in(sn_gltf_extrapolation_words, json_array_get(json, 0));
    return mode == SN_NONE ? (sn_extrapolation){0}
                           : (sn_extrapolation){(sn_extrapolation_mode)mode, sn_gltf_whole(json_array_get(json, 1))};
}

static bool read_curve(const layer_reader *in, const json_t *json, const sn_curve **curve, double *constant) {
    if (sn_gltf_is_float(json)) {
        *constant = json_number_value(json);
        return true;
    }
    sn_arena *arena = in->reader->arena;
    const json_t *numbers = json_object_get(json, "values"), *ways = json_object_get(json, "segments");
    int place = sn_gltf_int(json, "times", SN_NONE);
    int count = place != SN_NONE && place < in->time_count ? in->times[place].count : 0;
    if (count == 0 || !sn_gltf_is_floats(numbers, count)) return false;
    double *values = SN_ARRAY_UNSET(arena, double, count);
    sn_segment *segments = ways ? SN_ARRAY_UNSET(arena, sn_segment, count) : NULL;
    for (int key = 0; key < count; key++) {
        values[key] = json_number_value(json_array_get(numbers, key));
        if (ways && !read_segment(json_array_get(ways, key), &segments[key])) return false;
    }
    sn_curve read = {count,
                     in->times[place].times,
                     values,
                     segments,
                     read_extrapolation(json_object_get(json, "before")),
                     read_extrapolation(json_object_get(json, "after"))};
    *curve = SN_COPY(arena, sn_curve, &read, 1);
    *constant = values[0];
    return true;
}

/* Its index tells namesakes apart and outlasts renaming; its name outlasts a new order. */
static int find_node(const layer_reader *in, const json_t *track) {
    int index = sn_gltf_int(track, "node", SN_NONE);
    const char *name = sn_gltf_text(track, "name", "");
    if (index >= in->scene->nodes.count) index = SN_NONE;
    if (index != SN_NONE && sn_text_equal(in->scene->nodes.items[index].name, name)) return index;
    int named = sn_map_get_text(&in->node_of_name, name);
    return named == SN_NONE ? index : named;
}

static bool read_target(const layer_reader *in, const json_t *json, sn_track *track) {
    int channel = word_in(sn_gltf_channel_words, json_object_get(json, "channel"));
    *track = (sn_track){find_node(in, json), (sn_channel)SN_MAX(channel, 0)};
    if (track->node == SN_NONE || channel == SN_NONE) return false;
    const sn_node *node = &in->scene->nodes.items[track->node];
    if (channel == SN_CHANNEL_LENS) return node->camera && sn_gltf_number(json, "rest", 0) > 1e-6;
    if (channel == SN_CHANNEL_MORPH) {
        track->index = sn_gltf_int(json, "morph", SN_NONE);
        return node->mesh && track->index != SN_NONE && track->index < node->mesh->morph_count;
    }
    if (channel != SN_CHANNEL_PROPERTY) return true;
    track->index =
        sn_map_get_text(&in->reader->property_places,
                        sn_gltf_property_key(in->reader->scratch, track->node, sn_gltf_text(json, "property", "")));
    return track->index != SN_NONE && node->properties.items[track->index].type != SN_PROPERTY_TEXT;
}

static bool read_track(const layer_reader *in, const json_t *json, sn_track *track) {
    if (!read_target(in, json, track)) return false;
    for (int part = 0; part < sn_track_width(in->scene, track); part++) {
        const json_t *given = json_array_get(json_object_get(json, "curves"), part);
        if (!read_curve(in, given, &track->curves[part], &track->constants[part])) return false;
        const sn_curve *first = track->curves[0], *curve = track->curves[part];
        if (track->channel == SN_CHANNEL_QUATERNION && (first ? first->times : NULL) != (curve ? curve->times : NULL))
            return false;
    }
    if (track->channel != SN_CHANNEL_LENS) return true;
    /* The camera has come back with another film, and so with another focal length. */
    double factor = in->scene->nodes.items[track->node].camera->focal_length / sn_gltf_number(json, "rest", 1);
    track->constants[0] *= factor;
    if (track->curves[0]) track->curves[0] = sn_curve_scaled(in->reader->arena, track->curves[0], factor);
    return true;
}

static bool read_layer(layer_reader *in, const json_t *json, sn_take *take) {
    sn_arena *arena = in->reader->arena;
    sn_layer *layer = sn_take_add_layer(arena, take, sn_gltf_text(json, "name", ""));
    int blend = word_in(sn_gltf_blend_words, json_object_get(json, "blend")), place = take->layers.count - 1;
    if (blend == SN_NONE || !read_curve(in, json_object_get(json, "weight"), &layer->weight_curve, &layer->weight))
        return false;
    layer->blend = (sn_blend)blend;
    layer->muted = json_is_true(json_object_get(json, "muted"));
    layer->rotation_by_channel = json_is_true(json_object_get(json, "rotation_by_channel"));
    layer->scale_by_channel = json_is_true(json_object_get(json, "scale_by_channel"));
    const json_t *tracks = json_object_get(json, "tracks");
    for (size_t index = 0; index < json_array_size(tracks); index++) {
        sn_track track;
        if (!read_track(in, json_array_get(tracks, index), &track)) return false;
        int64_t key = sn_property_key(track.node, track.channel, track.index);
        if (sn_map_get(&in->covered, key) == place) return false;
        sn_map_put(in->reader->scratch, &in->covered, key, place);
        SN_PUSH(arena, layer->tracks, track);
    }
    return true;
}

/* Merging keys only frames and the take's end, so a key between them is another program's. */
static bool has_keys_between_frames(const sn_scene *scene, const sn_take *take, const sn_curve *curve) {
    for (int key = 0; key < curve->key_count && curve->times[key] < take->stop; key++) {
        double frame = sn_ticks_to_frames(scene->rate, curve->times[key] - take->start);
        if (fabs(frame - round(frame)) > SN_ON_FRAME) return true;
    }
    return false;
}

/* The first layer gets the merged tracks that no layer accounts for. */
static bool add_merged_tracks(const layer_reader *in, const sn_take *merged, sn_take *take) {
    const sn_layer *source = merged->layers.items;
    for (int index = 0; index < source->tracks.count; index++) {
        const sn_track *track = &source->tracks.items[index];
        bool is_transform = sn_channel_is_transform(track->channel);
        int top = sn_map_get(&in->covered, sn_property_key(track->node, track->channel, track->index));
        if (top > 0 && is_transform && !take->layers.items[top].muted &&
            has_keys_between_frames(in->scene, take, track->curves[0]))
            return false;
        if (top == SN_NONE && !(is_transform && in->is_whole[track->node]))
            SN_PUSH(in->reader->arena, take->layers.items->tracks, *track);
    }
    return true;
}

static const json_t *stated_layers(const sn_gltf_reader *reader, int take) {
    return sn_gltf_extra(reader->asset->parts[SN_GLTF_ANIMATIONS].items[take], SN_GLTF_LAYERS_KEY);
}

/* Returns why the take stays merged, or NULL. */
static const char *restore_take(layer_reader *in, int index) {
    const sn_scene *merged = in->reader->scene;
    const json_t *json = stated_layers(in->reader, index), *layers = json_object_get(json, "layers");
    sn_take *take = &in->scene->takes.items[index];
    if (sn_gltf_int(json, "version", 1) > SN_GLTF_LAYERS_VERSION) return "a newer sinew wrote them";
    take->layers.items = NULL;
    take->layers.count = take->layers.capacity = 0;
    in->covered = (sn_map){0};
    bool is_sound = read_times(in, json_object_get(json, "times"));
    for (size_t layer = 0; is_sound && layer < json_array_size(layers); layer++)
        is_sound = read_layer(in, json_array_get(layers, layer), take);
    if (!json) sn_take_add_layer(in->reader->arena, take, SN_BASE_LAYER_NAME);
    if (!is_sound || !take->layers.items) return "they are damaged, or name what the file no longer has";
    bool agrees = add_merged_tracks(in, &merged->takes.items[index], take) &&
                  sn_gltf_layers_agree(in->reader->scratch, merged, in->scene, index);
    return agrees ? NULL : "another program has changed the merged curves or their nodes";
}

static bool read_transform(const json_t *json, sn_transform *transform) {
    int inherit = word_in(sn_gltf_inherit_words, json_object_get(json, "inherit"));
    *transform = (sn_transform){.order = transform->order, .inherit = (sn_inherit)SN_MAX(inherit, 0)};
    sn_error ignored;
    for (int field = 0; field < SN_GLTF_TRANSFORM_FIELD_COUNT; field++) {
        sn_vec3 *vector = (sn_vec3 *)((char *)transform + sn_gltf_transform_fields[field].offset);
        if (!sn_gltf_numbers(json, sn_gltf_transform_fields[field].key, 3, vector->at, &ignored)) return false;
    }
    return true;
}

/* Every take depends on a node's own transform, so these come back only if all takes then agree. */
static bool restore_with_transforms(layer_reader *in) {
    const sn_scene *merged = in->reader->scene;
    bool has_any = false;
    for (int node = 0; node < merged->nodes.count; node++) {
        const json_t *json = sn_gltf_extra(in->reader->asset->parts[SN_GLTF_NODES].items[node], SN_GLTF_TRANSFORM_KEY);
        if (json && !read_transform(json, &in->scene->nodes.items[node].transform)) return false;
        has_any |= in->is_whole[node] = json != NULL;
    }
    if (!has_any || !sn_gltf_layers_agree(in->reader->scratch, merged, in->scene, SN_NONE)) return false;
    for (int take = 0; take < merged->takes.count; take++)
        if (restore_take(in, take)) return false;
    return true;
}

static void start_afresh(layer_reader *in) {
    in->scene = sn_scene_clone(in->reader->arena, in->reader->scene);
    in->is_whole = SN_ARRAY(in->reader->scratch, bool, in->scene->nodes.count);
}

sn_scene *sn_gltf_read_layers(sn_gltf_reader *reader) {
    const sn_scene *merged = reader->scene;
    bool has_any = false;
    for (int take = 0; take < merged->takes.count; take++)
        has_any |= stated_layers(reader, take) != NULL;
    if (!has_any) return NULL;
    layer_reader in = {reader};
    for (int node = merged->nodes.count - 1; node >= 0; node--)
        sn_map_put_text(reader->scratch, &in.node_of_name, merged->nodes.items[node].name, node);
    start_afresh(&in);
    if (restore_with_transforms(&in)) return in.scene;
    start_afresh(&in);
    for (int take = 0; take < merged->takes.count; take++) {
        const char *cause = stated_layers(reader, take) ? restore_take(&in, take) : NULL;
        if (!cause) continue;
        sn_notes_add(reader->notes, SN_NOTE_WARNING,
                     "take \"%s\" is read as its merged curves, without the layers and keys in its extras: %s",
                     merged->takes.items[take].name, cause);
        sn_take *own = &in.scene->takes.items[take];
        own->layers = merged->takes.items[take].layers;
        SN_UNSHARE(reader->arena, own->layers);
        SN_UNSHARE(reader->arena, own->layers.items->tracks);
    }
    return in.scene;
}
