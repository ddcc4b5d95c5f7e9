#include "formats/document.h"
#include "op/options.h"
#include "render/preview_op.h"
#include "render/texture.h"
#include "samples/samples.h"
#include "scene/convert.h"
#include "support/pictures.h"

#define SMALL "{\"frames\": 2, \"height\": 120}"

static bool go_on(void *self, double done, sn_error *err) {
    const double *cancel_at = self;
    return done < *cancel_at || sn_fail(err, SN_ERR_CANCELLED, "cancelled");
}

typedef struct outcome {
    bool succeeded;
    sn_error err;
    json_t *result;
    const sn_image *picture;
} outcome;

static outcome preview_until(sn_scene *scene, const char *options_text, double cancel_at) {
    sn_arena *arena = scene->arena;
    outcome out = {.result = sn_json_own(arena, json_object())};
    sn_arguments arguments = {.values = sn_json_parse(arena, sn_bytes_of_text(options_text), &out.err)};
    void *options = sn_alloc(arena, 1, sn_preview_op.options_size);
    sn_option_group group = {sn_preview_op.options, sn_preview_op.option_count};
    assert_ok(arguments.values && sn_options_bind(arena, group, &arguments, options, &out.err), out.err);
    sn_host host = {.self = &cancel_at, .progress = go_on};
    sn_step step = {.arena = arena, .host = &host, .document = sn_document_wrap(arena, scene), .result = out.result};
    out.succeeded = sn_preview_op.run(&step, options, &out.err);
    int64_t pixels_left = INT32_MAX;
    if (out.succeeded) out.picture = sn_texture_decode(arena, step.product, &pixels_left);
    return out;
}

static outcome preview(sn_scene *scene, const char *options_text) {
    outcome out = preview_until(scene, options_text, INFINITY);
    assert_ok(out.succeeded && out.picture, out.err);
    assert_int_equal(out.picture->width, json_integer_value(json_object_get(out.result, "width")));
    assert_int_equal(out.picture->height, json_integer_value(json_object_get(out.result, "height")));
    return out;
}

static void assert_shows(sn_scene *scene, const char *options_text, const char *frames) {
    sn_buffer text = {.arena = scene->arena};
    sn_json_write(&text, json_object_get(preview(scene, options_text).result, "frames"), false);
    assert_string_equal(sn_buffer_text(&text), frames);
}

static void assert_refused(sn_scene *scene, const char *options_text, const char *cause) {
    outcome out = preview_until(scene, options_text, INFINITY);
    assert_false(out.succeeded);
    assert_contains(out.err.message, cause);
}

static sn_scene *walk(sn_arena *arena) {
    return sample_actor(arena, SAMPLE_WALK, 30, 31).scene;
}

static int pixels_that_differ(const sn_image *a, const sn_image *b, int rows) {
    require(a->width == b->width && a->height == b->height, "the sizes differ");
    int count = 0;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < a->width; x++)
            count += sn_v3_distance(color_at(a, x, y), color_at(b, x, y)) > 0.15;
    return count;
}

static void frames_are_evenly_spaced_within_the_range(void **state) {
    sn_scene *scene = walk(*state);
    assert_shows(scene, "{\"height\": 120, \"frames\": 4}", "[0,10,20,30]");
    assert_shows(scene, "{\"height\": 120, \"range\": \"28..\"}", "[28,29,30]");
    assert_shows(scene, "{\"height\": 120, \"frames\": 1, \"range\": \"7..\"}", "[7]");
    sn_scene_add_take(scene, "early", -SN_TICKS_PER_SECOND, 0);
    assert_shows(scene, "{\"height\": 120, \"frames\": 3, \"take\": \"early\", \"range\": \"..-1\"}", "[-30,-15,-1]");
    assert_shows(sample_mannequin(*state), "{\"height\": 120}", "[0]");
}

static void wrong_requests_say_what_is_wrong(void **state) {
    sn_scene *scene = walk(*state);
    assert_refused(scene, "{\"range\": \"31..32\"}", "frames 0 to 30");
    assert_refused(scene, "{\"range\": \"9..8\"}", "backwards");
    assert_refused(scene, "{\"take\": \"wlak\"}", "walk");
    assert_refused(scene, "{\"focus\": \"LeftFot\"}", "LeftFoot");
    assert_refused(scene, "{\"frames\": 31, \"height\": 2160}", "fewer or smaller");
    assert_int_equal(preview_until(scene, SMALL, 0.5).err.status, SN_ERR_CANCELLED);
}

