/* The biped rig and the tools on it. Poses are compared as the scene's own sampler shows the baked joints. */
#include "support/check.h"

#include "base/text.h"
#include "rig/puppet/puppet.h"
#include "samples/samples.h"
#include "scene/convert.h"
#include "scene/sampler.h"
#include "support/humanoid.h"
#include "support/rig_steps.h"

enum { FRAMES = 7 };

static const double KEPT = 1e-5; /* metres */

static sn_ticks at_frame(double frame) {
    return sn_frames_to_ticks((sn_rate){30, 1}, frame);
}

/* Replaces a layer's track by one with a key on each frame. */
static void key(sn_scene *scene, int layer, int node, sn_channel channel, int index, const sn_vec3 values[FRAMES]) {
    if (scene->takes.count == 0) sn_scene_add_take(scene, "Take", 0, at_frame(FRAMES - 1));
    sn_ticks *times = SN_ARRAY(scene->arena, sn_ticks, FRAMES);
    sn_track track = {node, channel, index};
    for (int part = 0; part < (channel == SN_CHANNEL_PROPERTY ? 1 : 3); part++) {
        double *numbers = SN_ARRAY(scene->arena, double, FRAMES);
        for (int frame = 0; frame < FRAMES; frame++) {
            times[frame] = at_frame(frame);
            numbers[frame] = values[frame].at[part];
        }
        track.curves[part] = sn_curve_linear(scene->arena, times, numbers, FRAMES);
    }
    sn_layer *into = &scene->takes.items[0].layers.items[layer];
    for (int i = 0; i < into->tracks.count; i++) {
        const sn_track *old = &into->tracks.items[i];
        if (sn_property_key(old->node, old->channel, old->index) == sn_property_key(node, channel, index))
            into->tracks.items[i] = into->tracks.items[--into->tracks.count];
    }
    SN_PUSH(scene->arena, into->tracks, track);
}

static void ramp(sn_scene *scene, int layer, const char *name, sn_channel channel, sn_vec3 from, sn_vec3 to) {
    sn_vec3 values[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++)
        values[frame] = sn_v3_lerp(from, to, frame / (FRAMES - 1.0));
    key(scene, layer, joint_named(scene, name), channel, 0, values);
}

/* Every joint turns about all three axes, slides and grows. */
static sn_scene *shaken(sn_scene *scene, uint64_t seed, double degrees, double slide) {
    for (int node = 0; node < scene->nodes.count; node++) {
        const sn_transform *own = &scene->nodes.items[node].transform;
        if (scene->nodes.items[node].kind != SN_NODE_JOINT) continue;
        sn_vec3 turns[FRAMES], places[FRAMES], sizes[FRAMES];
        for (int frame = 0; frame < FRAMES; frame++) {
            turns[frame] = sn_v3_add(own->rotation, random_vector(&seed, degrees));
            places[frame] = sn_v3_add(own->translation, random_vector(&seed, slide / scene->space.metres_per_unit));
            sizes[frame] = sn_v3_scale(own->scale, 1 + random_between(&seed, -slide, slide));
        }
        key(scene, 0, node, SN_CHANNEL_EULER, 0, turns);
        if (slide == 0) continue;
        key(scene, 0, node, SN_CHANNEL_TRANSLATION, 0, places);
        key(scene, 0, node, SN_CHANNEL_SCALE, 0, sizes);
    }
    return scene;
}

static sn_affine place_of(const sn_scene *scene, const char *name, double frame) {
    sn_affine *world = SN_ARRAY(scene->arena, sn_affine, scene->nodes.count),
              change = sn_space_to_canonical(&scene->space);
    sn_sampler_world(sn_sampler_new(scene->arena, scene, scene->takes.items), at_frame(frame), world);
    return sn_affine_mul(&change, &world[joint_named(scene, name)]);
}

static double value_of(const sn_scene *scene, const char *control, const char *attribute, double frame) {
    int node = joint_named(scene, control);
    int index =
        (int)(sn_node_property(&scene->nodes.items[node], attribute) - scene->nodes.items[node].properties.items);
    return sn_sampler_value(sn_sampler_new(scene->arena, scene, scene->takes.items), at_frame(frame), node,
                            SN_CHANNEL_PROPERTY, index)
        .x;
}

/* From the controls alone: the joints' own curves are thrown away first. */
static sn_scene *baked(const rig_bench *bench) {
    rig_bench copy = *bench;
    copy.scene = sn_scene_clone(bench->arena, bench->scene);
    sn_layer *base = copy.scene->takes.items[0].layers.items;
    for (int i = base->tracks.count - 1; i >= 0; i--)
        if (copy.scene->nodes.items[base->tracks.items[i].node].kind == SN_NODE_JOINT)
            base->tracks.items[i] = base->tracks.items[--base->tracks.count];
    run_rig_step(&copy, "rig bake", "");
    return copy.scene;
}

