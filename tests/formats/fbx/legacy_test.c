#include "base/text.h"
#include "formats/fbx/property.h"
#include "scene/sampler.h"
#include "support/check.h"
#include "support/fbx_files.h"
#include "support/scenes.h"

enum { WALK, IDLE };

static sn_source saved_as(sn_arena *arena, const sn_scene *scene, const sn_source *source, sn_encoding encoding,
                          int year) {
    return fbx_open(arena, fbx_save(arena, scene, source, (sn_write_options){encoding, year}, NULL));
}

static sn_vec3 value_at(sn_arena *arena, const sn_scene *scene, int take, sn_ticks time, int node, sn_channel channel) {
    return sn_sampler_value(sn_sampler_new(arena, scene, &scene->takes.items[take]), time, node, channel, 0);
}

static void assert_nodes(sn_arena *arena, const sn_scene *scene) {
    const sn_node *nodes = scene->nodes.items;
    assert_int_equal(scene->nodes.count, LEGACY_SWITCHER + 1);
    assert_true(sn_rate_equal(scene->rate, (sn_rate){30000, 1001}));
    assert_near(scene->space.metres_per_unit, 0.0254, 1e-12);
    assert_string_equal(nodes[RIG_KNEE].name, "rig::Knee");
    assert_true(nodes[RIG_KNEE].parent == RIG_HIPS && nodes[RIG_KNEE].kind == SN_NODE_JOINT);
    assert_v3_near(world_at(arena, scene, 0)[RIG_KNEE].origin, sn_v3(3, 7, 0), 1e-12);
    assert_near(nodes[RIG_KNEE].transform.pre_rotation.z, 90, 0);
    assert_near(nodes[RIG_HIPS].properties.items[0].value.x, 0.5, 0);
    assert_near(nodes[RIG_CAMERA].camera->focal_length, 50, 0);
}

static void assert_mesh(const sn_scene *scene) {
    const sn_node *body = &scene->nodes.items[RIG_BODY];
    assert_ptr_equal(body->mesh, scene->nodes.items[LEGACY_TWIN].mesh);
    assert_true(body->mesh->point_count == 4 && body->mesh->face_count == 2 && body->skin->joint_count == 2);
    assert_near(body->skin->joints[0].inverse_bind.origin.y, -7, 0);
    assert_string_equal(body->mesh->morphs[0].name, "Smile");
    assert_near(body->mesh->morphs[0].shapes[0].offsets[2], 4, 0);
    assert_near(body->morph_weights[0], 0.25, 0);
    assert_null(body->materials.items[0]->textures[SN_TEXTURE_COLOR]);
    assert_true(sn_fbx_spells(body->materials.items[1]->textures[SN_TEXTURE_COLOR]->image, "picture"));
}

static void assert_takes(sn_arena *arena, const sn_scene *scene) {
    assert_int_equal(scene->takes.items[WALK].stop, 2 * SECOND);
    assert_v3_near(value_at(arena, scene, WALK, 2 * SECOND, RIG_KNEE, SN_CHANNEL_EULER), sn_v3(40, 5, 20), 1e-9);
    assert_near(value_at(arena, scene, WALK, 1, RIG_HIPS, SN_CHANNEL_PROPERTY).x, 1, 0);
    assert_near(value_at(arena, scene, WALK, SECOND, LEGACY_TWIN, SN_CHANNEL_MORPH).x, 0.5, 1e-9);
    assert_near(value_at(arena, scene, WALK, SECOND, RIG_CAMERA, SN_CHANNEL_LENS).x, 50, 1e-9);
    assert_int_equal(scene->takes.items[WALK].cuts.items[0].camera, RIG_CAMERA);
    assert_string_equal(scene->takes.items[IDLE].layers.items[1].name, "Sway");
    assert_near(value_at(arena, scene, IDLE, SECOND / 2, RIG_HIPS, SN_CHANNEL_TRANSLATION).x, 5, 1e-9);
}

static void every_form_shows_what_the_text_says(void **state) {
    sn_source source = fbx_open(*state, fbx_legacy_text(*state));
    const int years[] = {SN_NONE, 2014, 2018, 2020}, versions[] = {6100, 7400, 7500, 7700};
    for (int i = 0; i < 2 * SN_COUNT(years); i++) {
        sn_source saved = saved_as(*state, source.scene, &source, (sn_encoding)(i % 2), years[i / 2]);
        assert_int_equal(fbx_stored_tree(&saved)->version, versions[i / 2]);
        assert_nodes(*state, saved.scene);
        assert_mesh(saved.scene);
        assert_takes(*state, saved.scene);
    }
}

