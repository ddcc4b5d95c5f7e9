/* Keys on lenses, visibility and custom properties, through KHR_animation_pointer. */
#include "base/text.h"
#include "scene/sampler.h"
#include "support/check.h"
#include "support/gltf_files.h"
#include "support/scenes.h"

#define ASSERT_POINTER(file, channel, want)                                                                            \
    assert_string_equal(gltf_at(*state, &(file),                                                                       \
                                "animations/0/channels/" #channel "/target/extensions/KHR_animation_pointer/pointer"), \
                        "'" want "'")

enum { SPARE, LEFT, RIGHT };

static double value_at(sn_arena *arena, const sn_scene *scene, double seconds, int node, sn_channel channel,
                       int index) {
    sn_sampler *sampler = sn_sampler_new(arena, scene, scene->takes.items);
    return sn_sampler_value(sampler, sn_seconds_to_ticks(seconds), node, channel, index).x;
}

/* Two nodes share a camera that widens from 0.5 to 1.5 radians. */
static gltf_file animated(sn_arena *arena) {
    static const char *const pointers[] = {
        "/cameras/1/perspective/yfov", "/nodes/1/extensions/KHR_node_visibility/visible",
        "/nodes/2/extras/a~1b~0",      "/nodes/1/translation",
        "/materials/0/emissiveFactor", "/nodes/0/extras/deep/k"};
    static const int samplers[] = {0, 1, 0, 2, 2, 0};
    const gltf_array arrays[] = {GLTF_FLOATS("SCALAR", 0, 1), GLTF_FLOATS("SCALAR", 0.5F, 1.5F),
                                 GLTF_BYTES("SCALAR", 0, 1), GLTF_FLOATS("VEC3", 0, 0, 0, 1, 0, 0)};
    sn_buffer channels = {.arena = arena};
    for (int i = 0; i < SN_COUNT(pointers); i++)
        sn_buffer_format(
            &channels,
            "%s{'sampler':%d,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'%s'}}}}",
            i ? "," : "", samplers[i], pointers[i]);
    const char *fields = sn_text_format(
        arena,
        "'extensionsUsed':['KHR_animation_pointer','KHR_node_visibility'],'extensionsRequired':['KHR_animation_pointer'"
        "],"
        "'materials':[{}],'cameras':[{'type':'perspective','perspective':{'yfov':2,'znear':1}},"
        "{'type':'perspective','perspective':{'yfov':1,'znear':1}}],"
        "'nodes':[{'camera':0,'extras':{'deep':{'k':1}}},"
        "{'camera':1,'extensions':{'KHR_node_visibility':{'visible':false}}},{'camera':1,'extras':{'x':1,'a/b~':0.0}}],"
        "'animations':[{'samplers':[{'input':0,'output':1},{'input':0,'output':2,'interpolation':'STEP'},"
        "{'input':0,'output':3}],'channels':[%s]}]",
        sn_buffer_text(&channels));
    return gltf_open(arena, gltf_compose(arena, fields, arrays, SN_COUNT(arrays)));
}

static void assert_shows_the_keys(sn_arena *arena, const sn_scene *scene, int left) {
    for (int node = left; node <= left + 1; node++)
        assert_near(value_at(arena, scene, 0.5, node, SN_CHANNEL_LENS, 0), 12 / tan(0.5), 1e-4);
    assert_true(scene->nodes.items[left].hidden);
    assert_near(value_at(arena, scene, 0.9, left, SN_CHANNEL_VISIBILITY, 0), 0, 0);
    assert_near(value_at(arena, scene, 1, left, SN_CHANNEL_VISIBILITY, 0), 1, 0);
    assert_near(value_at(arena, scene, 0.25, left + 1, SN_CHANNEL_PROPERTY, 1), 0.75, 1e-6);
    assert_near(value_at(arena, scene, 0.25, left, SN_CHANNEL_TRANSLATION, 0), 0.25, 1e-6);
}

static void pointers_become_tracks(void **state) {
    gltf_file file = animated(*state);
    assert_shows_the_keys(*state, file.scene, LEFT);
    assert_shows_the_keys(*state, gltf_write(*state, file.scene, NULL, "a.glb").scene, LEFT);
}

static void pointers_follow_their_records_when_others_go(void **state) {
    gltf_file file = animated(*state);
    sn_scene_remove_nodes(file.scene, (const bool[]){true, false, false});
    gltf_file saved = gltf_save(*state, &file, "a.glb");
    assert_shows_the_keys(*state, saved.scene, 0);
    ASSERT_POINTER(saved, 0, "/nodes/0/extensions/KHR_node_visibility/visible");
    ASSERT_POINTER(saved, 1, "/nodes/1/extras/a~1b~0");
    ASSERT_POINTER(saved, 2, "/nodes/0/translation");
    ASSERT_POINTER(saved, 3, "/materials/0/emissiveFactor");
    ASSERT_POINTER(saved, 4, "/cameras/0/perspective/yfov");
    ASSERT_POINTER(saved, 5, "/cameras/1/perspective/yfov");
    assert_int_equal(gltf_count(&saved, "nodes"), 2);
}

static void a_zoom_leaves_alone_a_node_that_shares_the_camera(void **state) {
    gltf_file file = animated(*state);
    file.scene->takes.items[0].layers.items[0].tracks.count = 1;
    const sn_scene *saved = gltf_save(*state, &file, "a.glb").scene;
    assert_near(value_at(*state, saved, 0, LEFT, SN_CHANNEL_LENS, 0), 12 / tan(0.25), 1e-4);
    assert_near(value_at(*state, saved, 0, RIGHT, SN_CHANNEL_LENS, 0), 12 / tan(0.5), 1e-4);
}

static void keys_that_change_nothing_bring_in_no_extension(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    sn_scene_add_node(scene, "a", SN_NONE, SN_NODE_PLAIN);
    sn_layer *layer = sn_scene_add_take(scene, "idle", 0, SECOND)->layers.items;
    SN_PUSH(*state, layer->tracks,
            (sn_track){0, SN_CHANNEL_VISIBILITY, 0, {curve_of_seconds(*state, (double[]){1, 1}, 2)}});
    gltf_file file = gltf_write(*state, scene, NULL, "a.glb");
    assert_string_equal(gltf_at(*state, &file, "extensionsUsed"), "absent");
    assert_int_equal(file.scene->takes.items[0].stop, SECOND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(pointers_become_tracks),
        arena_test(pointers_follow_their_records_when_others_go),
        arena_test(a_zoom_leaves_alone_a_node_that_shares_the_camera),
        arena_test(keys_that_change_nothing_bring_in_no_extension),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