/* Of the joints, and of points 10 cm along their axes. The scenes list their joints alike. */
static double worst_gap(const sn_scene *a, const sn_scene *b) {
    const sn_scene *scenes[] = {a, b};
    sn_affine *world[2];
    double worst = 0, unit = a->space.metres_per_unit;
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int i = 0; i < 2; i++) {
            world[i] = SN_ARRAY(a->arena, sn_affine, scenes[i]->nodes.count);
            sn_sampler_world(sn_sampler_new(a->arena, scenes[i], scenes[i]->takes.items), at_frame(frame), world[i]);
        }
        for (int node = 0; node < a->nodes.count; node++) {
            sn_vec3 point = sn_v3_scale(sn_v3(0.06, 0.05, -0.06), 1 / unit);
            worst = fmax(worst, unit * sn_v3_distance(world[0][node].origin, world[1][node].origin));
            worst = fmax(worst, unit * sn_v3_distance(sn_affine_point(&world[0][node], point),
                                                      sn_affine_point(&world[1][node], point)));
        }
    }
    return worst;
}

static rig_bench applied(sn_arena *arena, const sn_scene *clip, const char *fields) {
    rig_bench bench = bench_with_biped(arena, sn_scene_clone(arena, clip));
    run_rig_step(&bench, "rig apply", fields);
    return bench;
}

static sn_scene *plain_body(sn_arena *arena) {
    return make_humanoid(arena, adult_build());
}

static void any_motion_on_any_skeleton_comes_back(void **state) {
    body_build max_biped = adult_build(), bare = adult_build();
    max_biped.is_max_biped = true;
    max_biped.twists = TWISTS_IN_CHAIN;
    max_biped.arm_drop = 45;
    bare.has_fingers = bare.has_toes = false;
    sn_scene *nameless = make_humanoid(*state, bare), *z_up = sample_mannequin(*state),
             *left_handed = plain_body(*state);
    strip_names(nameless);
    sn_space other = sn_space_z_up(0.0254);
    sn_scene_convert_space(z_up, &other);
    other.right.x = -1;
    sn_scene_convert_space(left_handed, &other);
    sn_scene *bodies[] = {sample_mannequin(*state), make_humanoid(*state, max_biped), nameless, z_up, left_handed};
    for (int i = 0; i < 2 * SN_COUNT(bodies); i++) {
        rig_bench bench = bench_with_biped(*state, sn_scene_clone(*state, bodies[i / 2]));
        const sn_scene *clip = sn_scene_clone(*state, shaken(bench.scene, (uint64_t)i, 150, 0.02));
        run_rig_step(&bench, "rig apply", i % 2 ? "'ik': 'arms'" : "'fk': 'legs'");
        const sn_scene *back = baked(&bench);
        assert_int_equal(back->nodes.count, clip->nodes.count);
        require(worst_gap(clip, back) < KEPT, "body %d moves by %g m", i / 2, worst_gap(clip, back));
    }
}

static void a_bake_adds_no_keys_of_translation_or_scale(void **state) {
    rig_bench bench = applied(*state, shaken(plain_body(*state), 1, 30, 0), "'ik': 'arms'");
    const sn_layer *layer = baked(&bench)->takes.items[0].layers.items;
    assert_true(layer->tracks.count > 20);
    for (int i = 0; i < layer->tracks.count; i++)
        assert_true(sn_channel_is_rotation(layer->tracks.items[i].channel));
}

static void converting_a_file_with_controls_changes_no_pose(void **state) {
    const sn_scene *clip = shaken(sample_mannequin(*state), 2, 40, 0);
    rig_bench bench = applied(*state, clip, "");
    sn_space other = sn_space_z_up(1);
    sn_scene_convert_space(bench.scene, &other);
    sn_scene *back = baked(&bench);
    sn_scene_convert_space(back, &clip->space);
    assert_near(worst_gap(clip, back), 0, KEPT);
    assert_int_equal(bench.notes.list.count, 0);
}

