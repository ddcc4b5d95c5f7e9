#include "base/environment.h"
#include "base/path.h"
#include "base/temporary.h"
#include "base/text.h"
#include "base/win32.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#define LONG_PREFIX L"\\\\?\\"
#define SHARE_PREFIX L"\\\\?\\UNC\\"

enum { LONG_PREFIX_LENGTH = 4, SHARE_PREFIX_LENGTH = 8 };

sn_failure sn_last_failure(void) {
    DWORD code = GetLastError();
    if (code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND) return SN_FAILED_MISSING;
    return code == ERROR_FILE_EXISTS || code == ERROR_ALREADY_EXISTS ? SN_FAILED_EXISTS : SN_FAILED_OTHERWISE;
}

/* The common ones read as on any other system. */
static const char *own_wording(DWORD code) {
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return "no such file or directory";
    case ERROR_ACCESS_DENIED: return "permission denied";
    case ERROR_DIRECTORY: return "not a directory";
    case ERROR_SHARING_VIOLATION: return "another program has it open; close it there";
    case ERROR_BAD_EXE_FORMAT: return "it is not a Windows program; name the program that runs it first";
    case ERROR_INVALID_NAME:
        return "Windows allows no name that holds one of <>:\"|?*, ends in a dot or a space, or is a device's, such as "
               "CON, AUX, NUL or COM1";
    case ERROR_BAD_ARGUMENTS:
        return "a .bat or .cmd file cannot safely be given text that holds a quote, a percent sign or a line break";
    default: return NULL;
    }
}

sn_reason sn_last_reason(void) {
    DWORD code = GetLastError();
    sn_reason reason = {""};
    wchar_t wide[sizeof reason.text / 3];
    DWORD flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    if (own_wording(code))
        snprintf(reason.text, sizeof reason.text, "%s", own_wording(code));
    else if (FormatMessageW(flags, NULL, code, 0, wide, SN_COUNT(wide), NULL))
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, reason.text, sizeof reason.text, NULL, NULL);
    else
        snprintf(reason.text, sizeof reason.text, "error %lu", code);
    for (size_t length = strlen(reason.text); length > 0 && strchr(". ", reason.text[length - 1]); length--)
        reason.text[length - 1] = 0;
    if (!own_wording(code)) reason.text[0] = sn_ascii_lower(reason.text[0]);
    return reason;
}

bool sn_close(sn_handle *handle) {
    DWORD earlier = GetLastError();
    bool is_closed = *handle == SN_NO_HANDLE || CloseHandle(sn_native(*handle));
    if (is_closed) SetLastError(earlier);
    *handle = SN_NO_HANDLE;
    return is_closed;
}

DWORD sn_milliseconds(double seconds) {
    return seconds > 0 ? (DWORD)fmin(ceil(seconds * 1000), INT32_MAX) : 0;
}

wchar_t *sn_widen(sn_arena *arena, const char *text) {
    int size = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = SN_ARRAY(arena, wchar_t, size + 1);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, size);
    return wide;
}

