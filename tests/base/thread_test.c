#include "base/thread.h"

#include "support/check.h"

enum { THREADS = 5, ADDITIONS = 20000 };

typedef struct tally {
    sn_mutex *mutex;
    int total, calls[THREADS];
} tally;

static void add_many(void *context, int index) {
    tally *shared = context;
    shared->calls[index]++;
    for (int i = 0; i < ADDITIONS; i++) {
        sn_mutex_lock(shared->mutex);
        shared->total++;
        sn_mutex_unlock(shared->mutex);
    }
}

static void every_index_runs_once_and_no_addition_is_lost(void **state) {
    tally shared = {sn_mutex_new(*state)};
    sn_run_in_parallel(*state, THREADS, add_many, &shared);
    assert_int_equal(shared.total, THREADS * ADDITIONS);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(shared.calls[i], 1);
    assert_true(sn_core_count() >= 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {arena_test(every_index_runs_once_and_no_addition_is_lost)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
