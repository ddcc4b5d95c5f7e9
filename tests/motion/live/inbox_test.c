/* What depends on when packets arrive, which here is made up. tests/cli/live_test.py has the rest. */
#include "motion/live/performer.h"

#include "base/osc.h"
#include "motion/live/sender.h"
#include "scene/sampler.h"
#include "support/check.h"
#include "support/humanoid.h"
#include "support/scenes.h"

static void add(sn_buffer *bundle, sn_osc_message message) {
    sn_osc_bundle_add(bundle, &message, false);
}

/* The hips at that height, and the time unless it is NAN. */
static void receive(sn_vmc_inbox *inbox, double height, double sent, double arrival) {
    sn_buffer bundle = {.arena = inbox->arena};
    add(&bundle, (sn_osc_message){SN_VMC_BONE_PLACE, "Hips", 7, {0, height, 0, 0, 0, 0, 1}});
    add(&bundle, (sn_osc_message){SN_VMC_BONE_PLACE, "RightFoot", 7, {0, 0, 0, 0, 0, 0, 1}});
    if (!isnan(sent)) add(&bundle, (sn_osc_message){SN_VMC_TIME, NULL, 1, {sent}});
    sn_vmc_inbox_add(inbox, sn_buffer_bytes(&bundle), arrival);
}

static sn_performer recorded(sn_vmc_inbox *inbox) {
    sn_vmc_inbox_flush(inbox);
    sn_performer performer = sn_performer_of(inbox->arena, inbox);
    performer.scene->rate = sn_recorded_rate(inbox->arena, inbox);
    sn_performer_add_take(&performer, inbox, "Take", INFINITY);
    return performer;
}

/* At 50 fps, the hips rise by 0.01 in each frame from a height of 1. */
static void assert_rises(sn_vmc_inbox *inbox, int frame_count) {
    sn_performer performer = recorded(inbox);
    const sn_scene *scene = performer.scene;
    assert_int_equal(scene->rate.frames, 50);
    assert_int_equal(scene->takes.items[0].stop, sn_frame_to_ticks(scene->rate, frame_count - 1));
    for (int frame = 0; frame < frame_count; frame++)
        assert_near(
            world_at(inbox->arena, scene, sn_frame_to_ticks(scene->rate, frame))[performer.nodes[SN_VMC_HIPS]].origin.y,
            1 + 0.01 * frame, 1e-4);
}

static void times_frames_by_arrival_without_a_useful_clock(void **state) {
    const double clocks[] = {NAN, 0};
    for (int i = 0; i < SN_COUNT(clocks); i++) {
        sn_vmc_inbox inbox = {*state};
        for (int frame = 0; frame < 40; frame++)
            if (frame % 7 != 3) receive(&inbox, 1 + 0.01 * frame, clocks[i], 500 + 0.02 * frame);
        assert_rises(&inbox, 40);
    }
    sn_vmc_inbox still = {*state};
    for (int frame = 0; frame < 40; frame++)
        receive(&still, 1, NAN, 0.02 * frame);
    assert_near(sn_ticks_to_seconds(recorded(&still).scene->takes.items[0].stop), 0.78, 1e-9);
}

static void follows_a_sender_that_restarts_or_stumbles(void **state) {
    const double jumps[] = {-300, 4000, 1e30};
    for (int i = 0; i < SN_COUNT(jumps); i++) {
        bool lasts = jumps[i] < 1e30;
        sn_vmc_inbox inbox = {*state};
        for (int frame = 0; frame < 40; frame++) {
            bool is_off = lasts ? frame >= 20 : frame == 20;
            receive(&inbox, 1 + 0.01 * frame, 300 + 0.02 * frame + (is_off ? jumps[i] : 0), 0.02 * frame);
        }
        assert_rises(&inbox, 40);
        assert_int_equal(inbox.counts.restarts, lasts);
    }
}

static void puts_frames_in_order_whatever_the_delays(void **state) {
    enum { COUNT = 300 };
    uint64_t seed = 3;
    int order[COUNT];
    for (int i = 0; i < COUNT; i++)
        order[i] = i;
    for (int i = 0; i + 4 < COUNT; i += 2) {
        int other = i + (int)(random_bits(&seed) % 4), held = order[i];
        order[i] = order[other];
        order[other] = held;
    }
    sn_vmc_inbox inbox = {*state};
    int newest = 0;
    for (int i = 0; i < COUNT; i++) {
        if (order[i] != 30) receive(&inbox, 1 + 0.01 * order[i], 7 + 0.02 * order[i], 0.02 * i);
        if (order[i] != 30) newest = SN_MAX(newest, order[i]);
        assert_near(inbox.latest[SN_VMC_HIPS].position[1], 1 + 0.01 * newest, 1e-5);
    }
    receive(&inbox, 1.3, 7 + 0.02 * 30, 0.02 * COUNT);
    receive(&inbox, 1 + 0.01 * COUNT, 7 + 0.02 * COUNT, 0.02 * COUNT);
    assert_rises(&inbox, COUNT + 1);
    assert_int_equal(inbox.counts.restarts, 0);
}

