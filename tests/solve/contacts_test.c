#include "solve/contacts.h"
#include "support/check.h"

#define TOUCH_TOLERANCE 0.04 /* seconds */
#define FOOT_LENGTH 0.2      /* legs, like every length here */
#define GRAVITY 11.0

typedef struct leg_pose {
    sn_vec3 hip, heel, ball;
} leg_pose;

/* Each motion below reads the fields that it needs. */
typedef struct motion {
    leg_pose (*pose)(const struct motion *motion, int leg, double time);
    double seconds, fps;
    double cycle, duty, speed, slope, clearance;
    double phase; /* of the first leg's cycle at time 0. It touches at whole numbers, and the second leg between */
    double noise;
    bool on_the_spot;
} motion;

static leg_pose flat_foot(sn_vec3 hip, sn_vec3 heel) {
    return (leg_pose){hip, heel, sn_v3_add(heel, sn_v3(0, 0, FOOT_LENGTH))};
}

/* Rises from 0 to 1 and falls back between two times, arriving with speed as a real foot does. */
static double arch(double from, double to, double time) {
    return time > from && time < to ? sin(SN_PI * (time - from) / (to - from)) : 0;
}

static leg_pose striding(const motion *m, int leg, double time) {
    double cycles = time / m->cycle + m->phase - 0.5 * leg, step = floor(cycles), within = cycles - step;
    double swung = sn_smoothstep(m->duty, 1, within);
    double foot = (step + swung + m->duty / 2 + 0.5 * leg - m->phase) * m->cycle * m->speed, hip = time * m->speed;
    double removed = m->on_the_spot ? hip : 0;
    return flat_foot(sn_v3(0.2 * leg, 1 + m->slope * hip, hip - removed),
                     sn_v3(0.2 * leg, m->slope * foot + m->clearance * arch(m->duty, 1, within), foot - removed));
}

static const motion walk = {striding, 3.2, 30, .cycle = 1.1, .duty = 0.6, .speed = 1.4, .clearance = 0.1, .phase = 0.2};
static const motion run = {striding, 2.2, 30, .cycle = 0.7, .duty = 0.3, .speed = 4, .clearance = 0.3, .phase = 0.2};

static const sn_contact_list *contacts_of(sn_arena *arena, const motion *m) {
    int count = (int)round(m->seconds * m->fps) + 1;
    uint64_t seed = 3;
    sn_leg_path legs[2];
    for (int leg = 0; leg < 2; leg++) {
        sn_vec3 *hip = SN_ARRAY(arena, sn_vec3, 3 * count), *heel = hip + count, *ball = heel + count;
        for (int frame = 0; frame < count; frame++) {
            leg_pose pose = m->pose(m, leg, frame / m->fps);
            hip[frame] = sn_v3_add(pose.hip, random_vector(&seed, m->noise));
            heel[frame] = sn_v3_add(pose.heel, random_vector(&seed, m->noise));
            ball[frame] = sn_v3_add(pose.ball, random_vector(&seed, m->noise));
        }
        legs[leg] = (sn_leg_path){hip, {heel, ball}, 1, !leg};
    }
    return sn_find_contacts(arena, &(sn_leg_paths){legs, 2, count, m->fps});
}

static void assert_touches(const sn_contact_list *contacts, const double *touches, int count) {
    int standing = contacts->count > 0 && contacts->items[0].touch <= 0;
    require(contacts->count - standing == count, "%d steps, not %d", contacts->count - standing, count);
    for (int i = 0; i < count; i++)
        assert_near(contacts->items[standing + i].touch, touches[i], TOUCH_TOLERANCE);
}

static void assert_finds_strides(sn_arena *arena, const motion *m) {
    const sn_contact_list *contacts = contacts_of(arena, m);
    for (int leg = 0; leg < 2; leg++) {
        double touches[16];
        int count = 0;
        for (int step = 0; step < SN_COUNT(touches); step++) {
            double touch = (step + 0.5 * leg - m->phase) * m->cycle;
            if (touch > 0 && touch < m->seconds) touches[count++] = touch;
        }
        assert_touches(&contacts[leg], touches, count);
    }
}

static void times_steps_at_any_frame_rate(void **state) {
    static const double rates[] = {24, 29.97, 60, 120, 200};
    for (int i = 0; i < 2 * SN_COUNT(rates); i++) {
        motion m = i % 2 ? run : walk;
        m.fps = rates[i / 2];
        assert_finds_strides(*state, &m);
    }
}

static void gives_lifts_and_open_ends(void **state) {
    const sn_contact_list *contacts = contacts_of(*state, &walk);
    assert_true(contacts[0].items[0].touch == -INFINITY);
    assert_near(contacts[0].items[0].lift, 0.44, 0.05);
    assert_near(contacts[1].items[0].lift, 0.99, 0.05);
    assert_true(SN_LAST(contacts[0])->lift == INFINITY);
}

