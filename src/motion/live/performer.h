/* What a VMC stream has sent, as a scene in canonical space: a skeleton in its T-pose, and takes on it. Each blend
 * shape is a custom property of the root. */
#pragma once

#include "base/notes.h"
#include "motion/live/inbox.h"
#include "scene/scene.h"

typedef struct sn_performer {
    sn_scene *scene;
    int nodes[SN_VMC_BONE_COUNT]; /* or SN_NONE */
    bool has_own_bones; /* false if the stream gave no legs to measure, and the proportions are typical ones */
} sn_performer;

/* With the bones and blend shapes that have come so far, and without takes. */
sn_performer sn_performer_of(sn_arena *arena, const sn_vmc_inbox *inbox);

/* The latest pose, as a take of one frame that is in no scene's list. */
sn_take sn_performer_now(sn_arena *arena, const sn_performer *performer, const sn_vmc_inbox *inbox);

/* The usual frame rate that is nearest to the stream's. */
sn_rate sn_recorded_rate(sn_arena *arena, const sn_vmc_inbox *inbox);

/* Adds the inbox's frames, of which there must be one, as a take with a key on each frame of the scene's rate, and of
 * at most `seconds`. Each bone moves evenly across the frames that it misses. Returns the longest gap, in seconds. */
double sn_performer_add_take(const sn_performer *performer, const sn_vmc_inbox *inbox, const char *name,
                             double seconds);

/* Keys the scene's blend shapes as a performer's take has those of the same names, and notes the ones that it lacks. */
void sn_copy_blends(const sn_performer *performer, const sn_take *performed, sn_scene *scene, sn_take *take,
                    sn_notes *notes);
