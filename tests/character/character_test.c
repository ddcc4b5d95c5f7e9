#include "character/character.h"

#include "base/text.h"
#include "character/joint_map.h"
#include "character/survey.h"
#include "samples/samples.h"
#include "scene/convert.h"
#include "support/check.h"
#include "support/humanoid.h"

static void assert_named(const sn_scene *named, int joint, const char *side, const char *name) {
    require(joint != SN_NONE, "no %s%s", side, name);
    assert_string_equal(named->nodes.items[joint].name, sn_text_format(named->arena, "%s%s", side, name));
}

static void assert_limbs_mapped(const sn_scene *named, const sn_joint_map *map, const body_build *build, sn_side side) {
    const char *word = side == SN_LEFT ? "Left" : "Right";
    const sn_limb *arm = &map->arms[side], *leg = &map->legs[side];
    const int joints[] = {arm->collar, arm->upper, arm->middle, arm->end, leg->upper, leg->middle, leg->end};
    const char *const names[] = {"Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"};
    for (int i = 0; i < SN_COUNT(joints); i++)
        assert_named(named, joints[i], word, names[i]);
    assert_int_equal(leg->toe != SN_NONE, build->has_toes);
    if (build->twists == TWISTS_IN_CHAIN) assert_int_equal(arm->lower_twists.count, 1);
    const char *const knuckles[] = {"HandThumb1", "HandIndex1", "HandMiddle1", "HandRing1", "HandPinky1"};
    for (int finger = 0; finger < SN_FINGER_COUNT; finger++) {
        assert_int_equal(arm->fingers[finger].count, build->has_fingers ? 3 : 0);
        if (build->has_fingers) assert_named(named, arm->fingers[finger].items[0], word, knuckles[finger]);
    }
}

static void assert_mapped(const sn_scene *named, const sn_joint_map *map, const body_build *build) {
    assert_named(named, map->hips, "", "Hips");
    assert_named(named, map->head, "", "Head");
    assert_int_equal(map->spine.count, build->spine_count);
    assert_int_equal(map->neck.count, 1);
    assert_limbs_mapped(named, map, build, SN_LEFT);
    assert_limbs_mapped(named, map, build, SN_RIGHT);
}

static void assert_t_pose(const sn_character *character, double tolerance) {
    for (int side = 0; side < 2; side++) {
        const sn_limb *arm = &character->joints.arms[side], *leg = &character->joints.legs[side];
        sn_vec3 outward = sn_v3(side == SN_LEFT ? 1 : -1, 0, 0);
        assert_v3_near(sn_pose_direction(character->t_pose, arm->upper, arm->middle), outward, 1e-9);
        assert_v3_near(sn_pose_direction(character->t_pose, arm->middle, arm->end), outward, 1e-9);
        assert_v3_near(sn_pose_direction(character->t_pose, leg->upper, leg->end), sn_v3(0, -1, 0), 1e-9);
        const sn_trs *foot = &character->t_pose[leg->end];
        sn_vec3 ball = sn_v3_add(foot->position, sn_q_rotate(foot->rotation, character->soles[side].ball));
        assert_near(ball.y, 0, tolerance);
        assert_true(ball.z > 0.05 && ball.x * outward.x > 0);
    }
    assert_v3_near(sn_pose_direction(character->t_pose, character->joints.hips, character->joints.head), sn_v3(0, 1, 0),
                   0.1);
}

