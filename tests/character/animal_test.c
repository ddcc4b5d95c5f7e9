#include "base/text.h"
#include "character/humanik.h"
#include "character/joint_map.h"
#include "support/animals.h"
#include "support/check.h"
#include "support/humanoid.h"

static const char *const dog_paws[] = {"LeftPaw", "LeftWrist", "RightPaw", "RightWrist"};

static const sn_leg *leg_named(const sn_character *character, const char *name) {
    for (int i = 0; i < character->legs.count; i++)
        if (!strcmp(character->legs.items[i].name, name)) return &character->legs.items[i];
    require(false, "no leg %s", name);
}

/* `joints` are the girdle, upper, lower, hock, paw and toe on the left; "-" for none. */
static void assert_pair(const sn_character *character, const sn_scene *named, const char *pair, const char *suffix,
                        const char *const joints[6]) {
    for (int side = 0; side < 2; side++) {
        const char *word = side == SN_LEFT ? "Left" : "Right";
        const sn_limb *leg = &leg_named(character, sn_text_format(named->arena, "%s%s", word, pair))->joints;
        const int found[] = {leg->collar, leg->upper, leg->middle, leg->hock, leg->end, leg->toe};
        for (int i = 0; i < SN_COUNT(found); i++)
            assert_string_equal(found[i] == SN_NONE ? "-" : named->nodes.items[found[i]].name,
                                *joints[i] == '-' ? "-"
                                                  : sn_text_format(named->arena, "%s%s%s", word, joints[i], suffix));
    }
}

static void assert_stands(const sn_character *character, double tolerance) {
    for (const sn_leg *leg = character->legs.items; leg < character->legs.items + character->legs.count; leg++) {
        const sn_trs *paw = &character->t_pose[leg->joints.end];
        sn_vec3 twin = character->t_pose[character->legs.items[leg->twin].joints.end].position;
        assert_v3_near(paw->position, sn_v3(-twin.x, twin.y, twin.z), tolerance);
        assert_true((paw->position.x > 0) == sn_text_starts_with(leg->name, "Left"));
        assert_near(paw->position.y + sn_q_rotate(paw->rotation, leg->sole.ball).y, 0, 1e-9);
    }
    assert_true(character->t_pose[character->joints.head].position.z >
                character->t_pose[character->joints.hips].position.z);
}

static void assert_is_dog(const sn_character *dog, const sn_scene *named) {
    assert_int_equal(dog->legs.count, 4);
    assert_pair(dog, named, "Rear", "", (const char *[]){"-", "Thigh", "Shin", "Hock", "Paw", "Toe"});
    assert_pair(dog, named, "Front", "", (const char *[]){"Scapula", "Arm", "Forearm", "-", "Wrist", "Finger"});
    assert_int_equal(dog->joints.hips, joint_named(named, "Hips"));
    assert_int_equal(sn_joint_map_chest(&dog->joints), joint_named(named, "Chest"));
    assert_int_equal(dog->joints.head, joint_named(named, "Head"));
    assert_int_equal(dog->joints.neck.count, 1);
    assert_int_equal(dog->joints.tail.count, 3);
    assert_int_equal(dog->joints.tail.items[0], joint_named(named, "Tail1"));
}

static void a_dog_is_found_whatever_its_names_and_heading(void **state) {
    const sn_scene *named = make_dog(*state);
    for (uint64_t seed = 0; seed < 8; seed++) {
        sn_scene *scene = make_dog(*state);
        scene->nodes.items[0].transform.rotation.y = 45.0 * (double)seed;
        if (seed % 2) strip_names(scene);
        sn_character dog = characterized(*state, scene);
        assert_is_dog(&dog, named);
        assert_int_equal(dog.reference, SN_REFERENCE_REST);
        assert_stands(&dog, 1e-9);
        assert_near(dog.t_pose[dog.joints.hips].position.y, 0.62, 1e-9);
        assert_near(dog.leg_length, hypot(0.2, 0.08) + hypot(0.19, 0.14) + hypot(0.15, 0.03), 1e-9);
    }
}

