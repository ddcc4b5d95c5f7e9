#include "base/text.h"
#include "diff/diff.h"
#include "scene/convert.h"
#include "support/check.h"
#include "support/scenes.h"

enum { ARM, FOREARM, HAND, SKIN, CAMERA };
enum { FRAME = SECOND / 10 };

/* Speeds up, so that no stretch is like another: the square of `first` at 0, and of one more each second, up to 100. */
static const sn_curve *squares_from(sn_arena *arena, int first) {
    int count = 11 - first;
    sn_ticks *times = SN_ARRAY(arena, sn_ticks, count);
    double *values = SN_ARRAY(arena, double, count);
    for (int key = 0; key < count; key++) {
        times[key] = key * SECOND;
        values[key] = (first + key) * (first + key);
    }
    return sn_curve_linear(arena, times, values, count);
}

/* An arm of two half-metre bones along X, a skinned triangle and a camera, in centimetres. Run has frames 0 to 100. */
static sn_scene *arm(sn_arena *arena) {
    static const sn_camera camera = {.aim = {.w = 1}, .focal_length = 35, .film_width = 36, .film_height = 24};
    static const sn_material cloth = {.name = "Cloth", .opacity = 1};
    sn_scene *scene = sn_scene_new(arena);
    scene->space = sn_space_y_up(0.01);
    scene->rate = (sn_rate){10, 1};
    sn_scene_add_node(scene, "Arm", SN_NONE, SN_NODE_JOINT);
    sn_scene_add_node(scene, "ForeArm", ARM, SN_NODE_JOINT);
    sn_scene_add_node(scene, "Hand", FOREARM, SN_NODE_JOINT);
    sn_scene_add_node(scene, "Body", SN_NONE, SN_NODE_PLAIN);
    sn_scene_add_node(scene, "Cam", SN_NONE, SN_NODE_PLAIN);
    sn_node *nodes = scene->nodes.items;
    nodes[FOREARM].transform.translation.x = nodes[HAND].transform.translation.x = 50;
    nodes[CAMERA].camera = &camera;
    add_skinned_triangle(scene, SKIN, ARM, FOREARM);
    SN_PUSH(arena, nodes[SKIN].materials, &cloth);
    SN_PUSH(arena, nodes[HAND].properties, (sn_property){"grip", SN_PROPERTY_NUMBER});
    sn_take *take = sn_scene_add_take(scene, "Run", 0, 10 * SECOND);
    sn_track travel = {ARM, SN_CHANNEL_TRANSLATION};
    travel.curves[2] = squares_from(arena, 0);
    SN_PUSH(arena, take->layers.items[0].tracks, travel);
    return scene;
}

/* One component leaves `rest` after frame 39, reaches `peak` at 46, and is back at 53. */
static void add_bump(sn_scene *scene, int node, sn_channel channel, int part, double rest, double peak) {
    static const sn_ticks times[] = {39 * (sn_ticks)FRAME, 46 * (sn_ticks)FRAME, 53 * (sn_ticks)FRAME};
    sn_track track = {node, channel};
    track.curves[part] =
        sn_curve_linear(scene->arena, times, SN_COPY(scene->arena, double, ((double[]){rest, peak, rest}), 3), 3);
    SN_PUSH(scene->arena, scene->takes.items[0].layers.items[0].tracks, track);
}

static json_t *result_of(sn_scene *before, sn_scene *after, double metres) {
    sn_arena *arena = after->arena;
    json_t *result = sn_json_own(arena, json_object());
    sn_error err;
    assert_ok(sn_diff(arena, sn_document_wrap(arena, before), sn_document_wrap(arena, after),
                      (sn_tolerance){metres, 500 * metres}, NULL, result, &err),
              err);
    return result;
}

static const char *words_between(sn_scene *before, sn_scene *after) {
    sn_buffer text = {.arena = after->arena};
    sn_diff_describe(result_of(before, after, 1e-4), &text);
    return sn_buffer_text(&text);
}

static const char *words(sn_scene *edited) {
    return words_between(arm(edited->arena), edited);
}

static void a_move_is_told_with_its_size_and_frames(void **state) {
    sn_scene *scene = arm(*state);
    assert_string_equal(words(scene), "No change\n");
    add_bump(scene, HAND, SN_CHANNEL_TRANSLATION, 0, 50, 53.1);
    assert_string_equal(words(scene), "Hand moved up to 3.1 cm in frames 40-52 of Run\n");
    const json_t *change = json_array_get(json_object_get(result_of(arm(*state), scene, 0.02), "changes"), 0);
    assert_near(json_number_value(json_object_get(change, "amount")), 0.031, 1e-12);
    assert_near(json_number_value(json_object_get(change, "peak_frame")), 46, 0);
    assert_contains(json_string_value(json_object_get(change, "text")), "frames 44-48");
}

