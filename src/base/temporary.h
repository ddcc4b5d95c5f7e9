/* Our own temporary files and folders. Their names hold the process's number, so that what a killed one has left can be
 * found. */
#pragma once

#include "base/map.h"
#include "base/system.h"

enum { SN_TEMPORARY_NAME_SIZE = 64 };

/* The start of a path, up to its last separator, with room for a name after that. */
typedef struct sn_temporary {
    char *path;
    size_t folder_length;
} sn_temporary;

sn_temporary sn_temporary_in(sn_arena *arena, const char *folder, size_t folder_length);

/* Gives it a name that is most likely free. After `attempt` reaches a thousand, it returns false. */
bool sn_temporary_rename(const sn_temporary *temporary, bool is_folder, int attempt);

int sn_own_process_id(void);

/* Where spools and scratch folders lie: TMPDIR or else /tmp, and on Windows TMP. */
const char *sn_temporary_folder(sn_arena *arena);

/* Removes what killed processes, whose numbers are the map's keys, have left in a folder. */
void sn_remove_temporaries(const char *folder, const sn_map *process_ids);

/* With all that it holds. Links are not followed. */
void sn_remove_tree(const char *folder);
