#include "base/arena.h"

#include "base/buffer.h"
#include "support/check.h"

#ifdef SN_SANITIZE
#include <sanitizer/asan_interface.h>
#endif

#define MEGABYTE ((size_t)1 << 20)

static void allocations_are_zeroed_aligned_and_apart(void **state) {
    enum { COUNT = 200 };
    uint64_t seed = 1;
    for (int round = 0; round < 2; round++) {
        sn_arena *arena = sn_arena_child(*state);
        uint8_t *blocks[COUNT];
        size_t sizes[COUNT];
        for (int index = 0; index < COUNT; index++) {
            sizes[index] = random_bits(&seed) % ((size_t)1 << index % 17);
            blocks[index] = SN_ARRAY(arena, uint8_t, sizes[index]);
            assert_non_null(blocks[index]);
            assert_int_equal((uintptr_t)blocks[index] % _Alignof(max_align_t), 0);
            for (size_t at = 0; at < sizes[index]; at++)
                require(blocks[index][at] == 0, "byte %zu is not zero", at);
            memset(blocks[index], index + 1, sizes[index]);
        }
        for (int index = 0; index < COUNT; index++)
            for (size_t at = 0; at < sizes[index]; at++)
                require(blocks[index][at] == index + 1, "allocation %d was overwritten", index);
        sn_arena_free(arena);
    }
}

typedef struct request {
    sn_arena *arena;
    size_t count, size;
} request;

static bool allocate(void *context, sn_error *err) {
    (void)err;
    const request *wanted = context;
    return sn_alloc_unset(wanted->arena, wanted->count, wanted->size) != NULL;
}

static bool fits(sn_arena *arena, size_t count, size_t size) {
    sn_error err = {0};
    bool succeeded = sn_arena_guard(arena, allocate, &(request){arena, count, size}, &err);
    assert_int_equal(err.status, succeeded ? SN_OK : SN_ERR_LIMIT);
    return succeeded;
}

static void a_tree_shares_one_budget(void **state) {
    (void)state;
    sn_arena *root = sn_arena_root(8 * MEGABYTE), *first = sn_arena_child(root), *second = sn_arena_child(root);
    assert_true(fits(first, 5, MEGABYTE));
    assert_false(fits(second, 5, MEGABYTE));
    sn_arena_free(first);
    assert_true(fits(second, 5, MEGABYTE));
    assert_false(fits(root, SIZE_MAX / 2 + 2, 2));
    assert_false(fits(root, SIZE_MAX, 1));
    sn_arena_free(root);
}

static bool fail_inside_then_outside(void *arena, sn_error *err) {
    assert_false(fits(arena, 2, MEGABYTE));
    return allocate(&(request){arena, 2, MEGABYTE}, err);
}

static void guards_nest(void **state) {
    (void)state;
    sn_arena *root = sn_arena_root(MEGABYTE);
    sn_error err;
    assert_false(sn_arena_guard(root, fail_inside_then_outside, root, &err));
    assert_contains(err.message, "1 MB");
    assert_true(fits(root, 1, 1000));
    sn_arena_free(root);
}

typedef struct mark {
    char *log, letter;
} mark;

static void write_mark(void *resource) {
    const mark *own = resource;
    own->log[strlen(own->log)] = own->letter;
}

static void cleanups_run_once_and_latest_first(void **state) {
    char log[8] = "";
    mark marks[] = {{log, 'a'}, {log, 'b'}, {log, 'x'}, {log, 'y'}, {log, 'z'}};
    sn_arena *parent = sn_arena_child(*state), *children[3];
    sn_arena_defer(parent, write_mark, &marks[0]);
    sn_arena_defer(parent, write_mark, &marks[1]);
    for (int child = 0; child < 3; child++) {
        children[child] = sn_arena_child(parent);
        sn_arena_defer(children[child], write_mark, &marks[2 + child]);
    }
    sn_arena_free(children[1]);
    assert_string_equal(log, "y");
    sn_arena_free(parent);
    assert_string_equal(log, "yzxba");
}

typedef struct holder {
    sn_arena *arena;
    int held;
} holder;

static void let_go(void *resource) {
    ((holder *)resource)->held--;
}

static bool hold_without_end(void *context, sn_error *err) {
    (void)err;
    for (holder *own = context; ++own->held;)
        sn_arena_defer(own->arena, let_go, own);
    return true;
}

static void a_cleanup_that_cannot_be_recorded_still_runs(void **state) {
    (void)state;
    holder own = {sn_arena_root(MEGABYTE / 16)};
    sn_error err;
    assert_false(sn_arena_guard(own.arena, hold_without_end, &own, &err));
    assert_true(own.held > 0);
    sn_arena_free(own.arena);
    assert_int_equal(own.held, 0);
}

static bool fill_a_buffer(void *arena, sn_error *err) {
    (void)err;
    enum { RUN = 1000, RUNS = 16000 };
    sn_buffer buffer = {.arena = arena};
    for (int run = 0; run < RUNS; run++)
        sn_buffer_repeat(&buffer, (uint8_t)run, RUN);
    for (int run = 0; run < RUNS; run++)
        assert_int_equal(buffer.data[run * RUN + run % RUN], (uint8_t)run);
    return true;
}

static void a_growing_buffer_leaves_no_copies_behind(void **state) {
    (void)state;
    sn_arena *root = sn_arena_root(18 * MEGABYTE);
    sn_error err;
    assert_ok(sn_arena_guard(root, fill_a_buffer, root, &err), err);
    sn_arena_free(root);
}

#ifdef SN_SANITIZE
static void the_sanitizer_sees_each_allocation(void **state) {
    sn_arena *arena = sn_arena_child(*state);
    const char *bytes = SN_ARRAY(arena, char, 5);
    assert_true(__asan_address_is_poisoned(bytes + 5));
    sn_arena_free(arena);
    assert_true(__asan_address_is_poisoned(bytes));
}
#else
static void freed_blocks_are_used_again(void **state) {
    sn_arena *arena = sn_arena_child(*state);
    const char *first = SN_ARRAY(arena, char, MEGABYTE);
    sn_arena_free(arena);
    assert_ptr_equal(SN_ARRAY(sn_arena_child(*state), char, MEGABYTE - 100), first);
}
#endif

static bool charge_a_megabyte(void *arena, sn_error *err) {
    (void)err;
    sn_arena_charge(arena, 1 << 20);
    return true;
}

static void a_charge_counts_until_its_arena_is_freed(void **state) {
    (void)state;
    sn_arena *root = sn_arena_root(3 << 19), *child = sn_arena_child(root);
    sn_error err;
    assert_true(sn_arena_guard(child, charge_a_megabyte, child, &err));
    assert_false(sn_arena_guard(root, charge_a_megabyte, root, &err));
    sn_arena_free(child);
    assert_true(sn_arena_guard(root, charge_a_megabyte, root, &err));
    sn_arena_free(root);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_charge_counts_until_its_arena_is_freed),
        arena_test(allocations_are_zeroed_aligned_and_apart),
        cmocka_unit_test(a_tree_shares_one_budget),
        cmocka_unit_test(guards_nest),
        arena_test(cleanups_run_once_and_latest_first),
        cmocka_unit_test(a_cleanup_that_cannot_be_recorded_still_runs),
        cmocka_unit_test(a_growing_buffer_leaves_no_copies_behind),
#ifdef SN_SANITIZE
        arena_test(the_sanitizer_sees_each_allocation),
#else
        arena_test(freed_blocks_are_used_again),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
