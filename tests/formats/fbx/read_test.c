#include "base/text.h"
#include "formats/fbx/fbx.h"
#include "scene/sampler.h"
#include "support/check.h"
#include "support/fbx_files.h"

static const sn_scene *scene_of(sn_arena *arena, const char *head, const char *objects, const char *connections) {
    return fbx_open(arena, fbx_text(arena, head, objects, connections)).scene;
}

/* Lists of `name=value;` make shorter tests than whole P records do. */
static const char *properties(sn_arena *arena, const char *list) {
    sn_buffer text = {.arena = arena};
    sn_buffer_add_text(&text, "Properties70: {\n");
    for (const char *at = list; *at; at += strspn(at, "; ")) {
        int name = (int)strcspn(at, "="), all = (int)strcspn(at, ";");
        sn_buffer_format(&text, "P: \"%.*s\", \"Number\", \"\", \"\", %.*s\n", name, at, all - name - 1, at + name + 1);
        at += all;
    }
    sn_buffer_add_text(&text, "}");
    return sn_buffer_text(&text);
}

static void settings_give_units_axes_and_rate(void **state) {
    const char *stated =
        "UpAxis=2; FrontAxis=1; FrontAxisSign=-1; UnitScaleFactor=2.54; TimeMode=14; CustomFrameRate=29.97";
    const sn_scene *scene =
        scene_of(*state, sn_text_format(*state, "GlobalSettings: { %s }", properties(*state, stated)), "", "");
    assert_near(scene->space.metres_per_unit, 0.0254, 1e-12);
    assert_v3_near(scene->space.up, sn_v3(0, 0, 1), 0);
    assert_v3_near(scene->space.front, sn_v3(0, -1, 0), 0);
    assert_true(sn_rate_equal(scene->rate, (sn_rate){30000, 1001}));
    stated = "UpAxis=0; UnitScaleFactor=0; TimeMode=11";
    scene = scene_of(*state, sn_text_format(*state, "GlobalSettings: { %s }", properties(*state, stated)), "", "");
    assert_near(scene->space.metres_per_unit, 0.01, 0);
    assert_v3_near(scene->space.up, sn_v3(0, 1, 0), 0);
    assert_int_equal(scene->rate.frames, 24);
}

static void rotation_counts_only_while_active(void **state) {
    for (int active = 0; active <= 1; active++) {
        const char *stated =
            sn_text_format(*state, "RotationActive=%d; RotationOrder=5; PreRotation=0,0,90; InheritType=1", active);
        const char *objects =
            sn_text_format(*state, "Model: 2, \"Model::b\", \"Null\" { %s } Model: 1, \"Model::a\", \"Null\" { %s }",
                           properties(*state, "Lcl Translation=1,0,0"), properties(*state, stated));
        const sn_scene *scene = scene_of(*state, "", objects, "C: \"OO\",2,1");
        assert_int_equal(scene->nodes.items[0].parent, 1);
        assert_int_equal(scene->nodes.items[0].transform.inherit, SN_INHERIT_SCALE_LAST);
        assert_int_equal(scene->nodes.items[1].transform.inherit, SN_INHERIT_MATRIX);
        assert_int_equal(scene->nodes.items[1].transform.order, active ? SN_ZYX : SN_XYZ);
        assert_v3_near(sn_scene_rest_world(*state, scene)[0].origin, sn_v3(!active, active, 0), 1e-12);
    }
}

