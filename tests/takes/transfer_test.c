#include "takes/transfer.h"

#include "base/text.h"
#include "support/check.h"
#include "support/scenes.h"

enum { HIPS, SPINE, LEG, ARM, FOREARM, HAND, JOINTS };

/* With world-aligned axes, and an arm that hangs this many degrees below a T-pose. */
static int add_body(sn_scene *scene, const char *space, double droop) {
    static const char *const names[] = {"Hips", "Spine", "Leg", "Arm", "Fore Arm", "Hand"};
    static const int parents[] = {SN_NONE, HIPS, HIPS, SPINE, ARM, FOREARM};
    sn_vec3 along = sn_v3(0.3 * cos(droop * SN_RADIANS), -0.3 * sin(droop * SN_RADIANS), 0);
    const sn_vec3 offsets[] = {sn_v3(0, 1, 0), sn_v3(0, 0.3, 0), sn_v3(0.1, -0.1, 0), sn_v3(0.2, 0.2, 0), along, along};
    int first = scene->nodes.count;
    for (int joint = 0; joint < JOINTS; joint++) {
        const char *name = sn_text_format(scene->arena, "%s%s", space, names[joint]);
        sn_scene_add_node(scene, name, joint == HIPS ? SN_NONE : first + parents[joint], SN_NODE_JOINT);
        SN_LAST(scene->nodes)->transform.translation = offsets[joint];
    }
    return first;
}

static sn_scene *body(sn_arena *arena, const char *space, double droop) {
    sn_scene *scene = sn_scene_new(arena);
    add_body(scene, space, droop);
    return scene;
}

static void animate(sn_scene *scene, uint64_t *seed) {
    sn_layer *layer = sn_scene_add_take(scene, "Wave", 0, SECOND)->layers.items;
    add_ramp(scene->arena, layer, HIPS, SN_CHANNEL_TRANSLATION, sn_v3(0, 1, 0), sn_v3(1, 1, 2));
    for (int joint = 0; joint < HAND; joint++)
        add_ramp(scene->arena, layer, joint, SN_CHANNEL_EULER, sn_v3(0, 0, 0), random_vector(seed, 80));
}

static bool transfer(sn_scene *source, sn_scene *target) {
    sn_match match;
    sn_error err;
    assert_ok(sn_match_by_name(source->arena, source, target, NULL, &match, &err), err);
    sn_pairing pair = sn_pair_scenes(source->arena, sn_scene_clone(source->arena, source), target, match);
    assert_ok(sn_pairing_check(&pair, "clip", false, NULL, &err), err);
    sn_transfer plan = sn_plan_transfer(&pair, sn_q_identity());
    assert_ok(sn_transfer_take(&plan, pair.source.scene->takes.items, NULL, &err), err);
    return plan.is_exact;
}

/* Each joint is where the source's is, and turned from it by the given rotation. */
static void assert_carried(const sn_scene *source, const sn_scene *target, const sn_quat *turns) {
    for (sn_ticks time = 0; time <= SECOND; time += SECOND / 5) {
        const sn_affine *want = world_at(source->arena, source, time), *got = world_at(source->arena, target, time);
        for (int joint = 0; joint < JOINTS; joint++) {
            assert_v3_near(got[joint].origin, want[joint].origin, 1e-6);
            sn_quat turn =
                sn_q_relative(sn_affine_to_trs(&want[joint]).rotation, sn_affine_to_trs(&got[joint]).rotation);
            assert_q_near(turn, turns ? turns[joint] : sn_q_identity(), 1e-6);
        }
    }
}

static void a_rest_pose_that_is_some_frame_changes_nothing(void **state) {
    uint64_t seed = 1;
    sn_scene *source = body(*state, "mixamorig1:", 0), *target = body(*state, "mixamorig:", 0);
    for (int joint = 0; joint < JOINTS; joint++)
        source->nodes.items[joint].transform.rotation = random_vector(&seed, 90);
    animate(source, &seed);
    add_ramp(*state, sn_take_add_layer(*state, source->takes.items, "Top"), ARM, SN_CHANNEL_EULER, sn_v3(0, 0, 0),
             sn_v3(0, 0, 30));
    assert_true(transfer(source, target));
    assert_int_equal(target->takes.items[0].layers.count, 2);
    assert_carried(source, target, NULL);
}

