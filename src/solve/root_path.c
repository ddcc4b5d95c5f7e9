#include "solve/root_path.h"

#include "base/list.h"
#include "solve/signal.h"

/* Seconds. A mean over one stride cancels its sway, and these two cover a walk and a run. */
static const double WALKING_STRIDE = 1.05, RUNNING_STRIDE = 0.7;
static const double SURGE = 0.4;                         /* the same, for the changes of speed within a step */
static const double DRIFTING = 0.02, TRAVELLING = 0.15;  /* legs a second */
static const double MOST_SWAY = 0.3, ON_THE_SPOT = 0.15; /* legs */
static const double MOST_SWING = 35 * SN_RADIANS, SAME_HEADING = 6 * SN_RADIANS;

/* x and z are a place on the ground, and y is the heading, so that one filter serves both. */
typedef struct track {
    sn_vec3 *at;
    int count;
} track;

/* A body that is upside down has no heading, so through a flip it is bridged. */
static const double *find_headings(sn_arena *arena, const sn_pelvis_path *pelvis) {
    static const double CLEAR = 0.25, FAINT = 1e-6, BRIDGING = 1e-3;
    int count = pelvis->count;
    double *values = SN_ARRAY_UNSET(arena, double, count), *weights = SN_ARRAY_UNSET(arena, double, count);
    double *stiffness = SN_ARRAY_UNSET(arena, double, count), last = 0;
    for (int i = 0; i < count; i++) {
        sn_quat turn = pelvis->turns[i];
        bool is_clear = turn.y * turn.y + turn.w * turn.w > CLEAR;
        if (is_clear) last += remainder(2 * sn_atan2(turn.y, turn.w) - last, 2 * SN_PI);
        values[i] = last;
        weights[i] = is_clear ? 1 / FAINT : FAINT * FAINT;
        stiffness[i] = BRIDGING;
    }
    return sn_signal_fit(
        arena, &(sn_signal_wishes){.count = count, .values = values, .weights = weights, .stiffness = stiffness});
}

static sn_vec3 on_ground(sn_vec3 point) {
    return sn_v3(point.x, 0, point.z);
}

/* `point` moved as it takes to bring `from` to `to`. */
static sn_vec3 carried(sn_vec3 point, sn_vec3 from, sn_vec3 to) {
    return sn_v3_add(to, sn_q_rotate(sn_q_axis_angle(sn_v3(0, 1, 0), to.y - from.y), sn_v3_sub(point, from)));
}

/* Whether the last frame leads into the first. A move may merely end in the pose that it began with. */
static bool runs_on(const sn_pelvis_path *pelvis, const sn_vec3 *first, const sn_vec3 *last) {
    static const double SAME_SPEED = 0.3, SAME_COURSE = 0.4; /* legs a second, and a share of the speed */
    if (!pelvis->is_loop || last == first) return false;
    sn_vec3 leaving = on_ground(sn_v3_sub(*last, last[-1])),
            entering = on_ground(sn_v3_sub(carried(first[1], *first, *last), *last));
    return sn_v3_distance(leaving, entering) < SAME_SPEED * pelvis->step + SAME_COURSE * sn_v3_length(leaving);
}

/* A loop goes on with further laps. Other motion is turned over about its ends, which a mean then leaves in place. */
static track extended(sn_arena *arena, const sn_pelvis_path *pelvis, int margin) {
    int lap = pelvis->count - 1;
    track out = {SN_ARRAY_UNSET(arena, sn_vec3, pelvis->count + 2 * margin), pelvis->count + 2 * margin};
    sn_vec3 *first = out.at + margin, *last = first + lap;
    const double *headings = find_headings(arena, pelvis);
    for (int i = 0; i <= lap; i++)
        first[i] = sn_v3(pelvis->positions[i].x / pelvis->leg_length, headings[i],
                         pelvis->positions[i].z / pelvis->leg_length);
    bool has_laps = runs_on(pelvis, first, last);
    for (int i = 1; i <= margin; i++) {
        if (lap == 0) {
            first[-i] = last[i] = *first;
        } else if (has_laps) {
            first[-i] = carried(last[-i], *last, *first);
            last[i] = carried(first[i], *first, *last);
        } else {
            first[-i] = sn_v3_lerp(first[i], *first, 2);
            last[i] = sn_v3_lerp(last[-i], *last, 2);
        }
    }
    return out;
}

