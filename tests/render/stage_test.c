#include "render/shadow.h"
#include "render/stage.h"
#include "support/pictures.h"

static const sn_finish GREEN = {.color = {{0, 0.5, 0}}}, BLUE = {.color = {{0, 0, 0.5}}};

static void add_square(sn_arena *arena, sn_facets *facets, sn_vec3 center, sn_vec3 across, sn_vec3 up,
                       const sn_finish *finish) {
    sn_vec3 low = sn_v3_sub(center, up), high = sn_v3_add(center, up);
    SN_PUSH(arena, *facets,
            sn_flat_facet(sn_v3_sub(low, across), sn_v3_add(low, across), sn_v3_add(high, across), finish));
    SN_PUSH(arena, *facets,
            sn_flat_facet(sn_v3_sub(low, across), sn_v3_add(high, across), sn_v3_sub(high, across), finish));
}

/* Level, at a height of 1 and 4 back from the origin, where a metre is 20 pixels. */
static sn_view front_view(void) {
    sn_view view = sn_view_facing(sn_v3(0, 0, 1), 0);
    return (sn_view){sn_v3(0, 1, 4), view.right, view.up, view.forward, 80, 80, 80, 0.1};
}

static sn_image render(sn_arena *arena, const sn_stage *stage) {
    sn_view view = front_view();
    sn_image image = sn_image_new(arena, view.width, view.height, 0);
    sn_stage_render(arena, stage, &view, &image);
    return image;
}

static bool is_mostly(sn_vec3 color, int channel) {
    return color.at[channel] > 1.25 * fmax(color.at[(channel + 1) % 3], color.at[(channel + 2) % 3]);
}

static void a_wall_is_smoothed_at_its_edge_and_red_under_the_floor(void **state) {
    sn_stage stage = {.floor = {.reach = 3, .grid_step = 1}};
    add_square(*state, &stage.solids, sn_v3(0, 0.5, 0), sn_v3(0.525, 0, 0), sn_v3(0, 1, 0), &GREEN);
    sn_image image = render(*state, &stage);
    assert_true(is_mostly(color_at(&image, 40, 59), 1));
    assert_true(is_mostly(color_at(&image, 40, 61), 0));
    assert_v3_near(color_at(&image, 50, 35), sn_v3_lerp(color_at(&image, 49, 35), color_at(&image, 51, 35), 0.5), 0.01);
    assert_true(sn_v3_distance(color_at(&image, 49, 35), color_at(&image, 51, 35)) > 0.3);
}

static void the_overlay_shows_through_solids_and_marks_do_not(void **state) {
    sn_stage stage = {.floor = {.reach = 3, .grid_step = 1}};
    add_square(*state, &stage.marks, sn_v3(0, 0, -1), sn_v3(2, 0, 0), sn_v3(0, 0, 0.8), &BLUE);
    add_square(*state, &stage.solids, sn_v3(0, 1, 0), sn_v3(0.5, 0, 0), sn_v3(0, 1, 0), &GREEN);
    add_square(*state, &stage.overlay, sn_v3(0, 1, -1), sn_v3(0.2, 0, 0), sn_v3(0, 0.2, 0), &BLUE);
    sn_image image = render(*state, &stage);
    assert_true(is_mostly(color_at(&image, 40, 40), 2));
    assert_true(is_mostly(color_at(&image, 40, 56), 1));
    assert_true(is_mostly(color_at(&image, 22, 56), 2));
}

static void ghosts_tint_what_is_behind_them_and_hide_behind_solids(void **state) {
    sn_stage stage = {.floor = {.reach = 3, .grid_step = 1}};
    add_square(*state, &stage.solids, sn_v3(0, 1, 0), sn_v3(0.5, 0, 0), sn_v3(0, 0.5, 0), &GREEN);
    sn_image bare = render(*state, &stage);
    SN_PUSH(*state, stage.ghosts, (sn_ghost){.opacity = 1});
    add_square(*state, &stage.ghosts.items[0].facets, sn_v3(0, 1, 1), sn_v3(0.1, 0, 0), sn_v3(0, 0.1, 0), &BLUE);
    add_square(*state, &stage.ghosts.items[0].facets, sn_v3(0, 1, -1), sn_v3(2, 0, 0), sn_v3(0, 0.5, 0), &BLUE);
    sn_image solid = render(*state, &stage);
    stage.ghosts.items[0].opacity = 0.25;
    sn_image faint = render(*state, &stage);
    assert_true(is_mostly(color_at(&solid, 40, 40), 2) && is_mostly(color_at(&solid, 20, 40), 2));
    assert_v3_near(color_at(&faint, 40, 40), sn_v3_lerp(color_at(&bare, 40, 40), color_at(&solid, 40, 40), 0.25), 0.01);
    assert_v3_near(color_at(&solid, 47, 40), color_at(&bare, 47, 40), 0);
}