static void any_build_maps_with_or_without_names(void **state) {
    uint64_t seed = 7;
    for (int round = 0; round < 150; round++) {
        body_build build = {.leg = random_between(&seed, 0.5, 1.1),
                            .ankle_height = random_between(&seed, 0.05, 0.12),
                            .hip_width = random_between(&seed, 0.16, 0.3),
                            .arm = random_between(&seed, 0.45, 0.8),
                            .arm_drop = random_between(&seed, 0, 90),
                            .spine_count = 1 + round % 5,
                            .twists = (twist_joints)(round % 3),
                            .has_fingers = round % 2,
                            .has_toes = round % 7 > 1,
                            .is_max_biped = round % 5 > 1 && round % 4 == 0};
        const sn_scene *named = make_humanoid(*state, build);
        sn_scene *scene = with_random_axes(*state, named, seed);
        for (int pass = 0; pass < 2; pass++, strip_names(scene)) {
            sn_character character = characterized(*state, scene);
            assert_mapped(named, &character.joints, &build);
            assert_t_pose(&character, 1e-9);
            assert_near(character.leg_length, build.leg, 1e-9);
            assert_near(character.t_pose[character.joints.legs[SN_LEFT].end].position.y, build.ankle_height, 1e-9);
        }
    }
}

static void the_body_outvotes_names_on_the_wrong_side(void **state) {
    sn_scene *scene = make_humanoid(*state, adult_build());
    int left = joint_named(scene, "LeftUpLeg"), right = joint_named(scene, "RightUpLeg");
    scene->nodes.items[left].name = "RightUpLeg";
    scene->nodes.items[right].name = "LeftUpLeg";
    sn_notes notes = {.arena = *state};
    sn_character character;
    sn_error err;
    assert_ok(sn_characterize(*state, scene, NULL, &notes, &character, &err), err);
    assert_int_equal(character.joints.legs[SN_LEFT].upper, left);
    assert_int_equal(notes.list.count, 1);
    assert_contains(notes.list.items[0].text, "\"RightUpLeg\" is taken as the left thigh");
}

static void a_skinned_character_is_taken_in_its_bind_pose(void **state) {
    sn_scene *scene = sample_mannequin(*state);
    sn_character bound = characterized(*state, scene);
    scene->nodes.items[bound.joints.arms[SN_LEFT].middle].transform.rotation = sn_v3(40, 90, 10);
    scene->nodes.items[bound.joints.head].transform.rotation = sn_v3(0, 60, 0);
    sn_character posed = characterized(*state, scene);
    assert_int_equal(posed.reference, SN_REFERENCE_BIND);
    assert_t_pose(&posed, 1e-6);
    assert_q_near(posed.t_pose[posed.joints.head].rotation, bound.t_pose[bound.joints.head].rotation, 1e-6);
    assert_true(posed.joints.arms[SN_RIGHT].lower_twists.count > 0);
}

static void a_frame_of_the_clip_is_no_reference(void **state) {
    sn_scene *scene = sample_actor(*state, SAMPLE_RUN, 30, 60).scene;
    scene->nodes.items[characterized(*state, scene).joints.legs[SN_LEFT].middle].transform.rotation = sn_v3(80, 0, 0);
    assert_int_equal(characterized(*state, scene).reference, SN_REFERENCE_ZERO);
}

static void a_t_pose_is_built_where_no_pose_stands(void **state) {
    const sn_scene *plain = sample_actor(*state, SAMPLE_WALK, 30, 120).scene;
    sn_character want = characterized(*state, plain), got = characterized(*state, with_bones_along_x(*state, plain));
    assert_int_equal(got.reference, SN_REFERENCE_MOTION);
    assert_t_pose(&got, 0.01);
    const int joints[] = {want.joints.head, want.joints.arms[SN_LEFT].end, want.joints.legs[SN_RIGHT].toe};
    for (int i = 0; i < SN_COUNT(joints); i++)
        assert_v3_near(got.t_pose[joints[i]].position, want.t_pose[joints[i]].position, 0.07);
}

static void facing_and_a_mislabelled_up_axis_are_found(void **state) {
    sn_scene *scene = make_humanoid(*state, adult_build());
    scene->nodes.items[0].transform.rotation = sn_v3(0, 90, 0);
    assert_v3_near(characterized(*state, scene).facing, sn_v3(1, 0, 0), 1e-9);

    scene = make_humanoid(*state, adult_build());
    sn_space z_up = sn_space_z_up(1);
    sn_scene_convert_space(scene, &z_up);
    scene->space = sn_space_y_up(1);
    sn_character character = characterized(*state, scene);
    assert_v3_near(sn_q_rotate(character.upright, sn_v3(0, 0, 1)), sn_v3(0, 1, 0), 1e-9);
    assert_t_pose(&character, 1e-9);
}

