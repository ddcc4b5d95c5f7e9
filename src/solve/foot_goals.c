/* A character's ankle is the actor's plus an offset. The offset would like to be whatever lets the leg copy the
 * actor's angles, but may only change while the foot moves. Nothing switches on or off, so nothing pops. */
#include "solve/foot_goals.h"

#include "base/list.h"
#include "base/sort.h"
#include "solve/signal.h"

/* Speeds are legs a second, heights legs, and times seconds. */
static const double ANKLE_STILL = 0.14, ANKLE_MOVING = 0.35, BALL_STILL = 0.25, BALL_MOVING = 0.6;
static const double SPEED_WINDOW = 1.0 / 60;              /* either side; it steadies the noise of fast captures */
static const double LEFT_BEHIND = 0.5, KEEPING_UP = 0.8;  /* of the hip's speed: in a gallop no paw is ever still */
static const double FLAT_PITCH = 0.3, STEEP_PITCH = 0.6;  /* sines */
static const double SAME_FLOOR = 0.05, OTHER_LEVEL = 0.1; /* capture drift, or a real step */
static const double LEAST_STANDING = 0.1, AIRBORNE = 0.3;
static const double SWING_SETTLING = 0.08, PLANTED_SETTLING = 30, GROUND_SETTLING = 0.05;
static const double SKIDDING =
    0.15; /* of the way from the one to the other: feet that shuffle must keep up with a turn */

typedef struct foot {
    const sn_foot_sample *samples;
    double *ankle_still, *ball_still; /* 0 to 1, over the step that ends at each frame */
    double *standing;                 /* still and flat */
    double *lagging;                  /* far slower than its hip */
    double *sole;                     /* the height of its lowest point */
} foot;

typedef struct level {
    double height, weight;
} level;

static double planted(const foot *f, int frame) {
    return fmax(f->ankle_still[frame], f->ball_still[frame]);
}

static foot observe(sn_arena *arena, const sn_foot_sample *samples, int count, double step) {
    foot f = {.samples = samples};
    double **arrays[] = {&f.ankle_still, &f.ball_still, &f.standing, &f.lagging, &f.sole};
    for (int i = 0; i < SN_COUNT(arrays); i++)
        *arrays[i] = SN_ARRAY_UNSET(arena, double, count);
    int reach = (int)fmax(round(SPEED_WINDOW / step), 1);
    for (int i = 0; i < count; i++) {
        int first = SN_MAX(i - reach, 0), last = SN_MIN(SN_MAX(i + reach - 1, 1), count - 1);
        double seconds = SN_MAX(last - first, 1) * step;
        double ankle_speed = sn_v3_distance(samples[first].ankle, samples[last].ankle) / seconds;
        double ball_speed = sn_v3_distance(samples[first].ball, samples[last].ball) / seconds;
        double hip_speed = sn_v3_distance(samples[first].hip, samples[last].hip) / seconds;
        f.ankle_still[i] = sn_smoothstep(ANKLE_MOVING, ANKLE_STILL, ankle_speed);
        f.ball_still[i] = sn_smoothstep(BALL_MOVING, BALL_STILL, ball_speed);
        f.lagging[i] =
            hip_speed > 0 ? sn_smoothstep(KEEPING_UP, LEFT_BEHIND, fmin(ankle_speed, ball_speed) / hip_speed) : 0;
        f.standing[i] = planted(&f, i) * sn_smoothstep(STEEP_PITCH, FLAT_PITCH,
                                                       fabs(sn_v3_direction(samples[i].heel, samples[i].ball).y));
        f.sole[i] = fmin(samples[i].heel.y, samples[i].ball.y);
    }
    return f;
}

static int by_height(const void *a, const void *b) {
    double first = ((const level *)a)->height, second = ((const level *)b)->height;
    return (first > second) - (first < second);
}

static double weight_below(const level *levels, int count, double height) {
    double sum = 0;
    for (int i = 0; i < count && levels[i].height <= height; i++)
        sum += levels[i].weight;
    return sum;
}

static double height_at_weight(const level *levels, int count, double weight) {
    int i = 0;
    for (double sum = levels[0].weight; i + 1 < count && sum < weight; sum += levels[i].weight)
        i++;
    return levels[i].height;
}

/* The floor is the middle of the lowest level that the feet stand on. A cycle on the spot never stands, so there it
 * is where the feet get down to; a clip that stays high in the air keeps the floor that its file has. */
static double find_floor(sn_arena *arena, const foot *feet, int foot_count, int first, int count, double step) {
    static const double OUTLIERS = 0.03, LOW_SHARE = 0.1;
    int total = foot_count * count;
    level *levels = SN_ARRAY_UNSET(arena, level, total);
    for (int i = 0; i < total; i++)
        levels[i] = (level){feet[i % foot_count].sole[first + i / foot_count],
                            feet[i % foot_count].standing[first + i / foot_count] * step};
    sn_sort(levels, (size_t)total, sizeof *levels, by_height);

    double standing = weight_below(levels, total, INFINITY), low = levels[(int)(LOW_SHARE * total)].height;
    if (standing < LEAST_STANDING) return low > AIRBORNE ? 0 : low;
    double lowest = height_at_weight(levels, total, OUTLIERS * standing);
    return height_at_weight(levels, total, weight_below(levels, total, lowest + OTHER_LEVEL) / 2);
}

