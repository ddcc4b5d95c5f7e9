#include "base/desktop.h"

#include "base/win32.h"

#include <bcrypt.h>
#include <shellapi.h>

bool sn_enter_folder(sn_arena *arena, const char *path, sn_error *err) {
    const wchar_t *folder = sn_plain_path(arena, path);
    return (folder && SetCurrentDirectoryW(folder)) || sn_fail_with_reason(err, path, "open the folder");
}

bool sn_secret_bytes(void *out, size_t size, sn_error *err) {
    return BCryptGenRandom(NULL, out, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG) >= 0 ||
           sn_fail(err, SN_ERR_FILE, "the system gives no random numbers");
}

/* The shell's library is loaded only here, since it would slow the start of every command and worker. */
bool sn_open_in_browser(sn_arena *arena, const char *address, sn_error *err) {
    SHELLEXECUTEINFOW order = {.cbSize = sizeof order,
                               .fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                               .lpVerb = L"open",
                               .lpFile = sn_widen(arena, address),
                               .nShow = SW_SHOWNORMAL};
    HMODULE shell = LoadLibraryExW(L"shell32.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    void (*found)(void) = shell ? (void (*)(void))GetProcAddress(shell, "ShellExecuteExW") : NULL;
    return (found && ((BOOL(WINAPI *)(SHELLEXECUTEINFOW *))found)(&order)) ||
           sn_fail(err, SN_ERR_FILE, "cannot start a browser: %s", sn_last_reason().text);
}
