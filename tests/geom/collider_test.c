#include "geom/collider.h"

#include "geom/convex/hull.h"
#include "geom/convex/part.h"
#include "geom/convex/primitives.h"
#include "geom/nearest.h"
#include "support/check.h"

enum { SIDE = 4 };

typedef struct cells {
    bool is_full[SIDE][SIDE][SIDE];
} cells;

static const sn_collider_settings USUAL = {0.05, 64, 32};

static bool is_full(const cells *grid, sn_vec3 at) {
    for (int axis = 0; axis < 3; axis++)
        if (at.at[axis] < 0 || at.at[axis] >= SIDE) return false;
    return grid->is_full[(int)at.x][(int)at.y][(int)at.z];
}

/* Cubes of a metre. */
static sn_shell shell_of_cells(sn_arena *arena, const cells *grid) {
    enum { ROW = SIDE + 1, POINTS = ROW * ROW * ROW };
    static const int steps[] = {1, ROW, ROW * ROW};
    sn_vec3 *points = SN_ARRAY(arena, sn_vec3, POINTS);
    sn_int_list corners = {0};
    for (int i = 0; i < POINTS; i++) {
        int y = i / ROW % ROW, z = i / (ROW * ROW);
        points[i] = sn_v3(i % ROW, y, z);
        for (int axis = 0; axis < 3; axis++) {
            bool ahead = is_full(grid, points[i]), behind = is_full(grid, sn_v3_sub(points[i], sn_v3_axis(axis)));
            int u = steps[(axis + 1 + ahead) % 3], v = steps[(axis + 2 - ahead) % 3];
            const int quad[] = {i, i + u, i + u + v, i, i + u + v, i + v};
            for (int k = 0; k < 6 && ahead != behind; k++)
                SN_PUSH(arena, corners, quad[k]);
        }
    }
    return (sn_shell){POINTS, corners.count / 3, points, corners.items};
}

static sn_shell doorway(sn_arena *arena) {
    cells grid = {0};
    for (int i = 0; i < 3 * SIDE; i++)
        grid.is_full[i % SIDE][i / SIDE][0] = i % SIDE != 1 || i / SIDE == 2;
    return shell_of_cells(arena, &grid);
}

static sn_affine random_placement(uint64_t *seed) {
    sn_vec3 position = random_vector(seed, 50);
    return sn_affine_from_trs(&(sn_trs){position, random_rotation(seed), sn_v3(1, 1, 1)});
}

static double height_over(const sn_shell *hull, sn_vec3 point) {
    double highest = -HUGE_VAL;
    for (int i = 0; i < hull->triangle_count; i++)
        highest =
            fmax(highest, sn_v3_dot(sn_v3_unit(sn_twice_area(hull, i)), sn_v3_sub(point, sn_shell_corner(hull, i, 0))));
    return highest;
}

static bool holds(sn_colliders shapes, sn_vec3 point, double margin) {
    for (int i = 0; i < shapes.count; i++) {
        const sn_collider *shape = &shapes.items[i];
        if (height_over(&shape->shell, sn_q_unrotate(shape->rotation, sn_v3_sub(point, shape->position))) <= margin)
            return true;
    }
    return false;
}

static void hulls_hold_their_points_and_keep_to_a_limit(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        sn_vec3 points[80];
        int count = 1 + round % 80, dimensions = round % 4;
        sn_affine placement = random_placement(&seed);
        for (int i = 0; i < count; i++) {
            points[i] = random_vector(&seed, 2);
            for (int axis = 0; axis < 3; axis++)
                points[i].at[axis] = axis >= dimensions ? 0
                                     : round % 3        ? points[i].at[axis]
                                                        : floor(points[i].at[axis]);
            points[i] = sn_affine_point(&placement, points[i]);
        }
        sn_shell hull = sn_hull_of(*state, points, count, 0, 0.002);
        assert_true(sn_shell_volume(&hull, NULL) > 0 && sn_solid_of(*state, &hull).is_closed);
        for (int i = 0; i < count; i++)
            assert_true(height_over(&hull, points[i]) < 0.01);
        assert_in_range(sn_hull_of(*state, points, count, 4 + round % 7, 0.002).point_count, 4, 4 + round % 7);
    }
}

static void primitives_are_found_again_however_they_lie(void **state) {
    uint64_t seed = 2;
    for (int round = 0; round < 18; round++) {
        sn_collider given = {(sn_collider_kind)(round % 3)};
        given.size = sn_v3_add(sn_v3(0.5, 1.5, 0.3), random_vector(&seed, 0.2));
        given.size.y *= given.kind != SN_COLLIDER_SPHERE;
        sn_affine placement = random_placement(&seed);
        sn_shell own = sn_primitive_shell(*state, &given, 16), mesh = sn_shell_transformed(*state, &own, &placement);
        sn_colliders shapes = sn_colliders_for(*state, &mesh, &USUAL, NULL);
        assert_int_equal(shapes.count, 1);
        assert_int_equal(shapes.items[0].kind, given.kind);
        assert_v3_near(shapes.items[0].position, placement.origin, 0.005);
        assert_near(sn_primitive_volume(&shapes.items[0]) / sn_primitive_volume(&given), 1, 0.01);
    }
}

static void a_doorway_stays_open_unless_one_shape_is_the_limit(void **state) {
    sn_shell mesh = doorway(*state);
    double error;
    sn_colliders shapes = sn_colliders_for(*state, &mesh, &USUAL, &error);
    assert_int_equal(shapes.count, 3);
    assert_false(holds(shapes, sn_v3(1.5, 1, 0.5), 0.49));
    assert_near(error, 0, 1e-4);
    shapes = sn_colliders_for(*state, &mesh, &(sn_collider_settings){0.05, 1, 32}, &error);
    assert_int_equal(shapes.count, 1);
    assert_near(error, 0.5, 0.011); /* half the door's width */
    assert_near(sn_colliders_error(*state, &mesh, shapes, 0.01), 0.5, 0.011);
}

