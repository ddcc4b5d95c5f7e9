#include "character/character.h"
#include "samples/samples.h"
#include "scene/sampler.h"
#include "scene/skinning.h"
#include "support/check.h"

static const sn_node *body_of(const sn_scene *scene) {
    const sn_node *body = SN_LAST(scene->nodes);
    require(body->mesh && body->skin, "the last node has no skinned mesh");
    return body;
}

static void the_rest_pose_is_the_bind_pose_and_stands_on_the_floor(void **state) {
    const sn_scene *scene = sample_mannequin(*state);
    const sn_mesh *mesh = body_of(scene)->mesh;
    float *points = SN_ARRAY(*state, float, 3 * mesh->point_count);
    sn_node_deform(*state, scene, scene->nodes.count - 1, sn_scene_rest_world(*state, scene), NULL, points, NULL);
    double lowest = INFINITY, highest = 0, sideways = 0;
    for (int i = 0; i < mesh->point_count; i++) {
        assert_v3_near(sn_v3_load(&points[3 * i]), sn_v3_load(&mesh->points[3 * i]), 1e-3);
        lowest = fmin(lowest, points[3 * i + 1]);
        highest = fmax(highest, points[3 * i + 1]);
        sideways += points[3 * i];
    }
    assert_near(lowest, 0, 0.1);
    assert_near(highest, 182, 0.1);
    assert_near(sideways / mesh->point_count, 0, 1e-3);
}

static void every_point_has_weights_that_sum_to_one(void **state) {
    const sn_node *body = body_of(sample_mannequin(*state));
    const sn_mesh *mesh = body->mesh;
    for (int point = 0; point < mesh->point_count; point++) {
        double sum = 0;
        for (int i = mesh->influence_starts[point]; i < mesh->influence_starts[point + 1]; i++) {
            assert_in_range(mesh->influences[i].joint, 1, body->skin->joint_count - 1); /* nothing rides on the root */
            sum += mesh->influences[i].weight;
        }
        assert_near(sum, 1, 1e-6);
    }
}

/* The volume under a closed surface is the same from any origin, and is positive only if the faces look outwards. */
static void the_surface_is_closed_and_faces_outwards(void **state) {
    const sn_mesh *mesh = body_of(sample_mannequin(*state))->mesh;
    sn_triangle *triangles;
    int count = sn_mesh_triangulate(*state, mesh, &triangles);
    sn_vec3 total_area = sn_v3(0, 0, 0);
    double litres = 0;
    for (int i = 0; i < count; i++) {
        sn_vec3 at[3];
        for (int k = 0; k < 3; k++)
            at[k] = sn_v3_load(&mesh->points[3 * mesh->corner_points[triangles[i].corners[k]]]);
        sn_vec3 area = sn_v3_scale(sn_v3_cross(sn_v3_sub(at[1], at[0]), sn_v3_sub(at[2], at[0])), 0.5);
        assert_true(sn_v3_dot(area, sn_v3_load(&mesh->normals[3 * triangles[i].corners[0]])) > 0);
        total_area = sn_v3_add(total_area, area);
        litres += sn_v3_dot(area, at[0]) / 3 / 1000;
    }
    assert_near(sn_v3_length(total_area), 0, 1e-6);
    assert_near(litres, 85, 15); /* a grown man, with the overlaps counted twice */
}

static void it_is_a_whole_humanoid_in_an_a_pose(void **state) {
    const sn_scene *scene = sample_mannequin(*state);
    sn_character character;
    sn_error err;
    assert_ok(sn_characterize(*state, scene, NULL, NULL, &character, &err), err);
    assert_int_equal(character.joints.spine.count, 3);
    const sn_affine *world = sn_scene_rest_world(*state, scene);
    for (int side = SN_LEFT; side <= SN_RIGHT; side++) {
        const sn_limb *arm = &character.joints.arms[side];
        assert_string_equal(scene->nodes.items[arm->end].name, side == SN_LEFT ? "hand_l" : "hand_r");
        assert_int_equal(arm->upper_twists.count + arm->lower_twists.count, 2);
        for (int finger = 0; finger < SN_FINGER_COUNT; finger++)
            assert_int_equal(arm->fingers[finger].count, 3);
        sn_vec3 bone = sn_v3_direction(world[arm->upper].origin, world[arm->middle].origin);
        assert_near(asin(-bone.y) / SN_RADIANS, 48, 0.5);
        assert_near(sn_v3_dot(bone, world[arm->upper].axes[0]), side == SN_LEFT ? 1 : -1, 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(the_rest_pose_is_the_bind_pose_and_stands_on_the_floor),
        arena_test(every_point_has_weights_that_sum_to_one),
        arena_test(the_surface_is_closed_and_faces_outwards),
        arena_test(it_is_a_whole_humanoid_in_an_a_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
