#include "sinew/sinew.h"

#include "base/list.h"
#include "base/text.h"
#include "support/check.h"
#include "support/text_files.h"

static bool cancel_at_once(void *calls, double done) {
    (void)done;
    ++*(int *)calls;
    return false;
}

static void each_failure_has_its_status_and_the_session_goes_on(void **state) {
    static const struct {
        const char *input, *rest;
        sinew_status status;
        const char *error;
    } cases[] = {
        {"a.bvh", "", SINEW_BAD_JOB, "\"steps\" must be a list"},
        {"a.bvh", ", \"steps\": [], \"ouptut\": \"b.fbx\"", SINEW_BAD_JOB, "did you mean \"output\"?"},
        {"a.bvh", ", \"steps\": [], \"output\": 3", SINEW_BAD_JOB, "\"output\" takes the path"},
        {"a.bvh", ", \"steps\": [{\"op\": \"inof\"}]", SINEW_BAD_JOB, "step 1: no operation \"inof\""},
        {"absent.bvh", ", \"steps\": []", SINEW_FILE_ERROR, "absent.bvh"},
        {"empty.bvh", ", \"steps\": []", SINEW_BAD_INPUT, "empty.bvh: the file is empty"},
        {"a.bvh", ", \"steps\": [{\"op\": \"info\"}]", SINEW_OK, ""},
    };
    const temporary_folder *files = *state;
    write_text_file(files, "a.bvh", SLIDING_BVH);
    write_text_file(files, "empty.bvh", "");
    sinew_session *session = sinew_session_new();
    for (int i = 0; i < SN_COUNT(cases); i++) {
        const char *job =
            sn_text_format(files->arena, "{\"input\": \"%s/%s\"%s}", files->path, cases[i].input, cases[i].rest);
        assert_int_equal(sinew_run(session, job, NULL, NULL), cases[i].status);
        assert_contains(sinew_error(session), cases[i].error);
    }
    assert_string_equal(sinew_error(session), "");
    assert_contains(sinew_report(session), "\"Head\"");
    assert_int_equal(sinew_run(session, NULL, NULL, NULL), SINEW_BAD_JOB);
    sinew_session_free(session);
}

static void the_callback_cancels(void **state) {
    (void)state;
    int calls = 0;
    sinew_session *session = sinew_session_new();
    assert_int_equal(sinew_run(session, "{\"input\": \"a\", \"steps\": []}", cancel_at_once, &calls), SINEW_CANCELLED);
    assert_int_equal(calls, 1);
    sinew_session_free(session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(each_failure_has_its_status_and_the_session_goes_on),
        cmocka_unit_test(the_callback_cancels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
