#include "base/command_line.h"

#include "base/text.h"
#include "support/check.h"

static const char *split(sn_arena *arena, const char *line) {
    sn_text_list words = sn_command_line_split(arena, line);
    assert_null(words.items[words.count]);
    return sn_text_join(arena, words.items, words.count, words.count);
}

static void splits_as_microsofts_c_library_does(void **state) {
    const char *cases[][2] = {{"p \"a b c\" d\t e ", "p, a b c, d, e"},
                              {"p \"ab\\\"c\" \"\\\\\" d", "p, ab\"c, \\, d"},
                              {"p a\\\\\\b d\"e f\"g h", "p, a\\\\\\b, de fg, h"},
                              {"p a\\\\\\\"b c", "p, a\\\"b, c"},
                              {"p a\\\\\\\\\"b c\" d", "p, a\\\\b c, d"},
                              {"p a\"b\"\" c d", "p, ab\" c d"},
                              {"\"C:\\a b\\\" \"\" x\\", "C:\\a b\\, , x\\"}};
    for (int row = 0; row < SN_COUNT(cases); row++)
        assert_string_equal(split(*state, cases[row][0]), cases[row][1]);
}

static void every_short_word_comes_back(void **state) {
    static const char LETTERS[] = "a \"\\";
    for (int code = 1; code < 2 << 2 * 5; code++) {
        char word[7] = "";
        for (int rest = code, i = 0; rest > 3; rest /= 4, i++)
            word[i] = LETTERS[rest % 4];
        sn_text_list back =
            sn_command_line_split(*state, sn_command_line_join(*state, (const char *[]){"a b", word, "z", NULL}));
        assert_int_equal(back.count, 3);
        assert_string_equal(back.items[1], word);
    }
}

static void cmd_gets_nothing_that_it_would_obey(void **state) {
    assert_string_equal(sn_command_line_for_cmd(*state, (const char *[]){"C:\\a.bat", "-x", "a&b", "", NULL}),
                        "cmd.exe /d /v:off /s /c \"\"C:\\a.bat\" -x \"a&b\" \"\"\"");
    const char *refused[] = {"\"", "%PATH%", "a\nb"};
    for (int row = 0; row < SN_COUNT(refused); row++)
        assert_null(sn_command_line_for_cmd(*state, (const char *[]){"a.bat", refused[row], NULL}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(splits_as_microsofts_c_library_does),
        arena_test(every_short_word_comes_back),
        arena_test(cmd_gets_nothing_that_it_would_obey),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
