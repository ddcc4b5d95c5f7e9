#include "batch/pattern.h"

#include "base/list.h"
#include "base/path.h"
#include "base/text.h"
#include "engine/take_files.h"

#include <string.h>

static const char STEM[] = "{stem}", FOLDER[] = "{folder}";

bool sn_pattern_check(sn_arena *arena, const char *pattern, sn_error *err) {
    static const char *const known[] = {STEM, FOLDER, SN_TAKE_FIELD};
    for (const char *open = strchr(pattern, '{'); open; open = strchr(open + 1, '{')) {
        if (sn_text_starts_with(open, STEM) || sn_text_starts_with(open, FOLDER) ||
            sn_text_starts_with(open, SN_TAKE_FIELD))
            continue;
        const char *close = strchr(open, '}');
        const char *word = close ? sn_text_copy(arena, open, (size_t)(close - open) + 1) : open;
        return sn_fail(err, SN_ERR_INPUT, "it can hold %s, %s and %s, but not %s%s", STEM, FOLDER, SN_TAKE_FIELD, word,
                       sn_text_suggestion(arena, word, known, SN_COUNT(known)));
    }
    return true;
}

const char *sn_pattern_expand(sn_arena *arena, const char *pattern, const char *clip) {
    sn_buffer path = {.arena = arena};
    while (*pattern) {
        size_t length = strcspn(pattern, "{");
        sn_buffer_add(&path, pattern, length);
        pattern += length;
        if (sn_text_starts_with(pattern, STEM)) {
            sn_buffer_add_text(&path, sn_path_stem(arena, clip));
            pattern += strlen(STEM);
        } else if (sn_text_starts_with(pattern, SN_TAKE_FIELD)) {
            sn_buffer_add(&path, pattern++, 1);
        } else if (*pattern) {
            sn_buffer_add_text(&path, sn_path_folder(arena, clip));
            pattern += strlen(FOLDER);
            /* A clip directly in rootdir has no folder, which must not leave a path that starts at the root. */
            bool ends_a_folder = path.size == 0 || path.data[path.size - 1] == '/';
            if (ends_a_folder && *pattern == '/') pattern++;
        }
    }
    return sn_buffer_text(&path);
}

size_t sn_pattern_fixed_length(const char *pattern) {
    size_t length = strcspn(pattern, "{");
    while (length > 0 && pattern[length - 1] != '/')
        length--;
    return length;
}
