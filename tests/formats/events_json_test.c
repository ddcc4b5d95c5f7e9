#include "formats/events_json.h"

#include "support/check.h"

static sn_scene *scene_with_foot(sn_arena *arena, const char *foot, sn_rate rate, sn_ticks start) {
    sn_scene *scene = sn_scene_new(arena);
    scene->rate = rate;
    sn_scene_add_node(scene, foot, sn_scene_add_node(scene, "Hips", SN_NONE, SN_NODE_JOINT), SN_NODE_JOINT);
    sn_scene_add_take(scene, "Walk", start, start + 100 * (sn_ticks)SN_TICKS_PER_SECOND);
    return scene;
}

static json_t *stored(sn_scene *scene) {
    return sn_json_own(scene->arena,
                       sn_events_to_json(scene->arena, scene, scene->takes.items, &(sn_event_joints){scene->arena}));
}

static void times_are_tidy_and_count_from_the_start(void **state) {
    sn_scene *scene = scene_with_foot(*state, "Foot", (sn_rate){30, 1}, SN_TICKS_PER_SECOND);
    SN_PUSH(*state, scene->takes.items[0].events, (sn_event){"Step", 1, SN_TICKS_PER_SECOND + SN_TICKS_PER_SECOND / 3});
    const json_t *event = json_array_get(json_object_get(stored(scene), "events"), 0);
    assert_near(json_number_value(json_object_get(event, "time")), 0.333333, 0);
    assert_int_equal(json_integer_value(json_object_get(event, "frame")), 10);
    assert_string_equal(json_string_value(json_object_get(event, "joint")), "Foot");
}

static void saving_again_changes_nothing_and_frames_stay_exact(void **state) {
    static const sn_rate rates[] = {{30, 1}, {30000, 1001}, {120, 1}};
    uint64_t seed = 1;
    for (int r = 0; r < SN_COUNT(rates); r++) {
        sn_scene *first = scene_with_foot(*state, "Foot", rates[r], -12345), *second = sn_scene_clone(*state, first);
        for (int frame = 0; frame < 500; frame++) {
            sn_ticks on_frame = -12345 + sn_frame_to_ticks(rates[r], frame);
            sn_ticks between = on_frame + (sn_ticks)(random_bits(&seed) % (uint64_t)sn_frame_to_ticks(rates[r], 1));
            SN_PUSH(*state, first->takes.items[0].events, (sn_event){"On", 1, on_frame});
            SN_PUSH(*state, first->takes.items[0].events, (sn_event){"Between", SN_NONE, between});
        }
        sn_events_from_json(second, second->takes.items, stored(first), &(sn_event_joints){*state}, NULL);
        assert_true(json_equal(stored(first), stored(second)));
        for (int i = 0; i < first->takes.items[0].events.count; i += 2)
            assert_int_equal(second->takes.items[0].events.items[i].time, first->takes.items[0].events.items[i].time);
    }
}

static void damaged_events_are_noted_and_the_rest_are_kept(void **state) {
    static const struct {
        const char *json, *note;
        int kept, node;
    } cases[] = {
        {"[1]", "not a list"},
        {"{\"version\": 2, \"events\": [{\"name\": \"a\", \"time\": 0}]}", "ignored"},
        {"{\"events\": [7, {\"name\": \"a\", \"time\": 1e300, \"joint\": \"Foot\"}]}", "without a name", 1, 1},
        {"{\"events\": [{\"name\": \"a\", \"time\": 0, \"joint\": \"Paw\"}]}", "\"Paw\"", 1, SN_NONE},
    };
    for (int i = 0; i < SN_COUNT(cases); i++) {
        sn_scene *scene = scene_with_foot(*state, "rig:Foot", (sn_rate){30, 1}, 0);
        sn_take *take = scene->takes.items;
        sn_notes notes = {.arena = *state};
        sn_error err;
        sn_events_from_json(scene, take, sn_json_parse(*state, sn_bytes_of_text(cases[i].json), &err),
                            &(sn_event_joints){*state}, &notes);
        require(notes.list.count == 1 && take->events.count == cases[i].kept, "case %d", i);
        assert_contains(notes.list.items[0].text, cases[i].note);
        if (cases[i].kept) assert_int_equal(take->events.items[0].node, cases[i].node);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(times_are_tidy_and_count_from_the_start),
        arena_test(saving_again_changes_nothing_and_frames_stay_exact),
        arena_test(damaged_events_are_noted_and_the_rest_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
