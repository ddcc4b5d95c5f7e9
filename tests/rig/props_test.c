/* The three stock props, judged by their geometry. */
#include "support/rig_text.h"

#include "rig/stock.h"
#include "support/scenes.h"

static const char *const PROPS[] = {"parachute", "wingsuit", "grapple"};

/* `settings` is NAME=VALUE pairs between spaces. */
static const sn_rig *try_prop(sn_arena *arena, const char *name, const char *settings, sn_error *err) {
    sn_rig_source source = {sn_stock_find(name)->text};
    for (const char *at = settings; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " "), split = strcspn(at, "=");
        SN_PUSH(
            arena, source.settings,
            (sn_rig_setting){sn_text_copy(arena, at, split), sn_text_copy(arena, at + split + 1, length - split - 1)});
        at += length;
    }
    return sn_rig_compile(arena, &source, err);
}

static sn_rig_state prop(sn_arena *arena, const char *name, const char *settings) {
    sn_error err;
    const sn_rig *rig = try_prop(arena, name, settings, &err);
    assert_ok(rig, err);
    return sn_rig_state_new(arena, rig);
}

static sn_affine world_of(const sn_rig_state *rig, const char *name) {
    return *sn_rig_world(rig, rig_node(rig, name));
}

static void shake(const sn_rig_state *rig, const sn_int_list *controls, uint64_t *seed) {
    for (int i = 0; i < (controls ? controls->count : rig->rig->nodes.count); i++) {
        int index = controls ? controls->items[i] : i;
        const sn_rig_node *node = &rig->rig->nodes.items[index];
        if (node->kind == SN_RIG_JOINT) continue;
        if (!(node->locks & SN_LOCK_TRANSLATE)) sn_rig_channels(rig, index)->position = random_vector(seed, 0.2);
        sn_rig_set_angles(rig, index, random_vector(seed, 30));
    }
}

static void blow(const sn_rig_state *rig, uint64_t *seed) {
    for (int i = 0; i < rig->rig->attributes.count; i++) {
        const sn_rig_attribute *attribute = &rig->rig->attributes.items[i];
        if (sn_text_equal(attribute->group, "wind") && attribute->initial == 0 && !attribute->choices.count)
            sn_rig_set_attribute(rig, i, random_between(seed, 0.02, 0.1));
    }
    sn_rig_set_time(rig, random_between(seed, 0, 3), 3.3);
}

/* The furthest that a joint is from where it is in the other state. */
static double joints_apart(const sn_rig_state *a, const sn_rig_state *b) {
    sn_rig_evaluate(a);
    sn_rig_evaluate(b);
    double worst = 0;
    for (int node = 0; node < a->rig->nodes.count; node++) {
        double apart = affine_distance(*sn_rig_world(a, node), *sn_rig_world(b, node));
        require(isfinite(apart), "%s is not finite", a->rig->nodes.items[node].name);
        if (a->rig->nodes.items[node].kind == SN_RIG_JOINT) worst = fmax(worst, apart);
    }
    return worst;
}

static sn_rig_state copy_of(sn_arena *arena, const sn_rig_state *rig) {
    return (sn_rig_state){rig->rig, SN_COPY(arena, double, rig->slots, rig->rig->slots.count)};
}

static const sn_int_list *set_named(const sn_rig_state *rig, const char *name) {
    for (int i = 0; i < rig->rig->sets.count; i++)
        if (sn_text_equal(rig->rig->sets.items[i].name, name)) return &rig->rig->sets.items[i].nodes;
    require(false, "no set %s", name);
}