static void a_dog_in_a_file_that_is_wrong_about_up_is_stood_up(void **state) {
    sn_scene *scene = make_dog(*state);
    scene->nodes.items[0].transform.rotation.x = 90;
    sn_character dog = characterized(*state, scene);
    assert_is_dog(&dog, scene);
    assert_v3_near(sn_q_rotate(dog.upright, sn_v3(0, 0, 1)), sn_v3(0, 1, 0), 1e-9);
}

static void without_a_standing_pose_the_motion_gives_one(void **state) {
    sn_scene *named = make_dog(*state);
    key_ramp(named, "Hips", SN_CHANNEL_EULER, sn_v3(0, 20, 0), sn_v3(0, 200, 0));
    key_ramp(named, "LeftThigh", SN_CHANNEL_EULER, sn_v3(-20, 0, 0), sn_v3(20, 0, 0));
    key_ramp(named, "RightArm", SN_CHANNEL_EULER, sn_v3(-20, 0, 0), sn_v3(20, 0, 0));
    sn_scene *scene = with_bones_along_x(*state, named);
    strip_names(scene);
    sn_character dog = characterized(*state, scene);
    assert_is_dog(&dog, named);
    assert_int_equal(dog.reference, SN_REFERENCE_MOTION);
    assert_stands(&dog, 0.001);
    assert_near(dog.t_pose[dog.joints.hips].position.y, 0.62, 0.02);
    assert_near(dog.t_pose[joint_named(named, "LeftHock")].position.y, 0.19, 0.02);
    assert_near(dog.t_pose[joint_named(named, "RightFinger")].position.y, 0.015, 0.02);
}

static void a_walking_dog_keeps_its_rest_pose(void **state) {
    sn_scene *scene = make_dog(*state);
    key_stepping(scene, dog_paws, SN_COUNT(dog_paws), 0.3);
    sn_character dog = characterized(*state, scene);
    assert_is_dog(&dog, scene);
    assert_int_equal(dog.reference, SN_REFERENCE_REST);
}

static void bugs_have_their_legs_named_from_the_front(void **state) {
    static const char *const names[][4] = {{"Front", "Middle", "Rear"}, {"Front", "Middle1", "Middle2", "Rear"}};
    for (int round = 0; round < 4; round++) {
        int pairs = 3 + round % 2;
        sn_scene *named = make_bug(*state, pairs), *scene = make_bug(*state, pairs);
        scene->nodes.items[0].transform.rotation.y = 90;
        if (round >= 2) strip_names(scene);
        sn_character bug = characterized(*state, scene);
        assert_int_equal(bug.legs.count, 2 * pairs);
        for (int pair = 0; pair < pairs; pair++)
            assert_pair(&bug, named, names[round % 2][pair], sn_text_format(*state, "%d", pair + 1),
                        (const char *[]){"Coxa", "Femur", "Tibia", "Tarsus", "Claw", "-"});
        assert_int_equal(bug.joints.head, joint_named(named, "Head"));
        assert_stands(&bug, 1e-9);
    }
}

static void a_bird_stands_on_its_legs_though_its_wings_are_longer(void **state) {
    sn_scene *named = make_bird(*state), *scene = make_bird(*state);
    strip_names(scene);
    sn_character bird = characterized(*state, scene);
    assert_int_equal(bird.joints.body, SN_ANIMAL);
    assert_int_equal(bird.legs.count, 2);
    assert_pair(&bird, named, "", "", (const char *[]){"-", "Thigh", "Shin", "Hock", "Paw", "Toe"});
    assert_int_equal(sn_joint_map_chest(&bird.joints), joint_named(named, "Chest"));
    assert_int_equal(bird.joints.head, joint_named(named, "Head"));
    assert_int_equal(bird.joints.tail.count, 2);
}

