#include "base/text.h"
#include "scene/convert.h"
#include "support/check.h"
#include "support/fbx_files.h"

typedef struct job {
    sn_arena *arena;
    sn_source source, saved;
    sn_scene *scene;
    sn_node *nodes;
    sn_take *walk, *idle;
} job;

static job open_rig(sn_arena *arena) {
    job rig = {arena, fbx_open(arena, fbx_rig_text(arena))};
    rig.scene = sn_scene_clone(arena, rig.source.scene);
    rig.nodes = rig.scene->nodes.items;
    rig.walk = &rig.scene->takes.items[0];
    rig.idle = &rig.scene->takes.items[1];
    return rig;
}

/* Returns the ids of the objects that the save changed or removed. */
static const char *save(job *rig) {
    fbx_round_trip(rig->arena, rig->scene, &rig->source, SN_ENCODING_BINARY);
    rig->saved = fbx_round_trip(rig->arena, rig->scene, &rig->source, SN_ENCODING_KEEP);
    require(rig->saved.scene, "what was saved has no scene");
    sn_source fresh = fbx_open(rig->arena, rig->source.bytes);
    assert_true(sn_fbx_same_record(fbx_file(&rig->source)->tree.root, fbx_file(&fresh)->tree.root));
    return fbx_changed_ids(rig->arena, &rig->source, &rig->saved);
}

static const char *text_of(const job *rig) {
    return (const char *)rig->saved.bytes.data;
}

static bool keeps_section(const job *rig, const char *name) {
    return sn_fbx_same_record(sn_fbx_child(fbx_file(&rig->source)->tree.root, name),
                              sn_fbx_child(fbx_file(&rig->saved)->tree.root, name));
}

static void remove_node(job *rig, int node) {
    bool *removed = SN_ARRAY(rig->arena, bool, rig->scene->nodes.count);
    removed[node] = true;
    sn_scene_remove_nodes(rig->scene, removed);
}

static void one_joint_changes_one_record(void **state) {
    job rig = open_rig(*state);
    rig.nodes[RIG_KNEE].transform.translation = sn_v3(0, 0, 0); /* not what the template says */
    rig.nodes[RIG_KNEE].transform.rotation.y = 10;
    assert_string_equal(save(&rig), "11");
    assert_true(keeps_section(&rig, "Connections") && keeps_section(&rig, "Definitions") &&
                keeps_section(&rig, "Takes"));
    assert_contains(text_of(&rig), "\"A+L1\", 0, 10, 0");
    assert_contains(text_of(&rig), "\"\",0,0,45");
    rig.nodes[RIG_KNEE].transform.order = SN_ZXY; /* must not wake the pre-rotation that was switched off */
    assert_string_equal(save(&rig), "11");
}

static void nodes_are_added_and_moved(void **state) {
    job rig = open_rig(*state);
    int root = sn_scene_add_node(rig.scene, "Root", SN_NONE, SN_NODE_JOINT);
    rig.scene->nodes.items[RIG_HIPS].parent = root;
    sn_node twin = rig.scene->nodes.items[RIG_BODY];
    SN_PUSH(rig.arena, rig.scene->nodes, twin);
    assert_string_equal(save(&rig), "");
    assert_int_equal(rig.saved.scene->nodes.items[root].kind, SN_NODE_JOINT);
    assert_non_null(rig.saved.scene->nodes.items[root + 1].mesh);
    assert_int_equal(fbx_count(&rig.saved, SN_FBX_MATERIAL), 1);
    assert_int_equal(sn_map_get(&fbx_file(&rig.saved)->graph.by_id, 1000000), SN_NONE); /* the document's id */
}

static void a_removed_node_takes_what_only_it_used(void **state) {
    job rig = open_rig(*state);
    remove_node(&rig, RIG_LAMP);
    assert_string_equal(save(&rig), "14 22 72 82");
    rig = open_rig(*state);
    remove_node(&rig, RIG_BODY);
    assert_string_equal(save(&rig), "12 30 31 32 33 34 35 36 37 40 41 42 71 81");
    assert_contains(text_of(&rig), "NbPoseNodes: 1");
    assert_int_equal(sn_fbx_child_value(sn_fbx_child(fbx_file(&rig.saved)->tree.root, "Definitions"), "Count").integer,
                     22);
}

static void properties_keep_their_limits_and_choices(void **state) {
    job rig = open_rig(*state);
    sn_node *hips = &rig.nodes[RIG_HIPS];
    hips->properties.items[0].value.x = 0;
    hips->properties.items[1].value.x = 0.75;
    SN_PUSH(rig.arena, hips->properties, (sn_property){"Owner", SN_PROPERTY_TEXT, .text = "Zoë"});
    assert_string_equal(save(&rig), "10");
    assert_contains(text_of(&rig), "\"Enum\", \"\", \"A+U\", 0, \"calm~angry\"");
    assert_contains(text_of(&rig), "\"A+U\", 0.75, 0, 1");
    assert_string_equal(rig.saved.scene->nodes.items[RIG_HIPS].properties.items[2].text, "Zoë");

    hips->properties.items[0] = hips->properties.items[1];
    hips->properties.count = 1;
    rig.idle->layers.items[0].tracks.items[0].index = 0;
    assert_string_equal(save(&rig), "10");
}

