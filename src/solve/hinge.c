/* The angle between the bones gives the hinge's angle, up to its sign, and the plane of the bones gives the roll. Near
 * straight that plane is mostly noise, but there the roll hardly moves the joint, and so is free to stay calm. */
#include "solve/hinge.h"

#include "base/list.h"
#include "solve/signal.h"

#define USUAL_ROLL (30 * SN_RADIANS)
#define USUAL_RATE (200 * SN_RADIANS)    /* of the roll, in a second */
#define FASTEST_RATE (3600 * SN_RADIANS) /* any faster is a flip, */
#define LARGEST_STEP (60 * SN_RADIANS)   /* and so is more than this in one frame */

enum { MOST_JUDGED = 400 }; /* samples */

sn_bend sn_bend_about(sn_vec3 axis, sn_vec3 upper, sn_vec3 lower, double cosine) {
    upper = sn_v3_unit(upper);
    lower = sn_v3_unit(lower);
    double fixed = sn_v3_dot(upper, axis) * sn_v3_dot(lower, axis);
    double along = sn_v3_dot(upper, lower) - fixed, across = sn_v3_dot(upper, sn_v3_cross(axis, lower));
    double swing = sqrt(along * along + across * across);
    return (sn_bend){sn_atan2(across, along), swing > 0 ? sn_acos(sn_clamp((cosine - fixed) / swing, -1, 1)) : 0};
}

static sn_vec3 lower_bone(const sn_joint_sample *sample) {
    return sn_q_rotate(sample->rotation, sample->lower);
}

static double bend_of(const sn_joint_sample *sample) {
    return sn_v3_angle(sample->upper, lower_bone(sample));
}

/* The hinge's two ways to match one sample: bent forwards, and bent backwards. */
typedef struct ways {
    sn_bend bend;
    sn_quat rotations[2];
    double rolls[2];
    double slack; /* the change of roll that moves the joint by the tolerance */
} ways;

static ways find_ways(sn_hinge hinge, const sn_joint_sample *sample, double tolerance) {
    sn_vec3 along = sn_v3_unit(sample->upper), lower = lower_bone(sample), out = sn_v3_reject(lower, along);
    sn_bend bend =
        sn_bend_about(hinge.axis, along, sn_q_rotate(hinge.zero, sample->lower), sn_v3_dot(along, sn_v3_unit(lower)));
    double height = sn_v3_length(sn_v3_reject(sample->upper, sn_v3_unit(sn_v3_add(sample->upper, lower))));
    ways found = {bend, .slack = 2 * height > tolerance ? 2 * sn_asin(tolerance / (2 * height)) : SN_PI};
    for (int way = 0; way < 2; way++) {
        found.rotations[way] =
            sn_q_mul(sn_q_axis_angle(hinge.axis, bend.straightest + (way ? -bend.spread : bend.spread)), hinge.zero);
        sn_vec3 own = sn_v3_reject(sn_q_rotate(found.rotations[way], sample->lower), along);
        found.rolls[way] = sn_atan2(sn_v3_dot(sn_v3_cross(own, out), along), sn_v3_dot(own, out));
    }
    return found;
}

static double beyond(double value, double slack) {
    return copysign(fmax(fabs(value) - slack, 0), value);
}

/* What a hinge costs one sample: radians of roll in each bone, and how far it falls short of the bend. */
typedef struct strain {
    double upper, lower, shortfall;
} strain;

static strain strain_of(sn_hinge hinge, const sn_joint_sample *sample, double tolerance) {
    ways found = find_ways(hinge, sample, tolerance);
    int way = fabs(found.rolls[1]) < fabs(found.rolls[0]);
    double roll = beyond(found.rolls[way], found.slack);
    sn_quat rotation = sn_q_mul(sn_q_axis_angle(sn_v3_unit(sample->upper), roll), found.rotations[way]);
    double missed = fabs(sn_v3_angle(sample->upper, sn_q_rotate(rotation, sample->lower)) - bend_of(sample));
    return (strain){roll, sn_q_twist_angle(sn_q_relative(rotation, sample->rotation), sn_v3_unit(sample->lower)),
                    missed * sn_v3_length(sample->lower)};
}

