/* The live interface as a front end drives it, over a free port on loopback. */
#include "engine/live.h"

#include "base/osc.h"
#include "base/udp.h"
#include "support/check.h"

typedef struct stage {
    sn_arena *arena;
    sn_live *live;
    sn_udp *sender;
} stage;

static stage open_stage(sn_arena *arena) {
    sn_error err;
    stage s = {arena, sn_live_open(arena, &(sn_live_settings){"127.0.0.1", 0}, NULL, &err)};
    assert_ok(s.live, err);
    s.sender = sn_udp_aim(arena, "127.0.0.1", sn_live_status_of(s.live).port, &err);
    assert_ok(s.sender, err);
    return s;
}

static void send_bone(const stage *s, const char *bone, double height, double seconds) {
    sn_buffer bundle = {.arena = s->arena};
    sn_osc_bundle_add(&bundle, &(sn_osc_message){SN_VMC_TIME, NULL, 1, {seconds}}, false);
    sn_osc_bundle_add(&bundle, &(sn_osc_message){SN_VMC_BONE_PLACE, bone, 7, {0, height, 0, 0, 0, 0, 1}}, false);
    sn_error err;
    assert_ok(sn_udp_send(s->sender, sn_buffer_bytes(&bundle), &err) && sn_live_poll(s->live, 60, &err), err);
}

static double height_of(const stage *s, const char *name) {
    sn_moment now;
    sn_error err;
    assert_ok(sn_live_pose(s->live, &now, &err), err);
    int node = sn_scene_find_node(s->arena, now.scene, name, &err);
    assert_ok(node != SN_NONE, err);
    return now.world[node].origin.y;
}

static void follows_the_stream_and_records_from_a_restart(void **state) {
    stage s = open_stage(*state);
    sn_recording_settings settings = {"Take", 10, 100};
    sn_error err;
    assert_false(sn_live_recording(s.live, *state, &settings, &err));
    send_bone(&s, "Hips", 1, 0);
    assert_near(height_of(&s, "Hips"), 1, 0);
    assert_string_equal(sn_live_freeze(s.live, (sn_pose_look){.opacity = 1}, &err), "Pose_1");
    send_bone(&s, "Hips", 2, 0.1);
    send_bone(&s, "LeftEye", 0, 0.2);
    assert_true(height_of(&s, "LeftEye") > 2 && height_of(&s, "Pose_1") == 0);

    sn_live_restart(s.live);
    assert_false(sn_live_status_of(s.live).has_pose);
    send_bone(&s, "Hips", 3, 7);
    send_bone(&s, "Hips", 4, 7.5);
    const sn_document *take = sn_live_recording(s.live, *state, &settings, &err);
    assert_ok(take, err);
    const sn_curve *heights = take->scene->takes.items[0].layers.items[0].tracks.items[0].curves[1];
    assert_int_equal(heights->key_count, 6);
    for (int key = 0; key < heights->key_count; key++)
        assert_near(heights->values[key], 3 + 0.2 * key, 1e-6);
    assert_true(sn_is_pose_instance(SN_LAST(take->scene->nodes)));
}

static void gives_its_port_back(void **state) {
    sn_arena *own = sn_arena_child(*state);
    int port = sn_live_status_of(open_stage(own).live).port;
    sn_error err;
    assert_null(sn_udp_listen(*state, "127.0.0.1", port, &err));
    sn_arena_free(own);
    assert_ok(sn_udp_listen(*state, "127.0.0.1", port, &err), err);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(follows_the_stream_and_records_from_a_restart),
        arena_test(gives_its_port_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
