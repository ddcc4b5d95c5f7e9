#include "formats/fbx/read.h"

#include "base/text.h"
#include "formats/fbx/switcher.h"

/* As in the SDK, an index past either end means the camera at that end. */
static int camera_at(const sn_int_list *cameras, double index) {
    return cameras->items[lround(sn_clamp(index, 1, cameras->count)) - 1];
}

/* Plotting leaves a key in every frame, and those that change nothing are no cuts. */
static void add_cuts(const sn_fbx_reader *reader, const sn_curve *curve, const sn_int_list *cameras, sn_take *take) {
    const double plotted_gap = 1 + SN_ON_FRAME;
    for (int key = 0; key < curve->key_count; key++) {
        sn_cut cut = {curve->times[key], camera_at(cameras, curve->values[key])};
        if (key > 0 && SN_LAST(take->cuts)->camera == cut.camera &&
            sn_ticks_to_frames(reader->scene->rate, cut.time - curve->times[key - 1]) < plotted_gap)
            continue;
        if (key > 0 && sn_curve_interpolation(curve, key - 1) == SN_HOLD_NEXT)
            cut.time = SN_MIN(curve->times[key - 1] + 1, cut.time);
        SN_PUSH(reader->arena, take->cuts, cut);
    }
}

static int first_owner(const sn_fbx_reader *reader, int object, sn_fbx_kind kind) {
    sn_int_list owners = sn_fbx_owners(reader->scratch, reader->graph, object, kind);
    return owners.count > 0 ? owners.items[0] : SN_NONE;
}

static bool read_link(sn_fbx_reader *reader, int index, const sn_int_list *cameras) {
    const sn_fbx_link *link = &reader->graph->links.items[index];
    if (reader->objects[link->source].kind != SN_FBX_CURVE_NODE ||
        !sn_text_equal(link->property, SN_FBX_CAMERA_INDEX) || reader->meanings[link->source].is_read)
        return true;
    int layer = first_owner(reader, link->source, SN_FBX_LAYER);
    int stack = layer == SN_NONE ? SN_NONE : first_owner(reader, layer, SN_FBX_STACK);
    if (stack == SN_NONE) return true;
    sn_fbx_meaning *meaning = &reader->meanings[stack];
    sn_take *take = &reader->scene->takes.items[meaning->index];
    if (take->cuts.count > 0) return true;
    sn_track track = {0};
    if (!sn_fbx_read_single(reader, link->source, false, &track))
        return sn_fail_in(reader->err, "the camera cuts of take \"%s\"", take->name);
    reader->meanings[link->source].is_read = true;
    meaning->cuts = (sn_fbx_cut_keys){index, layer, track.curves[0]};
    if (track.curves[0]) add_cuts(reader, track.curves[0], cameras, take);
    return true;
}

bool sn_fbx_read_cuts(sn_fbx_reader *reader) {
    const sn_scene *scene = reader->scene;
    int switcher = SN_NONE, *models = SN_ARRAY_UNSET(reader->scratch, int, scene->nodes.count);
    for (int node = 0; node < scene->nodes.count; node++) {
        models[node] = scene->nodes.items[node].origin;
        if (switcher == SN_NONE) switcher = sn_fbx_input(reader->graph, models[node], SN_FBX_SWITCHER, NULL);
    }
    if (switcher == SN_NONE) return true;
    sn_int_list cameras = sn_fbx_switched_cameras(reader->scratch, reader->graph, scene, models);
    const sn_int_list *inputs = &reader->objects[switcher].inputs;
    for (int i = 0; cameras.count > 0 && i < inputs->count; i++)
        if (!read_link(reader, inputs->items[i], &cameras)) return false;
    return true;
}
