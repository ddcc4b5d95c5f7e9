/* What may come next on a command line. The scripts in shells/ ask for it, and users keep copies of those. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* The first word of their call. Then come the words after the program's name, and last a colon with the start of the
 * word at the cursor, since some shells drop an empty word. */
#define SN_COMPLETE_FLAG "--complete"

/* Prints a line that says which paths the shell is to add: "files", "folders" or "none". Each further line is a name,
 * a tab and its help. For `--flag=start`, the names are without the flag. */
bool sn_complete(sn_arena *arena, char *const *words, int count, sn_error *err);