static void follows_any_direction_slope_and_noise(void **state) {
    uint64_t seed = 4;
    for (int round = 0; round < 200; round++) {
        motion m = round % 2 ? run : walk;
        m.fps = random_between(&seed, 24, 200);
        m.speed *= random_between(&seed, 0.4, 1.2) * (round % 3 ? 1 : -1);
        m.clearance *= random_between(&seed, 0.7, 3);
        m.noise = random_between(&seed, 0, 0.004);
        m.on_the_spot = round % 5 == 0;
        m.slope = m.on_the_spot ? 0 : random_between(&seed, -0.4, 0.4);
        assert_finds_strides(*state, &m);
    }
}

static void finds_marching_on_the_spot(void **state) {
    motion m = walk;
    m.speed = 0;
    assert_finds_strides(*state, &m);
}

static leg_pose freezing(const motion *m, int leg, double time) {
    return striding(m, leg, fmin(time, m->cycle));
}

/* Wherever the cycle is cut, and even if the take stops a frame short of it or goes on after it. */
static void finds_each_step_of_a_loop_once(void **state) {
    for (int i = 0; i < 100; i++) {
        motion m = walk;
        m.pose = freezing;
        m.on_the_spot = true;
        m.phase = i / 100.0;
        m.seconds = (double[]){m.cycle, m.cycle - 1 / m.fps, 3}[i % 3];
        const sn_contact_list *contacts = contacts_of(*state, &m);
        for (int leg = 0; leg < 2; leg++) {
            require(contacts[leg].count > 0, "no contact at phase %g", m.phase);
            assert_int_equal(contacts[leg].count - (contacts[leg].items[0].touch <= 0), 1);
            double cycles = SN_LAST(contacts[leg])->touch / m.cycle + m.phase - 0.5 * leg;
            assert_near(cycles, round(cycles), (TOUCH_TOLERANCE + fmax(m.cycle - m.seconds, 0)) / m.cycle);
        }
    }
}

/* Keyed by eye: the planted foot sweeps back at a speed that swings widely, and the pelvis twists. */
static leg_pose cartoon_walk(const motion *m, int leg, double time) {
    double cycles = time / m->cycle + m->phase - 0.5 * leg, angle = 2 * SN_PI * cycles;
    double reach = 0.6 * cos(angle) + 0.08 * cos(3 * angle);
    return flat_foot(sn_v3(0.4 * leg, 1, 0.25 * cos(angle)), sn_v3(0.4 * leg, fmax(-0.3 * sin(angle), 0), reach));
}

static void finds_steps_whose_feet_slip_on_the_spot(void **state) {
    const sn_contact_list *contacts = contacts_of(*state, &(motion){cartoon_walk, 1, 30, .cycle = 1, .phase = 0.2});
    assert_touches(&contacts[0], (double[]){0.8}, 1);
    assert_touches(&contacts[1], (double[]){0.3}, 1);
}

static leg_pose standing(const motion *m, int leg, double time) {
    (void)m;
    return flat_foot(sn_v3(0.2 * leg + 0.1 * sin(3 * time), 1, 0), sn_v3(0.2 * leg, 0, 0));
}

static leg_pose pivoting(const motion *m, int leg, double time) {
    leg_pose pose = standing(m, leg, time);
    double turn = 2 * sn_smoothstep(0.5, 0.9, time);
    pose.heel = sn_v3_add_scaled(pose.ball, sn_v3(sin(turn), 0.4 * arch(0.4, 1, time), -cos(turn)), FOOT_LENGTH);
    return pose;
}

static leg_pose sliding(const motion *m, int leg, double time) {
    leg_pose pose = standing(m, leg, time);
    return flat_foot(pose.hip, sn_v3(pose.heel.x, 0, 0.4 * leg * sn_smoothstep(0.5, 0.8, time)));
}

static leg_pose after_t_pose(const motion *m, int leg, double time) {
    return time == 0 ? flat_foot(sn_v3(0, 1.3, 2), sn_v3(leg, 0.3, 2)) : standing(m, leg, time);
}

static void finds_no_step_where_feet_stay_down(void **state) {
    const motion motions[] = {{standing, 3, 30},       {standing, 10, 120, .noise = 0.006},
                              {pivoting, 2, 60},       {sliding, 2, 60},
                              {after_t_pose, 2, 120},  {after_t_pose, 2, 24},
                              {standing, 1.0 / 30, 30}};
    for (int i = 0; i < SN_COUNT(motions); i++) {
        const sn_contact_list *contacts = contacts_of(*state, &motions[i]);
        for (int leg = 0; leg < 2; leg++) {
            assert_int_equal(contacts[leg].count, 1);
            assert_true(contacts[leg].items[0].touch < 0 && contacts[leg].items[0].lift > motions[i].seconds - 0.05);
        }
    }
    assert_int_equal(contacts_of(*state, &(motion){standing, 0, 30})[0].count, 0);
}

