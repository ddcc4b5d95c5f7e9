#include "render/footprints.h"
#include "render/framing.h"
#include "render/trail.h"
#include "samples/samples.h"
#include "support/check.h"

static sn_subject subject_of(sn_arena *arena, const sn_scene *scene) {
    sn_character *character = SN_NEW(arena, sn_character);
    sn_error err;
    assert_ok(sn_characterize(arena, scene, NULL, NULL, character, &err), err);
    const sn_take *take = scene->takes.count ? scene->takes.items : NULL;
    return sn_subject_new(arena, sn_figure_new(arena, scene, take, character), false, NULL);
}

static int node_named(const sn_scene *scene, const char *name) {
    sn_error err;
    int node = sn_scene_find_node(scene->arena, scene, name, &err);
    assert_ok(node != SN_NONE, err);
    return node;
}

static const sn_bone *bone_to(const sn_subject *subject, const char *name) {
    int node = node_named(subject->figure.scene, name);
    for (int i = 0; i < subject->bones.count; i++)
        if (subject->bones.items[i].to == node) return &subject->bones.items[i];
    return NULL;
}

static void bones_are_coloured_by_side_and_helpers_are_left_out(void **state) {
    sn_scene *scene = sample_mannequin(*state);
    sn_scene_add_node(scene, "marker", node_named(scene, "root"), SN_NODE_JOINT);
    sn_scene_add_node(scene, "rig:kneeIK.l", node_named(scene, "pelvis"), SN_NODE_JOINT);
    sn_scene_add_node(scene, "spike", node_named(scene, "head"), SN_NODE_JOINT);
    sn_subject subject = subject_of(*state, scene);
    static const char *const left_out[] = {"root", "marker", "rig:kneeIK.l", "lowerarm_twist_01_r", "mannequin"};
    for (int i = 0; i < SN_COUNT(left_out); i++)
        assert_null(bone_to(&subject, left_out[i]));
    assert_non_null(bone_to(&subject, "spike"));
    sn_vec3 left = bone_to(&subject, "ball_l")->finish->color, right = bone_to(&subject, "index_02_r")->finish->color;
    assert_true(left.z > 2 * left.x && right.x > 2 * right.z);
}

static void bones_stand_in_for_a_hidden_skin(void **state) {
    sn_scene *scene = sample_mannequin(*state);
    assert_false(subject_of(*state, scene).shows_bones);
    int group = sn_scene_add_node(scene, "group", SN_NONE, SN_NODE_PLAIN);
    scene->nodes.items[node_named(scene, "mannequin")].parent = group;
    scene->nodes.items[group].hidden = true;
    sn_subject subject = subject_of(*state, scene);
    assert_true(subject.shows_bones);
    assert_false(sn_surface_is_visible(&subject.surfaces.items[0], &subject.figure));
}

static void normals_from_another_pose_are_worked_out_afresh(void **state) {
    sn_scene *scene = sample_mannequin(*state);
    const sn_mesh *sound = SN_LAST(scene->nodes)->mesh;
    assert_false(subject_of(*state, scene).surfaces.items[0].has_stale_normals);
    sn_mesh stale = *sound;
    float *normals = SN_COPY(*state, float, sound->normals, 3 * sound->corner_count);
    for (int corner = 0; corner < sound->corner_count / 4; corner++)
        sn_v3_store(&normals[3 * corner], sn_v3(0, 0, 1));
    stale.normals = normals;
    SN_LAST(scene->nodes)->mesh = &stale;

    sn_subject subject = subject_of(*state, scene);
    const sn_surface *surface = &subject.surfaces.items[0];
    sn_facets facets = {0};
    sn_surface_add_facets(*state, surface, &subject.figure, &facets);
    for (int i = 0; i < facets.count; i++)
        assert_v3_near(sn_v3_load(facets.items[i].normals[0]),
                       sn_v3_load(&sound->normals[3 * surface->triangles[i].corners[0]]), 1e-3);
}

static void footprints_lie_under_the_planted_feet(void **state) {
    sample_clip clip = sample_actor(*state, SAMPLE_TURN, 60, 260);
    sn_take *take = clip.scene->takes.items;
    for (int i = 0; i < clip.steps.count; i++) {
        sn_ticks time = sn_seconds_to_ticks(clip.steps.items[i].touch);
        SN_PUSH(*state, take->events,
                (sn_event){clip.steps.items[i].left ? "LeftFootstep" : "RightFootstep", SN_NONE, time});
        SN_PUSH(*state, take->events, (sn_event){"Cloth", 0, time});
    }
    sn_subject subject = subject_of(*state, clip.scene);
    sn_footprints prints = sn_footprints_of(*state, &subject.figure, take->stop, subject.size);
    assert_int_equal(prints.count, clip.steps.count);
    for (int i = 0; i < prints.count; i++) {
        const sn_footprint *print = &prints.items[i];
        sample_step step = clip.steps.items[i];
        assert_int_equal(print->side, step.left ? SN_LEFT : SN_RIGHT);
        sn_figure_pose(&subject.figure, sn_seconds_to_ticks(sn_lerp(step.touch, step.lift, 0.3)));
        const sn_affine *toe =
            &subject.figure.world[node_named(clip.scene, step.left ? "LeftToeBase" : "RightToeBase")];
        assert_v3_near(print->toe, sn_affine_point(toe, sn_v3(0, -2, 6)), 0.04);
        assert_near(sn_v3_angle(sn_v3_sub(print->toe, print->heel), toe->axes[2]), 0, 2 * SN_RADIANS);
    }
}

