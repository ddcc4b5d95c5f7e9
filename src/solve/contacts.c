/* A foot lands when its heel or ball stops travelling with the body and has no further to fall. Both tests look only
 * at the moments around, so nothing depends on where the floor is. */
#include "solve/contacts.h"

#include "solve/contacts_samples.h"

/* Lengths are in legs, and times in seconds. */
#define STILL_SPEED 0.2            /* under a body at rest, a slower sole is still */
#define LEAST_SHARE 0.35           /* of the hip's speed, which a landing sole may have besides, */
#define SHARE_FOR_PACE 0.06        /* with this much more for each leg a second, */
#define MOST_SHARE 0.7             /* up to this */
#define WOBBLE_SPEED 0.15          /* more again, once it is down */
#define LIFTING_SPEED 1.5          /* no sole that touches the ground is faster at the end of its stay */
#define GIVE 0.007                 /* shoe and flesh let a sole sink this far after it touches, */
#define GIVE_TIME 0.04             /* and further by the time that they take to stop it */
#define HIGHEST_FOOTHOLD 0.12      /* above the other feet: less than a stair */
#define HIGHEST_OVER_BELT 0.3      /* more than a stair */
#define STEEPEST_SLOPE 0.4         /* rise over run */
#define LOWEST_HIP 0.25            /* of its standing height, over a foot that bears it */
#define LONG_STRIDE 0.25           /* about the length of a foot */
#define SHORT_STRIDE 0.08          /* a third of a foot's length */
#define LEAST_CLEARANCE 0.01       /* a foot that stays lower slides */
#define CLEARANCE_ON_THE_SPOT 0.05 /* more than a captured foot wobbles */
#define LEAST_SWING_TIME 0.1       /* anything quicker is a glitch */

enum { FALL_SAMPLES = 15 }; /* a quarter of a second */

/* A time in which a foot is at rest, on the ground or not. */
typedef struct rest {
    int first, last; /* samples */
    sn_contact times;
} rest;

typedef struct foot {
    const sn_leg_samples *all;
    const sn_leg_sample *samples, *twin; /* that may be NULL */
    double standing_height;
} foot;

static double height(const foot *f, int sample, int point) {
    return f->samples[sample].sole[point].position.y;
}

/* A planted foot has none of the hip's speed, and a swinging one at least all of it. A walker's foot slows down before
 * it touches, and a runner's skids in. */
static double landing_speed(const sn_leg_sample *leg) {
    double pace = sn_v3_length(leg->hip.velocity);
    return STILL_SPEED + pace * fmin(LEAST_SHARE + SHARE_FOR_PACE * pace, MOST_SHARE);
}

/* These are ratios: a test is met below 1. */
static double speed_ratio(const foot *f, int sample, int point, double allowance) {
    const sn_leg_sample *leg = &f->samples[sample];
    return sn_v3_length(leg->sole[point].velocity) / (landing_speed(leg) + allowance);
}

static double fall_ratio(const foot *f, int sample, int point) {
    double lowest = height(f, sample, point);
    for (int i = sample + 1; i <= sample + FALL_SAMPLES && i < f->all->count; i++)
        lowest = SN_MIN(lowest, height(f, i, point));
    double sinking = fmax(-f->samples[sample].sole[point].velocity.y, 0);
    return (height(f, sample, point) - lowest) / (GIVE + GIVE_TIME * sinking);
}

static double landing_ratio(const foot *f, int sample) {
    double least = INFINITY;
    for (int point = 0; point < SN_SOLE_POINT_COUNT; point++)
        least = fmin(least, fmax(speed_ratio(f, sample, point, 0), fall_ratio(f, sample, point)));
    return least;
}

/* A foot stays while either point does, which covers rolling and pivoting. Height catches a very slow lift. */
static double staying_ratio(const foot *f, int sample, int landing) {
    double least = INFINITY;
    for (int point = 0; point < SN_SOLE_POINT_COUNT; point++) {
        double climb = fabs(height(f, sample, point) - height(f, landing, point));
        least = fmin(least, fmax(speed_ratio(f, sample, point, WOBBLE_SPEED), climb / HIGHEST_FOOTHOLD));
    }
    return least;
}

