/* Makes a shot's own file from motion and rigs. */
#pragma once

#include "cutscene/shot.h"

typedef struct sn_performance {
    sn_tag tag;   /* in the file that is made */
    sn_shot shot; /* whose first asset has the motion */
    /* NULL for the rig that the old file has under that tag, else `spare_rig`, else the nodes that have the motion. */
    const char *rig;
    const char *spare_rig;
    bool brings_loose_events; /* in place of the old file's */
} sn_performance;

typedef SN_LIST(sn_performance) sn_performances;

/* The file named after the tag's role or namespace, with or without "_rig" and a final number; or NULL. */
const char *sn_find_game_rig(sn_arena *arena, sn_text_list files, const sn_tag *tag);

/* All the scene files that `--rigs` names. */
bool sn_list_game_rigs(sn_step *step, sn_text_list paths, sn_text_list *out, sn_error *err);

/* The rig's scene in that space, and its one asset. */
const sn_scene *sn_open_game_rig(sn_step *step, const char *path, const sn_tag *tag, const sn_space *space,
                                 sn_asset *asset, sn_error *err);

/* Plays them over `frames`. What no asset of `old` holds, such as the set and its lights, stays as it is; its assets
 * that have no performance stay if it `keeps_others`. With no `old` it makes a new file. NULL on failure. */
sn_document *sn_restage(sn_step *step, const sn_shot *old, bool keeps_others, sn_performances performances,
                        sn_frame_range frames, sn_error *err);