/* The left arm lies along +X and its elbow points back, so it bends by a negative turn about Y. */
static void a_pole_never_flips_on_a_straight_or_crooked_arm(void **state) {
    static const double bends[FRAMES] = {20, 5, 0, -8, 0, 5, 20};
    for (int off_axis = 0; off_axis <= 10; off_axis += 10) {
        sn_vec3 turns[FRAMES];
        for (int frame = 0; frame < FRAMES; frame++)
            turns[frame] = sn_v3(0, -bends[frame], off_axis);
        sn_scene *clip = plain_body(*state);
        ramp(clip, 0, "Head", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 9, 0));
        rig_bench bench = applied(*state, clip, "");
        key(bench.scene, 0, joint_named(bench.scene, "left_forearm_fk"), SN_CHANNEL_EULER, 0, turns);
        clip = baked(&bench);

        run_rig_step(&bench, "rig match", "'to': 'ik', 'control': 'left_arm'");
        ramp(bench.scene, 0, "left_forearm_fk", SN_CHANNEL_EULER, sn_v3(0, -90, 0), sn_v3(0, -90, 0));
        assert_near(worst_gap(clip, baked(&bench)), 0, KEPT);
        for (int frame = 0; frame < FRAMES; frame++) {
            sn_vec3 out = sn_v3_sub(place_of(bench.scene, "left_elbow_pole", frame).origin,
                                    place_of(clip, "LeftForeArm", frame).origin);
            assert_near(sn_v3_angle(out, sn_v3(0, 0, -1)) / SN_RADIANS, 0, 20);
        }

        run_rig_step(&bench, "rig match", "'to': 'fk', 'control': 'left_hand_ik'");
        ramp(bench.scene, 0, "left_hand_ik", SN_CHANNEL_TRANSLATION, sn_v3(0, 1, 0), sn_v3(0, 1, 0));
        assert_near(worst_gap(clip, baked(&bench)), 0, KEPT);
    }
}

static void an_ik_hand_goes_where_its_control_does(void **state) {
    rig_bench bench = applied(*state, shaken(plain_body(*state), 3, 0, 0), "'ik': 'left_arm'");
    sn_vec3 move = sn_v3(-0.2, 0.1, 0.15), start = place_of(bench.scene, "LeftHand", 0).origin;
    ramp(bench.scene, 0, "left_hand_ik", SN_CHANNEL_TRANSLATION, move, move);
    const sn_scene *result = baked(&bench);
    assert_v3_near(place_of(result, "LeftHand", 0).origin, sn_v3_add(start, move), KEPT);
    assert_true(place_of(result, "LeftForeArm", 0).origin.z < start.z);
}

static void a_range_leaves_the_other_frames_and_layers_alone(void **state) {
    for (int on_layer = 0; on_layer < 2; on_layer++) {
        rig_bench bench = applied(*state, shaken(plain_body(*state), 4, 25, 0), "");
        sn_take_add_layer(*state, bench.scene->takes.items, "Polish")->weight = 0.5;
        ramp(bench.scene, 1, "left_upper_arm_fk", SN_CHANNEL_EULER, sn_v3(0, -40, 20), sn_v3(30, 0, -60));
        ramp(bench.scene, 1, "left_hand_ik", SN_CHANNEL_TRANSLATION, sn_v3(0, 0, 0), sn_v3(0, 0.3, 0));
        const sn_scene *before = sn_scene_clone(*state, bench.scene), *wanted = baked(&bench);
        run_rig_step(&bench, "rig match",
                     sn_text_format(*state, "'to': 'ik', 'control': 'arms', 'range': '2..4', 'layer': '%s'",
                                    on_layer ? "Polish" : "BaseLayer"));
        assert_near(worst_gap(wanted, baked(&bench)), 0, KEPT);
        for (int frame = 0; frame < FRAMES; frame++) {
            bool is_inside = frame >= 2 && frame <= 4;
            assert_near(value_of(bench.scene, "left_arm_switch", "ik", frame + 0.5), is_inside, 1e-9);
            sn_vec3 goal = place_of(is_inside ? wanted : before, is_inside ? "LeftHand" : "left_hand_ik", frame).origin;
            assert_v3_near(place_of(bench.scene, "left_hand_ik", frame).origin, goal, KEPT);
        }
    }
}