static void a_horse_has_a_hock_in_front_too(void **state) {
    static const placed_joint joints[] = {{"Root", NULL, 0, 0, 0},
                                          {"Hips", "Root", 0, 1.45, -0.55},
                                          {"Chest", "Hips", 0, 1.42, 0.35},
                                          {"Neck", "Chest", 0, 1.5, 0.65},
                                          {"Head", "Neck", 0, 1.95, 1.1},
                                          {"Tail1", "Hips", 0, 1.42, -0.85},
                                          {"Tail2", "Tail1", 0, 0.9, -1},
                                          {"Tail3", "Tail2", 0, 0.2, -1},
                                          {"*Thigh", "Hips", 0.17, 1.3, -0.62},
                                          {"*Shin", "*Thigh", 0.2, 0.95, -0.42},
                                          {"*Hock", "*Shin", 0.16, 0.56, -0.72},
                                          {"*Paw", "*Hock", 0.15, 0.17, -0.72},
                                          {"*Toe", "*Paw", 0.15, 0.04, -0.65},
                                          {"*Scapula", "Chest", 0.12, 1.48, 0.45},
                                          {"*Arm", "*Scapula", 0.18, 1.15, 0.7},
                                          {"*Forearm", "*Arm", 0.17, 0.9, 0.52},
                                          {"*Carpus", "*Forearm", 0.15, 0.48, 0.55},
                                          {"*Fetlock", "*Carpus", 0.15, 0.17, 0.54},
                                          {"*Hoof", "*Fetlock", 0.15, 0.04, 0.61},
                                          {"*Goal", "Root", 0.15, 0.04, 0.61}};
    sn_scene *named = sn_scene_new(*state);
    add_joints(named, joints, SN_COUNT(joints), "Left", "Right");
    sn_scene *scene = sn_scene_clone(*state, named);
    strip_names(scene);
    sn_character horse = characterized(*state, scene);
    assert_int_equal(horse.legs.count, 4);
    assert_pair(&horse, named, "Rear", "", (const char *[]){"-", "Thigh", "Shin", "Hock", "Paw", "Toe"});
    assert_pair(&horse, named, "Front", "", (const char *[]){"Scapula", "Arm", "Forearm", "Carpus", "Fetlock", "Hoof"});
    assert_int_equal(horse.joints.tail.count, 3);
}

static void a_person_who_crawls_through_a_take_is_no_animal(void **state) {
    static const char *const turned_back[] = {"LeftUpLeg", "RightUpLeg", "LeftArm", "RightArm"};
    body_build build = adult_build();
    build.arm = build.leg;
    build.arm_drop = 90;
    sn_scene *scene = make_humanoid(*state, build);
    key_ramp(scene, "Hips", SN_CHANNEL_EULER, sn_v3(85, 0, 0), sn_v3(95, 0, 0));
    for (int i = 0; i < SN_COUNT(turned_back); i++)
        key_ramp(scene, turned_back[i], SN_CHANNEL_EULER, sn_v3(-80, 0, 0), sn_v3(-100, 0, 0));
    assert_int_equal(characterized(*state, scene).joints.body, SN_HUMANOID);
    assert_int_equal(characterized(*state, with_bones_along_x(*state, scene)).joints.body, SN_HUMANOID);
}

static bool correct(const sn_scene *scene, const char *text, sn_character *out, sn_error *err) {
    const json_t *file = sn_json_parse(scene->arena, sn_bytes_of_text(text), err);
    assert_ok(file, *err);
    return sn_characterize(scene->arena, scene, file, NULL, out, err);
}

static void a_saved_map_reads_back_the_same(void **state) {
    sn_scene *scene = make_bug(*state, 4);
    sn_character found = characterized(*state, scene), again;
    const json_t *file = sn_json_own(*state, sn_joint_map_to_json(*state, scene, &found.joints));
    sn_error err;
    assert_ok(sn_characterize(*state, scene, file, NULL, &again, &err), err);
    assert_true(json_equal(file, sn_json_own(*state, sn_joint_map_to_json(*state, scene, &again.joints))));
}

