/* tests/python covers what these calls work out. Here they run under the sanitizers, as a C program makes them. */
#include "sinew/scene.h"

#include "base/list.h"
#include "base/text.h"
#include "support/check.h"
#include "support/text_files.h"

#include <math.h>
#include <string.h>

enum { SHOULDER, HAND };

/* A hand 2 m along X from a shoulder that turns a quarter about Z in one second. */
static sinew_scene *swinging_arm(sinew_session *session) {
    static const double times[] = {0, 1}, angles[] = {0, 90}, places[] = {0, 0, 0, 2, 0, 0};
    sinew_scene *scene = NULL;
    sinew_poses rest = {sizeof rest};
    assert_int_equal(sinew_scene_new(session, 10, &scene), SINEW_OK);
    assert_int_equal(sinew_scene_set(session, scene, "{\"node\": null, \"name\": \"shoulder\"}"), SINEW_OK);
    assert_int_equal(
        sinew_scene_set(session, scene,
                        "{\"node\": null, \"name\": \"hand\", \"parent\": 0, \"properties\": {\"grip\": 0.5}}"),
        SINEW_OK);
    assert_int_equal(sinew_scene_set(session, scene,
                                     "{\"take\": null, \"name\": \"swing\", \"stop\": 1, \"events\": [{\"name\": "
                                     "\"Hit\", \"time\": 0.5, \"joint\": 1}]}"),
                     SINEW_OK);
    assert_int_equal(sinew_poses_read(session, scene, SINEW_REST, NULL, 0, &rest), SINEW_OK);
    rest.positions = places;
    assert_int_equal(sinew_poses_write(session, scene, SINEW_REST, 0, &rest, NULL, 0), SINEW_OK);
    sinew_curve turn = {sizeof turn, 2, times, angles};
    assert_int_equal(sinew_curve_write(session, scene, 0, 0, SHOULDER, "rotate.z", &turn), SINEW_OK);
    return scene;
}

static void check_hand(sinew_session *session, sinew_scene *scene, double time, double x, double y) {
    sinew_poses poses = {sizeof poses};
    assert_int_equal(sinew_poses_read(session, scene, 0, &time, 1, &poses), SINEW_OK);
    const double *hand = poses.positions + (size_t)HAND * 3;
    assert_near(hand[0], x, 1e-6);
    assert_near(hand[1], y, 1e-6);
}

static void a_scene_outlives_its_session_and_its_jobs(void **state) {
    const temporary_folder *files = *state;
    sinew_session *session = sinew_session_new();
    sinew_scene *scene = swinging_arm(session), *reopened = NULL;
    assert_int_equal(
        sinew_scene_run(session, scene, "{\"steps\": [{\"op\": \"namespace\", \"add\": \"hero\"}]}", NULL, NULL),
        SINEW_OK);
    assert_int_equal(sinew_scene_run(session, scene, "{\"steps\": [{\"op\": \"shift\", \"by\": 10}]}", NULL, NULL),
                     SINEW_OK);
    sinew_session_free(session);
    session = sinew_session_new();
    check_hand(session, scene, 1.5, sqrt(2), sqrt(2));

    const char *job = sn_text_format(files->arena, "{\"steps\": [], \"output\": \"%s/arm.fbx\"}", files->path),
               *answer = NULL;
    assert_int_equal(sinew_scene_run(session, scene, job, NULL, NULL), SINEW_OK);
    sinew_scene_free(scene);
    job = sn_text_format(files->arena, "{\"steps\": [], \"input\": \"%s/arm.fbx\"}", files->path);
    assert_int_equal(sinew_scene_open(session, job, NULL, NULL, &reopened), SINEW_OK);
    check_hand(session, reopened, 2, 0, 2);
    assert_int_equal(sinew_scene_get(session, reopened, "{\"take\": \"swing\"}", &answer), SINEW_OK);
    assert_contains(answer, "\"time\": 1.5, \"joint\": \"hero:hand\"");
    assert_int_equal(sinew_scene_get(session, reopened, "{\"take\": 0, \"layer\": 0}", &answer), SINEW_OK);
    assert_contains(answer, "\"rotate.z\"");
    assert_int_equal(sinew_scene_get(session, reopened, "{\"node\": \"hand\"}", &answer), SINEW_OK);
    assert_contains(answer, "\"grip\": 0.5");
    assert_int_equal(sinew_scene_get(session, reopened, "{\"take\": 0, \"key\": \"stop\"}", &answer), SINEW_OK);
    assert_contains(answer, "\"stop\": 2");
    assert_null(strstr(answer, "start"));
    sinew_scene_free(reopened);
    sinew_session_free(session);
}

