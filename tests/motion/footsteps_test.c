#include "motion/footsteps.h"

#include "base/text.h"
#include "samples/samples.h"
#include "scene/convert.h"
#include "support/animals.h"
#include "support/check.h"
#include "support/humanoid.h"

static const sn_footstep_settings settings = {.run_cloth_delay = 0.05, .walk_cloth_delay = 0.2};

static sn_take *tag(sn_arena *arena, sn_scene *scene) {
    sn_error err = {0};
    sn_character character;
    assert_ok(sn_characterize(arena, scene, NULL, NULL, &character, &err), err);
    assert_ok(sn_tag_footsteps(scene, &scene->takes.items[0], &character, settings, &err), err);
    return &scene->takes.items[0];
}

static const sn_event *event_near(const sn_take *take, const char *name, double seconds, double tolerance) {
    for (int i = 0; i < take->events.count; i++) {
        const sn_event *event = &take->events.items[i];
        if (sn_text_equal(event->name, name) && fabs(sn_ticks_to_seconds(event->time) - seconds) <= tolerance)
            return event;
    }
    require(false, "no %s near %g s", name, seconds);
}

static void assert_tagged(const sample_clip *clip, const sn_take *take, double cloth_delay) {
    assert_true(clip->steps.count >= 4);
    assert_int_equal(take->events.count, 2 * clip->steps.count);
    for (int i = 0; i < clip->steps.count; i++) {
        sample_step step = clip->steps.items[i];
        const sn_event *found = event_near(take, step.left ? "LeftFootstep" : "RightFootstep", step.touch, 0.05);
        assert_contains(clip->scene->nodes.items[found->node].name, step.left ? "Left" : "Right");
        double cloth = fmin(sn_ticks_to_seconds(found->time) + cloth_delay, sn_ticks_to_seconds(take->stop));
        assert_int_equal(event_near(take, SN_CLOTH, cloth, 1e-6)->node, found->node);
    }
    for (int i = 1; i < take->events.count; i++)
        assert_true(take->events.items[i - 1].time <= take->events.items[i].time);
}

static void finds_the_steps_and_gait_of_the_actor(void **state) {
    static const int rates[] = {24, 30, 120};
    for (int i = 0; i < SN_COUNT(rates); i++)
        for (int motion = SAMPLE_WALK; motion <= SAMPLE_TURN; motion++) {
            sample_clip clip = sample_actor(*state, (sample_motion)motion, rates[i], 4 * rates[i]);
            assert_tagged(&clip, tag(*state, clip.scene),
                          motion == SAMPLE_RUN ? settings.run_cloth_delay : settings.walk_cloth_delay);
        }
}

static void is_not_misled_by_wrong_units_or_axes(void **state) {
    sample_clip clip = sample_actor(*state, SAMPLE_WALK, 30, 120);
    sn_space true_space = sn_space_z_up(1);
    sn_scene_convert_space(clip.scene, &true_space);
    clip.scene->space = sn_space_y_up(0.01);
    assert_tagged(&clip, tag(*state, clip.scene), settings.walk_cloth_delay);
}

static void keeps_events_on_the_clock_of_the_take_and_inside_it(void **state) {
    sample_clip clip = sample_actor(*state, SAMPLE_WALK, 30, 120);
    sn_take *take = &clip.scene->takes.items[0];
    double touch = clip.steps.items[2].touch;
    take->start = sn_seconds_to_ticks(touch - 0.3);
    take->stop = sn_seconds_to_ticks(touch + 0.1);
    tag(*state, clip.scene);
    assert_int_equal(take->events.count, 2);
    assert_near(sn_ticks_to_seconds(take->events.items[0].time), touch, 0.05);
    assert_int_equal(take->events.items[1].time, take->stop);
}

static void replaces_only_its_own_events(void **state) {
    sample_clip clip = sample_actor(*state, SAMPLE_RUN, 30, 90);
    sn_take *take = &clip.scene->takes.items[0];
    SN_PUSH(*state, take->events, (sn_event){"Shout", SN_NONE, 0});
    SN_PUSH(*state, take->events, (sn_event){"LeftFootstep", SN_NONE, 1});
    tag(*state, clip.scene);
    tag(*state, clip.scene);
    assert_int_equal(take->events.count, 2 * clip.steps.count + 1);
    assert_string_equal(take->events.items[0].name, "Shout");
}

static void refuses_a_rate_that_cannot_show_steps(void **state) {
    sn_scene *scene = sample_actor(*state, SAMPLE_WALK, 2, 10).scene;
    sn_error err = {0};
    assert_false(sn_tag_footsteps(scene, &scene->takes.items[0], &(sn_character){0}, settings, &err));
    assert_contains(err.message, "at least 5 fps");
}

static void assert_steps_in_turn(sn_scene *scene, const char *const *paws, const char *const *legs, int count) {
    key_stepping(scene, paws, count, 0.4);
    const sn_take *take = tag(scene->arena, scene);
    assert_int_equal(take->events.count, 4 * count);
    for (int i = 0; i < take->events.count; i++) {
        int second = i / count, leg = i % count;
        const char *name = sn_text_format(scene->arena, "%sFootstep", legs[leg]);
        assert_int_equal(event_near(take, name, second + (leg + 1.0) / (count + 1), 0.04)->node,
                         joint_named(scene, paws[leg]));
    }
}

static void tags_each_leg_of_an_animal(void **state) {
    assert_steps_in_turn(make_dog(*state), (const char *[]){"LeftPaw", "LeftWrist", "RightPaw", "RightWrist"},
                         (const char *[]){"LeftRear", "LeftFront", "RightRear", "RightFront"}, 4);
    assert_steps_in_turn(
        make_bug(*state, 3),
        (const char *[]){"LeftClaw3", "LeftClaw2", "LeftClaw1", "RightClaw3", "RightClaw2", "RightClaw1"},
        (const char *[]){"LeftRear", "LeftMiddle", "LeftFront", "RightRear", "RightMiddle", "RightFront"}, 6);
    assert_steps_in_turn(make_bird(*state), (const char *[]){"LeftPaw", "RightPaw"}, (const char *[]){"Left", "Right"},
                         2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(finds_the_steps_and_gait_of_the_actor),
        arena_test(is_not_misled_by_wrong_units_or_axes),
        arena_test(keeps_events_on_the_clock_of_the_take_and_inside_it),
        arena_test(replaces_only_its_own_events),
        arena_test(refuses_a_rate_that_cannot_show_steps),
        arena_test(tags_each_leg_of_an_animal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
