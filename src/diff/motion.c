/* Compares poses in world space, and traces each difference to the node that causes it. */
#include "diff/changes.h"

static const char *const verbs[SN_ASPECT_COUNT] = {"moved", "turned", "scaled"};

typedef struct node_tally {
    sn_extent own[SN_ASPECT_COUNT];
    bool is_carried;
    int carrier;     /* the cause that took it farthest */
    double distance; /* by which it did */
} node_tally;

typedef struct tally {
    sn_comparison *diff;
    sn_arena *arena;
    node_tally *nodes;
    int *causes;         /* in the pose under way: what makes each node differ, or SN_NONE */
    sn_affine *poses[2]; /* by era */
} tally;

sn_departure sn_departure_between(const sn_affine *a, const sn_affine *b) {
    sn_departure departure = {{sn_v3_distance(a->origin, b->origin)}};
    bool is_flat = false;
    double chords = 0, flip = sn_affine_determinant(a) * sn_affine_determinant(b);
    for (int axis = 0; axis < 3; axis++) {
        double from = sn_v3_length(a->axes[axis]), to = sn_v3_length(b->axes[axis]);
        double growth = from > 0 ? fabs(to - from) / from : to > 0;
        departure.by[SN_SCALED] = fmax(departure.by[SN_SCALED], growth);
        is_flat |= !(from > 0 && to > 0);
        sn_vec3 chord = is_flat ? sn_v3(0, 0, 0)
                                : sn_v3_sub(sn_v3_scale(a->axes[axis], 1 / from), sn_v3_scale(b->axes[axis], 1 / to));
        chords += sn_v3_dot(chord, chord);
    }
    /* Over three axes, the squared chords of a turn add up to 8 sin^2(angle / 2). A mirror is a scale of -1. */
    if (flip < 0)
        departure.by[SN_SCALED] = fmax(departure.by[SN_SCALED], 2);
    else if (!is_flat)
        departure.by[SN_TURNED] = 2 * sn_asin(fmin(sqrt(chords / 8), 1)) / SN_RADIANS;
    return departure;
}

static tally tally_of(sn_comparison *diff, sn_arena *arena) {
    const int *counts = diff->nodes.counts;
    return (tally){diff,
                   arena,
                   SN_ARRAY(arena, node_tally, counts[SN_AFTER]),
                   SN_ARRAY(arena, int, counts[SN_AFTER]),
                   {SN_COPY(arena, sn_affine, diff->versions[SN_BEFORE].rest, counts[SN_BEFORE]),
                    SN_COPY(arena, sn_affine, diff->versions[SN_AFTER].rest, counts[SN_AFTER])}};
}

/* Where the node would be if only the nodes above `from` had changed. */
static sn_affine carried_to(const tally *self, int node, int from) {
    const sn_affine *old = self->poses[SN_BEFORE], *was = &old[sn_node_was(self->diff, node)];
    int anchor = self->diff->anchors[from];
    if (anchor == SN_NONE) return *was;
    sn_affine undo = sn_affine_inverse(&old[sn_node_was(self->diff, anchor)]), local = sn_affine_mul(&undo, was);
    return sn_affine_mul(&self->poses[SN_AFTER][anchor], &local);
}

static sn_departure own_departure(const tally *self, int node) {
    sn_affine carried = carried_to(self, node, node);
    return sn_departure_between(&carried, &self->poses[SN_AFTER][node]);
}

/* A turn within the tolerance may still move the end of a long chain past it. The link that does most is blamed. */
static int blame_chain(tally *self, int end, int frame) {
    const sn_affine *pose = self->poses[SN_AFTER];
    int culprit = end;
    sn_aspect how = SN_MOVED;
    double most = 0, amount = 0;
    for (int node = end; node != SN_NONE; node = self->diff->anchors[node]) {
        double lever = sn_v3_distance(pose[node].origin, pose[end].origin);
        const double effects[SN_ASPECT_COUNT] = {1, lever * SN_RADIANS, lever};
        sn_departure own = own_departure(self, node);
        for (sn_aspect aspect = 0; aspect < SN_ASPECT_COUNT; aspect++) {
            if (!(own.by[aspect] * effects[aspect] > most)) continue;
            most = own.by[aspect] * effects[aspect];
            amount = own.by[aspect];
            culprit = node;
            how = aspect;
        }
    }
    sn_extent *extent = &self->nodes[culprit].own[how];
    if (extent->count == 0 || *SN_LAST(extent->runs) != frame) sn_extent_add(self->arena, extent, frame, amount);
    return culprit;
}

