/* Keeps in extras what merging loses. Baked motion is left out, since its merged curves say it all. */
#include "formats/gltf/layers.h"

#include "scene/compare.h"
#include "scene/track_edit.h"

#define DECIMALS 1e9
#define SAME 1e-5 /* of a scale, or in degrees */

typedef struct layer_writer {
    sn_gltf_writer *writer;
    const sn_scene *scene; /* with its layers */
    bool *is_whole;        /* nodes whose own transform is kept, and with it their tracks in every take */
    sn_map *kept;          /* for each take, the keys of its kept properties */
    json_t *times;         /* of the take under way */
    sn_map place_of_times;
} layer_writer;

static int64_t key_of(const sn_track *track) {
    return sn_property_key(track->node, track->channel, track->index);
}

/* Whether reading the file will give the node this property again. */
static bool comes_back(const layer_writer *out, const sn_track *track) {
    const sn_node *node = &out->scene->nodes.items[track->node];
    const json_t *record = sn_gltf_node_record(out->writer, track->node);
    switch (track->channel) {
    case SN_CHANNEL_MORPH: return json_object_get(record, "mesh");
    case SN_CHANNEL_LENS:
        return json_object_get(record, "camera") && !(node->camera->ortho_height > 0) && node->camera->focal_length > 0;
    case SN_CHANNEL_PROPERTY: return node->properties.items[track->index].type != SN_PROPERTY_TEXT;
    default: return true;
    }
}

typedef struct track_traits {
    int most_keys;
    double longest_step, farthest; /* between two keys, and from 0 */
} track_traits;

static track_traits traits_of(const sn_track *track, int middle_axis) {
    track_traits traits = {0};
    for (int part = 0; part < 4; part++) {
        const sn_curve *curve = track->curves[part];
        for (int key = 0; curve && key < curve->key_count; key++) {
            traits.most_keys = SN_MAX(traits.most_keys, key + 1);
            traits.farthest = fmax(traits.farthest, fabs(curve->values[key]) * (part == middle_axis ? 2 : 1));
            if (key > 0)
                traits.longest_step = fmax(traits.longest_step, fabs(curve->values[key] - curve->values[key - 1]));
        }
    }
    return traits;
}

/* A joint's keys in a converted file are taken for baked motion, unless they spin. */
static bool is_hand_keyed(const layer_writer *out, const sn_take *take, const sn_track *track) {
    const sn_node *node = &out->scene->nodes.items[track->node];
    track_traits traits = traits_of(track, sn_euler_axis(node->transform.order, 1));
    bool is_euler = track->channel == SN_CHANNEL_EULER, is_joint = node->kind == SN_NODE_JOINT;
    bool is_sparse = 2 * traits.most_keys <= sn_ticks_to_frames(out->scene->rate, take->stop - take->start) + 2;
    if (!is_sparse) return is_euler && !is_joint && traits.farthest > 180 + SAME;
    if (out->writer->asset->root) return traits.most_keys > 0;
    return is_joint ? is_euler && traits.longest_step > 180 : traits.longest_step > SAME;
}

/* Whether the merged channels fold something into the track that its node no longer states. */
static bool needs_own_transform(const sn_transform *transform, sn_channel channel) {
    if (sn_transform_has_pivots(transform)) return sn_channel_is_transform(channel);
    if (!sn_channel_is_rotation(channel)) return false;
    sn_vec3 as_read =
        sn_euler_from_quat(sn_euler_to_quat(transform->rotation, transform->order), transform->order, sn_v3(0, 0, 0));
    return sn_transform_has_pre_or_post(transform) || sn_v3_distance(as_read, transform->rotation) > SAME ||
           fabs(fabs(as_read.at[sn_euler_axis(transform->order, 1)]) - 90) < 1;
}

