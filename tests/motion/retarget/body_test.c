#include "support/retargeting.h"

#include "character/anatomy.h"
#include "samples/samples.h"
#include "scene/convert.h"
#include "support/check.h"
#include "support/humanoid.h"
#include "takes/bare_skeleton.h"

static sn_vec3 sole_at(const sn_character *body, const sn_poses *poses, int frame, int side, bool ball) {
    const sn_trs *foot = &sn_poses_frame(poses, frame)[body->joints.legs[side].end];
    return sn_v3_add(foot->position,
                     sn_q_rotate(foot->rotation, ball ? body->soles[side].ball : body->soles[side].heel));
}

static body_build dwarf_build(void) {
    body_build build = adult_build();
    build.leg *= 0.7;
    build.ankle_height += 0.03;
    build.hip_width = 0.3;
    build.arm_drop = 45;
    build.spine_count = 2;
    return build;
}

static void a_clip_on_its_own_skeleton_stays_as_it_is(void **state) {
    const sn_scene *walk = sample_actor(*state, SAMPLE_TURN, 30, 120).scene;
    outcome out = retarget(*state, walk, walk);
    for (int i = 0; i < out.after.frames.count * out.after.node_count; i++)
        assert_v3_near(out.after.world[i].position, out.before.world[i].position, 0.012);
}

static void arms_point_as_the_actors_whatever_the_rest_pose(void **state) {
    for (int drop = 0; drop <= 90; drop += 45) {
        body_build build = dwarf_build();
        build.arm_drop = drop;
        outcome out = retarget(*state, sample_actor(*state, SAMPLE_RUN, 30, 40).scene, make_humanoid(*state, build));
        for (int frame = 0; frame < out.after.frames.count; frame++) {
            const sn_limb *from = &out.actor.joints.arms[frame % 2], *to = &out.character.joints.arms[frame % 2];
            const sn_trs *before = sn_poses_frame(&out.before, frame), *after = sn_poses_frame(&out.after, frame);
            assert_v3_near(sn_pose_direction(after, to->upper, to->middle),
                           sn_pose_direction(before, from->upper, from->middle), 1e-6);
            assert_v3_near(sn_pose_direction(after, to->middle, to->end),
                           sn_pose_direction(before, from->middle, from->end), 1e-6);
        }
    }
}

static void axes_and_units_change_nothing(void **state) {
    const sn_scene *source = sample_actor(*state, SAMPLE_TURN, 30, 60).scene,
                   *target = make_humanoid(*state, dwarf_build());
    outcome want = retarget(*state, source, target);
    for (uint64_t seed = 1; seed <= 8; seed++) {
        sn_scene *other_source = with_random_axes(*state, source, seed),
                 *other_target = with_random_axes(*state, target, seed + 100);
        sn_space inches = sn_space_z_up(0.0254);
        sn_scene_convert_space(seed % 2 ? other_source : other_target, &inches);
        other_source->space.metres_per_unit *= (double)seed; /* a file that is wrong about its unit */
        outcome got = retarget(*state, other_source, other_target);
        for (int i = 0; i < got.after.frames.count * got.after.node_count; i++)
            assert_v3_near(got.after.world[i].position, want.after.world[i].position, 1e-5);
    }
}

static void a_zero_pose_that_does_not_stand_gives_nearly_the_same(void **state) {
    const sn_scene *source = sample_actor(*state, SAMPLE_WALK, 30, 120).scene, *target = sample_mannequin(*state);
    outcome want = retarget(*state, source, target), got = retarget(*state, with_bones_along_x(*state, source), target);
    for (int i = 0; i < got.after.frames.count * got.after.node_count; i++) {
        /* Nothing shows where the thumb or the last bone of a finger is neutral, so those get more room. */
        bool is_finger = sn_name_hint_of(target->nodes.items[i % got.after.node_count].name).parts == SN_PART_FINGER;
        assert_q_near(got.after.world[i].rotation, want.after.world[i].rotation, (is_finger ? 35 : 8) * SN_RADIANS);
    }
}

