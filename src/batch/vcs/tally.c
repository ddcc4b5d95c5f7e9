#include "batch/vcs/tally.h"

void sn_tally_add(sn_tally *tally, const char *path, const char *detail) {
    if (tally->count++ > 0) return;
    tally->first = path;
    tally->detail = detail ? detail : "";
}

void sn_tally_warn(const sn_tally *tally, sn_notes *notes, const char *words) {
    if (tally->count == 1) sn_notes_add(notes, SN_NOTE_WARNING, "%s: %s%s", tally->first, words, tally->detail);
    if (tally->count > 1)
        sn_notes_add(notes, SN_NOTE_WARNING, "%s and %d more: %s%s", tally->first, tally->count - 1, words,
                     tally->detail);
}
