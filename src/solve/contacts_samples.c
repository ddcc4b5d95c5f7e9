#include "solve/contacts_samples.h"

/* Lengths are in legs, and times in seconds. */
#define SAMPLE_RATE 60.0      /* a speed then spans 33 ms: short beside a landing, long beside a marker's jitter */
#define STRAY_DISTANCE 0.03   /* a first frame is a stray pose if it lies this far from the second, */
#define STRAY_RATIO 4.0       /* and this many times as far as the second from the third */
#define STRAY_SMEAR 0.04      /* filtering spreads such a pose over the frames within this time */
#define FROZEN_GAP 1e-6       /* between frames that only repeat a pose */
#define LOOP_GAP 0.01         /* between the first and last pose of a loop */
#define LOOP_SEAM 1.25        /* frames of motion between them, in a loop that does not repeat its first pose */
#define LOOP_JOLT 5.0         /* the most by which the hip is faster on one side of it */
#define LOOP_MARGIN 0.5       /* holds the swing before a step at the start, and the stance after one at the end */
#define ON_THE_SPOT_RANGE 0.3 /* a body that strays no further goes nowhere */
#define FLOOR_BAND 0.05       /* above the lowest point of such a motion, in which a sole may be riding on the ground */
#define BACKWARD_SLIP 2.0     /* times the ground's speed: keyed feet often sweep back faster than it for a while */
#define DWELLING_SPEED 0.1    /* of the fastest sole's */
#define LEAST_DWELLING 0.25   /* of the time; a pendulum spends a quarter of that so slow */
#define SLOWEST_GROUND 0.6    /* the speed of a slow walk */
#define OFF_THE_FLOOR 0.15

enum { GROUND_BLOCK = 15, GROUND_REACH = 30 }; /* samples that share a ground velocity, and those to each side */

static sn_vec3 travel(const sn_vec3 *path, int from, int to) {
    return sn_v3_sub(path[to], path[from]);
}

/* The furthest that any sole moves between two frames, apart from `shift`. */
static double pose_gap(const sn_leg_paths *paths, int from, int to, sn_vec3 shift) {
    double gap = 0;
    for (int leg = 0; leg < paths->leg_count; leg++)
        for (int point = 0; point < SN_SOLE_POINT_COUNT; point++)
            gap = fmax(gap, sn_v3_distance(travel(paths->legs[leg].sole[point], from, to), shift));
    return gap;
}

/* Some libraries put a T-pose in front of each capture. */
static int first_true_frame(const sn_leg_paths *paths) {
    sn_vec3 none = sn_v3(0, 0, 0);
    int after_stray = 1 + (int)(STRAY_SMEAR * paths->fps);
    bool has_stray = after_stray + 1 < paths->frame_count &&
                     pose_gap(paths, 0, 1, none) > fmax(STRAY_DISTANCE, STRAY_RATIO * pose_gap(paths, 1, 2, none));
    return has_stray ? after_stray : 0;
}

/* Whether the hip and the soles go out of one frame as they come into another, or as they cross the gap between. */
static bool flows_into(const sn_leg_paths *paths, int last, int first) {
    const sn_vec3 *hip = paths->legs[0].hip;
    double out = sn_v3_length(travel(hip, last - 1, last)), in = sn_v3_length(travel(hip, first, first + 1));
    if (fmax(out, in) * paths->fps > SLOWEST_GROUND && fmax(out, in) > LOOP_JOLT * fmin(out, in)) return false;
    double agreement = 0;
    for (int leg = 0; leg < paths->leg_count; leg++)
        for (int point = 0; point < SN_SOLE_POINT_COUNT; point++) {
            const sn_vec3 *path = paths->legs[leg].sole[point];
            sn_vec3 before = travel(path, last - 1, last), after = travel(path, first, first + 1);
            sn_vec3 across = sn_v3_sub(travel(path, last, first), travel(hip, last, first));
            agreement += sn_v3_dot(before, after) + sn_v3_dot(across, sn_v3_add(before, after));
        }
    return agreement > 0;
}

