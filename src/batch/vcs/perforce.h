/* The Perforce side of vcs.h: which files are edited, added, moved to the changelist or given back. */
#pragma once

#include "batch/vcs/vcs.h"

bool sn_perforce_check_out(sn_vcs *vcs, sn_vcs_files *files, sn_error *err);
bool sn_perforce_take_in(sn_vcs *vcs, sn_vcs_files *files, sn_error *err);
bool sn_perforce_sync(sn_vcs *vcs, sn_text_list folders, sn_error *err);
