#include "base/subpath.h"

#include <string.h>

const char *sn_path_under(const char *folder, const char *path) {
    size_t length = strlen(folder);
    if (length == 0 || strncmp(path, folder, length) != 0) return NULL;
    if (folder[length - 1] == '/') return path + length;
    return path[length] == '/' ? path + length + 1 : NULL;
}
