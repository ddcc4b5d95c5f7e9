#include "takes/reduce.h"

#include "base/map.h"
#include "base/sort.h"
#include "scene/hierarchy.h"
#include "scene/sampler.h"
#include "takes/strand.h"

#include <float.h>
#include <string.h>

#define MARGIN 0.98     /* of the error, which leaves room for what lies between checks and for a file's floats */
#define FIRST_SHARE 3.0 /* of the error for each curve, over the root of how many lie along its chain */

enum { CHECKS_PER_GAP = 4, MOST_SIZE_SAMPLES = 500, LONGEST_MENDED_GAP = 64 /* keys */ };

typedef SN_LIST(sn_ticks) time_list;

typedef struct thinning {
    sn_strand strand;
    double leverage; /* metres in the world for an error of 1 */
    int wanted_key;  /* the one to give back in the gap that checking has reached, or SN_NONE */
    int gap_start, gap_end;
    double wanted_error;
} thinning;

typedef struct node_state {
    sn_vec3 size;     /* of each axis in the world, at its largest, in scene units */
    double length;    /* the same for the way from its parent */
    double extent;    /* metres to the furthest point that it moves */
    int above, below; /* curves on it and its ancestors, and on its longest line of descendants */
    int culprit;      /* at the time under check */
    double blame;
} node_state;

typedef struct reduction {
    sn_arena *arena;
    const sn_scene *scene;
    const sn_take *take;
    sn_reduce_settings settings;
    sn_hierarchy tree;
    node_state *nodes;
    SN_LIST(thinning) curves;
    time_list times;
    bool *is_stale;         /* for each time: a curve has changed there since it was checked */
    sn_reduce_worst *worst; /* for each time */
    sn_sampler *original;
    sn_affine *before, *after;
    double *errors; /* for each node */
    bool has_changed;
} reduction;

static bool is_one_array(const sn_track *track) {
    const sn_curve *first = track->curves[0];
    for (int part = 0; part < sn_channel_width(track->channel); part++) {
        const sn_curve *curve = track->curves[part];
        if (!curve || curve->times != first->times || curve->key_count != first->key_count) return false;
    }
    return true;
}

static void add_strands(reduction *work, sn_track *track) {
    int width = sn_channel_width(track->channel);
    bool is_joined = track->channel == SN_CHANNEL_QUATERNION || (work->settings.by_track && is_one_array(track));
    for (int part = 0; part < (is_joined ? 1 : width); part++) {
        thinning curve = {.wanted_key = SN_NONE};
        if (sn_strand_start(work->arena, track, part, is_joined ? width : 1, work->take, &curve.strand))
            SN_PUSH(work->arena, work->curves, curve);
    }
}

static int compare_times(const void *left, const void *right) {
    sn_ticks a = *(const sn_ticks *)left, b = *(const sn_ticks *)right;
    return (a > b) - (a < b);
}

static bool list_check_times(reduction *work, sn_error *err) {
    const sn_take *take = work->take;
    sn_frames frames;
    if (!sn_take_frames(work->arena, take, work->scene->rate, &frames, err)) return false;
    time_list knots = {0};
    sn_map seen = {0};
    const sn_ticks *latest = NULL;
    for (int index = -1; index < work->curves.count; index++) {
        const sn_curve *keys =
            index < 0 ? &(sn_curve){frames.count, frames.times} : sn_strand_keys(&work->curves.items[index].strand);
        for (int key = 0; key < keys->key_count && keys->times != latest; key++) {
            sn_ticks time = keys->times[key];
            if (time < take->start || time >= take->stop || sn_map_get(&seen, time) != SN_NONE) continue;
            sn_map_put(work->arena, &seen, time, 0);
            SN_PUSH(work->arena, knots, time);
        }
        latest = keys->times;
    }
    SN_PUSH(work->arena, knots, take->stop);
    sn_sort(knots.items, (size_t)knots.count, sizeof *knots.items, compare_times);
    for (int knot = 0; knot + 1 < knots.count; knot++)
        for (int check = 0; check < CHECKS_PER_GAP; check++)
            SN_PUSH(work->arena, work->times,
                    knots.items[knot] + (knots.items[knot + 1] - knots.items[knot]) * check / CHECKS_PER_GAP);
    SN_PUSH(work->arena, work->times, take->stop);
    return true;
}

