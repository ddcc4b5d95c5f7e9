#include "animate/layers.h"

#include "animate/curve_sum.h"
#include "animate/replot.h"

#include <string.h>

#define SAME_ANGLE 1e-6 /* degrees */

typedef struct merging {
    sn_scene *scene;
    sn_stack old; /* up to the upper layer */
    int lower, upper;
    sn_map angles_above; /* nodes whose angles a layer further up goes on to blend */
    SN_LIST(sn_track) to_plot;
} merging;

void sn_take_remove_layer(sn_take *take, int layer) {
    sn_layer *at = &take->layers.items[layer];
    memmove(at, at + 1, (size_t)(--take->layers.count - layer) * sizeof *at);
}

static bool is_number_on(const sn_layer *layer, sn_channel channel) {
    return sn_channel_is_rotation(channel) ? layer->rotation_by_channel
                                           : channel != SN_CHANNEL_SCALE || layer->scale_by_channel;
}

/* Onto the first layer, or of two layers that add. */
static bool add_up(const merging *m, const sn_track *like, sn_track *out) {
    const sn_layer *lower = &m->old.take.layers.items[m->lower], *upper = &m->old.take.layers.items[m->upper];
    const sn_track *under = sn_stack_track(&m->old, m->lower, like), *over = sn_stack_track(&m->old, m->upper, like);
    bool is_base = m->lower == 0;
    if (upper->weight_curve || !is_number_on(upper, like->channel) ||
        (over && over->channel == SN_CHANNEL_QUATERNION) || (under && under->channel == SN_CHANNEL_QUATERNION))
        return false;
    if (!is_base && (lower->weight_curve || !is_number_on(lower, like->channel) || lower->blend != SN_BLEND_ADD ||
                     upper->blend != SN_BLEND_ADD))
        return false;
    sn_vec3 rest = sn_node_value(&m->scene->nodes.items[like->node], like->channel, like->index);
    sn_track blank = {like->node, like->channel, like->index}, resting = blank;
    memcpy(resting.constants, rest.at, sizeof rest.at);
    return sn_track_sum(m->scene->arena,
                        under     ? under
                        : is_base ? &resting
                                  : &blank,
                        is_base ? sn_kept_share(upper->blend, upper->weight) : lower->weight, over ? over : &blank,
                        upper->weight, sn_track_width(m->scene, like), out);
}

static void gather(merging *m, sn_layer *merged, const sn_track *track) {
    sn_track sum;
    if (add_up(m, track, &sum))
        SN_PUSH(m->scene->arena, merged->tracks, sum);
    else
        SN_PUSH(m->old.arena, m->to_plot, *track);
}

/* The merged layer has full weight, so the lower one's own tracks change too if it had another. */
static void rebuild_lower(merging *m, sn_layer *merged) {
    const sn_layer *lower = &m->old.take.layers.items[m->lower], *upper = &m->old.take.layers.items[m->upper];
    bool is_full = m->lower == 0 || (lower->weight == 1 && !lower->weight_curve);
    merged->tracks.count = 0;
    if (!is_full) merged->weight = 1;
    if (!is_full) merged->weight_curve = NULL;
    for (int at = 0; at < lower->tracks.count; at++) {
        const sn_track *track = &lower->tracks.items[at];
        if (is_full && !sn_stack_track(&m->old, m->upper, track))
            SN_PUSH(m->scene->arena, merged->tracks, *track);
        else
            gather(m, merged, track);
    }
    for (int at = 0; at < upper->tracks.count; at++)
        if (!sn_stack_track(&m->old, m->lower, &upper->tracks.items[at])) gather(m, merged, &upper->tracks.items[at]);
}

/* Angles keep their whole turns, but those that come out of a quaternion need not run on. */
static bool goes_as_rotations(const merging *m, const sn_track *like) {
    if (!sn_channel_is_rotation(like->channel) || sn_map_get(&m->angles_above, like->node) != SN_NONE) return false;
    for (int index = 0; index <= m->upper; index++) {
        const sn_layer *layer = &m->old.take.layers.items[index];
        const sn_track *track = layer->muted ? NULL : sn_stack_track(&m->old, index, like);
        if (track && (track->channel == SN_CHANNEL_QUATERNION || (index > 0 && !layer->rotation_by_channel)))
            return true;
    }
    return false;
}