static void planted_feet_stay_put_on_the_floor(void **state) {
    for (int motion = SAMPLE_WALK; motion <= SAMPLE_TURN; motion++) {
        sample_clip clip = sample_actor(*state, (sample_motion)motion, 60, 240);
        outcome out = retarget(*state, clip.scene, make_humanoid(*state, dwarf_build()));
        assert_true(clip.steps.count >= 5);
        for (int i = 0; i < clip.steps.count; i++) {
            sample_step step = clip.steps.items[i];
            int side = step.left ? SN_LEFT : SN_RIGHT, flat = (int)(sn_lerp(step.touch, step.lift, 0.4) * 60),
                last = (int)(sn_lerp(step.touch, step.lift, 0.85) * 60);
            for (int frame = flat; frame <= last && frame < out.after.frames.count; frame++) {
                sn_vec3 ball = sole_at(&out.character, &out.after, frame, side, true);
                sn_vec3 moved = sn_v3_sub(ball, sole_at(&out.character, &out.after, flat, side, true));
                /* The actor rolls over its toe joint, so its own sole creeps a little. */
                sn_vec3 crept = sn_v3_sub(sole_at(&out.actor, &out.before, frame, side, true),
                                          sole_at(&out.actor, &out.before, flat, side, true));
                assert_v3_near(moved, sn_v3_scale(crept, out.character.leg_length / out.actor.leg_length), 0.004);
                assert_near(ball.y, 0, 0.004);
            }
        }
    }
}

static void feet_hold_while_the_hips_sway(void **state) {
    /* The hips move 10 cm over straight legs that stay where they are. */
    sn_scene *source = make_humanoid(*state, adult_build());
    double lean = asin(0.1 / 0.85) / SN_RADIANS;
    key_ramp(source, "Hips", SN_CHANNEL_TRANSLATION, sn_v3(0, 0.96, 0),
             sn_v3(0.1, 0.96 - 0.85 * (1 - cos(lean * SN_RADIANS)), 0));
    const char *const joints[] = {"LeftUpLeg", "RightUpLeg", "LeftFoot", "RightFoot"};
    for (int i = 0; i < SN_COUNT(joints); i++)
        key_ramp(source, joints[i], SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 0, i < 2 ? -lean : lean));
    body_build build = dwarf_build();
    outcome out = retarget(*state, source, make_humanoid(*state, build));
    assert_near(joint_at(&out, 30, "Hips")->position.x, 0.07, 0.001);
    for (int frame = 0; frame <= 30; frame++)
        assert_v3_near(joint_at(&out, frame, "LeftFoot")->position, sn_v3(build.hip_width / 2, build.ankle_height, 0),
                       0.002);
    assert_near(out.report.slide, 0, 0.002);
    assert_near(out.report.penetration, 0, 0.002);
}

static void slide_that_the_actor_has_is_reported_at_the_characters_size(void **state) {
    sn_scene *source = make_humanoid(*state, adult_build());
    key_ramp(source, "Hips", SN_CHANNEL_TRANSLATION, sn_v3(0, 0.96, 0), sn_v3(0.05, 0.96, 0));
    outcome out = retarget(*state, source, make_humanoid(*state, dwarf_build()));
    /* The middle three fifths of the one contact count. */
    assert_near(out.report.slide, 0.05 * 0.7 * 0.6, 0.003);
    assert_near(out.report.input_slide, out.report.slide, 0.001);
}

static void an_a_pose_is_lifted_to_a_level_arm_and_stays_the_rest_pose(void **state) {
    sn_scene *source = make_humanoid(*state, adult_build());
    key_ramp(source, "Head", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 0, 0));
    const sn_scene *target = make_humanoid(*state, dwarf_build());
    outcome out = retarget(*state, source, target);
    assert_v3_near(sn_v3_direction(joint_at(&out, 0, "LeftArm")->position, joint_at(&out, 0, "LeftHand")->position),
                   sn_v3(1, 0, 0), 1e-6);
    const sn_trs *before = sn_rest_pose(*state, target), *after = sn_rest_pose(*state, out.scene);
    assert_memory_equal(after, before, sizeof(sn_trs) * target->nodes.count);
}

