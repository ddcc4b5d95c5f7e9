/* Finds what is usual in a library, and where a file departs from it. */
#pragma once

#include "batch/audit/audit.h"

/* Each file that was read has one vote, and a tie goes to the earlier. */
sn_audit_standard sn_audit_standard_of(sn_arena *arena, const sn_audited_file *files, int count);

/* Fills the file's mismatches. */
void sn_audit_compare(sn_arena *arena, const sn_audit_standard *standard, sn_audited_file *file);

/* "the 52 joints of walk.fbx, centimetres with +Y up, 30 fps" */
const char *sn_audit_standard_in_words(sn_arena *arena, const sn_audit_standard *standard);