static void what_a_call_returns_may_go_into_the_next(void **state) {
    (void)state;
    sinew_session *session = sinew_session_new();
    sinew_scene *scene = swinging_arm(session);
    sinew_curve curve = {sizeof curve};
    assert_int_equal(sinew_curve_read(session, scene, 0, 0, SHOULDER, "rotate.z", &curve), SINEW_OK);
    assert_int_equal(sinew_curve_write(session, scene, 0, 0, HAND, "grip", &curve), SINEW_OK);
    double time = 0.5, grip = 0;
    assert_int_equal(sinew_curve_sample(session, scene, 0, HAND, "grip", &time, 1, &grip), SINEW_OK);
    assert_near(grip, 45, 1e-9);

    sinew_poses poses = {sizeof poses};
    assert_int_equal(sinew_poses_read(session, scene, 0, NULL, 0, &poses), SINEW_OK);
    assert_int_equal(poses.frame_count, 11);
    double raised[11][2][3] = {0};
    for (int frame = 0; frame < 11; frame++)
        raised[frame][SHOULDER][1] = 5;
    poses.positions = &raised[0][0][0];
    assert_int_equal(sinew_poses_write(session, scene, 0, 0, &poses, &(int){SHOULDER}, 1), SINEW_OK);
    check_hand(session, scene, 1, 0, 7);
    sinew_scene_free(scene);
    sinew_session_free(session);
}

static void wrong_calls_are_refused_and_change_nothing(void **state) {
    (void)state;
    static const char *const texts[] = {NULL,
                                        "[]",
                                        "{\"nod\": 0}",
                                        "{\"node\": -1}",
                                        "{\"node\": 1e99}",
                                        "{\"node\": 0.5}",
                                        "{\"take\": []}",
                                        "{\"node\": 0, \"take\": 0}",
                                        "{\"take\": 0, \"layer\": 1}",
                                        "{\"layer\": 0}",
                                        "{\"node\": 0, \"key\": \"start\"}",
                                        "{\"key\": 1}",
                                        "{\"node\": 0, \"parent\": 1}",
                                        "{\"node\": 0, \"name\": \"x\", \"hidden\": 1}",
                                        "{\"take\": 0, \"start\": 0.5, \"events\": [3]}"};
    sinew_session *session = sinew_session_new();
    sinew_scene *scene = swinging_arm(session), *none = scene;
    const char *answer = NULL;
    for (int i = 0; i < SN_COUNT(texts); i++) {
        assert_int_equal(sinew_scene_get(session, scene, texts[i], &answer), SINEW_BAD_JOB);
        assert_int_equal(sinew_scene_set(session, scene, texts[i]), SINEW_BAD_JOB);
    }
    assert_int_equal(sinew_poses_read(session, scene, 0, NULL, 0, &(sinew_poses){0}), SINEW_BAD_JOB);
    assert_contains(sinew_error(session), "sizeof(sinew_poses)");
    assert_int_equal(sinew_poses_write(session, scene, 0, 0, &(sinew_poses){sizeof(sinew_poses), 1, 2}, NULL, 0),
                     SINEW_BAD_JOB);
    assert_int_equal(sinew_curve_write(session, scene, 0, 0, 0, "scale.x", &(sinew_curve){sizeof(sinew_curve), -1}),
                     SINEW_OVER_LIMIT);
    assert_int_equal(sinew_curve_read(session, scene, SINEW_REST, 0, 0, NULL, &(sinew_curve){sizeof(sinew_curve)}),
                     SINEW_BAD_JOB);
    assert_int_equal(sinew_mesh_read(session, scene, 0, 0, HAND, &(sinew_mesh){sizeof(sinew_mesh)}), SINEW_BAD_JOB);
    assert_int_equal(sinew_scene_run(session, scene, "{\"input\": \"a\", \"steps\": []}", NULL, NULL), SINEW_BAD_JOB);
    assert_int_equal(sinew_scene_open(session, "{\"input\": \"absent\", \"steps\": []}", NULL, NULL, &none),
                     SINEW_FILE_ERROR);
    assert_null(none);
    assert_int_equal(sinew_scene_get(session, scene, "{\"node\": \"shoulder\"}", &answer), SINEW_OK);
    assert_int_equal(sinew_scene_get(session, scene, "{\"take\": 0}", &answer), SINEW_OK);
    assert_contains(answer, "\"start\": 0,");
    assert_int_equal(sinew_tools(session, NULL, &answer), SINEW_OK);
    assert_contains(answer, "\"takes-to-game\"");
    sinew_scene_free(scene);
    sinew_session_free(session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_scene_outlives_its_session_and_its_jobs),
        cmocka_unit_test(what_a_call_returns_may_go_into_the_next),
        cmocka_unit_test(wrong_calls_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