/* The radius at each end is left as it is. */
static track running_mean(sn_arena *arena, track in, int radius) {
    track out = {SN_COPY(arena, sn_vec3, in.at, in.count), in.count};
    sn_vec3 sum = sn_v3(0, 0, 0);
    for (int i = 0; i < in.count; i++) {
        sum = sn_v3_add(sum, in.at[i]);
        if (i < 2 * radius) continue;
        out.at[i - radius] = sn_v3_scale(sum, 1.0 / (2 * radius + 1));
        sum = sn_v3_sub(sum, in.at[i - 2 * radius]);
    }
    return out;
}

/* Leaves a small value nearly as it is, and never passes the limit. */
static double eased_limit(double value, double limit) {
    return value / sqrt(sqrt(1 + sn_pow(value / limit, 4)));
}

static void hold_if_on_the_spot(sn_root *roots, const sn_pelvis_path *pelvis) {
    int count = pelvis->count;
    sn_root mean = {0};
    for (int i = 0; i < count; i++) {
        mean.position = sn_v3_add_scaled(mean.position, roots[i].position, 1.0 / count);
        mean.heading += roots[i].heading / count;
    }
    double furthest = 0, variance = 0;
    for (int i = 0; i < count; i++) {
        furthest = fmax(furthest, sn_v3_distance(roots[i].position, mean.position));
        variance += sn_pow(roots[i].heading - mean.heading, 2) / count;
    }
    /* What a loop gains in a lap adds up, however little it is. */
    static const double NO_GAIN = 0.01;
    bool gains = sn_v3_distance(roots[0].position, roots[count - 1].position) > NO_GAIN * pelvis->leg_length ||
                 fabs(roots[0].heading - roots[count - 1].heading) > NO_GAIN;
    if (furthest > ON_THE_SPOT * pelvis->leg_length || (pelvis->is_loop && gains)) return;
    for (int i = 0; i < count; i++) {
        roots[i].position = mean.position;
        if (sqrt(variance) < SAME_HEADING) roots[i].heading = mean.heading;
    }
}

static int radius_of(double seconds, const sn_pelvis_path *pelvis) {
    static const double MOST_SAMPLES = 1000;
    return (int)fmin(seconds / pelvis->step / 2, MOST_SAMPLES);
}

sn_root *sn_find_root_path(sn_arena *arena, const sn_pelvis_path *pelvis) {
    sn_root *roots = SN_ARRAY_UNSET(arena, sn_root, pelvis->count);
    sn_arena *scratch = sn_arena_child(arena);
    int walk = radius_of(WALKING_STRIDE, pelvis), run = radius_of(RUNNING_STRIDE, pelvis);
    int margin = 2 * (walk + run) + 1;
    track raw = extended(scratch, pelvis, margin), steady = running_mean(scratch, raw, radius_of(SURGE, pelvis));
    track once = running_mean(scratch, running_mean(scratch, raw, walk), run);
    track twice = running_mean(scratch, running_mean(scratch, once, walk), run);
    for (int frame = 0, i = margin; frame < pelvis->count; frame++, i++) {
        /* A mean cuts corners, and the second shows by how much. */
        sn_vec3 place = on_ground(sn_v3_lerp(twice.at[i], once.at[i], 2));
        /* Along the way it would also set off early and stop late, so there the root keeps up with the body. */
        sn_vec3 velocity = sn_v3_scale(on_ground(sn_v3_sub(once.at[i + 1], once.at[i - 1])), 0.5 / pelvis->step);
        sn_vec3 along = sn_v3_unit(velocity);
        double lag = sn_v3_dot(sn_v3_sub(steady.at[i], place), along);
        place = sn_v3_add_scaled(place, along, lag * sn_smoothstep(DRIFTING, TRAVELLING, sn_v3_length(velocity)));
        sn_vec3 under = on_ground(raw.at[i]);
        place = sn_v3_add_scaled(under, sn_v3_direction(under, place),
                                 eased_limit(sn_v3_distance(under, place), MOST_SWAY));
        roots[frame] = (sn_root){.position = sn_v3_scale(place, pelvis->leg_length),
                                 .heading = raw.at[i].y + eased_limit(once.at[i].y - raw.at[i].y, MOST_SWING)};
    }
    sn_arena_free(scratch);
    hold_if_on_the_spot(roots, pelvis);
    return roots;
}
