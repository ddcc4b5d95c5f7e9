#include "base/path.h"

#include "base/text.h"

#include <string.h>

#define SEPARATORS "/\\"

static bool is_separator(char letter) {
    return letter == '/' || letter == '\\';
}

/* The length of `/`, of `C:/` or of the two backslashes before a server's name; 0 for a relative path. */
static size_t root_length(const char *path) {
    if (is_separator(path[0])) return sn_text_starts_with(path, "\\\\") ? 2 : 1;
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
    size_t root = root_length(path), length = (size_t)(sn_path_name(path) - path);
    while (length > root && is_separator(path[length - 1]))
        length--;
    return sn_text_copy(arena, path, length);
}

const char *sn_path_with_suffix(sn_arena *arena, const char *path, const char *suffix) {
    return sn_text_format(arena, "%.*s%s", (int)(sn_path_extension(path) - path), path, suffix);
}

bool sn_path_is_absolute(const char *path) {
    return root_length(path) > 0;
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
    size_t root = root_length(path);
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

const char *sn_path_under(const char *folder, const char *path) {
    size_t length = strlen(folder);
    if (length == 0 || strncmp(path, folder, length) != 0) return NULL;
    if (folder[length - 1] == '/') return path + length;
    return path[length] == '/' ? path + length + 1 : NULL;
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
