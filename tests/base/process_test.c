#include "base/process.h"

#include "support/check.h"

static sn_invocation shell(sn_arena *arena, const char *script) {
    const char *words[] = {"/bin/sh", "-c", script, NULL};
    return (sn_invocation){SN_COPY(arena, const char *, words, SN_COUNT(words))};
}

static void it_gets_its_folder_and_environment_and_gives_both_streams(void **state) {
    sn_invocation call = shell(*state, "pwd; echo \"$HOME\" >&2; exit 3");
    call.folder = "/";
    call.environment = (const char *[]){"HOME=a b", NULL};
    sn_invocation_result result;
    sn_error err;
    assert_ok(sn_process_run(*state, &call, &result, &err), err);
    assert_int_equal(result.status, 3);
    assert_string_equal((const char *)result.output.data, "/\n");
    assert_string_equal((const char *)result.errors.data, "a b\n");
    assert_false(sn_process_check(*state, &call, &result, &err));
    assert_contains(err.message, "failed with status 3: a b");
}

static void more_than_a_pipe_holds_goes_both_ways_or_stays_unread(void **state) {
    sn_buffer input = {.arena = *state};
    sn_buffer_repeat(&input, 'x', 3 << 20);
    sn_invocation echo = shell(*state, "cat"), deaf = shell(*state, "true");
    echo.input = deaf.input = sn_buffer_bytes(&input);
    sn_invocation_result result;
    sn_error err;
    assert_ok(sn_process_check(*state, &echo, &result, &err), err);
    assert_true(sn_bytes_equal(result.output, echo.input));
    assert_ok(sn_process_check(*state, &deaf, &result, &err), err);
}

static bool at_once(void *self) {
    (void)self;
    return true;
}

static void a_time_out_a_stop_a_crash_and_a_missing_program_are_told_apart(void **state) {
    sn_invocation slow = shell(*state, "exec sleep 100"), crash = shell(*state, "echo oh; kill -9 $$");
    sn_invocation_result result;
    sn_error err;
    slow.timeout = 0.05;
    assert_true(!sn_process_run(*state, &slow, &result, &err) && err.status == SN_ERR_LIMIT);
    slow.wants_to_stop = at_once;
    assert_true(!sn_process_run(*state, &slow, &result, &err) && err.status == SN_ERR_CANCELLED);
    assert_false(sn_process_run(*state, &crash, &result, &err));
    assert_contains(err.message, "signal 9: oh");
    assert_false(sn_process_run(*state, &(sn_invocation){(const char *[]){"/absent", NULL}}, &result, &err));
    assert_contains(err.message, "/absent: cannot run it");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(it_gets_its_folder_and_environment_and_gives_both_streams),
        arena_test(more_than_a_pipe_holds_goes_both_ways_or_stays_unread),
        arena_test(a_time_out_a_stop_a_crash_and_a_missing_program_are_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
