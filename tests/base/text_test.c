#include "base/text.h"

#include "base/list.h"
#include "support/check.h"

#define BYTES(literal) ((sn_bytes){(const uint8_t *)(literal), sizeof(literal) - 1})

static void letter_case_is_ascii_only(void **state) {
    assert_string_equal(sn_text_lower(*state, "ÉLeft_1"), "Éleft_1");
    assert_true(sn_text_equal_folded("HIPS", "hips"));
    assert_false(sn_text_equal_folded("Hip", "Hips"));
    assert_true(sn_text_ends_with_folded("walk.FBX", ".fbx"));
    assert_false(sn_text_ends_with_folded("bx", ".fbx"));
    assert_true(sn_text_equal(NULL, NULL));
    assert_false(sn_text_equal("", NULL));
}

static void stray_bytes_become_latin_1(void **state) {
    const char *sound = "Grüße 走る 🏃";
    assert_ptr_equal(sn_text_valid(*state, sound), sound);
    assert_string_equal(sn_text_valid(*state, "Sph\xE8re é"), "Sphère é");
    assert_string_equal(sn_text_valid(*state, "\xC0\xAF"), "À¯");                     /* overlong */
    assert_string_equal(sn_text_valid(*state, "\xED\xB0\xB0"), "í°°");                /* a surrogate */
    assert_string_equal(sn_text_valid(*state, "\xFC\xB0\xB0\xB0\xE8\xB5"), "ü°°°èµ"); /* too large, then cut short */
}

static void control_characters_are_hidden(void **state) {
    assert_string_equal(sn_text_printable(*state, "\x1B[2J\n\xC2\x9B\x9B走"), "?[2J???走");
}

static void files_decode_to_utf_8(void **state) {
    const sn_bytes files[] = {BYTES("\xEF\xBB\xBF"
                                    "é🏃"),
                              BYTES("\xFF\xFE\xE9\0\x3C\xD8\xC3\xDF"), BYTES("\xFE\xFF\0\xE9\xD8\x3C\xDF\xC3"),
                              BYTES("é🏃")};
    for (int row = 0; row < SN_COUNT(files); row++) {
        sn_bytes text = sn_text_decode(*state, files[row]);
        assert_int_equal(text.size, 6);
        assert_string_equal((const char *)text.data, "é🏃");
    }
    assert_string_equal((const char *)sn_text_decode(*state, BYTES("\xFF\xFE\x3C\xD8x")).data, "\xEF\xBF\xBD");
}

static void suggests_only_what_is_close(void **state) {
    const char *commands[] = {"info", "convert", "retarget", "footsteps", "batch", "ops"};
    static const struct {
        const char *word;
        int nearest;
    } cases[] = {{"covnert", 1}, {"INFO", 0},    {"retargett", 2}, {"foot", 3},          {"bacth", 4},
                 {"op", 5},      {"x", SN_NONE}, {"", SN_NONE},    {"fracture", SN_NONE}};
    for (int row = 0; row < SN_COUNT(cases); row++)
        require(sn_text_nearest(cases[row].word, commands, SN_COUNT(commands)) == cases[row].nearest, "%s",
                cases[row].word);
    assert_string_equal(sn_text_suggestion(*state, "inof", commands, 6), "; did you mean \"info\"?");
    assert_string_equal(sn_text_suggestion(*state, sn_text_format(*state, "%500s", "info"), commands, 6), "");
    assert_string_equal(sn_text_join(*state, commands, 2, 2), "info, convert");
    assert_string_equal(sn_text_join(*state, commands, 6, 2), "info, convert and 4 more");
}

static void base64_matches_rfc_4648(void **state) {
    const char *encoded[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    sn_bytes decoded;
    for (int size = 0; size < SN_COUNT(encoded); size++) {
        sn_bytes plain = {(const uint8_t *)"foobar", (size_t)size};
        sn_buffer text = {.arena = *state};
        sn_base64_encode(&text, plain);
        assert_string_equal(sn_buffer_text(&text), encoded[size]);
        assert_true(sn_base64_decode(*state, sn_buffer_bytes(&text), &decoded) && sn_bytes_equal(decoded, plain));
    }
    assert_true(sn_base64_decode(*state, BYTES("+/\r\n8"), &decoded) && sn_bytes_equal(decoded, BYTES("\xFB\xFF")));
    assert_false(sn_base64_decode(*state, BYTES("Zm9vY"), &decoded));
    assert_false(sn_base64_decode(*state, BYTES("Zg==Zg=="), &decoded));
    assert_false(sn_base64_decode(*state, BYTES("Zm\0v"), &decoded));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(letter_case_is_ascii_only),     arena_test(stray_bytes_become_latin_1),
        arena_test(control_characters_are_hidden), arena_test(files_decode_to_utf_8),
        arena_test(suggests_only_what_is_close),   arena_test(base64_matches_rfc_4648),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
