/* A worker's job ends with the last handle to it. The parent has one, and the worker another while it is writing. */
#include "base/link_system.h"
#include "base/temporary.h"
#include "base/win32.h"

static sn_handle held_job = SN_NO_HANDLE; /* a process has one parent */

void sn_hang_up(sn_handle *pipe, const sn_child *worker, double patience) {
    sn_close(pipe);
    WaitForSingleObject(sn_native(worker->process), sn_milliseconds(patience));
}

void sn_hold_group(bool is_held) {
    if (!is_held)
        sn_close(&held_job);
    else if (held_job == SN_NO_HANDLE)
        held_job = sn_handle_of(
            OpenJobObjectW(JOB_OBJECT_QUERY, FALSE, sn_object_name_of(SN_GROUP_JOB, sn_own_process_id()).text));
}

sn_handle sn_bind_to_parent(sn_arena *arena, sn_error *err) {
    (void)arena;
    sn_hold_group(true);
    bool leads_a_group = held_job != SN_NO_HANDLE;
    sn_hold_group(false);
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    SetHandleInformation(input, HANDLE_FLAG_INHERIT, 0); /* whoever kept it open would hide our end from the parent */
    if (leads_a_group && GetFileType(input) == FILE_TYPE_PIPE) return sn_handle_of(input);
    sn_error_set(err, SN_ERR_USAGE, SN_NOT_A_WORKER);
    return SN_NO_HANDLE;
}
