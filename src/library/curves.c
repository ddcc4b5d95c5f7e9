/* Curves in and out of an open scene. */
#include "library/parts.h"

#include "base/text.h"
#include "scene/keyer.h"
#include "scene/sampler.h"

#include <string.h>

_Static_assert((int)SINEW_LINEAR == SN_LINEAR && (int)SINEW_HOLD == SN_HOLD && (int)SINEW_HOLD_NEXT == SN_HOLD_NEXT &&
                   (int)SINEW_CUBIC == SN_CUBIC,
               "they are passed on as they are");

typedef struct request {
    int take, layer, node;
    const char *channel;
    sinew_curve *out;
    const sinew_curve *given;
    const double *times;
    int count;
    double *values;
} request;

static bool find_channel(const sn_scene_call *call, const request *self, sn_named_channel *out, sn_error *err) {
    if (!sn_check_index("node", self->node, call->scene->nodes.count, err)) return false;
    sn_named_channels channels = sn_channels_of(call, self->node);
    sn_text_list names = {0};
    for (int i = 0; i < channels.count; i++) {
        *out = channels.items[i];
        if (sn_text_equal(out->name, self->channel)) return true;
        SN_PUSH(call->scratch, names, out->name);
    }
    return sn_fail(err, SN_ERR_USAGE, "\"%s\" has no channel \"%s\"; it has %s",
                   call->scene->nodes.items[self->node].name, self->channel ? self->channel : "",
                   sn_text_join(call->scratch, names.items, names.count, 24));
}

/* `*track` is NULL if the layer has none for the channel. */
static bool find_track(const sn_scene_call *call, const request *self, sn_named_channel *found, sn_track **track,
                       sn_error *err) {
    if (!sn_check_index("take", self->take, call->scene->takes.count, err)) return false;
    const sn_take *take = &call->scene->takes.items[self->take];
    if (!sn_check_index("layer", self->layer, SN_MAX(take->layers.count, 1), err) ||
        !find_channel(call, self, found, err))
        return false;
    *track = NULL;
    for (int i = 0; take->layers.count > 0 && i < take->layers.items[self->layer].tracks.count; i++) {
        sn_track *each = &take->layers.items[self->layer].tracks.items[i];
        if (sn_is_track_of(each, found)) *track = each;
    }
    return true;
}

static sn_track with_angles(sn_arena *arena, const sn_scene *scene, const sn_track *track, int layer) {
    if (track->channel != SN_CHANNEL_QUATERNION) return *track;
    const sn_transform *rest = &scene->nodes.items[track->node].transform;
    return sn_track_to_euler(arena, track, rest->order, layer ? sn_v3(0, 0, 0) : rest->rotation, scene->rate);
}

static sinew_curve export_curve(sn_arena *arena, const sn_curve *curve) {
    int count = curve ? curve->key_count : 0, *interpolations = SN_ARRAY(arena, int, count);
    double *slopes = SN_ARRAY(arena, double, count * 2), *weights = SN_ARRAY(arena, double, count * 2);
    for (size_t key = 0; key < (size_t)count; key++) {
        sn_segment segment = {sn_curve_interpolation(curve, (int)key), 0, 0, SN_EVEN_WEIGHT, SN_EVEN_WEIGHT};
        if (segment.interpolation == SN_CUBIC) segment = curve->segments[key];
        interpolations[key] = (int)segment.interpolation;
        slopes[key * 2] = segment.start_slope;
        slopes[key * 2 + 1] = segment.end_slope;
        weights[key * 2] = segment.start_weight;
        weights[key * 2 + 1] = segment.end_weight;
    }
    return (sinew_curve){sizeof(sinew_curve),
                         count,
                         sn_times_to_seconds(arena, curve ? curve->times : NULL, count),
                         curve ? curve->values : slopes,
                         interpolations,
                         slopes,
                         weights};
}

