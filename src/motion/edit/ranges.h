/* The frames that a tool is to work on, and how it eases into and out of them. */
#pragma once

#include "motion/edit/pose_edit.h"
#include "op/op.h"
#include "op/times.h"

/* The entry for `--blend` in a list of options. The field is an sn_time. */
#define SN_BLEND_OPTION(options_type, field, usual, words)                                                             \
    {                                                                                                                  \
        .name = "blend", .type = SN_OPTION_TIME, .offset = offsetof(options_type, field), .initial = (usual),          \
        .help = (words)                                                                                                \
    }

/* Indices into an edit's frames, with both ends. */
typedef struct sn_frame_run {
    int first, last;
} sn_frame_run;

typedef SN_LIST(sn_frame_run) sn_frame_runs;

/* Something that a user names, such as a limb, and when: `left-arm=10..40,60..80`. */
typedef struct sn_target_text {
    const char *name;
    sn_text_list ranges;
} sn_target_text;

/* A text without ranges of its own gets the `usual` ones. */
sn_target_text sn_split_target(sn_arena *arena, const char *text, sn_text_list usual);

/* Whether the typed word is this one, in any letter case and with `_` or a space for `-`. */
bool sn_is_word(const char *typed, const char *word);

/* Each text may hold several ranges, with commas between them. The runs come in order, and those that overlap as one.
 */
bool sn_resolve_runs(sn_arena *arena, const sn_take *take, sn_rate rate, sn_text_list texts, sn_frame_runs *out,
                     sn_error *err);

/* A length of time in frames. `option` names it in the error. */
bool sn_resolve_length(const sn_time *time, const char *option, sn_rate rate, double *frames, sn_error *err);

/* 1 in the runs, easing to 0 over `blend` frames outside them. With no runs it is 1 throughout. */
double *sn_run_weights(sn_arena *arena, int frame_count, sn_frame_runs runs, double blend);

/* The weight of a frame that lies `distance` frames outside a run. */
static inline double sn_ease_out(double distance, double blend) {
    return distance <= 0 ? 1 : blend > 0 ? sn_smoothstep(blend, 0, distance) : 0;
}
