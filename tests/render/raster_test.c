#include "render/raster.h"
#include "render/view.h"
#include "support/check.h"

enum { SIDE = 64 };

/* In pixels. */
static double area_of(const sn_raster *raster, int id) {
    int count = 0;
    for (int i = 0; i < raster->width * raster->height * SN_SAMPLES; i++)
        count += raster->pixels[i / SN_SAMPLES].id[i % SN_SAMPLES] == id;
    return (double)count / SN_SAMPLES;
}

/* At the origin, looking along -Z, and seeing 45 degrees each way. */
static sn_view square_view(double near_plane) {
    sn_view view = sn_view_facing(sn_v3(0, 0, 1), 0);
    view.width = view.height = SIDE;
    view.focal_length = SIDE / 2.0;
    view.near_plane = near_plane;
    return view;
}

static void draw(const sn_raster *raster, const sn_view *view, const sn_vec3 corners[3], int id) {
    sn_vec3 kept[4];
    int count = sn_view_clip(view, corners, kept);
    for (int i = 2; i < count; i++)
        sn_raster_flat_triangle(raster, (sn_vec3[]){kept[0], kept[i - 1], kept[i]}, id);
}

static void a_triangle_covers_its_area(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        sn_raster raster = sn_raster_new(*state, SIDE, SIDE);
        sn_vec3 corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = sn_v3(random_between(&seed, 0, SIDE), random_between(&seed, 0, SIDE), 0);
        sn_raster_flat_triangle(&raster, corners, 0);
        sn_vec3 twice = sn_v3_cross(sn_v3_sub(corners[1], corners[0]), sn_v3_sub(corners[2], corners[0]));
        assert_near(area_of(&raster, 0), fabs(twice.z) / 2, 5);
    }
}

/* Corners on eighths of a pixel put edges right through samples. */
static void a_fan_covers_each_sample_once(void **state) {
    const sn_vec3 rim[] = {sn_v3(-8, -8, 0), sn_v3(72, -8, 0), sn_v3(72, 72, 0), sn_v3(-8, 72, 0)};
    uint64_t seed = 2;
    for (int trial = 0; trial < 100; trial++) {
        sn_vec3 hub =
            sn_v3(round(random_between(&seed, 0, 8 * SIDE)) / 8, round(random_between(&seed, 0, 8 * SIDE)) / 8, 0);
        sn_raster raster = sn_raster_new(*state, SIDE, SIDE);
        double total = 0;
        for (int i = 0; i < SN_COUNT(rim); i++) {
            const sn_vec3 corners[] = {hub, rim[i], rim[(i + 1) % SN_COUNT(rim)]};
            sn_raster alone = sn_raster_new(*state, SIDE, SIDE);
            sn_raster_flat_triangle(&raster, corners, i);
            sn_raster_flat_triangle(&alone, corners, i);
            total += area_of(&alone, i);
        }
        assert_near(area_of(&raster, SN_NONE), 0, 0);
        assert_near(total, SIDE * SIDE, 0);
    }
}

static void crossing_walls_meet_where_they_are_equally_far(void **state) {
    sn_view view = square_view(0.1);
    const sn_vec3 walls[2][3] = {{sn_v3(-99, -99, -4), sn_v3(99, -99, -4), sn_v3(0, 99, -4)},
                                 {sn_v3(-9, -99, -9), sn_v3(-9, 99, -9), sn_v3(7, 0, -1)}};
    for (int first = 0; first < 2; first++) {
        sn_raster raster = sn_raster_new(*state, SIDE, SIDE);
        draw(&raster, &view, walls[first], first);
        draw(&raster, &view, walls[1 - first], 1 - first);
        /* They cross at x = 1, which is 32 * 1 / 4 pixels right of the middle. */
        assert_near(area_of(&raster, 0), 40 * SIDE, 0);
        assert_near(area_of(&raster, 1), 24 * SIDE, 0);
    }
}

static void a_floor_through_the_eye_stops_at_the_near_plane(void **state) {
    sn_view view = square_view(2);
    sn_raster raster = sn_raster_new(*state, SIDE, SIDE);
    draw(&raster, &view, (sn_vec3[]){sn_v3(-999, -1, -8), sn_v3(999, -1, -8), sn_v3(0, -1, 50)}, 0);
    assert_near(area_of(&raster, 0), (32 / 2.0 - 32 / 8.0) * SIDE, 0);
    draw(&raster, &view, (sn_vec3[]){sn_v3(-1, 0, 3), sn_v3(1, 0, 3), sn_v3(0, 1, 3)}, 1);
    assert_near(area_of(&raster, 1), 0, 0);
}

static void wild_corners_do_no_harm(void **state) {
    const double wild[] = {NAN, INFINITY, -INFINITY};
    sn_raster raster = sn_raster_new(*state, SIDE, SIDE);
    for (int i = 0; i < SN_COUNT(wild); i++)
        sn_raster_flat_triangle(&raster, (sn_vec3[]){sn_v3(0, 0, 0), sn_v3(wild[i], 9, 0), sn_v3(0, 9, 0)}, 0);
    assert_near(area_of(&raster, 0), 0, 0);
    sn_raster_flat_triangle(&raster, (sn_vec3[]){sn_v3(-1e30, -1e30, 0), sn_v3(1e30, -1e30, 0), sn_v3(0, 1e30, 0)}, 0);
    assert_near(area_of(&raster, 0), SIDE * SIDE, 0);
}

static void a_ray_leads_back_to_its_pixel(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (int round = 0; round < 100; round++) {
        double turn = random_between(&seed, -SN_PI, SN_PI), x = random_between(&seed, 0, 1280),
               y = random_between(&seed, 0, 720);
        sn_view view = sn_view_facing(sn_v3(sin(turn), 0, cos(turn)), random_between(&seed, -1.5, 1.5));
        view = (sn_view){random_vector(&seed, 9), view.right, view.up, view.forward, 1280, 720, 1500, 0.1};
        sn_vec3 point = sn_v3_add_scaled(view.eye, sn_view_ray(&view, x, y), 4);
        assert_v3_near(sn_view_project(&view, sn_view_local(&view, point)), sn_v3(x, y, 0.25), 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_triangle_covers_its_area),
        arena_test(a_fan_covers_each_sample_once),
        arena_test(crossing_walls_meet_where_they_are_equally_far),
        arena_test(a_floor_through_the_eye_stops_at_the_near_plane),
        arena_test(wild_corners_do_no_harm),
        cmocka_unit_test(a_ray_leads_back_to_its_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
