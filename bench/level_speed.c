/* The CPU time of one frame of a built level with every trigger fired, and what is playing in it. */
#include "sinew_level.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { FPS = 60, FRAMES = 120, ROUNDS = 15, MOST_BYTES = 1 << 28 };

static void count_event(void *count, const sn_rt_event *event) {
    (void)event;
    ++*(long *)count;
}

static void time_level(const sn_rt_level *level, void *memory) {
    double best = 1e9;
    long events = 0;
    int active = 0, moving = 0;
    for (int round = 0; round < ROUNDS; round++) {
        sn_rt_world *world = sn_rt_world_init(memory, sn_rt_world_size(level), level, count_event, &events);
        for (int i = 0; i < sn_rt_count(level, SN_RT_TRIGGER); i++)
            sn_rt_fire(world, i, NULL);
        sn_rt_advance(world, SN_RT_TICKS_PER_SECOND / 2);
        events = 0;
        clock_t start = clock();
        for (int frame = 0; frame < FRAMES; frame++) {
            sn_rt_move_through_triggers(world, (const float[]){0, 1, (float)frame},
                                        (const float[]){0, 1, (float)frame + 1}, NULL);
            sn_rt_advance(world, SN_RT_TICKS_PER_SECOND / FPS);
        }
        double milliseconds = 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC / FRAMES;
        best = milliseconds < best ? milliseconds : best;
        sn_rt_active_entries(world, &active);
        moving = 0;
        for (int i = 0; i < sn_rt_count(level, SN_RT_ENTRY); i++)
            moving += sn_rt_entry_kind_of(level, i) == SN_RT_ANIMATION &&
                      sn_rt_animation_model(world, i) == SN_RT_SKINNED_MODEL;
    }
    printf("%.4f ms a frame; %d animations and %d emitters playing, %d bodies, %ld events\n", best, moving, active,
           sn_rt_body_count(level), events);
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    void *data = aligned_alloc(SN_RT_ALIGNMENT, MOST_BYTES), *memory = aligned_alloc(SN_RT_ALIGNMENT, MOST_BYTES);
    const sn_rt_level *level = file && data && memory ? sn_rt_level_open(data, fread(data, 1, MOST_BYTES, file)) : NULL;
    if (file) fclose(file);
    if (level)
        time_level(level, memory);
    else
        fputs("usage: level_speed LEVEL.snlevel\n", stderr);
    free(data);
    free(memory);
    return level ? 0 : 2;
}
