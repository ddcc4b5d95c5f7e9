#include "samples/samples.h"
#include "scene/sampler.h"
#include "support/check.h"

enum { FPS = 120, FRAMES = 4 * FPS };

static const sample_motion MOTIONS[] = {SAMPLE_WALK, SAMPLE_RUN, SAMPLE_TURN};

typedef struct player {
    sn_arena *arena;
    sample_clip clip;
    sn_sampler *sampler;
    sn_affine *world;
} player;

static player play(sn_arena *arena, sample_motion motion) {
    player p = {.arena = arena, .clip = sample_actor(arena, motion, FPS, FRAMES)};
    p.sampler = sn_sampler_new(arena, p.clip.scene, &p.clip.scene->takes.items[0]);
    p.world = SN_ARRAY(arena, sn_affine, p.clip.scene->nodes.count);
    return p;
}

static void go_to(player *p, int frame) {
    sn_sampler_world(p->sampler, sn_frame_to_ticks(p->clip.scene->rate, frame), p->world);
}

static const sn_affine *joint(const player *p, const char *name) {
    sn_error err;
    int node = sn_scene_find_node(p->arena, p->clip.scene, name, &err);
    assert_ok(node != SN_NONE, err);
    return &p->world[node];
}

/* The back of the heel, and the points of the sole under the toe joint and the toe's tip. */
typedef struct sole {
    sn_vec3 heel, ball, tip;
} sole;

static sole sole_of(const player *p, bool left) {
    const sn_affine *foot = joint(p, left ? "LeftFoot" : "RightFoot");
    const sn_affine *toe = joint(p, left ? "LeftToeBase" : "RightToeBase");
    return (sole){sn_affine_point(foot, sn_v3(0, -8, -5.5)), sn_affine_point(toe, sn_v3(0, -2, 0)),
                  sn_affine_point(toe, sn_v3(0, -2, 6))};
}

static double lowest(sole s) {
    return fmin(s.heel.y, fmin(s.ball.y, s.tip.y));
}

static void planted_feet_stay_where_they_land(void **state) {
    for (int m = 0; m < SN_COUNT(MOTIONS); m++) {
        player p = play(*state, MOTIONS[m]);
        assert_true(p.clip.steps.count >= 7);
        for (int i = 0; i < p.clip.steps.count; i++) {
            sample_step step = p.clip.steps.items[i];
            assert_int_equal(step.left, i % 2 == 0);
            int first = (int)ceil(step.touch * FPS), last = (int)floor(step.lift * FPS);
            if (last >= FRAMES) continue;
            go_to(&p, first);
            sn_vec3 heel = sole_of(&p, step.left).heel;
            go_to(&p, last);
            sn_vec3 ball = sole_of(&p, step.left).ball;
            assert_near(heel.y, 0, 1e-6);
            assert_near(ball.y, 0, 1e-6);
            assert_near(sn_v3_distance(heel, ball), 18.5, 1e-6);
            for (int frame = first; frame <= last; frame++) {
                go_to(&p, frame);
                sole now = sole_of(&p, step.left);
                assert_near(fmin(sn_v3_distance(now.heel, heel), sn_v3_distance(now.ball, ball)), 0, 1e-6);
            }
        }
    }
}

static void swinging_feet_clear_the_floor(void **state) {
    for (int m = 0; m < SN_COUNT(MOTIONS); m++) {
        player p = play(*state, MOTIONS[m]);
        double lift = p.clip.steps.items[0].lift * FPS, touch = p.clip.steps.items[2].touch * FPS;
        for (int frame = (int)ceil(lift); frame < touch; frame++) {
            go_to(&p, frame);
            double share = (frame - lift) / (touch - lift), height = lowest(sole_of(&p, true));
            require(height > (share > 0.2 && share < 0.8 ? 1 : -0.05), "motion %d is at %g on frame %d", m, height,
                    frame);
        }
    }
}

static void only_the_run_leaves_the_ground(void **state) {
    for (int m = 0; m < SN_COUNT(MOTIONS); m++) {
        player p = play(*state, MOTIONS[m]);
        double highest = 0;
        for (int frame = 0; frame < FRAMES; frame++) {
            go_to(&p, frame);
            highest = fmax(highest, fmin(lowest(sole_of(&p, true)), lowest(sole_of(&p, false))));
        }
        assert_true(MOTIONS[m] == SAMPLE_RUN ? highest > 3 : highest < 1e-6);
    }
}

static void knees_never_lock_and_arms_oppose_legs(void **state) {
    for (int m = 0; m < SN_COUNT(MOTIONS); m++) {
        player p = play(*state, MOTIONS[m]);
        double together = 0;
        for (int frame = 0; frame < FRAMES; frame++) {
            go_to(&p, frame);
            sn_vec3 leg = sn_v3_sub(joint(&p, "LeftFoot")->origin, joint(&p, "LeftUpLeg")->origin);
            sn_vec3 other_leg = sn_v3_sub(joint(&p, "RightFoot")->origin, joint(&p, "RightUpLeg")->origin);
            require(fmax(sn_v3_length(leg), sn_v3_length(other_leg)) < 80.9, "motion %d locks on frame %d", m, frame);
            sn_vec3 hands = sn_v3_sub(joint(&p, "LeftHand")->origin, joint(&p, "RightHand")->origin);
            sn_vec3 forward = joint(&p, "Hips")->axes[2];
            together += sn_v3_dot(hands, forward) * sn_v3_dot(sn_v3_sub(leg, other_leg), forward) / FRAMES;
        }
        assert_true(together < -300);
    }
}

static void the_turn_ends_heading_left(void **state) {
    player p = play(*state, SAMPLE_TURN);
    go_to(&p, FRAMES - 1);
    sn_vec3 forward = joint(&p, "Head")->axes[2];
    assert_near(atan2(forward.x, forward.z) / SN_RADIANS, 120, 1e-6);
}

static void one_frame_is_a_clip(void **state) {
    sample_clip clip = sample_actor(*state, SAMPLE_RUN, 24, 1);
    assert_int_equal(clip.scene->takes.items[0].stop, 0);
    assert_int_equal(clip.steps.count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(planted_feet_stay_where_they_land), arena_test(swinging_feet_clear_the_floor),
        arena_test(only_the_run_leaves_the_ground),    arena_test(knees_never_lock_and_arms_oppose_legs),
        arena_test(the_turn_ends_heading_left),        arena_test(one_frame_is_a_clip),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
