/* Each program runs in a job of its own, so that killing it also kills what a launcher or a batch file has started. */
#include "base/spawn.h"

#include "base/command_line.h"
#include "base/path.h"
#include "base/sort.h"
#include "base/text.h"
#include "base/win32.h"

#include <wchar.h>

enum { STREAM_COUNT = 3, LONGEST_PATH = 1 << 15 };

/* As Windows orders them: by name, whatever the letter case. A name may start with `=`. */
static int by_name(const void *a, const void *b) {
    const wchar_t *first = *(const wchar_t *const *)a, *second = *(const wchar_t *const *)b;
    return CompareStringOrdinal(first, 1 + (int)wcscspn(first + 1, L"="), second, 1 + (int)wcscspn(second + 1, L"="),
                                TRUE) -
           CSTR_EQUAL;
}

static void free_environment(void *block) {
    FreeEnvironmentStringsW(block);
}

static void *environment_with(sn_arena *arena, const char *const *added) {
    if (!added) return NULL;
    SN_LIST(const wchar_t *) all = {0};
    for (; *added; added++)
        SN_PUSH(arena, all, sn_widen(arena, *added));
    wchar_t *own = GetEnvironmentStringsW();
    if (own) sn_arena_defer(arena, free_environment, own);
    for (const wchar_t *setting = own; setting && *setting; setting += wcslen(setting) + 1)
        SN_PUSH(arena, all, setting);
    sn_sort((void *)all.items, (size_t)all.count, sizeof *all.items, by_name);
    sn_buffer block = {.arena = arena};
    for (int i = 0; i < all.count; i++)
        if (i == 0 || by_name(&all.items[i - 1], &all.items[i]) != 0)
            sn_buffer_add(&block, all.items[i], (wcslen(all.items[i]) + 1) * sizeof(wchar_t));
    sn_buffer_repeat(&block, 0, 2 * sizeof(wchar_t));
    return block.data;
}

static bool is_batch_file(const char *path) {
    return sn_text_ends_with_folded(path, ".bat") || sn_text_ends_with_folded(path, ".cmd");
}

/* What CreateProcess is given. */
typedef struct launch {
    wchar_t *program, *line, *folder;
    void *environment;
} launch;

/* Left to itself, Windows would hand a batch file's words to cmd.exe as they are, commands and all. */
static bool plan_launch(sn_arena *arena, const sn_invocation *program, launch *out) {
    *out = (launch){.environment = environment_with(arena, program->environment)};
    bool has_folder = program->folder && *program->folder;
    if (has_folder) out->folder = sn_plain_path(arena, program->folder);
    if (has_folder && !out->folder) return false;
    out->program = sn_plain_path(arena, sn_path_join(arena, has_folder ? program->folder : "", program->words[0]));
    if (!out->program) return false;

    sn_text_list words = {0};
    SN_PUSH(arena, words, sn_narrow(arena, out->program));
    for (const char *const *word = program->words + 1; *word; word++)
        SN_PUSH(arena, words, *word);
    SN_PUSH(arena, words, NULL);
    if (!is_batch_file(words.items[0])) {
        out->line = sn_widen(arena, sn_command_line_join(arena, words.items));
        return true;
    }
    wchar_t system[MAX_PATH] = L"";
    GetSystemDirectoryW(system, MAX_PATH);
    out->program = sn_widen(arena, sn_text_format(arena, "%s\\cmd.exe", sn_narrow(arena, system)));
    const char *line = sn_command_line_for_cmd(arena, words.items);
    if (line) out->line = sn_widen(arena, line);
    SetLastError(ERROR_BAD_ARGUMENTS);
    return line != NULL;
}

static HANDLE inheritable_copy(sn_handle stream) {
    HANDLE self = GetCurrentProcess(), copy = NULL;
    if (stream != SN_NO_HANDLE && DuplicateHandle(self, sn_native(stream), self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS))
        return copy;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited,
                       OPEN_EXISTING, 0, NULL);
}

/* It inherits its streams and nothing else, of ours or of the program that loaded us. If that has no console, as Maya
 * has none, it opens no window either. */
static bool create_suspended(sn_arena *arena, const launch *plan, const sn_handle streams[], bool leads_a_group,
                             PROCESS_INFORMATION *out) {
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW start = {{.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES}, sn_alloc(arena, size, 1)};
    if (!InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size)) return false;
    HANDLE copies[STREAM_COUNT];
    for (int i = 0; i < STREAM_COUNT; i++)
        copies[i] = inheritable_copy(streams[i]);
    start.StartupInfo.hStdInput = copies[0];
    start.StartupInfo.hStdOutput = copies[1];
    start.StartupInfo.hStdError = copies[2];
    DWORD flags = CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT |
                  (leads_a_group ? CREATE_NEW_PROCESS_GROUP : 0) | (GetConsoleCP() ? 0 : CREATE_NO_WINDOW);
    bool is_created = UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, copies,
                                                sizeof copies, NULL, NULL) &&
                      CreateProcessW(plan->program, plan->line, NULL, NULL, TRUE, flags, plan->environment,
                                     plan->folder, &start.StartupInfo, out);
    for (int i = 0; i < STREAM_COUNT; i++)
        sn_close(&(sn_handle){sn_handle_of(copies[i])});
    DeleteProcThreadAttributeList(start.lpAttributeList);
    return is_created;
}

