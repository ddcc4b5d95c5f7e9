/* A game loop that links the runtime alone. A car laps a circle through the level's triggers, and the level is taken
 * anew whenever its file changes:
 *
 *     sinew setpiece build track.level.json -o track.snlevel --watch &
 *     lap track.snlevel 60 */
#include "sinew_level.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <malloc.h>
#include <windows.h>
#define ALLOCATE(size) _aligned_malloc(size, SN_RT_ALIGNMENT)
#define RELEASE(memory) _aligned_free(memory)
#define WAIT_A_FRAME() Sleep(1000 / FPS)
#else
#include <threads.h>
#define ALLOCATE(size) aligned_alloc(SN_RT_ALIGNMENT, ((size) / SN_RT_ALIGNMENT + 1) * SN_RT_ALIGNMENT)
#define RELEASE(memory) free(memory)
#define WAIT_A_FRAME() thrd_sleep(&(struct timespec){.tv_nsec = 1000000000 / FPS}, NULL)
#endif

enum { FPS = 60, HEADING_BYTES = 24 }; /* a level's first bytes hold its checksum */

static const float TRACK_RADIUS = 30, LAP_SECONDS = 8;

typedef struct stage {
    void *data, *memory;
    const sn_rt_level *level;
    sn_rt_world *world;
} stage;

static void hear(void *user, const sn_rt_event *event) {
    const stage *playing = user;
    double seconds = (double)event->time / SN_RT_TICKS_PER_SECOND;
    if (playing->world && event->kind == SN_RT_TRIGGER_FIRED)
        printf("%.3f trigger %s\n", seconds, sn_rt_path(playing->level, SN_RT_TRIGGER, event->index));
    if (playing->world && event->kind == SN_RT_ENTRY_BEGAN)
        printf("%.3f %s %s\n", seconds, sn_rt_entry_type(playing->level, event->index),
               sn_rt_path(playing->level, SN_RT_ENTRY, event->index));
}

static void close_stage(stage *it) {
    if (!it) return;
    RELEASE(it->data);
    RELEASE(it->memory);
    free(it);
}

/* NULL if the file is missing, damaged, or the same as the one that is playing. */
static stage *open_stage(const char *path, const stage *playing) {
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    char heading[HEADING_BYTES];
    bool is_new = fread(heading, sizeof heading, 1, file) == 1 &&
                  (!playing || memcmp(heading, playing->data, sizeof heading) != 0);
    long size = is_new && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    stage *it = size > 0 ? calloc(1, sizeof *it) : NULL;
    if (it) it->data = ALLOCATE((size_t)size);
    if (it && it->data && fseek(file, 0, SEEK_SET) == 0 && fread(it->data, (size_t)size, 1, file) == 1)
        it->level = sn_rt_level_open(it->data, (size_t)size);
    fclose(file);
    if (it && it->level) {
        it->memory = ALLOCATE(sn_rt_world_size(it->level));
        it->world = sn_rt_world_init(it->memory, sn_rt_world_size(it->level), it->level, hear, it);
    }
    if (it && it->world) return it;
    close_stage(it);
    return NULL;
}

/* The same two calls bring a late joiner up to date. */
static void carry_over(const stage *from, const stage *to) {
    size_t room = sn_rt_state_size(from->level);
    void *state = malloc(room);
    if (state && sn_rt_restore(to->world, state, sn_rt_save(from->world, state, room)))
        printf("%.3f updated\n", (double)sn_rt_now(to->world) / SN_RT_TICKS_PER_SECOND);
    free(state);
}

static void drive(float car[3], int frame) {
    float angle = 6.2831853f * (float)frame / (FPS * LAP_SECONDS);
    car[0] = TRACK_RADIUS * cosf(angle);
    car[1] = 0.5f;
    car[2] = TRACK_RADIUS * sinf(angle);
}

int main(int argc, char **argv) {
    double seconds = argc == 3 ? strtod(argv[2], NULL) : 0;
    stage *playing = seconds > 0 ? open_stage(argv[1], NULL) : NULL;
    if (!playing) {
        fputs("usage: lap LEVEL.snlevel SECONDS, with a level that `sinew setpiece build` wrote\n", stderr);
        return 2;
    }
    bool was_shaken = false;
    for (int frame = 0; frame < seconds * FPS; frame++) {
        stage *newer = open_stage(argv[1], playing);
        if (newer) {
            carry_over(playing, newer);
            close_stage(playing);
            playing = newer;
        }
        float from[3], to[3];
        drive(from, frame);
        drive(to, frame + 1);
        sn_rt_move_through_triggers(playing->world, from, to, &(sn_rt_actor){.is_ai = false, .power = 3});
        sn_rt_advance(playing->world, SN_RT_TICKS_PER_SECOND / FPS);

        sn_rt_area_hit hit;
        bool is_shaken = sn_rt_areas_at(playing->world, to, &hit, 1) > 0;
        if (is_shaken && !was_shaken)
            printf("%.3f the car is hit with strength %.2f\n", (frame + 1.0) / FPS, hit.strength);
        was_shaken = is_shaken;
        fflush(stdout);
        WAIT_A_FRAME();
    }
    close_stage(playing);
    return 0;
}
