#include "motion/retarget/values.h"

#include "scene/sampler.h"
#include "support/check.h"
#include "support/humanoid.h"
#include "support/retargeting.h"
#include "support/scenes.h"

static int add_mesh(sn_scene *scene, const char *name, const char *first_morph, const char *second_morph) {
    sn_mesh *mesh = triangle_mesh(scene->arena);
    sn_morph morphs[] = {mesh->morphs[0], mesh->morphs[0]};
    morphs[0].name = first_morph;
    morphs[1].name = second_morph;
    mesh->morphs = SN_COPY(scene->arena, sn_morph, morphs, 2);
    mesh->morph_count = 2;
    int node = sn_scene_add_node(scene, name, SN_NONE, SN_NODE_PLAIN);
    scene->nodes.items[node].mesh = mesh;
    return node;
}

static int add_number(sn_scene *scene, const char *joint, const char *name) {
    sn_node *node = &scene->nodes.items[joint_named(scene, joint)];
    SN_PUSH(scene->arena, node->properties, (sn_property){name, SN_PROPERTY_NUMBER});
    return node->properties.count - 1;
}

static void key(sn_scene *scene, int node, sn_channel channel, int index, double last) {
    add_ramp(scene->arena, SN_LAST(scene->takes.items[0].layers), node, channel, sn_v3(0, 0, 0), sn_v3(last, 0, 0))
        ->index = index;
}

static void key_number(sn_scene *scene, const char *joint, const char *name, double last) {
    key(scene, joint_named(scene, joint), SN_CHANNEL_PROPERTY, add_number(scene, joint, name), last);
}

static sn_scene *talking_actor(sn_arena *arena) {
    sn_scene *scene = make_humanoid(arena, adult_build());
    sn_scene_add_take(scene, "Talk", 0, SECOND);
    int face = add_mesh(scene, "Face", "actor:JawOpen", "Sneer");
    key(scene, face, SN_CHANNEL_MORPH, 0, 0.8);
    key(scene, face, SN_CHANNEL_MORPH, 1, 1);
    key_number(scene, "LeftHand", "Grip", 2);
    key_number(scene, "RightHand", "Grip", 4);
    key_number(scene, "Head", "Mood", 6);
    key_number(scene, "Head", "Sweat", 1);
    key_number(scene, "Head", "Locked", 0);
    return scene;
}

static sn_scene *hero(sn_arena *arena) {
    sn_scene *scene = make_humanoid(arena, adult_build());
    add_mesh(scene, "Skin", "Blink", "jawOpen");
    add_mesh(scene, "Teeth", "jawOpen", "Blink");
    add_number(scene, "LeftHand", "Grip");
    add_number(scene, "RightHand", "Grip");
    add_number(scene, "Hips", "Mood");
    return scene;
}

static sn_notes carry(const sn_scene *source, sn_scene *target, bool without_meshes) {
    sn_arena *arena = target->arena;
    outcome out = retarget(arena, source, target);
    sn_retarget_plan plan = sn_plan_retarget(arena, sn_skeleton_of(arena, source, &out.actor),
                                             sn_skeleton_of(arena, target, &out.character), &(sn_retarget_settings){0});
    sn_value_carrier carrier = sn_value_carrier_of(&plan, without_meshes);
    sn_error err;
    assert_ok(sn_carry_values(&carrier, source->takes.items, sn_scene_add_take(target, "Talk", 0, SECOND), &err), err);
    sn_notes notes = {arena};
    sn_note_dropped_values(&carrier, &notes);
    require(notes.list.count == 2, "there should be a note on shapes and one on properties");
    return notes;
}

static double halfway(const sn_scene *scene, const char *node, sn_channel channel, int index) {
    sn_sampler *sampler = sn_sampler_new(scene->arena, scene, SN_LAST(scene->takes));
    return sn_sampler_value(sampler, SECOND / 2, joint_named(scene, node), channel, index).x;
}

static void curves_go_by_name_and_the_rest_are_listed(void **state) {
    sn_scene *target = hero(*state);
    sn_notes notes = carry(talking_actor(*state), target, false);
    assert_near(halfway(target, "Skin", SN_CHANNEL_MORPH, 1), 0.4, 1e-9);
    assert_near(halfway(target, "Teeth", SN_CHANNEL_MORPH, 0), 0.4, 1e-9);
    assert_near(halfway(target, "Skin", SN_CHANNEL_MORPH, 0), 0, 1e-9);
    assert_near(halfway(target, "LeftHand", SN_CHANNEL_PROPERTY, 0), 1, 1e-9);
    assert_near(halfway(target, "RightHand", SN_CHANNEL_PROPERTY, 0), 2, 1e-9);
    assert_near(halfway(target, "Hips", SN_CHANNEL_PROPERTY, 0), 3, 1e-9);
    assert_string_equal(notes.list.items[0].text, "curves of blend shapes that the character lacks: Sneer");
    assert_string_equal(notes.list.items[1].text,
                        "curves of custom properties that the character has no place for: Sweat");
}

static void layers_are_added_up(void **state) {
    sn_scene *source = talking_actor(*state), *target = hero(*state);
    sn_take_add_layer(*state, source->takes.items, "More")->weight = 0.5;
    key(source, joint_named(source, "Face"), SN_CHANNEL_MORPH, 0, 0.4);
    carry(source, target, false);
    assert_near(halfway(target, "Teeth", SN_CHANNEL_MORPH, 0), 0.5, 1e-9);
}

static void a_bare_skeleton_keeps_properties_alone(void **state) {
    sn_scene *target = hero(*state);
    sn_notes notes = carry(talking_actor(*state), target, true);
    assert_int_equal(SN_LAST(target->takes)->layers.items[0].tracks.count, 3);
    assert_string_equal(notes.list.items[0].text,
                        "curves of blend shapes that a bare skeleton cannot hold: actor:JawOpen, Sneer");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(curves_go_by_name_and_the_rest_are_listed),
        arena_test(layers_are_added_up),
        arena_test(a_bare_skeleton_keeps_properties_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
