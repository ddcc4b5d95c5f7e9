#include "base/path.h"

#include "base/list.h"
#include "base/platform.h"
#include "base/text.h"

#include <string.h>

#define SEPARATORS "/\\"

static bool is_separator(char letter) {
    return letter == '/' || letter == '\\';
}

/* Elsewhere, two slashes mean no more than one. */
static bool names_a_share(const char *path) {
    return is_separator(path[0]) && is_separator(path[1]) && path[2] && !is_separator(path[2]) &&
           (SN_IS_WINDOWS || sn_text_starts_with(path, "\\\\"));
}

size_t sn_path_root_length(const char *path) {
    if (names_a_share(path)) {
        bool has_prefix = path[2] == '?' && strcspn(path + 2, SEPARATORS) == 1;
        bool is_prefixed_share = has_prefix && path[3] && strncmp(path + 4, "UNC", 3) == 0 && is_separator(path[7]);
        size_t length = is_prefixed_share ? 8 : 2;
        for (int name = 0; name < 2; name++) {
            length += strcspn(path + length, SEPARATORS);
            length += path[length] != 0;
        }
        return length;
    }
    if (is_separator(path[0])) return 1;
    char drive = sn_ascii_lower(path[0]);
    return drive >= 'a' && drive <= 'z' && path[1] == ':' && is_separator(path[2]) ? 3 : 0;
}

/* Takes the next name off the path. It is empty at the end. */
static sn_bytes next_name(const char **path) {
    const char *name = *path + strspn(*path, SEPARATORS);
    size_t length = strcspn(name, SEPARATORS);
    *path = name + length;
    return (sn_bytes){(const uint8_t *)name, length};
}

static bool name_is(sn_bytes name, const char *text) {
    return sn_bytes_equal(name, sn_bytes_of_text(text));
}

const char *sn_path_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1]))
        name--;
    return name;
}

const char *sn_path_extension(const char *path) {
    const char *name = sn_path_name(path);
    const char *dot = strrchr(name + strspn(name, "."), '.');
    return dot ? dot : name + strlen(name);
}

const char *sn_path_stem(sn_arena *arena, const char *path) {
    return sn_path_with_suffix(arena, sn_path_name(path), "");
}

const char *sn_path_folder(sn_arena *arena, const char *path) {
    size_t root = sn_path_root_length(path), length = (size_t)(sn_path_name(path) - path);
    while (length > root && is_separator(path[length - 1]))
        length--;
    return sn_text_copy(arena, path, SN_MAX(length, root));
}

const char *sn_path_with_suffix(sn_arena *arena, const char *path, const char *suffix) {
    return sn_text_format(arena, "%.*s%s", (int)(sn_path_extension(path) - path), path, suffix);
}

bool sn_path_is_absolute(const char *path) {
    return sn_path_root_length(path) > 0;
}

const char *sn_path_join(sn_arena *arena, const char *folder, const char *path) {
    if (!*folder || sn_path_is_absolute(path)) return path;
    return sn_text_format(arena, "%s%s%s", folder, *sn_path_name(folder) ? "/" : "", path);
}

static void drop_last_name(sn_buffer *path, size_t root) {
    while (path->size > root && path->data[path->size - 1] != '/')
        path->size--;
    if (path->size > root) path->size--;
}

const char *sn_path_normalize(sn_arena *arena, const char *path) {
    if (!*path) return "";
    sn_buffer out = {.arena = arena};
    size_t root = sn_path_root_length(path);
    for (size_t index = 0; index < root; index++, path++)
        sn_buffer_add(&out, is_separator(*path) ? "/" : path, 1);
    int depth = 0; /* names that a `..` can take back */
    for (sn_bytes name = next_name(&path); name.size; name = next_name(&path)) {
        bool climbs = name_is(name, "..");
        if (climbs && depth > 0) {
            drop_last_name(&out, root);
            depth--;
        } else if (!name_is(name, ".") && !(climbs && root)) {
            if (out.size > root) sn_buffer_add_text(&out, "/");
            sn_buffer_add(&out, name.data, name.size);
            depth += !climbs;
        }
    }
    return out.size ? sn_buffer_text(&out) : ".";
}

bool sn_path_stays_inside(const char *path) {
    /* On Windows a colon names a drive or a stream. */
    if (!*path || is_separator(*path) || strchr(path, ':')) return false;
    int depth = 0;
    for (sn_bytes name = next_name(&path); name.size; name = next_name(&path)) {
        if (name_is(name, ".")) continue;
        bool climbs = name_is(name, "..");
        /* Windows trims a name's last dots and spaces, so ".. " may climb too. */
        if (!climbs && strspn((const char *)name.data, ". ") == name.size) return false;
        depth += climbs ? -1 : 1;
        if (depth < 0) return false;
    }
    return true;
}

static bool is_same_letter(char a, char b) {
    return a == b ||
           (SN_IS_WINDOWS && (sn_ascii_lower(a) == sn_ascii_lower(b) || (is_separator(a) && is_separator(b))));
}

const char *sn_path_under(const char *folder, const char *path) {
    size_t length = 0;
    for (; folder[length]; length++)
        if (!is_same_letter(folder[length], path[length])) return NULL;
    if (length == 0) return NULL;
    if (is_same_letter(folder[length - 1], '/')) return path + length;
    return is_same_letter(path[length], '/') ? path + length + 1 : NULL;
}

/* Whatever extension follows. */
static bool names_a_device(sn_bytes name) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "conin$", "conout$", "com#", "lpt#"};
    char stem[sizeof "conout$"] = "";
    size_t length = strcspn((const char *)name.data, "." SEPARATORS);
    while (length > 0 && name.data[length - 1] == ' ')
        length--;
    for (size_t i = 0; i < length && length < sizeof stem; i++)
        stem[i] = name.data[i] >= '1' && name.data[i] <= '9' ? '#'
                  : name.data[i] == '#'                      ? '_'
                                                             : sn_ascii_lower((char)name.data[i]);
    for (int i = 0; i < SN_COUNT(devices); i++)
        if (sn_text_equal(stem, devices[i])) return true;
    return false;
}

bool sn_path_suits_windows(const char *path) {
    path += sn_path_root_length(path);
    for (const char *letter = path; *letter; letter++)
        if ((unsigned char)*letter < ' ' || strchr("<>:\"|?*", *letter)) return false;
    for (sn_bytes name = next_name(&path); name.size; name = next_name(&path)) {
        bool is_trimmed = strchr(". ", name.data[name.size - 1]) && !name_is(name, ".") && !name_is(name, "..");
        if (is_trimmed || names_a_device(name)) return false;
    }
    return true;
}

static const char UNSAFE_LETTERS[] = "<>:\"/\\|?*{}";

const char *sn_as_file_word(sn_arena *arena, const char *word) {
    char *safe = sn_text_format(arena, "%s", word);
    for (char *letter = safe; *letter; letter++)
        if ((unsigned char)*letter < ' ' || strchr(UNSAFE_LETTERS, *letter)) *letter = '_';
    return safe;
}

bool sn_check_file_word(const char *what, const char *word, sn_error *err) {
    bool is_safe = *word && !strpbrk(word, UNSAFE_LETTERS);
    for (const char *letter = word; *letter; letter++)
        is_safe &= (unsigned char)*letter >= ' ';
    return is_safe || sn_fail(err, SN_ERR_INPUT, "the %s \"%s\" cannot be part of a file's name", what, word);
}
