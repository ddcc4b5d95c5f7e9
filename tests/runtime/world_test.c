/* What a world does, against figures worked out by hand. */
#include "base/number.h"
#include "base/text.h"
#include "support/check.h"
#include "support/levels.h"
#include "support/scenes.h"

#define MILLIMETRE 0.001

static played *started(sn_arena *arena, const char *setpiece, const char *timeline) {
    played *it = play_level(arena, build_timeline(arena, setpiece, timeline));
    assert_true(sn_rt_fire(it->world, sn_rt_find(it->level, SN_RT_TRIGGER, "go"), NULL));
    return it;
}

static void run_to(const played *it, double seconds) {
    sn_rt_advance(it->world, sn_seconds_to_ticks(seconds) - sn_rt_now(it->world));
}

static int entry(const played *it, const char *id) {
    int index = sn_rt_find(it->level, SN_RT_ENTRY, sn_text_format(it->arena, "s/t/%s", id));
    require(index >= 0, "no entry %s", id);
    return index;
}

/* "id@seconds " for each entry that has begun. */
static const char *began(const played *it) {
    sn_buffer text = {.arena = it->arena};
    for (int i = 0; i < it->events.count; i++) {
        if (it->events.items[i].kind != SN_RT_ENTRY_BEGAN) continue;
        sn_buffer_format(&text, "%s@", strrchr(sn_rt_path(it->level, SN_RT_ENTRY, it->events.items[i].index), '/') + 1);
        sn_buffer_add_double(&text, round(sn_ticks_to_seconds(it->events.items[i].time) * 1000) / 1000);
        sn_buffer_add_text(&text, " ");
    }
    return sn_buffer_text(&text);
}

static sn_vec3 place_of(const sn_rt_matrix *matrix) {
    return sn_affine_of_runtime(matrix).origin;
}

static sn_vec3 arm_of(const played *it, const char *id) {
    const sn_rt_skeleton *skeleton = sn_rt_animation_skeleton(it->level, entry(it, id));
    int joint = 0;
    while (!sn_text_equal(sn_rt_joint_name(skeleton, joint), "Arm"))
        joint++;
    return place_of(&sn_rt_animation_joints(it->world, entry(it, id))[joint]);
}

#define MARK(id, time) "'" id "': {'kind': 'event', 'event': 'SetPowerLevel', 'time': " time "}"

static void each_crossing_of_a_loop_fires_once_in_one_long_step(void **state) {
    played *it =
        started(*state, "", "'loop': true, 'entries': {" MARK("a", "0") "," MARK("b", "0.5") "," MARK("c", "1") "}");
    run_to(it, 2.5);
    assert_string_equal(began(it), "a@0 b@0.5 c@1 a@1 b@1.5 c@2 a@2 b@2.5 ");
}

static void a_reset_plays_the_events_of_its_time_again(void **state) {
    played *it = started(
        *state, "",
        "'entries': {'back': {'kind': 'event', 'event': 'ResetTimelineTo', 'time': 1, 'params': {'Time': 0.1}}," MARK(
            "a", "0.1") "," MARK("b", "1") "}");
    run_to(it, 1.95);
    assert_string_equal(began(it), "a@0.1 b@1 back@1 a@1 b@1.9 back@1.9 a@1.9 ");
    it = started(*state, "", "'entries': {'spin': {'kind': 'event', 'event': 'ResetTimelineTo'}}");
    run_to(it, 1);
    assert_string_equal(began(it), "spin@0 spin@0 ");
}

static void speeds_multiply_and_a_nested_loop_ends_each_pass(void **state) {
    played *it = started(*state, "",
                         "'loop': true, 'duration': 1.25, 'entries': {'n': {'kind': 'timeline', 'file': 'beat', "
                         "'time': 0.25, 'speed': 2}}");
    run_to(it, 2.1);
    assert_string_equal(began(it), "tick@0.75 tick@1.25 tick@2 ");
}

static const char TWO_STAGES[] =
    "'entries': {'a': {'kind': 'animation', 'file': 'a.fbx', 'blend': 0.5},"
    "'wait': {'kind': 'event', 'event': 'Pause', 'time': 2},"
    "'off': {'kind': 'event', 'event': 'DisableTrigger', 'time': 2, 'params': {'Trigger': 'go'}},"
    "'on': {'kind': 'event', 'event': 'EnableTrigger', 'time': 2, 'params': {'Trigger': 'next'}},"
    "'smoke': {'kind': 'emitter', 'time': 1, 'duration': 0.5, 'on': 'a', 'bone': 'Arm', 'position': [0, 0, 1], "
    "'params': {'Effect': 'x'}}}";