static double gap_under_hips(const sn_leg_paths *paths, int from, int to) {
    return pose_gap(paths, from, to, travel(paths->legs[0].hip, from, to));
}

static int last_moving_frame(const sn_leg_paths *paths, int first) {
    int last = paths->frame_count - 1;
    while (last > first + 1 && pose_gap(paths, last - 1, last, sn_v3(0, 0, 0)) < FROZEN_GAP)
        last--;
    return last;
}

/* A take that outlasts its keys freezes in mid-stride, unlike a character that comes to a stand. */
static int last_true_frame(const sn_leg_paths *paths, int first) {
    int last = last_moving_frame(paths, first);
    sn_vec3 step = travel(paths->legs[0].hip, last - 1, last);
    return sn_hypot(step.x, step.z) * paths->fps > SLOWEST_GROUND ? last : paths->frame_count - 1;
}

/* The frame at which a loop comes back to its first pose, or SN_NONE. */
static int loop_end(const sn_leg_paths *paths, int first) {
    int final = paths->frame_count - 1, last = last_moving_frame(paths, first);
    double one_frame = fmax(gap_under_hips(paths, last - 1, last), gap_under_hips(paths, first, first + 1));
    if (flows_into(paths, last, first) && gap_under_hips(paths, first, last) < LOOP_SEAM * one_frame) return last;
    return gap_under_hips(paths, first, final) < LOOP_GAP ? final : SN_NONE;
}

typedef struct timeline {
    int first, last;       /* frames */
    int intervals;         /* between the samples from the first frame to the last */
    int margin;            /* samples before and after those */
    bool lacks_last_frame; /* a loop that stops a frame short of its first pose: `last` is then the missing one */
    sn_vec3 lap;           /* how far such a loop travels */
} timeline;

static sn_vec3 frame_of(const sn_vec3 *path, const timeline *line, int frame) {
    return line->lacks_last_frame && frame == line->last ? sn_v3_add(path[line->first], line->lap) : path[frame];
}

static void close_loop(const sn_leg_paths *paths, timeline *line) {
    double seam = gap_under_hips(paths, line->first, line->last);
    if (seam < LOOP_GAP || seam < gap_under_hips(paths, line->last - 1, line->last) / 2) return;
    int frames = line->last - line->first;
    sn_vec3 moved = travel(paths->legs[0].hip, line->first, line->last);
    line->lap = sn_v3_scale(moved, sn_v3_length(moved) > ON_THE_SPOT_RANGE ? (frames + 1.0) / frames : 0);
    line->lacks_last_frame = true;
    line->last++;
}

/* Where a sample lies among the frames. Outside them the path repeats, each lap starting where the last one ended. */
typedef struct moment {
    int before; /* a frame */
    double share, laps;
} moment;

static moment moment_of(const timeline *line, int sample) {
    double laps = (double)(sample - line->margin) / line->intervals, whole_laps = floor(laps);
    double frame = sn_lerp(line->first, line->last, laps - whole_laps);
    int before = SN_MIN((int)frame, line->last - 1);
    return (moment){before, frame - before, whole_laps};
}

static inline sn_vec3 position_at(const sn_vec3 *path, const timeline *line, moment at) {
    sn_vec3 position = sn_v3_lerp(path[at.before], frame_of(path, line, at.before + 1), at.share);
    if (at.laps == 0) return position;
    return sn_v3_add_scaled(position, sn_v3_sub(frame_of(path, line, line->last), path[line->first]), at.laps);
}

static void set_velocity(sn_point_sample *point, const sn_point_sample *before, const sn_point_sample *after,
                         double seconds) {
    point->velocity = sn_v3_scale(sn_v3_sub(after->position, before->position), 1 / seconds);
}

