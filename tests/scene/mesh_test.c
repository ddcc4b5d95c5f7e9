#include "scene/mesh.h"

#include "scene/skinning.h"
#include "support/check.h"
#include "support/scenes.h"

static sn_vec3 area_vector(const float *points, const int corners[3]) {
    sn_vec3 first = sn_v3_load(points + 3 * corners[0]);
    return sn_v3_scale(sn_v3_cross(sn_v3_sub(sn_v3_load(points + 3 * corners[1]), first),
                                   sn_v3_sub(sn_v3_load(points + 3 * corners[2]), first)),
                       0.5);
}

/* Cuts a flat outline, turned into some plane and begun at each corner in turn. No triangle may face backwards. */
static void check_outline(sn_arena *arena, const double (*outline)[2], int count, double area) {
    uint64_t seed = 1;
    float *points = SN_ARRAY(arena, float, 3 * count);
    int *corners = SN_ARRAY(arena, int, count);
    sn_mesh mesh = {.point_count = count,
                    .corner_count = count,
                    .face_count = 1,
                    .points = points,
                    .corner_points = corners,
                    .face_starts = (int[]){0, count}};
    for (int round = 0; round < 2 * count; round++) {
        sn_quat turn = round < count ? sn_q_identity() : random_rotation(&seed);
        for (int corner = 0; corner < count; corner++) {
            const double *place = outline[(corner + round) % count];
            sn_v3_store(points + 3 * corner, sn_q_rotate(turn, sn_v3(place[0], place[1], 0)));
            corners[corner] = corner;
        }
        sn_triangle *triangles;
        assert_int_equal(sn_mesh_triangulate(arena, &mesh, &triangles), count - 2);
        double covered = 0;
        for (int index = 0; index < count - 2; index++)
            covered += sn_v3_length(area_vector(points, triangles[index].corners));
        assert_near(covered, area, 1e-4);
    }
}

static void concave_polygons_are_covered_exactly(void **state) {
    static const double dart[][2] = {{0, 0}, {2, 1}, {4, 0}, {2, 3}};
    static const double comb[][2] = {{0, 0}, {2, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1},
                                     {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}, {0, 3}};
    static const double frame[][2] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    check_outline(*state, dart, SN_COUNT(dart), 4);
    check_outline(*state, comb, SN_COUNT(comb), 11);
    check_outline(*state, frame, SN_COUNT(frame), 8);
}

static void degenerate_faces_do_no_harm(void **state) {
    sn_mesh *mesh = triangle_mesh(*state);
    mesh->corner_points = (int[]){0, 1, 0, 1, 0, 1, 0, 0, 1, 2};
    mesh->face_starts = (int[]){0, 0, 2, 7, 10};
    mesh->corner_count = 10;
    mesh->face_count = 4;
    sn_triangle *triangles;
    assert_int_equal(sn_mesh_triangulate(*state, mesh, &triangles), 4);
    assert_true(triangles[2].face == 2 && triangles[3].face == 3 && triangles[3].corners[0] == 7);
}

static void a_reflection_keeps_the_outside_out(void **state) {
    sn_affine mirror = {.axes = {sn_v3(1, 0, 0), sn_v3(0, 1, 0), sn_v3(0, 0, -2)}};
    const sn_mesh *mesh = sn_mesh_transformed(*state, triangle_mesh(*state), &mirror);
    assert_v3_near(sn_v3_unit(area_vector(mesh->points, mesh->corner_points)), sn_v3(0, 0, -1), 0);
    assert_v3_near(sn_v3_load(mesh->morphs[0].shapes[0].offsets), sn_v3(0, 0, -2), 0);
    for (int corner = 0; corner < 3; corner++) {
        int point = mesh->corner_points[corner];
        assert_v3_near(sn_v3_load(mesh->normals + 3 * corner), sn_v3(0, 0, -1), 0);
        assert_true(mesh->uv_sets[0].uvs[2 * corner + 1] == mesh->points[3 * point + 1]);
        assert_true(mesh->colors[4 * corner + point] == 1);
    }
}

static void points_follow_their_joints_or_else_their_node(void **state) {
    sn_scene *scene = sn_scene_new(*state);
    for (int node = 0; node < 3; node++)
        sn_scene_add_node(scene, "node", SN_NONE, SN_NODE_PLAIN);
    add_skinned_triangle(scene, 2, 0, 1);
    scene->nodes.items[0].transform.rotation = sn_v3(0, 90, 0);
    scene->nodes.items[1].transform.translation = sn_v3(8, 0, 0);
    scene->nodes.items[2].transform.translation = sn_v3(0, 5, 0);
    scene->nodes.items[2].geometric.position = sn_v3(0, 0, 2);
    float points[9], normals[9];
    sn_node_deform(*state, scene, 2, world_at(*state, scene, 0), (double[]){0.5}, points, normals);
    assert_v3_near(sn_v3_load(points), sn_v3(0.5, 0, -1), 1e-6);
    assert_v3_near(sn_v3_load(points + 3), sn_v3(6, 1, 0), 1e-6);
    assert_v3_near(sn_v3_load(points + 6), sn_v3(0, 5, 2), 1e-6);
    assert_v3_near(sn_v3_load(normals), sn_v3(1, 0, 0), 1e-6);
    assert_v3_near(sn_v3_load(normals + 6), sn_v3(0, 0, 1), 1e-6);
}

static void morphs_pass_through_their_in_betweens(void **state) {
    const int point = 0;
    const sn_morph_shape shapes[] = {{-1, 1, &point, (float[]){0, 0, 4}},
                                     {0.5, 1, &point, (float[]){0, 0, 10}},
                                     {1, 1, &point, (float[]){0, 0, 12}}};
    sn_mesh *mesh = triangle_mesh(*state);
    mesh->morphs = &(sn_morph){"bulge", SN_COUNT(shapes), shapes};
    sn_scene *scene = sn_scene_new(*state);
    sn_scene_add_node(scene, "node", SN_NONE, SN_NODE_PLAIN);
    scene->nodes.items[0].mesh = mesh;
    const double cases[][2] = {{-2, 8}, {-0.5, 2}, {0, 0}, {0.25, 5}, {0.5, 10}, {0.75, 11}, {1.5, 14}};
    for (int row = 0; row < SN_COUNT(cases); row++) {
        float points[9];
        sn_node_deform(*state, scene, 0, world_at(*state, scene, 0), cases[row], points, NULL);
        assert_near(points[2], cases[row][1], 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(concave_polygons_are_covered_exactly),  arena_test(degenerate_faces_do_no_harm),
        arena_test(a_reflection_keeps_the_outside_out),    arena_test(points_follow_their_joints_or_else_their_node),
        arena_test(morphs_pass_through_their_in_betweens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