static void units_and_up_are_inferred(void **state) {
    const double units[] = {0.001, 0.01, 0.0254, 0.1, 1};
    for (int i = 0; i < 2 * SN_COUNT(units); i++) {
        sn_space space = i % 2 ? sn_space_z_up(units[i / 2]) : sn_space_y_up(units[i / 2]);
        sn_scene *scene = sample_actor(*state, SAMPLE_TURN, 30, 60).scene;
        sn_scene_convert_space(scene, &space);
        scene->space = sn_space_y_up(7);
        sn_space inferred = sn_infer_space(*state, scene);
        assert_near(inferred.metres_per_unit, space.metres_per_unit, 0);
        assert_v3_near(inferred.up, space.up, 0);
    }
}

static void lying_on_the_floor_does_not_change_up(void **state) {
    sn_scene *scene = make_humanoid(*state, adult_build());
    key_ramp(scene, "Hips", SN_CHANNEL_EULER, sn_v3(90, 0, 0), sn_v3(88, 0, 0));
    key_ramp(scene, "Hips", SN_CHANNEL_TRANSLATION, sn_v3(0, 0.15, 0), sn_v3(0, 0.15, 0.3));
    assert_v3_near(sn_infer_space(*state, scene).up, sn_v3(0, 1, 0), 0);
    assert_near(characterized(*state, scene).upright.w, 1, 0);
}

static const char *refusal(sn_arena *arena, const sn_scene *scene, const char *corrections) {
    sn_error err;
    sn_character character;
    const json_t *json = corrections ? sn_json_parse(arena, sn_bytes_of_text(corrections), &err) : NULL;
    assert_false(sn_characterize(arena, scene, json, NULL, &character, &err));
    return sn_text_format(arena, "%s", err.message);
}

static void what_has_no_legs_is_refused(void **state) {
    sn_scene *rope = sn_scene_new(*state);
    assert_contains(refusal(*state, rope, NULL), "cannot map the skeleton");
    for (int i = 0; i < 20; i++) {
        sn_scene_add_node(rope, "link", i - 1, SN_NODE_JOINT);
        SN_LAST(rope->nodes)->transform.translation.y = 0.2;
    }
    assert_contains(refusal(*state, rope, NULL), "cannot map the skeleton");
}

static void a_body_that_rests_on_all_fours_is_an_animal(void **state) {
    body_build build = adult_build();
    build.arm = build.leg;
    build.arm_drop = 90;
    sn_scene *dog = make_humanoid(*state, build);
    const char *const turned_back[] = {"LeftUpLeg", "RightUpLeg", "LeftArm", "RightArm"};
    dog->nodes.items[0].transform.rotation.x = 90;
    for (int i = 0; i < SN_COUNT(turned_back); i++)
        dog->nodes.items[joint_named(dog, turned_back[i])].transform.rotation.x = -90;
    assert_int_equal(characterized(*state, dog).legs.count, 4);
}

