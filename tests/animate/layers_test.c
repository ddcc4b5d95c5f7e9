#include "animate/layers.h"
#include "animate/order.h"
#include "formats/document.h"
#include "scene/draft.h"
#include "support/check.h"
#include "support/scenes.h"

#define FRAME (SECOND / 30)

enum { LAYER_COUNT = 4 };

static const sn_curve *random_curve(sn_arena *arena, uint64_t *seed, double middle, double extent) {
    sn_draft draft = {0};
    for (int frame = (int)(random_bits(seed) % 8); frame <= 30; frame += 1 + (int)(random_bits(seed) % 15)) {
        sn_segment way = sn_flat_segment((sn_interpolation)(random_bits(seed) % 4));
        way.start_slope = random_between(seed, -extent, extent);
        way.end_slope = random_between(seed, -extent, extent);
        SN_PUSH(arena, draft.keys, (sn_key){frame * FRAME, middle + random_between(seed, -extent, extent), way});
    }
    return sn_draft_curve(arena, &draft, NULL);
}

/* Every part of the transform, under layers of every kind. */
static sn_scene *layered_scene(sn_arena *arena, uint64_t *seed) {
    sn_scene *scene = random_scene(arena, seed, EVEN_SCALES);
    const sn_channel channels[] = {SN_CHANNEL_TRANSLATION, SN_CHANNEL_EULER, SN_CHANNEL_SCALE};
    const double extents[] = {1, 40, 0.1};
    while (scene->takes.items->layers.count < LAYER_COUNT) {
        sn_layer *layer = sn_take_add_layer(arena, scene->takes.items, "upper");
        layer->blend = random_bits(seed) % 3 ? SN_BLEND_ADD : SN_BLEND_PASS_THROUGH;
        layer->weight = random_bits(seed) % 2 ? 1 : random_between(seed, 0.2, 1);
        if (random_bits(seed) % 4 == 0) layer->weight_curve = curve_of_seconds(arena, (double[]){0, 1}, 2);
        layer->muted = random_bits(seed) % 6 == 0;
        layer->rotation_by_channel = random_bits(seed) % 3;
        for (int place = 0; place < 3 * scene->nodes.count; place++) {
            sn_track track = {place / 3, channels[place % 3]};
            for (int part = 0; part < 3; part++)
                track.curves[part] =
                    part && track.channel == SN_CHANNEL_SCALE
                        ? track.curves[0]
                        : random_curve(arena, seed, track.channel == SN_CHANNEL_SCALE, extents[place % 3]);
            if (random_bits(seed) % 2) SN_PUSH(arena, layer->tracks, track);
        }
    }
    return scene;
}

static void assert_same_frames(sn_arena *arena, const sn_scene *a, const sn_scene *b, double tolerance) {
    for (int frame = 0; frame <= 30; frame++) {
        const sn_affine *one = world_at(arena, a, frame * FRAME), *other = world_at(arena, b, frame * FRAME);
        for (int node = 0; node < a->nodes.count; node++)
            assert_near(affine_distance(one[node], other[node]), 0, tolerance);
    }
}

static void merging_any_layer_moves_nothing(void **state) {
    sn_arena *arena = *state;
    for (uint64_t round = 0, seed = 3; round < 150; round++) {
        sn_scene *before = layered_scene(arena, &seed), *scene = sn_scene_clone(arena, before);
        int layer = 1 + (int)(round % (LAYER_COUNT - 1));
        sn_error err;
        if (scene->takes.items->layers.items[layer].muted) continue;
        assert_ok(sn_take_merge_layer(scene, scene->takes.items, layer, NULL, &err), err);
        assert_int_equal(scene->takes.items->layers.count, LAYER_COUNT - 1);
        assert_same_frames(arena, scene, before, 1e-8);
    }
}

