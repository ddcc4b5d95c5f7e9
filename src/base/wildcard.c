#include "base/wildcard.h"

#include "base/text.h"

#include <string.h>

typedef struct cover {
    const char *from, *to;
} cover;

static const char *next_character(const char *text) {
    do
        text++;
    while ((*text & 0xC0) == 0x80);
    return text;
}

/* Only the latest star ever has to cover more, so no pattern takes longer than its length times the text's.
 * `covers` has room for each star, or is NULL. */
static bool match(const char *pattern, const char *text, cover *covers) {
    const char *after_star = NULL;
    cover latest = {0};
    for (int stars = 0; *pattern || *text;) {
        if (*pattern == '*') {
            after_star = ++pattern;
            latest = (cover){text, text};
            stars++;
        } else if (*text && (*pattern == '?' || sn_ascii_lower(*pattern) == sn_ascii_lower(*text))) {
            text = *pattern++ == '?' ? next_character(text) : text + 1;
        } else if (after_star && *latest.to) {
            pattern = after_star;
            text = latest.to = next_character(latest.to);
        } else {
            return false;
        }
        if (covers && stars > 0) covers[stars - 1] = latest;
    }
    return true;
}

bool sn_has_wildcards(const char *pattern) {
    return strpbrk(pattern, "*?") != NULL;
}

bool sn_wildcard_fits(const char *pattern, const char *text) {
    return match(pattern, text, NULL);
}

const char *sn_wildcard_replace(sn_arena *arena, const char *pattern, const char *text, const char *replacement) {
    cover *covers = SN_ARRAY(arena, cover, strlen(pattern) + 1);
    if (!match(pattern, text, covers)) return NULL;
    sn_buffer out = {.arena = arena};
    for (; *replacement; replacement++) {
        if (*replacement != '*') {
            sn_buffer_add(&out, replacement, 1);
        } else if (covers->from) {
            sn_buffer_add(&out, covers->from, (size_t)(covers->to - covers->from));
            covers++;
        }
    }
    return sn_buffer_text(&out);
}
