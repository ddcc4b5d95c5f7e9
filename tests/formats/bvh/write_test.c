#include "support/bvh_text.h"

static const char *const leg = "hierarchy\r\n"
                               "ROOT Hip bone {\r\n"
                               "  OFFSET 0.0 9e1 0\r\n"
                               "  CHANNELS 4 Yposition Xrotation Yrotation Zrotation\r\n"
                               "  JOINT Knee {\r\n"
                               "    OFFSET 0 -40.0 0\r\n"
                               "    CHANNELS 1 Xrotation\r\n"
                               "    End Site { OFFSET 0 -45 0 }\r\n"
                               "  }\r\n"
                               "}\r\n"
                               "MOTION\r\n"
                               "Frames:\t2\r\n"
                               "Frame Time:\t.0333333\r\n"
                               "90\t179.0\t90\t-0.0\t1.23456789e1 \r\n"
                               "+91\t-179\t100\t720\t20 \r\n";

enum { HIP_ROTATION = 1, KNEE_ROTATION = 2 }; /* tracks of `leg` */

/* Keys on frames 0, 1, 2 and so on. Each key has `width` numbers. */
static sn_track keyed(sn_scene *scene, int node, sn_channel channel, const double *keys, int width, int count) {
    sn_track track = {.node = node, .channel = channel};
    sn_ticks *times = SN_ARRAY(scene->arena, sn_ticks, count);
    for (int part = 0; part < width; part++) {
        double *values = SN_ARRAY(scene->arena, double, count);
        for (int key = 0; key < count; key++) {
            times[key] = sn_frame_to_ticks(scene->rate, key);
            values[key] = keys[key * width + part];
        }
        track.curves[part] = sn_curve_linear(scene->arena, times, values, count);
    }
    return track;
}

static sn_layer *first_layer(sn_scene *scene) {
    return &scene->takes.items[0].layers.items[0];
}

static void add_track(sn_scene *scene, sn_track track) {
    sn_layer *layer = first_layer(scene);
    SN_PUSH(scene->arena, layer->tracks, track);
}

static const char *dropped(const sn_notes *notes) {
    sn_buffer all = {.arena = notes->arena};
    for (int i = 0; i < notes->list.count; i++) {
        assert_int_equal(notes->list.items[i].kind, SN_NOTE_DROPPED);
        sn_buffer_format(&all, "%s\n", notes->list.items[i].text);
    }
    return sn_buffer_text(&all);
}

static void keeps_every_byte_unless_edited(void **state) {
    sn_source source = read_bvh(*state, replaced(*state, leg, "Frames:\t2", "Frames: 3"));
    sn_scene *scene = sn_scene_clone(*state, source.scene);
    scene->space = sn_space_z_up(0.0254);
    SN_PUSH(*state, scene->takes.items[0].events, (sn_event){"Step", 1, 0});
    sn_notes notes = {.arena = *state};
    assert_string_equal(write_bvh(*state, scene, &source, &notes), (const char *)source.bytes.data);
    assert_int_equal(notes.list.count, 0);
}

static void changes_only_what_was_edited(void **state) {
    sn_source source = read_bvh(*state, leg);
    sn_scene *scene = sn_scene_clone(*state, source.scene);
    scene->nodes.items[1].name = "Shin";
    scene->nodes.items[1].transform.translation.z = 1.5;
    first_layer(scene)->tracks.items[KNEE_ROTATION] =
        keyed(scene, 1, SN_CHANNEL_EULER, (double[]){12.3456789, 400}, 1, 2);
    const char *want = replaced(*state, replaced(*state, leg, "Knee", "Shin"), "-40.0 0", "-40.0 1.500000");
    assert_string_equal(write_bvh(*state, scene, &source, NULL), replaced(*state, want, "\t20 ", "\t400.000000 "));
}

static void adds_channels_that_an_edit_needs(void **state) {
    sn_source source = read_bvh(*state, leg);
    sn_scene *scene = sn_scene_clone(*state, source.scene);
    double turns[] = {0, 0, 0, 1, 0.5, 0.5, 0.5, 0.5};
    first_layer(scene)->tracks.items[KNEE_ROTATION] = keyed(scene, 1, SN_CHANNEL_QUATERNION, turns, 4, 2);
    add_track(scene, keyed(scene, 1, SN_CHANNEL_TRANSLATION, (double[]){0, -40, 0, 1, -41, 2}, 3, 2));
    const char *text = write_bvh(*state, scene, &source, NULL);
    assert_contains(text,
                    "    CHANNELS 6 Xposition Yposition Zposition Zrotation Yrotation Xrotation\r\n    End Site {");
    assert_contains(text, "+91\t-179\t100\t720 1.000000 -41.000000 2.000000 ");
    assert_v3_near(position_in_frame(*state, read_bvh(*state, text).scene, "Knee_End", 1),
                   position_in_frame(*state, scene, "Knee_End", 1), 1e-5);
}

