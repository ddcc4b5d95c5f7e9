#include "motion/cleanup/ops.h"
#include "motion/hinge/hinge_op.h"
#include "motion/mirror/mirror_op.h"
#include "scene/sampler.h"
#include "support/humanoid.h"
#include "support/motion_steps.h"
#include "support/scenes.h"

static void a_loop_closes_on_any_transform(void **state) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        uint64_t random = seed;
        const sn_scene *scene = random_scene(*state, &random, seed % 2 ? EVEN_SCALES : UNIT_SCALES);
        const sn_scene *looped = after_step(&sn_loop_op, scene, "{}");
        const sn_affine *start = world_at(*state, scene, 0), *first = world_at(*state, looped, 0),
                        *last = world_at(*state, looped, SECOND);
        for (int node = 0; node < scene->nodes.count; node++) {
            assert_near(affine_distance(first[node], start[node]), 0, 1e-6);
            for (int axis = 0; axis < 3; axis++)
                assert_v3_near(last[node].axes[axis], first[node].axes[axis], 1e-5);
        }
    }
}

static void a_join_blends_sliders_and_keeps_other_takes(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    int node = sn_scene_add_node(scene, "lamp", SN_NONE, SN_NODE_PLAIN);
    SN_PUSH(*state, scene->nodes.items[node].properties, (sn_property){"glow", SN_PROPERTY_NUMBER});
    const char *names[] = {"dim", "other", "bright"};
    for (int i = 0; i < 3; i++) {
        sn_take *take = sn_scene_add_take(scene, names[i], 0, SECOND);
        add_ramp(*state, take->layers.items, node, SN_CHANNEL_PROPERTY, sn_v3(i, 0, 0), sn_v3(i, 0, 0));
        SN_PUSH(*state, take->events, (sn_event){names[i], SN_NONE, SECOND / 2});
    }
    const sn_scene *joined = after_step(&sn_join_op, scene, "{'take': ['dim', 'bright', 'dim'], 'blend': '10'}");
    assert_int_equal(joined->takes.count, 2);
    assert_string_equal(joined->takes.items[1].name, "other");
    const sn_take *take = joined->takes.items;
    assert_int_equal(take->stop, 70 * SECOND / 30);
    const double glows[][2] = {{20, 0}, {25, 1}, {35, 2}, {45, 1}, {50, 0}};
    for (int i = 0; i < SN_COUNT(glows); i++)
        assert_near(sn_sampler_value(sn_sampler_new(*state, joined, take), (sn_ticks)glows[i][0] * SECOND / 30, node,
                                     SN_CHANNEL_PROPERTY, 0)
                        .x,
                    glows[i][1], 1e-9);
    assert_int_equal(take->events.count, 3);
    assert_string_equal(take->events.items[1].name, "bright");
    assert_int_equal(take->events.items[1].time, 35 * SECOND / 30);
}

static void a_body_that_only_stands_is_left_as_it_is(void **state) {
    const struct {
        const sn_op *op;
        const char *arguments;
    } steps[] = {{&sn_mirror_op, "{'plane': 'start'}"},
                 {&sn_hinge_op, "{}"},
                 {&sn_pin_op, "{}"},
                 {&sn_pin_op, "{'joint': 'hands=start..end', 'blend': '0'}"},
                 {&sn_smooth_op, "{}"},
                 {&sn_root_motion_op, "{'mode': 'remove'}"},
                 {&sn_join_op, "{'take': ['#0', '#0'], 'blend': '0', 'seam-search': '3'}"}};
    for (int i = 0; i < 2 * SN_COUNT(steps); i++) {
        sn_scene *scene = make_humanoid(*state, adult_build());
        key_ramp(scene, "Head", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 0, 0));
        if (i % 2) scene->takes.items[0].stop = 0;
        const sn_affine *before = world_at(*state, scene, 0);
        const sn_affine *after = world_at(*state, after_step(steps[i / 2].op, scene, steps[i / 2].arguments), 0);
        for (int node = 0; node < scene->nodes.count; node++)
            assert_near(affine_distance(after[node], before[node]), 0, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_loop_closes_on_any_transform),
        arena_test(a_join_blends_sliders_and_keeps_other_takes),
        arena_test(a_body_that_only_stands_is_left_as_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