static void a_second_trigger_goes_on_from_the_pause_through_an_idle_clip(void **state) {
    played *it = play_level(*state, build_timeline(*state, "", TWO_STAGES));
    int go = sn_rt_find(it->level, SN_RT_TRIGGER, "go"), next = sn_rt_find(it->level, SN_RT_TRIGGER, "next"), count;
    assert_false(sn_rt_fire(it->world, next, NULL));
    run_to(it, 1);
    assert_int_equal(sn_rt_animation_model(it->world, entry(it, "a")), SN_RT_PRE_MODEL);
    assert_true(sn_rt_fire(it->world, go, NULL));
    run_to(it, 2.25);
    assert_int_equal(sn_rt_animation_model(it->world, entry(it, "a")), SN_RT_SKINNED_MODEL);
    assert_int_equal(sn_rt_active_entries(it->world, &count)[0], entry(it, "smoke"));
    assert_v3_near(place_of(sn_rt_entry_transform(it->world, entry(it, "smoke"))), sn_v3(12.5, 0, 1), MILLIMETRE);
    run_to(it, 10.25);
    sn_rt_active_entries(it->world, &count);
    assert_int_equal(count, 0);
    assert_int_equal(sn_rt_timeline_time(it->world, 0), 2 * SECOND);
    assert_v3_near(arm_of(it, "a"), sn_v3(10, 0.25, 0), MILLIMETRE);
    assert_false(sn_rt_fire(it->world, go, NULL));
    assert_true(sn_rt_fire(it->world, next, NULL));
    run_to(it, 10.5);
    assert_v3_near(arm_of(it, "a"), sn_v3(10, 0.25, 0), MILLIMETRE); /* half of the idle clip's 0.5 */
    run_to(it, 10.75);
    assert_v3_near(arm_of(it, "a"), sn_v3(10, 0, 0), MILLIMETRE);
    run_to(it, 20);
    assert_int_equal(sn_rt_animation_model(it->world, entry(it, "a")), SN_RT_POST_MODEL);
    assert_string_equal(began(it), "a@1 smoke@2 wait@3 off@3 on@3 a#1@11.25 ");
    assert_false(sn_rt_fire(it->world, next, NULL));
}

static void bodies_have_their_bones_velocities(void **state) {
    played *it = started(*state, "",
                         "'entries': {'a': {'kind': 'animation', 'file': 'a.fbx', 'speed': 2, 'rotation': [0, 90, 0],"
                         "'clips': ['Action_Slide', 'Action_Turn']}, 'gone': {'kind': 'event', 'event': 'Hide', "
                         "'time': 3, 'params': {'Node': 'a'}}}");
    const sn_rt_body *body = sn_rt_bodies(it->world);
    run_to(it, 0.5);
    assert_v3_near(place_of(&body->transform), sn_v3(10, 0, -2), MILLIMETRE);
    assert_v3_near(sn_v3_load(body->velocity), sn_v3(0, 0, -4), 0.1);
    run_to(it, 1.25);
    assert_v3_near(sn_v3_load(body->spin), sn_v3(0, SN_PI, 0), 0.1);
    run_to(it, 2);
    assert_true(body->is_enabled && body->spin[1] == 0);
    run_to(it, 3);
    assert_false(body->is_enabled);
    assert_int_equal(sn_rt_animation_model(it->world, entry(it, "a")), SN_RT_NO_MODEL);
    assert_string_equal(sn_rt_body_name(it->level, 0), "Arm");
    assert_int_equal(sn_rt_shape_at(it->level, 0, 0).point_count, 8);
}

static void a_trigger_is_entered_once_at_any_speed_by_those_who_may(void **state) {
    played *it =
        play_level(*state, build_timeline(*state, "'ai_can_trigger': false, 'power_level': 2, 'repeatable': true,",
                                          "'duration': 1"));
    const float before[] = {3.9f, 0, -500}, inside[] = {3.9f, 0, 0}, after[] = {3.9f, 0, 500}, beside[] = {5, 0, 500};
    const sn_rt_actor player = {false, 2};
    assert_int_equal(sn_rt_move_through_triggers(it->world, before, after, &(sn_rt_actor){true, 2}), 0);
    assert_int_equal(sn_rt_move_through_triggers(it->world, before, after, &(sn_rt_actor){false, 1}), 0);
    assert_int_equal(sn_rt_move_through_triggers(it->world, before, beside, &player), 0);
    assert_int_equal(sn_rt_move_through_triggers(it->world, inside, after, &player), 0);
    assert_int_equal(sn_rt_move_through_triggers(it->world, before, after, &player), 1);
    run_to(it, 0.9);
    assert_int_equal(sn_rt_move_through_triggers(it->world, after, inside, &player), 0);
    run_to(it, 1);
    assert_int_equal(sn_rt_move_through_triggers(it->world, after, inside, &player), 1);
}

