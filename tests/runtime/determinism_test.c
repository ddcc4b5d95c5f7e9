/* Properties of random levels: the steps make no difference, a late joiner sees the same, and damage is refused. */
#include "runtime/world_digest.h"
#include "support/check.h"
#include "support/levels.h"
#include "support/scenes.h"

enum { LEVELS = 30, FIRINGS = 8 };

static uint64_t digest_of(const played *it, int first_event) {
    uint64_t hash = 0;
    for (int i = first_event; i < it->events.count; i++)
        digest_event(&hash, &it->events.items[i]);
    digest_world(&hash, it->level, it->world);
    return hash;
}

static void advance_in_bits(const played *it, sn_ticks ticks, uint64_t *seed) {
    while (ticks > 0) {
        sn_ticks step = 1 + (sn_ticks)(random_bits(seed) % (SECOND / 8));
        sn_rt_advance(it->world, SN_MIN(step, ticks));
        ticks -= step;
    }
}

static played *join_late(sn_arena *arena, sn_bytes built, const played *host) {
    played *joiner = play_level(arena, built);
    size_t room = sn_rt_state_size(host->level);
    void *saved = sn_alloc(arena, room, 1);
    assert_true(sn_rt_restore(joiner->world, saved, sn_rt_save(host->world, saved, room)));
    joiner->events.count = 0;
    return joiner;
}

static void one_long_step_equals_many_short_ones_and_a_late_joiner_agrees(void **state) {
    int events = 0;
    for (uint64_t level = 0, seed = 1; level < LEVELS; level++) {
        sn_arena *arena = sn_arena_child(*state);
        sn_bytes built = build_random_level(arena, level);
        played *whole = play_level(arena, built), *bits = play_level(arena, built);
        for (int firing = 0; firing < FIRINGS; firing++) {
            played *joiner = join_late(arena, built, bits), *all[] = {whole, bits, joiner};
            int trigger = (int)(random_bits(&seed) % 4), heard = whole->events.count;
            sn_ticks ticks = (sn_ticks)(random_bits(&seed) % 30 + 1) * SECOND / 10;
            for (int i = 0; i < SN_COUNT(all); i++)
                sn_rt_fire(all[i]->world, trigger, NULL);
            sn_rt_advance(whole->world, ticks);
            advance_in_bits(bits, ticks, &seed);
            advance_in_bits(joiner, ticks, &seed);
            require(digest_of(whole, 0) == digest_of(bits, 0), "level %d: the steps matter", (int)level);
            require(digest_of(whole, heard) == digest_of(joiner, 0), "level %d: the joiner differs", (int)level);
        }
        for (int i = 1; i < whole->events.count; i++)
            assert_true(whole->events.items[i].time >= whole->events.items[i - 1].time);
        events += whole->events.count;
        sn_arena_free(arena);
    }
    assert_true(events > 50 * LEVELS);
}

static void damaged_levels_and_states_are_refused(void **state) {
    sn_bytes built = build_timeline(*state, "", "'entries': {'a': {'kind': 'animation', 'file': 'a.fbx'}}");
    uint8_t *copy = memcpy(sn_runtime_memory(*state, built.size), built.data, built.size);
    for (size_t at = 0; at < built.size; at += 1 + at / 500) {
        assert_null(sn_rt_level_open(copy, at));
        copy[at] ^= 0x10;
        assert_null(sn_rt_level_open(copy, built.size));
        copy[at] ^= 0x10;
    }
    played *it = play_level(*state, (sn_bytes){copy, built.size});
    assert_null(sn_rt_world_init(copy, sn_rt_world_size(it->level) - 1, it->level, NULL, NULL));
    sn_rt_fire(it->world, 0, NULL);
    sn_rt_advance(it->world, SECOND);
    uint8_t saved[512];
    size_t size = sn_rt_save(it->world, saved, sizeof saved);
    assert_int_equal(sn_rt_save(it->world, sn_alloc(*state, size, 1), size - 1), 0);
    for (size_t at = 0; at < size; at++) {
        assert_false(sn_rt_restore(it->world, saved, at));
        saved[at] ^= 1;
        assert_false(sn_rt_restore(it->world, saved, size));
        saved[at] ^= 1;
    }
    assert_int_equal(sn_rt_now(it->world), SECOND);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(one_long_step_equals_many_short_ones_and_a_late_joiner_agrees),
        arena_test(damaged_levels_and_states_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