static void lines_stay_on_their_anchors_whatever_moves(void **state) {
    sn_rig_state rig = prop(*state, "parachute", "chord_joints=4 cells=8 lines=2");
    uint64_t seed = 1;
    for (int round = 0; round < 20; round++) {
        shake(&rig, NULL, &seed);
        blow(&rig, &seed);
        rig_channels(&rig, "canopy")->scale = sn_v3_add(sn_v3(1, 1, 1), random_vector(&seed, 0.5));
        rig_set(&rig, "handle_right", "space", round % 2);
        sn_rig_evaluate(&rig);
        assert_v3_near(world_of(&rig, "line_left_rear_2_0").origin, world_of(&rig, "link_left").origin, 1e-9);
        assert_v3_near(world_of(&rig, "brake_right_0").origin, world_of(&rig, "toggle_right").origin, 1e-9);
        assert_v3_near(world_of(&rig, "brake_right_5").origin, world_of(&rig, "canopy_1_0").origin, 1e-9);
        assert_v3_near(world_of(&rig, "line_left_rear_1_5").origin, world_of(&rig, "canopy_8_1").origin, 1e-9);
    }
}

static void a_layer_that_is_off_changes_nothing(void **state) {
    static const char *const layers[][3] = {{"parachute", "shaping", "shaping"},   {"parachute", "direct", "wind"},
                                            {"parachute", "blocking", "blocking"}, {"wingsuit", "shaping", "shaping"},
                                            {"wingsuit", "direct", "wind"},        {"grapple", "shaping", "shaping"},
                                            {"grapple", "direct", "wind"}};
    uint64_t seed = 2;
    for (int i = 0; i < SN_COUNT(layers); i++) {
        sn_rig_state plain = prop(*state, layers[i][0], "");
        blow(&plain, &seed);
        sn_rig_state posed = copy_of(*state, &plain);
        shake(&posed, set_named(&posed, layers[i][2]), &seed);
        assert_true(joints_apart(&plain, &posed) > 0.1);
        rig_set(&posed, "root", layers[i][1], 0);
        assert_near(joints_apart(&plain, &posed), 0, 1e-7);
    }
}

static void the_canopy_scale_sets_its_curvature(void **state) {
    sn_rig_state rig = prop(*state, "parachute", "span=6 arc=90 cells=8 span_cvs=25 fk_controls=6");
    for (int curvature = 0; curvature < 3; curvature++) {
        rig_channels(&rig, "canopy")->scale.y = curvature;
        sn_vec3 tip = rig_world(&rig, "canopy_8_1").origin, centre = world_of(&rig, "canopy_4_1").origin;
        double angle = curvature * SN_PI / 4, drop = curvature ? 3 / angle * (1 - cos(angle)) : 0;
        assert_near(centre.y - tip.y, drop, 0.03);
    }
}

/* By hand: the wave across a flat canopy is h = A sin(phase - k x), and so has the slope -A k cos(phase - k x). */
static void canopy_joints_turn_to_the_slope_of_the_wave(void **state) {
    sn_rig_state rig = prop(*state, "parachute", "span=5 arc=0 cells=10");
    double number = 2 * SN_PI / 3, phase = 2 * SN_PI * 0.3;
    rig_set(&rig, "root", "canopy_side", 0.2);
    sn_rig_set_time(&rig, 0.3, 1);
    for (int rib = 0; rib <= 10; rib++) {
        const char *name = sn_text_format(*state, "canopy_%d_1", rib);
        sn_affine joint = rig_world(&rig, name), rest = rig.rig->nodes.items[rig_node(&rig, name)].rest;
        assert_near(joint.origin.y - rest.origin.y, 0.2 * sin(phase - number * rib / 2), 1e-5);
        assert_near(tan(asin(joint.axes[0].y)), -0.2 * number * cos(phase - number * rib / 2), 1e-3);
    }
}

static void assert_joints_point_along_their_chain(const sn_rig_state *rig, sn_arena *arena, const char *chain,
                                                  int count, double degrees) {
    sn_rig_evaluate(rig);
    for (int i = 1; i + 1 < count; i++) {
        sn_vec3 before = world_of(rig, sn_text_format(arena, "%s_%d", chain, i - 1)).origin,
                after = world_of(rig, sn_text_format(arena, "%s_%d", chain, i + 1)).origin;
        assert_near(
            sn_v3_angle(world_of(rig, sn_text_format(arena, "%s_%d", chain, i)).axes[0], sn_v3_sub(after, before)) /
                SN_RADIANS,
            0, degrees);
    }
}