static void measure_nodes(reduction *work) {
    const sn_hierarchy *tree = &work->tree;
    for (int at = 0; at < work->times.count; at += 1 + work->times.count / MOST_SIZE_SAMPLES) {
        sn_sampler_world(work->original, work->times.items[at], work->before);
        for (int node = 0; node < tree->count; node++) {
            node_state *own = &work->nodes[node];
            for (int axis = 0; axis < 3; axis++)
                own->size.at[axis] = fmax(own->size.at[axis], sn_v3_length(work->before[node].axes[axis]));
            if (tree->parent[node] != SN_NONE)
                own->length = fmax(own->length,
                                   sn_v3_distance(work->before[node].origin, work->before[tree->parent[node]].origin));
        }
    }
    for (int place = tree->count - 1; place >= 0; place--) {
        int node = tree->order[place];
        node_state *own = &work->nodes[node];
        own->extent = fmax(own->extent, work->settings.reach);
        if (tree->parent[node] == SN_NONE) continue;
        node_state *parent = &work->nodes[tree->parent[node]];
        parent->extent = fmax(parent->extent, own->extent + own->length * work->scene->space.metres_per_unit);
    }
}

static double largest(sn_vec3 size) {
    return fmax(size.x, fmax(size.y, size.z));
}

static double leverage_of(const reduction *work, const sn_track *track) {
    const node_state *own = &work->nodes[track->node];
    int parent = work->tree.parent[track->node];
    double outer_size = parent == SN_NONE ? 1 : largest(work->nodes[parent].size);
    switch (track->channel) {
    case SN_CHANNEL_TRANSLATION: return outer_size * work->scene->space.metres_per_unit;
    case SN_CHANNEL_EULER: return own->extent * SN_RADIANS;
    case SN_CHANNEL_SCALE: return largest(own->size) > 0 ? own->extent * outer_size / largest(own->size) : 0;
    default: return own->extent;
    }
}

static bool is_still(const sn_strand *strand, double tolerance) {
    for (int part = 0; part < strand->part_count; part++) {
        const sn_curve *curve = strand->source.curves[part];
        for (int key = 1; key < curve->key_count; key++)
            if (fabs(curve->values[key] - curve->values[0]) > tolerance) return false;
    }
    return true;
}

static void fit_alone(reduction *work) {
    const sn_hierarchy *tree = &work->tree;
    thinning *end = work->curves.items + work->curves.count;
    for (thinning *curve = work->curves.items; curve < end; curve++) {
        curve->leverage = fmax(leverage_of(work, curve->strand.track), DBL_MIN);
        work->nodes[curve->strand.track->node].above +=
            !is_still(&curve->strand, (1 - MARGIN) * work->settings.error / curve->leverage);
    }
    for (int place = tree->count - 1; place >= 0; place--) {
        const node_state *own = &work->nodes[tree->order[place]];
        int parent = tree->parent[tree->order[place]];
        if (parent != SN_NONE) work->nodes[parent].below = SN_MAX(work->nodes[parent].below, own->below + own->above);
    }
    for (int place = 0; place < tree->count; place++) {
        int node = tree->order[place];
        if (tree->parent[node] != SN_NONE) work->nodes[node].above += work->nodes[tree->parent[node]].above;
    }
    for (thinning *curve = work->curves.items; curve < end; curve++) {
        const node_state *own = &work->nodes[curve->strand.track->node];
        double share = fmin(FIRST_SHARE / sqrt(SN_MAX(own->above + own->below, 1)), MARGIN);
        sn_strand_fit(&curve->strand, share * work->settings.error / curve->leverage);
    }
}

