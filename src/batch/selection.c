#include "batch/selection.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "base/wildcard.h"

#include <string.h>

void sn_selection_add(sn_arena *arena, sn_selection *selection, const char *entry) {
    const char *path = sn_path_normalize(arena, entry), *key = sn_text_lower(arena, path);
    if (!*path || sn_text_equal(path, ".")) path = key = "*";
    if (sn_map_get_text(&selection->plain, key) != SN_NONE) return;
    if (sn_has_wildcards(path))
        SN_PUSH(arena, selection->patterns, selection->entries.count);
    else
        sn_map_put_text(arena, &selection->plain, key, selection->entries.count);
    SN_PUSH(arena, selection->entries, path);
}

bool sn_selection_read_list(sn_arena *arena, const char *path, sn_text_list *entries, sn_error *err) {
    static const char PADDING[] = " \t\r\n\""; /* Windows copies a path with quotes around it */
    sn_bytes bytes;
    if (!sn_file_read(arena, path, &bytes, err)) return false;
    int earlier = entries->count;
    for (const char *line = (const char *)sn_text_decode(arena, bytes).data; *(line += strspn(line, PADDING));) {
        size_t whole = strcspn(line, "\r\n"), length = whole;
        while (strchr(PADDING, line[length - 1]))
            length--;
        if (*line != '#') SN_PUSH(arena, *entries, sn_text_copy(arena, line, length));
        line += whole;
    }
    return entries->count > earlier || sn_fail(err, SN_ERR_INPUT, "%s: the list names no file", path);
}

static bool mark(int entry, bool *used) {
    if (entry != SN_NONE && used) used[entry] = true;
    return entry != SN_NONE;
}

bool sn_selection_holds(sn_arena *arena, const sn_selection *selection, const char *name, bool *used) {
    if (selection->entries.count == 0) return false;
    char *key = sn_text_lower(arena, name);
    bool holds = mark(sn_map_get_text(&selection->plain, sn_path_name(key)), used);
    for (char *end = strchr(key, 0); end; end = strrchr(key, '/')) {
        *end = 0;
        holds |= mark(sn_map_get_text(&selection->plain, key), used);
    }
    for (int i = 0; i < selection->patterns.count; i++) {
        int entry = selection->patterns.items[i];
        const char *pattern = selection->entries.items[entry];
        if (sn_wildcard_fits(pattern, name) || sn_wildcard_fits(pattern, sn_path_name(name))) holds = mark(entry, used);
    }
    return holds;
}