static double cost_of(sn_hinge hinge, const sn_hinge_search *search) {
    double squares = 0, shortfall = 0;
    for (int i = 0; i < search->count; i++) {
        strain found = strain_of(hinge, &search->samples[i], search->tolerance);
        squares += found.upper * found.upper + found.lower * found.lower;
        shortfall = fmax(shortfall, found.shortfall);
    }
    return sqrt(squares / search->count) + (shortfall > search->tolerance ? 2 * SN_PI : 0);
}

/* An even spread of the samples, after the straightest and the most bent. */
static sn_hinge_search thinned(sn_arena *arena, sn_hinge_search search) {
    sn_joint_sample *kept = SN_ARRAY_UNSET(arena, sn_joint_sample, MOST_JUDGED + 2);
    double least = INFINITY, most = -1;
    int count = 2, stride = (search.count + MOST_JUDGED - 1) / MOST_JUDGED;
    kept[0] = kept[1] = search.samples[0];
    for (int i = 0; i < search.count; i++) {
        double bend = bend_of(&search.samples[i]);
        if (bend < least) kept[0] = search.samples[i];
        if (bend > most) kept[1] = search.samples[i];
        least = fmin(least, bend);
        most = fmax(most, bend);
        if (i % stride == 0) kept[count++] = search.samples[i];
    }
    search.samples = kept;
    search.count = count;
    return search;
}

/* Exact if the joint is a hinge already, on however skew an axis. */
static sn_hinge hinge_through_extremes(const sn_hinge_search *search) {
    sn_quat straightest = search->samples[0].rotation;
    sn_vec3 turn = sn_q_to_turn(sn_q_mul(search->samples[1].rotation, sn_q_inverse(straightest)));
    bool turns = sn_v3_length(turn) > 1e-9;
    return (sn_hinge){turns ? sn_v3_unit(turn) : sn_v3_perpendicular(search->samples[0].upper), straightest};
}

/* Seen along the upper bone, the tip of the lower one runs along a line. If that may miss the centre, the lower bone
 * sweeps a cone, as a forearm does with its carrying angle. The limb still has to get as straight as it ever does. */
static sn_hinge hinge_through_line(const sn_hinge_search *search, bool may_miss_centre) {
    const sn_joint_sample *straightest = &search->samples[0];
    sn_vec3 along = sn_v3_unit(straightest->upper), x = sn_v3_perpendicular(along), y = sn_v3_cross(along, x);
    sn_vec3 centre = sn_v3(0, 0, 0);
    for (int i = 0; i < search->count && may_miss_centre; i++)
        centre = sn_v3_add_scaled(centre, sn_v3_unit(lower_bone(&search->samples[i])), 1.0 / search->count);
    double mixed = 0, unevenness = 0;
    for (int i = 0; i < search->count; i++) {
        sn_vec3 tip = sn_v3_sub(sn_v3_unit(lower_bone(&search->samples[i])), centre);
        mixed += 2 * sn_v3_dot(tip, x) * sn_v3_dot(tip, y);
        unevenness += sn_pow(sn_v3_dot(tip, x), 2) - sn_pow(sn_v3_dot(tip, y), 2);
    }
    sn_vec3 axis = sn_q_rotate(sn_q_axis_angle(along, sn_atan2(mixed, unevenness) / 2), y);
    double most = sn_sin(fmin(bend_of(straightest), SN_PI / 4)), lift = sn_clamp(sn_v3_dot(centre, axis), -most, most);
    sn_vec3 bone = sn_v3_add_scaled(sn_v3_scale(along, sqrt(1 - lift * lift)), axis, lift);
    sn_hinge hinge = {axis, sn_q_mul(sn_q_between(lower_bone(straightest), bone), straightest->rotation)};

    double sine = 0, cosine = 0;
    for (int i = 0; i < search->count; i++) {
        double roll = strain_of(hinge, &search->samples[i], search->tolerance).lower;
        sine += sn_sin(roll);
        cosine += sn_cos(roll);
    }
    hinge.zero = sn_q_mul(hinge.zero, sn_q_axis_angle(sn_v3_unit(straightest->lower), sn_atan2(sine, cosine)));
    return hinge;
}

