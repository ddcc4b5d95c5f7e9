/* Records changes, and puts figures into words. For this folder only. */
#pragma once

#include "base/text.h"
#include "diff/comparison.h"

enum { SN_MOST_NAMED = 3 }; /* in a sentence; the JSON has all */

typedef struct sn_change {
    const char *subject, *kind;
    const char *name, *node, *take, *was; /* any may be NULL */
    bool unseen;                          /* it is only in how things are stored */
} sn_change;

/* Returns the change's record, for further fields. */
json_t *sn_report(sn_comparison *diff, sn_change change, const char *format, ...) SN_PRINTF(3);

void sn_report_amount(json_t *record, double amount);
void sn_report_names(json_t *record, const char *key, const sn_text_list *names);

/* Reports "<what> changed from <before> to <after>" if the two texts differ. */
void sn_report_setting(sn_comparison *diff, sn_change change, const char *what, const char *before, const char *after);

/* The frames in which something differs, and by how much. Start one as {0}. */
typedef struct sn_extent {
    sn_int_list runs; /* first and last of each, as indices of the frames compared */
    int count, peak_frame;
    double least, peak;
} sn_extent;

/* Frames come in rising order. */
void sn_extent_add(sn_arena *arena, sn_extent *extent, int frame, double amount);

/* "in frames 3, 40-52 of Run", or "throughout Run". */
const char *sn_extent_words(const sn_comparison *diff, const sn_take_pair *pair, const sn_extent *extent);
void sn_report_extent(const sn_comparison *diff, json_t *record, const sn_take_pair *pair, const sn_extent *extent);

/* As a timeline numbers it, to a hundredth. */
double sn_frame_number(const sn_comparison *diff, sn_era era, sn_ticks time);

const char *sn_number_words(sn_arena *arena, double value, int digits); /* that many, or all before the point */
const char *sn_frame_words(const sn_comparison *diff, sn_era era, sn_ticks time);
const char *sn_length_words(sn_arena *arena, double metres);
const char *sn_vector_words(sn_arena *arena, sn_vec3 vector);
const char *sn_count_words(sn_arena *arena, long long count, const char *noun); /* "1 key", "2 keys" */
const char *sn_names_words(sn_arena *arena, const sn_text_list *names);