static void a_shock_wave_spreads_and_falls_off(void **state) {
    played *it = started(*state, "",
                         "'entries': {'w': {'kind': 'area', 'duration': 1, 'params': {'Radius': 8, 'Falloff': 2, "
                         "'Impulse': 100, 'Rumble': 0.5}}}");
    const float point[] = {10, 0, 2};
    sn_rt_area_hit hit;
    sn_rt_param rumble;
    run_to(it, 0.2);
    assert_int_equal(sn_rt_areas_at(it->world, point, &hit, 1), 0);
    run_to(it, 0.3);
    assert_int_equal(sn_rt_areas_at(it->world, point, &hit, 1), 1);
    assert_v3_near(sn_v3_load(hit.impulse), sn_v3(0, 0, 56.25), 1e-4);
    assert_true(sn_rt_param_named(it->level, hit.entry, "Rumble", &rumble) && rumble.number == 0.5f);
    run_to(it, 1);
    assert_int_equal(sn_rt_areas_at(it->world, point, &hit, 1), 0);
}

static void debris_flies_bounces_and_shares_the_pool(void **state) {
    played *it = started(*state, "",
                         "'entries': {'d': {'kind': 'debris', 'duration': 0.6, 'params': {'Count': 6, 'Speed': 9.81, "
                         "'Variation': 0, 'Spread': 0, 'Bounce': 0.5, 'Lifetime': 6}}}");
    int count;
    run_to(it, 1.4);
    const sn_rt_debris *fifth = sn_rt_live_debris(it->world, &count);
    assert_int_equal(count, 4);
    assert_v3_near(sn_v3_load(fifth->position), sn_v3(10, 9.81 / 2, 0), MILLIMETRE);
    run_to(it, 2.9);
    assert_v3_near(sn_v3_load(fifth->position), sn_v3(10, 9.81 / 8, 0), MILLIMETRE);
    run_to(it, 6);
    assert_true(fifth->position[1] == 0 && fifth->velocity[1] == 0);
    assert_near(hypot(sn_v3_length(sn_v3_load(fifth->rotation)), fifth->rotation[3]), 1, 1e-4);
    run_to(it, 6.45);
    sn_rt_live_debris(it->world, &count);
    assert_int_equal(count, 1);
}

static void a_new_build_goes_on_from_the_same_place(void **state) {
    played *old = started(*state, "", "'entries': {'a': {'kind': 'animation', 'file': 'a.fbx'}," MARK("b", "1.5") "}");
    run_to(old, 1);
    char saved[1024];
    size_t size = sn_rt_save(old->world, saved, sizeof saved);
    played *it = play_level(
        *state,
        build_level(
            *state,
            (const level_file[]){
                {"level", "{'setpieces': {'first': {'file': 'piece'}, 's': {'file': 'piece', 'speed': 2}}, 'triggers': "
                          "{'go': {'starts': ['s', 'first']}}}"},
                {"piece", "{'timelines': {'t': {'file': 'timeline'}}}"},
                {"timeline", "{'entries': {" MARK("past", "0.5") "," MARK(
                                 "b", "1.5") ", 'a': {'kind': 'animation', 'file': 'a.fbx', 'position': [0, 7, 0]}}}"},
                {NULL}}));
    assert_true(sn_rt_restore(it->world, saved, size));
    assert_v3_near(arm_of(it, "a"), sn_v3(2, 7, 0), MILLIMETRE);
    run_to(it, 1.25);
    assert_v3_near(arm_of(it, "a"), sn_v3(3, 7, 0), MILLIMETRE);
    assert_string_equal(began(it), "b@1.25 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(each_crossing_of_a_loop_fires_once_in_one_long_step),
        arena_test(a_reset_plays_the_events_of_its_time_again),
        arena_test(speeds_multiply_and_a_nested_loop_ends_each_pass),
        arena_test(a_second_trigger_goes_on_from_the_pause_through_an_idle_clip),
        arena_test(bodies_have_their_bones_velocities),
        arena_test(a_trigger_is_entered_once_at_any_speed_by_those_who_may),
        arena_test(a_shock_wave_spreads_and_falls_off),
        arena_test(debris_flies_bounces_and_shares_the_pool),
        arena_test(a_new_build_goes_on_from_the_same_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