static void lines_and_wire_point_along_their_waves(void **state) {
    sn_rig_state lines = prop(*state, "parachute", "line_joints=16 lines=1"),
                 wire = prop(*state, "grapple", "joints=300");
    rig_set(&lines, "root", "lines_fore", 0.2);
    rig_set(&lines, "root", "lines_side", 0.1);
    sn_rig_set_time(&lines, 0.37, 1);
    assert_joints_point_along_their_chain(&lines, *state, "line_left_front_1", 16, 2);
    rig_set(&wire, "root", "wave", 0.3);
    rig_set(&wire, "root", "slack", 0.4);
    rig_set(&wire, "root", "twist", 900);
    assert_joints_point_along_their_chain(&wire, *state, "wire", 300, 0.5);
}

static void the_wave_never_moves_or_turns_the_ends_of_the_wire(void **state) {
    sn_rig_state calm = prop(*state, "grapple", "joints=21");
    uint64_t seed = 3;
    for (int round = 0; round < 10; round++) {
        shake(&calm, set_named(&calm, "shaping"), &seed);
        rig_set(&calm, "root", "twist", random_between(&seed, -900, 900));
        rig_set(&calm, "root", "slack", 0.3);
        sn_rig_state windy = copy_of(*state, &calm);
        blow(&windy, &seed);
        assert_true(joints_apart(&calm, &windy) > 0.01);
        assert_near(affine_distance(world_of(&calm, "wire_0"), world_of(&windy, "wire_0")), 0, 1e-4);
        assert_near(affine_distance(world_of(&calm, "wire_20"), world_of(&windy, "wire_20")), 0, 1e-4);
        assert_v3_near(world_of(&windy, "wire_20").origin, world_of(&windy, "end").origin, 1e-9);
    }
}

static void slack_and_a_turn_of_the_end_make_a_spiral(void **state) {
    sn_rig_state rig = prop(*state, "grapple", "joints=9 span=8");
    sn_vec3 start = rig_world(&rig, "start").origin;
    rig_set(&rig, "root", "slack", 0.5);
    assert_v3_near(rig_world(&rig, "wire_4").origin, sn_v3_add(start, sn_v3(4, -0.5, 0)), 1e-6);
    sn_rig_set_angles(&rig, rig_node(&rig, "end"), sn_v3(360, 0, 0));
    assert_v3_near(rig_world(&rig, "wire_4").origin, sn_v3_add(start, sn_v3(4, 0.5, 0)), 1e-6);
    assert_v3_near(world_of(&rig, "wire_2").origin, sn_v3_add(start, sn_v3(2, 0, -0.5 * sqrt(0.5))), 1e-6);
    rig_set(&rig, "root", "distance", 0.25);
    rig_set(&rig, "root", "swell", 3);
    rig_set(&rig, "root", "swell_falloff", 0.5);
    assert_v3_near(rig_world(&rig, "wire_8").origin, sn_v3_add(start, sn_v3(2, 0, 0)), 1e-6);
    assert_near(sn_v3_length(world_of(&rig, "wire_6").axes[1]), 2, 1e-9);
    assert_near(sn_v3_length(world_of(&rig, "wire_4").axes[1]), 1, 1e-9);
}

/* Moves a control in small steps. A joint that then jumps has flipped. */
static void assert_smooth(sn_arena *arena, sn_rig_state rig, const char *control, sn_vec3 angles, sn_vec3 shift) {
    enum { STEPS = 240 };
    sn_rig_state last = copy_of(arena, &rig);
    for (int step = 1; step <= STEPS; step++) {
        sn_rig_set_angles(&rig, rig_node(&rig, control), sn_v3_scale(angles, (double)step / STEPS));
        rig_channels(&rig, control)->position = sn_v3_scale(shift, (double)step / STEPS);
        double jump = joints_apart(&rig, &last);
        require(jump < 0.35, "%s: a joint jumps by %g in step %d", control, jump, step);
        memcpy(last.slots, rig.slots, (size_t)rig.rig->slots.count * sizeof(double));
    }
}

