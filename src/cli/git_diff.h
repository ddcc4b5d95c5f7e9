/* `sinew diff` as git's diff driver. Git adds its own words after ours: a path, then a file, a hash and a mode for
 * each version, and after a rename the new path and a note. For an unmerged file it adds the path alone. */
#pragma once

#include "cli/command.h"

/* How many of the last words are git's; 0 if this is no call from git. */
int sn_git_diff_word_count(sn_arena *arena, const sn_command *command, char *const *words, int count);

/* A version that cannot be read is reported as the result, since a failure would end git's whole listing. */
bool sn_git_diff(sn_arena *arena, const sn_command *command, char *const *words, int count, sn_error *err);