static void the_other_encoding_keeps_every_record(void **state) {
    sn_source source = fbx_open(*state, fbx_legacy_text(*state));
    assert_true(sn_bytes_equal(saved_as(*state, source.scene, &source, SN_ENCODING_KEEP, SN_NONE).bytes, source.bytes));
    sn_source binary = saved_as(*state, source.scene, &source, SN_ENCODING_BINARY, SN_NONE);
    sn_source text = saved_as(*state, binary.scene, &binary, SN_ENCODING_ASCII, SN_NONE);
    const sn_fbx_record *root = fbx_stored_tree(&source)->root;
    for (int i = 0; i < root->children.count; i++) {
        const char *name =
            sn_text_copy(*state, (const char *)root->children.items[i]->name.data, root->children.items[i]->name.size);
        assert_true(sn_fbx_same_record(root->children.items[i], sn_fbx_child(fbx_stored_tree(&text)->root, name)));
    }
}

static int find_object(const sn_fbx_graph *graph, const char *name) {
    for (int object = 0; object < graph->objects.count; object++)
        if (sn_text_equal(graph->objects.items[object].name, name)) return object;
    fail_msg("no object %s", name);
    return SN_NONE;
}

static void an_upgrade_keeps_what_the_scene_does_not_hold(void **state) {
    sn_source source = fbx_open(*state, fbx_legacy_text(*state));
    sn_source saved = saved_as(*state, source.scene, &source, SN_ENCODING_ASCII, 2014);
    const sn_fbx_graph *graph = &fbx_file(&saved)->graph;
    int bulb = find_object(graph, "Bulb"), aim = find_object(graph, "Aim");
    assert_near(sn_fbx_get_number(&graph->objects.items[bulb], "OuterAngle", 0), 45, 0);
    assert_int_not_equal(sn_fbx_input(graph, bulb, SN_FBX_CURVE_NODE, "OuterAngle"), SN_NONE);
    assert_int_equal(sn_fbx_input(graph, aim, SN_FBX_MODEL, "Constrained Object"), find_object(graph, "Lamp"));
    const sn_fbx_record *posed = sn_fbx_child(graph->objects.items[find_object(graph, "Bind")].record, "PoseNode");
    assert_int_equal(sn_fbx_child_value(posed, "Node").integer, graph->objects.items[find_object(graph, "Hips")].id);
    assert_int_equal(fbx_count(&saved, SN_FBX_CURVE), 8);
    assert_int_equal(fbx_count(&saved, SN_FBX_MORPH), 1);
    const char *const kept[] = {"Secret: 1.5", "Comments: \"kept\"", "Version5", "\"AspectWidth\"",
                                "\"d|DeformPercent\""};
    for (int i = 0; i < SN_COUNT(kept); i++)
        assert_contains((const char *)saved.bytes.data, kept[i]);
}

/* Returns the text of the ASCII save. */
static const char *assert_stays_6100(sn_arena *arena, const sn_scene *scene, const sn_source *source) {
    sn_source saved = {0};
    for (int encoding = SN_ENCODING_BINARY; encoding <= SN_ENCODING_ASCII; encoding++) {
        saved = fbx_round_trip(arena, scene, source, (sn_encoding)encoding);
        assert_int_equal(fbx_stored_tree(&saved)->version, 6100);
    }
    return (const char *)saved.bytes.data;
}

static void properties_are_edited_in_6100(void **state) {
    sn_source source = fbx_open(*state, fbx_legacy_text(*state));
    sn_scene *scene = sn_scene_clone(*state, source.scene);
    sn_node *nodes = scene->nodes.items;
    scene->rate = (sn_rate){25, 1};
    nodes[RIG_KNEE].transform.scale.x = 2;
    SN_PUSH(*state, nodes[RIG_KNEE].properties, (sn_property){"Note", SN_PROPERTY_TEXT, .text = "weak"});
    sn_camera camera = *nodes[RIG_CAMERA].camera;
    camera.focal_length = 85;
    nodes[RIG_CAMERA].camera = &camera;
    const char *text = assert_stays_6100(*state, scene, &source);
    assert_contains(text, "FrameRate: \"25\"");
    assert_contains(text, "\"FocalLength\", \"Number\", \"A+\", 85");
}

