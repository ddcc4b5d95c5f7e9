/* On Windows a program gets one line of text, and splits it into words itself. This is only text, on any system. */
#pragma once

#include "base/list.h"

/* The line that the C library splits into these words, after which NULL follows. */
const char *sn_command_line_join(sn_arena *arena, const char *const *words);

/* The line on which cmd.exe runs the .bat or .cmd file that the first word names, and takes no part of any word for a
 * command. NULL if a word holds what no quoting hides from it. */
const char *sn_command_line_for_cmd(sn_arena *arena, const char *const *words);

/* As the C library does. NULL follows the last word, and is not counted. */
sn_text_list sn_command_line_split(sn_arena *arena, const char *line);
