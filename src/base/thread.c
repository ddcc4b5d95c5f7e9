#include "base/thread_system.h"

void sn_run_in_parallel(sn_arena *arena, int count, void (*work)(void *context, int index), void *context) {
    sn_thread *threads = SN_ARRAY(arena, sn_thread, count);
    for (int i = 1; i < count; i++) {
        threads[i] = (sn_thread){work, context, i};
        threads[i].started = sn_thread_start(&threads[i]);
    }
    for (int i = 0; i < count; i++) {
        if (threads[i].started)
            sn_thread_join(&threads[i]);
        else
            work(context, i);
    }
}
