#include "base/error.h"

#include "base/text.h"
#include "support/check.h"

static void places_gather_in_front(void **state) {
    (void)state;
    sn_error err;
    sn_error_set(&err, SN_ERR_INPUT, "expected %s", "a number");
    sn_error_locate(&err, "line %d", 3);
    sn_error_locate(&err, "%s", "100%s.bvh");
    assert_string_equal(err.message, "100%s.bvh: line 3: expected a number");
    assert_int_equal(err.status, SN_ERR_INPUT);
}

static void a_long_message_is_cut_between_characters(void **state) {
    sn_buffer name = {.arena = *state};
    for (int letter = 0; letter < 1000; letter++)
        sn_buffer_add_text(&name, "走");
    for (int shift = 0; shift < 3; shift++) {
        sn_error err;
        sn_error_set(&err, SN_ERR_INPUT, "%.*s%s", shift, "ab", sn_buffer_text(&name));
        assert_true(sn_text_ends_with_folded(err.message, "走..."));
    }
}

static void a_long_place_leaves_room_for_the_cause(void **state) {
    (void)state;
    sn_error err;
    sn_error_set(&err, SN_ERR_FILE, "the disk is full");
    sn_error_locate(&err, "%5000s", "deep");
    assert_contains(err.message, "the disk is full");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(places_gather_in_front),
        arena_test(a_long_message_is_cut_between_characters),
        cmocka_unit_test(a_long_place_leaves_room_for_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
