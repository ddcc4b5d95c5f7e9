/* Which version control takes the outputs. A flag, a recipe and a project may each say. */
#pragma once

#include "op/options.h"

typedef enum sn_vcs_system { SN_VCS_UNSET, SN_VCS_NONE, SN_VCS_GIT, SN_VCS_PERFORCE } sn_vcs_system;

typedef struct sn_vcs_settings {
    sn_vcs_system system;
    const char *changelist; /* its description, or NULL for Perforce's default changelist */
} sn_vcs_settings;

/* "version-control" and "changelist", as flags or as keys. */
extern const sn_option_group sn_vcs_options;

bool sn_vcs_settings_read(sn_arena *arena, const sn_arguments *arguments, sn_vcs_settings *out, sn_error *err);

/* The first, with what it leaves open taken from the second. */
sn_vcs_settings sn_vcs_settings_or(sn_vcs_settings first, sn_vcs_settings second);
