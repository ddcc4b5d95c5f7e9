#include "base/journal.h"

#include "base/system.h"
#include "base/text.h"

#include <string.h>

struct sn_journal {
    char *path;
    sn_handle file;
};

static void release(void *journal) {
    sn_close(&((sn_journal *)journal)->file);
}

sn_journal *sn_journal_open(sn_arena *arena, const char *path, sn_error *err) {
    sn_journal *journal = SN_NEW(arena, sn_journal);
    journal->path = sn_text_copy(arena, path, strlen(path));
    journal->file = sn_make_folders(journal->path) ? sn_open(path, SN_OPEN_JOURNAL) : SN_NO_HANDLE;
    if (journal->file == SN_NO_HANDLE) {
        sn_fail_with_reason(err, path, "write");
        return NULL;
    }
    sn_arena_defer(arena, release, journal);
    return journal;
}

bool sn_journal_try_lock(sn_journal *journal) {
    return sn_try_lock(journal->file);
}

bool sn_journal_add(sn_journal *journal, sn_bytes bytes, sn_error *err) {
    return sn_write_all(journal->file, bytes) || sn_fail_with_reason(err, journal->path, "write");
}

bool sn_journal_empty(sn_journal *journal, sn_error *err) {
    return sn_truncate(journal->file) || sn_fail_with_reason(err, journal->path, "write");
}