/* A runner's foot is off the ground well before it has gained a share of the hip's speed. */
static double leaving_ratio(const foot *f, int sample, int landing) {
    const sn_leg_sample *leg = &f->samples[sample];
    double slowest = fmin(sn_v3_length(leg->sole[SN_HEEL].velocity), sn_v3_length(leg->sole[SN_BALL].velocity));
    return fmax(staying_ratio(f, sample, landing), slowest / LIFTING_SPEED);
}

/* When a ratio passed through 1, on its way from the sample before to this one. */
static double crossing_time(const foot *f, int sample, double before, double now) {
    double share = (before - 1) * (now - 1) < 0 ? (before - 1) / (before - now) : 1;
    return f->all->start + (sample - 1 + share) * f->all->interval;
}

/* Finds the first rest from a sample on. */
static bool find_rest(const foot *f, int from, rest *found) {
    int count = f->all->count, first = from;
    while (first < count && !(landing_ratio(f, first) < 1))
        first++;
    if (first == count) return false;
    int after = first + 1;
    while (after < count && staying_ratio(f, after, first) < 1)
        after++;

    *found = (rest){first, after - 1, {-INFINITY, INFINITY}};
    if (first > 0) found->times.touch = crossing_time(f, first, landing_ratio(f, first - 1), landing_ratio(f, first));
    if (after == count) return true;
    while (after - 1 > first && leaving_ratio(f, after - 1, first) > 1)
        after--;
    found->times.lift = crossing_time(f, after, leaving_ratio(f, after - 1, first), leaving_ratio(f, after, first));
    return true;
}

static sn_vec3 lower_point(const sn_leg_sample *leg) {
    sn_vec3 heel = leg->sole[SN_HEEL].position, ball = leg->sole[SN_BALL].position;
    return heel.y < ball.y ? heel : ball;
}

static bool is_above_other_foot(const foot *f, int sample, double slope) {
    if (!f->twin) return false;
    sn_vec3 apart = sn_v3_sub(lower_point(&f->samples[sample]), lower_point(&f->twin[sample]));
    return apart.y > HIGHEST_FOOTHOLD + slope * sn_hypot(apart.x, apart.z);
}

/* A foot on a stair is above the other at first, but that comes up to it. It never comes up to a kick. Where the
 * clip ends before it can, a slope gets the benefit of the doubt. */
static bool is_held_in_air(const foot *f, const rest *r) {
    double slope = isinf(r->times.lift) ? STEEPEST_SLOPE : 0;
    for (int i = r->first; i <= r->last; i++)
        if (!is_above_other_foot(f, i, slope)) return false;
    return true;
}

/* In a gallop that is played on the spot, both feet may keep pace with the ground for a moment, high above it. */
static bool flies_over_belt(const foot *f, const rest *r) {
    if (!sn_runs_on_belt(f->all)) return false;
    double lowest = INFINITY;
    for (int i = SN_MAX(r->first - FALL_SAMPLES, 0); i < SN_MIN(r->first + FALL_SAMPLES, f->all->count); i++)
        lowest = fmin(lowest, lower_point(&f->samples[i]).y);
    return lower_point(&f->samples[r->first]).y > lowest + HIGHEST_OVER_BELT;
}

/* A foot that trails level with its hip all the while, as a swimmer's does, stands on nothing. */
static bool gets_under_hip(const foot *f, const rest *r) {
    for (int i = r->first; i <= r->last; i++)
        if (f->samples[i].hip.position.y - lower_point(&f->samples[i]).y >= LOWEST_HIP * f->standing_height)
            return true;
    return false;
}

/* Whether a point was carried from one rest to the next, rather than slid or shaken. `from` is NULL at the start of
 * the clip, where the lift is out of sight. */
static bool point_swings(const foot *f, int point, const rest *from, const rest *to) {
    if (from && to->times.touch - from->times.lift < LEAST_SWING_TIME) return false;
    int since = from ? from->last : 0;
    sn_vec3 start = f->samples[since].sole[point].position, place = f->samples[to->first].sole[point].position;
    double highest = start.y, settled = place.y;
    for (int i = since; i <= to->first; i++)
        highest = fmax(highest, height(f, i, point));
    for (int i = to->first; i <= SN_MIN(to->first + FALL_SAMPLES, to->last); i++)
        settled = fmin(settled, height(f, i, point));

    double stride = sn_hypot(place.x - start.x, place.z - start.z), descent = highest - settled;
    bool rose = !from || highest - start.y >= LEAST_CLEARANCE, fell = descent >= LEAST_CLEARANCE;
    /* On a slope a long stride may only rise, or only fall. */
    if (stride >= LONG_STRIDE) return rose || fell;
    if (stride >= SHORT_STRIDE && rose && fell) return true;
    bool is_opening_glitch = to->times.touch - f->all->start < LEAST_SWING_TIME &&
                             sn_v3_length(f->samples[to->first].hip.velocity) < LIFTING_SPEED;
    return !is_opening_glitch && descent >= (rose ? CLEARANCE_ON_THE_SPOT : HIGHEST_FOOTHOLD);
}

