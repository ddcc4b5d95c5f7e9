/* Solids made of grid cells have volumes and parts that can be counted, and cuts meet their points, edges and faces. */
#include "geom/cutting/box_tree.h"
#include "geom/cutting/mend.h"
#include "geom/cutting/outline.h"
#include "geom/cutting/parts.h"
#include "geom/cutting/scatter.h"
#include "geom/cutting/slice.h"
#include "geom/cutting/voronoi.h"

#include "support/check.h"

#ifndef ROUNDS
#define ROUNDS 25
#endif

enum { GRID = 5 };
static const double TOLERANCE = 5e-6;

static bool go_on(void *self, double done, sn_error *err) {
    (void)self, (void)err;
    return done >= 0 && done <= 1;
}

static bool stop(void *self, double done, sn_error *err) {
    (void)self;
    return done < 0.5 || sn_fail(err, SN_ERR_CANCELLED, "stopped");
}

static const sn_cut_progress patient = {go_on};

static int point_at(sn_arena *arena, sn_solid *solid, sn_vec3 place) {
    for (int i = 0; i < solid->points.count; i++)
        if (sn_v3_equal(solid->points.items[i], place)) return i;
    SN_PUSH(arena, solid->points, place);
    return solid->points.count - 1;
}

static void add_side(sn_arena *arena, sn_solid *solid, sn_vec3 low, sn_vec3 size, int side) {
    int axis = side / 2, high = side % 2, u = (axis + 2 - high) % 3, v = (axis + 1 + high) % 3, at[4];
    for (int k = 0; k < 4; k++) {
        sn_vec3 corner = low;
        corner.at[axis] += high * size.at[axis];
        corner.at[u] += (k == 1 || k == 2) * size.at[u];
        corner.at[v] += (k >= 2) * size.at[v];
        at[k] = point_at(arena, solid, corner);
    }
    sn_vec3 normal = sn_v3_scale(sn_v3_axis(axis), 2 * high - 1);
    SN_PUSH(arena, solid->triangles, (sn_solid_triangle){{at[0], at[1], at[2]}, 0, normal});
    SN_PUSH(arena, solid->triangles, (sn_solid_triangle){{at[0], at[2], at[3]}, 0, normal});
}

static void add_box(sn_arena *arena, sn_solid *solid, sn_vec3 low, sn_vec3 size) {
    for (int side = 0; side < 6; side++)
        add_side(arena, solid, low, size, side);
}

typedef struct cells {
    bool full[GRID + 2][GRID + 2][GRID + 2]; /* with an empty border */
    int count;
} cells;

static void fill(cells *grid, sn_vec3 low, sn_vec3 size) {
    for (int x = 0; x < size.x; x++)
        for (int y = 0; y < size.y; y++)
            for (int z = 0; z < size.z; z++) {
                bool *cell = &grid->full[(int)low.x + x + 1][(int)low.y + y + 1][(int)low.z + z + 1];
                grid->count += !*cell;
                *cell = true;
            }
}

static sn_solid skin_of(sn_arena *arena, const cells *grid) {
    sn_solid solid = {0};
    for (int i = 0; i < 6 * GRID * GRID * GRID; i++) {
        int side = i % 6, at[3] = {i / 6 % GRID + 1, i / 6 / GRID % GRID + 1, i / 6 / GRID / GRID + 1};
        sn_vec3 low = sn_v3(at[0] - 1, at[1] - 1, at[2] - 1);
        if (!grid->full[at[0]][at[1]][at[2]]) continue;
        at[side / 2] += 2 * (side % 2) - 1;
        if (!grid->full[at[0]][at[1]][at[2]]) add_side(arena, &solid, low, sn_v3(1, 1, 1), side);
    }
    return solid;
}

static sn_vec3 random_whole(uint64_t *seed, int low, int high) {
    sn_vec3 whole;
    for (int axis = 0; axis < 3; axis++)
        whole.at[axis] = floor(random_between(seed, low, high + 1));
    return whole;
}

