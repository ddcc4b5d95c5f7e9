/* What a job has to tell its user besides its result. The front end decides how to show it. */
#pragma once

#include "base/list.h"

typedef enum sn_note_kind {
    SN_NOTE_INFO,    /* something inferred or chosen */
    SN_NOTE_WARNING, /* something odd that did not stop the job */
    SN_NOTE_DROPPED, /* something that the output cannot hold */
} sn_note_kind;

typedef struct sn_note {
    sn_note_kind kind;
    const char *text;
} sn_note;

/* Start one as {.arena = arena}. */
typedef struct sn_notes {
    sn_arena *arena;
    SN_LIST(sn_note) list;
} sn_notes;

/* `notes` may be NULL. A repeated note is kept once, and notes past the first hundred are left out. */
void sn_notes_add(sn_notes *notes, sn_note_kind kind, const char *format, ...) SN_PRINTF(3);
