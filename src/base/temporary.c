#include "base/temporary.h"

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX ".sinew-"
#define FILE_ENDING ".tmp"
#define FOLDER_MARK "-folder-"

enum { MOST_ATTEMPTS = 1000 };

sn_temporary sn_temporary_in(sn_arena *arena, const char *folder, size_t folder_length) {
    char *path = SN_ARRAY(arena, char, folder_length + SN_TEMPORARY_NAME_SIZE);
    return (sn_temporary){memcpy(path, folder, folder_length), folder_length};
}

/* The address tells threads apart. The name is short, since other programs on Windows may refuse a long path. */
bool sn_temporary_rename(const sn_temporary *temporary, bool is_folder, int attempt) {
    uint64_t mixed =
        ((uint64_t)sn_clock_file_time() + (uintptr_t)temporary->path + (uint64_t)attempt) * 0x9E3779B97F4A7C15U;
    snprintf(temporary->path + temporary->folder_length, SN_TEMPORARY_NAME_SIZE, PREFIX "%x%s%08" PRIx64 "%s",
             (unsigned)sn_own_process_id(), is_folder ? FOLDER_MARK : "-", mixed >> 32, is_folder ? "" : FILE_ENDING);
    return attempt < MOST_ATTEMPTS;
}

typedef struct sweep {
    const char *folder;
    const sn_map *process_ids; /* NULL to remove everything */
    sn_arena *arena;
} sweep;

static void remove_entry(void *context, const char *name, sn_entry_kind kind) {
    const sweep *self = context;
    if (self->process_ids) {
        bool is_ours = sn_text_starts_with(name, PREFIX) &&
                       sn_map_get(self->process_ids, strtoll(name + strlen(PREFIX), NULL, 16)) != SN_NONE &&
                       (strstr(name, FOLDER_MARK) || sn_text_ends_with_folded(name, FILE_ENDING));
        if (!is_ours) return;
    }
    const char *path = sn_text_format(self->arena, "%s/%s", self->folder, name);
    if (kind == SN_ENTRY_FOLDER)
        sn_remove_tree(path);
    else
        sn_file_remove(path);
}

static bool sweep_folder(void *context, sn_error *err) {
    (void)err;
    const sweep *self = context;
    return sn_folder_each(self->arena, self->folder, remove_entry, context);
}

/* It has an arena of its own, since it runs while others are being freed. */
void sn_remove_temporaries(const char *folder, const sn_map *process_ids) {
    sweep self = {folder, process_ids, sn_arena_root(SN_MAX_MEMORY)};
    sn_error ignored;
    if (self.arena) sn_arena_guard(self.arena, sweep_folder, &self, &ignored);
    sn_arena_free(self.arena);
}

void sn_remove_tree(const char *folder) {
    sn_remove_temporaries(folder, NULL);
    sn_remove_folder(folder);
}
