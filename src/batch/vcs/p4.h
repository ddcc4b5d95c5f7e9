/* The p4 command line. Its answers are read in the form that `p4 -G` gives to scripts. */
#pragma once

#include "batch/vcs/vcs.h"

/* One workspace on its server. */
typedef struct sn_p4 {
    const sn_vcs *vcs;
    const char *folder; /* where p4 looks for its P4CONFIG file */
    const char *user, *client;
    const char *root, *real_root; /* as the workspace spells it, and with links followed; NULL if it has none */
    bool ignores_case;
} sn_p4;

typedef sn_text_list sn_p4_record; /* keys and values in turn */

typedef struct sn_p4_answer {
    SN_LIST(sn_p4_record) records;
    sn_text_list messages; /* such as "//depot/a.fbx - file(s) not on client" */
    const char *failure;   /* the first message that is worse than a warning, or NULL */
} sn_p4_answer;

/* Finds the workspace that applies at a path, which need not exist. */
bool sn_p4_connect(const sn_vcs *vcs, const char *path, sn_p4 *out, sn_error *err);

/* The path as the workspace spells it, or NULL if it lies outside. */
const char *sn_p4_local_path(const sn_p4 *p4, const char *path);

/* With @ # % * written as p4 wants them everywhere but in `add -f`. */
const char *sn_p4_escape(sn_arena *arena, const char *path);

/* NULL follows the last word. `files` go to p4's input, and with an empty list nothing is run; NULL is for a command
 * that takes none. The first fails only if p4 gives no answer, and the second on a `failure` too. */
bool sn_p4_try(const sn_p4 *p4, const char *const *words, const sn_text_list *files, sn_p4_answer *out, sn_error *err);
bool sn_p4_run(const sn_p4 *p4, const char *const *words, const sn_text_list *files, sn_p4_answer *out, sn_error *err);

/* NULL if it has none. */
const char *sn_p4_field(sn_p4_record record, const char *key);

/* The number of the user's oldest pending changelist with that description in the workspace, or NULL. */
bool sn_p4_find_changelist(const sn_p4 *p4, const char *description, const char **number, sn_error *err);
bool sn_p4_make_changelist(const sn_p4 *p4, const char *description, const char **number, sn_error *err);

/* Perforce deletes only an empty one. */
void sn_p4_drop_changelist(const sn_p4 *p4, const char *number);

/* Adds the dictionaries in Python's marshal format, version 0. False if the bytes are anything else. */
bool sn_p4_parse(sn_arena *arena, sn_bytes printed, sn_p4_answer *out);