static void the_body_swings_from_the_driver_root_and_is_matched_back(void **state) {
    const sn_scene *clip = shaken(plain_body(*state), 5, 25, 0);
    rig_bench bench = applied(*state, clip, "'ik': 'arms'");
    run_rig_step(&bench, "rig space", "'control': 'followers', 'to': 'driver_root'");
    run_rig_step(&bench, "rig place", "'on': 'LeftHand'");
    assert_near(worst_gap(clip, baked(&bench)), 0, KEPT);
    sn_vec3 pivot = place_of(clip, "LeftHand", 0).origin;
    assert_v3_near(place_of(bench.scene, "driver_root", 3).origin, pivot, KEPT);

    ramp(bench.scene, 0, "driver_root", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(60, 0, 0));
    const sn_scene *swung = baked(&bench);
    static const char *const joints[] = {"Head", "LeftForeArm", "RightHand", "RightLeg", "LeftToeBase"};
    for (int i = 0; i < SN_COUNT(joints); i++) {
        sn_vec3 arm = sn_v3_sub(place_of(clip, joints[i], 3).origin, pivot);
        sn_vec3 turned = sn_q_rotate(sn_q_axis_angle(sn_v3(1, 0, 0), 30 * SN_RADIANS), arm);
        assert_v3_near(place_of(swung, joints[i], 3).origin, sn_v3_add(pivot, turned), KEPT);
    }
    run_rig_step(&bench, "rig space", "'control': 'followers', 'to': 'world'");
    ramp(bench.scene, 0, "driver_root", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, 0, 0));
    assert_near(worst_gap(swung, baked(&bench)), 0, KEPT);
}

static void a_switch_of_space_shows_no_jump_between_frames(void **state) {
    rig_bench bench = applied(*state, shaken(plain_body(*state), 6, 0, 0), "");
    ramp(bench.scene, 0, "driver_root", SN_CHANNEL_TRANSLATION, sn_v3(5, 0, 0), sn_v3(5, 0, 0));
    sn_vec3 foot = place_of(bench.scene, "LeftFoot", 0).origin;
    run_rig_step(&bench, "rig space", "'control': 'left_foot_ik', 'to': 'driver_root', 'at': '3'");
    for (int frame = 0; frame < FRAMES; frame++)
        assert_near(value_of(bench.scene, "left_foot_ik", "space", frame), frame == 3, 0);
    run_rig_step(&bench, "rig bake", "'fps': 120");
    for (int quarter = 0; quarter < 4 * (FRAMES - 1); quarter++)
        assert_v3_near(place_of(bench.scene, "LeftFoot", quarter / 4.0).origin, foot, KEPT);
}

static void twists_and_correctives_are_driven(void **state) {
    body_build build = adult_build();
    build.twists = TWISTS_AS_LEAVES;
    sn_scene *clip = make_humanoid(*state, build);
    ramp(clip, 0, "LeftHand", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(80, 0, 0));
    int twist = characterized(*state, clip).joints.arms[SN_LEFT].lower_twists.items[0];
    rig_bench bench = bench_with_biped(*state, clip);
    bench.rig = sn_text_format(*state,
                               "%s\njoint bulge(parent: LeftForeArm)\n"
                               "bulge.offset = translate(0, keys(bend(LeftHand, LeftForeArm), [0, 100], [0, 0.05]), 0)",
                               bench.rig);
    run_rig_step(&bench, "rig apply", "'skip': 'twists'");
    const sn_scene *result = baked(&bench);
    sn_affine turned = place_of(result, clip->nodes.items[twist].name, FRAMES - 1);
    assert_q_near(sn_affine_to_trs(&turned).rotation, sn_q_axis_angle(sn_v3(1, 0, 0), 40 * SN_RADIANS), 1e-5);
    assert_v3_near(place_of(result, "bulge", FRAMES - 1).origin,
                   sn_v3_add(place_of(result, "LeftForeArm", 0).origin, sn_v3(0, 0.04, 0)), KEPT);
}

static void a_driven_weight_is_baked_to_its_blend_shape(void **state) {
    static const float points[] = {0, 0, 0};
    const sn_mesh mesh = {"Skin", .point_count = 1, .points = points, .morph_count = 2,
                          .morphs = (sn_morph[]){{"shapes.blink"}, {"shapes.flex"}}};
    sn_scene *clip = plain_body(*state);
    ramp(clip, 0, "LeftForeArm", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, -60, 0));
    rig_bench bench = bench_with_biped(*state, clip);
    int skin = sn_scene_add_node(clip, "Skin", SN_NONE, SN_NODE_PLAIN);
    clip->nodes.items[skin].mesh = &mesh;
    bench.rig = sn_text_format(*state, "%s\nmorph flex = bend(LeftForeArm, LeftArm) / 120", bench.rig);
    run_rig_step(&bench, "rig apply", "");
    const sn_scene *result = baked(&bench);
    assert_near(
        sn_sampler_value(sn_sampler_new(*state, result, result->takes.items), at_frame(3), skin, SN_CHANNEL_MORPH, 1).x,
        0.25, 1e-6);
}

static sn_vec3 tip_at(const rig_bench *bench, double frame) {
    return place_of(bench->scene, "test:tip", frame).origin;
}