/* Returns whether it keeps any transform track. */
static bool choose_tracks(layer_writer *out, int index) {
    sn_arena *arena = out->writer->arena;
    const sn_take *take = &out->scene->takes.items[index];
    const sn_layer *merged = out->writer->scene->takes.items[index].layers.items;
    sn_map unchanged = {0};
    bool keeps_transforms = false;
    for (int at = 0; at < merged->tracks.count; at++)
        sn_map_put(arena, &unchanged, key_of(&merged->tracks.items[at]), at);
    for (const sn_layer *layer = take->layers.items; layer < take->layers.items + take->layers.count; layer++) {
        for (int at = 0; at < layer->tracks.count; at++) {
            const sn_track *track = &layer->tracks.items[at];
            int twin = sn_map_get(&unchanged, key_of(track));
            /* A lens is baked later, into an angle of view. */
            bool is_baked = twin == SN_NONE || track->channel == SN_CHANNEL_LENS ||
                            !sn_track_equal(track, &merged->tracks.items[twin]);
            bool is_kept = layer > take->layers.items || layer->muted || (is_baked && is_hand_keyed(out, take, track));
            if (!is_kept || !comes_back(out, track)) continue;
            sn_map_put(arena, &out->kept[index], key_of(track), 0);
            out->is_whole[track->node] |=
                needs_own_transform(&out->scene->nodes.items[track->node].transform, track->channel);
            keeps_transforms |= sn_channel_is_transform(track->channel);
        }
    }
    return keeps_transforms;
}

/* Then the merged channels of one node depend on those of others. */
static bool inherits_scale_oddly(sn_arena *arena, const sn_scene *scene) {
    const unsigned char *moving = sn_scene_moving_channels(arena, scene);
    for (const sn_node *node = scene->nodes.items; node && node < scene->nodes.items + scene->nodes.count; node++)
        if (node->parent != SN_NONE && node->transform.inherit != SN_INHERIT_MATRIX &&
            (moving[node->parent] & SN_MOVES_SCALE ||
             sn_v3_distance(scene->nodes.items[node->parent].transform.scale, sn_v3(1, 1, 1)) > SAME))
            return true;
    return false;
}

static json_t *rounded(double value) {
    return sn_json_number(fabs(value) < DECIMALS ? round(value * DECIMALS) / DECIMALS + 0.0 : value);
}

static int place_of_times(layer_writer *out, const sn_curve *curve) {
    int place = sn_map_get_pointer(&out->place_of_times, curve->times);
    if (place != SN_NONE && (int)json_array_size(json_array_get(out->times, place)) == curve->key_count) return place;
    json_t *times = json_array();
    for (int key = 0; key < curve->key_count; key++)
        json_array_append_new(times, json_integer(curve->times[key]));
    place = (int)json_array_size(out->times);
    json_array_append_new(out->times, times);
    sn_map_put_pointer(out->writer->arena, &out->place_of_times, curve->times, place);
    return place;
}

static json_t *segment_to_json(const sn_segment *segment) {
    if (segment->interpolation != SN_CUBIC) return json_string(sn_gltf_interpolation_words[segment->interpolation]);
    json_t *numbers = json_pack("[oo]", rounded(segment->start_slope), rounded(segment->end_slope));
    if (segment->start_weight == SN_EVEN_WEIGHT && segment->end_weight == SN_EVEN_WEIGHT) return numbers;
    json_array_append_new(numbers, sn_json_number(segment->start_weight));
    json_array_append_new(numbers, sn_json_number(segment->end_weight));
    return numbers;
}

static void set_extrapolation(json_t *curve, const char *key, sn_extrapolation rule) {
    if (rule.mode != SN_EXTRAPOLATE_HOLD)
        sn_gltf_set(curve, key, json_pack("[si]", sn_gltf_extrapolation_words[rule.mode], rule.repetitions));
}

static json_t *curve_to_json(layer_writer *out, const sn_curve *curve, double constant) {
    if (!curve) return rounded(constant);
    json_t *values = json_array(), *json = json_pack("{si so}", "times", place_of_times(out, curve), "values", values);
    for (int key = 0; key < curve->key_count; key++) {
        json_array_append_new(values, rounded(curve->values[key]));
        if (curve->segments)
            json_array_append_new(sn_gltf_list_in(json, "segments"), segment_to_json(&curve->segments[key]));
    }
    set_extrapolation(json, "before", curve->before);
    set_extrapolation(json, "after", curve->after);
    return json;
}

