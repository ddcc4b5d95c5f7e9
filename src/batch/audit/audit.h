/* Measures every clip of a library, compares them with each other, and ranks their takes. It writes nothing. */
#pragma once

#include "batch/audit/outline.h"
#include "batch/workers.h"
#include "motion/quality/quality.h"

typedef struct sn_audit_settings {
    sn_quality_options quality;
    sn_read_options read;
    sn_text_list only, skip; /* patterns for paths under the folder */
    const char *reference;   /* the file to compare with, or NULL for the library's majority */
    int sort;                /* the measure to rank by, or SN_NONE for all checks together */
    int worker_count;        /* or SN_NONE for one on each core */
    sn_batch_watcher watcher;
} sn_audit_settings;

typedef struct sn_audited_file {
    const char *path, *name; /* the name is relative to the folder */
    sn_clip_state state;
    const char *error; /* for SN_CLIP_FAILED; without the path */
    sn_clip_quality quality;
    sn_skeleton_outline skeleton;
    sn_space space;
    bool chooses_space; /* glTF is always in metres with Y up, so its space differs from others' by no mistake */
    sn_rate rate;
    const char *mismatches[SN_CHECK_COUNT]; /* in words; NULL where there is none, and for the measures */
} sn_audited_file;

/* What the files are compared with. Each is a typical file of the most usual kind, or NULL if none has a say. */
typedef struct sn_audit_standard {
    const sn_audited_file *skeleton, *space, *rate;
    bool is_reference;
} sn_audit_standard;

typedef struct sn_audit_row {
    const sn_audited_file *file;
    const sn_take_quality *take; /* without a name or any measure for a file without animation */
    bool flags[SN_CHECK_COUNT];
    bool is_flagged;
    double severity; /* up to 1 within all limits; each flag adds 1, and 1 more for each doubling past its limit */
} sn_audit_row;

typedef struct sn_audit {
    const char *folder;
    sn_limits limits;
    SN_LIST(sn_audited_file) files; /* in the order of their names */
    sn_audit_standard standard;
    SN_LIST(sn_audit_row) rows; /* the worst first */
    int flag_counts[SN_CHECK_COUNT];
    int flagged_rows, failing_rows; /* the latter have a flag that gates */
    int unreadable_files, bodiless_files;
} sn_audit;

/* `path` is a folder, which is searched to any depth, or one file. A file that cannot be read stops nothing. */
bool sn_audit_run(sn_arena *arena, const char *path, const sn_audit_settings *settings, sn_audit *out, sn_error *err);
