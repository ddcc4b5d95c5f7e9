/* How commands and options are written, in help and on the reference page alike. */
#pragma once

#include "cli/command.h"

bool sn_flag_is_on_by_default(const sn_option *option);

/* `--fps RATE`, `-o OUT`, `--up y|z`; a switch that is on by default gives `--[no-]name`. */
const char *sn_flag_synopsis(sn_arena *arena, const sn_option *option);

/* Its help, then its range and default. */
const char *sn_flag_explanation(sn_arena *arena, const sn_option *option, bool serves_recipes);

/* `sinew convert FILE -o OUT [options]` */
const char *sn_command_synopsis(sn_arena *arena, const sn_command *command);

sn_text_list sn_lines_of(sn_arena *arena, const char *text);
