/* Works out where a sequence's shots lie. */
#pragma once

#include "cutscene/memory.h"

typedef struct sn_found_cut {
    const char *shot; /* unlike the others, and fit for a file's name */
    int camera;       /* a node */
    sn_frame_range frames;
    int64_t own_start;
    const sn_remembered_shot *remembered; /* or NULL */
} sn_found_cut;

typedef SN_LIST(sn_found_cut) sn_found_cuts;

/* From `listed` unless that is NULL, else from the take's camera switcher, else from the memory. There may be none. */
bool sn_find_cuts(sn_arena *arena, const sn_scene *scene, const sn_take *take, const sn_memory *memory,
                  const sn_cut_list *listed, sn_notes *notes, sn_found_cuts *out, sn_error *err);
