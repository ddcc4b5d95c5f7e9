#include "base/text.h"

#include <string.h>

enum {
    LAST_CHARACTER = 0x10FFFF,
    REPLACEMENT_CHARACTER = 0xFFFD,
    HIGH_SURROGATES = 0xD800,
    LOW_SURROGATES = 0xDC00,
    SURROGATE_BITS = 10,
    FIRST_PAIRED = 0x10000,
    LONGEST_SEQUENCE = 4,
};

/* By the length of a UTF-8 sequence: the least character that needs it, and the mark in its first byte. */
static const uint32_t least_character[LONGEST_SEQUENCE + 1] = {0, 0, 0x80, 0x800, FIRST_PAIRED};
static const uint8_t lead_mark[LONGEST_SEQUENCE + 1] = {0, 0, 0xC0, 0xE0, 0xF0};

static bool is_surrogate_of(uint32_t kind, uint32_t character) {
    return character >> SURROGATE_BITS == kind >> SURROGATE_BITS;
}

static bool is_surrogate(uint32_t character) {
    return is_surrogate_of(HIGH_SURROGATES, character) || is_surrogate_of(LOW_SURROGATES, character);
}

/* Returns the length of the sequence at `text`, or 0 if it is not UTF-8. */
static int read_utf8(const char *text, uint32_t *character) {
    const uint8_t *bytes = (const uint8_t *)text;
    *character = bytes[0];
    if (bytes[0] < 0x80) return 1;
    int length = LONGEST_SEQUENCE;
    while (bytes[0] < lead_mark[length])
        length--;
    if (length == 1) return 0;
    uint32_t value = bytes[0] - lead_mark[length];
    for (int index = 1; index < length; index++) {
        if ((bytes[index] & 0xC0) != 0x80) return 0;
        value = value << 6 | (bytes[index] & 0x3F);
    }
    if (value < least_character[length] || value > LAST_CHARACTER || is_surrogate(value)) return 0;
    *character = value;
    return length;
}

static void add_utf8(sn_buffer *out, uint32_t character) {
    int length = LONGEST_SEQUENCE;
    while (character < least_character[length])
        length--;
    uint8_t *bytes = sn_buffer_extend(out, (size_t)length);
    for (int index = length - 1; index > 0; index--, character >>= 6)
        bytes[index] = (uint8_t)(0x80 | (character & 0x3F));
    bytes[0] = (uint8_t)(lead_mark[length] | character);
}

static bool is_control(uint32_t character) {
    return character < ' ' || (character >= 0x7F && character < 0xA0);
}

static bool is_clean(const char *text, bool hide_controls) {
    while (*text) {
        uint32_t character;
        int length = read_utf8(text, &character);
        if (!length || (hide_controls && is_control(character))) return false;
        text += length;
    }
    return true;
}

static const char *cleaned(sn_arena *arena, const char *text, bool hide_controls) {
    if (is_clean(text, hide_controls)) return text;
    sn_buffer out = {.arena = arena};
    while (*text) {
        uint32_t character;
        int length = read_utf8(text, &character);
        add_utf8(&out, hide_controls && is_control(character) ? '?' : character);
        text += length ? length : 1;
    }
    return sn_buffer_text(&out);
}

const char *sn_text_valid(sn_arena *arena, const char *text) {
    return cleaned(arena, text, false);
}

const char *sn_text_printable(sn_arena *arena, const char *text) {
    return cleaned(arena, text, true);
}

static uint32_t utf16_unit(const uint8_t *bytes, bool big_endian) {
    return (uint32_t)bytes[!big_endian] << 8 | bytes[big_endian];
}

static sn_bytes decode_utf16(sn_arena *arena, sn_bytes file, size_t start, bool big_endian) {
    sn_buffer out = {.arena = arena};
    for (size_t at = start; at + 2 <= file.size; at += 2) {
        uint32_t character = utf16_unit(file.data + at, big_endian);
        uint32_t next = at + 4 <= file.size ? utf16_unit(file.data + at + 2, big_endian) : 0;
        if (is_surrogate_of(HIGH_SURROGATES, character) && is_surrogate_of(LOW_SURROGATES, next)) {
            character = FIRST_PAIRED + ((character - HIGH_SURROGATES) << SURROGATE_BITS) + (next - LOW_SURROGATES);
            at += 2;
        }
        add_utf8(&out, is_surrogate(character) ? REPLACEMENT_CHARACTER : character);
    }
    sn_buffer_text(&out);
    return sn_buffer_bytes(&out);
}

sn_bytes sn_text_decode(sn_arena *arena, sn_bytes file) {
    static const char utf8_mark[] = "\xEF\xBB\xBF";
    if (sn_bytes_start_with(file, utf8_mark))
        return (sn_bytes){file.data + strlen(utf8_mark), file.size - strlen(utf8_mark)};
    if (sn_bytes_start_with(file, "\xFF\xFE")) return decode_utf16(arena, file, 2, false);
    if (sn_bytes_start_with(file, "\xFE\xFF")) return decode_utf16(arena, file, 2, true);
    return file;
}