/* The same axis of the joint's own, tilted in the parent until the limb can get straight. */
static sn_hinge straightened(sn_hinge hinge, const sn_joint_sample *sample) {
    sn_vec3 lower = sn_q_rotate(hinge.zero, sample->lower);
    sn_quat unbend = sn_q_axis_angle(hinge.axis, sn_bend_about(hinge.axis, sample->upper, lower, 1).straightest);
    sn_quat tilt = sn_q_between(sn_q_rotate(unbend, lower), sample->upper);
    return (sn_hinge){sn_q_rotate(tilt, hinge.axis), sn_q_mul(tilt, hinge.zero)};
}

typedef struct choice {
    sn_hinge hinge;
    double cost;
} choice;

static void consider(choice *best, const sn_hinge_search *search, sn_hinge hinge, double preference) {
    double cost = cost_of(hinge, search);
    /* Nothing is worth an edit of a joint that needs none. */
    cost -= cost < 1e-4 ? SN_PI + preference : preference;
    if (cost < best->cost) *best = (choice){hinge, cost};
}

sn_hinge sn_fit_hinge(sn_arena *arena, const sn_hinge_search *whole) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_hinge_search search = thinned(scratch, *whole);
    choice best = {hinge_through_line(&search, false), INFINITY};
    consider(&best, &search, best.hinge, 0);
    consider(&best, &search, hinge_through_line(&search, true), 0);
    consider(&best, &search, hinge_through_extremes(&search), 0);
    for (int i = 0; i < search.own_count; i++) {
        consider(&best, &search, search.own[i], search.preference);
        consider(&best, &search, straightened(search.own[i], &search.samples[0]), search.preference / 2);
    }
    sn_arena_free(scratch);
    return best.hinge;
}

static double largest_step(double step) {
    return fmin(FASTEST_RATE * step, LARGEST_STEP);
}

/* A change of way takes the joint off its path unless the limb is straight. That is only worth it if the limb nearly
 * is, and would otherwise stay rolled over for long. */
static double cost_of_step(const ways *from, int from_way, const ways *to, int to_way, double step) {
    static const double FLIP = 25, NEARLY_STRAIGHT = 0.08; /* the second is a slack */
    double change =
        fabs(beyond(remainder(to->rolls[to_way] - from->rolls[from_way], 2 * SN_PI), from->slack + to->slack));
    double bend = fmax(NEARLY_STRAIGHT / fmax(to->slack, 1e-6), 1);
    return change / SN_PI + FLIP * bend * bend * fmax(change - largest_step(step), 0);
}

/* The cheapest path through the two ways of each frame: large rolls cost, and so do changes of roll. */
static const unsigned char *choose_ways(sn_arena *arena, const ways *found, int count, double step) {
    unsigned char(*came_from)[2] = sn_alloc(arena, (size_t)count, sizeof *came_from);
    double costs[2] = {0, 0};
    for (int i = 0; i < count; i++) {
        double next[2];
        for (int way = 0; way < 2; way++) {
            double arrivals[2] = {costs[0], costs[1]};
            for (int from = 0; from < 2 && i > 0; from++)
                arrivals[from] += cost_of_step(&found[i - 1], from, &found[i], way, step);
            came_from[i][way] = arrivals[1] < arrivals[0];
            next[way] = arrivals[came_from[i][way]] +
                        step * sn_pow(beyond(found[i].rolls[way], found[i].slack) / (SN_PI / 2), 4);
        }
        costs[0] = next[0];
        costs[1] = next[1];
    }
    unsigned char *chosen = SN_ARRAY_UNSET(arena, unsigned char, count);
    chosen[count - 1] = costs[1] < costs[0];
    for (int i = count - 1; i > 0; i--)
        chosen[i - 1] = came_from[i][chosen[i]];
    return chosen;
}

/* The mean of the tightest bounds from above and below that keep to the rate, so a jump is spread to both sides. */
static void limit_rate(sn_arena *arena, double *values, int count, double most) {
    double *above = SN_COPY(arena, double, values, count), *below = SN_COPY(arena, double, values, count);
    for (int i = 1; i < count; i++) {
        above[i] = fmax(above[i], above[i - 1] - most);
        below[i] = fmin(below[i], below[i - 1] + most);
    }
    for (int i = count - 2; i >= 0; i--) {
        above[i] = fmax(above[i], above[i + 1] - most);
        below[i] = fmin(below[i], below[i + 1] + most);
    }
    for (int i = 0; i < count; i++)
        values[i] = (above[i] + below[i]) / 2;
}

