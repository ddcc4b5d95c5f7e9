/* The files that a recipe takes, and what became of each. */
#pragma once

#include "batch/recipe.h"
#include "engine/stamp.h"

typedef enum sn_clip_state {
    SN_CLIP_WAITING, /* after a run: it was stopped before this clip was done */
    SN_CLIP_UP_TO_DATE,
    SN_CLIP_BUILT,
    SN_CLIP_FAILED,
    SN_CLIP_STATE_COUNT
} sn_clip_state;

/* The files of a clip's latest job. One that failed has no outputs, and both lists are empty if none is known. */
typedef struct sn_build {
    sn_stamp_list inputs; /* the clip is first */
    sn_stamp_list outputs;
} sn_build;

typedef struct sn_clip {
    const char *input, *output;
    sn_clip_state state;
    sn_build build;
    sn_notes notes;
    const char *results;    /* for SN_CLIP_BUILT: a JSON list with that of each step */
    const char *error;      /* for SN_CLIP_FAILED; it names the file */
    const char *reason;     /* why it needs building, or NULL */
    sn_text_list read_only; /* the files for which it failed, if that is why */
} sn_clip;

typedef SN_LIST(sn_clip) sn_clip_list;

/* Lists them in the order of their paths, without the recipe's outputs and the files that its steps name. Fails if
 * there is none, or if two would write one output. */
bool sn_clips_find(sn_arena *arena, const sn_recipe *recipe, sn_clip_list *out, sn_error *err);

/* Moves the clips of this run to the front, and shortens the list to them: those that the user chose, and of those the
 * shots and scenes that hold any of the roles, or else of the recipe's. It reads their manifests alone. */
bool sn_clips_pick(sn_arena *arena, const sn_recipe *recipe, sn_text_list roles, sn_clip_list *clips, sn_error *err);

/* Its path below rootdir. */
const char *sn_clip_name(const sn_recipe *recipe, const sn_clip *clip);

/* Fails if two would write one output. */
bool sn_clips_check_outputs(sn_arena *arena, const sn_clip_list *clips, sn_error *err);
