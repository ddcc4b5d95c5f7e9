/* The processes of a run and the folders that they write in, so that the temporary files of one that is killed can be
 * removed, and nobody else's. The list is kept in the recipe's lock file, where the next run finds it. */
#pragma once

#include "base/journal.h"
#include "base/map.h"

/* Start one as {arena, journal}. The journal may be NULL. */
typedef struct sn_leftovers {
    sn_arena *arena;
    sn_journal *journal;
    sn_map process_ids, known_folders;
    sn_text_list folders;
} sn_leftovers;

void sn_leftovers_add_process(sn_leftovers *leftovers, int id);
void sn_leftovers_add_folder(sn_leftovers *leftovers, const char *folder);

/* No worker may be running. */
void sn_leftovers_remove(const sn_leftovers *leftovers);

/* Removes those of the run that left this journal unemptied. */
void sn_leftovers_remove_earlier(sn_arena *arena, const char *journal_path);
