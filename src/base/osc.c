#include "base/osc.h"

#include <string.h>

/* The name, and the time tag that means "at once". */
static const uint8_t BUNDLE_HEAD[] = {'#', 'b', 'u', 'n', 'd', 'l', 'e', 0, 0, 0, 0, 0, 0, 0, 0, 1};

enum { WORD = 4, BUNDLE_NAME_SIZE = 8, DEEPEST_BUNDLE = 8 };

static uint64_t big_endian(const uint8_t *bytes, int count) {
    uint64_t value = 0;
    for (int i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

/* Takes `size` bytes off the front, and the zeros that fill up their last word. */
static bool take(sn_bytes *rest, uint64_t size) {
    uint64_t padded = (size + WORD - 1) / WORD * WORD;
    if (padded > rest->size) return false;
    for (; size < padded; size++)
        if (rest->data[size]) return false;
    *rest = (sn_bytes){rest->data + padded, rest->size - (size_t)padded};
    return true;
}

static bool take_text(sn_bytes *rest) {
    const uint8_t *end = memchr(rest->data, 0, rest->size);
    return end && take(rest, (uint64_t)(end - rest->data) + 1);
}

static bool take_argument(sn_bytes *rest, char type) {
    if (strchr("sS", type)) return take_text(rest);
    if (strchr("ifcmr", type)) return take(rest, WORD);
    if (strchr("hdt", type)) return take(rest, 2 * WORD);
    if (type == 'b') return rest->size >= WORD && take(rest, WORD + big_endian(rest->data, WORD));
    return strchr("TFNI[]", type) != NULL;
}

static double number_at(const uint8_t *argument, char type) {
    union {
        uint32_t bits;
        int32_t whole;
        float fraction;
    } narrow = {(uint32_t)big_endian(argument, WORD)};
    if (type == 'i' || type == 'f') return type == 'i' ? (double)narrow.whole : narrow.fraction;
    union {
        uint64_t bits;
        int64_t whole;
        double fraction;
    } wide = {big_endian(argument, 2 * WORD)};
    return type == 'h' ? (double)wide.whole : wide.fraction;
}

static bool parse_message(sn_arena *arena, sn_bytes bytes, sn_osc_messages *out) {
    if (bytes.size == 0 || bytes.data[0] != '/') return false;
    sn_bytes rest = {SN_COPY(arena, uint8_t, bytes.data, bytes.size), bytes.size};
    sn_osc_message message = {(const char *)rest.data};
    if (!take_text(&rest)) return false;
    const char *types = (const char *)rest.data;
    if (!take_text(&rest) || *types++ != ',') return false;
    bool fits = true; /* the shape, so far */
    for (const char *type = types; *type; type++) {
        const uint8_t *argument = rest.data;
        if (!take_argument(&rest, *type)) return false;
        if (type == types && strchr("sS", *type)) {
            message.text = (const char *)argument;
            continue;
        }
        fits = fits && strchr("ifhd", *type) && message.number_count < SN_OSC_MOST_NUMBERS;
        if (fits) message.numbers[message.number_count++] = number_at(argument, *type);
    }
    if (rest.size > 0) return false;
    SN_PUSH(arena, *out, message);
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): bundles nest, to a bounded depth */
static bool parse_element(sn_arena *arena, sn_bytes bytes, int depth, sn_osc_messages *out) {
    if (bytes.size < sizeof BUNDLE_HEAD || memcmp(bytes.data, BUNDLE_HEAD, BUNDLE_NAME_SIZE) != 0)
        return parse_message(arena, bytes, out);
    if (depth == DEEPEST_BUNDLE) return false;
    bool is_sound = true;
    for (size_t at = sizeof BUNDLE_HEAD; at < bytes.size;) {
        if (bytes.size - at < WORD) return false;
        size_t size = (size_t)big_endian(bytes.data + at, WORD);
        at += WORD;
        if (size > bytes.size - at) return false;
        is_sound &= parse_element(arena, (sn_bytes){bytes.data + at, size}, depth + 1, out);
        at += size;
    }
    return is_sound;
}

bool sn_osc_parse(sn_arena *arena, sn_bytes packet, sn_osc_messages *out) {
    return parse_element(arena, packet, 0, out);
}

static void put_word(uint8_t *place, uint32_t value) {
    for (int i = 0; i < WORD; i++)
        place[i] = (uint8_t)(value >> (8 * (WORD - 1 - i)));
}

static void add_text(sn_buffer *bundle, const char *text) {
    sn_buffer_add_text(bundle, text);
    sn_buffer_repeat(bundle, 0, WORD - strlen(text) % WORD);
}

void sn_osc_bundle_add(sn_buffer *bundle, const sn_osc_message *message, bool as_integers) {
    if (bundle->size == 0) sn_buffer_add(bundle, BUNDLE_HEAD, sizeof BUNDLE_HEAD);
    sn_buffer_repeat(bundle, 0, WORD);
    size_t start = bundle->size;
    char types[sizeof ",s" + SN_OSC_MOST_NUMBERS] = {',', message->text ? 's' : 0};
    memset(types + strlen(types), as_integers ? 'i' : 'f', (size_t)message->number_count);
    add_text(bundle, message->address);
    add_text(bundle, types);
    if (message->text) add_text(bundle, message->text);
    for (int i = 0; i < message->number_count; i++) {
        union {
            float fraction;
            uint32_t bits;
        } number = {(float)message->numbers[i]};
        put_word(sn_buffer_extend(bundle, WORD), as_integers ? (uint32_t)(int32_t)message->numbers[i] : number.bits);
    }
    put_word(bundle->data + start - WORD, (uint32_t)(bundle->size - start));
}