static void nothing_flips_in_a_full_turn_or_at_zero_length(void **state) {
    const sn_vec3 none = sn_v3(0, 0, 0);
    sn_rig_state chute = prop(*state, "parachute", "lines=1"), suit = prop(*state, "wingsuit", ""),
                 wire = prop(*state, "grapple", "joints=16");
    assert_smooth(*state, copy_of(*state, &chute), "canopy", sn_v3(0, 400, 0), none);
    assert_smooth(*state, copy_of(*state, &chute), "root", sn_v3(400, 0, 0), none);
    assert_smooth(*state, copy_of(*state, &suit), "root", sn_v3(0, 0, 400), none);
    assert_smooth(*state, copy_of(*state, &suit), "left_upper_arm_socket", sn_v3(0, 0, -100), none);
    assert_smooth(*state, copy_of(*state, &suit), "left_upper_arm_socket", sn_v3(0, -100, 60), none);
    assert_smooth(*state, copy_of(*state, &suit), "right_thigh_socket", sn_v3(-100, 0, 10), none);
    rig_set(&wire, "root", "slack", 0.3);
    assert_smooth(*state, copy_of(*state, &wire), "end", sn_v3(760, 0, 0), none);
    assert_smooth(*state, copy_of(*state, &wire), "end", none, sn_v3(-4, 0, 0));
    rig_set(&wire, "root", "distance", 0);
    assert_near(affine_distance(rig_world(&wire, "wire_7"), rig_world(&wire, "start")), 0, 1e-6);

    sn_vec3 anchor = rig_world(&chute, "brake_left_5").origin;
    sn_rig_pin(&chute, rig_node(&chute, "handle_left"),
               &(sn_affine){{sn_v3(1, 0, 0), sn_v3(0, 1, 0), sn_v3(0, 0, 1)}, anchor});
    assert_near(joints_apart(&chute, &chute), 0, 0);
    assert_v3_near(world_of(&chute, "brake_left_2").origin, anchor, 1e-6);
}

static void wings_stay_on_their_limbs_and_billow_falls_off(void **state) {
    sn_rig_state rig = prop(*state, "wingsuit", "span=1");
    uint64_t seed = 4;
    sn_rig_state calm = copy_of(*state, &rig);
    double moved[2];
    for (int wide = 0; wide < 2; wide++) {
        *rig_channels(&rig, "left_wing_billow") =
            (sn_trs){sn_v3(0, 0.2, 0), sn_q_identity(), sn_v3(wide ? 2 : 0.5, 1, 1)};
        moved[wide] = sn_v3_distance(rig_world(&rig, "left_wing_5_1").origin, rig_world(&calm, "left_wing_5_1").origin);
    }
    assert_true(moved[1] > 0.1 && moved[0] < 0.03);
    for (int round = 0; round < 10; round++) {
        shake(&rig, NULL, &seed);
        blow(&rig, &seed);
        rig_set(&rig, "root", "direct", 0);
        sn_affine forearm = rig_world(&rig, "suit_left_forearm");
        assert_v3_near(world_of(&rig, "left_wing_5_0").origin, sn_affine_point(&forearm, sn_v3(0.26, 0, 0)), 1e-9);
        assert_v3_near(world_of(&rig, "tail_wing_5_0").origin, world_of(&rig, "left_wing_5_4").origin, 1e-9);
    }
}

/* A wing narrows to a line at the armpit, where rounding must not pick a normal. */
static void a_hair_of_motion_turns_no_joint_of_a_wing(void **state) {
    sn_rig_state calm = prop(*state, "wingsuit", "");
    uint64_t seed = 6;
    for (int round = 0; round < 10; round++) {
        sn_rig_state nudged = copy_of(*state, &calm);
        rig_channels(&nudged, "left_upper_arm_socket")->position = random_vector(&seed, 1e-6);
        rig_channels(&nudged, "left_thigh_socket")->position = random_vector(&seed, 1e-6);
        assert_true(joints_apart(&calm, &nudged) < 1e-3);
    }
}

