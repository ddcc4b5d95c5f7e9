#include "formats/neighbours.h"

#include "base/path.h"

const char *sn_neighbour_find(sn_arena *arena, const sn_neighbours *neighbours, const char *folder, const char *stated,
                              sn_bytes *out) {
    const char *places[] = {stated, sn_path_name(stated)};
    for (int i = 0; neighbours->read && i < SN_COUNT(places); i++) {
        const char *path = sn_path_normalize(arena, sn_path_join(arena, folder, places[i]));
        sn_error ignored;
        if (sn_path_stays_inside(path) && neighbours->read(neighbours->self, path, out, &ignored)) return path;
    }
    *out = (sn_bytes){0};
    return NULL;
}
