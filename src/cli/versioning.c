#include "cli/versioning.h"

#include "batch/project/project.h"
#include "cli/console.h"

bool sn_call_vcs(const sn_call *call, const char *output, sn_vcs *out, sn_error *err) {
    sn_arena *arena = call->arena;
    sn_vcs_settings given;
    if (!sn_vcs_settings_read(arena, &call->arguments, &given, err)) return false;
    sn_vcs_settings settings = given;
    if (output && given.system != SN_VCS_NONE && !sn_project_vcs_of(arena, output, &settings, err)) return false;
    if (output && given.changelist && settings.system == SN_VCS_UNSET)
        return sn_fail(err, SN_ERR_USAGE, "--changelist needs --version-control perforce");
    return sn_vcs_open(arena, settings, SN_COPY(arena, sn_notes, &(sn_notes){arena}, 1), out, err);
}

void sn_say_vcs_notes(const sn_vcs *vcs, bool quiet) {
    for (int i = 0; i < vcs->notes->list.count; i++) {
        const sn_note *note = &vcs->notes->list.items[i];
        if (!quiet || note->kind != SN_NOTE_INFO) sn_say_note(vcs->arena, note);
    }
}
