/* Help for a terminal, made from the commands' descriptions. */
#pragma once

#include "cli/command.h"

void sn_help_overview(sn_buffer *out);
void sn_help_for_family(sn_buffer *out, const char *word);
void sn_help_for_command(sn_buffer *out, const sn_command *command);

/* Every operation with its own options, then the options that they share. */
void sn_help_for_operations(sn_buffer *out);
