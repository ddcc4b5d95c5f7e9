#include "base/number.h"

#include "base/list.h"
#include "base/text.h"
#include "support/check.h"

/* How many bytes the number takes, or SN_NONE. */
static int parse(const char *text, double *value) {
    const char *stop = sn_parse_double(text, text + strlen(text), value);
    return stop ? (int)(stop - text) : SN_NONE;
}

static void reads_decimal_forms_only(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int length;
        double value;
    } cases[] = {
        {".5", 2, 0.5},
        {"5.", 2, 5},
        {"+1e-3 ", 5, 0.001},
        {"-2.5E+2", 7, -250},
        {"1e", 1, 1},
        {"1e+x", 1, 1},
        {"0x10", 1, 0},
        {"1,5", 1, 1},
        {"1.2.3", 3, 1.2},
        {"1e-999", 6, 0},
        {"0e99999999999999999999", 22, 0},
        {"0.000000000000000000000000", 26, 0},
        {"", SN_NONE},
        {".", SN_NONE},
        {"-", SN_NONE},
        {" 1", SN_NONE},
        {"nan", SN_NONE},
        {"inf", SN_NONE},
        {"1e309", SN_NONE},
    };
    for (int row = 0; row < SN_COUNT(cases); row++) {
        double value = 0;
        require(parse(cases[row].text, &value) == cases[row].length && value == cases[row].value, "%s",
                cases[row].text);
    }
    const char *longer = "12345";
    double value;
    assert_ptr_equal(sn_parse_double(longer, longer + 2, &value), longer + 2);
    assert_near(value, 12, 0);
}

static void rounds_as_the_c_library_does(void **state) {
    uint64_t seed = 2;
    for (int round = 0; round < 20000; round++) {
        double exact = random_between(&seed, -1, 1) * pow(10, random_between(&seed, -30, 30)), value = 0;
        const char *text = sn_text_format(*state, round % 2 ? "%.*e" : "%.*f", round % 25, exact);
        require(parse(text, &value) == (int)strlen(text) && value == strtod(text, NULL), "%s", text);
    }
}

static void reads_the_same_in_the_middle_of_a_row(void **state) {
    static const char *const endings[] = {" ", "\n", ",", "e2 ", "E-3 ", "x", ".5 ", "\xC3\xA9", "\xFF", "/", ":"};
    uint64_t seed = 3;
    for (int round = 0; round < 10000; round++) {
        double exact = random_between(&seed, -1, 1) * pow(10, random_between(&seed, -5, 10)), value = 0;
        const char *text = sn_text_format(*state, "%#.*f%s 1.5 2.5 3.5 4.5 5.5", round % 12, exact,
                                          endings[round % SN_COUNT(endings)]);
        char *stop;
        double expected = strtod(text, &stop);
        require(parse(text, &value) == stop - text && value == expected && !signbit(value) == !signbit(expected), "%s",
                text);
    }
}

static void a_far_digit_breaks_a_tie(void **state) {
    double value = 0;
    parse(sn_text_format(*state, "9007199254740993.%02000d", 0), &value);
    assert_near(value, 9007199254740992.0, 0);
    parse(sn_text_format(*state, "9007199254740993.%02000d", 1), &value);
    assert_near(value, 9007199254740994.0, 0);
}

static void integers_go_both_ways_up_to_their_limits(void **state) {
    const int64_t values[] = {0, -1, 46186158000, INT64_MAX, INT64_MIN};
    int64_t value = 0;
    for (int row = 0; row < SN_COUNT(values); row++) {
        sn_buffer buffer = {.arena = *state};
        sn_buffer_add_int(&buffer, values[row]);
        const char *text = sn_buffer_text(&buffer);
        assert_string_equal(text, sn_text_format(*state, "%lld", (long long)values[row]));
        assert_ptr_equal(sn_parse_int64(text, text + buffer.size, &value), text + buffer.size);
        assert_true(value == values[row]);
    }
    const char *refused[] = {"", "-", "9223372036854775808", "-9223372036854775809", "18446744073709551617"};
    for (int row = 0; row < SN_COUNT(refused); row++)
        assert_null(sn_parse_int64(refused[row], strchr(refused[row], 0), &value));
}

static const char *written(sn_arena *arena, double value, bool as_float) {
    sn_buffer buffer = {.arena = arena};
    if (as_float)
        sn_buffer_add_float(&buffer, (float)value);
    else
        sn_buffer_add_double(&buffer, value);
    return sn_buffer_text(&buffer);
}

static void writes_the_shortest_form(void **state) {
    const char *doubles[] = {"0",
                             "-0",
                             "100",
                             "-2.5",
                             "0.1",
                             "0.30000000000000004",
                             "0.000001",
                             "1e-7",
                             "1e15",
                             "1e23",
                             "999999999999999",
                             "5e-324",
                             "1.7976931348623157e308",
                             "0.3333333333333333"};
    for (int row = 0; row < SN_COUNT(doubles); row++)
        assert_string_equal(written(*state, strtod(doubles[row], NULL), false), doubles[row]);
    const char *floats[] = {"0.1", "0.33333334", "16777216", "999.99994", "3.4028235e38", "1e-45"};
    for (int row = 0; row < SN_COUNT(floats); row++)
        assert_string_equal(written(*state, strtof(floats[row], NULL), true), floats[row]);
    assert_string_equal(written(*state, -INFINITY, false), "-inf");
}

static void what_is_written_reads_back(void **state) {
    uint64_t seed = 3;
    for (int round = 0; round < 10000; round++) {
        double unit = random_between(&seed, -1, 1);
        double value = unit * pow(10, random_between(&seed, -1, 1) * (round % 2 ? 8 : 308));
        require(strtod(written(*state, value, false), NULL) == value, "%.17g", value);
        float single = (float)(unit * pow(10, random_between(&seed, -38, 38)));
        require(strtof(written(*state, single, true), NULL) == single, "%.9g", single);
    }
}

static void writes_fixed_decimals(void **state) {
    static const struct {
        double value;
        int decimals;
        const char *text;
    } cases[] = {{1.5, 3, "1.500"},
                 {-0.00004, 4, "0.0000"},
                 {-0.00006, 4, "-0.0001"},
                 {9.9996, 3, "10.000"},
                 {-2.7, 0, "-3"},
                 {1e20, 1, "100000000000000000000.0"},
                 {1.0 / 120, 9, "0.008333333"}};
    for (int row = 0; row < SN_COUNT(cases); row++) {
        sn_buffer buffer = {.arena = *state};
        sn_buffer_add_fixed(&buffer, cases[row].value, cases[row].decimals);
        assert_string_equal(sn_buffer_text(&buffer), cases[row].text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_decimal_forms_only),
        arena_test(rounds_as_the_c_library_does),
        arena_test(reads_the_same_in_the_middle_of_a_row),
        arena_test(a_far_digit_breaks_a_tie),
        arena_test(integers_go_both_ways_up_to_their_limits),
        arena_test(writes_the_shortest_form),
        arena_test(what_is_written_reads_back),
        arena_test(writes_fixed_decimals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