static cells random_cells(uint64_t *seed) {
    cells grid = {0};
    for (int count = (int)random_between(seed, 20, 300); count > 0; count--)
        fill(&grid, random_whole(seed, 0, GRID - 1), sn_v3(1, 1, 1));
    return grid;
}

/* As a file would hold it after turning. */
static void turn_and_round(sn_solid *solid, sn_quat turn) {
    for (int i = 0; i < solid->points.count; i++) {
        volatile float stored[3];
        sn_vec3 turned = sn_q_rotate(turn, solid->points.items[i]);
        for (int axis = 0; axis < 3; axis++)
            stored[axis] = (float)turned.at[axis];
        solid->points.items[i] = sn_v3(stored[0], stored[1], stored[2]);
    }
    for (int i = 0; i < solid->triangles.count; i++)
        solid->triangles.items[i].normal = sn_v3_unit(sn_solid_area(solid, i));
}

static double area_of(const sn_solid *solid) {
    double area = 0;
    for (int i = 0; i < solid->triangles.count; i++)
        area += sn_v3_length(sn_solid_area(solid, i));
    return area;
}

/* A cap that folds over itself or covers a hole would still be closed, but some triangle of it would face inward. */
static void check_pieces(sn_arena *arena, const sn_solids *pieces, double volume, double slack) {
    double sum = 0;
    for (const sn_solid *piece = pieces->items; piece < pieces->items + pieces->count; piece++) {
        assert_int_equal(sn_solid_open_edges(arena, piece).count, 0);
        assert_true(sn_solid_volume(piece, NULL) > 0);
        sum += sn_solid_volume(piece, NULL);
        for (int i = 0; i < piece->triangles.count; i++)
            assert_near(fmin(0, sn_v3_dot(sn_solid_area(piece, i), piece->triangles.items[i].normal)), 0, slack);
    }
    assert_near(sum, volume, slack);
}

static sn_solids sliced(sn_arena *arena, const sn_solids *whole, sn_blade blade) {
    sn_solids pieces = {0};
    for (int i = 0; i < whole->count; i++)
        sn_slice(arena, &whole->items[i], &blade, TOLERANCE, &pieces);
    return pieces;
}

static sn_solids bodies_of(sn_arena *arena, sn_solid solid) {
    sn_solids bodies = {0};
    sn_solid_add_bodies(arena, &solid, &bodies);
    return bodies;
}

static sn_mend_report mended(sn_arena *arena, sn_solid *solid, bool repair, double thickness) {
    sn_mend_report report;
    sn_error err;
    assert_true(sn_mend(arena, solid, &(sn_mend_settings){TOLERANCE, repair, thickness}, &patient, &report, &err));
    return report;
}

static void a_u_cut_across_its_arms_is_three_pieces(void **state) {
    cells grid = {0};
    fill(&grid, sn_v3(0, 0, 0), sn_v3(3, 1, 1));
    fill(&grid, sn_v3(0, 0, 0), sn_v3(1, 3, 1));
    fill(&grid, sn_v3(2, 0, 0), sn_v3(1, 3, 1));
    sn_solids whole = bodies_of(*state, skin_of(*state, &grid));
    const double heights[] = {1, 1.5, 2}; /* along a face, between points, and through points */
    for (int i = 0; i < SN_COUNT(heights); i++) {
        sn_solids pieces = sliced(*state, &whole, (sn_blade){sn_v3(0, heights[i], 0), sn_v3(0, 1, 0)});
        require(pieces.count == 3, "%d pieces", pieces.count);
        check_pieces(*state, &pieces, 7, 1e-12);
        assert_near(sn_solid_volume(&pieces.items[2], NULL), 3 - heights[i], 1e-12);
        assert_near(area_of(&pieces.items[2]), 2 + 4 * (3 - heights[i]), 1e-12);
    }
    assert_int_equal(sliced(*state, &whole, (sn_blade){sn_v3(0, 3, 0), sn_v3(0, 1, 0)}).count, 1);
}