static bool read_curve(const sn_scene_call *call, void *context, sn_error *err) {
    const request *self = context;
    sn_named_channel found;
    sn_track *track = NULL;
    size_t size = self->out->size;
    if (!sn_check_struct_size(size, sizeof(sinew_curve), "sinew_curve", err) ||
        !find_track(call, self, &found, &track, err))
        return false;
    *self->out = export_curve(
        call->scratch, track ? with_angles(call->scratch, call->scene, track, self->layer).curves[found.part] : NULL);
    self->out->size = size;
    return true;
}

sinew_status sinew_curve_read(sinew_session *session, sinew_scene *scene, int take, int layer, int node,
                              const char *channel, sinew_curve *curve) {
    return sn_scene_call_run(session, scene, read_curve, &(request){take, layer, node, channel, .out = curve});
}

static bool import_segment(const sinew_curve *given, size_t key, sn_segment *out, sn_error *err) {
    int interpolation = given->interpolations[key];
    if (interpolation < SINEW_LINEAR || interpolation > SINEW_CUBIC)
        return sn_fail(err, SN_ERR_USAGE, "key %zu has the interpolation %d, which is none", key, interpolation);
    *out = (sn_segment){(sn_interpolation)interpolation, 0, 0, SN_EVEN_WEIGHT, SN_EVEN_WEIGHT};
    if (given->slopes) {
        out->start_slope = given->slopes[key * 2];
        out->end_slope = given->slopes[key * 2 + 1];
    }
    if (given->weights) {
        out->start_weight = given->weights[key * 2];
        out->end_weight = given->weights[key * 2 + 1];
    }
    return (out->start_weight >= 0 && out->start_weight <= 1 && out->end_weight >= 0 && out->end_weight <= 1) ||
           sn_fail(err, SN_ERR_USAGE, "the weights of key %zu must be from 0 to 1", key);
}

static bool import_curve(sn_arena *arena, const sinew_curve *given, sn_curve *out, sn_error *err) {
    sn_frames times = {0};
    size_t count = (size_t)given->key_count;
    if (!sn_times_to_ticks(arena, given->times, given->key_count, &times, err) ||
        !sn_check_finite(given->values, count, "values", err) ||
        (given->slopes && !sn_check_finite(given->slopes, count * 2, "slopes", err)))
        return false;
    sn_segment *segments = given->interpolations ? SN_ARRAY(arena, sn_segment, count) : NULL;
    bool is_linear = true;
    for (size_t key = 0; key < count; key++) {
        if (key > 0 && times.times[key] < times.times[key - 1])
            return sn_fail(err, SN_ERR_USAGE, "key %zu comes before the one before it", key);
        if (segments && !import_segment(given, key, &segments[key], err)) return false;
        is_linear &= !segments || segments[key].interpolation == SN_LINEAR;
    }
    *out =
        (sn_curve){times.count, times.times, SN_COPY(arena, double, given->values, count), is_linear ? NULL : segments};
    return true;
}

static bool has_same_keys(sn_arena *arena, const sn_curve *first, const sn_curve *second) {
    sinew_curve a = export_curve(arena, first), b = export_curve(arena, second);
    size_t count = (size_t)a.key_count, size = count * sizeof(double);
    return a.key_count == b.key_count && !memcmp(a.times, b.times, size) && !memcmp(a.values, b.values, size) &&
           !memcmp(a.interpolations, b.interpolations, count * sizeof(int)) && !memcmp(a.slopes, b.slopes, size * 2) &&
           !memcmp(a.weights, b.weights, size * 2);
}

static void remove_track(sn_layer *layer, sn_track *track) {
    memmove(track, track + 1, (size_t)(SN_LAST(layer->tracks) - track) * sizeof *track);
    layer->tracks.count--;
}