static sn_leg_sample *sample_leg(sn_arena *arena, const sn_leg_path *path, const timeline *line,
                                 const sn_leg_samples *samples) {
    sn_leg_sample *leg = SN_ARRAY_UNSET(arena, sn_leg_sample, samples->count);
    for (int i = 0; i < samples->count; i++) {
        moment at = moment_of(line, i);
        leg[i].hip.position = position_at(path->hip, line, at);
        for (int point = 0; point < SN_SOLE_POINT_COUNT; point++)
            leg[i].sole[point].position = position_at(path->sole[point], line, at);
    }
    for (int i = 0; i < samples->count; i++) {
        int before = SN_MAX(i - 1, 0), after = SN_MIN(i + 1, samples->count - 1);
        double seconds = (after - before) * samples->interval;
        set_velocity(&leg[i].hip, &leg[before].hip, &leg[after].hip, seconds);
        for (int point = 0; point < SN_SOLE_POINT_COUNT; point++)
            set_velocity(&leg[i].sole[point], &leg[before].sole[point], &leg[after].sole[point], seconds);
    }
    return leg;
}

static const sn_point_sample *lowest_point(const sn_leg_samples *samples, int sample) {
    const sn_point_sample *lowest = &samples->legs[0][sample].sole[0];
    for (int leg = 0; leg < samples->leg_count; leg++)
        for (int point = 0; point < SN_SOLE_POINT_COUNT; point++)
            if (samples->legs[leg][sample].sole[point].position.y < lowest->position.y)
                lowest = &samples->legs[leg][sample].sole[point];
    return lowest;
}

/* Hoare's selection: it parts the values as quicksort does, but goes on only into the part that holds the middle. */
static double median(double *values, int count) {
    int middle = count / 2;
    for (int low = 0, high = count - 1; low < high;) {
        double pivot = values[middle];
        int up = low, down = high;
        while (up <= down) {
            while (values[up] < pivot)
                up++;
            while (pivot < values[down])
                down--;
            if (up > down) break;
            double moved = values[up];
            values[up++] = values[down];
            values[down--] = moved;
        }
        if (down < middle) low = up;
        if (middle < up) high = down;
    }
    return values[middle];
}

/* The mean of the hips leaves out the twist of the pelvis. */
static bool stays_on_the_spot(const sn_leg_samples *samples, int first, int last) {
    for (int i = first; i <= last; i++) {
        sn_vec3 sum = sn_v3(0, 0, 0);
        for (int leg = 0; leg < samples->leg_count; leg++)
            sum = sn_v3_add(sum, sn_v3_sub(samples->legs[leg][i].hip.position, samples->legs[leg][first].hip.position));
        sum.y = 0;
        if (sn_v3_length(sum) > ON_THE_SPOT_RANGE * samples->leg_count) return false;
    }
    return true;
}

/* Under a body that goes nowhere, the ground moves as the lowest sole mostly does: a treadmill, or not at all. */
static sn_vec3 ground_velocity(const sn_leg_samples *samples, int block_start) {
    int first = SN_MAX(block_start - GROUND_REACH, 0);
    int last = SN_MIN(block_start + GROUND_BLOCK + GROUND_REACH, samples->count) - 1;
    if (!stays_on_the_spot(samples, first, last)) return sn_v3(0, 0, 0);

    double floor_height = INFINITY;
    for (int i = first; i <= last; i++)
        floor_height = fmin(floor_height, lowest_point(samples, i)->position.y);
    double x[GROUND_BLOCK + 2 * GROUND_REACH], z[SN_COUNT(x)];
    int count = 0;
    for (int i = first; i <= last; i++) {
        const sn_point_sample *lowest = lowest_point(samples, i);
        if (lowest->position.y > floor_height + FLOOR_BAND) continue;
        x[count] = lowest->velocity.x;
        z[count++] = lowest->velocity.z;
    }
    return count > 0 ? sn_v3(median(x, count), 0, median(z, count)) : sn_v3(0, 0, 0);
}

/* `backwards` is the direction of the ground's velocity. */
static void put_on_ground(sn_point_sample *point, const sn_point_sample *ground, sn_vec3 backwards, double most_slip) {
    point->position = sn_v3_sub(point->position, ground->position);
    point->velocity = sn_v3_sub(point->velocity, ground->velocity);
    double slip = sn_clamp(sn_v3_dot(point->velocity, backwards), 0, most_slip);
    point->velocity = sn_v3_add_scaled(point->velocity, backwards, -slip);
}