static const char STICK[] = "socket grip(role: \"left_hand\")\njoint tip(parent: grip, offset: (0.1, 0, 0.5))";

/* As Blender leaves it: on its back and at a hundredth of its size, under a node that makes up for both. */
static void lay_under_armature(sn_scene *scene) {
    sn_space lying = sn_space_z_up(100), standing = scene->space;
    sn_scene_convert_space(scene, &lying);
    scene->space = standing;
    int hips = joint_named(scene, "Hips"), armature = sn_scene_add_node(scene, "Armature", SN_NONE, SN_NODE_PLAIN);
    scene->nodes.items[hips].parent = armature;
    scene->nodes.items[armature].transform =
        (sn_transform){.rotation = sn_v3(-90, 0, 0), .scale = sn_v3(100, 100, 100)};
}

static void a_prop_sits_alike_on_any_joint_axes(void **state) {
    sn_scene *clip = plain_body(*state);
    key_ramp(clip, "LeftArm", SN_CHANNEL_EULER, sn_v3(0, 0, 0), sn_v3(0, -90, 0));
    sn_scene *bodies[] = {with_random_axes(*state, clip, 7), with_bones_along_x(*state, clip),
                          sn_scene_clone(*state, clip)};
    for (int i = 0; i < SN_COUNT(bodies); i++) {
        if (i == 2) lay_under_armature(bodies[i]);
        rig_bench bench = {*state, bodies[i], STICK, {*state}};
        run_rig_step(&bench, "rig attach", "'prop': 'test.rig'");
        sn_space z_up = sn_space_z_up(0.01);
        sn_scene_convert_with_clean_roots(bench.scene, &z_up);
        run_rig_step(&bench, "rig bake", "");
        /* The arm has swung from +X to +Z, which takes the stick's +Z to -X. */
        assert_v3_near(tip_at(&bench, 30), sn_v3_add(place_of(bench.scene, "LeftHand", 30).origin, sn_v3(-0.5, 0, 0.1)),
                       1e-4);
    }
}

static void a_prop_is_picked_up_and_put_down_without_a_pop(void **state) {
    const sn_scene *clip = shaken(plain_body(*state), 8, 20, 0);
    rig_bench always = {*state, sn_scene_clone(*state, clip), STICK, {*state}}, briefly = always;
    briefly.scene = sn_scene_clone(*state, clip);
    run_rig_step(&always, "rig attach", "'prop': 'test.rig'");
    run_rig_step(&briefly, "rig attach", "'prop': 'test.rig', 'range': '2..4'");
    assert_true(sn_v3_distance(tip_at(&always, 0), tip_at(&always, 2)) > 0.01);
    for (int frame = 0; frame < FRAMES; frame++)
        assert_v3_near(tip_at(&briefly, frame), tip_at(&always, sn_clamp(frame, 2, 4)), KEPT);

    run_rig_step(&briefly, "rig attach", "'prop': 'test.rig'");
    run_rig_step(&briefly, "rig detach", "'range': '3..'");
    for (int frame = 0; frame < FRAMES; frame++)
        assert_v3_near(tip_at(&briefly, frame), tip_at(&always, SN_MIN(frame, 3)), KEPT);

    rig_bench freed = always;
    freed.scene = sn_scene_clone(*state, always.scene);
    run_rig_step(&freed, "rig detach", "'keep-motion': true");
    ramp(freed.scene, 0, "LeftArm", SN_CHANNEL_EULER, sn_v3(0, 0, 80), sn_v3(0, 0, 80));
    run_rig_step(&freed, "rig bake", "");
    for (int frame = 0; frame < FRAMES; frame++)
        assert_v3_near(tip_at(&freed, frame), tip_at(&always, frame), KEPT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(any_motion_on_any_skeleton_comes_back),
        arena_test(a_bake_adds_no_keys_of_translation_or_scale),
        arena_test(converting_a_file_with_controls_changes_no_pose),
        arena_test(a_pole_never_flips_on_a_straight_or_crooked_arm),
        arena_test(an_ik_hand_goes_where_its_control_does),
        arena_test(a_range_leaves_the_other_frames_and_layers_alone),
        arena_test(the_body_swings_from_the_driver_root_and_is_matched_back),
        arena_test(a_switch_of_space_shows_no_jump_between_frames),
        arena_test(twists_and_correctives_are_driven),
        arena_test(a_driven_weight_is_baked_to_its_blend_shape),
        arena_test(a_prop_sits_alike_on_any_joint_axes),
        arena_test(a_prop_is_picked_up_and_put_down_without_a_pop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