static void a_rig_is_read_whole(void **state) {
    const sn_scene *scene = fbx_open(*state, fbx_rig_text(*state)).scene;
    const sn_node *hips = &scene->nodes.items[RIG_HIPS], *body = &scene->nodes.items[RIG_BODY];
    assert_int_equal(hips->kind, SN_NODE_JOINT);
    assert_v3_near(hips->transform.translation, sn_v3(0, 7, 0), 0);
    assert_int_equal(hips->properties.items[0].type, SN_PROPERTY_INT);
    assert_v3_near(hips->properties.items[1].value, sn_v3(0.5, 0, 0), 0);
    assert_int_equal(body->skin->joints[1].node, RIG_KNEE);
    assert_near(body->skin->joints[1].inverse_bind.origin.y, -14, 0);
    assert_memory_equal(body->mesh->influence_starts, ((int[]){0, 1, 3, 4}), 4 * sizeof(int));
    assert_near(body->mesh->influences[2].weight, 0.75, 0);
    assert_string_equal(body->mesh->morphs[0].name, "Smile");
    assert_near(body->morph_weights[0], 0.25, 0);
    assert_true(
        sn_bytes_equal(body->materials.items[0]->textures[SN_TEXTURE_COLOR]->image, sn_bytes_of_text("picture")));
    assert_int_equal(scene->takes.items[1].stop, 2 * (sn_ticks)SN_TICKS_PER_SECOND);
    sn_sampler *walk = sn_sampler_new(*state, scene, &scene->takes.items[0]);
    assert_v3_near(sn_sampler_value(walk, SN_TICKS_PER_SECOND / 2, RIG_KNEE, SN_CHANNEL_EULER, 0), sn_v3(30, 0, 35),
                   1e-9);
    assert_near(sn_sampler_value(walk, SN_TICKS_PER_SECOND, RIG_BODY, SN_CHANNEL_MORPH, 0).x, 0.9, 1e-9);
    const sn_track *knee = &scene->takes.items[0].layers.items[0].tracks.items[0];
    assert_ptr_equal(knee->curves[0]->times, knee->curves[2]->times);
    sn_sampler *idle = sn_sampler_new(*state, scene, &scene->takes.items[1]);
    assert_near(sn_sampler_value(idle, 0, RIG_HIPS, SN_CHANNEL_PROPERTY, 1).x, 20, 1e-9);
    assert_near(sn_sampler_value(idle, SN_TICKS_PER_SECOND, RIG_CAMERA, SN_CHANNEL_LENS, 0).x, 0.612 * 25.4 / 2, 1e-9);
}

static void what_is_not_read_is_listed(void **state) {
    sn_source source = fbx_open(*state, fbx_rig_text(*state));
    sn_notes notes = {.arena = *state};
    sn_fbx_format.note_unread(&source, &notes);
    const char *const wanted[] = {"lights (1)", "constraints (1)", "dual-quaternion", "other animated properties (1)"};
    assert_int_equal(notes.list.count, SN_COUNT(wanted));
    for (int i = 0; i < SN_COUNT(wanted); i++)
        assert_true(fbx_noted(&notes, SN_NOTE_DROPPED, wanted[i]));
}

static sn_bytes two_triangles(sn_arena *arena, const char *more, const char *objects, const char *connections) {
    return fbx_text(
        arena, "",
        sn_text_format(arena,
                       "Model: 1, \"Model::m\", \"Mesh\" { %s } Geometry: 2, \"Geometry::\", \"Mesh\" { %s\n"
                       "Vertices: *12 { a: 0,0,0,1,0,0,1,1,0,0,1,0 } PolygonVertexIndex: *6 { a: 0,1,-3,0,2,-4 } } %s",
                       properties(arena, "GeometricTranslation=0,0,5"), more, objects),
        sn_text_format(arena, "C: \"OO\",2,1 %s", connections));
}

