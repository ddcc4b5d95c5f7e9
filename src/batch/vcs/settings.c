#include "batch/vcs/settings.h"

#include "base/text.h"

#include <string.h>

typedef struct vcs_options {
    int system;
    const char *changelist;
} vcs_options;

static const char *const system_names[] = {"none", "git", "perforce", NULL};

static const sn_option options[] = {
    {.name = "version-control",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(vcs_options, system),
     .choices = system_names,
     .help = "Stage the outputs in git, or check them out or add them in Perforce. Nothing is submitted."},
    {.name = "changelist",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(vcs_options, changelist),
     .unit = "DESCRIPTION",
     .help = "The pending Perforce changelist for them, which is made if there is none."},
};

const sn_option_group sn_vcs_options = {options, SN_COUNT(options)};

/* Perforce trims a description too, and it must be found again. */
static const char *trimmed(sn_arena *arena, const char *text) {
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t", text[length - 1]))
        length--;
    return length ? sn_text_copy(arena, text, length) : NULL;
}

bool sn_vcs_settings_read(sn_arena *arena, const sn_arguments *arguments, sn_vcs_settings *out, sn_error *err) {
    vcs_options given;
    if (!sn_options_bind(arena, sn_vcs_options, arguments, &given, err)) return false;
    if (given.changelist && strpbrk(given.changelist, "\r\n"))
        return sn_fail(err, SN_ERR_USAGE, "the changelist's description must be one line");
    *out = (sn_vcs_settings){given.system == SN_NONE ? SN_VCS_UNSET : (sn_vcs_system)(SN_VCS_NONE + given.system),
                             given.changelist ? trimmed(arena, given.changelist) : NULL};
    return true;
}

sn_vcs_settings sn_vcs_settings_or(sn_vcs_settings first, sn_vcs_settings second) {
    return (sn_vcs_settings){first.system == SN_VCS_UNSET ? second.system : first.system,
                             first.changelist ? first.changelist : second.changelist};
}
