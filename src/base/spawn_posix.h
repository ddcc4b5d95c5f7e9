/* What the files that start programs share. */
#pragma once

#include "base/process.h"

#include <sys/types.h>

/* `streams` become its standard input, output and error. Only the program's words, folder and environment count.
 * Returns 0 on failure, and errno says why. */
pid_t sn_spawn(sn_arena *arena, const sn_invocation *program, const int streams[3], bool leads_a_group);

/* Returns the status as waitpid gives it, or 0 if the calling program has its children reaped unasked. */
int sn_wait_for(pid_t id);

/* ": " and the end of what a program printed, on one line; or "". */
const char *sn_last_words(sn_arena *arena, sn_bytes printed);
