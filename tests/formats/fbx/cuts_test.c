#include "base/text.h"
#include "formats/document.h"
#include "formats/fbx/schema.h"
#include "support/check.h"
#include "support/fbx_files.h"
#include "support/scenes.h"

enum { WIDE, PRODUCER, CRANE, CLOSE, SWITCHER, HIGH };

/* Depth first and as connected, the cameras are Close, High and Wide. */
static sn_source open_switched(sn_arena *arena, const char *keys) {
    const char *objects = sn_text_format(
        arena,
        "Model: 10, \"Model::Wide\", \"Camera\" { } Model: 11, \"Model::Producer Top\", \"Camera\" { }\n"
        "Model: 12, \"Model::Crane\", \"Null\" { } Model: 13, \"Model::Close\", \"Camera\" { }\n"
        "Model: 14, \"Model::Camera Switcher\", \"CameraSwitcher\" { } Model: 15, \"Model::High\", \"Camera\" { }\n"
        "NodeAttribute: 20, \"NodeAttribute::\", \"Camera\" { } NodeAttribute: 21, \"NodeAttribute::\", "
        "\"CameraSwitcher\" { }\n"
        "AnimationStack: 30, \"AnimStack::Scene\", \"\" { } AnimationLayer: 31, \"AnimLayer::Base\", \"\" { }\n"
        "AnimationCurveNode: 32, \"AnimCurveNode::\", \"\" { } AnimationCurve: 33, \"AnimCurve::\", \"\" { %s }",
        keys);
    const char *head =
        "Definitions: { ObjectType: \"Model\" ObjectType: \"NodeAttribute\" ObjectType: \"AnimationStack\"\n"
        "ObjectType: \"AnimationLayer\" ObjectType: \"AnimationCurveNode\" ObjectType: \"AnimationCurve\" }\n"
        "Takes: { Take: \"Scene\" { LocalTime: 0,138558474000 } }";
    return fbx_open(arena, fbx_text(arena, head, objects,
                                    "C: \"OO\",11,0 C: \"OO\",13,0 C: \"OO\",12,0 C: \"OO\",10,0 C: \"OO\",15,12\n"
                                    "C: \"OO\",20,10 C: \"OO\",20,11 C: \"OO\",20,13 C: \"OO\",20,15 C: \"OO\",21,14\n"
                                    "C: \"OO\",31,30 C: \"OO\",32,31 C: \"OP\",32,21,\"Camera Index\"\n"
                                    "C: \"OP\",33,32,\"d|Camera Index\""));
}

static const char EACH_SECOND[] =
    "KeyTime: *3 { a: 0,46186158000,92372316000 } KeyValueFloat: *3 { a: 3,1,2 }\n"
    "KeyAttrFlags: *1 { a: 2 } KeyAttrDataFloat: *4 { a: 0,0,0,0 } KeyAttrRefCount: *1 { a: 3 }";

/* As "Wide 0 Close 30", in frames. */
static const char *cuts_of(sn_arena *arena, const sn_scene *scene) {
    sn_buffer text = {.arena = arena};
    for (int i = 0; i < scene->takes.items[0].cuts.count; i++) {
        const sn_cut *cut = &scene->takes.items[0].cuts.items[i];
        sn_buffer_format(&text, "%s%s %ld", i ? " " : "", scene->nodes.items[cut->camera].name,
                         lround(sn_ticks_to_frames(scene->rate, cut->time)));
    }
    return sn_buffer_text(&text);
}

static void the_index_counts_cameras_depth_first(void **state) {
    assert_string_equal(cuts_of(*state, open_switched(*state, EACH_SECOND).scene), "Wide 0 Close 30 High 60");
    const char *plotted = "KeyTime: *4 { a: 0,1539538600,3079077200,4618615800 } KeyValueFloat: *4 { a: 0,1,9,3 }";
    assert_string_equal(cuts_of(*state, open_switched(*state, plotted).scene), "Close 0 Wide 2");
}

