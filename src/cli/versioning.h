/* Version control for the files of a single command. */
#pragma once

#include "batch/vcs/vcs.h"
#include "cli/command.h"

/* As the call's flags say, or else the project in whose folder `output` lies, if that is known. */
bool sn_call_vcs(const sn_call *call, const char *output, sn_vcs *out, sn_error *err);

void sn_say_vcs_notes(const sn_vcs *vcs, bool quiet);