static json_t *track_to_json(layer_writer *out, const sn_track *track) {
    const sn_node *node = &out->scene->nodes.items[track->node];
    json_t *json = json_pack("{si so ss}", "node", out->writer->node_records[track->node], "name",
                             sn_json_text(node->name), "channel", sn_gltf_channel_words[track->channel]);
    if (track->channel == SN_CHANNEL_MORPH) sn_gltf_set_int(json, "morph", track->index);
    if (track->channel == SN_CHANNEL_LENS) sn_gltf_set(json, "rest", sn_json_number(node->camera->focal_length));
    if (track->channel == SN_CHANNEL_PROPERTY)
        sn_gltf_set(json, "property", sn_json_text(node->properties.items[track->index].name));
    for (int part = 0; part < sn_track_width(out->scene, track); part++)
        json_array_append_new(sn_gltf_list_in(json, "curves"),
                              curve_to_json(out, track->curves[part], track->constants[part]));
    return json;
}

static json_t *layer_to_json(layer_writer *out, int take, const sn_layer *layer) {
    json_t *tracks = json_array();
    for (int at = 0; at < layer->tracks.count; at++) {
        const sn_track *track = &layer->tracks.items[at];
        if (sn_map_get(&out->kept[take], key_of(track)) != SN_NONE ||
            (out->is_whole[track->node] && sn_channel_is_transform(track->channel)))
            json_array_append_new(tracks, track_to_json(out, track));
    }
    return json_pack(
        "{so ss so sb sb sb so}", "name", sn_json_text(layer->name), "blend", sn_gltf_blend_words[layer->blend],
        "weight", curve_to_json(out, layer->weight_curve, layer->weight), "muted", layer->muted, "rotation_by_channel",
        layer->rotation_by_channel, "scale_by_channel", layer->scale_by_channel, "tracks", tracks);
}

/* NULL if there is nothing to keep. */
static json_t *take_to_json(layer_writer *out, int index) {
    const sn_take *take = &out->scene->takes.items[index];
    out->times = json_array();
    out->place_of_times = (sn_map){0};
    json_t *layers = json_array();
    json_t *json = sn_json_own(out->writer->arena, json_pack("{si so so}", "version", SN_GLTF_LAYERS_VERSION, "times",
                                                             out->times, "layers", layers));
    for (int layer = 0; layer < take->layers.count; layer++)
        json_array_append_new(layers, layer_to_json(out, index, &take->layers.items[layer]));
    bool is_plain = take->layers.count <= 1 && !json_array_size(json_object_get(json_array_get(layers, 0), "tracks"));
    return is_plain ? NULL : json_incref(json);
}

static json_t *transform_to_json(const sn_transform *transform) {
    json_t *json = json_pack("{ss}", "inherit", sn_gltf_inherit_words[transform->inherit]);
    for (int field = 0; field < SN_GLTF_TRANSFORM_FIELD_COUNT; field++) {
        const sn_vec3 *vector = (const sn_vec3 *)((const char *)transform + sn_gltf_transform_fields[field].offset);
        if (!sn_v3_is_zero(*vector))
            sn_gltf_set(json, sn_gltf_transform_fields[field].key, sn_json_numbers(vector->at, 3));
    }
    return json;
}

void sn_gltf_write_layers(sn_gltf_writer *writer, const sn_scene *layered) {
    const sn_scene *scene = layered ? layered : writer->scene;
    if (scene->nodes.count == 0) return;
    layer_writer out = {writer, scene, SN_ARRAY(writer->arena, bool, scene->nodes.count),
                        SN_ARRAY(writer->arena, sn_map, scene->takes.count)};
    bool keeps_transforms = false;
    for (int take = 0; layered && take < scene->takes.count; take++)
        keeps_transforms |= choose_tracks(&out, take);
    bool keeps_all = keeps_transforms && inherits_scale_oddly(writer->arena, scene);
    for (int node = 0; node < scene->nodes.count; node++) {
        out.is_whole[node] |= keeps_all;
        sn_gltf_set_extra(sn_gltf_node_record(writer, node), SN_GLTF_TRANSFORM_KEY,
                          out.is_whole[node] ? transform_to_json(&scene->nodes.items[node].transform) : NULL);
    }
    int first = writer->draft.parts[SN_GLTF_ANIMATIONS].count - scene->takes.count;
    for (int take = 0; take < scene->takes.count; take++)
        sn_gltf_set_extra(sn_gltf_edit(&writer->draft, SN_GLTF_ANIMATIONS, first + take), SN_GLTF_LAYERS_KEY,
                          take_to_json(&out, take));
}