static void every_mapping_reaches_the_corners(void **state) {
    static const struct {
        const char *mapping, *reference;
        float want[6];
    } cases[] = {
        {"ByPolygonVertex", "Direct", {1, 2, 3, 4, 5, 6}}, {"ByPolygonVertex", "IndexToDirect", {6, 5, 4, 3, 0, 1}},
        {"ByVertice", "Direct", {1, 2, 3, 1, 3, 4}},       {"ByVertex", "Index", {6, 5, 4, 6, 4, 3}},
        {"ByPolygon", "Direct", {1, 1, 1, 2, 2, 2}},       {"AllSame", "IndexToDirect", {6, 6, 6, 6, 6, 6}},
    };
    for (int i = 0; i < SN_COUNT(cases); i++) {
        const char *elements = sn_text_format(
            *state,
            "LayerElementUV: 0 { MappingInformationType: \"%s\" ReferenceInformationType: \"%s\"\n"
            "UV: *12 { a: 1,0,2,0,3,0,4,0,5,0,6,0 } UVIndex: *6 { a: 5,4,3,2,-1,0 } }\n"
            "LayerElementMaterial: 0 { MappingInformationType: \"ByPolygon\" Materials: *2 { a: 1,-1 } }",
            cases[i].mapping, cases[i].reference);
        const sn_mesh *mesh = fbx_open(*state, two_triangles(*state, elements, "", "")).scene->nodes.items[0].mesh;
        for (int corner = 0; corner < 6; corner++)
            assert_near(mesh->uv_sets[0].uvs[2 * corner], cases[i].want[corner], 0);
        assert_memory_equal(mesh->face_slots, ((int[]){1, 0}), 2 * sizeof(int));
    }
}

static void instances_bind_through_their_own_geometric_transforms(void **state) {
    const char *objects = "Model: 3, \"Model::twin\", \"Mesh\" { } Model: 4, \"Model::bone\", \"Null\" { }\n"
                          "Deformer: 5, \"Deformer::\", \"Skin\" { } Deformer: 6, \"SubDeformer::\", \"Cluster\" { }";
    const char *connections = "C: \"OO\",2,3 C: \"OO\",5,2 C: \"OO\",6,5 C: \"OO\",4,6";
    const sn_node *nodes = fbx_open(*state, two_triangles(*state, "", objects, connections)).scene->nodes.items;
    assert_ptr_equal(nodes[0].mesh, nodes[1].mesh);
    assert_near(nodes[0].skin->joints[0].inverse_bind.origin.z, 5, 0);
    assert_near(nodes[1].skin->joints[0].inverse_bind.origin.z, 0, 0);
    assert_int_equal(nodes[2].kind, SN_NODE_JOINT);
}

static void wrong_indices_and_numbers_are_refused(void **state) {
    const char *skin = "Deformer: 5, \"Deformer::\", \"Skin\" { }\n"
                       "Deformer: 6, \"SubDeformer::\", \"Cluster\" { Indexes: *1 { a: 4 } Weights: *1 { a: 1 } }";
    assert_contains(fbx_refusal(*state, two_triangles(*state, "", skin, "C: \"OO\",5,2 C: \"OO\",6,5 C: \"OO\",1,6")),
                    "the mesh of \"m\": the cluster of \"m\": it moves point 4, and there are only 4");
    assert_contains(fbx_refusal(*state, two_triangles(*state, "PolygonVertexIndex: *1 { a: -5 }", "", "")),
                    "uses point 4");
    assert_contains(fbx_refusal(*state, two_triangles(*state, "Vertices: *3 { a: 0,nan,0 }", "", "")), "not finite");
    assert_non_null(fbx_refusal(
        *state, two_triangles(*state, "", "Model: 3, \"Model::\", \"Null\" { }", "C: \"OO\",1,3 C: \"OO\",3,1")));
}

static bool read_beside(void *self, const char *path, sn_bytes *out, sn_error *err) {
    sn_buffer_format(self, "%s;", path);
    *out = sn_bytes_of_text("pixels");
    return sn_text_equal(path, "wood.png") || sn_fail(err, SN_ERR_FILE, "missing");
}

static void pictures_are_looked_for_only_beside_the_file(void **state) {
    const char *objects = "Material: 3, \"Material::\", \"\" { }\n"
                          "Texture: 4, \"Texture::\", \"\" { RelativeFilename: \"..\\art\\wood.png\" }\n"
                          "Texture: 5, \"Texture::\", \"\" { FileName: \"maps\\bump.png\" }";
    sn_bytes file =
        two_triangles(*state, "", objects, "C: \"OO\",3,1 C: \"OP\",4,3,\"DiffuseColor\" C: \"OP\",5,3,\"NormalMap\"");
    sn_buffer asked = {.arena = *state};
    sn_scene *scene = NULL;
    const void *tree = NULL;
    sn_error err;
    assert_ok(sn_fbx_format.read(&(sn_reading){*state, "", file, {&asked, read_beside}}, &scene, &tree, &err), err);
    const sn_material *material = scene->nodes.items[0].materials.items[0];
    assert_string_equal(sn_buffer_text(&asked), "wood.png;maps/bump.png;bump.png;");
    assert_int_equal(material->textures[SN_TEXTURE_COLOR]->image.size, 6);
    assert_int_equal(material->textures[SN_TEXTURE_NORMAL]->image.size, 0);
}