/* A node that makes up for its parent, as a planted foot does, has not changed for a viewer. */
static int find_cause(tally *self, int node, int frame) {
    const sn_comparison *diff = self->diff;
    const double *limits = diff->tolerance.by;
    sn_departure seen =
        sn_departure_between(&self->poses[SN_BEFORE][sn_node_was(diff, node)], &self->poses[SN_AFTER][node]);
    bool differs = false;
    for (int aspect = 0; aspect < SN_ASPECT_COUNT; aspect++)
        differs |= seen.by[aspect] > limits[aspect];
    if (!differs) return SN_NONE;

    int cause = diff->anchors[node] == SN_NONE ? SN_NONE : self->causes[diff->anchors[node]];
    sn_departure own = own_departure(self, node);
    node_tally *counted = &self->nodes[node];
    for (int aspect = 0; aspect < SN_ASPECT_COUNT; aspect++) {
        if (!(seen.by[aspect] > limits[aspect] && own.by[aspect] > limits[aspect])) continue;
        sn_extent_add(self->arena, &counted->own[aspect], frame, own.by[aspect]);
        cause = node;
    }
    if (cause == SN_NONE) cause = blame_chain(self, node, frame);
    if (cause == node) return cause;
    double distance = sn_v3_distance(carried_to(self, node, cause).origin, self->poses[SN_AFTER][node].origin);
    if (!counted->is_carried || distance > counted->distance) {
        counted->is_carried = true;
        counted->carrier = cause;
        counted->distance = distance;
    }
    return cause;
}

static void add_pose(tally *self, int frame) {
    const sn_comparison *diff = self->diff;
    const sn_hierarchy *tree = &diff->versions[SN_AFTER].tree;
    for (int step = 0; step < tree->count; step++) {
        int node = tree->order[step];
        sn_affine *now = &self->poses[SN_AFTER][node];
        if (diff->axis_fixes[node]) *now = sn_affine_mul(now, diff->axis_fixes[node]);
        self->causes[node] = sn_node_was(diff, node) == SN_NONE ? SN_NONE : find_cause(self, node, frame);
    }
}

/* What a node carries along. */
typedef struct load {
    sn_text_list names;
    double distance;
} load;

static const load *loads_of(const tally *self) {
    const sn_hierarchy *tree = &self->diff->versions[SN_AFTER].tree;
    load *loads = SN_ARRAY(self->arena, load, tree->count);
    for (int step = 0; step < tree->count; step++) {
        const node_tally *counted = &self->nodes[tree->order[step]];
        if (!counted->is_carried) continue;
        SN_PUSH(self->arena, loads[counted->carrier].names, sn_node_label(self->diff, tree->order[step]));
        loads[counted->carrier].distance = fmax(loads[counted->carrier].distance, counted->distance);
    }
    return loads;
}

static const char *amount_words(sn_arena *arena, sn_aspect aspect, double amount) {
    if (aspect == SN_MOVED) return sn_length_words(arena, amount);
    if (aspect == SN_TURNED) return sn_text_format(arena, "%s°", sn_number_words(arena, amount, 2));
    return sn_text_format(arena, "%s%%", sn_number_words(arena, 100 * amount, 2));
}

/* `pair` is NULL for the rest pose, and `carried` if it is reported with another aspect. */
static void report_aspect(const tally *self, const sn_take_pair *pair, int node, sn_aspect aspect,
                          const load *carried) {
    sn_comparison *diff = self->diff;
    const sn_extent *extent = &self->nodes[node].own[aspect];
    const char *amount = amount_words(diff->arena, aspect, extent->peak);
    bool varies = !sn_text_equal(amount, amount_words(diff->arena, aspect, extent->least));
    sn_buffer tail = {.arena = diff->arena};
    if (carried && carried->names.count > 0) {
        sn_buffer_format(&tail, ", carrying %s", sn_names_words(diff->arena, &carried->names));
        if (carried->distance > diff->tolerance.by[SN_MOVED] &&
            !sn_text_equal(sn_length_words(diff->arena, carried->distance), amount))
            sn_buffer_format(&tail, " up to %s", sn_length_words(diff->arena, carried->distance));
    }
    sn_change change = {"node", verbs[aspect], sn_node_label(diff, node),
                        .take = pair ? pair->takes[SN_AFTER]->name : NULL};
    json_t *record = sn_report(diff, change, "%s %s %s%s%s %s%s", change.name, change.kind,
                               aspect == SN_SCALED ? "by " : "", varies ? "up to " : "", amount,
                               pair ? sn_extent_words(diff, pair, extent) : "in the rest pose", sn_buffer_text(&tail));
    sn_report_amount(record, extent->peak);
    if (pair) sn_report_extent(diff, record, pair, extent);
    if (carried) sn_report_names(record, "nodes", &carried->names);
}

