/* Edits of a level's files that are held in memory, so that the level can be read and checked as they would leave it.
 */
#pragma once

#include "setpiece/level/level.h"

typedef struct sn_drafted_file {
    const char *path;
    sn_bytes content; /* NULL data if there is no such file */
    bool is_new;
    json_t *edits; /* NULL if it was only read */
} sn_drafted_file;

typedef struct sn_draft {
    sn_step *step;
    sn_host host;    /* which shows the edits */
    sn_step reading; /* with that host */
    SN_LIST(sn_drafted_file) files;
    sn_map by_path;
    sn_int_list edited; /* in the order of their first edits */
} sn_draft;

sn_draft *sn_draft_new(sn_step *step);

/* Its content as it stands, or NULL data. */
bool sn_draft_read(sn_draft *draft, const char *path, sn_bytes *out, sn_error *err);

/* `text` is the least that such a file holds. */
void sn_draft_create(sn_draft *draft, const char *path, const char *text);

/* As sn_json_text_set. It takes over the reference to the value. */
bool sn_draft_set(sn_draft *draft, const char *path, const char *const *keys, json_t *value, sn_error *err);

#define SN_KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

bool sn_draft_read_level(sn_draft *draft, const char *path, sn_level *out, sn_error *err);

/* Reads the level with one more member, which is then taken back. */
bool sn_draft_try_level(sn_draft *draft, const char *path, const char *const *keys, json_t *value, sn_level *out,
                        sn_error *err);

/* [{"file", "action", "edits": [{"keys", "value", "was"}]}], as a new reference. */
json_t *sn_draft_changes(const sn_draft *draft);

/* Has the step save every file that differs. */
void sn_draft_save(const sn_draft *draft);