static void feet_that_shuffle_round_stay_under_their_hips(void **state) {
    sn_scene *source = make_humanoid(*state, adult_build());
    key_ramp(source, "Hips", SN_CHANNEL_TRANSLATION, sn_v3(0, 0.96, 0), sn_v3(0, 0.96, 1));
    key_ramp(source, "Hips", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 180, 0));
    key_ramp(source, "LeftArm", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 0, -60));
    outcome out = retarget(*state, source, make_humanoid(*state, dwarf_build()));
    for (int frame = 0; frame <= 30; frame += 30) {
        sn_vec3 leg =
            sn_v3_sub(joint_at(&out, frame, "LeftFoot")->position, joint_at(&out, frame, "LeftUpLeg")->position);
        assert_near(hypot(leg.x, leg.z), 0, 0.05);
    }
}

static void the_floor_is_found_wherever_the_file_has_it(void **state) {
    sn_scene *source = sample_actor(*state, SAMPLE_WALK, 30, 90).scene;
    const sn_scene *target = make_humanoid(*state, dwarf_build());
    outcome want = retarget(*state, source, target);
    int stage = sn_scene_add_node(source, "Stage", SN_NONE, SN_NODE_PLAIN);
    source->nodes.items[0].parent = stage;
    source->nodes.items[stage].transform.translation.y = -93;
    outcome got = retarget(*state, source, target);
    for (int frame = 0; frame < 90; frame++)
        assert_v3_near(joint_at(&got, frame, "LeftFoot")->position, joint_at(&want, frame, "LeftFoot")->position,
                       0.005); /* off the floor, the height of the actor's ankles is a guess */
}

static void roll_is_shared_with_no_pop_at_half_a_turn(void **state) {
    sn_scene *source = make_humanoid(*state, adult_build());
    key_ramp(source, "LeftHand", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(200, 0, 0));
    for (int twists = TWISTS_IN_CHAIN; twists <= TWISTS_AS_LEAVES; twists++) {
        body_build build = adult_build();
        build.twists = (twist_joints)twists;
        outcome out = retarget(*state, source, make_humanoid(*state, build));
        for (int frame = 0; frame <= 30; frame++) {
            double roll = 200 * SN_RADIANS * frame / 30;
            assert_q_near(joint_at(&out, frame, "LeftHand")->rotation, sn_q_axis_angle(sn_v3(1, 0, 0), roll), 1e-6);
            assert_q_near(joint_at(&out, frame, "LeftForeArmRoll")->rotation, sn_q_axis_angle(sn_v3(1, 0, 0), roll / 2),
                          1e-6);
        }
    }
}

static void twist_joints_beside_their_bone_bend_and_roll_with_it(void **state) {
    sn_scene *source = make_humanoid(*state, adult_build()), *target = make_humanoid(*state, adult_build());
    key_ramp(source, "LeftForeArm", SN_CHANNEL_EULER, sn_v3(0, -90, 0), sn_v3(0, -90, 0));
    key_ramp(source, "LeftHand", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(200, 0, 0));
    add_joint_under(target, "L ForeTwist", "LeftArm", sn_v3(0.53 * 0.55, 0, 0));
    add_joint_under(target, "L ForeTwist1", "L ForeTwist", sn_v3(0.47 * 0.55 / 2, 0, 0));
    outcome out = retarget(*state, source, target);
    for (int frame = 0; frame <= 30; frame++) {
        sn_quat half_roll = sn_q_axis_angle(sn_v3(1, 0, 0), 100 * SN_RADIANS * frame / 30);
        assert_q_near(joint_at(&out, frame, "L ForeTwist1")->rotation,
                      sn_q_mul(joint_at(&out, frame, "LeftForeArm")->rotation, half_roll), 1e-6);
    }
}

