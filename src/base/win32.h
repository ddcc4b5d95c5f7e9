/* What the files that call Windows share. Only they include it. */
#pragma once

#include "base/system.h"

#define WIN32_LEAN_AND_MEAN
#define NOMINMAX
#include <windows.h>

static inline sn_handle sn_handle_of(HANDLE handle) {
    return handle ? HandleToLong(handle) : SN_NO_HANDLE;
}

static inline HANDLE sn_native(sn_handle handle) {
    return LongToHandle(handle); /* NOLINT(performance-no-int-to-ptr): a handle is a number */
}

/* Rounded up, and short of "for ever". */
DWORD sn_milliseconds(double seconds);

int64_t sn_unix_nanoseconds(FILETIME time);

wchar_t *sn_widen(sn_arena *arena, const char *text);
char *sn_narrow(sn_arena *arena, const wchar_t *text);

/* The absolute path in the form that may be of any length, \\?\C:\.. or \\?\UNC\.., for sn_wide_free. It is NULL, with
 * a reason, if a name in it is one that Windows would take for something else. */
wchar_t *sn_wide_path(const char *path);

/* It leaves the reason for the last failure as it is. */
void sn_wide_free(wchar_t *path);

/* The same path without that prefix, made in its place. */
wchar_t *sn_without_prefix(wchar_t *path);

/* For a working folder or a program, which take no prefix. A long path is cut down to its 8.3 names if it has any. */
wchar_t *sn_plain_path(sn_arena *arena, const char *path);

#define SN_GROUP_JOB "group"
#define SN_INTERRUPT_EVENT "interrupt"

/* The name of an object of one of those kinds that belongs to a process. */
typedef struct sn_object_name {
    wchar_t text[64];
} sn_object_name;

sn_object_name sn_object_name_of(const char *kind, int process_id);
