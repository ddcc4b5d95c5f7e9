/* Puts outputs under version control. Each call takes all its files at once, and runs a few programs however many they
 * are. Nothing here submits, commits, or changes a file's permissions. */
#pragma once

#include "base/file.h"
#include "batch/vcs/settings.h"
#include "engine/stamp.h"

typedef struct sn_vcs {
    sn_arena *arena;
    sn_vcs_settings settings;
    sn_notes *notes;                   /* what was done, and what was left out */
    bool (*wants_to_stop)(void *self); /* or NULL */
    void *self;
    const char *program; /* NULL if there is no version control, and then every call does nothing */
    struct sn_perforce *perforce;
} sn_vcs;

typedef struct sn_vcs_file {
    const char *path;
    int owner;           /* for the caller */
    bool is_untouched;   /* by this run, so it stays in whichever changelist holds it */
    const char *refusal; /* set if the file cannot be had: why, and who holds it */
} sn_vcs_file;

typedef SN_LIST(sn_vcs_file) sn_vcs_files;

/* Fails if the system's program is not installed. */
bool sn_vcs_open(sn_arena *arena, sn_vcs_settings settings, sn_notes *notes, sn_vcs *out, sn_error *err);

/* Before files are written: checks out those that Perforce has, and finds who holds locks. */
bool sn_vcs_check_out(sn_vcs *vcs, sn_vcs_files *files, sn_error *err);

/* After they are: stages or adds them, and gives back what was checked out and has not changed. */
bool sn_vcs_take_in(sn_vcs *vcs, sn_vcs_files *files, sn_error *err);

/* For one job's files, of which all are written or none: a refusal is an error. */
bool sn_vcs_check_out_all(sn_vcs *vcs, const sn_file *files, int count, sn_error *err);
bool sn_vcs_take_in_all(sn_vcs *vcs, sn_text_list paths, sn_error *err);
bool sn_vcs_take_in_outputs(sn_vcs *vcs, const sn_stamp_list *outputs, sn_error *err);

/* sn_files_write between those two. */
bool sn_vcs_write(sn_vcs *vcs, const sn_file *files, int count, sn_error *err);

/* Gets the latest of these folders: `p4 sync`, or `git pull --ff-only` in each repository that holds one. It never
 * merges, asks for a password or overwrites local work. */
bool sn_vcs_sync(sn_vcs *vcs, sn_text_list folders, sn_error *err);