static void wind_can_loop_over_a_take(void **state) {
    uint64_t seed = 5;
    for (int i = 0; i < SN_COUNT(PROPS); i++) {
        sn_rig_state first = prop(*state, PROPS[i], "");
        blow(&first, &seed);
        for (int loops = 0; loops < 2; loops++) {
            rig_set(&first, "root", "wind_loop", loops);
            sn_rig_state last = copy_of(*state, &first);
            sn_rig_set_time(&first, 0, 1.37);
            sn_rig_set_time(&last, 1.37, 1.37);
            assert_true(loops ? joints_apart(&first, &last) < 1e-6 : joints_apart(&first, &last) > 0.01);
        }
    }
}

static void every_parameter_builds_at_both_ends_of_its_range_and_not_beyond(void **state) {
    for (int i = 0; i < SN_COUNT(PROPS); i++) {
        const sn_rig *usual = prop(*state, PROPS[i], "").rig;
        for (int end = 0; end < 2; end++) {
            sn_buffer settings = {.arena = *state};
            for (int k = 0; k < usual->parameters.count; k++) {
                const sn_rig_parameter *parameter = &usual->parameters.items[k];
                if (!parameter->text)
                    sn_buffer_format(&settings, "%s=%g ", parameter->name, end ? parameter->most : parameter->least);
            }
            sn_rig_state rig = prop(*state, PROPS[i], sn_buffer_text(&settings));
            sn_rig_play(&rig, rig.rig->takes.items, 7.2);
            assert_near(joints_apart(&rig, &rig), 0, 0);
        }
        sn_error err;
        assert_null(try_prop(*state, PROPS[i], "span=0", &err));
        assert_contains(err.message, "span must be a number from ");
    }
}

static void the_range_of_motion_moves_every_control(void **state) {
    for (int i = 0; i < SN_COUNT(PROPS); i++) {
        sn_rig_state rig = prop(*state, PROPS[i], "");
        bool *moves = SN_ARRAY(*state, bool, rig.rig->nodes.count);
        sn_affine identity = sn_affine_identity();
        for (int step = 0; step < 10 * rig.rig->takes.items[0].seconds; step++) {
            sn_rig_play(&rig, rig.rig->takes.items, step / 10.0);
            for (int node = 0; node < rig.rig->nodes.count; node++)
                moves[node] |= rig.rig->nodes.items[node].kind != SN_RIG_CONTROL ||
                               affine_distance(sn_affine_from_trs(sn_rig_channels(&rig, node)), identity) > 0.01;
        }
        for (int node = 0; node < rig.rig->nodes.count; node++)
            require(moves[node], "%s of the %s stays still", rig.rig->nodes.items[node].name, PROPS[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(lines_stay_on_their_anchors_whatever_moves),
        arena_test(a_layer_that_is_off_changes_nothing),
        arena_test(the_canopy_scale_sets_its_curvature),
        arena_test(canopy_joints_turn_to_the_slope_of_the_wave),
        arena_test(lines_and_wire_point_along_their_waves),
        arena_test(the_wave_never_moves_or_turns_the_ends_of_the_wire),
        arena_test(slack_and_a_turn_of_the_end_make_a_spiral),
        arena_test(nothing_flips_in_a_full_turn_or_at_zero_length),
        arena_test(wings_stay_on_their_limbs_and_billow_falls_off),
        arena_test(a_hair_of_motion_turns_no_joint_of_a_wing),
        arena_test(wind_can_loop_over_a_take),
        arena_test(every_parameter_builds_at_both_ends_of_its_range_and_not_beyond),
        arena_test(the_range_of_motion_moves_every_control),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
