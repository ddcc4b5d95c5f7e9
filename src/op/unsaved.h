/* The warning of an operation that may only report, when it has edited with nowhere to save. */
#pragma once

#include "op/op.h"

static inline void sn_step_warn_if_unsaved(const sn_step *step) {
    if (!step->output && !step->edits_are_kept)
        sn_notes_add(step->notes, SN_NOTE_WARNING, "nothing is saved without -o");
}
