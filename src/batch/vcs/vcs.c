#include "batch/vcs/vcs.h"

#include "base/process.h"
#include "base/text.h"
#include "batch/vcs/git.h"
#include "batch/vcs/perforce.h"
#include "setpiece/level/pack.h"

bool sn_vcs_open(sn_arena *arena, sn_vcs_settings settings, sn_notes *notes, sn_vcs *out, sn_error *err) {
    *out = (sn_vcs){arena, settings, notes};
    if (settings.system != SN_VCS_GIT && settings.system != SN_VCS_PERFORCE) return true;
    const char *name = settings.system == SN_VCS_GIT ? "git" : "p4";
    out->program = sn_find_executable(arena, name);
    return out->program ||
           sn_fail(err, SN_ERR_FILE, "there is no %s on the PATH; install it, or give --version-control none", name);
}

bool sn_vcs_check_out(sn_vcs *vcs, sn_vcs_files *files, sn_error *err) {
    if (!vcs->program || files->count == 0) return true;
    if (vcs->settings.system == SN_VCS_PERFORCE) return sn_perforce_check_out(vcs, files, err);
    sn_git_find_locks(vcs, files);
    return true;
}

bool sn_vcs_take_in(sn_vcs *vcs, sn_vcs_files *files, sn_error *err) {
    if (!vcs->program) return true;
    return vcs->settings.system == SN_VCS_GIT ? sn_git_stage(vcs, files, err) : sn_perforce_take_in(vcs, files, err);
}

static bool check_none_refused(const sn_vcs_files *files, sn_error *err) {
    for (int i = 0; i < files->count; i++)
        if (files->items[i].refusal) return sn_fail(err, SN_ERR_FILE, "%s", files->items[i].refusal);
    return true;
}

bool sn_vcs_check_out_all(sn_vcs *vcs, const sn_file *files, int count, sn_error *err) {
    sn_vcs_files wanted = {0};
    for (int i = 0; i < count; i++)
        if (!sn_pack_owner(vcs->arena, files[i].path)) SN_PUSH(vcs->arena, wanted, (sn_vcs_file){files[i].path});
    return sn_vcs_check_out(vcs, &wanted, err) && check_none_refused(&wanted, err);
}

bool sn_vcs_take_in_all(sn_vcs *vcs, sn_text_list paths, sn_error *err) {
    sn_vcs_files written = {0};
    for (int i = 0; i < paths.count; i++)
        if (!sn_pack_owner(vcs->arena, paths.items[i])) SN_PUSH(vcs->arena, written, (sn_vcs_file){paths.items[i]});
    return sn_vcs_take_in(vcs, &written, err) && check_none_refused(&written, err);
}

bool sn_vcs_take_in_outputs(sn_vcs *vcs, const sn_stamp_list *outputs, sn_error *err) {
    sn_text_list paths = {0};
    for (int i = 0; i < outputs->count; i++)
        SN_PUSH(vcs->arena, paths, outputs->items[i].path);
    return sn_vcs_take_in_all(vcs, paths, err);
}

bool sn_vcs_write(sn_vcs *vcs, const sn_file *files, int count, sn_error *err) {
    bool is_written = sn_vcs_check_out_all(vcs, files, count, err) && sn_files_write(vcs->arena, files, count, err);
    sn_text_list paths = {0};
    for (int i = 0; i < count && is_written; i++)
        SN_PUSH(vcs->arena, paths, files[i].path);
    sn_error second;
    return sn_vcs_take_in_all(vcs, paths, is_written ? err : &second) && is_written;
}

bool sn_vcs_sync(sn_vcs *vcs, sn_text_list folders, sn_error *err) {
    if (!vcs->program || folders.count == 0) return true;
    return vcs->settings.system == SN_VCS_GIT ? sn_git_pull(vcs, folders, err) : sn_perforce_sync(vcs, folders, err);
}