static void follows_a_new_length_rate_and_skeleton(void **state) {
    sn_source source = read_bvh(*state, leg);
    sn_scene *scene = sn_scene_clone(*state, source.scene);
    scene->rate = (sn_rate){60000, 1001};
    assert_contains(write_bvh(*state, scene, &source, NULL), "Frames:\t3\r\nFrame Time:\t0.016683333\r\n90\t179.0");

    sn_scene_add_node(scene, "Tail", 0, SN_NODE_JOINT);
    const char *text = write_bvh(*state, scene, &source, NULL);
    assert_contains(text, "CHANNELS 4 Yposition Xrotation Yrotation Zrotation\r\n");
    const sn_scene *back = read_bvh(*state, text).scene;
    assert_true(sn_rate_equal(back->rate, scene->rate));
    assert_string_equal(SN_LAST(back->nodes)->name, "Tail_End");
    assert_v3_near(position_in_frame(*state, back, "Knee", 1), position_in_frame(*state, scene, "Knee", 1), 1e-5);
}

static void writes_other_scenes_in_centimetres_and_y_up(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    scene->space = sn_space_z_up(1);
    int container = sn_scene_add_node(scene, "Armature", SN_NONE, SN_NODE_PLAIN);
    int hips = sn_scene_add_node(scene, "Hips", container, SN_NODE_JOINT);
    int end = sn_scene_add_node(scene, "Hips_End", hips, SN_NODE_JOINT);
    scene->nodes.items[container].transform.scale = sn_v3(0.5, 0.5, 0.5);
    scene->nodes.items[hips].transform.translation = sn_v3(0, -1, 2);
    scene->nodes.items[hips].transform.pre_rotation = sn_v3(0, -90, 0);
    scene->nodes.items[end].transform.translation = sn_v3(0.2, 0, 0);
    assert_string_equal(write_bvh(*state, scene, NULL, NULL),
                        "HIERARCHY\nROOT Hips\n{\n\tOFFSET 0.000000 100.000000 50.000000\n"
                        "\tCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation\n"
                        "\tEnd Site\n\t{\n\t\tOFFSET 0.000000 10.000000 0.000000\n\t}\n}\n"
                        "MOTION\nFrames: 1\nFrame Time: 0.033333333\n"
                        "0.000000 100.000000 50.000000 0.000000 0.000000 0.000000\n");
}

enum { RANDOM_JOINTS = 8, RANDOM_FRAMES = 4 };

static void add_random_track(sn_scene *scene, uint64_t *seed, int node, sn_channel channel, double low, double high) {
    double keys[3 * RANDOM_FRAMES];
    for (int i = 0; i < SN_COUNT(keys); i++)
        keys[i] = random_between(seed, low, high);
    add_track(scene, keyed(scene, node, channel, keys, 3, RANDOM_FRAMES));
}

/* Joints of a rigid rig only turn. The others have pivots, and uneven scales that change. */
static sn_scene *random_rig(sn_arena *arena, uint64_t *seed, bool is_rigid) {
    sn_scene *scene = sn_scene_new(arena);
    sn_scene_add_take(scene, "Take", 0, sn_frame_to_ticks(scene->rate, RANDOM_FRAMES - 1));
    for (int i = 0; i < RANDOM_JOINTS; i++) {
        int parent = i == 0 ? SN_NONE : (int)(random_bits(seed) % (uint64_t)i);
        sn_scene_add_node(scene, sn_text_format(arena, "J%d", i), parent, SN_NODE_JOINT);
        sn_transform *transform = &scene->nodes.items[i].transform;
        transform->translation = random_vector(seed, 1);
        transform->rotation = random_vector(seed, 180);
        transform->pre_rotation = random_vector(seed, 180);
        transform->order = (sn_euler_order)(i % 6);
        transform->scale = sn_v3(1.5, 1.5, 1.5);
        add_random_track(scene, seed, i, SN_CHANNEL_EULER, -180, 180);
        if (is_rigid) continue;
        transform->rotation_pivot = random_vector(seed, 1);
        transform->inherit = (sn_inherit)(i % 3);
        add_random_track(scene, seed, i, SN_CHANNEL_SCALE, -1, 2);
    }
    return scene;
}

