/* The nodes that every rig can use, against hand calculations. */
#include "support/rig_text.h"

#include "support/scenes.h"

static const char TARGETS[] =
    "control a(at: (1, 0, 0))\ncontrol b(at: (0, 0, 3))\nattribute a.w = 0.25\njoint j(at: (2, 0, 0))\n";

static sn_rig_state constrained(sn_arena *arena, const char *constraint) {
    sn_rig_state rig = rig_from(arena, sn_text_format(arena, "%sj.world = %s", TARGETS, constraint));
    assert_near(affine_distance(rig_world(&rig, "j"),
                                (sn_affine){{sn_v3(1, 0, 0), sn_v3(0, 1, 0), sn_v3(0, 0, 1)}, sn_v3(2, 0, 0)}),
                0, 1e-12);
    rig_channels(&rig, "a")->position = sn_v3(0, 4, 0);
    rig_channels(&rig, "a")->rotation = degrees_about(0, 0, 90);
    return rig;
}

static void constraints_keep_their_offset(void **state) {
    const double sine = sin(SN_PI / 8), cosine = cos(SN_PI / 8), root = sqrt(17);
    const struct {
        const char *text;
        sn_vec3 position, x_axis;
    } cases[] = {
        {"parent_to(j, a)", sn_v3(1, 5, 0), sn_v3(0, 1, 0)},
        {"parent_to(j, [a, b], [a.w, 1 - a.w])", sn_v3(1.75, 1.25, 0), sn_v3(cosine, sine, 0)},
        {"point_to(j, a)", sn_v3(2, 4, 0), sn_v3(1, 0, 0)},
        {"point_to(j, [a, b])", sn_v3(2, 2, 0), sn_v3(1, 0, 0)},
        {"orient_to(j, a)", sn_v3(2, 0, 0), sn_v3(0, 1, 0)},
        {"aim_at(j, a)", sn_v3(2, 0, 0), sn_v3(1 / root, -4 / root, 0)},
        {"aim_at(j, a, up: b)", sn_v3(2, 0, 0), sn_v3(1 / root, -4 / root, 0)},
    };
    for (int i = 0; i < SN_COUNT(cases); i++) {
        sn_rig_state rig = constrained(*state, cases[i].text);
        sn_affine world = rig_world(&rig, "j");
        assert_v3_near(world.origin, cases[i].position, 1e-9);
        assert_v3_near(world.axes[0], cases[i].x_axis, 1e-9);
    }
}

static const char ARM[] = "joint shoulder(at: matrix((0, 0, 0), rotate(10, 20, 30)))\n"
                          "joint elbow(parent: shoulder, at: matrix((3, 0, 0), rotate(70, -40, 5)))\n"
                          "joint wrist(parent: elbow, at: (7, 0, 0))\n"
                          "control root\n"
                          "control hand(at: wrist, spaces: [world, root], match: wrist)\n"
                          "control pole(at: (3, 0, -5))\n"
                          "control turn(at: shoulder, lock: \"translate\", match: shoulder)\n"
                          "attribute root.ik(min: 0, max: 1, matches: [[turn], [hand]]) = 1\n"
                          "attribute root.stretch\n"
                          "arm = two_bone_ik(shoulder, elbow, wrist, hand, pole, stretch: root.stretch)\n"
                          "shoulder.world = mix(turn, arm.upper, root.ik)\n"
                          "elbow.world = mix(elbow.inherited, arm.middle, root.ik)\n"
                          "wrist.world = mix(wrist.inherited, arm.end, root.ik)";

static void two_bones_reach_their_goal_towards_the_pole(void **state) {
    sn_rig_state rig = rig_from(*state, ARM);
    sn_affine rest = sn_affine_from_trs(&(sn_trs){sn_v3(3, 0, 0), degrees_about(70, -40, 5), sn_v3(1, 1, 1)});
    assert_near(affine_distance(rig_world(&rig, "elbow"), rest), 0, 1e-6);
    rig_channels(&rig, "hand")->position = sn_v3(-2, 0, 0);
    assert_v3_near(rig_world(&rig, "elbow").origin, sn_v3(1.8, 0, -2.4), 1e-9);
    sn_affine elbow = rig_world(&rig, "elbow"), to_elbow = sn_affine_inverse(&rest),
              moved = sn_affine_mul(&elbow, &to_elbow);
    assert_v3_near(sn_affine_point(&moved, sn_v3(7, 0, 0)), sn_v3(5, 0, 0), 1e-9);
    assert_v3_near(moved.axes[1], sn_v3(0, 1, 0), 1e-9);

    rig_channels(&rig, "hand")->position = sn_v3(7, 0, 0);
    assert_v3_near(rig_world(&rig, "wrist").origin, sn_v3(7, 0, 0), 1e-6);
    rig_set(&rig, "root", "stretch", 1);
    assert_v3_near(rig_world(&rig, "wrist").origin, sn_v3(14, 0, 0), 1e-6);
    rig_channels(&rig, "hand")->position = sn_v3(-7, 0, 0);
    assert_true(isfinite(affine_distance(rig_world(&rig, "elbow"), rest)));
}