/* Captured feet can drift up together in a deep squat. Feet that truly rise together take the hips with them. */
static bool only_drifts(const foot *f, const rest *from, const rest *to) {
    int since = from->last, top = since;
    for (int i = since; i <= to->first; i++)
        if (lower_point(&f->samples[i]).y > lower_point(&f->samples[top]).y) top = i;
    double rise = lower_point(&f->samples[top]).y - lower_point(&f->samples[since]).y;
    return f->twin && lower_point(&f->twin[top]).y - lower_point(&f->twin[since]).y >= rise / 2 &&
           f->samples[top].hip.position.y < f->samples[since].hip.position.y - rise &&
           sn_v3_distance(lower_point(&f->samples[since]), lower_point(&f->samples[to->first])) < LONG_STRIDE;
}

/* Rests with no swing between them are one contact. */
static sn_contact_list find_foot_contacts(sn_arena *arena, const foot *f) {
    sn_contact_list contacts = {0};
    rest previous = {0};
    for (rest r = {.last = -1}; find_rest(f, r.last + 1, &r);) {
        if (is_held_in_air(f, &r) || flies_over_belt(f, &r) || !gets_under_hip(f, &r)) continue;
        const rest *from = contacts.count > 0 ? &previous : NULL;
        if (point_swings(f, SN_HEEL, from, &r) && point_swings(f, SN_BALL, from, &r) &&
            !(from && only_drifts(f, from, &r)))
            SN_PUSH(arena, contacts, r.times);
        else if (from)
            SN_LAST(contacts)->lift = r.times.lift;
        else
            SN_PUSH(arena, contacts, (sn_contact){-INFINITY, r.times.lift});
        previous = r;
    }
    return contacts;
}

/* Leaves out what was found in the margins of a loop. A step at its seam is found twice, at times that need not be
 * just a lap apart, and is kept once. */
static sn_contact_list contacts_within(sn_arena *arena, sn_contact_list found, const sn_leg_samples *samples) {
    sn_contact_list kept = {0};
    double end = samples->end, latest = samples->is_loop ? end + LEAST_SWING_TIME / 4 : end;
    for (int i = 0; i < found.count; i++) {
        sn_contact contact = found.items[i];
        contact.is_lifted = contact.lift <= end;
        if (samples->is_loop && contact.touch > 0) latest = fmin(latest, contact.touch + end - LEAST_SWING_TIME / 2);
        if (contact.lift > 0 && contact.touch <= latest) SN_PUSH(arena, kept, contact);
    }
    return kept;
}

static bool has_steps(const sn_contact_list *contacts, int leg_count) {
    for (int leg = 0; leg < leg_count; leg++)
        if (contacts[leg].count > 0 && SN_LAST(contacts[leg])->touch > 0) return true;
    return false;
}

sn_contact_list *sn_find_contacts(sn_arena *arena, const sn_leg_paths *paths) {
    sn_contact_list *contacts = SN_ARRAY(arena, sn_contact_list, paths->leg_count);
    if (paths->frame_count < 2) return contacts;
    sn_arena *scratch = sn_arena_child(arena);
    sn_leg_samples samples = sn_sample_legs(scratch, paths);
    for (int leg = 0; leg < paths->leg_count; leg++) {
        int twin = paths->legs[leg].twin;
        sn_contact_list found = find_foot_contacts(scratch, &(foot){&samples, samples.legs[leg],
                                                                    twin == SN_NONE ? NULL : samples.legs[twin],
                                                                    paths->legs[leg].standing_height});
        contacts[leg] = contacts_within(arena, found, &samples);
    }
    if (has_steps(contacts, paths->leg_count) && sn_legs_dangle(&samples))
        for (int leg = 0; leg < paths->leg_count; leg++)
            contacts[leg].count = 0;
    sn_arena_free(scratch);
    return contacts;
}
