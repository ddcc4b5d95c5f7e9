#include "motion/quality/jumps.h"

static const double SUDDEN = 4; /* a pop over the changes of pace around it */
static const double OUTRUNNING = 2;
static const double LEAST_CHANGE = 1e-4;   /* radians or metres; below it is rounding */
static const double LIMB_THICKNESS = 0.25; /* of its length: a roll moves no joint, but it does move the skin */
static const double END_JOINT = 0.5;       /* of its own bone: the size of what a joint without children carries */
static const double MOVING = 3 * SN_RADIANS, CLOSED = 0.01; /* a joint's range; the share of it that may stay open */
static const double LOOP_MAJORITY = 2.0 / 3;

enum { CONTEXT = 3, END_CONTEXT = 30, FEWEST_LOOP_FRAMES = 5, FEWEST_LOOP_JOINTS = 3 };

/* One joint through the take. Turns are rotation vectors in its parent's axes. */
typedef struct joint_track {
    const sn_jump_subject *subject;
    int node, base, tip; /* `base` is what it is followed on, or SN_NONE for the world */
    double thickness;
    int step_count;
    sn_vec3 *turns, *moves; /* from each frame to the next */
} joint_track;

static sn_vec3 turn_between(sn_quat from, sn_quat to) {
    sn_quat turn = sn_q_nearest(sn_q_mul(to, sn_q_inverse(from)), sn_q_identity());
    sn_vec3 axis = sn_v3(turn.x, turn.y, turn.z);
    double sine = sn_v3_length(axis);
    return sine > 0 ? sn_v3_scale(axis, 2 * sn_atan2(sine, turn.w) / sine) : axis;
}

static sn_trs local_at(const joint_track *track, int frame) {
    const sn_trs *pose = sn_poses_frame(track->subject->poses, frame), *own = &pose[track->node];
    if (track->base == SN_NONE) return *own;
    const sn_trs *base = &pose[track->base];
    return (sn_trs){.position = sn_q_unrotate(base->rotation, sn_v3_sub(own->position, base->position)),
                    .rotation = sn_q_relative(base->rotation, own->rotation)};
}

/* For each node, the end of the longest chain below it. */
static const int *find_tips(sn_arena *arena, const sn_jump_subject *subject) {
    const sn_hierarchy *tree = subject->tree;
    const sn_trs *pose = subject->poses->world;
    int *tips = SN_ARRAY_UNSET(arena, int, tree->count);
    double *reach = SN_ARRAY(arena, double, tree->count);
    for (int node = 0; node < tree->count; node++)
        tips[node] = node;
    for (int place = tree->count - 1; place >= 0; place--) {
        int node = tree->order[place], parent = tree->parent[node];
        if (!subject->measured[node] || parent == SN_NONE) continue;
        double length = reach[node] + sn_v3_distance(pose[node].position, pose[parent].position);
        if (!(length > reach[parent])) continue;
        reach[parent] = length;
        tips[parent] = tips[node];
    }
    return tips;
}

static joint_track track_of(const sn_jump_subject *subject, const int *tips, int node) {
    int parent = subject->tree->parent[node];
    joint_track track = {subject, node, node == subject->carrier ? SN_NONE : parent, tips[node],
                         .step_count = subject->poses->frames.count - 1};
    const sn_trs *pose = subject->poses->world;
    track.thickness = LIMB_THICKNESS * sn_v3_distance(pose[node].position, pose[track.tip].position);
    if (track.tip == node && parent != SN_NONE)
        track.thickness = END_JOINT * sn_v3_distance(pose[node].position, pose[parent].position);
    return track;
}

/* How far a turn throws the joint's tip in that frame. */
static double throw_of(const joint_track *track, sn_vec3 turn, int frame) {
    const sn_trs *pose = sn_poses_frame(track->subject->poses, frame);
    sn_vec3 axis = sn_v3_unit(track->base == SN_NONE ? turn : sn_q_rotate(pose[track->base].rotation, turn));
    double lever = sn_v3_length(sn_v3_cross(axis, sn_v3_sub(pose[track->tip].position, pose[track->node].position)));
    return 2 * sn_sin(fmin(sn_v3_length(turn), SN_PI) / 2) * fmax(lever, track->thickness);
}

