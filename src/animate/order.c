#include "animate/order.h"

#include "animate/replot.h"

typedef struct reordering {
    sn_scene *scene;
    const sn_scene *old; /* has the old orders */
    bool only_keys;
    sn_arena *scratch;
    SN_LIST(sn_track) tracks; /* taken off the layer under way */
} reordering;

void sn_gimbal_margins(sn_quat rotation, double margins[SN_ORDER_COUNT]) {
    sn_affine matrix = sn_affine_from_trs(&(sn_trs){.rotation = rotation, .scale = sn_v3(1, 1, 1)});
    /* In gimbal lock the axis that turns first has come to lie along the one that turns last. */
    for (int order = 0; order < SN_ORDER_COUNT; order++) {
        double along = matrix.axes[sn_euler_axis((sn_euler_order)order, 0)].at[sn_euler_axis((sn_euler_order)order, 2)];
        margins[order] = sn_acos(fmin(fabs(along), 1)) / SN_RADIANS;
    }
}

/* A quaternion that is blended as one has no order. */
static void take_off_tracks(reordering *r, sn_layer *layer, bool is_base) {
    int kept = r->tracks.count = 0;
    for (int at = 0; at < layer->tracks.count; at++) {
        sn_track track = layer->tracks.items[at];
        bool has_order = track.channel == SN_CHANNEL_EULER ||
                         (track.channel == SN_CHANNEL_QUATERNION && !is_base && layer->rotation_by_channel);
        if (has_order &&
            r->old->nodes.items[track.node].transform.order != r->scene->nodes.items[track.node].transform.order)
            SN_PUSH(r->scratch, r->tracks, track);
        else
            layer->tracks.items[kept++] = track;
    }
    layer->tracks.count = kept;
}

/* The take up to this layer, which is heard, and has full weight if asked. */
static sn_take view_of(sn_arena *arena, const sn_take *take, int layer, bool at_full_weight) {
    sn_take view = *take;
    view.layers.count = layer + 1;
    SN_UNSHARE(arena, view.layers);
    sn_layer *top = SN_LAST(view.layers);
    top->muted = false;
    if (at_full_weight) top->weight = 1;
    if (at_full_weight) top->weight_curve = NULL;
    return view;
}

static bool key_again(const reordering *r, const sn_take *old, sn_take *take, int layer, bool at_full_weight,
                      sn_error *err) {
    sn_arena *arena = sn_arena_child(r->scratch);
    sn_take before = view_of(arena, old, layer, at_full_weight), after = view_of(arena, take, layer, at_full_weight);
    sn_stack stack;
    bool keyed = sn_stack_of(arena, r->old, &before, layer, &stack, err);
    sn_keyer *keyer = sn_keyer_new(arena, r->scene, &after, layer);
    for (int index = 0; keyed && index < r->tracks.count; index++) {
        sn_arena *scratch = sn_arena_child(arena);
        sn_showing showing = sn_stack_plan(scratch, &stack, &r->tracks.items[index], r->only_keys);
        showing.channel = SN_CHANNEL_EULER;
        sn_stack_sample(scratch, &stack, &showing, true);
        after.start = showing.frames.times[0];
        after.stop = showing.frames.times[showing.frames.count - 1];
        keyed = sn_keyer_replace(keyer, &showing, err);
        sn_arena_free(scratch);
    }
    take->layers.items[layer].tracks = SN_LAST(after.layers)->tracks;
    sn_arena_free(arena);
    return keyed;
}

/* Each layer is keyed at full weight first, so that it keeps its content wherever its own weight is 0. */
static bool reorder_take(reordering *r, const sn_take *old, sn_take *take, sn_error *err) {
    for (int index = 0; index < take->layers.count; index++) {
        sn_layer *layer = &take->layers.items[index];
        take_off_tracks(r, layer, index == 0);
        if (r->tracks.count == 0) continue;
        bool is_partial = index > 0 && (layer->weight_curve || (layer->weight != 1 && layer->weight != 0));
        if (!key_again(r, old, take, index, true, err) || (is_partial && !key_again(r, old, take, index, false, err)))
            return false;
    }
    return true;
}

bool sn_scene_change_orders(sn_scene *scene, const sn_euler_order *orders, bool only_keys, sn_error *err) {
    sn_arena *scratch = sn_arena_child(scene->arena);
    reordering r = {scene, sn_scene_clone(scratch, scene), only_keys, scratch};
    for (int node = 0; node < scene->nodes.count; node++) {
        sn_transform *own = &scene->nodes.items[node].transform;
        if (own->order != orders[node])
            own->rotation =
                sn_euler_from_quat(sn_euler_to_quat(own->rotation, own->order), orders[node], own->rotation);
        own->order = orders[node];
    }
    bool changed = true;
    for (int take = 0; changed && take < scene->takes.count; take++)
        changed = reorder_take(&r, &r.old->takes.items[take], &scene->takes.items[take], err);
    sn_arena_free(scratch);
    return changed;
}