/* In scene units, at the furthest of the node and its six points. They shrink with a node that is scaled down. */
static double node_error(const reduction *work, int node) {
    const sn_affine *before = &work->before[node], *after = &work->after[node];
    sn_vec3 slip = sn_v3_sub(after->origin, before->origin), size = work->nodes[node].size;
    double reach = work->settings.reach / work->scene->space.metres_per_unit, most = 0;
    for (int axis = 0; axis < 3; axis++) {
        sn_vec3 swing = sn_v3_scale(sn_v3_sub(after->axes[axis], before->axes[axis]),
                                    size.at[axis] > 0 ? reach / size.at[axis] : 0);
        most = SN_MAX(most, sn_v3_dot(swing, swing) + 2 * fabs(sn_v3_dot(swing, slip)));
    }
    return sqrt(sn_v3_dot(slip, slip) + most);
}

static int first_check_from(const reduction *work, sn_ticks time) {
    int cursor = 0;
    return sn_curve_key_at(&(sn_curve){work->times.count, work->times.items}, time, &cursor);
}

static void give_key_back(reduction *work, thinning *curve) {
    if (curve->wanted_key == SN_NONE) return;
    const sn_ticks *times = sn_strand_keys(&curve->strand)->times;
    int first = first_check_from(work, times[curve->gap_start]), last = first_check_from(work, times[curve->gap_end]);
    memset(work->is_stale + first, true, (size_t)(last - first) + 1);
    curve->strand.kept[curve->wanted_key] = true;
    /* The whole gap is checked again for each key that it gets, so a long one would cost its length squared. */
    for (int key = curve->gap_start; key + LONGEST_MENDED_GAP / 2 < curve->gap_end; key += LONGEST_MENDED_GAP)
        curve->strand.kept[key] = true;
    curve->wanted_key = SN_NONE;
    work->has_changed = true;
}

/* A gap gets one key back in a round, where its error is worst, since that may be enough for all of it. */
static void ask_for_key(reduction *work, thinning *curve, sn_ticks time, double error) {
    const sn_curve *keys = sn_strand_keys(&curve->strand);
    const bool *kept = curve->strand.kept;
    int key = sn_curve_key_at(keys, time, &curve->strand.cursor);
    if (key >= curve->gap_end) give_key_back(work, curve);
    if (curve->wanted_key == SN_NONE) {
        for (curve->gap_start = key; !kept[curve->gap_start];)
            curve->gap_start--;
        for (curve->gap_end = key + 1; !kept[curve->gap_end];)
            curve->gap_end++;
    } else if (error <= curve->wanted_error) {
        return;
    }
    bool next_is_nearer = time - keys->times[key] > keys->times[key + 1] - time;
    curve->wanted_key = kept[key] || (next_is_nearer && !kept[key + 1]) ? key + 1 : key;
    curve->wanted_error = error;
}

static bool lacks_key_beside(thinning *curve, sn_ticks time) {
    const sn_curve *keys = sn_strand_keys(&curve->strand);
    int key = sn_curve_key_at(keys, time, &curve->strand.cursor);
    return time >= keys->times[0] && key + 1 < keys->key_count &&
           !(curve->strand.kept[key] && curve->strand.kept[key + 1]);
}

static void blame_curves(reduction *work, sn_ticks time) {
    const sn_hierarchy *tree = &work->tree;
    for (int node = 0; node < tree->count; node++) {
        work->nodes[node].culprit = SN_NONE;
        work->nodes[node].blame = -1;
    }
    for (int index = 0; index < work->curves.count; index++) {
        thinning *curve = &work->curves.items[index];
        node_state *own = &work->nodes[curve->strand.track->node];
        double blame = lacks_key_beside(curve, time) ? sn_strand_error(&curve->strand, time) * curve->leverage : -1;
        if (blame <= own->blame) continue;
        own->culprit = index;
        own->blame = blame;
    }
    for (int place = 0; place < tree->count; place++) {
        int node = tree->order[place], parent = tree->parent[node];
        node_state *own = &work->nodes[node];
        if (parent != SN_NONE && work->nodes[parent].blame > own->blame) {
            own->culprit = work->nodes[parent].culprit;
            own->blame = work->nodes[parent].blame;
        }
        if (work->errors[node] > MARGIN * work->settings.error && own->culprit != SN_NONE)
            ask_for_key(work, &work->curves.items[own->culprit], time, own->blame);
    }
}

