#include "base/text.h"

#include "base/list.h"

enum { DIGIT_BITS = 6, DIGIT_MASK = 63, GROUP_BYTES = 3, GROUP_DIGITS = 4 };

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void sn_base64_encode(sn_buffer *out, sn_bytes bytes) {
    uint8_t *text = sn_buffer_extend(out, (bytes.size + GROUP_BYTES - 1) / GROUP_BYTES * GROUP_DIGITS);
    for (size_t at = 0; at < bytes.size; at += GROUP_BYTES) {
        size_t count = SN_MIN(bytes.size - at, GROUP_BYTES);
        uint32_t group = 0;
        for (size_t byte = 0; byte < GROUP_BYTES; byte++)
            group = group << 8 | (byte < count ? bytes.data[at + byte] : 0);
        for (size_t digit = 0; digit < GROUP_DIGITS; digit++)
            *text++ = digit <= count ? alphabet[group >> (GROUP_DIGITS - 1 - digit) * DIGIT_BITS & DIGIT_MASK] : '=';
    }
}

static bool is_space(uint8_t letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

bool sn_base64_decode(sn_arena *arena, sn_bytes text, sn_bytes *out) {
    uint8_t value_plus_one[UINT8_MAX + 1] = {0};
    for (int value = 0; value <= DIGIT_MASK; value++)
        value_plus_one[(uint8_t)alphabet[value]] = (uint8_t)(value + 1);
    while (text.size && (text.data[text.size - 1] == '=' || is_space(text.data[text.size - 1])))
        text.size--;

    uint8_t *bytes = SN_ARRAY_UNSET(arena, uint8_t, (text.size / GROUP_DIGITS + 1) * GROUP_BYTES);
    size_t size = 0;
    uint32_t bits = 0;
    int bit_count = 0;
    for (size_t at = 0; at < text.size; at++) {
        uint8_t letter = text.data[at];
        if (!value_plus_one[letter]) {
            if (is_space(letter)) continue;
            return false;
        }
        bits = bits << DIGIT_BITS | (value_plus_one[letter] - 1U);
        bit_count += DIGIT_BITS;
        if (bit_count < 8) continue;
        bit_count -= 8;
        bytes[size++] = (uint8_t)(bits >> bit_count);
    }
    bytes[size] = 0;
    *out = (sn_bytes){bytes, size};
    return bit_count != DIGIT_BITS; /* one digit alone holds no byte */
}
