/* cmocka, and the checks that most tests share. */
#pragma once

#include "base/arena.h"
#include "base/limits.h"
#include "math/quat.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* A test whose *state is an arena of its own. */
#define arena_test(function) cmocka_unit_test_setup_teardown(function, open_test_arena, close_test_arena)

static inline int open_test_arena(void **state) {
    *state = sn_arena_root(SN_MAX_MEMORY);
    return *state == NULL;
}

static inline int close_test_arena(void **state) {
    sn_arena_free(*state);
    return 0;
}

/* cmocka's failures do not return, but are not marked so. The abort tells analysers. */
#define require(holds, ...)                                                                                            \
    do {                                                                                                               \
        if (!(holds)) {                                                                                                \
            fail_msg(__VA_ARGS__);                                                                                     \
            abort();                                                                                                   \
        }                                                                                                              \
    } while (0)

#define assert_ok(call, err) require(call, "%s", (err).message)
#define assert_contains(text, part) require(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)
#define assert_near(got, want, tolerance)                                                                              \
    require(fabs((double)(got) - (double)(want)) <= (tolerance), "%s is %.9g, not %.9g", #got, (double)(got),          \
            (double)(want))
#define assert_v3_near(got, want, tolerance) assert_near(sn_v3_distance(got, want), 0, tolerance)
#define assert_q_near(got, want, radians) assert_near(sn_q_angle(got, want), 0, radians)

/* A seeded generator (SplitMix64), so that property tests repeat. */
static inline uint64_t random_bits(uint64_t *seed) {
    uint64_t bits = *seed += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

static inline double random_between(uint64_t *seed, double low, double high) {
    return sn_lerp(low, high, (double)(random_bits(seed) >> 11) / 0x1p53);
}

static inline sn_vec3 random_vector(uint64_t *seed, double extent) {
    sn_vec3 vector;
    for (int axis = 0; axis < 3; axis++)
        vector.at[axis] = random_between(seed, -extent, extent);
    return vector;
}

static inline sn_quat random_rotation(uint64_t *seed) {
    sn_vec3 axis = sn_v3_unit(random_vector(seed, 1));
    return sn_q_axis_angle(axis, random_between(seed, -SN_PI, SN_PI));
}