/* The chord of 12 degrees at one metre is 20.9 cm, and that of 6 degrees at half a metre 5.2 cm. */
static void the_cause_is_named_and_not_what_it_carries(void **state) {
    sn_scene *scene = arm(*state);
    add_bump(scene, ARM, SN_CHANNEL_EULER, 2, 0, 12);
    assert_string_equal(words(scene),
                        "Arm turned up to 12° in frames 40-52 of Run, carrying ForeArm, Hand up to 21 cm\n");
    add_bump(scene, FOREARM, SN_CHANNEL_EULER, 2, 0, 6);
    assert_string_equal(words(scene), "Arm turned up to 12° in frames 40-52 of Run\n"
                                      "ForeArm turned up to 6° in frames 40-52 of Run, carrying Hand up to 5.2 cm\n");
}

static void a_slight_turn_is_blamed_for_moving_the_end_of_its_chain(void **state) {
    sn_scene *scene = arm(*state);
    scene->nodes.items[ARM].transform.rotation.y = 0.01;
    assert_contains(words(scene), "Arm turned 0.01° in the rest pose, carrying Hand up to 0.17 mm\n");
}

static void a_joint_that_holds_its_place_has_not_changed(void **state) {
    sn_scene *scene = arm(*state);
    add_bump(scene, FOREARM, SN_CHANNEL_TRANSLATION, 0, 50, 55);
    add_bump(scene, HAND, SN_CHANNEL_TRANSLATION, 0, 50, 45);
    assert_string_equal(words(scene), "ForeArm moved up to 5 cm in frames 40-52 of Run\n"
                                      "Hand has 3 keys in place of 0 in Run, to no visible effect of its own\n");
}

static void a_change_of_the_rest_pose_is_told_once(void **state) {
    sn_scene *scene = arm(*state);
    scene->nodes.items[FOREARM].transform.translation.x = 52;
    scene->nodes.items[HAND].transform.scale = sn_v3(1.5, 1, 1);
    assert_string_equal(words(scene), "ForeArm moved 2 cm in the rest pose\nHand scaled by 50% in the rest pose\n"
                                      "The new rest pose of ForeArm, Hand shows throughout Run\n");
}

static void new_joint_axes_are_no_motion(void **state) {
    sn_scene *before = arm(*state), *after = arm(*state);
    before->nodes.items[SKIN].skin = after->nodes.items[SKIN].skin = NULL;
    after->nodes.items[FOREARM].transform.rotation.z = 90;
    after->nodes.items[HAND].transform.translation = sn_v3(0, -50, 0);
    assert_string_equal(words_between(before, after),
                        "The local axes of ForeArm, Hand changed, with every joint left in its place\n"
                        "No visible change\n");
}

static void nodes_are_followed_through_names_and_parents(void **state) {
    sn_scene *scene = arm(*state);
    scene->nodes.items[ARM].name = "hero:Arm";
    scene->nodes.items[FOREARM].name = "Elbow";
    scene->nodes.items[SKIN].parent = CAMERA;
    sn_scene_add_node(scene, "Blade", sn_scene_add_node(scene, "Sword", HAND, SN_NODE_PLAIN), SN_NODE_JOINT);
    assert_string_equal(words(scene),
                        "The node Sword was added under Hand, with Blade\nForeArm was renamed Elbow\n"
                        "The namespace hero was put on Arm\nBody is now a child of Cam, not of the world\n");
    assert_contains(words_between(scene, arm(*state)), "The node Sword was removed from Hand, with Blade\n");
}

static void takes_are_followed_through_names_trims_and_shifts(void **state) {
    sn_scene *scene = arm(*state);
    scene->takes.items[0].name = "Jog";
    sn_scene_add_take(scene, "Run 2", 0, 10 * SECOND);
    assert_string_equal(words(scene), "The take Run was renamed Jog\nThe take Run 2 (frames 0-100) was added\n");

    scene = arm(*state);
    scene->takes.items[0].start = 2 * SECOND;
    assert_string_equal(words(scene), "Run has frames 20-100 in place of frames 0-100\n");

    scene->takes.items[0].start = 0;
    scene->takes.items[0].stop = 8 * SECOND;
    scene->takes.items[0].layers.items[0].tracks.items[0].curves[2] = squares_from(*state, 2);
    assert_string_equal(words(scene), "Run has frames 0-80 in place of frames 0-100, with its motion shifted by -20\n"
                                      "Arm has 9 keys in place of 11 in Run, to no visible effect of its own\n");
}

static void add_event(sn_scene *scene, const char *name, int node, int frame) {
    SN_PUSH(scene->arena, scene->takes.items[0].events, (sn_event){name, node, frame * (sn_ticks)FRAME});
}

static void events_and_cuts_are_paired_by_kind_and_time(void **state) {
    sn_scene *before = arm(*state), *after = arm(*state);
    for (int frame = 10; frame <= 16; frame += 3)
        add_event(before, "Step", HAND, frame);
    add_event(before, "Hit", SN_NONE, 50);
    add_event(after, "Step", HAND, 14);
    add_event(after, "Step", HAND, 16);
    add_event(after, "Punch", SN_NONE, 50);
    SN_PUSH(after->arena, after->takes.items[0].cuts, (sn_cut){SECOND, CAMERA});
    assert_string_equal(words_between(before, after), "The event Hit at frame 50 of Run became Punch\n"
                                                      "The event Step on Hand moved from frame 13 to 14 of Run\n"
                                                      "The event Step on Hand was removed at frame 10 of Run\n"
                                                      "The cut to Cam was added at frame 10 of Run\n");
}