static void a_cavity_stays_with_its_piece_and_a_body_in_it_does_not(void **state) {
    sn_solid solid = {0};
    add_box(*state, &solid, sn_v3(1, 1, 1), sn_v3(3, 3, 3));
    for (int i = 0; i < 12; i++)
        solid.triangles.items[i] = sn_solid_reversed(solid.triangles.items[i]);
    add_box(*state, &solid, sn_v3(0, 0, 0), sn_v3(20, 5, 5));
    add_box(*state, &solid, sn_v3(2, 2, 2), sn_v3(1, 1, 1));
    assert_int_equal(mended(*state, &solid, true, 0).turned_faces, 0);
    sn_solids whole = bodies_of(*state, solid);
    sn_solids pieces = sliced(*state, &whole, (sn_blade){sn_v3(5, 0, 0), sn_v3(1, 0, 0)});
    require(pieces.count == 3, "%d pieces", pieces.count);
    assert_near(sn_solid_volume(&pieces.items[0], NULL), 125 - 27, 1e-9);
    check_pieces(*state, &pieces, 500 - 27 + 1, 1e-9);
}

static void a_cap_leaves_many_holes_open(void **state) {
    enum { ROW = 9 };
    sn_solid solid = {0};
    for (int i = 0; i < ROW * ROW; i++)
        add_box(*state, &solid, sn_v3(1 + 2 * (i % ROW), 1, 1 + 2 * floor((double)i / ROW)), sn_v3(1, 1, 1));
    for (int i = 0; i < solid.triangles.count; i++)
        solid.triangles.items[i] = sn_solid_reversed(solid.triangles.items[i]);
    add_box(*state, &solid, sn_v3(0, 0, 0), sn_v3(19, 3, 19));
    sn_solids whole = bodies_of(*state, solid);
    sn_solids pieces = sliced(*state, &whole, (sn_blade){sn_v3(0, 1.5, 0), sn_v3(0, 1, 0)});
    require(pieces.count == 2, "%d pieces", pieces.count);
    check_pieces(*state, &pieces, 19 * 19 * 3 - ROW * ROW, 1e-9);
    assert_near(area_of(&pieces.items[0]), 2 * 19 * 19 + 4 * 19 * 1.5 + ROW * ROW * 2, 1e-9);
}

static void cuts_through_points_edges_and_faces_leave_closed_pieces(void **state) {
    for (uint64_t round = 0, seed = 1; round < 2 * ROUNDS; round++) {
        sn_arena *arena = sn_arena_child(*state);
        cells grid = random_cells(&seed);
        sn_solid solid = skin_of(arena, &grid);
        sn_quat turn = round % 2 ? random_rotation(&seed) : sn_q_identity();
        turn_and_round(&solid, turn);
        sn_solids pieces = bodies_of(arena, solid);
        for (int cut = 0; cut < 4; cut++) {
            sn_vec3 normal = sn_q_rotate(turn, sn_v3_unit(random_whole(&seed, -1, 1)));
            sn_vec3 place = sn_q_rotate(turn, random_whole(&seed, 1, GRID - 1));
            if (!sn_v3_is_zero(normal)) pieces = sliced(arena, &pieces, (sn_blade){place, normal});
            check_pieces(arena, &pieces, grid.count, round % 2 ? 1e-4 : 1e-9);
        }
        sn_arena_free(arena);
    }
}

static int nearest_place(const sn_solid_points *places, sn_vec3 to) {
    int best = 0;
    for (int i = 1; i < places->count; i++)
        if (sn_v3_distance(places->items[i], to) < sn_v3_distance(places->items[best], to)) best = i;
    return best;
}