static bool plot_the_rest(const merging *m, sn_take *take, sn_error *err) {
    sn_take view = *take; /* the layers above have no say, and no guard keys are wanted */
    view.layers.count = m->lower + 1;
    sn_keyer *keyer = sn_keyer_new(m->old.arena, m->scene, &view, m->lower);
    bool plotted = true;
    for (int index = 0; plotted && index < m->to_plot.count; index++) {
        sn_arena *scratch = sn_arena_child(m->old.arena);
        const sn_track *like = &m->to_plot.items[index];
        sn_showing showing = sn_stack_plan(scratch, &m->old, like, false);
        sn_stack_sample(scratch, &m->old, &showing, goes_as_rotations(m, like));
        view.start = showing.frames.times[0];
        view.stop = showing.frames.times[showing.frames.count - 1];
        plotted = sn_keyer_replace(keyer, &showing, err);
        sn_arena_free(scratch);
    }
    return plotted;
}

static bool have_same_angles(sn_arena *arena, const sn_showing *showing, const sn_stack *stack) {
    sn_showing now = *showing;
    sn_stack_sample(arena, stack, &now, false);
    for (int frame = 0; frame < now.frames.count; frame++)
        if (sn_v3_distance(now.values[frame], showing->values[frame]) > SAME_ANGLE) return false;
    return true;
}

/* A merged quaternion may come out as other angles of the same rotation, which a layer above has to make up for. */
static bool mend_layer(const merging *m, const sn_take *before, sn_take *take, int layer, sn_error *err) {
    sn_arena *arena = m->old.arena;
    sn_stack was, is;
    if (!sn_stack_of(arena, m->scene, before, layer + 1, &was, err) ||
        !sn_stack_of(arena, m->scene, take, layer, &is, err))
        return false;
    sn_take view = *take;
    view.layers.count = layer + 1;
    sn_keyer *keyer = sn_keyer_new(arena, m->scene, &view, layer);
    for (int index = 0; index < m->to_plot.count; index++) {
        const sn_track *like = &m->to_plot.items[index];
        if (!sn_channel_is_rotation(like->channel) || !sn_stack_track(&is, layer, like)) continue;
        sn_showing showing = sn_stack_plan(arena, &was, like, false);
        sn_stack_sample(arena, &was, &showing, false);
        if (!have_same_angles(arena, &showing, &is) && !sn_keyer_replace(keyer, &showing, err)) return false;
    }
    return true;
}

bool sn_take_merge_layer(sn_scene *scene, sn_take *take, int layer, sn_notes *notes, sn_error *err) {
    const sn_layer *layers = take->layers.items;
    merging m = {scene, .lower = layer - 1, .upper = layer};
    while (m.lower >= 0 && layers[m.lower].muted)
        m.lower--;
    if (layers[layer].muted || m.lower < 0)
        return sn_fail(err, SN_ERR_INPUT, "layer \"%s\" of take \"%s\" %s", layers[layer].name, take->name,
                       layers[layer].muted ? "is muted; unmute it to merge it, or remove it"
                                           : "has no layer below to merge into that is not muted");
    if (layers[layer].foreign_count > 0)
        sn_notes_add(notes, SN_NOTE_DROPPED,
                     "curves that sinew only keeps, such as those of lights, on layer \"%s\" of take \"%s\"",
                     layers[layer].name, take->name);
    sn_arena *scratch = sn_arena_child(scene->arena);
    for (int above = layer + 1; above < take->layers.count; above++)
        for (int at = 0; layers[above].rotation_by_channel && at < layers[above].tracks.count; at++)
            if (sn_channel_is_rotation(layers[above].tracks.items[at].channel))
                sn_map_put(scratch, &m.angles_above, layers[above].tracks.items[at].node, 0);
    bool may_respell = m.lower > 0 && !layers[m.lower].rotation_by_channel && m.angles_above.count > 0;
    sn_stack whole = {0};
    bool merged = sn_stack_of(scratch, scene, take, layer, &m.old, err) &&
                  (!may_respell || sn_stack_of(scratch, scene, take, take->layers.count - 1, &whole, err));
    if (merged) rebuild_lower(&m, &take->layers.items[m.lower]);
    merged = merged && plot_the_rest(&m, take, err);
    if (merged) sn_take_remove_layer(take, layer);
    for (int above = layer; merged && may_respell && above < take->layers.count; above++)
        if (layers[above].rotation_by_channel && !layers[above].muted)
            merged = mend_layer(&m, &whole.take, take, above, err);
    sn_arena_free(scratch);
    return merged;
}
