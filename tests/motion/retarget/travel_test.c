#include "support/retargeting.h"

#include "motion/root.h"
#include "samples/samples.h"
#include "support/check.h"
#include "support/humanoid.h"
#include "takes/timing.h"

static sn_scene *game_character(sn_arena *arena, double leg) {
    body_build build = adult_build();
    build.leg = leg;
    sn_scene *scene = make_humanoid(arena, build);
    add_above_hips(scene, "root", SN_NODE_JOINT);
    return scene;
}

/* One metre with a quarter turn, kept on the joint of that name. */
static sn_scene *walk_on(sn_arena *arena, const char *holder) {
    sn_scene *scene = make_humanoid(arena, adult_build());
    add_above_hips(scene, "Reference", SN_NODE_JOINT);
    add_above_hips(scene, "Armature", SN_NODE_PLAIN);
    sn_vec3 start = scene->nodes.items[joint_named(scene, holder)].transform.translation;
    key_ramp(scene, holder, SN_CHANNEL_TRANSLATION, start, sn_v3_add(start, sn_v3(0, 0, 1)));
    key_ramp(scene, holder, SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 90, 0));
    return scene;
}

static sn_quat yaw(double degrees) {
    return sn_q_axis_angle(sn_v3(0, 1, 0), degrees * SN_RADIANS);
}

static void the_root_gets_one_path_wherever_the_source_keeps_it(void **state) {
    const char *const holders[] = {"Hips", "Reference", "Armature"};
    for (int i = 0; i < SN_COUNT(holders); i++) {
        outcome out = retarget(*state, walk_on(*state, holders[i]), game_character(*state, 0.85));
        for (int frame = 0; frame <= 30; frame++) {
            assert_v3_near(joint_at(&out, frame, "root")->position, sn_v3(0, 0, frame / 30.0), 1e-6);
            assert_q_near(joint_at(&out, frame, "root")->rotation, yaw(3 * frame), 1e-6);
            assert_v3_near(joint_at(&out, frame, "Hips")->position, sn_v3(0, 0.96, frame / 30.0), 0.002);
        }
    }
}

static void the_choice_moves_the_root_and_never_the_body(void **state) {
    sn_scene *source = walk_on(*state, "Reference");
    key_ramp(source, "Hips", SN_CHANNEL_TRANSLATION, sn_v3(0, 0.96, 0), sn_v3(0, 0.96, 0.5));
    const sn_scene *target = game_character(*state, 0.425);
    outcome want = retarget(*state, source, target);
    outcome on_hips = retarget_with(*state, source, target, (sn_retarget_settings){.travel = SN_TRAVEL_ON_HIPS});
    outcome authored = retarget_with(*state, source, target, (sn_retarget_settings){.travel = SN_TRAVEL_AS_AUTHORED});
    assert_v3_near(joint_at(&want, 30, "root")->position, sn_v3(0.25, 0, 0.5), 1e-6);
    assert_v3_near(joint_at(&on_hips, 30, "root")->position, sn_v3(0, 0, 0), 1e-6);
    assert_v3_near(joint_at(&authored, 30, "root")->position, sn_v3(0, 0, 0.5), 1e-6);
    assert_v3_near(joint_at(&on_hips, 17, "LeftHand")->position, joint_at(&want, 17, "LeftHand")->position, 1e-6);
    assert_v3_near(joint_at(&authored, 17, "LeftHand")->position, joint_at(&want, 17, "LeftHand")->position, 1e-6);
}

static void a_stance_that_is_turned_leaves_the_root_at_rest(void **state) {
    sn_scene *source = make_humanoid(*state, adult_build());
    key_ramp(source, "Hips", SN_CHANNEL_EULER, sn_v3(0, 40, 0), sn_v3(0, 44, 0));
    key_ramp(source, "LeftArm", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 0, -60));
    outcome out = retarget(*state, source, game_character(*state, 0.7));
    for (int frame = 0; frame <= 30; frame++) {
        assert_v3_near(joint_at(&out, frame, "root")->position, sn_v3(0, 0, 0), 1e-9);
        assert_q_near(joint_at(&out, frame, "root")->rotation, sn_q_identity(), 1e-6);
    }
}

