/* What a sequence's file remembers of its shots, for the way back. It is text in a property of one node, which other
 * programs keep as they do any attribute. */
#pragma once

#include "base/notes.h"
#include "cutscene/cut_list.h"
#include "cutscene/tag.h"
#include "scene/scene.h"

typedef struct sn_remembered_shot {
    const char *name;
    const char *camera;    /* its name in the sequence */
    sn_frame_range frames; /* in the sequence */
    int64_t own_start;
    sn_tag_list tags; /* as the shot's own file has them; a camera's role is its name in the sequence */
} sn_remembered_shot;

typedef struct sn_memory {
    const char *campaign, *scene; /* NULL if the file remembers nothing */
    sn_tag_list cast;             /* as the sequence has them, without cameras */
    SN_LIST(sn_remembered_shot) shots;
} sn_memory;

/* One that is damaged is left out, with a warning. One from a later sinew is an error. */
bool sn_memory_read(sn_arena *arena, const sn_scene *scene, sn_memory *out, sn_notes *notes, sn_error *err);

void sn_memory_write(sn_scene *scene, const sn_memory *memory);