/* The part of a step that no pace from `before` to `after` accounts for. */
static sn_vec3 excess_of(sn_vec3 step, sn_vec3 before, sn_vec3 after) {
    sn_vec3 along = sn_v3_sub(after, before), offset = sn_v3_sub(step, before);
    double squared = sn_v3_dot(along, along);
    return sn_v3_add_scaled(offset, along, squared > 0 ? -sn_clamp(sn_v3_dot(offset, along) / squared, 0, 1) : 0);
}

/* At an end of the take one side is unknown, and a foot's impact looks like a jump. It is one only if the joint never
 * moves nearly as fast in the frames about. */
static bool outruns_its_neighbours(const sn_vec3 *steps, int count, int first, int width) {
    double squared = sn_v3_dot(steps[first], steps[first]);
    for (int i = SN_MAX(first - END_CONTEXT, 0); i < SN_MIN(first + END_CONTEXT, count); i++)
        if ((i < first || i >= first + width) && OUTRUNNING * OUTRUNNING * sn_v3_dot(steps[i], steps[i]) > squared)
            return false;
    return true;
}

/* What is unexplained in the first of `width` steps, or zero if the steps around them are nearly as uneven. A jump is
 * one step wide, and a stray frame two: there and back. */
static sn_vec3 sudden_step(const sn_vec3 *steps, int count, int first, int width) {
    const sn_vec3 none = sn_v3(0, 0, 0);
    int before = first - 1, after = first + width;
    if (after > count || count - width < 2) return none;
    sn_vec3 from = steps[before >= 0 ? before : after], to = steps[after < count ? after : before];
    sn_vec3 excess = excess_of(steps[first], from, to);
    double size = sn_v3_length(excess);
    if (!(size > LEAST_CHANGE)) return none;
    if (width > 1 && sn_v3_dot(excess_of(steps[first + 1], from, to), excess) > -size * size / 2) return none;
    for (int i = 1; i < CONTEXT; i++) {
        if (before - i >= 0 && SUDDEN * sn_v3_distance(steps[before - i], steps[before - i + 1]) > size) return none;
        if (after + i < count && SUDDEN * sn_v3_distance(steps[after + i], steps[after + i - 1]) > size) return none;
    }
    return (before >= 0 && after < count) || outruns_its_neighbours(steps, count, first, width) ? excess : none;
}

static sn_vec3 pop_at(const sn_vec3 *steps, int count, int step) {
    sn_vec3 stray = sudden_step(steps, count, step, 2);
    return sn_v3_is_zero(stray) ? sudden_step(steps, count, step, 1) : stray;
}

static void follow(const joint_track *track) {
    sn_trs before = local_at(track, 0);
    for (int step = 0; step < track->step_count; step++) {
        sn_trs now = local_at(track, step + 1);
        track->turns[step] = turn_between(before.rotation, now.rotation);
        track->moves[step] = sn_v3_sub(now.position, before.position);
        before = now;
    }
}

void sn_find_pops(sn_arena *arena, const sn_jump_subject *subject, sn_fault *pops) {
    sn_arena *scratch = sn_arena_child(arena);
    int count = subject->poses->frames.count - 1;
    const int *tips = find_tips(scratch, subject);
    sn_vec3 *turns = SN_ARRAY_UNSET(scratch, sn_vec3, count), *moves = SN_ARRAY_UNSET(scratch, sn_vec3, count);
    for (int place = 0; place < subject->tree->count; place++) {
        int node = subject->tree->order[place];
        if (!subject->measured[node]) continue;
        joint_track track = track_of(subject, tips, node);
        track.turns = turns;
        track.moves = moves;
        follow(&track);
        /* The hips ride on a root that jumps, and jump just as far but for rounding. The root keeps the blame. */
        double share = node == subject->carrier ? 1 - 1e-6 : 1;
        for (int step = 0; step < count; step++) {
            sn_vec3 turn = pop_at(turns, count, step);
            double thrown = sn_v3_is_zero(turn) ? 0 : throw_of(&track, turn, step + 1);
            sn_fault_add(pops, share * fmax(thrown, sn_v3_length(pop_at(moves, count, step))), node, step + 1);
        }
    }
    sn_arena_free(scratch);
}