/* The floor under a walk whose first frames are raised by so many centimetres. */
static double floor_when_raised(sn_arena *arena, int frames, double raise) {
    sn_scene *scene = sample_actor(arena, SAMPLE_WALK, 30, 40).scene;
    const sn_curve **curve = &scene->takes.items[0].layers.items[0].tracks.items[0].curves[1];
    double *heights = SN_COPY(arena, double, (*curve)->values, 40);
    for (int frame = 0; frame < frames; frame++)
        heights[frame] += raise;
    *curve = sn_curve_linear(arena, (*curve)->times, heights, 40);
    sn_subject subject = sn_subject_new(arena, sn_figure_new(arena, scene, scene->takes.items, NULL), false, NULL);
    return sn_floor_height(arena, &subject);
}

static void the_floor_moves_only_when_plainly_wrong(void **state) {
    assert_near(floor_when_raised(*state, 40, 10), 0, 0);
    assert_near(floor_when_raised(*state, 40, -10), 0, 0);
    assert_near(floor_when_raised(*state, 1, -95), 0, 0);
    assert_near(floor_when_raised(*state, 38, 300), 0, 0);
    assert_near(floor_when_raised(*state, 40, -95), -0.95, 0.03);
    assert_near(floor_when_raised(*state, 40, 300), 3, 0.03);
}

static sn_vec3 pixel_of(const sn_view *view, sn_vec3 point) {
    return sn_view_project(view, sn_view_local(view, point));
}

static void every_view_holds_the_whole_character_at_one_scale(void **state) {
    sn_scene *scene = sample_actor(*state, SAMPLE_TURN, 30, 121).scene;
    sn_subject subject = subject_of(*state, scene);
    const sn_ticks times[] = {0, SN_TICKS_PER_SECOND, 2 * (sn_ticks)SN_TICKS_PER_SECOND,
                              4 * (sn_ticks)SN_TICKS_PER_SECOND};
    for (int angle = SN_ANGLE_THREE_QUARTER; angle <= SN_ANGLE_TOP; angle++) {
        sn_framing framing = {.angle = (sn_angle)angle, .focus = SN_NONE, .height = 200};
        const sn_shot *shots = sn_frame_subject(*state, &subject, (sn_frames){times, SN_COUNT(times)}, &framing);
        double fullest = 0;
        for (int i = 0; i < SN_COUNT(times); i++) {
            const sn_view *view = &shots[i].view;
            assert_near(sn_v3_distance(view->eye, shots[i].target), sn_v3_distance(shots[0].view.eye, shots[0].target),
                        1e-9);
            sn_figure_pose(&subject.figure, times[i]);
            for (int node = 0; node < scene->nodes.count; node++) {
                sn_vec3 pixel = pixel_of(view, subject.figure.world[node].origin);
                fullest =
                    fmax(fullest, fmax(fabs(2 * pixel.x / view->width - 1), fabs(2 * pixel.y / view->height - 1)));
            }
        }
        assert_true(fullest < 0.95 && fullest > (angle == SN_ANGLE_TOP ? 0.4 : 0.75));
    }
}

static void the_camera_turns_with_the_character_unless_held(void **state) {
    sn_subject subject = subject_of(*state, sample_actor(*state, SAMPLE_TURN, 30, 151).scene);
    const sn_ticks times[] = {0, sn_seconds_to_ticks(4.2)};
    sn_framing framing = {.angle = SN_ANGLE_FRONT, .focus = SN_NONE, .height = 200};
    for (int held = 0; held < 2; held++) {
        framing.holds_direction = held;
        sn_vec3 forward = sn_frame_subject(*state, &subject, (sn_frames){times, 2}, &framing)[1].view.forward;
        assert_near(atan2(-forward.x, -forward.z) / SN_RADIANS, held ? 0 : 120, 4);
    }
}

static void a_close_up_is_taken_from_the_joints_own_side(void **state) {
    sn_scene *scene = sample_mannequin(*state);
    sn_subject subject = subject_of(*state, scene);
    sn_framing framing = {.angle = SN_ANGLE_SIDE, .focus = node_named(scene, "hand_r"), .height = 200};
    const sn_view *view = &sn_frame_subject(*state, &subject, (sn_frames){(sn_ticks[]){0}, 1}, &framing)->view;
    sn_vec3 hand = subject.figure.world[framing.focus].origin, pixel = pixel_of(view, hand);
    assert_true(view->eye.x < hand.x);
    assert_near(hypot(pixel.x - 100, pixel.y - 100), 0, 40);
    assert_true(pixel_of(view, subject.figure.world[node_named(scene, "head")].origin).y < 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(bones_are_coloured_by_side_and_helpers_are_left_out),
        arena_test(bones_stand_in_for_a_hidden_skin),
        arena_test(normals_from_another_pose_are_worked_out_afresh),
        arena_test(footprints_lie_under_the_planted_feet),
        arena_test(the_floor_moves_only_when_plainly_wrong),
        arena_test(every_view_holds_the_whole_character_at_one_scale),
        arena_test(the_camera_turns_with_the_character_unless_held),
        arena_test(a_close_up_is_taken_from_the_joints_own_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