static void events_change_only_their_take(void **state) {
    job rig = open_rig(*state);
    SN_PUSH(rig.arena, rig.walk->events, (sn_event){"Left \"foot\"", RIG_KNEE, SN_TICKS_PER_SECOND / 4});
    assert_string_equal(save(&rig), "60");
    const sn_event *event = rig.saved.scene->takes.items[0].events.items;
    assert_string_equal(event->name, "Left \"foot\"");
    assert_int_equal(event->time, SN_TICKS_PER_SECOND / 4);

    rig.source = rig.saved;
    rig.scene = sn_scene_clone(rig.arena, rig.source.scene);
    rig.scene->nodes.items[RIG_KNEE].name = "Shin";
    assert_string_equal(save(&rig), "11 60");
    assert_int_equal(rig.saved.scene->takes.items[0].events.items[0].node, RIG_KNEE);
    rig.scene->takes.items[0].events.count = 0;
    assert_string_equal(save(&rig), "11 60");
}

static void many_events_are_spread_over_short_lines(void **state) {
    job rig = open_rig(*state);
    for (int i = 0; i < 300; i++)
        SN_PUSH(rig.arena, rig.walk->events, (sn_event){"足音足音足音", RIG_KNEE, i});
    sn_notes notes = {.arena = rig.arena};
    fbx_save(rig.arena, rig.scene, &rig.source, (sn_write_options){SN_ENCODING_ASCII, SN_NONE}, &notes);
    assert_int_equal(notes.list.count, 0);
    assert_string_equal(save(&rig), "60");
    assert_ptr_equal(sn_text_valid(rig.arena, text_of(&rig)), text_of(&rig));
    for (const char *line = text_of(&rig); *line; line += strcspn(line, "\n") + 1)
        assert_in_range(strcspn(line, "\n"), 0, 8000);
}

static void morph_curves_of_old_files_are_read_and_kept(void **state) {
    const char *text = (const char *)fbx_rig_text(*state).data, *link = strstr(text, "71,35,");
    text = sn_text_format(*state, "%.*s71,30,\"Smile\"%s", (int)(link - text), text, strchr(link, ' '));
    job rig = open_rig(*state);
    const sn_scene *modern = rig.scene;
    rig.source = fbx_open(*state, sn_bytes_of_text(text));
    assert_same_show(*state, rig.source.scene, modern);
    rig.scene = sn_scene_clone(*state, rig.source.scene);
    rig.scene->nodes.items[RIG_LAMP].hidden = true;
    assert_string_equal(save(&rig), "14");
}

static void an_edited_curve_leaves_its_neighbours(void **state) {
    job rig = open_rig(*state);
    sn_track *knee = &rig.walk->layers.items[0].tracks.items[0];
    knee->curves[0] = sn_curve_scaled(rig.arena, knee->curves[0], 2);
    assert_string_equal(save(&rig), "70 80");
    rig.walk->layers.items[0].tracks.count = 0;
    assert_string_equal(save(&rig), "70 71 80 81 85");
}

static void limits_give_way_only_to_keys_that_pass_them(void **state) {
    const char *model = "Model: 1, \"Model::Knee\", \"Null\" { Properties70: {\n"
                        "P: \"RotationActive\", \"bool\", \"\", \"\",1\n"
                        "P: \"RotationMinX\", \"bool\", \"\", \"\",1\n"
                        "P: \"RotationMaxX\", \"bool\", \"\", \"\",1 } }";
    job rig = {*state, fbx_open(*state, fbx_text(*state, "Definitions: { ObjectType: \"Model\" { } }", model, ""))};
    rig.scene = sn_scene_clone(*state, rig.source.scene);
    const sn_curve *bend = sn_curve_linear(*state, (sn_ticks[]){0, 100}, (double[]){0, 20}, 2);
    sn_take *take = sn_scene_add_take(rig.scene, "Bend", 0, 100);
    SN_PUSH(*state, take->layers.items[0].tracks, (sn_track){0, SN_CHANNEL_EULER, .curves = {[2] = bend}});
    assert_string_equal(save(&rig), "");
    take->layers.items[0].tracks.items[0].curves[0] = bend;
    assert_string_equal(save(&rig), "1");
    assert_contains(text_of(&rig), "\"RotationMinX\", \"bool\", \"\", \"\",1");
    assert_contains(text_of(&rig), "\"RotationMaxX\", \"bool\", \"\", \"\", 0");
}

static void the_list_of_takes_follows(void **state) {
    job rig = open_rig(*state);
    rig.idle->name = "Rest";
    rig.idle->start = SN_TICKS_PER_SECOND;
    assert_string_equal(save(&rig), "62");
    assert_contains(text_of(&rig), "\"ActiveAnimStackName\", \"KString\", \"\", \"\", \"Rest\"");
    assert_contains(text_of(&rig), "LocalTime: 46186158000, 92372316000");
    assert_contains(text_of(&rig), "Comments: \"kept\"");
    sn_take walk = *rig.walk;
    *rig.walk = *rig.idle;
    *rig.idle = walk;
    assert_string_equal(save(&rig), "62");

    rig.scene->takes.count = 0;
    sn_scene_add_take(rig.scene, "New", 0, SN_TICKS_PER_SECOND);
    assert_string_equal(save(&rig), "60 61 62 63 70 71 72 73 74 80 81 82 83 84 85");
    assert_contains(text_of(&rig), "Current: \"New\"");
    assert_null(strstr(text_of(&rig), "Walk"));
}