char *sn_narrow(sn_arena *arena, const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = SN_ARRAY(arena, char, size + 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

void sn_wide_free(wchar_t *path) {
    DWORD earlier = GetLastError();
    free(path);
    SetLastError(earlier);
}

static wchar_t *wide_room(size_t count) {
    wchar_t *room = calloc(count, sizeof *room);
    if (!room) SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return room;
}

wchar_t *sn_without_prefix(wchar_t *path) {
    if (wcsncmp(path, SHARE_PREFIX, SHARE_PREFIX_LENGTH) == 0) {
        path[SHARE_PREFIX_LENGTH - 2] = '\\';
        return path + SHARE_PREFIX_LENGTH - 2;
    }
    bool names_a_drive = wcsncmp(path, LONG_PREFIX, LONG_PREFIX_LENGTH) == 0 && path[LONG_PREFIX_LENGTH] &&
                         path[LONG_PREFIX_LENGTH + 1] == ':';
    return names_a_drive ? path + LONG_PREFIX_LENGTH : path;
}

/* Windows folds `.` and `..`, and adds the working folder, only for a path that has no prefix yet. */
static wchar_t *prefixed(const wchar_t *path) {
    DWORD size = GetFullPathNameW(path, 0, NULL, NULL);
    wchar_t *whole = size ? wide_room(SHARE_PREFIX_LENGTH + size) : NULL;
    if (!whole) return NULL;
    wchar_t *full = whole + SHARE_PREFIX_LENGTH;
    DWORD length = GetFullPathNameW(path, size, full, NULL);
    if (length == 0 || length >= size) { /* another thread has changed the working folder */
        free(whole);
        SetLastError(ERROR_RETRY);
        return NULL;
    }
    bool has_no_drive = full[0] == '\\' && full[1] == '\\', is_share = has_no_drive && !wcschr(L"?.", full[2]);
    const wchar_t *prefix = is_share ? SHARE_PREFIX : has_no_drive ? L"" : LONG_PREFIX;
    const wchar_t *rest = is_share ? full + 2 : full;
    wmemmove(whole + wcslen(prefix), rest, wcslen(rest) + 1);
    wmemcpy(whole, prefix, wcslen(prefix));
    return whole;
}

wchar_t *sn_wide_path(const char *path) {
    int size = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0);
    if (size == 0) return NULL;
    if (!*path || !sn_path_suits_windows(path)) {
        SetLastError(*path ? ERROR_INVALID_NAME : ERROR_PATH_NOT_FOUND);
        return NULL;
    }
    wchar_t *given = wide_room((size_t)size);
    if (!given) return NULL;
    MultiByteToWideChar(CP_UTF8, 0, path, -1, given, size);
    for (wchar_t *slash = wcschr(given, '/'); slash; slash = wcschr(slash, '/'))
        *slash = '\\';
    wchar_t *whole = prefixed(sn_without_prefix(given));
    sn_wide_free(given);
    return whole;
}

wchar_t *sn_plain_path(sn_arena *arena, const char *path) {
    enum { LONGEST_FOLDER = MAX_PATH - 2 };
    wchar_t *whole = sn_wide_path(path);
    if (!whole) return NULL;
    sn_arena_defer(arena, free, whole);
    size_t length = wcslen(whole);
    if (length > LONGEST_FOLDER) {
        wchar_t *brief = SN_ARRAY(arena, wchar_t, length + 1);
        DWORD brief_length = GetShortPathNameW(whole, brief, (DWORD)length + 1);
        if (brief_length > 0 && brief_length <= length) whole = brief;
    }
    return sn_without_prefix(whole);
}

sn_object_name sn_object_name_of(const char *kind, int process_id) {
    sn_object_name name;
    char text[SN_COUNT(name.text)];
    snprintf(text, sizeof text, "Local\\sinew-%s-%d", kind, process_id);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, name.text, SN_COUNT(name.text));
    return name;
}

const char *sn_environment(sn_arena *arena, const char *name) {
    const wchar_t *wide_name = sn_widen(arena, name);
    DWORD size = GetEnvironmentVariableW(wide_name, NULL, 0);
    if (size == 0) return NULL;
    wchar_t *value = SN_ARRAY(arena, wchar_t, size);
    return GetEnvironmentVariableW(wide_name, value, size) < size ? sn_narrow(arena, value) : NULL;
}

int sn_own_process_id(void) {
    return (int)GetCurrentProcessId();
}

const char *sn_temporary_folder(sn_arena *arena) {
    wchar_t folder[MAX_PATH + 2];
    DWORD length = GetTempPathW(SN_COUNT(folder), folder);
    return length > 0 && length < SN_COUNT(folder) ? sn_path_normalize(arena, sn_narrow(arena, folder)) : ".";
}