/* A group ends when the last handle to its job is closed, as ours is however we end. It crashes without a dialog. */
static sn_handle new_job(const sn_child *child) {
    sn_object_name name = sn_object_name_of(SN_GROUP_JOB, child->id);
    sn_handle job = sn_handle_of(CreateJobObjectW(NULL, child->leads_a_group ? name.text : NULL));
    if (job == SN_NO_HANDLE) return job;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_BREAKAWAY_OK;
    if (child->leads_a_group)
        limits.BasicLimitInformation.LimitFlags |=
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    SetInformationJobObject(sn_native(job), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(sn_native(job), sn_native(child->process));
    return job;
}

bool sn_spawn(sn_arena *arena, const sn_invocation *program, const sn_handle streams[3], bool leads_a_group,
              sn_child *out, sn_error *err) {
    sn_arena *scratch = sn_arena_child(arena);
    launch plan;
    PROCESS_INFORMATION made = {0};
    bool is_created =
        (plan_launch(scratch, program, &plan) && create_suspended(scratch, &plan, streams, leads_a_group, &made)) ||
        sn_fail_with_reason(err, program->words[0], "run it");
    sn_arena_free(scratch);
    if (!is_created) return false;
    *out = (sn_child){(int)made.dwProcessId, leads_a_group, sn_handle_of(made.hProcess)};
    out->job = new_job(out);
    ResumeThread(made.hThread);
    CloseHandle(made.hThread);
    return true;
}

sn_handle sn_error_stream(void) {
    return sn_handle_of(GetStdHandle(STD_ERROR_HANDLE));
}

bool sn_child_has_ended(const sn_child *child) {
    return WaitForSingleObject(sn_native(child->process), 0) != WAIT_TIMEOUT;
}

/* A console's Ctrl-C cannot be aimed at one program, so sinew also listens to an event. Until it does, it is killed. */
void sn_child_interrupt(const sn_child *child) {
    sn_object_name name = sn_object_name_of(SN_INTERRUPT_EVENT, child->id);
    sn_handle event = sn_handle_of(OpenEventW(EVENT_MODIFY_STATE, FALSE, name.text));
    if (event == SN_NO_HANDLE || !SetEvent(sn_native(event))) sn_child_kill(child);
    sn_close(&event);
}

void sn_child_kill(const sn_child *child) {
    if (!child->id) return;
    if (child->job != SN_NO_HANDLE) TerminateJobObject(sn_native(child->job), STATUS_CONTROL_C_EXIT);
    TerminateProcess(sn_native(child->process), STATUS_CONTROL_C_EXIT);
}

/* A crash leaves the exception's code as the status. The codes of errors start with C, and of breakpoints with 8. */
sn_ending sn_child_reap(sn_child *child) {
    DWORD status = 0;
    if (child->id) {
        WaitForSingleObject(sn_native(child->process), INFINITE);
        GetExitCodeProcess(sn_native(child->process), &status);
        sn_close(&child->job);
        sn_close(&child->process);
    }
    *child = (sn_child){0};
    return (sn_ending){status >> 28 == 0xC || status >> 28 == 0x8, (int)status};
}

const char *const *sn_executable_endings(const char *name) {
    static const char *const endings[] = {".exe", ".com", ".bat", ".cmd", NULL}, *const none[] = {"", NULL};
    for (const char *const *ending = endings; *ending; ending++)
        if (sn_text_ends_with_folded(name, *ending)) return none;
    return endings;
}

/* A program from the Store is a link that only CreateProcess can follow, so this does not open it. */
bool sn_may_execute(const char *path) {
    wchar_t *wide = sn_wide_path(path);
    DWORD attributes = wide ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    sn_wide_free(wide);
    return attributes != INVALID_FILE_ATTRIBUTES && !(attributes & FILE_ATTRIBUTE_DIRECTORY);
}

const char *sn_own_executable(sn_arena *arena) {
    wchar_t *path = SN_ARRAY_UNSET(arena, wchar_t, LONGEST_PATH);
    DWORD length = GetModuleFileNameW(NULL, path, LONGEST_PATH);
    return length > 0 && length < LONGEST_PATH ? sn_path_normalize(arena, sn_narrow(arena, sn_without_prefix(path)))
                                               : NULL;
}
