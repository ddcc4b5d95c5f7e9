#include "scene/event_names.h"

#include "base/list.h"
#include "base/text.h"

#include <string.h>

static bool is_upper(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

/* Letters of other scripts count as lower case, so that they stay within their word. */
static bool is_lower(char letter) {
    return (letter >= 'a' && letter <= 'z') || (unsigned char)letter >= 0x80;
}

/* `LFoot` and `leftFoot` are two words each; anything but a letter is a word by itself. */
static size_t word_length(const char *text) {
    size_t length = 1;
    if (is_upper(text[0]) && !is_lower(text[1]))
        while (is_upper(text[length]) && !is_lower(text[length + 1]))
            length++;
    else if (is_upper(text[0]) || is_lower(text[0]))
        while (is_lower(text[length]))
            length++;
    return length;
}

static const char *other_side(const char *word, size_t length) {
    static const char *const twins[][2] = {
        {"Left", "Right"}, {"left", "right"}, {"LEFT", "RIGHT"}, {"L", "R"}, {"l", "r"}};
    for (int i = 0; i < SN_COUNT(twins); i++)
        for (int side = 0; side < 2; side++)
            if (strlen(twins[i][side]) == length && !memcmp(word, twins[i][side], length)) return twins[i][!side];
    return NULL;
}

const char *sn_event_name_mirrored(sn_arena *arena, const char *name) {
    sn_buffer out = {.arena = arena};
    for (size_t length; *name; name += length) {
        length = word_length(name);
        const char *other = other_side(name, length);
        sn_buffer_add(&out, other ? other : name, other ? strlen(other) : length);
    }
    return sn_buffer_text(&out);
}