static void corrections_are_obeyed_and_checked(void **state) {
    const sn_scene *scene = make_humanoid(*state, adult_build());
    sn_error err;
    sn_character character;
    const json_t *json =
        sn_json_parse(*state, sn_bytes_of_text("{\"left_toe\": null, \"neck\": [], \"head\": \"neck\"}"), &err);
    assert_ok(sn_characterize(*state, scene, json, NULL, &character, &err), err);
    assert_int_equal(character.joints.legs[SN_LEFT].toe, SN_NONE);
    assert_int_equal(character.joints.head, joint_named(scene, "Neck"));
    assert_int_equal(character.joints.legs[SN_RIGHT].toe, joint_named(scene, "RightToeBase"));

    assert_contains(refusal(*state, scene, "{\"left_hnd\": \"LeftHand\"}"), "left_hand");
    assert_contains(refusal(*state, scene, "{\"left_hand\": \"LeftHnd\"}"), "did you mean \"LeftHand\"");
    assert_contains(refusal(*state, scene, "{\"left_hand\": \"RightHand\"}"), "does not lie under \"LeftForeArm\"");
    assert_contains(refusal(*state, scene, "{\"left_shin\": null}"), "the left leg");
    assert_contains(refusal(*state, scene, "{\"head\": \"Spine\"}"), "head: joint \"Spine\" does not lie under");
    assert_contains(refusal(*state, scene, "{\"head\": \"Spine\", \"spine\": [\"Spine\"]}"), "both spine and head");
    assert_contains(refusal(*state, scene, "{\"spine\": 3}"), "list");
    assert_contains(refusal(*state, scene, "{\"version\": 2}"), "version");
}

static void a_saved_map_gives_the_same_map_without_names(void **state) {
    sn_scene *scene = sample_mannequin(*state);
    sn_character named = characterized(*state, scene), reread;
    strip_names(scene);
    json_t *saved = sn_json_own(*state, sn_joint_map_to_json(*state, scene, &named.joints));
    sn_error err;
    assert_ok(sn_characterize(*state, scene, saved, NULL, &reread, &err), err);
    assert_true(json_equal(saved, sn_json_own(*state, sn_joint_map_to_json(*state, scene, &reread.joints))));
}

static void two_characters_in_one_file_stay_apart(void **state) {
    const sn_scene *one = make_humanoid(*state, adult_build());
    sn_scene *both = sn_scene_new(*state);
    sn_scene_add_node(both, "Stage", SN_NONE, SN_NODE_PLAIN);
    for (int i = 0; i < 2 * one->nodes.count; i++) {
        int copy = i / one->nodes.count;
        sn_node node = one->nodes.items[i % one->nodes.count];
        node.name = sn_text_format(*state, "%s:%s", copy ? "b" : "a", node.name);
        if (node.parent == SN_NONE) node.transform.translation.x = copy ? 1 : -1;
        node.parent = node.parent == SN_NONE ? 0 : 1 + node.parent + copy * one->nodes.count;
        SN_PUSH(*state, both->nodes, node);
    }
    sn_notes notes = {.arena = *state};
    sn_character character;
    sn_error err;
    assert_ok(sn_characterize(*state, both, NULL, &notes, &character, &err), err);
    assert_int_equal(notes.list.count, 1);
    assert_contains(notes.list.items[0].text, "second skeleton");
    for (int copy = 0; copy < 2; copy++) {
        const char *space = copy ? "b:" : "a:";
        const json_t *json = sn_json_own(*state, json_pack("{ss}", "hips", sn_text_format(*state, "%sHips", space)));
        assert_ok(sn_characterize(*state, both, json, NULL, &character, &err), err);
        assert_named(both, character.joints.arms[SN_RIGHT].end, space, "RightHand");
        assert_named(both, character.joints.legs[SN_LEFT].end, space, "LeftFoot");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(any_build_maps_with_or_without_names),
        arena_test(the_body_outvotes_names_on_the_wrong_side),
        arena_test(a_skinned_character_is_taken_in_its_bind_pose),
        arena_test(a_frame_of_the_clip_is_no_reference),
        arena_test(a_t_pose_is_built_where_no_pose_stands),
        arena_test(facing_and_a_mislabelled_up_axis_are_found),
        arena_test(units_and_up_are_inferred),
        arena_test(lying_on_the_floor_does_not_change_up),
        arena_test(what_has_no_legs_is_refused),
        arena_test(a_body_that_rests_on_all_fours_is_an_animal),
        arena_test(corrections_are_obeyed_and_checked),
        arena_test(a_saved_map_gives_the_same_map_without_names),
        arena_test(two_characters_in_one_file_stay_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