/* The height of the ground under a foot, over the floor: known while it stands, and bridged in between. */
static double *find_ground(sn_arena *arena, const foot *f, int count, double step, double floor) {
    static const double FLOOR_WEIGHT = 0.002;
    double *values = SN_ARRAY_UNSET(arena, double, count), *weights = SN_ARRAY_UNSET(arena, double, count);
    double *stiffness = SN_ARRAY_UNSET(arena, double, count);
    for (int i = 0; i < count; i++) {
        weights[i] = f->standing[i] + FLOOR_WEIGHT;
        values[i] = (f->sole[i] - floor) * f->standing[i] / weights[i];
        stiffness[i] = (GROUND_SETTLING / step) * (GROUND_SETTLING / step);
    }
    return sn_signal_fit(
        arena, &(sn_signal_wishes){.count = count, .values = values, .weights = weights, .stiffness = stiffness});
}

/* How the offset must change for the character's ball to stay where the actor's does, as the heel lifts. */
static sn_vec3 pivot_step(const sn_foot_sample *before, const sn_foot_sample *now) {
    sn_vec3 actor = sn_v3_sub(sn_v3_sub(now->ball, now->ankle), sn_v3_sub(before->ball, before->ankle));
    return sn_v3_sub(actor, sn_v3_sub(now->to_ball, before->to_ball));
}

/* Moves the goals, which hold the wished-for ankles, as little as it takes to keep a planted foot in place. A foot
 * that skids along the ground is held sideways too, loosely, so that it skids about as far as the actor's. */
static void hold_while_planted(sn_arena *arena, const foot *f, int count, double step, sn_foot_goal *goals) {
    double *stiffness = SN_ARRAY_UNSET(arena, double, count), *values = SN_ARRAY_UNSET(arena, double, count),
           *steps = SN_ARRAY(arena, double, count);
    double range = sn_log(PLANTED_SETTLING / SWING_SETTLING);
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < count; i++) {
            double hold = axis == 1 ? planted(f, i) : goals[i].support;
            double frames = SWING_SETTLING / step * sn_exp(range * fmax(planted(f, i), SKIDDING * hold));
            stiffness[i] = frames * frames;
            values[i] = goals[i].ankle.at[axis] - f->samples[i].ankle.at[axis];
            if (i == 0) continue;
            double moving = sn_lerp(values[i] - values[i - 1], pivot_step(&f->samples[i - 1], &f->samples[i]).at[axis],
                                    axis == 1 ? f->ball_still[i] : hold);
            steps[i] = moving * (1 - f->ankle_still[i]);
        }
        const double *offsets = sn_signal_fit(
            arena, &(sn_signal_wishes){.count = count, .values = values, .steps = steps, .stiffness = stiffness});
        for (int i = 0; i < count; i++)
            goals[i].ankle.at[axis] = f->samples[i].ankle.at[axis] + offsets[i];
    }
}

static void place_foot(sn_arena *arena, const foot *f, int count, double step, double floor, sn_foot_goal *goals) {
    double *ground = find_ground(arena, f, count, step, floor);
    for (int i = 0; i < count; i++) {
        const sn_foot_sample *sample = &f->samples[i];
        double drift = ground[i] * sn_smoothstep(OTHER_LEVEL, SAME_FLOOR, fabs(ground[i]));
        ground[i] -= drift;
        double sole = fmax(f->sole[i] - floor - drift, fmin(ground[i], 0));
        goals[i].ankle = sample->free_ankle;
        goals[i].ankle.y = sole - fmin(sample->to_heel.y, sample->to_ball.y);
        goals[i].support = fmax(fmax(planted(f, i), f->lagging[i]), sn_smoothstep(SAME_FLOOR, 0, sole - ground[i]));
    }
    hold_while_planted(arena, f, count, step, goals);
    for (int i = 0; i < count; i++)
        goals[i].clearance = fmax(goals[i].ankle.y + f->samples[i].to_ball.y - ground[i], 0);
}

double sn_find_foot_goals(sn_arena *arena, const sn_foot_sample *const *samples, int foot_count, int count, int margin,
                          double step, sn_foot_goal *const *goals) {
    sn_arena *scratch = sn_arena_child(arena);
    foot *feet = SN_ARRAY_UNSET(scratch, foot, foot_count);
    for (int i = 0; i < foot_count; i++)
        feet[i] = observe(scratch, samples[i], count, step);
    double floor = find_floor(scratch, feet, foot_count, margin, count - 2 * margin, step);
    for (int i = 0; i < foot_count; i++)
        place_foot(scratch, &feet[i], count, step, floor, goals[i]);
    sn_arena_free(scratch);
    return floor;
}