static bool write_curve(const sn_scene_call *call, void *context, sn_error *err) {
    const request *self = context;
    sn_scene *scene = call->scene;
    sn_named_channel found;
    sn_track *track = NULL;
    sn_curve curve;
    if (!sn_check_struct_size(self->given->size, sizeof(sinew_curve), "sinew_curve", err) ||
        !find_track(call, self, &found, &track, err) || !import_curve(scene->arena, self->given, &curve, err))
        return false;
    if (!track && curve.key_count == 0) return true;
    sn_take *take = &scene->takes.items[self->take];
    if (take->layers.count == 0) sn_take_add_layer(scene->arena, take, SN_BASE_LAYER_NAME);
    sn_track blank = sn_blank_track(scene, take, self->layer, &found.blank);
    sn_track edited = track ? with_angles(scene->arena, scene, track, self->layer) : blank;
    const sn_curve *earlier = edited.curves[found.part];
    if (has_same_keys(call->scratch, earlier, curve.key_count ? &curve : NULL)) return true;
    if (earlier) {
        curve.before = earlier->before;
        curve.after = earlier->after;
    }
    edited.curves[found.part] = curve.key_count ? SN_COPY(scene->arena, sn_curve, &curve, 1) : NULL;
    edited.constants[found.part] = blank.constants[found.part];
    sn_layer *layer = &take->layers.items[self->layer];
    if (!track)
        SN_PUSH(scene->arena, layer->tracks, edited);
    else if (edited.curves[0] || edited.curves[1] || edited.curves[2])
        *track = edited;
    else
        remove_track(layer, track);
    return true;
}

sinew_status sinew_curve_write(sinew_session *session, sinew_scene *scene, int take, int layer, int node,
                               const char *channel, const sinew_curve *curve) {
    return sn_scene_call_run(session, scene, write_curve, &(request){take, layer, node, channel, .given = curve});
}

/* The channel's node alone, as node 0, with a take of the channel's tracks alone. A sampler of the whole scene would
 * cost each channel as much as all of them. */
static sn_scene channel_alone(const sn_scene_call *call, const sn_named_channel *channel, const sn_take *take) {
    sn_arena *arena = call->scratch;
    sn_scene scene = {.arena = arena, .space = call->scene->space, .rate = call->scene->rate};
    SN_PUSH(arena, scene.nodes, call->scene->nodes.items[channel->blank.node]);
    scene.nodes.items[0].parent = SN_NONE;
    SN_PUSH(arena, scene.takes, take ? *take : (sn_take){.name = ""});
    sn_take *copy = &scene.takes.items[0];
    SN_UNSHARE(arena, copy->layers);
    for (int at = 0; at < copy->layers.count; at++) {
        sn_layer *layer = &copy->layers.items[at], whole = *layer;
        memset(&layer->tracks, 0, sizeof layer->tracks);
        for (int i = 0; i < whole.tracks.count; i++) {
            if (!sn_is_track_of(&whole.tracks.items[i], channel)) continue;
            SN_PUSH(arena, layer->tracks, whole.tracks.items[i]);
            SN_LAST(layer->tracks)->node = 0;
        }
    }
    return scene;
}

static bool sample_curve(const sn_scene_call *call, void *context, sn_error *err) {
    const request *self = context;
    sn_named_channel found;
    sn_take *take = NULL;
    sn_frames frames = {0};
    if (!sn_take_or_rest(call->scene, self->take, &take, err) || !find_channel(call, self, &found, err) ||
        !sn_times_to_ticks(call->scratch, self->times, self->count, &frames, err))
        return false;
    sn_scene scene = channel_alone(call, &found, take);
    take = &scene.takes.items[0];
    /* Angles are to be those of the curves that are read, whole turns included. */
    if (found.blank.channel == SN_CHANNEL_EULER) sn_keyer_use_angles(sn_keyer_new(call->scratch, &scene, take, 0), 0);
    sn_sampler *sampler = sn_sampler_new(call->scratch, &scene, take);
    for (int i = 0; i < frames.count; i++)
        self->values[i] =
            sn_sampler_value(sampler, frames.times[i], 0, found.blank.channel, found.blank.index).at[found.part];
    return true;
}

sinew_status sinew_curve_sample(sinew_session *session, sinew_scene *scene, int take, int node, const char *channel,
                                const double *times, int count, double *values) {
    return sn_scene_call_run(session, scene, sample_curve,
                             &(request){take, 0, node, channel, .times = times, .count = count, .values = values});
}