static void a_copied_take_keeps_times_and_tangent_modes(void **state) {
    job rig = open_rig(*state);
    sn_take copy = *rig.walk;
    copy.name = "Again";
    SN_PUSH(rig.arena, rig.scene->takes, copy);
    assert_string_equal(save(&rig), "");
    assert_int_equal(fbx_count(&rig.saved, SN_FBX_CURVE), 9);
    const sn_fbx_record *last = SN_LAST(fbx_file(&rig.saved)->graph.objects)->record;
    assert_int_equal(sn_fbx_load_u32(sn_fbx_child_value(last, "KeyTime").bytes.data), 7);
    assert_int_equal(sn_fbx_load_u32(sn_fbx_child_value(last, "KeyAttrFlags").bytes.data), 264);
}

static void layers_are_added_weighted_and_ordered(void **state) {
    job rig = open_rig(*state);
    sn_track knee = rig.walk->layers.items[0].tracks.items[0];
    sn_layer *layer = sn_take_add_layer(rig.arena, rig.walk, "Limp");
    layer->blend = SN_BLEND_PASS_THROUGH;
    layer->weight_curve = sn_curve_scaled(rig.arena, knee.curves[0], 0.01);
    knee.curves[2] = NULL;
    SN_PUSH(rig.arena, layer->tracks, knee);
    assert_string_equal(save(&rig), "");
    sn_layer base = rig.walk->layers.items[0];
    rig.walk->layers.items[0] = *layer;
    *layer = base;
    assert_string_equal(save(&rig), "");
    rig.walk->layers.count = 1;
    assert_string_equal(save(&rig), "61 70 71 72 80 81 82 85");
}

static void an_edited_lens_stops_going_by_angle(void **state) {
    job rig = open_rig(*state);
    sn_track *lens = &rig.idle->layers.items[0].tracks.items[1];
    lens->curves[0] = sn_curve_scaled(rig.arena, lens->curves[0], 2);
    assert_string_equal(save(&rig), "21 74 84");
}

static void meshes_and_materials_are_patched_in_place(void **state) {
    job rig = open_rig(*state);
    sn_node *body = &rig.nodes[RIG_BODY];
    sn_mesh *mesh = SN_COPY(rig.arena, sn_mesh, body->mesh, 1);
    mesh->points = (const float[]){0, 0, 0, 5, 0, 0, 0, 5, 0};
    sn_material *material = SN_COPY(rig.arena, sn_material, body->materials.items[0], 1);
    material->opacity = 0.5;
    body->mesh = mesh;
    body->materials.items[0] = material;
    body->morph_weights = (const double[]){1};
    assert_string_equal(save(&rig), "30 35 40");
    assert_contains(text_of(&rig), "Edges");
    assert_near(rig.saved.scene->nodes.items[RIG_BODY].materials.items[0]->opacity, 0.5, 0);

    mesh->corner_points = (const int[]){2, 1, 0};
    material->textures[SN_TEXTURE_COLOR] = NULL;
    assert_string_equal(save(&rig), "30 31 32 33 34 35 36 37 40 41 42 71 81");
    assert_int_equal(fbx_count(&rig.saved, SN_FBX_POSE), 1);
}

static void space_and_rate_are_converted(void **state) {
    job rig = open_rig(*state);
    sn_space metres = sn_space_z_up(1);
    sn_scene_convert_space(rig.scene, &metres);
    save(&rig);
    assert_same_show(rig.arena, rig.saved.scene, rig.source.scene);
    assert_v3_near(rig.saved.scene->space.up, sn_v3(0, 0, 1), 0);
    assert_contains(text_of(&rig), "DualQuaternion");
    rig = open_rig(*state);
    rig.scene->rate = (sn_rate){25, 2};
    assert_string_equal(save(&rig), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(one_joint_changes_one_record),
        arena_test(nodes_are_added_and_moved),
        arena_test(a_removed_node_takes_what_only_it_used),
        arena_test(properties_keep_their_limits_and_choices),
        arena_test(events_change_only_their_take),
        arena_test(many_events_are_spread_over_short_lines),
        arena_test(morph_curves_of_old_files_are_read_and_kept),
        arena_test(an_edited_curve_leaves_its_neighbours),
        arena_test(limits_give_way_only_to_keys_that_pass_them),
        arena_test(the_list_of_takes_follows),
        arena_test(a_copied_take_keeps_times_and_tangent_modes),
        arena_test(layers_are_added_weighted_and_ordered),
        arena_test(an_edited_lens_stops_going_by_angle),
        arena_test(meshes_and_materials_are_patched_in_place),
        arena_test(space_and_rate_are_converted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