static void check_time(reduction *work, sn_sampler *thinned, int at) {
    sn_reduce_worst worst = {.node = SN_NONE, .time = work->times.items[at]};
    sn_sampler_world(work->original, worst.time, work->before);
    sn_sampler_world(thinned, worst.time, work->after);
    for (int node = 0; node < work->tree.count; node++) {
        work->errors[node] = node_error(work, node) * work->scene->space.metres_per_unit;
        if (work->errors[node] > worst.error) worst = (sn_reduce_worst){work->errors[node], node, worst.time};
    }
    work->worst[at] = worst;
    work->is_stale[at] = false;
    if (worst.error > MARGIN * work->settings.error) blame_curves(work, worst.time);
}

/* Returns whether any curve got a key back. */
static bool check_round(reduction *work, int stride) {
    sn_arena *scratch = sn_arena_child(work->arena);
    work->has_changed = false;
    for (int index = 0; index < work->curves.count; index++)
        sn_strand_apply(scratch, &work->curves.items[index].strand);
    sn_sampler *thinned = sn_sampler_new(scratch, work->scene, work->take);
    for (int at = 0; at < work->times.count; at += stride)
        if (work->is_stale[at]) check_time(work, thinned, at);
    for (int index = 0; index < work->curves.count; index++)
        give_key_back(work, &work->curves.items[index]);
    sn_arena_free(scratch);
    return work->has_changed;
}

static const sn_take *copy_of(sn_arena *arena, const sn_take *take) {
    sn_take *copy = SN_COPY(arena, sn_take, take, 1);
    SN_UNSHARE(arena, copy->layers);
    for (int layer = 0; layer < copy->layers.count; layer++)
        SN_UNSHARE(arena, copy->layers.items[layer].tracks);
    return copy;
}

static bool prepare(reduction *work, sn_take *take, sn_error *err) {
    sn_arena *arena = work->arena;
    for (sn_layer *layer = take->layers.items; layer < take->layers.items + take->layers.count; layer++)
        for (int track = 0; track < layer->tracks.count && !layer->muted; track++)
            if (layer->tracks.items[track].channel <= SN_CHANNEL_SCALE) add_strands(work, &layer->tracks.items[track]);
    if (!list_check_times(work, err)) return false;
    work->tree = sn_hierarchy_of(arena, work->scene);
    work->original = sn_sampler_new(arena, work->scene, copy_of(arena, take));
    work->nodes = SN_ARRAY(arena, node_state, work->tree.count);
    work->before = SN_ARRAY_UNSET(arena, sn_affine, work->tree.count);
    work->after = SN_ARRAY_UNSET(arena, sn_affine, work->tree.count);
    work->errors = SN_ARRAY(arena, double, work->tree.count);
    work->worst = SN_ARRAY(arena, sn_reduce_worst, work->times.count);
    work->is_stale = memset(SN_ARRAY_UNSET(arena, bool, work->times.count), true, (size_t)work->times.count);
    measure_nodes(work);
    fit_alone(work);
    return true;
}

bool sn_take_reduce(sn_scene *scene, sn_take *take, sn_reduce_settings settings, const sn_host *host, double progress,
                    sn_reduce_worst *out, sn_error *err) {
    reduction work = {sn_arena_child(scene->arena), scene, take, settings};
    bool goes_on = prepare(&work, take, err);
    /* Nearly all faults show on the keys themselves, so the times between wait until those are mended. */
    while (goes_on && check_round(&work, CHECKS_PER_GAP))
        goes_on = host->progress(host->self, progress, err);
    while (goes_on && check_round(&work, 1))
        goes_on = host->progress(host->self, progress, err);
    *out = (sn_reduce_worst){.node = SN_NONE};
    for (int at = 0; goes_on && at < work.times.count; at++)
        if (work.worst[at].error > out->error) *out = work.worst[at];
    for (int index = 0; index < work.curves.count; index++)
        sn_strand_apply(scene->arena, &work.curves.items[index].strand);
    sn_arena_free(work.arena);
    return goes_on;
}
