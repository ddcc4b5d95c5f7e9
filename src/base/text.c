#include "base/text.h"

#include "base/list.h"

#include <string.h>

enum {
    LONGEST_COMPARED = 128, /* bytes in a word that may be misspelt */
    LETTERS_PER_SLIP = 3,
    SHORTEST_FRAGMENT = 3,
};

char *sn_text_copy(sn_arena *arena, const char *text, size_t length) {
    char *copy = SN_ARRAY_UNSET(arena, char, length + 1);
    if (length) memcpy(copy, text, length);
    copy[length] = 0;
    return copy;
}

char *sn_text_format(sn_arena *arena, const char *format, ...) {
    sn_buffer buffer = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    sn_buffer_format_list(&buffer, format, arguments);
    va_end(arguments);
    return (char *)sn_buffer_text(&buffer);
}

char *sn_text_lower(sn_arena *arena, const char *text) {
    char *lower = sn_text_copy(arena, text, strlen(text));
    for (char *letter = lower; *letter; letter++)
        *letter = sn_ascii_lower(*letter);
    return lower;
}

bool sn_text_equal(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

static bool same_letter(char a, char b) {
    return sn_ascii_lower(a) == sn_ascii_lower(b);
}

static size_t shared_start_folded(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] && same_letter(a[length], b[length]))
        length++;
    return length;
}

bool sn_text_equal_folded(const char *a, const char *b) {
    if (!a || !b) return a == b;
    size_t length = shared_start_folded(a, b);
    return !a[length] && !b[length];
}

bool sn_text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool sn_text_ends_with_folded(const char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && sn_text_equal_folded(text + length - suffix_length, suffix);
}

/* The fewest letters to add, drop, change or swap with a neighbour. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int rows[3][LONGEST_COMPARED + 1] = {0};
    for (int column = 0; column <= b_length; column++)
        rows[0][column] = column;
    for (int row = 1; row <= a_length; row++) {
        int *costs = rows[row % 3];
        const int *above = rows[(row + 2) % 3], *two_above = rows[(row + 1) % 3];
        costs[0] = row;
        for (int column = 1; column <= b_length; column++) {
            int cost = above[column - 1] + !same_letter(a[row - 1], b[column - 1]);
            cost = SN_MIN(cost, SN_MIN(above[column], costs[column - 1]) + 1);
            bool swapped = row > 1 && column > 1 && same_letter(a[row - 1], b[column - 2]) &&
                           same_letter(a[row - 2], b[column - 1]);
            costs[column] = swapped ? SN_MIN(cost, two_above[column - 2] + 1) : cost;
        }
    }
    return rows[a_length % 3][b_length];
}

static int nearest_by_edits(const char *word, const char *const *candidates, int count) {
    size_t length = strlen(word);
    if (length == 0 || length > LONGEST_COMPARED) return SN_NONE;
    int nearest = SN_NONE, allowed = SN_MIN(((int)length + 1) / LETTERS_PER_SLIP, (int)length - 1);
    for (int index = 0; index < count && allowed >= 0; index++) {
        size_t other = strlen(candidates[index]);
        if (other > LONGEST_COMPARED || SN_MAX(length, other) - SN_MIN(length, other) > (size_t)allowed) continue;
        int distance = edit_distance(word, (int)length, candidates[index], (int)other);
        if (distance > allowed) continue;
        nearest = index;
        allowed = distance - 1;
    }
    return nearest;
}

/* The shortest candidate that the word begins or ends. */
static int nearest_by_fragment(const char *word, const char *const *candidates, int count) {
    size_t length = strlen(word);
    int nearest = SN_NONE;
    for (int index = 0; index < count && length >= SHORTEST_FRAGMENT; index++) {
        const char *candidate = candidates[index];
        if (shared_start_folded(word, candidate) < length && !sn_text_ends_with_folded(candidate, word)) continue;
        if (nearest == SN_NONE || strlen(candidate) < strlen(candidates[nearest])) nearest = index;
    }
    return nearest;
}

int sn_text_nearest(const char *word, const char *const *candidates, int count) {
    int nearest = nearest_by_edits(word, candidates, count);
    return nearest != SN_NONE ? nearest : nearest_by_fragment(word, candidates, count);
}

const char *sn_text_suggestion(sn_arena *arena, const char *word, const char *const *candidates, int count) {
    int nearest = sn_text_nearest(word, candidates, count);
    return nearest == SN_NONE ? "" : sn_text_format(arena, "; did you mean \"%s\"?", candidates[nearest]);
}

const char *sn_text_join(sn_arena *arena, const char *const *items, int count, int most) {
    sn_buffer out = {.arena = arena};
    for (int index = 0; index < SN_MIN(count, most); index++)
        sn_buffer_format(&out, "%s%s", index ? ", " : "", items[index]);
    if (count > most) sn_buffer_format(&out, " and %d more", count - most);
    return sn_buffer_text(&out);
}
