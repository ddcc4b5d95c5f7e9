#include "server/level_builds.h"

#include <stdlib.h>
#include <string.h>

enum { KEPT_BUILDS = 4 };

struct sn_level_builds {
    sn_mutex *mutex;
    int latest;
    sn_bytes kept[KEPT_BUILDS]; /* by the remainder of their numbers */
    void *memory[KEPT_BUILDS];  /* in which each lies, aligned: Windows has no aligned_alloc */
};

static void free_builds(void *self) {
    sn_level_builds *builds = self;
    for (int i = 0; i < KEPT_BUILDS; i++)
        free(builds->memory[i]);
}

sn_level_builds *sn_level_builds_new(sn_arena *arena) {
    sn_level_builds *builds = SN_NEW(arena, sn_level_builds);
    builds->mutex = sn_mutex_new(arena);
    sn_arena_defer(arena, free_builds, builds);
    return builds;
}

int sn_level_builds_add(sn_level_builds *builds, sn_bytes built, sn_error *err) {
    uint8_t *memory = malloc(built.size + SN_RT_ALIGNMENT);
    if (!memory) {
        sn_error_set(err, SN_ERR_LIMIT, "out of memory");
        return 0;
    }
    uint8_t *copy = memory + SN_RT_ALIGNMENT - (uintptr_t)memory % SN_RT_ALIGNMENT;
    memcpy(copy, built.data, built.size);
    sn_mutex_lock(builds->mutex);
    int number = ++builds->latest;
    free(builds->memory[number % KEPT_BUILDS]);
    builds->memory[number % KEPT_BUILDS] = memory;
    builds->kept[number % KEPT_BUILDS] = (sn_bytes){copy, built.size};
    sn_mutex_unlock(builds->mutex);
    return number;
}

bool sn_request_build(sn_request *request, sn_bytes *out, sn_error *err) {
    sn_level_builds *builds = request->server->level_builds;
    int number;
    if (!sn_request_int(request, "build", &number, err)) return false;
    sn_request_lock(request, builds->mutex);
    if (number < 1 || number > builds->latest || number <= builds->latest - KEPT_BUILDS)
        return sn_fail(err, SN_ERR_USAGE, "build %d is gone; open the level again", number);
    *out = builds->kept[number % KEPT_BUILDS];
    return true;
}