/* The two frames at each end of the take. */
typedef struct ends {
    sn_trs before_last, last, first, second;
} ends;

/* The next lap starts where the body has got to, and facing as it does there. */
static void carry_on(ends *e) {
    sn_quat change = sn_q_mul(e->last.rotation, sn_q_inverse(e->first.rotation));
    sn_quat turn = sn_q_unit(sn_q(0, change.y, 0, change.w));
    sn_trs *all[] = {&e->before_last, &e->last, &e->first, &e->second};
    for (int i = 0; i < SN_COUNT(all); i++)
        all[i]->position = sn_v3(0, all[i]->position.y, 0);
    e->first.rotation = sn_q_mul(turn, e->first.rotation);
    e->second.rotation = sn_q_mul(turn, e->second.rotation);
}

/* A lap that leads up to its first frame needs one more step, which may be as uneven as those on either side of it. */
static sn_vec3 gap_of(sn_vec3 across, sn_vec3 before, sn_vec3 after, bool repeats) {
    if (repeats) return across;
    sn_vec3 excess = excess_of(across, before, after);
    double slack = sn_v3_distance(before, after) / 2, size = sn_v3_length(excess);
    return sn_v3_scale(excess, size > slack ? 1 - slack / size : 0);
}

static double range_of(const joint_track *track) {
    sn_quat start = local_at(track, 0).rotation;
    double least = 1;
    for (int frame = 1; frame <= track->step_count; frame++)
        least = fmin(least, fabs(sn_q_dot(start, local_at(track, frame).rotation)));
    return 2 * sn_acos(least);
}

/* The seam by one of the two conventions. */
typedef struct closing {
    sn_fault gap;
    double total;
    int closed_joints;
} closing;

static void add_gap(closing *way, const joint_track *track, const ends *e, bool repeats, double range) {
    sn_vec3 turn = gap_of(turn_between(e->last.rotation, e->first.rotation),
                          turn_between(e->before_last.rotation, e->last.rotation),
                          turn_between(e->first.rotation, e->second.rotation), repeats);
    sn_vec3 move =
        gap_of(sn_v3_sub(e->first.position, e->last.position), sn_v3_sub(e->last.position, e->before_last.position),
               sn_v3_sub(e->second.position, e->first.position), repeats);
    double gap = fmax(throw_of(track, turn, track->step_count), sn_v3_length(move));
    sn_fault_add(&way->gap, gap, track->node, track->step_count);
    way->total += gap;
    way->closed_joints += range > MOVING && sn_v3_length(turn) < CLOSED * range;
}

bool sn_find_seam(sn_arena *arena, const sn_jump_subject *subject, sn_fault *seam) {
    int last = subject->poses->frames.count - 1, moving_joints = 0;
    if (last + 1 < FEWEST_LOOP_FRAMES) return false;
    sn_arena *scratch = sn_arena_child(arena);
    const int *tips = find_tips(scratch, subject);
    closing repeating = {0}, leading = {0};
    for (int node = 0; node < subject->tree->count; node++) {
        bool holds_hips = subject->carrier != SN_NONE && node != subject->carrier &&
                          sn_hierarchy_contains(subject->tree, node, subject->carrier);
        if (!subject->measured[node] || holds_hips) continue;
        joint_track track = track_of(subject, tips, node);
        ends e = {local_at(&track, last - 1), local_at(&track, last), local_at(&track, 0), local_at(&track, 1)};
        if (track.base == SN_NONE) carry_on(&e);
        double range = track.base == SN_NONE ? 0 : range_of(&track);
        moving_joints += range > MOVING;
        add_gap(&repeating, &track, &e, true, range);
        add_gap(&leading, &track, &e, false, range);
    }
    sn_arena_free(scratch);
    bool closes = moving_joints >= FEWEST_LOOP_JOINTS && repeating.closed_joints >= LOOP_MAJORITY * moving_joints;
    const closing *best = closes || repeating.total <= leading.total ? &repeating : &leading;
    sn_fault_add(seam, best->gap.amount, best->gap.node, last);
    return closes;
}
