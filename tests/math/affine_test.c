#include "math/affine.h"

#include "support/check.h"
#include "support/scenes.h"

static void scales_then_turns_then_moves(void **state) {
    (void)state;
    sn_affine matrix =
        sn_affine_from_trs(&(sn_trs){sn_v3(10, 0, 0), sn_q_axis_angle(sn_v3(0, 0, 1), SN_PI / 2), sn_v3(2, 3, 4)});
    assert_v3_near(sn_affine_point(&matrix, sn_v3(1, 1, 1)), sn_v3(7, 2, 4), 1e-14);
    assert_near(sn_affine_determinant(&matrix), 24, 1e-13);
    double numbers[16];
    sn_affine_to_columns(&matrix, numbers);
    const double expected[16] = {0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 10, 0, 0, 1};
    for (int index = 0; index < 16; index++)
        assert_near(numbers[index], expected[index], 1e-14);
    assert_near(affine_distance(sn_affine_from_columns(expected), matrix), 0, 1e-14);
}

static void an_inverse_undoes_any_matrix(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        sn_affine matrix = {.origin = random_vector(&seed, 1)};
        for (int axis = 0; axis < 3; axis++)
            matrix.axes[axis] = random_vector(&seed, 1);
        sn_affine inverse = sn_affine_inverse(&matrix);
        assert_near(affine_distance(sn_affine_mul(&inverse, &matrix), sn_affine_identity()), 0, 1e-9);
    }
}

static void a_flat_matrix_is_inverted_where_it_has_length(void **state) {
    (void)state;
    sn_affine flat = {.axes = {sn_v3(0, 2, 0), sn_v3(0, 0, 0), sn_v3(4, 0, 0)}, .origin = sn_v3(1, 1, 1)};
    sn_affine inverse = sn_affine_inverse(&flat);
    assert_v3_near(sn_affine_point(&inverse, sn_affine_point(&flat, sn_v3(5, 6, 7))), sn_v3(5, 0, 7), 1e-14);
    assert_near(affine_distance(sn_affine_inverse(&(sn_affine){0}), (sn_affine){0}), 0, 0);
}

static void splitting_loses_nothing_but_shear(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < 800; round++) {
        sn_trs parts = {.position = random_vector(&seed, 9)};
        parts.rotation = random_rotation(&seed);
        parts.scale = sn_v3_mul(random_vector(&seed, 3), sn_v3(!(round & 1), !(round & 2), !(round & 4)));
        sn_affine matrix = sn_affine_from_trs(&parts);
        sn_trs found = sn_affine_to_trs(&matrix);
        assert_near(affine_distance(sn_affine_from_trs(&found), matrix), 0, 1e-12);
        assert_near(sn_q_dot(found.rotation, found.rotation), 1, 1e-14);
        assert_true(found.scale.x * found.scale.y >= 0 && found.scale.y * found.scale.z >= 0);
        assert_near(sn_affine_shear(&matrix), 0, 1e-14);
    }
    assert_near(sn_affine_shear(&(sn_affine){.axes = {sn_v3(2, 0, 0), sn_v3(3, 4, 0), sn_v3(0, 0, 1)}}), 0.6, 1e-15);
}

static void normals_stay_at_right_angles_to_their_surface(void **state) {
    (void)state;
    sn_affine mirrored = {.axes = {sn_v3(-4, 0, 0), sn_v3(0, 3, 0), sn_v3(0, 0, 1)}};
    assert_v3_near(sn_affine_normal(&mirrored, sn_v3(1, 1, 0)), sn_v3(-0.6, 0.8, 0), 1e-15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scales_then_turns_then_moves),
        cmocka_unit_test(an_inverse_undoes_any_matrix),
        cmocka_unit_test(a_flat_matrix_is_inverted_where_it_has_length),
        cmocka_unit_test(splitting_loses_nothing_but_shear),
        cmocka_unit_test(normals_stay_at_right_angles_to_their_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