static void a_container_and_a_centre_of_mass_are_no_roots(void **state) {
    sn_scene *scene = make_humanoid(*state, adult_build());
    int centre = add_above_hips(scene, "Bip01", SN_NODE_JOINT);
    scene->nodes.items[centre].transform.translation.y = 0.96;
    scene->nodes.items[joint_named(scene, "Hips")].transform.translation.y = 0;
    add_above_hips(scene, "Armature", SN_NODE_PLAIN);
    sn_character character = characterized(*state, scene);
    assert_int_equal(sn_find_root_joint(scene, &character), SN_NONE);
}

/* One stride of the sample walk, with its last frame made to repeat its first exactly. */
static sn_scene *one_stride(sn_arena *arena) {
    sample_clip clip = sample_actor(arena, SAMPLE_WALK, 30, 120);
    int frames = (int)round(30 * (clip.steps.items[2].touch - clip.steps.items[0].touch));
    sn_take *take = &clip.scene->takes.items[0];
    take->stop = sn_frame_to_ticks(clip.scene->rate, frames);
    sn_poses poses = poses_of(arena, clip.scene);
    sn_trs *first = sn_poses_frame(&poses, 0), *last = sn_poses_frame(&poses, frames);
    sn_vec3 stride = sn_v3(0, 0, last[0].position.z - first[0].position.z);
    unsigned char *channels = SN_ARRAY(arena, unsigned char, poses.node_count);
    for (int node = 0; node < poses.node_count; node++) {
        last[node] = (sn_trs){sn_v3_add(first[node].position, stride), first[node].rotation, first[node].scale};
        channels[node] = SN_COMMIT_ROTATION | (node == 0 ? SN_COMMIT_TRANSLATION : 0);
    }
    sn_poses_commit(clip.scene, take, &poses, channels);
    return clip.scene;
}

static void a_loop_stays_a_loop(void **state) {
    body_build build = adult_build();
    build.leg = 0.5;
    build.hip_width = 0.3;
    sn_scene *target = make_humanoid(*state, build);
    int root = add_above_hips(target, "root", SN_NODE_JOINT);
    outcome out = retarget(*state, one_stride(*state), target);
    assert_true(out.report.is_loop);
    const sn_trs *first = sn_poses_frame(&out.after, 0), *last = sn_poses_frame(&out.after, out.after.frames.count - 1);
    sn_vec3 stride = sn_v3_sub(last[root].position, first[root].position);
    assert_true(stride.z > 0.5);
    for (int node = 0; node < out.after.node_count; node++) {
        assert_v3_near(last[node].position, sn_v3_add(first[node].position, stride), 1e-4);
        assert_q_near(last[node].rotation, first[node].rotation, 0.05 * SN_RADIANS);
    }
    assert_false(retarget(*state, sample_actor(*state, SAMPLE_TURN, 30, 50).scene, target).report.is_loop);
}

static void a_loop_without_its_repeated_frame_comes_out_the_same(void **state) {
    body_build build = adult_build();
    build.leg = 0.5;
    build.hip_width = 0.3;
    const sn_scene *target = make_humanoid(*state, build);
    sn_scene *source = one_stride(*state);
    outcome want = retarget(*state, source, target);
    source->takes.items[0].stop -= sn_frame_to_ticks(source->rate, 1);
    outcome got = retarget(*state, source, target);
    assert_true(got.report.is_loop);
    for (int i = 0; i < got.after.frames.count * got.after.node_count; i++)
        assert_v3_near(got.after.world[i].position, want.after.world[i].position, 0.002);
}

static void a_loop_need_not_close_exactly(void **state) {
    sn_scene *source = one_stride(*state);
    const sn_scene *target = make_humanoid(*state, adult_build());
    sn_take *take = &source->takes.items[0];
    sn_ticks frame = sn_frame_to_ticks(source->rate, 1), length = take->stop - take->start;
    sn_take_stretch(source, take, (double)length / ((double)length - 0.2 * (double)frame));
    take->stop = take->start + length;
    assert_true(retarget(*state, source, target).report.is_loop);
    take->stop -= 4 * frame;
    assert_false(retarget(*state, source, target).report.is_loop);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(the_root_gets_one_path_wherever_the_source_keeps_it),
        arena_test(the_choice_moves_the_root_and_never_the_body),
        arena_test(a_stance_that_is_turned_leaves_the_root_at_rest),
        arena_test(a_container_and_a_centre_of_mass_are_no_roots),
        arena_test(a_loop_stays_a_loop),
        arena_test(a_loop_without_its_repeated_frame_comes_out_the_same),
        arena_test(a_loop_need_not_close_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
