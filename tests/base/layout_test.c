#include "base/layout.h"

#include "support/check.h"

static const char *table_text(sn_arena *arena, const char *columns, const char *const *cells, int count) {
    sn_table table = {.arena = arena, .columns = columns};
    for (int i = 0; i < count; i++)
        sn_table_add(&table, cells[i]);
    sn_buffer out = {.arena = arena};
    sn_table_write(&out, &table, 1);
    return sn_buffer_text(&out);
}

static void columns_align_by_characters_and_lines_end_without_spaces(void **state) {
    static const char *const cells[] = {"Größe", "5", "a", "x", "100", "", "y", "", "b"};
    assert_string_equal(table_text(*state, "lrl", cells, SN_COUNT(cells)), " Größe    5  a\n"
                                                                           " x      100\n"
                                                                           " y           b\n");
}

static void cells_cannot_drive_a_terminal(void **state) {
    static const char *const cells[] = {"a\x1b[2Jb"};
    assert_null(strchr(table_text(*state, "l", cells, 1), '\x1b'));
}

static void a_last_column_wraps_under_itself(void **state) {
    static const char *const cells[] = {
        "key", "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"};
    assert_string_equal(table_text(*state, "lw", cells, SN_COUNT(cells)),
                        " key  one two three four five six seven eight nine ten eleven twelve thirteen\n"
                        "      fourteen fifteen\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(columns_align_by_characters_and_lines_end_without_spaces),
        arena_test(cells_cannot_drive_a_terminal),
        arena_test(a_last_column_wraps_under_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