static void each_voronoi_piece_is_nearest_to_one_place(void **state) {
    for (uint64_t round = 0, seed = 2; round < ROUNDS; round++) {
        sn_arena *arena = sn_arena_child(*state);
        cells grid = random_cells(&seed);
        sn_solid solid = skin_of(arena, &grid), lattice = {0};
        for (int i = 0; i < 30; i++) /* walls between these run along the solid's faces and edges */
            point_at(arena, &lattice, sn_v3_add(random_whole(&seed, 0, GRID - 1), sn_v3(0.5, 0.5, 0.5)));
        sn_solid_points places = round % 2 ? lattice.points : sn_scatter(arena, &solid, 30, &(sn_impact){0}, &seed);
        for (int i = 0; i < places.count && round % 2 == 0; i++)
            assert_true(grid.full[(int)places.items[i].x + 1][(int)places.items[i].y + 1][(int)places.items[i].z + 1]);
        sn_solids pieces = {0};
        sn_error err;
        assert_true(sn_voronoi_pieces(arena, &solid, &places, &patient, &pieces, &err));
        check_pieces(arena, &pieces, grid.count, 1e-7);
        for (const sn_solid *piece = pieces.items; piece < pieces.items + pieces.count; piece++) {
            sn_vec3 centre;
            sn_solid_volume(piece, &centre);
            sn_vec3 own = places.items[nearest_place(&places, centre)];
            for (const sn_vec3 *at = piece->points.items; at < piece->points.items + piece->points.count; at++)
                assert_near(sn_v3_distance(*at, own), sn_v3_distance(*at, places.items[nearest_place(&places, *at)]),
                            1e-7);
        }
        assert_false(sn_voronoi_pieces(arena, &solid, &places, &(sn_cut_progress){stop}, &pieces, &err));
        sn_arena_free(arena);
    }
}

static void a_rough_cut_strays_within_its_bound_and_both_sides_fit(void **state) {
    sn_solid solid = {0};
    add_box(*state, &solid, sn_v3(0, 0, 0), sn_v3(4, 2, 4));
    sn_solids whole = bodies_of(*state, solid);
    sn_solids pieces = sliced(*state, &whole, (sn_blade){sn_v3(0, 1, 0), sn_v3(0, 1, 0), 0.1, 0.6});
    require(pieces.count == 2, "%d pieces", pieces.count);
    check_pieces(*state, &pieces, 32, 1e-9);
    double top = sn_points_bounds(&pieces.items[0].points).high.y;
    assert_true(top > 1.04 && top <= 1.1);
    for (int i = 0; i < pieces.items[0].triangles.count; i++)
        if (pieces.items[0].triangles.items[i].source == SN_ROUGH_FACE)
            assert_true(sn_v3_length(sn_solid_area(&pieces.items[0], i)) < 0.05);
    for (uint64_t round = 0, seed = 3; round < ROUNDS / 5; round++) {
        cells grid = random_cells(&seed);
        sn_solid rugged = skin_of(*state, &grid);
        sn_blade blade = {.roughness = 0.1, .swell = 0.8};
        sn_blade_aim(&blade, &rugged, &seed);
        whole = bodies_of(*state, rugged);
        pieces = sliced(*state, &whole, blade);
        check_pieces(*state, &pieces, grid.count, 1e-3);
    }
}

static void boxes_unite_into_the_cells_that_they_cover(void **state) {
    for (uint64_t round = 0, seed = 4; round < 4 * ROUNDS; round++) {
        sn_arena *arena = sn_arena_child(*state);
        cells grid = {0};
        sn_solid solid = {0};
        int sum = 0;
        for (uint64_t i = 0; i < 2 + round % 9; i++) {
            sn_vec3 low = random_whole(&seed, 0, 2), size = random_whole(&seed, 1, 3);
            add_box(arena, &solid, low, size);
            fill(&grid, low, size);
            sum += (int)(size.x * size.y * size.z);
        }
        if (round % 2) turn_and_round(&solid, random_rotation(&seed));
        sn_mend_report report = mended(arena, &solid, false, 0);
        assert_int_equal(report.flaws[SN_FLAW_OVERLAP].area > 0, sum > grid.count);
        sn_solid skin = skin_of(arena, &grid);
        assert_near(area_of(&solid), area_of(&skin), 1e-3);
        sn_solid_points places = sn_scatter(arena, &solid, 8, &(sn_impact){0}, &seed);
        sn_solids pieces = {0};
        sn_error err;
        assert_true(sn_voronoi_pieces(arena, &solid, &places, &patient, &pieces, &err));
        check_pieces(arena, &pieces, grid.count, 1e-3);
        sn_arena_free(arena);
    }
}