static void a_pinned_control_stays_whatever_its_space(void **state) {
    sn_rig_state rig = rig_from(*state, ARM);
    *rig_channels(&rig, "root") = (sn_trs){sn_v3(1, 2, 3), degrees_about(40, 50, 60), sn_v3(2, 2, 2)};
    sn_affine before = rig_world(&rig, "hand");
    rig_set(&rig, "hand", "space", 1);
    assert_true(affine_distance(rig_world(&rig, "hand"), before) > 1);
    sn_rig_pin(&rig, rig_node(&rig, "hand"), &before);
    sn_rig_evaluate(&rig);
    sn_rig_pin(&rig, rig_node(&rig, "hand"), NULL);
    assert_near(affine_distance(rig_world(&rig, "hand"), before), 0, 1e-12);
    assert_near(rig_channels(&rig, "hand")->scale.x, 0.5, 1e-12);
    assert_string_equal(rig.rig->attributes.items[0].choices.items[1], "root");
}

static void matches_follow_joints_that_the_caller_sets(void **state) {
    sn_rig_state rig = rig_from(*state, ARM);
    sn_affine pose = sn_affine_from_trs(&(sn_trs){sn_v3(0, 9, 0), degrees_about(0, 0, 45), sn_v3(1, 1, 1)});
    int turn = rig_node(&rig, "turn");
    *sn_rig_world(&rig, rig_node(&rig, "shoulder")) = pose;
    sn_rig_find_matches(&rig);
    sn_rig_pin(&rig, turn, sn_rig_match(&rig, turn));
    rig_set(&rig, "root", "ik", 0);
    pose.origin = sn_v3(0, 0, 0);
    assert_near(affine_distance(rig_world(&rig, "shoulder"), pose), 0, 1e-12);
    assert_null(sn_rig_match(&rig, rig_node(&rig, "pole")));
}

static void a_ribbon_shares_out_twist_and_keeps_volume(void **state) {
    sn_rig_state rig = rig_from(*state, "for i in 0..2 { control c[i](at: (i, 0, 0)) }\nstrip = ribbon(c)\n"
                                        "joint middle = ride(strip, 0.5) * squash(length(curve(c)), 2)");
    for (int i = 0; i < 3; i++)
        rig_channels(&rig, sn_text_format(*state, "c_%d", i))->rotation = degrees_about(40 * i, 0, 0);
    assert_v3_near(rig_world(&rig, "middle").axes[1], sn_q_rotate(degrees_about(40, 0, 0), sn_v3(0, 1, 0)), 1e-9);
    rig_channels(&rig, "c_2")->position.x = 6;
    assert_near(sn_v3_length(rig_world(&rig, "middle").axes[2]), 0.5, 1e-9);
}

static void a_bezier_control_sets_tangent_and_handle(void **state) {
    sn_rig_state rig =
        rig_from(*state, "for i in 0..2 { control c[i](at: (3 * i, 0, 0)) }\npath = bezier_through(c, 1)\n"
                         "joint anchor = frame(path, 0.5, z_axis)\njoint between = point(path, 0.75)\njoint even = "
                         "point(path, along(path, 0.25))");
    rig_channels(&rig, "c_1")->scale.x = 0;
    assert_v3_near(rig_world(&rig, "even").origin, sn_v3(1.5, 0, 0), 1e-2);
    assert_v3_near(rig_world(&rig, "anchor").axes[0], sn_v3(1, 0, 0), 1e-9);
    *rig_channels(&rig, "c_1") = (sn_trs){sn_v3(0, 0, 0), degrees_about(0, 0, 90), sn_v3(2, 1, 1)};
    assert_v3_near(rig_world(&rig, "anchor").axes[0], sn_v3(0, 1, 0), 1e-9);
    assert_v3_near(rig_world(&rig, "between").origin, sn_v3(4.125, 0.75, 0), 1e-9);
}

static void a_skinned_sheet_follows_its_joints(void **state) {
    sn_rig_state rig = rig_from(*state, "control root\nfor i in 0..1 { control c[i](parent: root, at: (4 * i, 0, 1)) "
                                        "}\nflat(u, v) = (4 * u, 0, 2 * v)\n"
                                        "cloth = skinned(sheet(flat, u_spans: 3), c, falloff: 8)\nfor u in [0, 1] { "
                                        "joint on[u] = frame(cloth, u, 0.5) }");
    rig_channels(&rig, "c_1")->position.y = 1;
    assert_v3_near(rig_world(&rig, "on_0").origin, sn_v3(0, 0, 1), 1e-9);
    assert_v3_near(rig_world(&rig, "on_1").origin, sn_v3(4, 1, 1), 1e-9);
    rig_channels(&rig, "root")->rotation = degrees_about(90, 0, 0);
    assert_v3_near(rig_world(&rig, "on_0").axes[1], sn_v3(0, 0, 1), 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(constraints_keep_their_offset),
        arena_test(two_bones_reach_their_goal_towards_the_pole),
        arena_test(a_pinned_control_stays_whatever_its_space),
        arena_test(matches_follow_joints_that_the_caller_sets),
        arena_test(a_ribbon_shares_out_twist_and_keeps_volume),
        arena_test(a_bezier_control_sets_tangent_and_handle),
        arena_test(a_skinned_sheet_follows_its_joints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