static void takes_are_edited_in_6100(void **state) {
    sn_source source = fbx_open(*state, fbx_legacy_text(*state));
    sn_scene *scene = sn_scene_clone(*state, source.scene);
    sn_take *added = sn_scene_add_take(scene, "Hop", 0, SECOND), *walk = &scene->takes.items[WALK];
    sn_layer *layer = walk->layers.items;
    add_ramp(*state, added->layers.items, RIG_HIPS, SN_CHANNEL_QUATERNION, sn_v3(0, 0, 0), sn_v3(10, 20, 30));
    SN_PUSH(*state, added->layers.items[0].tracks, layer->tracks.items[0]);
    layer->tracks.items[0].curves[0] = sn_curve_scaled(*state, layer->tracks.items[0].curves[0], 2);
    layer->tracks.items[1] = layer->tracks.items[--layer->tracks.count];
    walk->name = "Stroll";
    walk->stop = SECOND;
    const char *text = assert_stays_6100(*state, scene, &source);
    assert_contains(text, "Current: \"Stroll\"");
    assert_contains(strstr(text, "\"Hop\""), "92372316000,40,U,a,n"); /* a curve that moved is still automatic */
    assert_contains(text, "U,t,0.5,0,0");
    assert_null(strstr(text, "Channel: \"Grip\""));
}

static void assert_upgraded(sn_arena *arena, const sn_scene *scene, const sn_source *source, const char *reason) {
    sn_notes notes = {.arena = arena};
    fbx_save(arena, scene, source, (sn_write_options){SN_ENCODING_KEEP, SN_NONE}, &notes);
    assert_true(fbx_noted(&notes, SN_NOTE_INFO, reason));
    sn_source saved = fbx_round_trip(arena, scene, source, SN_ENCODING_KEEP);
    assert_int_equal(fbx_stored_tree(&saved)->version, 7400);
    assert_contains((const char *)saved.bytes.data, "Secret: 1.5");
}

static void other_edits_upgrade_the_file_and_say_why(void **state) {
    sn_source source = fbx_open(*state, fbx_legacy_text(*state));
    sn_scene *scene = sn_scene_clone(*state, source.scene);
    scene->takes.items[IDLE].layers.items[1].weight = 0.5;
    assert_upgraded(*state, scene, &source, "layers changed");
    scene->nodes.items[RIG_CAMERA].parent = RIG_HIPS;
    assert_upgraded(*state, scene, &source, "connected anew");
    scene->nodes.items[RIG_HIPS].name = "Pelvis";
    assert_upgraded(*state, scene, &source, "renamed");
}

static void damaged_keys_are_refused_by_place(void **state) {
    const char *const damage[] = {"0,0,X,", "0,0,U,", "0,L,L,"};
    for (int i = 0; i < SN_COUNT(damage); i++) {
        sn_bytes text = fbx_legacy_text(*state);
        memcpy(strstr((const char *)text.data, "0,0,L,46186158000,10"), damage[i], strlen(damage[i]));
        const char *refusal = fbx_refusal(*state, text);
        assert_non_null(refusal);
        assert_contains(refusal, "take \"Walk\": Lcl Rotation of \"rig::Knee\": Z: key 1 is damaged");
    }
}

/* Under the sanitizers: whatever opens can be saved in either version. */
static void no_changed_byte_does_harm(void **state) {
    sn_source source = fbx_open(*state, fbx_legacy_text(*state));
    const sn_bytes forms[] = {source.bytes, saved_as(*state, source.scene, &source, SN_ENCODING_BINARY, SN_NONE).bytes};
    uint64_t seed = 6100;
    int opened = 0;
    for (int round = 0; round < 2000; round++) {
        sn_arena *arena = sn_arena_child(*state);
        sn_bytes form = forms[round % 2];
        uint8_t *bytes = SN_COPY(arena, uint8_t, form.data, form.size);
        size_t at = 32 + random_bits(&seed) % (form.size - 32);
        bytes[at] = form.data[random_bits(&seed) % form.size];
        if (!fbx_refusal(arena, (sn_bytes){bytes, form.size})) {
            sn_source damaged = fbx_open(arena, (sn_bytes){bytes, form.size});
            sn_scene *scene = sn_scene_clone(arena, damaged.scene);
            if (scene->nodes.count > 0) scene->nodes.items[0].transform.translation.x++;
            saved_as(arena, scene, &damaged, SN_ENCODING_BINARY, round % 4 < 2 ? SN_NONE : 2018);
            opened++;
        }
        sn_arena_free(arena);
    }
    assert_in_range(opened, 500, 1900);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(every_form_shows_what_the_text_says),
        arena_test(the_other_encoding_keeps_every_record),
        arena_test(an_upgrade_keeps_what_the_scene_does_not_hold),
        arena_test(properties_are_edited_in_6100),
        arena_test(takes_are_edited_in_6100),
        arena_test(other_edits_upgrade_the_file_and_say_why),
        arena_test(damaged_keys_are_refused_by_place),
        arena_test(no_changed_byte_does_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
