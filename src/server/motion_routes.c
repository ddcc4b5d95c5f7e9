/* All of a state that moves: its poses, and the curves of one node. */
#include "server/routes.h"

#include "base/limits.h"
#include "base/sort.h"
#include "base/text.h"
#include "render/controls.h"
#include "scene/skinning.h"
#include "server/view.h"
#include "setpiece/collision/nodes.h"

typedef struct posing {
    const sn_view *view;
    sn_figure figure;
    bool *is_shape; /* for collision: it shows even if hidden, as hand-made ones often are */
} posing;

static double value_now(const sn_figure *figure, int node, sn_channel channel, int index) {
    return sn_sampler_value(figure->sampler, figure->time, node, channel, index).x;
}

static void write_visibility(sn_arena *arena, const posing *work, float *shows) {
    const sn_figure *figure = &work->figure;
    const sn_hierarchy *tree = &figure->tree;
    for (int node = 0; node < tree->count; node++)
        shows[node] = figure->scene->nodes.items[node].hidden ? 0 : 1;
    for (int i = 0; i < figure->switched.count; i++)
        shows[figure->switched.items[i]] =
            value_now(figure, figure->switched.items[i], SN_CHANNEL_VISIBILITY, 0) == 0 ? 0 : 1;
    for (int i = 0; i < tree->count; i++)
        if (tree->parent[tree->order[i]] != SN_NONE) shows[tree->order[i]] *= shows[tree->parent[tree->order[i]]];
    for (int node = 0; node < tree->count; node++)
        if (work->is_shape[node]) shows[node] = figure->is_absent[node] ? 0 : 1;
    for (int p = 0; p < work->view->troupe.count; p++) {
        const sn_puppet *puppet = &work->view->troupe.items[p];
        const bool *is_off = sn_controls_switched_off(arena, puppet, figure);
        for (int i = 0; i < puppet->rig->nodes.count; i++)
            if (puppet->rig->nodes.items[i].kind != SN_RIG_JOINT) shows[puppet->parts[i].node] = is_off[i] ? 0 : 1;
    }
}

static void write_morphs(const sn_figure *figure, int node, float *out) {
    const sn_mesh *mesh = figure->scene->nodes.items[node].mesh;
    for (int i = 0; i < mesh->morph_count; i++) {
        const sn_morph *morph = &mesh->morphs[i];
        sn_morph_blend blend = sn_morph_blend_at(morph, value_now(figure, node, SN_CHANNEL_MORPH, i));
        if (blend.from) out[blend.from - morph->shapes] = (float)(1 - blend.share);
        if (blend.to) out[blend.to - morph->shapes] = (float)blend.share;
        out += morph->shape_count;
    }
}

static void write_frame(sn_arena *arena, const posing *work, float *frame) {
    const sn_figure *figure = &work->figure;
    float *next = frame;
    for (int node = 0; node < figure->tree.count; node++) {
        const sn_affine *world = &figure->world[node];
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++)
                *next++ = (float)world->axes[column].at[row];
            *next++ = (float)world->origin.at[row];
        }
        if (figure->scene->nodes.items[node].camera)
            frame[work->view->lens_offsets[node]] = (float)value_now(figure, node, SN_CHANNEL_LENS, 0);
        if (figure->scene->nodes.items[node].mesh) write_morphs(figure, node, frame + work->view->morph_offsets[node]);
    }
    write_visibility(arena, work, next);
}

static bool send_poses(sn_request *request, sn_error *err) {
    sn_arena *arena = request->arena;
    sn_view *view = sn_request_view(request, err);
    const sn_take *take;
    int first, count;
    if (!view || !sn_request_int(request, "first", &first, err) || !sn_request_int(request, "count", &count, err) ||
        !sn_request_take(request, view, &take, err))
        return false;
    if (count < 0) return sn_fail(err, SN_ERR_USAGE, "\"count\" must be 0 or more");
    size_t floats = (size_t)count * (size_t)view->frame_size;
    if (count > SN_MAX_FRAMES || floats > SN_MAX_ANSWER_SIZE / sizeof(float))
        return sn_fail(err, SN_ERR_LIMIT, "%d frames are too many to ask for at once", count);

    const sn_scene *scene = view->scene;
    posing work = {view, sn_figure_new(arena, scene, take, view->character), SN_ARRAY(arena, bool, scene->nodes.count)};
    for (int node = 0; node < scene->nodes.count; node++)
        work.is_shape[node] = sn_is_collision_node(&scene->nodes.items[node]);
    float *frames = SN_ARRAY(arena, float, floats);
    for (int i = 0; i < count; i++) {
        if (take)
            sn_figure_pose(&work.figure,
                           take->start + sn_frame_to_ticks(scene->rate, first - sn_first_frame(scene, take) + i));
        sn_arena *scratch = sn_arena_child(arena);
        write_frame(scratch, &work, frames + (size_t)i * (size_t)view->frame_size);
        sn_arena_free(scratch);
    }
    request->bytes = (sn_bytes){(const uint8_t *)frames, floats * sizeof *frames};
    return true;
}

typedef struct plotting {
    sn_arena *arena;
    const sn_scene *scene;
    const sn_take *take;
    sn_sampler *sampler;
    sn_frames frames;
    int node;
    json_t *curves;
} plotting;

typedef SN_LIST(const sn_track *) track_list;