static void each_aperture_mode_gives_a_lens(void **state) {
    static const struct {
        const char *stated;
        double focal_length, film_width;
    } cases[] = {
        {"ApertureMode=0; FieldOfViewX=90; FieldOfViewY=90", 12.7, 25.4},
        {"ApertureMode=1; FieldOfView=90", 25.4, 50.8},
        {"ApertureMode=2; FieldOfView=90", 12.7, 50.8},
        {"ApertureMode=3; FieldOfView=90", 35, 50.8},
    };
    for (int i = 0; i < SN_COUNT(cases); i++) {
        const char *stated = sn_text_format(*state, "FilmWidth=2; FilmHeight=1; FocalLength=35; %s", cases[i].stated);
        const char *objects = sn_text_format(
            *state, "Model: 1, \"Model::\", \"Camera\" { } NodeAttribute: 2, \"NodeAttribute::\", \"Camera\" { %s }",
            properties(*state, stated));
        const sn_camera *camera = scene_of(*state, "", objects, "C: \"OO\",2,1")->nodes.items[0].camera;
        assert_near(camera->focal_length, cases[i].focal_length, 1e-9);
        assert_near(camera->film_width, cases[i].film_width, 1e-9);
        assert_v3_near(sn_q_rotate(camera->aim, sn_v3(0, 0, -1)), sn_v3(1, 0, 0), 1e-12);
    }
}

static void a_take_without_a_range_spans_its_keys_on_either_clock(void **state) {
    const char *objects = sn_text_format(
        *state,
        "Model: 1, \"Model::\", \"Null\" { %s } AnimationStack: 2, \"AnimStack::t\", \"\" { }\n"
        "AnimationLayer: 3, \"AnimLayer::\", \"\" { } AnimationCurveNode: 4, \"AnimCurveNode::\", \"\" { %s }\n"
        "AnimationCurve: 5, \"AnimCurve::\", \"\" { KeyTime: *2 { a: -141120000,46186158000 } KeyValueFloat: *2 { a: "
        "0,1 } }",
        properties(*state, "Lcl Translation=1,2,3"), properties(*state, "d|Y=8"));
    const char *connections = "C: \"OO\",3,2 C: \"OO\",4,3 C: \"OP\",4,1,\"Lcl Translation\" C: \"OP\",5,4,\"d|X\"";
    const sn_take *take = scene_of(*state, "", objects, connections)->takes.items;
    assert_int_equal(take->stop, SN_TICKS_PER_SECOND);
    assert_near(take->layers.items[0].tracks.items[0].constants[1], 8, 0);
    const char *coarse = "FBXHeaderExtension: { FBXHeaderVersion: 1004 OtherFlags: { TCDefinition: 0 } }";
    assert_int_equal(scene_of(*state, coarse, objects, connections)->takes.items[0].start, -SN_TICKS_PER_SECOND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(settings_give_units_axes_and_rate),
        arena_test(rotation_counts_only_while_active),
        arena_test(a_rig_is_read_whole),
        arena_test(what_is_not_read_is_listed),
        arena_test(every_mapping_reaches_the_corners),
        arena_test(instances_bind_through_their_own_geometric_transforms),
        arena_test(wrong_indices_and_numbers_are_refused),
        arena_test(pictures_are_looked_for_only_beside_the_file),
        arena_test(each_aperture_mode_gives_a_lens),
        arena_test(a_take_without_a_range_spans_its_keys_on_either_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
