#include "base/osc.h"

#include "support/check.h"

#define BYTES(text) ((sn_bytes){(const uint8_t *)(text), sizeof(text) - 1})

static void reads_each_kind_of_number_and_steps_over_the_rest(void **state) {
    sn_bytes packet = BYTES("/foo\0\0\0\0,sifhdbTf\0\0\0hip\0"
                            "\xFF\xFF\xFF\xFE"
                            "\x43\xDC\0\0"
                            "\0\0\0\1\0\0\0\0"
                            "\xBF\xF8\0\0\0\0\0\0"
                            "\0\0\0\1x\0\0\0"
                            "\x3F\x80\0\0");
    sn_osc_messages found = {0};
    assert_true(sn_osc_parse(*state, packet, &found) && found.count == 1);
    assert_string_equal(found.items[0].address, "/foo");
    assert_string_equal(found.items[0].text, "hip");
    assert_int_equal(found.items[0].number_count, 4);
    assert_memory_equal(found.items[0].numbers, ((double[]){-2, 440, 4294967296, -1.5}), 4 * sizeof(double));
    for (size_t size = 0; size < packet.size; size++)
        assert_false(sn_osc_parse(*state, (sn_bytes){packet.data, size}, &found));
}

static void refuses_what_is_malformed(void **state) {
    const sn_bytes packets[] = {BYTES("/a\0x,\0\0\0"), BYTES("/a\0\0f\0\0\0"), BYTES("/a\0\0,?\0\0"),
                                BYTES("/a\0\0,\0\0\0more"), BYTES("/a\0\0,b\0\0\xFF\xFF\xFF\xFF")};
    sn_osc_messages found = {0};
    for (int row = 0; row < SN_COUNT(packets); row++)
        require(!sn_osc_parse(*state, packets[row], &found), "packet %d", row);
    assert_int_equal(found.count, 0);
}

static void writes_a_bundle(void **state) {
    sn_buffer bundle = {.arena = *state};
    sn_osc_bundle_add(&bundle, &(sn_osc_message){"/foo", "hip", 1, {440}}, false);
    sn_osc_bundle_add(&bundle, &(sn_osc_message){"/ok", NULL, 1, {-2}}, true);
    assert_true(sn_bytes_equal(sn_buffer_bytes(&bundle), BYTES("#bundle\0\0\0\0\0\0\0\0\1"
                                                               "\0\0\0\x14/foo\0\0\0\0,sf\0hip\0\x43\xDC\0\0"
                                                               "\0\0\0\x0C/ok\0,i\0\0\xFF\xFF\xFF\xFE")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(reads_each_kind_of_number_and_steps_over_the_rest),
        arena_test(refuses_what_is_malformed),
        arena_test(writes_a_bundle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