static void merged_cubics_keep_their_keys_and_their_shape_between_frames(void **state) {
    sn_arena *arena = *state;
    sn_scene *before = sn_scene_new(arena);
    sn_scene_add_node(before, "box", SN_NONE, SN_NODE_PLAIN);
    sn_take *take = sn_scene_add_take(before, "slide", 0, SECOND);
    add_ramp(arena, take->layers.items, 0, SN_CHANNEL_TRANSLATION, sn_v3(0, 0, 0), sn_v3(3, 0, 0));
    sn_layer *layer = sn_take_add_layer(arena, take, "bump");
    layer->weight = 0.5;
    sn_segment ways[] = {sn_flat_segment(SN_CUBIC), sn_flat_segment(SN_CUBIC)};
    sn_curve bump = {2, (sn_ticks[]){10 * FRAME, 20 * FRAME}, (double[]){0, 4}, ways};
    SN_PUSH(arena, layer->tracks, (sn_track){0, SN_CHANNEL_TRANSLATION, .curves = {&bump}});
    sn_scene *scene = sn_scene_clone(arena, before);
    sn_error err;
    assert_ok(sn_take_merge_layer(scene, scene->takes.items, 1, NULL, &err), err);
    assert_int_equal(scene->takes.items->layers.items->tracks.items->curves[0]->key_count, 4);
    for (sn_ticks time = 0; time < SECOND; time += FRAME / 7)
        assert_near(affine_distance(*world_at(arena, scene, time), *world_at(arena, before, time)), 0, 1e-12);
}

static void new_orders_move_nothing_with_or_without_the_top_layer(void **state) {
    sn_arena *arena = *state;
    for (uint64_t round = 0, seed = 4; round < 30; round++) {
        sn_scene *before = layered_scene(arena, &seed), *scene = sn_scene_clone(arena, before);
        sn_euler_order *orders = SN_ARRAY(arena, sn_euler_order, scene->nodes.count);
        for (int node = 0; node < scene->nodes.count; node++)
            orders[node] = (sn_euler_order)(random_bits(&seed) % SN_ORDER_COUNT);
        sn_error err;
        assert_ok(sn_scene_change_orders(scene, orders, false, &err), err);
        assert_same_frames(arena, scene, before, 1e-7);
        SN_LAST(scene->takes.items->layers)->muted ^= true;
        SN_LAST(before->takes.items->layers)->muted ^= true;
        assert_same_frames(arena, scene, before, 1e-7);
    }
}

static void the_margin_is_what_the_middle_angle_lacks_of_a_quarter_turn(void **state) {
    (void)state;
    uint64_t seed = 8;
    for (int order = 0; order < SN_ORDER_COUNT; order++) {
        sn_vec3 angles = random_vector(&seed, 90);
        double margins[SN_ORDER_COUNT];
        sn_gimbal_margins(sn_euler_to_quat(angles, (sn_euler_order)order), margins);
        assert_near(margins[order], 90 - fabs(angles.at[sn_euler_axis((sn_euler_order)order, 1)]), 1e-9);
    }
}

static sn_scene *through_gltf(sn_arena *arena, sn_scene *scene) {
    sn_write_options writing = sn_write_defaults();
    sn_read_options reading = sn_read_defaults();
    sn_file_list files = {0};
    sn_notes notes = {arena};
    sn_error err;
    assert_ok(sn_document_encode(arena, sn_document_wrap(arena, scene), "a.glb", &writing, NULL, &files, &err), err);
    sn_document *back =
        sn_document_parse(arena, "a.glb", files.items->content, (sn_neighbours){0}, &reading, &notes, &err);
    assert_ok(back, err);
    require(notes.list.count == 0, "%s", notes.list.items->text);
    return back->scene;
}

static void gltf_gives_back_layers_on_any_transform(void **state) {
    sn_arena *arena = *state;
    for (uint64_t round = 0, seed = 5; round < 20; round++) {
        sn_scene *before = layered_scene(arena, &seed), *scene = through_gltf(arena, before);
        assert_int_equal(scene->takes.items->layers.count, LAYER_COUNT);
        scene->takes.items->layers.items[2].muted ^= true;
        before->takes.items->layers.items[2].muted ^= true;
        assert_same_frames(arena, scene, before, 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(merging_any_layer_moves_nothing),
        arena_test(merged_cubics_keep_their_keys_and_their_shape_between_frames),
        arena_test(new_orders_move_nothing_with_or_without_the_top_layer),
        arena_test(the_margin_is_what_the_middle_angle_lacks_of_a_quarter_turn),
        arena_test(gltf_gives_back_layers_on_any_transform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