static void the_same_scene_gives_the_same_picture_in_any_space(void **state) {
    sn_scene *scene = sample_mannequin(*state);
    const sn_image *first = preview(scene, SMALL).picture;
    assert_true(images_equal(first, preview(scene, SMALL).picture));
    sn_space inches = sn_space_z_up(0.0254);
    sn_scene_convert_space(scene, &inches);
    assert_in_range(pixels_that_differ(first, preview(scene, SMALL).picture, first->height), 0, 5);
    assert_true(pixels_that_differ(first, preview(scene, "{\"height\": 120, \"skeleton\": true}").picture,
                                   first->height) > 300);
}

/* Only the grid may differ, and it is faint. */
static void wrong_units_do_not_change_the_framing(void **state) {
    sn_scene *scene = sample_mannequin(*state);
    const sn_image *honest = preview(scene, SMALL).picture;
    const double units[] = {0.0001, 0.17, 100};
    for (int i = 0; i < SN_COUNT(units); i++) {
        scene->space.metres_per_unit = units[i];
        assert_in_range(pixels_that_differ(honest, preview(scene, SMALL).picture, honest->height), 0, 60);
    }
}

static void a_footstep_leaves_a_print_in_its_sides_colour(void **state) {
    const char *options = "{\"frames\": 1, \"height\": 200, \"range\": \"30..\", \"view\": \"side\"}";
    sample_clip clip = sample_actor(*state, SAMPLE_WALK, 30, 31);
    const sn_image *plain = preview(clip.scene, options).picture;
    sn_event step = {"LeftFootstep", SN_NONE, sn_seconds_to_ticks(clip.steps.items[0].touch)};
    SN_PUSH(*state, clip.scene->takes.items[0].events, step);
    const sn_image *marked = preview(clip.scene, options).picture;
    int bluer = 0, frames_bottom = 244;
    for (int y = 0; y < frames_bottom; y++)
        for (int x = 0; x < plain->width; x++)
            bluer += color_at(marked, x, y).z > color_at(plain, x, y).z + 0.15;
    assert_true(bluer > 20);
    assert_true(pixels_that_differ(plain, marked, frames_bottom) < 2 * bluer);
}

static void empty_and_pointlike_scenes_are_drawn(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    const sn_image *empty = preview(scene, "{}").picture;
    sn_scene_add_node(scene, "", SN_NONE, SN_NODE_PLAIN);
    assert_true(pixels_that_differ(empty, preview(scene, "{}").picture, empty->height) > 10);
    sn_take *take = sn_scene_add_take(scene, "", 0, sn_seconds_to_ticks(1e9));
    SN_PUSH(*state, take->events, (sn_event){"Footstep", 0, 0});
    SN_PUSH(*state, take->events, (sn_event){"RightFootstep", SN_NONE, 5});
    assert_shows(scene, SMALL, "[0,30000000000]");
}

static void extreme_transforms_do_no_harm(void **state) {
    static const double extremes[] = {0, -1, 1e-300, 1e-20, 1e20, -1e38, 1e160, 1e308};
    uint64_t seed = 1;
    for (int round = 0; round < 3 * SN_COUNT(extremes); round++) {
        sn_arena *scratch = sn_arena_child(*state);
        sn_scene *scene = round % 3 ? walk(scratch) : sample_mannequin(scratch);
        int node = round % 3 == 2 ? (int)(random_bits(&seed) % (uint64_t)scene->nodes.count) : 0;
        sn_transform *transform = &scene->nodes.items[node].transform;
        double extreme = extremes[round / 3];
        transform->scale = sn_v3(extreme, round % 2 ? extreme : 1, extreme);
        transform->translation = sn_v3_scale(random_vector(&seed, 1), extreme);
        assert_true(
            ink_of(preview(scene, round % 4 ? SMALL : "{\"height\": 120, \"frames\": 2, \"focus\": \"#3\"}").picture) >
            0);
        sn_arena_free(scratch);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(frames_are_evenly_spaced_within_the_range),
        arena_test(wrong_requests_say_what_is_wrong),
        arena_test(the_same_scene_gives_the_same_picture_in_any_space),
        arena_test(wrong_units_do_not_change_the_framing),
        arena_test(a_footstep_leaves_a_print_in_its_sides_colour),
        arena_test(empty_and_pointlike_scenes_are_drawn),
        arena_test(extreme_transforms_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
