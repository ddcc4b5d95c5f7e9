#include "base/map.h"
#include "base/notes.h"
#include "base/sort.h"
#include "base/text.h"
#include "support/check.h"

static void a_list_grows_and_its_old_items_stay_readable(void **state) {
    sn_int_list list = {0};
    SN_PUSH(*state, list, 7);
    const int *early = list.items;
    for (int value = 1; value < 5000; value++)
        SN_PUSH(*state, list, value);
    assert_int_equal(list.count, 5000);
    assert_int_equal(*SN_LAST(list), 4999);
    assert_int_equal(list.items[0], 7);
    assert_int_equal(early[0], 7);
}

static void a_map_finds_numbers(void **state) {
    sn_map map = {0};
    assert_int_equal(sn_map_get(&map, 0), SN_NONE);
    const int64_t stride = (int64_t)1 << 40;
    for (int value = 0; value < 3000; value++)
        sn_map_put(*state, &map, (value - 1500) * stride, value);
    sn_map_put(*state, &map, 0, 9);
    assert_int_equal(map.count, 3000);
    for (int value = 0; value < 3000; value++) {
        assert_int_equal(sn_map_get(&map, (value - 1500) * stride), value == 1500 ? 9 : value);
        assert_int_equal(sn_map_get(&map, (value - 1500) * stride + 1), SN_NONE);
    }
}

static void a_map_finds_text_by_content_and_pointers_by_address(void **state) {
    sn_map names = {0}, addresses = {0};
    const char *empty = "", *copy = sn_text_copy(*state, "", 0);
    sn_map_put_text(*state, &names, empty, 1000);
    sn_map_put_pointer(*state, &addresses, empty, 0);
    for (int value = 0; value < 100; value++)
        sn_map_put_text(*state, &names, sn_text_format(*state, "joint%d", value), value);
    assert_int_equal(sn_map_get_text(&names, copy), 1000);
    assert_int_equal(sn_map_get_text(&names, "joint42"), 42);
    assert_int_equal(sn_map_get_text(&names, "Joint42"), SN_NONE);
    assert_int_equal(sn_map_get_pointer(&addresses, empty), 0);
    assert_int_equal(sn_map_get_pointer(&addresses, copy), SN_NONE);
}

static void a_buffer_formats_text_of_any_length(void **state) {
    for (int width = 1; width < 300; width++) {
        sn_buffer buffer = {.arena = *state};
        assert_string_equal(sn_buffer_text(&buffer), "");
        sn_buffer_add_text(&buffer, "<");
        sn_buffer_format(&buffer, "%*d>", width, 7);
        assert_int_equal(strlen(sn_buffer_text(&buffer)), width + 2);
        assert_string_equal(sn_buffer_text(&buffer) + width, "7>");
    }
}

static void bytes_compare_within_their_size(void **state) {
    (void)state;
    sn_bytes cut = {(const uint8_t *)"glTF", 3};
    assert_true(sn_bytes_start_with(cut, "glT"));
    assert_false(sn_bytes_start_with(cut, "glTF"));
    assert_true(sn_bytes_equal((sn_bytes){0}, sn_bytes_of_text("")));
}

static void notes_are_kept_once_and_capped(void **state) {
    sn_notes notes = {.arena = *state};
    sn_notes_add(NULL, SN_NOTE_INFO, "unheard");
    sn_notes_add(&notes, SN_NOTE_INFO, "%d lights", 2);
    sn_notes_add(&notes, SN_NOTE_INFO, "2 lights");
    assert_int_equal(notes.list.count, 1);
    for (int index = 0; index < 200; index++)
        sn_notes_add(&notes, SN_NOTE_DROPPED, "%d lights", index);
    assert_int_equal(notes.list.count, 100);
    assert_string_equal(notes.list.items[99].text, "98 lights");
}

typedef struct ticket {
    int key, number, check;
} ticket;

static int by_key(const void *a, const void *b) {
    return ((const ticket *)a)->key - ((const ticket *)b)->key;
}

static void sorting_keeps_equal_items_in_order(void **state) {
    for (int count = 0; count < 3000; count = count * 2 + 1) {
        ticket *tickets = SN_ARRAY(*state, ticket, count);
        for (int i = 0; i < count; i++)
            tickets[i] = (ticket){i * 37 % 11, i, -i};
        sn_sort(tickets, (size_t)count, sizeof *tickets, by_key);
        const ticket *next = tickets;
        for (int key = 0; key < 11; key++)
            for (int i = 0; i < count; i++)
                if (i * 37 % 11 == key) assert_memory_equal(next++, (&(ticket){key, i, -i}), sizeof *next);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(a_list_grows_and_its_old_items_stay_readable),
        arena_test(a_map_finds_numbers),
        arena_test(a_map_finds_text_by_content_and_pointers_by_address),
        arena_test(a_buffer_formats_text_of_any_length),
        cmocka_unit_test(bytes_compare_within_their_size),
        arena_test(sorting_keeps_equal_items_in_order),
        arena_test(notes_are_kept_once_and_capped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
