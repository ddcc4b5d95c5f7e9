/* A sequence: one scene with every role once, and the shots back to back in one take. */
#pragma once

#include "cutscene/shot.h"

typedef struct sn_sequence {
    const char *campaign, *name;
    sn_document *document;
    sn_take *take;
    sn_asset_list cast; /* with the cameras */
    sn_shot_list shots; /* those without a document lie in this one */
    int64_t first_frame;
} sn_sequence;

/* Reads the step's document as one, whichever program saved it last. `cut_list` is a file's path, or NULL. */
bool sn_sequence_open(sn_step *step, const char *cut_list, sn_sequence *out, sn_error *err);

/* The index of the shot. The error lists those that there are. Returns SN_NONE on failure. */
int sn_sequence_find_shot(sn_arena *arena, const sn_sequence *sequence, const char *name, sn_error *err);

/* The cameras that no shot is seen through. */
sn_text_list sn_sequence_unused_cameras(sn_arena *arena, const sn_sequence *sequence);

/* Has the shot seen through a camera of the cast, which takes the name that the old one has in the shot's own file. */
void sn_sequence_set_camera(sn_arena *arena, const sn_sequence *sequence, sn_shot *shot, int member);

/* Fills a result for sn_describe_shots. */
void sn_summarize_sequence(sn_step *step, const sn_sequence *sequence);

bool sn_read_cut_list(sn_step *step, const char *path, sn_rate rate, sn_cut_list *out, sn_error *err);

/* For a list whose shots are put back to back. */
void sn_warn_of_gaps(sn_step *step, const char *path, const sn_cut_list *list);
