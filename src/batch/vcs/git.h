/* The git side of vcs.h. */
#pragma once

#include "batch/vcs/vcs.h"

/* Refuses the read-only files on which Git LFS knows of a lock. */
void sn_git_find_locks(sn_vcs *vcs, sn_vcs_files *files);

bool sn_git_stage(sn_vcs *vcs, sn_vcs_files *files, sn_error *err);
bool sn_git_pull(sn_vcs *vcs, sn_text_list folders, sn_error *err);