static void one_spine_joint_bends_four_evenly(void **state) {
    body_build stiff = adult_build(), supple = adult_build();
    stiff.spine_count = 1;
    supple.spine_count = 4;
    supple.is_max_biped = true;
    sn_scene *source = make_humanoid(*state, stiff);
    key_ramp(source, "Spine", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(40, 0, 0));
    key_ramp(source, "Neck", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 50, 0));
    outcome out = retarget(*state, source, make_humanoid(*state, supple));
    const char *const spine[] = {"Spine", "Spine1", "Spine2", "Spine3"};
    for (int i = 0; i < 4; i++)
        assert_q_near(joint_at(&out, 30, spine[i])->rotation,
                      sn_q_axis_angle(sn_v3(1, 0, 0), 10 * (i + 1) * SN_RADIANS), 1e-6);
    /* The thighs hang from the spine and the collars from the neck, yet neither follows. */
    assert_v3_near(joint_at(&out, 30, "LeftFoot")->position, joint_at(&out, 0, "LeftFoot")->position, 1e-6);
    assert_v3_near(sn_v3_sub(joint_at(&out, 30, "LeftArm")->position, joint_at(&out, 30, "RightArm")->position),
                   sn_v3(0.36, 0, 0), 1e-6);
}

static void fingers_curl_as_the_actors(void **state) {
    body_build build = adult_build();
    build.has_fingers = true;
    sn_scene *source = make_humanoid(*state, build);
    key_ramp(source, "RightHandRing2", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 0, 90));
    build.arm_drop = 50;
    sn_scene *target = make_humanoid(*state, build);
    target->nodes.items[joint_named(target, "RightHandRing2")].transform.rotation.z = 30; /* bound half closed */
    outcome out = retarget(*state, source, target);
    int middle = joint_named(target, "RightHandRing2");
    assert_v3_near(sn_pose_direction(sn_poses_frame(&out.after, 0), middle, middle + 1), sn_v3(-1, 0, 0), 1e-6);
    assert_v3_near(sn_pose_direction(sn_poses_frame(&out.after, 30), middle, middle + 1), sn_v3(0, -1, 0), 1e-6);
}

static void fingers_can_be_left_as_they_were_bound(void **state) {
    body_build build = adult_build();
    build.has_fingers = true;
    sn_scene *source = make_humanoid(*state, build);
    key_ramp(source, "RightHandRing2", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 0, 90));
    outcome out =
        retarget_with(*state, source, make_humanoid(*state, build), (sn_retarget_settings){.without_fingers = true});
    assert_q_near(joint_at(&out, 30, "RightHandRing2")->rotation, sn_q_identity(), 1e-6);
}

static void joints_that_the_actor_lacks_keep_their_pose(void **state) {
    body_build build = adult_build();
    build.has_fingers = true;
    sn_scene *source = make_humanoid(*state, adult_build());
    key_ramp(source, "LeftArm", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(30, -60, 40));
    outcome out = retarget(*state, source, make_humanoid(*state, build));
    for (int frame = 0; frame <= 30; frame++)
        assert_q_near(joint_at(&out, frame, "LeftHandIndex2")->rotation, joint_at(&out, frame, "LeftHand")->rotation,
                      1e-6);
}

static void a_hand_that_hangs_at_rest_is_straight_when_the_actors_is(void **state) {
    sn_scene *source = make_humanoid(*state, adult_build());
    source->nodes.items[joint_named(source, "LeftHand_End")].transform.translation = sn_v3(0, -0.15, 0);
    source->nodes.items[joint_named(source, "RightHand_End")].transform.translation = sn_v3(0, -0.15, 0);
    key_ramp(source, "LeftHand", SN_CHANNEL_EULER, sn_v3(0, 0, 80), sn_v3(0, 0, 100));
    outcome out = retarget(*state, source, make_humanoid(*state, adult_build()));
    assert_q_near(joint_at(&out, 15, "LeftHand")->rotation, sn_q_identity(), 1e-6);
    assert_q_near(joint_at(&out, 15, "RightHand")->rotation, sn_q_identity(), 1e-6); /* there only the marker is odd */
}

static void forward_becomes_the_characters_forward(void **state) {
    sn_scene *target = make_humanoid(*state, adult_build());
    target->nodes.items[0].transform.rotation.y = 180;
    outcome out = retarget(*state, sample_actor(*state, SAMPLE_WALK, 30, 60).scene, target);
    assert_v3_near(sn_v3_direction(joint_at(&out, 0, "Hips")->position, joint_at(&out, 59, "Hips")->position),
                   sn_v3(0, 0, -1), 0.05);
}