static void a_shadow_falls_away_from_the_light_and_pales_with_height(void **state) {
    sn_facets facets = {0};
    add_square(*state, &facets, sn_v3(0, 3, 1), sn_v3(0.3, 0, 0), sn_v3(0, 0, 0.3), &GREEN);
    add_square(*state, &facets, sn_v3(0, 2, -1), sn_v3(0.3, 0, 0), sn_v3(0, 0, 0.3), &GREEN);
    sn_shadow shadow = sn_shadow_cast(*state, &facets, sn_v3_unit(sn_v3(-1, 1, 0)), sn_v3(0, 2, 0), 2, 1.0 / 64);
    assert_near(sn_shadow_at(&shadow, 0, -1), 1, 1e-5);
    assert_near(sn_shadow_at(&shadow, 0, 1), 0, 1e-5);
    double high = sn_shadow_at(&shadow, 1, 1);
    assert_true(high > 0.3 && high < 0.8);
    assert_near(sn_shadow_at(&shadow, 1.3, 1), high / 2, 0.03);
    assert_near(sn_shadow_at(&shadow, 1e30, NAN), 0, 0);
}

static void shading_finds_the_texel_that_a_ray_meets(void **state) {
    sn_image texture = sn_image_new(*state, 4, 1, 0xFF0000);
    *sn_image_pixel(&texture, 1, 0) = 0x0000FF;
    sn_finish finish = {.color = sn_v3(1, 1, 1), .texture = &texture};
    sn_stage stage = {.floor = {.reach = 3, .grid_step = 1}};
    SN_PUSH(*state, stage.solids, sn_flat_facet(sn_v3(-1, 0, 2), sn_v3(7, 0, -14), sn_v3(-1, 9, 2), &finish));
    stage.solids.items[0].uvs[1][0] = 1;
    sn_image image = render(*state, &stage);
    /* (2, 1, -4) lies at u = 3 / 8, which is past the middle of the facet on the screen. */
    assert_true(is_mostly(color_at(&image, 60, 40), 2));
    assert_true(is_mostly(color_at(&image, 30, 40), 0));
}

static void both_sides_of_a_facet_are_lit_alike(void **state) {
    sn_vec3 a = sn_v3(-1, 0, 0), b = sn_v3(1, 0, 0), c = sn_v3(0, 3, 0);
    sn_stage front = {.floor = {.reach = 3, .grid_step = 1}}, back = front;
    SN_PUSH(*state, front.solids, sn_flat_facet(a, b, c, &GREEN));
    SN_PUSH(*state, back.solids, sn_flat_facet(a, c, b, &GREEN));
    for (int corner = 0; corner < 3; corner++)
        back.solids.items[0].normals[corner][2] = -1;
    sn_image first = render(*state, &front), second = render(*state, &back);
    assert_true(is_mostly(color_at(&first, 40, 40), 1));
    assert_v3_near(color_at(&first, 40, 40), color_at(&second, 40, 40), 0);
}

static void a_sets_own_ground_takes_the_shadow_and_never_turns_red(void **state) {
    static const sn_finish ground = {.color = {{0, 0.5, 0}}, .is_scenery = true};
    sn_stage stage = {.floor = {.reach = 3, .grid_step = 1}, .shadow_detail = 0.02};
    add_square(*state, &stage.solids, sn_v3(0, -0.01, 0), sn_v3(3, 0, 0), sn_v3(0, 0, 3), &ground);
    add_square(*state, &stage.solids, sn_v3(0, 0.3, 0.5), sn_v3(0.5, 0, 0), sn_v3(0, 0, 0.5), &BLUE);
    sn_image image = render(*state, &stage);
    assert_true(color_at(&image, 10, 61).y > 1.7 * color_at(&image, 10, 61).x);
    assert_true(color_at(&image, 44, 61).y < 0.7 * color_at(&image, 10, 61).y);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_wall_is_smoothed_at_its_edge_and_red_under_the_floor),
        arena_test(the_overlay_shows_through_solids_and_marks_do_not),
        arena_test(ghosts_tint_what_is_behind_them_and_hide_behind_solids),
        arena_test(a_shadow_falls_away_from_the_light_and_pales_with_height),
        arena_test(shading_finds_the_texel_that_a_ray_meets),
        arena_test(both_sides_of_a_facet_are_lit_alike),
        arena_test(a_sets_own_ground_takes_the_shadow_and_never_turns_red),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