static void cuts_follow_their_cameras(void **state) {
    sn_source source = open_switched(*state, EACH_SECOND);
    sn_scene *scene = sn_scene_clone(*state, source.scene);
    scene->nodes.items[WIDE].transform.translation.x = 1;
    sn_source saved = fbx_round_trip(*state, scene, &source, SN_ENCODING_KEEP);
    assert_string_equal(fbx_changed_ids(*state, &source, &saved), "10");
    scene->nodes.items[CLOSE].parent = WIDE;
    assert_string_equal(cuts_of(*state, fbx_round_trip(*state, scene, &source, SN_ENCODING_KEEP).scene),
                        "Wide 0 Close 30 High 60");
    sn_scene_remove_nodes(scene, (bool[HIGH + 1]){[CLOSE] = true, [SWITCHER] = true});
    saved = fbx_open(*state, fbx_save(*state, scene, &source, sn_write_defaults(), NULL));
    assert_string_equal(cuts_of(*state, saved.scene), "Wide 0 High 60");
    assert_int_equal(fbx_count(&saved, SN_FBX_SWITCHER), 1);
}

static void removed_cuts_take_their_curve_along(void **state) {
    sn_source source = open_switched(*state, EACH_SECOND);
    sn_scene *scene = sn_scene_clone(*state, source.scene);
    scene->takes.items[0].cuts.count = 0;
    sn_source saved = fbx_round_trip(*state, scene, &source, SN_ENCODING_KEEP);
    assert_string_equal(fbx_changed_ids(*state, &source, &saved), "32 33");
}

static void a_new_file_gets_a_switcher(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    const sn_camera camera = {0, sn_q_identity(), 35, 36, 24, 0.1, 100};
    const char *const names[] = {"A", "B", "Prop"};
    for (int i = 0; i < SN_COUNT(names); i++)
        sn_scene_add_node(scene, names[i], i == 2 ? 0 : SN_NONE, SN_NODE_PLAIN);
    scene->nodes.items[0].camera = scene->nodes.items[1].camera = &camera;
    sn_take *take = sn_scene_add_take(scene, "Scene", 0, 3 * SECOND);
    for (int i = 0; i < 3; i++)
        SN_PUSH(*state, take->cuts, (sn_cut){i * SECOND, i < 2});
    for (int encoding = SN_ENCODING_BINARY; encoding <= SN_ENCODING_ASCII; encoding++) {
        sn_source saved = fbx_round_trip(*state, scene, NULL, (sn_encoding)encoding);
        assert_string_equal(cuts_of(*state, saved.scene), "B 0 B 30 A_camera 60");
        int switcher = SN_LAST(saved.scene->nodes)->origin;
        assert_string_equal(fbx_file(&saved)->graph.objects.items[switcher].name, "Camera Switcher");
        assert_int_equal(fbx_file(&saved)->graph.objects.items[switcher].outputs.count, 0);
    }
}

static void other_formats_list_cuts_as_dropped(void **state) {
    sn_scene *scene = sn_scene_clone(*state, open_switched(*state, EACH_SECOND).scene);
    scene->nodes.items[CRANE].kind = SN_NODE_JOINT;
    const char *const paths[] = {"out.glb", "out.bvh"};
    for (int i = 0; i < SN_COUNT(paths); i++) {
        sn_notes notes = {.arena = *state};
        sn_write_options options = sn_write_defaults();
        sn_error err;
        assert_ok(sn_document_encode(*state, sn_document_wrap(*state, scene), paths[i], &options, &notes,
                                     &(sn_file_list){0}, &err),
                  err);
        assert_true(fbx_noted(&notes, SN_NOTE_DROPPED, "camera cuts"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(the_index_counts_cameras_depth_first), arena_test(cuts_follow_their_cameras),
        arena_test(removed_cuts_take_their_curve_along),  arena_test(a_new_file_gets_a_switcher),
        arena_test(other_formats_list_cuts_as_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