static void keeps_world_positions(void **state) {
    uint64_t seed = 2;
    for (int round = 0; round < 20; round++) {
        bool is_rigid = round % 2 == 0;
        const sn_scene *scene = random_rig(*state, &seed, is_rigid);
        sn_notes notes = {.arena = *state};
        const char *text = write_bvh(*state, scene, NULL, &notes);
        const sn_scene *back = read_bvh(*state, text).scene;
        for (int i = 0; i < RANDOM_JOINTS * RANDOM_FRAMES; i++) {
            const char *name = scene->nodes.items[i % RANDOM_JOINTS].name;
            sn_vec3 want = sn_v3_scale(position_in_frame(*state, scene, name, i / RANDOM_JOINTS), 100);
            assert_v3_near(position_in_frame(*state, back, name, i / RANDOM_JOINTS), want, 1e-3);
        }
        bool child_has_position = strstr(strstr(text, "JOINT"), "Xposition") != NULL;
        assert_int_equal(child_has_position, !is_rigid);
        assert_int_equal(strstr(dropped(&notes), "animated scale") != NULL, !is_rigid);
    }
}

static void keeps_angles_continuous(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    sn_scene_add_node(scene, "Top", SN_NONE, SN_NODE_JOINT);
    sn_scene_add_take(scene, "Spin", 0, sn_frame_to_ticks(scene->rate, 4));
    add_track(scene, keyed(scene, 0, SN_CHANNEL_EULER, (double[]){0, 60, 120, -180, -120}, 1, 5));
    const sn_scene *back = read_bvh(*state, write_bvh(*state, scene, NULL, NULL)).scene;
    const sn_curve *pitch = back->takes.items[0].layers.items[0].tracks.items[HIP_ROTATION].curves[0];
    for (int frame = 0; frame < 5; frame++)
        assert_near(pitch->values[frame], 60 * frame, 1e-6);
}

static void makes_names_usable(void **state) {
    static const char *const names[][2] = {
        {"", "Joint"}, {"a", "a"}, {"a", "a_3"}, {"a_2", "a_2"}, {" b{\n} c ", "_b____c_"}, {"x:y z", "x:y_z"},
    };
    sn_scene *scene = sn_scene_new(*state);
    for (int i = 0; i < SN_COUNT(names); i++)
        sn_scene_add_node(scene, names[i][0], i - 1, SN_NODE_JOINT);
    sn_notes notes = {.arena = *state};
    const sn_scene *back = read_bvh(*state, write_bvh(*state, scene, NULL, &notes)).scene;
    for (int i = 0; i < SN_COUNT(names); i++)
        assert_string_equal(back->nodes.items[i].name, names[i][1]);
    assert_contains(dropped(&notes), "\"a\" is now a_3");
}

static void lists_what_it_drops(void **state) {
    static const sn_camera camera = {0};
    sn_scene *scene = sn_scene_new(*state);
    sn_scene_add_node(scene, "Hips", SN_NONE, SN_NODE_JOINT);
    sn_scene_add_node(scene, "Eye", 0, SN_NODE_PLAIN);
    scene->nodes.items[1].camera = &camera;
    sn_scene_add_take(scene, "Empty", 0, SN_TICKS_PER_SECOND);
    sn_layer *layer = &sn_scene_add_take(scene, "Blink", SN_TICKS_PER_SECOND, 2 * SN_TICKS_PER_SECOND)->layers.items[0];
    SN_PUSH(*state, layer->tracks, keyed(scene, 0, SN_CHANNEL_VISIBILITY, (double[]){1, 0}, 1, 2));
    sn_notes notes = {.arena = *state};
    assert_contains(write_bvh(*state, scene, NULL, &notes), "Frames: 31\n");
    assert_string_equal(dropped(&notes), "nodes that are no part of the skeleton: Eye\ncameras\n"
                                         "every take but \"Blink\", since BVH holds one: Empty\n"
                                         "the take's start time, since BVH starts at 0\nvisibility curves\n");
}

static void refuses_an_empty_scene(void **state) {
    sn_writing writing = {.arena = *state, .path = "out.bvh", .scene = sn_scene_new(*state)};
    sn_file_list files = {0};
    sn_error err = {0};
    assert_false(sn_bvh_format.write(&writing, &files, &err));
    assert_contains(err.message, "no joints");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(keeps_every_byte_unless_edited),
        arena_test(changes_only_what_was_edited),
        arena_test(adds_channels_that_an_edit_needs),
        arena_test(follows_a_new_length_rate_and_skeleton),
        arena_test(writes_other_scenes_in_centimetres_and_y_up),
        arena_test(keeps_world_positions),
        arena_test(keeps_angles_continuous),
        arena_test(makes_names_usable),
        arena_test(lists_what_it_drops),
        arena_test(refuses_an_empty_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