static void other_properties_are_compared_at_rest_and_in_takes(void **state) {
    sn_scene *scene = arm(*state);
    SN_PUSH(scene->arena, scene->nodes.items[ARM].properties, (sn_property){"side", SN_PROPERTY_TEXT, .text = "L"});
    scene->nodes.items[ARM].hidden = true;
    add_bump(scene, HAND, SN_CHANNEL_PROPERTY, 0, 0, 0.5);
    add_bump(scene, SKIN, SN_CHANNEL_MORPH, 0, 0, 1);
    add_bump(scene, CAMERA, SN_CHANNEL_LENS, 0, 35, 70);
    sn_take_add_layer(*state, scene->takes.items, "Polish");
    static const char *const said[] = {"The visibility of Arm changed from shown to hidden\n",
                                       "The property side of Arm was added\n",
                                       "The property grip of Hand changed by up to 0.5 in frames 40-52 of Run\n",
                                       " of Body changed by up to 1 in frames 40-52 of Run\n",
                                       "focal length of Cam changed by up to 35 mm in frames 40-52 of Run\n",
                                       "The layer Polish of Run was added\n"};
    for (int i = 0; i < SN_COUNT(said); i++)
        assert_contains(words(scene), said[i]);
}

static void tangents_that_show_only_between_frames_are_found(void **state) {
    static const sn_ticks times[] = {0, FRAME};
    static const sn_segment bulge[2] = {{SN_CUBIC, 40, -40, SN_EVEN_WEIGHT, SN_EVEN_WEIGHT}};
    static const double values[] = {0, 0};
    static const sn_curve curve = {2, times, values, bulge};
    sn_scene *scene = arm(*state);
    SN_PUSH(scene->arena, scene->takes.items[0].layers.items[0].tracks,
            (sn_track){CAMERA, SN_CHANNEL_TRANSLATION, .curves = {&curve}});
    assert_string_equal(words(scene), "Cam moved 1 cm only between frames, from 0 to 1 of Run\n");
}

static void meshes_skins_and_materials_are_compared(void **state) {
    sn_scene *scene = arm(*state);
    sn_node *node = &scene->nodes.items[SKIN];
    sn_mesh *mesh = SN_COPY(*state, sn_mesh, node->mesh, 1);
    float *points = SN_COPY(*state, float, mesh->points, 9), *uvs = SN_COPY(*state, float, mesh->uv_sets[0].uvs, 6);
    points[8] += 4;
    uvs[0] += 0.5F;
    mesh->points = points;
    mesh->uv_sets = &(sn_uv_set){"map1", uvs};
    sn_influence *influences = SN_COPY(*state, sn_influence, mesh->influences, mesh->influence_starts[3]);
    influences[0].joint = !influences[0].joint;
    mesh->influences = influences;
    mesh->colors = NULL;
    node->mesh = mesh;
    node->materials.items[0] = &(sn_material){.name = "Cloth", .opacity = 0.5};
    assert_string_equal(words(scene), "1 of the 3 points of Body moved up to 4 cm\n"
                                      "The skin weights of Body changed by up to 1 at 1 of 3 points\n"
                                      "The colours of Body were removed\n"
                                      "The UVs of Body changed at 1 of 3 corners\n"
                                      "The opacity of the material Cloth changed from 1 to 0.5\n");
}

static void units_and_axes_never_show_and_any_nudge_does(void **state) {
    for (uint64_t round = 0; round < 40; round++) {
        uint64_t seed = round;
        sn_scene *before = random_scene(*state, &seed, (scale_kind)(round % SCALE_KIND_COUNT));
        sn_scene *after = sn_scene_clone(*state, before);
        sn_space space = random_space(&seed);
        sn_scene_convert_space(after, &space);
        assert_contains(words_between(before, after), "No visible change");
        sn_node *nudged = &after->nodes.items[random_bits(&seed) % (uint64_t)after->nodes.count];
        nudged->transform.rotation_offset.x += 1 / space.metres_per_unit;
        const char *text = words_between(before, after), *first = strstr(text, " in the rest pose");
        require(first && !strstr(first + 1, " in the rest pose"), "%s", text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_move_is_told_with_its_size_and_frames),
        arena_test(the_cause_is_named_and_not_what_it_carries),
        arena_test(a_slight_turn_is_blamed_for_moving_the_end_of_its_chain),
        arena_test(a_joint_that_holds_its_place_has_not_changed),
        arena_test(a_change_of_the_rest_pose_is_told_once),
        arena_test(new_joint_axes_are_no_motion),
        arena_test(nodes_are_followed_through_names_and_parents),
        arena_test(takes_are_followed_through_names_trims_and_shifts),
        arena_test(events_and_cuts_are_paired_by_kind_and_time),
        arena_test(other_properties_are_compared_at_rest_and_in_takes),
        arena_test(tangents_that_show_only_between_frames_are_found),
        arena_test(meshes_skins_and_materials_are_compared),
        arena_test(units_and_axes_never_show_and_any_nudge_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