static void see_from_ground(sn_arena *arena, sn_leg_samples *samples) {
    sn_vec3 *velocities = SN_ARRAY_UNSET(arena, sn_vec3, samples->count / GROUND_BLOCK + 1);
    for (int i = 0; i < samples->count; i += GROUND_BLOCK)
        velocities[i / GROUND_BLOCK] = ground_velocity(samples, i);
    sn_point_sample ground = {0};
    for (int i = 0; i < samples->count; i++) {
        ground.velocity = velocities[i / GROUND_BLOCK];
        samples->ground_velocity = sn_v3_add_scaled(samples->ground_velocity, ground.velocity, 1.0 / samples->count);
        ground.position = sn_v3_add_scaled(ground.position, ground.velocity, samples->interval);
        sn_vec3 backwards = sn_v3_unit(ground.velocity);
        double most_slip = BACKWARD_SLIP * sn_v3_length(ground.velocity);
        for (int leg = 0; leg < samples->leg_count; leg++) {
            put_on_ground(&samples->legs[leg][i].hip, &ground, backwards, most_slip);
            for (int point = 0; point < SN_SOLE_POINT_COUNT; point++)
                put_on_ground(&samples->legs[leg][i].sole[point], &ground, backwards, most_slip);
        }
    }
}

static double sole_speed(const sn_leg_sample *leg) {
    return fmin(sn_v3_length(leg->sole[SN_HEEL].velocity), sn_v3_length(leg->sole[SN_BALL].velocity));
}

/* A foot on the ground stays still. One that swings to and fro is still only in passing. */
static bool some_foot_dwells(const sn_leg_samples *samples) {
    double fastest = 0;
    for (int leg = 0; leg < samples->leg_count; leg++)
        for (int i = 0; i < samples->count; i++)
            fastest = fmax(fastest, sole_speed(&samples->legs[leg][i]));
    for (int leg = 0; leg < samples->leg_count; leg++) {
        int still = 0;
        for (int i = 0; i < samples->count; i++)
            still += sole_speed(&samples->legs[leg][i]) < DWELLING_SPEED * fastest;
        if (still >= LEAST_DWELLING * samples->count) return true;
    }
    return false;
}

bool sn_runs_on_belt(const sn_leg_samples *samples) {
    return samples->goes_nowhere && sn_v3_length(samples->ground_velocity) >= SLOWEST_GROUND;
}

bool sn_legs_dangle(const sn_leg_samples *samples) {
    if (!samples->goes_nowhere || some_foot_dwells(samples)) return false;
    double lowest = INFINITY;
    for (int i = 0; i < samples->count; i++)
        lowest = fmin(lowest, lowest_point(samples, i)->position.y);
    return !sn_runs_on_belt(samples) || lowest > OFF_THE_FLOOR;
}

sn_leg_samples sn_sample_legs(sn_arena *arena, const sn_leg_paths *paths) {
    int first = first_true_frame(paths), end = loop_end(paths, first);
    timeline line = {.first = first, .last = end == SN_NONE ? last_true_frame(paths, first) : end};
    if (end != SN_NONE) close_loop(paths, &line);
    double duration = (line.last - line.first) / paths->fps;
    line.intervals = (int)fmax(round(duration * SAMPLE_RATE), 1);
    line.margin = end == SN_NONE ? 0 : (int)(LOOP_MARGIN * SAMPLE_RATE);

    sn_leg_samples samples = {.leg_count = paths->leg_count, .count = line.intervals + 1 + 2 * line.margin};
    samples.is_loop = end != SN_NONE;
    samples.interval = duration / line.intervals;
    samples.start = line.first / paths->fps - line.margin * samples.interval;
    samples.end = line.last / paths->fps;
    samples.legs = SN_ARRAY(arena, sn_leg_sample *, paths->leg_count);
    for (int leg = 0; leg < paths->leg_count; leg++)
        samples.legs[leg] = sample_leg(arena, &paths->legs[leg], &line, &samples);
    samples.goes_nowhere = stays_on_the_spot(&samples, 0, samples.count - 1);
    see_from_ground(arena, &samples);
    return samples;
}