/* The exact rolls, with whole turns counted as they are by a roll that moves only when it must. */
static const double *unwound_rolls(sn_arena *arena, const ways *found, const unsigned char *chosen, int count) {
    double *rolls = SN_ARRAY_UNSET(arena, double, count), lazy = 0;
    for (int i = 0; i < count; i++) {
        rolls[i] = found[i].slack < SN_PI ? lazy + remainder(found[i].rolls[chosen[i]] - lazy, 2 * SN_PI) : lazy;
        lazy += beyond(rolls[i] - lazy, found[i].slack);
    }
    return rolls;
}

static const double *choose_rolls(sn_arena *arena, const ways *found, const unsigned char *chosen, int count,
                                  double step) {
    const double *exact = unwound_rolls(arena, found, chosen, count);
    double *values = SN_ARRAY_UNSET(arena, double, count), *weights = SN_ARRAY_UNSET(arena, double, count);
    double *stiffness = SN_ARRAY_UNSET(arena, double, count);
    for (int i = 0; i < count; i++) {
        double pull = found[i].slack < SN_PI ? 1 / sn_pow(fmax(found[i].slack, 1e-9), 2) : 0;
        weights[i] = pull + 1 / (USUAL_ROLL * USUAL_ROLL);
        values[i] = exact[i] - remainder(exact[i], 2 * SN_PI) * (1 - pull / weights[i]);
        stiffness[i] = 1 / sn_pow(USUAL_RATE * step, 2);
    }
    double *rolls = sn_signal_fit(
        arena, &(sn_signal_wishes){.count = count, .values = values, .weights = weights, .stiffness = stiffness});
    for (int i = 0; i < count; i++)
        if (found[i].slack < SN_PI) rolls[i] += beyond(exact[i] - rolls[i], found[i].slack);
    limit_rate(arena, rolls, count, largest_step(step));
    return rolls;
}

/* Past the limit it falls again, to nothing at a half turn, so that it has no jump there. */
static double limited_roll(double roll, double most) {
    roll = remainder(roll, 2 * SN_PI);
    return fabs(roll) <= most ? roll : copysign(most * (SN_PI - fabs(roll)) / (SN_PI - most), roll);
}

sn_hinge_pose *sn_follow_hinge(sn_arena *arena, sn_hinge hinge, const sn_joint_sample *samples, int count, double step,
                               double tolerance, double most_roll) {
    sn_hinge_pose *poses = SN_ARRAY_UNSET(arena, sn_hinge_pose, count);
    sn_arena *scratch = sn_arena_child(arena);
    ways *found = SN_ARRAY_UNSET(scratch, ways, count);
    for (int i = 0; i < count; i++)
        found[i] = find_ways(hinge, &samples[i], tolerance);
    const unsigned char *chosen = choose_ways(scratch, found, count, step);
    const double *rolls = choose_rolls(scratch, found, chosen, count, step);
    for (int i = 0; i < count; i++) {
        const sn_joint_sample *sample = &samples[i];
        /* Where the roll lags, only the bend that lies in the hinge's plane is kept, so that the curve has no jump. */
        double lag = beyond(remainder(rolls[i] - found[i].rolls[chosen[i]], 2 * SN_PI), found[i].slack);
        double angle = found[i].bend.straightest + (chosen[i] ? -1 : 1) * found[i].bend.spread * sn_cos(lag);
        sn_quat rotation = sn_q_mul(sn_q_axis_angle(hinge.axis, angle), hinge.zero),
                roll = sn_q_axis_angle(sn_v3_unit(sample->upper), limited_roll(rolls[i], most_roll));
        sn_vec3 end = sn_q_rotate(roll, sn_v3_add(sample->upper, sn_q_rotate(rotation, sample->lower)));
        poses[i] =
            (sn_hinge_pose){sn_q_mul(sn_q_between(end, sn_v3_add(sample->upper, lower_bone(sample))), roll), rotation};
    }
    sn_arena_free(scratch);
    return poses;
}
