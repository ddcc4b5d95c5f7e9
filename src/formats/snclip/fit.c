/* Joints are coded from the roots down, each against its parent as the runtime will show it. A joint undoes its
 * parent's error of rotation and aims its bone at where the next joint belongs, so errors do not pile up along a limb,
 * and every joint may spend nearly the whole allowance. */
#include "formats/snclip/fit.h"

enum { USUAL_SHIFT = 3, LEAST_SHIFT = 2, MOST_TRIES = 16, REFINEMENTS = 2 };

#define STRIDE 1.4        /* between the steps that are tried */
#define OWN_SHARE 0.7     /* of the limit at its own points, which the error of its origin uses too */
#define TWIST_SHARE 0.6   /* likewise */
#define MOST_COARSENESS 3 /* times the first guess */

/* A joint at one frame. */
typedef struct placed {
    sn_affine truth, shown;
    sn_quat drift; /* from the shown axes to the true ones */
    bool repeats;  /* all is as at the frame before */
} placed;

typedef struct fitter {
    sn_arena *arena;
    const sn_clip_source *source;
    const sn_joint_demand *demands;
    sn_fitted_clip clip;
    /* The joint in hand. */
    int joint;
    const sn_joint_demand *demand;
    const sn_trs *locals;
    const placed *above; /* NULL for a root */
    double size_above;
    placed *own;
    bool *repeats; /* its source and its parent are as at the frame before */
    bool moves[SN_RT_SLOTS];
    sn_lanes *targets[SN_RT_SLOTS], *decoded[SN_RT_SLOTS];
    sn_coded_track tracks[SN_RT_SLOTS];
} fitter;

static sn_lanes lanes_of(sn_vec3 v) {
    return sn_q(v.x, v.y, v.z, 0);
}

static sn_vec3 vector_of(sn_lanes lanes) {
    return sn_v3(lanes.x, lanes.y, lanes.z);
}

