/* Changes a text by whole numbers, quoted words and lines. */
#include "fuzz/fuzz.h"

#include "base/list.h"
#include "base/text.h"
#include "support/check.h"

enum { LONGEST_PIECE = 512 };

typedef struct span {
    size_t start, size;
} span;

const char *fuzz_awkward_number(uint64_t *seed) {
    /* clang-format off */
    static const char *const numbers[] = {
        "0", "1", "2", "3", "4", "5", "6", "7", "-1", "-2", "0.5", "90", "180", "255", "65536", "1000000",
        "2147483647", "-2147483648", "4294967295", "9223372036854775807", "-9223372036854775807",
        "1e-9", "1e-45", "1e-300", "1e20", "3e38", "-3e38", "1e150", "1.7e308", "-1.7e308"};
    /* clang-format on */
    return numbers[random_bits(seed) % SN_COUNT(numbers)];
}

static bool is_in_number(uint8_t letter) {
    return sn_ascii_is_digit((char)letter) || letter == '.' || letter == '-';
}

static bool is_in_word(uint8_t letter) {
    return sn_ascii_lower((char)letter) >= 'a' && sn_ascii_lower((char)letter) <= 'z';
}

static bool is_in_text(uint8_t letter) {
    return letter != '"';
}

static bool is_in_line(uint8_t letter) {
    return letter != '\n';
}

/* The run of such letters at, or next after, a random place. */
static span pick(sn_bytes text, bool (*belongs)(uint8_t), uint64_t *seed) {
    size_t start = random_bits(seed) % text.size;
    while (start < text.size && !belongs(text.data[start]))
        start++;
    size_t end = start;
    while (start > 0 && belongs(text.data[start - 1]))
        start--;
    while (end < text.size && belongs(text.data[end]))
        end++;
    return (span){start, end - start};
}

static size_t replace(uint8_t *data, size_t size, size_t room, span old, sn_bytes with) {
    uint8_t piece[LONGEST_PIECE];
    if (with.size > sizeof piece || size - old.size + with.size > room) return size;
    memcpy(piece, with.data, with.size);
    memmove(data + old.start + with.size, data + old.start + old.size, size - old.start - old.size);
    memcpy(data + old.start, piece, with.size);
    return size - old.size + with.size;
}

size_t fuzz_mutate_text(uint8_t *data, size_t size, size_t room, uint64_t seed) {
    static bool (*const kinds[])(uint8_t) = {is_in_number, is_in_word, is_in_text, is_in_line};
    sn_bytes text = {data, size};
    uint64_t choice = random_bits(&seed) % 10;
    if (size == 0 || choice < 2) return LLVMFuzzerMutate(data, size, room);
    if (choice < 5) {
        span number = pick(text, is_in_number, &seed);
        return replace(data, size, room, number, sn_bytes_of_text(fuzz_awkward_number(&seed)));
    }
    bool (*kind)(uint8_t) = choice == 5 ? is_in_line : kinds[random_bits(&seed) % SN_COUNT(kinds)];
    span old = pick(text, kind, &seed), other = pick(text, kind, &seed);
    if (choice == 5) other.size = 0;
    if (choice == 6) old.size = 0;
    return replace(data, size, room, old, (sn_bytes){data + other.start, other.size});
}