static track_list tracks_of(const plotting *plot, sn_channel channel, int index) {
    track_list tracks = {0};
    int64_t wanted = sn_property_key(plot->node, channel, index);
    for (int i = 0; i < plot->take->layers.count; i++)
        for (int k = 0; k < plot->take->layers.items[i].tracks.count; k++) {
            const sn_track *track = &plot->take->layers.items[i].tracks.items[k];
            if (sn_property_key(track->node, track->channel, track->index) == wanted)
                SN_PUSH(plot->arena, tracks, track);
        }
    return tracks;
}

static int compare_times(const void *a, const void *b) {
    sn_ticks first = *(const sn_ticks *)a, second = *(const sn_ticks *)b;
    return (first > second) - (first < second);
}

static void list_keys(const plotting *plot, const track_list *tracks, int component, json_t *out) {
    SN_LIST(sn_ticks) times = {0};
    for (int i = 0; i < tracks->count; i++) {
        const sn_curve *curve = tracks->items[i]->curves[component];
        for (int key = 0; curve && key < curve->key_count; key++)
            SN_PUSH(plot->arena, times, curve->times[key]);
    }
    sn_sort(times.items, (size_t)times.count, sizeof *times.items, compare_times);
    double previous = NAN;
    for (int i = 0; i < times.count; i++) {
        double frame = sn_ticks_to_frames(plot->scene->rate, times.items[i]);
        if (fabs(frame - round(frame)) < SN_ON_FRAME) frame = round(frame);
        if (frame != previous) json_array_append_new(out, sn_json_number(frame));
        previous = frame;
    }
}

/* Angles that come from quaternions are made continuous, as they will be when they are saved. */
static const sn_vec3 *sample_values(const plotting *plot, const track_list *tracks, sn_channel channel, int index) {
    const sn_transform *rest = &plot->scene->nodes.items[plot->node].transform;
    bool has_angles = tracks->count == 0 || (tracks->count == 1 && tracks->items[0]->channel == SN_CHANNEL_EULER);
    sn_vec3 *values = SN_ARRAY_UNSET(plot->arena, sn_vec3, plot->frames.count);
    for (int i = 0; i < plot->frames.count; i++) {
        sn_ticks time = plot->frames.times[i];
        values[i] =
            channel == SN_CHANNEL_EULER && !has_angles && i > 0
                ? sn_euler_from_quat(sn_sampler_rotation(plot->sampler, time, plot->node), rest->order, values[i - 1])
                : sn_sampler_value(plot->sampler, time, plot->node, channel, index);
    }
    return values;
}

static void plot_property(const plotting *plot, const char *name, sn_channel channel, int index) {
    track_list tracks = tracks_of(plot, channel, index);
    if (tracks.count == 0 && !sn_channel_is_transform(channel)) return;
    int width = sn_channel_is_transform(channel) ? 3 : sn_track_width(plot->scene, tracks.items[0]);
    const sn_vec3 *values = sample_values(plot, &tracks, channel, index);
    for (int component = 0; component < width; component++) {
        const char *title = width == 1 ? name : sn_text_format(plot->arena, "%s %c", name, "XYZ"[component]);
        json_t *numbers = json_array(), *keys = json_array();
        json_array_append_new(plot->curves,
                              json_pack("{so so so}", "name", sn_json_text(title), "values", numbers, "keys", keys));
        for (int i = 0; i < plot->frames.count; i++)
            json_array_append_new(numbers, sn_json_number(values[i].at[component]));
        list_keys(plot, &tracks, component, keys);
    }
}

static bool plot_curves(sn_request *request, sn_error *err) {
    sn_view *view = sn_request_view(request, err);
    plotting plot = {request->arena};
    if (!view || !sn_request_int(request, "node", &plot.node, err) || !sn_request_take(request, view, &plot.take, err))
        return false;
    plot.scene = view->scene;
    if (plot.node < 0 || plot.node >= plot.scene->nodes.count)
        return sn_fail(err, SN_ERR_USAGE, "there is no node %d", plot.node);
    plot.curves = json_array();
    sn_answer(request, "curves", plot.curves);
    if (!plot.take) return true;
    if (!sn_take_frames(plot.arena, plot.take, plot.scene->rate, &plot.frames, err)) return false;
    plot.sampler = sn_sampler_new(plot.arena, plot.scene, plot.take);

    const sn_node *node = &plot.scene->nodes.items[plot.node];
    plot_property(&plot, "Translate", SN_CHANNEL_TRANSLATION, 0);
    plot_property(&plot, "Rotate", SN_CHANNEL_EULER, 0);
    plot_property(&plot, "Scale", SN_CHANNEL_SCALE, 0);
    plot_property(&plot, "Visibility", SN_CHANNEL_VISIBILITY, 0);
    plot_property(&plot, "Focal length", SN_CHANNEL_LENS, 0);
    for (int i = 0; node->mesh && i < node->mesh->morph_count; i++)
        plot_property(&plot, node->mesh->morphs[i].name, SN_CHANNEL_MORPH, i);
    for (int i = 0; i < node->properties.count; i++)
        plot_property(&plot, node->properties.items[i].name, SN_CHANNEL_PROPERTY, i);
    return true;
}

const sn_route sn_motion_routes[] = {
    {"poses", send_poses, {"state", "take", "first", "count"}},
    {"curves", plot_curves, {"state", "take", "node"}},
    {NULL},
};