static bool is_inside(sn_axis_probe *probe, sn_vec3 place) {
    sn_axis_probe_cast(probe, place, sn_v3(1, 0, 0), 0);
    int depth = 0;
    for (int i = 0; i < probe->hits.count; i++)
        depth += probe->hits.items[i].facing;
    assert_in_range(depth, 0, 1);
    return depth;
}

/* Turned and moved by any amount, down to those that the tolerance can barely tell from none. */
static void the_union_of_askew_boxes_holds_what_any_of_them_held(void **state) {
    enum { BOXES = 5 };
    for (uint64_t round = 0, seed = 7; round < 2 * ROUNDS; round++) {
        sn_arena *arena = sn_arena_child(*state);
        sn_solid solid = {0};
        sn_quat turns[BOXES];
        sn_vec3 lows[BOXES];
        double amount = pow(10, -(double)(round % 8));
        for (int i = 0; i < BOXES; i++) {
            sn_solid box = {0};
            turns[i] = sn_q_axis_angle(sn_v3_unit(random_vector(&seed, 1)), amount);
            lows[i] = random_whole(&seed, 0, 2);
            lows[i] = sn_v3_add(lows[i], random_vector(&seed, amount));
            add_box(arena, &box, lows[i], sn_v3(2, 2, 2));
            turn_and_round(&box, turns[i]);
            for (int k = 0; k < box.triangles.count; k++) {
                sn_solid_triangle triangle = box.triangles.items[k];
                for (int corner = 0; corner < 3; corner++)
                    triangle.corners[corner] = point_at(arena, &solid, sn_solid_corner(&box, k, corner));
                SN_PUSH(arena, solid.triangles, triangle);
            }
        }
        mended(arena, &solid, false, 0);
        assert_int_equal(sn_solid_open_edges(arena, &solid).count, 0);
        sn_axis_probe probe = {arena, &solid, sn_box_tree_of_solid(arena, &solid)};
        for (int i = 0; i < 200; i++) {
            sn_vec3 place = sn_v3_add(random_vector(&seed, 2), sn_v3(2, 2, 2));
            bool held = false;
            for (int k = 0; k < BOXES; k++) {
                sn_vec3 own = sn_v3_sub(sn_q_rotate(sn_q_inverse(turns[k]), place), lows[k]);
                held |= fabs(own.x - 1) < 1 && fabs(own.y - 1) < 1 && fabs(own.z - 1) < 1;
            }
            assert_int_equal(is_inside(&probe, place), held);
        }
        sn_solids whole = bodies_of(arena, solid);
        sn_solids pieces = sliced(arena, &whole, (sn_blade){sn_v3(2, 2, 2), sn_v3_unit(random_vector(&seed, 1))});
        check_pieces(arena, &pieces, sn_solid_volume(&solid, NULL), 1e-3);
        sn_arena_free(arena);
    }
}

static void t_junctions_are_closed_unasked(void **state) {
    sn_solid solid = {0};
    for (int side = 0; side < 5; side++)
        add_side(*state, &solid, sn_v3(0, 0, 0), sn_v3(3, 3, 3), side);
    for (int i = 0; i < 9; i++)
        add_side(*state, &solid, sn_v3(i % 3, floor(i / 3.0), 0), sn_v3(1, 1, 3), 5);
    turn_and_round(&solid, sn_q_axis_angle(sn_v3_unit(sn_v3(1, 2, 3)), 1));
    assert_int_equal(mended(*state, &solid, false, 0).open.count, 0);
    sn_solids bodies = bodies_of(*state, solid);
    check_pieces(*state, &bodies, 27, 1e-4);
}

