#include "base/osc.h"

#include <lo/lo.h>
#include <string.h>

/* The name, and the time tag that means "at once". */
static const uint8_t BUNDLE_HEAD[] = {'#', 'b', 'u', 'n', 'd', 'l', 'e', 0, 0, 0, 0, 0, 0, 0, 0, 1};

enum { WORD = 4, BUNDLE_NAME_SIZE = 8, DEEPEST_BUNDLE = 8 };

static void free_message(void *message) {
    lo_message_free(message);
}

/* liblo aligns arguments to four bytes, which is less than its own union asks for. */
static bool read_number(char type, const void *argument, double *out) {
    union {
        float f;
        double d;
        int32_t i;
        int64_t h;
    } value;
    if (type != LO_FLOAT && type != LO_INT32 && type != LO_DOUBLE && type != LO_INT64) return false;
    memcpy(&value, argument, type == LO_FLOAT || type == LO_INT32 ? WORD : 2 * WORD);
    *out = type == LO_FLOAT ? value.f : type == LO_INT32 ? value.i : type == LO_DOUBLE ? value.d : (double)value.h;
    return true;
}

static bool parse_message(sn_arena *arena, sn_bytes bytes, sn_osc_messages *out) {
    if (bytes.size == 0 || bytes.data[0] != '/') return false;
    /* liblo reads a blob's length before it checks that there is one, so the copy has a word to spare. */
    char *copy = SN_ARRAY(arena, char, bytes.size + WORD);
    memcpy(copy, bytes.data, bytes.size);
    lo_message decoded = lo_message_deserialise(copy, bytes.size, NULL);
    if (!decoded) return false;
    sn_arena_defer(arena, free_message, decoded);

    sn_osc_message message = {copy};
    const char *types = lo_message_get_types(decoded);
    lo_arg **arguments = lo_message_get_argv(decoded);
    if (*types && !arguments) return false;
    if (*types == LO_STRING || *types == LO_SYMBOL) message.text = (const char *)arguments[0];
    for (int i = message.text != NULL; types[i] && message.number_count < SN_OSC_MOST_NUMBERS; i++) {
        if (!read_number(types[i], arguments[i], &message.numbers[message.number_count])) break;
        message.number_count++;
    }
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
        size_t size = 0;
        for (int i = 0; i < WORD; i++)
            size = size << 8 | bytes.data[at++];
        if (size > bytes.size - at) return false;
        is_sound &= parse_element(arena, (sn_bytes){bytes.data + at, size}, depth + 1, out);
        at += size;
    }
    return is_sound;
}

bool sn_osc_parse(sn_arena *arena, sn_bytes packet, sn_osc_messages *out) {
    return parse_element(arena, packet, 0, out);
}

void sn_osc_bundle_add(sn_buffer *bundle, const sn_osc_message *message, bool as_integers) {
    lo_message coded = lo_message_new();
    if (coded) sn_arena_defer(bundle->arena, free_message, coded);
    bool failed = !coded || (message->text && lo_message_add_string(coded, message->text) < 0);
    for (int i = 0; i < message->number_count && !failed; i++)
        failed = (as_integers ? lo_message_add_int32(coded, (int32_t)message->numbers[i])
                              : lo_message_add_float(coded, (float)message->numbers[i])) < 0;
    if (failed) sn_arena_charge(bundle->arena, SIZE_MAX / 2); /* liblo is out of memory, so unwind as an arena does */

    if (bundle->size == 0) sn_buffer_add(bundle, BUNDLE_HEAD, sizeof BUNDLE_HEAD);
    size_t size = lo_message_length(coded, message->address);
    for (int i = WORD - 1; i >= 0; i--)
        sn_buffer_repeat(bundle, (uint8_t)(size >> (8 * i)), 1);
    lo_message_serialise(coded, message->address, sn_buffer_extend(bundle, size), &size);
}