static void keeps_what_it_has_when_it_is_full(void **state) {
    sn_vmc_inbox inbox = {*state};
    for (int minute = 0; minute < 70; minute++)
        receive(&inbox, minute, NAN, 60.0 * minute);
    assert_true(inbox.is_full && inbox.frames.count == 61);
    assert_near(inbox.latest[SN_VMC_HIPS].position[1], 69, 0);
}

static sn_scene *with_face(sn_arena *arena, const char *morph_name, int *node) {
    sn_scene *scene = make_humanoid(arena, adult_build());
    sn_mesh *mesh = triangle_mesh(arena);
    sn_morph *morph = SN_COPY(arena, sn_morph, mesh->morphs, 1);
    morph->name = morph_name;
    mesh->morphs = morph;
    *node = sn_scene_add_node(scene, "Face", SN_NONE, SN_NODE_PLAIN);
    scene->nodes.items[*node].mesh = mesh;
    return scene;
}

static void carries_blend_shapes_to_their_namesakes(void **state) {
    int face, other_face;
    sn_scene *scene = with_face(*state, "Joy", &face), *rig = with_face(*state, "faceShapes.happy", &other_face);
    sn_take *take = sn_scene_add_take(scene, "Smile", 0, SECOND);
    add_ramp(*state, take->layers.items, face, SN_CHANNEL_MORPH, sn_v3(0, 0, 0), sn_v3(0.9, 0, 0));
    sn_character character = characterized(*state, scene);
    sn_vmc_sender sender = sn_vmc_sender_of(*state, scene, take, &character);
    sn_vmc_inbox inbox = {*state};
    for (int frame = 0; frame <= 30; frame++)
        sn_vmc_inbox_add(&inbox, sn_vmc_packets_at(*state, &sender, frame * SECOND / 30, frame / 30.0).items[0], 0);
    sn_buffer unapplied = {.arena = *state};
    add(&unapplied, (sn_osc_message){SN_VMC_BLEND_VALUE, "Joy", 1, {0.1}});
    add(&unapplied, (sn_osc_message){SN_VMC_BLEND_VALUE, "Wink", 1, {1}});
    sn_vmc_inbox_add(&inbox, sn_buffer_bytes(&unapplied), 0);

    sn_performer performer = recorded(&inbox);
    sn_notes notes = {*state};
    sn_copy_blends(&performer, performer.scene->takes.items, rig, sn_scene_add_take(rig, "", 0, SECOND), &notes);
    sn_sampler *sampler = sn_sampler_new(*state, rig, rig->takes.items);
    for (int third = 0; third <= 3; third++)
        assert_near(sn_sampler_value(sampler, third * SECOND / 3, other_face, SN_CHANNEL_MORPH, 0).x, 0.3 * third,
                    1e-6);
    assert_contains(notes.list.items[0].text, "for Wink;");
}

static void survives_damaged_packets(void **state) {
    int face;
    sn_scene *scene = with_face(*state, "Joy", &face);
    sn_take *take = sn_scene_add_take(scene, "Smile", 0, SECOND);
    add_ramp(*state, take->layers.items, face, SN_CHANNEL_MORPH, sn_v3(0, 0, 0), sn_v3(1, 0, 0));
    sn_character character = characterized(*state, scene);
    sn_vmc_sender sender = sn_vmc_sender_of(*state, scene, take, &character);
    sn_vmc_inbox inbox = {*state};
    uint64_t seed = 11;
    for (int frame = 0; frame < 1500; frame++) {
        sn_bytes packet = sn_vmc_packets_at(*state, &sender, 0, frame / 60.0).items[0];
        size_t size = frame % 2 ? packet.size : 1 + random_bits(&seed) % packet.size;
        uint8_t *damaged = SN_COPY(*state, uint8_t, packet.data, size);
        for (int i = 0; i < frame % 20; i++)
            damaged[random_bits(&seed) % size] =
                i % 2 ? (uint8_t)random_bits(&seed) : (uint8_t) "sbdhifTSmt[,"[random_bits(&seed) % 12];
        sn_vmc_inbox_add(&inbox, (sn_bytes){damaged, size}, frame / 60.0);
    }
    assert_true(inbox.counts.malformed > 750 && inbox.frames.count > 750);
    const sn_scene *made = recorded(&inbox).scene;
    assert_in_range((int)sn_ticks_to_seconds(made->takes.items[0].stop), 24, 40);
    const sn_affine *world = world_at(*state, made, 12 * SECOND);
    for (int node = 0; node < made->nodes.count; node++)
        assert_true(isfinite(sn_v3_length(world[node].origin)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(times_frames_by_arrival_without_a_useful_clock),
        arena_test(follows_a_sender_that_restarts_or_stumbles),
        arena_test(puts_frames_in_order_whatever_the_delays),
        arena_test(keeps_what_it_has_when_it_is_full),
        arena_test(carries_blend_shapes_to_their_namesakes),
        arena_test(survives_damaged_packets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