static void flipped_faces_are_turned_and_holes_closed(void **state) {
    for (uint64_t round = 0, seed = 5; round < ROUNDS; round++) {
        cells grid = {0};
        fill(&grid, sn_v3(0, 0, 0), sn_v3(4, 2, 3));
        sn_solid solid = skin_of(*state, &grid);
        for (int i = 0; i < solid.triangles.count; i++)
            if (random_between(&seed, 0, ROUNDS) < (double)round)
                solid.triangles.items[i] = sn_solid_reversed(solid.triangles.items[i]);
        for (int i = 0; i < 3; i++) {
            int lost = (int)random_between(&seed, 30 * i, 30 * i + 1);
            solid.triangles.items[lost] = solid.triangles.items[--solid.triangles.count];
        }
        assert_true(mended(*state, &solid, false, 0).open.count > 0);
        mended(*state, &solid, true, 0);
        sn_solids bodies = bodies_of(*state, solid);
        check_pieces(*state, &bodies, 24, 1e-9);
    }
}

static void sheets_grow_behind_their_faces(void **state) {
    sn_solid corner = {0}, two_sided = {0};
    add_side(*state, &corner, sn_v3(0, 0, 0), sn_v3(2, 2, 1), 0);
    add_side(*state, &corner, sn_v3(0, 0, 0), sn_v3(2, 2, 1), 2);
    assert_int_equal(mended(*state, &corner, false, 0.25).thickened_sheets, 1);
    assert_near(sn_solid_volume(&corner, NULL), 2 * 2 - 1.75 * 1.75, 1e-9);
    add_side(*state, &two_sided, sn_v3(0, 0, 0), sn_v3(0, 2, 3), 0);
    add_side(*state, &two_sided, sn_v3(0, 0, 0), sn_v3(0, 2, 3), 1);
    mended(*state, &two_sided, false, 0.5);
    assert_near(sn_solid_volume(&two_sided, NULL), 3, 1e-9);
}

static void any_outline_is_filled_up_to_its_own_edges(void **state) {
    for (uint64_t round = 0, seed = 6; round < 10 * ROUNDS; round++) {
        enum { POINTS = 12, LENGTH = 30 };
        sn_solid solid = {0};
        for (int i = 0; i < POINTS; i++)
            SN_PUSH(*state, solid.points, random_whole(&seed, 0, 3));
        sn_edge tangle[2 * LENGTH] = {{0}};
        for (int i = 0; i < LENGTH; i++)
            tangle[i].to = tangle[(i + 1) % LENGTH].from = (int)random_between(&seed, 0, POINTS);
        sn_fill_outline(sn_filler_new(*state, 1e-9), &(sn_outline){tangle, LENGTH, 0, sn_v3(0, 0, 1)}, *state, &solid);
        sn_edges rim = sn_solid_open_edges(*state, &solid);
        assert_true(rim.count <= LENGTH);
        for (int i = 0; i < rim.count; i++)
            tangle[LENGTH + i] = (sn_edge){rim.items[i].to, rim.items[i].from};
        assert_int_equal(sn_cancel_edges(tangle, LENGTH + rim.count), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(a_u_cut_across_its_arms_is_three_pieces),
                                       arena_test(a_cavity_stays_with_its_piece_and_a_body_in_it_does_not),
                                       arena_test(a_cap_leaves_many_holes_open),
                                       arena_test(cuts_through_points_edges_and_faces_leave_closed_pieces),
                                       arena_test(each_voronoi_piece_is_nearest_to_one_place),
                                       arena_test(a_rough_cut_strays_within_its_bound_and_both_sides_fit),
                                       arena_test(boxes_unite_into_the_cells_that_they_cover),
                                       arena_test(the_union_of_askew_boxes_holds_what_any_of_them_held),
                                       arena_test(t_junctions_are_closed_unasked),
                                       arena_test(flipped_faces_are_turned_and_holes_closed),
                                       arena_test(sheets_grow_behind_their_faces),
                                       arena_test(any_outline_is_filled_up_to_its_own_edges)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