/* A longer bone shows in every frame of every take, and is told in full only once. */
static bool repeats_rest_pose(const tally *self, const sn_take_pair *pair, int node, sn_aspect aspect) {
    const sn_extent *extent = &self->nodes[node].own[aspect];
    double at_rest = self->diff->rest_departures[node].by[aspect], limit = self->diff->tolerance.by[aspect];
    return pair && at_rest > 0 && extent->count == pair->frames.count && extent->peak - at_rest <= limit &&
           at_rest - extent->least <= limit;
}

static void report_causes(const tally *self, const sn_take_pair *pair, const bool *marked) {
    sn_comparison *diff = self->diff;
    const sn_hierarchy *tree = &diff->versions[SN_AFTER].tree;
    const load *loads = loads_of(self);
    sn_text_list repeating = {0};
    for (int step = 0; step < tree->count; step++) {
        int node = tree->order[step];
        const load *carried = &loads[node];
        bool repeats = false;
        for (sn_aspect aspect = 0; (!marked || marked[node]) && aspect < SN_ASPECT_COUNT; aspect++) {
            if (self->nodes[node].own[aspect].count == 0) continue;
            if (pair) pair->explained[node] = true;
            if (repeats_rest_pose(self, pair, node, aspect)) {
                repeats = true;
                continue;
            }
            report_aspect(self, pair, node, aspect, carried);
            carried = NULL;
        }
        if (repeats) SN_PUSH(self->arena, repeating, sn_node_label(diff, node));
    }
    if (!pair || repeating.count == 0) return;
    sn_change change = {"take", "follows-rest", pair->takes[SN_AFTER]->name};
    json_t *record = sn_report(diff, change, "The new rest pose of %s shows throughout %s",
                               sn_names_words(diff->arena, &repeating), change.name);
    sn_report_names(record, "nodes", &repeating);
}

void sn_diff_rest_pose(sn_comparison *diff) {
    tally self = tally_of(diff, diff->arena);
    add_pose(&self, 0);
    diff->rest_departures = SN_ARRAY(diff->arena, sn_departure, diff->nodes.counts[SN_AFTER]);
    for (int node = 0; node < diff->nodes.counts[SN_AFTER]; node++)
        for (int aspect = 0; aspect < SN_ASPECT_COUNT; aspect++)
            diff->rest_departures[node].by[aspect] = self.nodes[node].own[aspect].peak;
    report_causes(&self, NULL, NULL);
}

static void compare_frames(sn_comparison *diff, const sn_take_pair *pair, const bool *marked) {
    tally self = tally_of(diff, pair->arena);
    for (int frame = 0; frame < pair->frames.count; frame++) {
        sn_sampler_world(pair->samplers[SN_BEFORE], pair->frames.times[frame] - pair->shift, self.poses[SN_BEFORE]);
        sn_sampler_world(pair->samplers[SN_AFTER], pair->frames.times[frame], self.poses[SN_AFTER]);
        add_pose(&self, frame);
    }
    report_causes(&self, pair, marked);
}

void sn_diff_motion(sn_comparison *diff, sn_take_pair *pair) {
    compare_frames(diff, pair, NULL);
}

void sn_diff_motion_between(sn_comparison *diff, sn_take_pair *pair, const bool *marked) {
    sn_take_pair between = *pair;
    sn_ticks *times = SN_ARRAY_UNSET(pair->arena, sn_ticks, pair->frames.count);
    for (int frame = 0; frame + 1 < pair->frames.count; frame++)
        times[frame] = pair->frames.times[frame] + (pair->frames.times[frame + 1] - pair->frames.times[frame]) / 2;
    between.frames = (sn_frames){times, SN_MAX(pair->frames.count - 1, 0)};
    between.is_between_frames = true;
    compare_frames(diff, &between, marked);
}