/* The foot swings up, sags a little, is held there, and is put down at 2.3 s. */
static leg_pose kicking(const motion *m, int leg, double time) {
    leg_pose pose = standing(m, leg, time);
    double raised =
        sn_smoothstep(0.3, 0.6, time) * (1 + 0.2 * arch(0.5, 0.9, time)) * sn_clamp((2.3 - time) / 0.3, 0, 1);
    return leg == 0 ? pose : flat_foot(pose.hip, sn_v3_add_scaled(pose.heel, sn_v3(0, 0.5, 0.3), raised));
}

static void ignores_a_foot_held_in_the_air(void **state) {
    const sn_contact_list *contacts = contacts_of(*state, &(motion){kicking, 3, 60});
    assert_touches(&contacts[0], NULL, 0);
    assert_touches(&contacts[1], (double[]){2.3}, 1);
}

/* Straight up, so that the whole body is still for a moment at the top. */
static leg_pose jumping(const motion *m, int leg, double time) {
    (void)m;
    double height = fmax(GRAVITY / 2 * (time - 0.5) * (1.1 - time), 0);
    return flat_foot(sn_v3(0.2 * leg, 1 + height, 0), sn_v3(0.2 * leg, height, 0));
}

static void finds_the_landing_of_a_jump_and_not_its_top(void **state) {
    const sn_contact_list *contacts = contacts_of(*state, &(motion){jumping, 2, 60});
    for (int leg = 0; leg < 2; leg++)
        assert_touches(&contacts[leg], (double[]){1.1}, 1);
}

/* The heel comes down 0.15 s after the ball. */
static leg_pose landing_on_toes(const motion *m, int leg, double time) {
    leg_pose pose = jumping(m, leg, time);
    pose.heel.y += 0.15 * sn_smoothstep(0.3, 0.5, time) * sn_clamp((1.25 - time) / 0.15, 0, 1);
    return pose;
}

static void takes_whichever_point_touches_first(void **state) {
    assert_touches(&contacts_of(*state, &(motion){landing_on_toes, 2, 60})[0], (double[]){1.1}, 1);
}

static leg_pose treading_water(const motion *m, int leg, double time) {
    double angle = 2 * SN_PI * time / m->cycle + SN_PI * leg;
    return flat_foot(sn_v3(0.2 * leg, 1, 0), sn_v3(0.2 * leg, 0.1 + 0.1 * cos(angle), m->speed * sin(angle)));
}

/* Breaststroke: the feet all but stop in the water at each kick. */
static leg_pose swimming(const motion *m, int leg, double time) {
    leg_pose pose = striding(m, 0, time);
    return flat_foot(sn_v3(0.2 * leg, 0.1, pose.hip.z + 0.7), pose.heel);
}

static void finds_no_step_with_nothing_underfoot(void **state) {
    motion stroke = walk;
    stroke.pose = swimming;
    const motion motions[] = {
        stroke, {treading_water, 4, 30, .cycle = 2}, {treading_water, 3, 60, .cycle = 1.5, .speed = 0.05}};
    for (int i = 0; i < SN_COUNT(motions); i++)
        for (int leg = 0; leg < 2; leg++)
            assert_touches(&contacts_of(*state, &motions[i])[leg], NULL, 0);
}

static leg_pose outlasting_its_keys(const motion *m, int leg, double time) {
    return striding(m, leg, fmin(time, 1.3));
}

static void finds_no_step_where_a_take_freezes(void **state) {
    motion m = walk;
    m.pose = outlasting_its_keys;
    assert_touches(&contacts_of(*state, &m)[1], (double[]){0.33}, 1);
}

/* Stairs of a fifth of a leg, one to each step. */
static void climbs_and_descends_stairs(void **state) {
    for (int way = -1; way <= 1; way += 2) {
        motion m = walk;
        m.speed = 0.6;
        m.slope = way * 0.2 / (m.speed * m.cycle / 2);
        m.clearance = 0.25;
        assert_finds_strides(*state, &m);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(times_steps_at_any_frame_rate),
        arena_test(gives_lifts_and_open_ends),
        arena_test(follows_any_direction_slope_and_noise),
        arena_test(finds_marching_on_the_spot),
        arena_test(finds_each_step_of_a_loop_once),
        arena_test(finds_steps_whose_feet_slip_on_the_spot),
        arena_test(finds_no_step_where_feet_stay_down),
        arena_test(ignores_a_foot_held_in_the_air),
        arena_test(finds_the_landing_of_a_jump_and_not_its_top),
        arena_test(takes_whichever_point_touches_first),
        arena_test(finds_no_step_with_nothing_underfoot),
        arena_test(finds_no_step_where_a_take_freezes),
        arena_test(climbs_and_descends_stairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