static void a_character_file_adds_changes_and_drops_legs(void **state) {
    sn_scene *scene = make_dog(*state);
    sn_character dog;
    sn_error err;
    assert_ok(correct(scene,
                      "{\"legs\": {\"LeftFront\": null, \"RightFront\": null, \"LeftRear\": {\"toe\": null},"
                      "\"Prop\": {\"upper\": \"Tail1\", \"lower\": \"Tail2\", \"paw\": \"Tail3\"}}}",
                      &dog, &err),
              err);
    assert_int_equal(dog.legs.count, 3);
    assert_int_equal(leg_named(&dog, "Left")->joints.toe, SN_NONE);
    assert_int_equal(leg_named(&dog, "Prop")->joints.end, joint_named(scene, "Tail3"));
    assert_int_equal(leg_named(&dog, "Prop")->twin, SN_NONE);
    assert_int_equal(dog.joints.tail.count, 0);

    assert_ok(correct(scene, "{\"body\": \"humanoid\"}", &dog, &err), err);
    assert_int_equal(dog.joints.body, SN_HUMANOID);
}

static void a_wrong_character_file_says_what_is_wrong(void **state) {
    static const char *const cases[][2] = {
        {"{\"body\": \"fish\"}", "expected \"humanoid\" or \"animal\""},
        {"{\"legs\": []}", "legs: expected"},
        {"{\"legs\": {\"LeftRear\": {\"pow\": \"LeftPaw\"}}}", "did you mean \"paw\""},
        {"{\"legs\": {\"LeftRear\": {\"paw\": \"LeftPow\"}}}", "LeftRear paw: "},
        {"{\"legs\": {\"LeftBack\": {\"paw\": \"Jaw\"}}}", "leg LeftBack needs an upper, a lower and a paw"},
        {"{\"legs\": {\"RightFront\": null}}", "leg RightFront needs"},
        {"{\"legs\": {\"LeftRear\": {\"hock\": \"Jaw\"}}}", "\"Jaw\" does not lie under \"LeftShin\""},
        {"{\"legs\": {\"Left\": null, \"Right\": null}}", "no pair of legs"},
        {"{\"tail\": [\"Tail1\"], \"left_hand\": \"LeftWrist\"}", "left_hand"},
        {"{\"hips\": \"Spine\", \"body\": \"animal\", \"head\": \"Hips\"}", "Hips"}};
    sn_character dog;
    sn_error err;
    for (int i = 0; i < SN_COUNT(cases); i++) {
        require(!correct(make_dog(*state), cases[i][0], &dog, &err), "%s passes", cases[i][0]);
        assert_contains(err.message, cases[i][1]);
    }
}

static void humanik_refuses_an_animal(void **state) {
    sn_scene *scene = make_dog(*state);
    sn_character dog = characterized(*state, scene);
    sn_error err;
    assert_null(sn_humanik_define(scene, &dog, NULL, NULL, &err));
    assert_contains(err.message, "HumanIK needs a humanoid, and this is an animal on 4 legs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_dog_is_found_whatever_its_names_and_heading),
        arena_test(a_dog_in_a_file_that_is_wrong_about_up_is_stood_up),
        arena_test(without_a_standing_pose_the_motion_gives_one),
        arena_test(a_walking_dog_keeps_its_rest_pose),
        arena_test(bugs_have_their_legs_named_from_the_front),
        arena_test(a_bird_stands_on_its_legs_though_its_wings_are_longer),
        arena_test(a_horse_has_a_hock_in_front_too),
        arena_test(a_person_who_crawls_through_a_take_is_no_animal),
        arena_test(a_saved_map_reads_back_the_same),
        arena_test(a_character_file_adds_changes_and_drops_legs),
        arena_test(a_wrong_character_file_says_what_is_wrong),
        arena_test(humanik_refuses_an_animal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