static void the_error_counts_what_stands_out_of_the_shapes(void **state) {
    sn_shell mesh = sn_primitive_shell(*state, &(sn_collider){SN_COLLIDER_BOX, .size = sn_v3(1, 1, 1)}, 4);
    sn_collider small = {SN_COLLIDER_BOX, .rotation = sn_q_identity(), .size = sn_v3(1, 0.7, 0.6)};
    assert_near(sn_colliders_error(*state, &mesh, (sn_colliders){&small, 1}, 0.01), 0.5, 0.011);
}

static void open_and_flat_meshes_get_shapes(void **state) {
    sn_shell box = sn_primitive_shell(*state, &(sn_collider){SN_COLLIDER_BOX, .size = sn_v3(1, 2, 3)}, 4);
    box.triangle_count = 10;
    sn_colliders shapes = sn_colliders_for(*state, &box, &USUAL, NULL);
    assert_int_equal(shapes.count, 1);
    assert_near(sn_primitive_volume(&shapes.items[0]), 48, 1e-6);

    sn_shell wall = doorway(*state);
    sn_int_list front = {0};
    for (int i = 0; i < 3 * wall.triangle_count; i++)
        if (sn_twice_area(&wall, i / 3).z > 0) SN_PUSH(*state, front, wall.corners[i]);
    wall.corners = front.items, wall.triangle_count = front.count / 3;
    shapes = sn_colliders_for(*state, &wall, &USUAL, NULL);
    assert_in_range(shapes.count, 3, 4);
    assert_true(holds(shapes, sn_v3(1.5, 2.5, 1), 0) && holds(shapes, sn_v3(0.1, 0.1, 1), 0));
    assert_false(holds(shapes, sn_v3(1.5, 1, 1), 0.4) || holds(shapes, sn_v3(0.5, 1, 1.01), 0));

    sn_shell dot = {1, 1, (sn_vec3[]){sn_v3(1, 2, 3)}, (int[]){0, 0, 0}};
    assert_true(holds(sn_colliders_for(*state, &dot, &USUAL, NULL), sn_v3(1, 2, 3), 0));
}

static void random_blocks_are_covered_and_their_air_is_left_free(void **state) {
    uint64_t seed = 3;
    for (int round = 0; round < 8; round++) {
        cells grid = {0};
        for (int i = 0; i < 2 * SIDE * SIDE; i++)
            grid.is_full[i % SIDE][i / SIDE % SIDE][i / (SIDE * SIDE)] = random_bits(&seed) % 3 > 0;
        sn_affine placement = random_placement(&seed);
        sn_shell own = shell_of_cells(*state, &grid), mesh = sn_shell_transformed(*state, &own, &placement);
        sn_colliders shapes = sn_colliders_for(*state, &mesh, &(sn_collider_settings){0.1, 64, 32}, NULL);
        for (int i = 0; i < 2 * SIDE * SIDE; i++) {
            int y = i / SIDE % SIDE, z = i / (SIDE * SIDE);
            sn_vec3 at = sn_v3_add(sn_v3(i % SIDE + 0.5, y + 0.5, z + 0.5), random_vector(&seed, 0.35));
            assert_int_equal(holds(shapes, sn_affine_point(&placement, at), 0.01), is_full(&grid, at));
        }
        int most = 1 + round % 5;
        shapes = sn_colliders_for(*state, &mesh, &(sn_collider_settings){0.1, most, 10, true}, NULL);
        assert_in_range(shapes.count, 1, most);
        for (int i = 0; i < shapes.count; i++)
            assert_in_range(shapes.items[i].shell.point_count, 4, 10);
    }
}

static void the_nearest_point_agrees_with_the_other_tree(void **state) {
    enum { COUNT = 300 };
    uint64_t seed = 4;
    sn_vec3 points[COUNT];
    int corners[COUNT];
    for (int i = 0; i < COUNT; i++)
        points[i] = random_vector(&seed, 3), corners[i] = i;
    sn_solid solid = sn_solid_of(*state, &(sn_shell){COUNT, COUNT / 3, points, corners});
    const sn_triangle_tree *tree = sn_triangle_tree_new(*state, points, COUNT / 3);
    for (int round = 0; round < 200; round++) {
        sn_vec3 point = random_vector(&seed, 6);
        assert_near(sn_solid_nearest(&solid, point, 0).distance, sn_triangle_tree_nearest(tree, point).distance, 1e-9);
    }
}

static bool count_down(void *left, double done) {
    assert_true(done >= 0 && done <= 1);
    return --*(int *)left > 0;
}

static void cancelling_leaves_no_shapes(void **state) {
    sn_shell mesh = doorway(*state);
    for (int calls = 1; calls <= 3; calls++) {
        int left = calls;
        assert_int_equal(
            sn_colliders_for(*state, &mesh, &(sn_collider_settings){0.05, 8, 32, false, count_down, &left}, NULL).count,
            0);
        assert_int_equal(left, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(hulls_hold_their_points_and_keep_to_a_limit),
        arena_test(primitives_are_found_again_however_they_lie),
        arena_test(a_doorway_stays_open_unless_one_shape_is_the_limit),
        arena_test(the_error_counts_what_stands_out_of_the_shapes),
        arena_test(open_and_flat_meshes_get_shapes),
        arena_test(random_blocks_are_covered_and_their_air_is_left_free),
        arena_test(the_nearest_point_agrees_with_the_other_tree),
        arena_test(cancelling_leaves_no_shapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