static void other_joint_axes_are_made_up_for(void **state) {
    uint64_t seed = 2;
    for (int round = 0; round < 20; round++) {
        sn_scene *source = body(*state, "", 0), *target = body(*state, "a:b:", 0);
        sn_quat turns[JOINTS];
        for (int joint = 0; joint < JOINTS; joint++) {
            sn_node *node = &target->nodes.items[joint];
            sn_quat above = joint == HIPS ? sn_q_identity() : turns[node->parent];
            turns[joint] = random_rotation(&seed);
            node->transform.translation = sn_q_unrotate(above, node->transform.translation);
            node->transform.pre_rotation =
                sn_euler_from_quat(sn_q_relative(above, turns[joint]), SN_XYZ, sn_v3(0, 0, 0));
        }
        animate(source, &seed);
        assert_false(transfer(source, target));
        assert_carried(source, target, turns);
    }
}

static void an_a_pose_takes_motion_from_a_t_pose(void **state) {
    uint64_t seed = 3;
    sn_scene *source = body(*state, "", 0), *target = body(*state, "", 45);
    animate(source, &seed);
    assert_false(transfer(source, target));
    sn_quat same = sn_q_identity(), lift = sn_q_axis_angle(sn_v3(0, 0, 1), 45 * SN_RADIANS);
    assert_carried(source, target, (sn_quat[]){same, same, same, lift, lift, lift});
}

static void scale_follows_the_bone_into_other_axes(void **state) {
    sn_scene *source = body(*state, "", 0), *target = body(*state, "", 0);
    target->nodes.items[FOREARM].transform.pre_rotation = sn_v3(0, 0, -90); /* its Y lies along the arm */
    target->nodes.items[HAND].transform.translation = sn_v3(0, 0.3, 0);
    add_ramp(*state, sn_scene_add_take(source, "Reach", 0, SECOND)->layers.items, FOREARM, SN_CHANNEL_SCALE,
             sn_v3(1, 1, 1), sn_v3(2, 1, 1));
    assert_false(transfer(source, target));
    const sn_affine *world = world_at(*state, target, SECOND);
    assert_v3_near(world[FOREARM].axes[1], sn_v3(2, 0, 0), 1e-9);
    assert_v3_near(world[HAND].origin, sn_v3(1.1, 1.5, 0), 1e-9);
}

static void characters_stay_apart(void **state) {
    sn_scene *duel = body(*state, "hero:", 0), *swapped = body(*state, "guard:", 0), *alone = body(*state, "", 0);
    int guard = add_body(duel, "guard:", 0);
    add_body(swapped, "stranger:", 0);
    alone->nodes.items[FOREARM].name = "fore_arm";
    sn_match match;
    sn_error err;
    assert_ok(sn_match_by_name(*state, swapped, duel, NULL, &match, &err), err);
    for (int node = 0; node < 2 * JOINTS; node++)
        assert_int_equal(match.target_of[node], (node + guard) % (2 * JOINTS));
    assert_false(sn_match_by_name(*state, alone, duel, NULL, &match, &err));
    assert_contains(err.message, "\"hero\" and \"guard\" alike");
    assert_ok(sn_match_by_name(*state, alone, duel, "guard", &match, &err), err);
    for (int node = 0; node < JOINTS; node++)
        assert_int_equal(match.target_of[node], guard + node);
}

static void a_joint_does_not_pair_with_a_mesh_of_its_name(void **state) {
    sn_scene *source = body(*state, "rig:", 0), *target = sn_scene_new(*state);
    sn_scene_add_node(target, "hand", SN_NONE, SN_NODE_PLAIN);
    target->nodes.items[0].mesh = triangle_mesh(*state);
    int first = add_body(target, "", 0);
    sn_match match;
    sn_error err;
    assert_ok(sn_match_by_name(*state, source, target, NULL, &match, &err), err);
    assert_int_equal(match.target_of[HAND], first + HAND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_rest_pose_that_is_some_frame_changes_nothing),
        arena_test(other_joint_axes_are_made_up_for),
        arena_test(an_a_pose_takes_motion_from_a_t_pose),
        arena_test(scale_follows_the_bone_into_other_axes),
        arena_test(characters_stay_apart),
        arena_test(a_joint_does_not_pair_with_a_mesh_of_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