static bool lanes_equal(sn_lanes a, sn_lanes b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

static sn_lanes slot_of(const sn_trs *local, int slot) {
    return slot == SN_RT_ROTATION ? local->rotation : lanes_of(slot == SN_RT_POSITION ? local->position : local->scale);
}

/* The steps at which rounding in every lane at once would just keep each point within its limit. */
static sn_track_plan first_plan(const sn_clip_source *source, const sn_joint_demand *demands, int joint, int slot) {
    const sn_joint_demand *demand = &demands[joint];
    double size_above = source->parents[joint] == SN_NONE ? 1 : demands[source->parents[joint]].size;
    sn_track_plan plan = {.frame_count = source->frame_count, .kind = slot};
    if (slot == SN_RT_POSITION) {
        plan.step = demand->place_limit * 2 / (sqrt(3) * size_above);
        return plan;
    }
    double swing = INFINITY, twist = INFINITY;
    for (int index = 0; index < demand->points.count; index++) {
        const sn_carried_point *point = &demand->points.items[index];
        double angle =
            point->limit * (index < SN_OWN_POINTS ? OWN_SHARE : 1) / (demand->size * sn_v3_length(point->at));
        if (!(angle < swing)) continue;
        swing = angle;
        plan.twist_axis = sn_v3_unit(point->at);
    }
    for (int index = 0; index < demand->points.count; index++) {
        const sn_carried_point *point = &demand->points.items[index];
        twist = fmin(twist, point->limit / (demand->size * sn_v3_length(sn_v3_reject(point->at, plan.twist_axis))));
    }
    swing = fmin(swing, 0.02);
    plan.step = slot == SN_RT_SCALE ? 0.5 * swing * demand->size / size_above : swing / sqrt(2);
    plan.twist_step = TWIST_SHARE * fmin(twist, 0.04);
    return plan;
}

/* Long segments spend less on keys and codes, and more on residuals. The source's own values show which wins. */
static int64_t bits_at_shift(fitter *f, int shift) {
    int64_t bits = 0;
    for (int joint = 0; joint < f->source->joint_count; joint++)
        for (int slot = 0; slot < SN_RT_SLOTS; slot++) {
            if (!f->demands[joint].moves[slot]) continue;
            for (int frame = 0; frame < f->source->frame_count; frame++)
                f->targets[0][frame] = slot_of(&sn_source_joint(f->source, joint)[frame], slot);
            sn_track_plan plan = first_plan(f->source, f->demands, joint, slot);
            plan.targets = f->targets[0];
            plan.shift = shift;
            sn_code_track(&plan, &f->tracks[0], f->decoded[0]);
            bits += f->tracks[0].bits;
        }
    return bits;
}

static int best_shift(fitter *f) {
    int best = USUAL_SHIFT;
    int64_t least = bits_at_shift(f, best);
    for (int way = 1; way >= -1 && best == USUAL_SHIFT; way -= 2)
        for (int shift = best + way; shift >= LEAST_SHIFT && shift <= SN_RT_MOST_SHIFT; shift += way) {
            int64_t bits = bits_at_shift(f, shift);
            if (bits >= least) break;
            least = bits;
            best = shift;
        }
    return best;
}

static void place_truth(fitter *f) {
    for (int frame = 0; frame < f->source->frame_count; frame++) {
        const sn_trs *local = &f->locals[frame];
        f->repeats[frame] =
            frame > 0 && (!f->above || f->above[frame].repeats) && lanes_equal(local->rotation, local[-1].rotation) &&
            sn_v3_equal(local->position, local[-1].position) && sn_v3_equal(local->scale, local[-1].scale);
        if (f->repeats[frame]) {
            f->own[frame].truth = f->own[frame - 1].truth;
            continue;
        }
        sn_affine inside = sn_affine_from_trs(local);
        f->own[frame].truth = f->above ? sn_affine_mul(&f->above[frame].truth, &inside) : inside;
    }
}

static void hold_still(fitter *f, int slot) {
    sn_lanes value = slot_of(f->locals, slot);
    for (int lane = 0; lane < 4; lane++) {
        volatile float stored = (float)value.at[lane]; /* GCC 12's vectorizer would drop the rounding */
        value.at[lane] = stored;
    }
    for (int frame = 0; frame < f->source->frame_count; frame++)
        f->decoded[slot][frame] = value;
}

static void code_slot(fitter *f, int slot, double coarseness) {
    sn_track_plan plan = first_plan(f->source, f->demands, f->joint, slot);
    plan.targets = f->targets[slot];
    plan.shift = f->clip.shift;
    plan.step *= coarseness;
    plan.twist_step *= coarseness;
    sn_code_track(&plan, &f->tracks[slot], f->decoded[slot]);
}

/* From where the joint is shown to where it belongs. */
static sn_vec3 miss(const fitter *f, int frame, sn_vec3 position) {
    return sn_v3_sub(f->own[frame].truth.origin,
                     f->above ? sn_affine_point(&f->above[frame].shown, position) : position);
}

/* The same, in the parent's space. Under a parent that has shrunk to nearly nothing, no move would help. */
static sn_vec3 miss_inside(const fitter *f, int frame, sn_vec3 position) {
    sn_vec3 missed = miss(f, frame, position);
    if (!f->above) return missed;
    const sn_vec3 *axes = f->above[frame].shown.axes;
    sn_vec3 across[3] = {sn_v3_cross(axes[1], axes[2]), sn_v3_cross(axes[2], axes[0]), sn_v3_cross(axes[0], axes[1])};
    double volume = sn_v3_dot(axes[0], across[0]), size = f->size_above;
    if (!(fabs(volume) > 1e-5 * size * size * size)) return sn_v3(0, 0, 0);
    return sn_v3_scale(sn_v3(sn_v3_dot(across[0], missed), sn_v3_dot(across[1], missed), sn_v3_dot(across[2], missed)),
                       1 / volume);
}

static void fit_position(fitter *f) {
    int frames = f->source->frame_count;
    if (!f->moves[SN_RT_POSITION]) {
        hold_still(f, SN_RT_POSITION);
        for (int frame = 0; f->above && frames > 1 && frame < frames; frame++)
            f->moves[SN_RT_POSITION] |=
                !(sn_v3_length(miss(f, frame, vector_of(f->decoded[SN_RT_POSITION][0]))) <= 0.96 * f->demand->error);
        if (!f->moves[SN_RT_POSITION]) return;
    }
    for (int frame = 0; frame < frames; frame++) {
        sn_vec3 position = f->locals[frame].position, missed = miss_inside(f, frame, position);
        f->targets[SN_RT_POSITION][frame] =
            lanes_of(sn_v3_length(missed) < 1e9 ? sn_v3_add(position, missed) : position);
    }
    code_slot(f, SN_RT_POSITION, 1);
}

/* Aiming turns the joint so as to bring the origins that it carries nearest to their places, by least squares. */
static void set_turn_targets(fitter *f, bool aims) {
    sn_affine yield = sn_affine_inverse(&f->demand->spread);
    aims = aims && !sn_v3_is_zero(f->demand->pull);
    for (int frame = 0; frame < f->source->frame_count; frame++) {
        const sn_trs *local = &f->locals[frame];
        sn_quat target = f->above ? sn_q_mul(f->above[frame].drift, local->rotation) : local->rotation;
        double scale = local->scale.x;
        if (aims && fabs(scale) * f->size_above > 0.1 * f->demand->size &&
            sn_v3_distance(local->scale, sn_v3(scale, scale, scale)) < 0.2 * fabs(scale)) {
            sn_vec3 missed = miss_inside(f, frame, vector_of(f->decoded[SN_RT_POSITION][frame]));
            sn_vec3 torque = sn_v3_cross(f->demand->pull, sn_q_unrotate(target, missed));
            sn_vec3 half_turn = sn_v3_scale(sn_affine_vector(&yield, torque), 0.5 / scale);
            if (sn_v3_length(half_turn) < 0.1)
                target = sn_q_mul(target, sn_q(half_turn.x, half_turn.y, half_turn.z, 1));
        }
        f->targets[SN_RT_ROTATION][frame] = sn_q_unit(target);
        f->targets[SN_RT_SCALE][frame] = lanes_of(local->scale);
    }
}

static bool repeats(const fitter *f, int frame) {
    for (int slot = 0; slot < SN_RT_SLOTS; slot++)
        if (!f->repeats[frame] || !lanes_equal(f->decoded[slot][frame], f->decoded[slot][frame - 1])) return false;
    return true;
}

static sn_affine shown_at(const fitter *f, int frame) {
    sn_affine inside = sn_affine_from_trs(&(sn_trs){vector_of(f->decoded[SN_RT_POSITION][frame]),
                                                    sn_q_unit(f->decoded[SN_RT_ROTATION][frame]),
                                                    vector_of(f->decoded[SN_RT_SCALE][frame])});
    return f->above ? sn_affine_mul(&f->above[frame].shown, &inside) : inside;
}

/* Whether the first `count` points stay within their limits. */
static bool holds(const fitter *f, int count) {
    const sn_carried_point *points = f->demand->points.items;
    for (int frame = 0; frame < f->source->frame_count; frame++) {
        if (repeats(f, frame)) continue;
        sn_affine gap = shown_at(f, frame);
        const sn_affine *truth = &f->own[frame].truth;
        gap.origin = sn_v3_sub(gap.origin, truth->origin);
        for (int axis = 0; axis < 3; axis++)
            gap.axes[axis] = sn_v3_sub(gap.axes[axis], truth->axes[axis]);
        for (int index = 0; index < count; index++) {
            sn_vec3 off = sn_affine_point(&gap, points[index].at);
            if (!(sn_v3_dot(off, off) <= points[index].limit * points[index].limit)) return false;
        }
    }
    return true;
}

static bool holds_at(fitter *f, double coarseness, int point_count) {
    if (f->moves[SN_RT_ROTATION]) code_slot(f, SN_RT_ROTATION, coarseness);
    if (f->moves[SN_RT_SCALE]) code_slot(f, SN_RT_SCALE, coarseness);
    return holds(f, point_count);
}

/* Leaves the tracks at the coarsest steps found to hold, or else at fine ones. */
static bool search_steps(fitter *f, int point_count, int tries) {
    double good = 0, bad = INFINITY, tried = 1;
    for (int refinements = 0;;) {
        *(holds_at(f, tried, point_count) ? &good : &bad) = tried;
        if (good == 0 && --tries == 0) return false;
        if (good * STRIDE > MOST_COARSENESS || (good > 0 && bad < INFINITY && refinements++ == REFINEMENTS)) break;
        tried = good == 0 ? bad / STRIDE : bad == INFINITY ? good * STRIDE : sqrt(good * bad);
    }
    return tried == good || holds_at(f, good, point_count);
}

static void fit_turn_and_scale(fitter *f) {
    if (!f->moves[SN_RT_SCALE]) hold_still(f, SN_RT_SCALE);
    if (!f->moves[SN_RT_ROTATION]) hold_still(f, SN_RT_ROTATION);
    if (!f->moves[SN_RT_ROTATION] && !f->moves[SN_RT_SCALE] &&
        (!f->above || f->source->frame_count == 1 || holds(f, SN_OWN_POINTS)))
        return;
    set_turn_targets(f, true);
    if ((f->moves[SN_RT_ROTATION] || f->moves[SN_RT_SCALE]) && search_steps(f, f->demand->points.count, MOST_TRIES / 2))
        return;
    /* A joint below that is left too far from its place gets a track of positions. */
    f->moves[SN_RT_ROTATION] = true;
    set_turn_targets(f, false);
    if (!search_steps(f, f->demand->points.count, MOST_TRIES / 2)) search_steps(f, SN_OWN_POINTS, MOST_TRIES);
}

static void place_shown(fitter *f) {
    for (int frame = 0; frame < f->source->frame_count; frame++) {
        placed *own = &f->own[frame];
        const sn_trs *local = &f->locals[frame];
        own->repeats = repeats(f, frame);
        own->shown = shown_at(f, frame);
        sn_quat ideal = f->above ? sn_q_mul(f->above[frame].drift, local->rotation) : local->rotation;
        own->drift = sn_q_unit(sn_q_relative(f->decoded[SN_RT_ROTATION][frame], ideal));
        /* A mirror reverses the turns about the other two axes. */
        for (int axis = 0; axis < 3; axis++)
            if ((local->scale.at[(axis + 1) % 3] < 0) != (local->scale.at[(axis + 2) % 3] < 0))
                own->drift.at[axis] *= -1;
    }
}

static void keep_slots(fitter *f) {
    const sn_trs identity = sn_trs_identity();
    for (int slot = 0; slot < SN_RT_SLOTS; slot++) {
        uint32_t number = (uint32_t)(f->joint * SN_RT_SLOTS + slot);
        sn_lanes value = f->decoded[slot][0];
        if (f->moves[slot]) {
            f->tracks[slot].slot = number;
            SN_PUSH(f->arena, f->clip.tracks, f->tracks[slot]);
            f->tracks[slot] = sn_coded_track_new(f->arena, f->source->frame_count, LEAST_SHIFT);
        } else if (!lanes_equal(value, slot_of(&identity, slot))) {
            SN_PUSH(f->arena, f->clip.stills,
                    (sn_rt_still){{(float)value.x, (float)value.y, (float)value.z, (float)value.w}, number});
        }
    }
}

/* A joint's frames are kept until its last child is done. */
typedef struct waiting {
    placed *frames;
    int children;
} waiting;

sn_fitted_clip sn_fit_clip(sn_arena *arena, const sn_clip_source *source, const sn_joint_demand *demands) {
    int frames = source->frame_count;
    fitter f = {arena, source, demands, {frames}, .repeats = SN_ARRAY_UNSET(arena, bool, frames)};
    for (int slot = 0; slot < SN_RT_SLOTS; slot++) {
        f.targets[slot] = SN_ARRAY_UNSET(arena, sn_lanes, frames);
        f.decoded[slot] = SN_ARRAY_UNSET(arena, sn_lanes, frames);
        f.tracks[slot] = sn_coded_track_new(arena, frames, LEAST_SHIFT);
    }
    f.clip.shift = best_shift(&f);
    waiting *joints = SN_ARRAY(arena, waiting, source->joint_count);
    placed **spares = SN_ARRAY(arena, placed *, source->joint_count);
    int spare_count = 0;
    for (f.joint = 0; f.joint < source->joint_count; f.joint++) {
        int parent = source->parents[f.joint];
        f.demand = &demands[f.joint];
        f.locals = sn_source_joint(source, f.joint);
        f.above = parent == SN_NONE ? NULL : joints[parent].frames;
        f.size_above = parent == SN_NONE ? 1 : demands[parent].size;
        f.own = spare_count ? spares[--spare_count] : SN_ARRAY_UNSET(arena, placed, frames);
        joints[f.joint] = (waiting){f.own, f.demand->children};
        for (int slot = 0; slot < SN_RT_SLOTS; slot++)
            f.moves[slot] = f.demand->moves[slot];
        place_truth(&f);
        fit_position(&f);
        fit_turn_and_scale(&f);
        keep_slots(&f);
        if (f.demand->children)
            place_shown(&f);
        else
            spares[spare_count++] = f.own;
        if (parent != SN_NONE && --joints[parent].children == 0) spares[spare_count++] = joints[parent].frames;
    }
    return f.clip;
}