static void timing_and_events_are_kept(void **state) {
    sn_scene *source = sample_actor(*state, SAMPLE_WALK, 24, 50).scene;
    sn_take *take = &source->takes.items[0];
    take->start = sn_frame_to_ticks(source->rate, 10);
    SN_PUSH(*state, take->events,
            (sn_event){"Stamp", characterized(*state, source).joints.legs[SN_RIGHT].end, take->start + 12345});
    outcome out = retarget(*state, source, make_humanoid(*state, dwarf_build()));
    const sn_take *made = &out.scene->takes.items[0];
    assert_true(sn_rate_equal(out.scene->rate, source->rate) && made->start == take->start && made->stop == take->stop);
    assert_int_equal(made->events.count, 1);
    assert_int_equal(made->events.items[0].node, joint_named(out.scene, "RightFoot"));
    assert_int_equal(made->events.items[0].time, take->start + 12345);
}

static void a_single_frame_is_a_take(void **state) {
    sn_scene *source = sample_actor(*state, SAMPLE_WALK, 30, 30).scene;
    source->takes.items[0].stop = source->takes.items[0].start;
    outcome out = retarget(*state, source, make_humanoid(*state, dwarf_build()));
    assert_near(joint_at(&out, 0, "Hips")->position.y, 0.73, 0.05);
}

static void a_bare_skeleton_moves_the_same_and_rests_as_it_was_bound(void **state) {
    sn_scene *target = sample_mannequin(*state);
    int elbow = characterized(*state, target).joints.arms[SN_LEFT].middle;
    sn_node bound = target->nodes.items[elbow];
    target->nodes.items[elbow].transform.rotation = sn_v3(10, 80, 0);
    outcome out = retarget(*state, sample_actor(*state, SAMPLE_RUN, 30, 20).scene, target);
    sn_vec3 hand = sn_poses_frame(&out.after, 7)[out.character.joints.arms[SN_LEFT].end].position;

    sn_keep_bare_skeleton(out.scene, out.character.joints.hips);
    assert_true(out.scene->nodes.count < target->nodes.count);
    for (int node = 0; node < out.scene->nodes.count; node++)
        assert_null(out.scene->nodes.items[node].mesh);
    assert_v3_near(out.scene->nodes.items[joint_named(out.scene, bound.name)].transform.rotation,
                   bound.transform.rotation, 1e-4);
    out.after = poses_of(*state, out.scene);
    assert_v3_near(joint_at(&out, 7, target->nodes.items[out.character.joints.arms[SN_LEFT].end].name)->position, hand,
                   1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_clip_on_its_own_skeleton_stays_as_it_is),
        arena_test(arms_point_as_the_actors_whatever_the_rest_pose),
        arena_test(axes_and_units_change_nothing),
        arena_test(a_zero_pose_that_does_not_stand_gives_nearly_the_same),
        arena_test(planted_feet_stay_put_on_the_floor),
        arena_test(feet_hold_while_the_hips_sway),
        arena_test(slide_that_the_actor_has_is_reported_at_the_characters_size),
        arena_test(an_a_pose_is_lifted_to_a_level_arm_and_stays_the_rest_pose),
        arena_test(fingers_can_be_left_as_they_were_bound),
        arena_test(feet_that_shuffle_round_stay_under_their_hips),
        arena_test(the_floor_is_found_wherever_the_file_has_it),
        arena_test(roll_is_shared_with_no_pop_at_half_a_turn),
        arena_test(twist_joints_beside_their_bone_bend_and_roll_with_it),
        arena_test(one_spine_joint_bends_four_evenly),
        arena_test(fingers_curl_as_the_actors),
        arena_test(joints_that_the_actor_lacks_keep_their_pose),
        arena_test(a_hand_that_hangs_at_rest_is_straight_when_the_actors_is),
        arena_test(forward_becomes_the_characters_forward),
        arena_test(timing_and_events_are_kept),
        arena_test(a_single_frame_is_a_take),
        arena_test(a_bare_skeleton_moves_the_same_and_rests_as_it_was_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
