/* Stands in for the other programs that sinew meets on Windows. Its first word says for which.
 *
 * `hold FILE` has the file open, as Maya would, until its input ends.
 *
 * `tell SCRIPT INPUT OUTPUT ..` is a script that prints its words and two variables, and copies its input. On b.bvh,
 * `hang` instead waits for ever with a helper, and `crash` ends its worker as an access violation would.
 *
 * With a flag first it is ffmpeg, and writes how many bytes it was fed to the file that its last word names. */
#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <tlhelp32.h>
#include <wchar.h>

static long long count_input(void) {
    long long count = 0;
    _setmode(_fileno(stdin), _O_BINARY);
    while (getchar() != EOF)
        count++;
    return count;
}

static int hold(const wchar_t *path) {
    HANDLE file = CreateFileW(path, GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    puts(GetFileType(file) == FILE_TYPE_DISK ? "held" : "failed");
    fflush(stdout);
    return (int)count_input();
}

static int encode(const wchar_t *target) {
    FILE *file = _wfopen(target + wcslen(L"file:"), L"wb");
    return !file || fprintf(file, "%lld", count_input()) < 0 || fclose(file) != 0;
}

static void hang_with_helper(const wchar_t *self) {
    wchar_t line[] = L"\"stand in.exe\" sleep";
    PROCESS_INFORMATION helper;
    if (CreateProcessW(self, line, NULL, NULL, FALSE, 0, NULL, NULL, &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)},
                       &helper))
        CreateDirectoryW(L"hung", NULL);
    Sleep(INFINITE);
}

static void crash_parent(void) {
    HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    PROCESSENTRY32W each = {.dwSize = sizeof each};
    for (BOOL has_one = Process32FirstW(all, &each); has_one; has_one = Process32NextW(all, &each))
        if (each.th32ProcessID == GetCurrentProcessId())
            TerminateProcess(OpenProcess(PROCESS_TERMINATE, FALSE, each.th32ParentProcessID), STATUS_ACCESS_VIOLATION);
    Sleep(INFINITE);
}

static int run_script(int count, wchar_t **words) {
    BOOL misbehaves = wcsstr(words[3], L"b.bvh") != NULL;
    if (misbehaves && wcscmp(words[1], L"hang") == 0) hang_with_helper(words[0]);
    if (misbehaves && wcscmp(words[1], L"crash") == 0) crash_parent();
    _setmode(_fileno(stdout), _O_BINARY);
    for (int i = 5; i < count; i++) {
        char text[1024] = "";
        WideCharToMultiByte(CP_UTF8, 0, words[i], -1, text, sizeof text, NULL, NULL);
        printf("<%s>", text);
    }
    printf(" %s %s\r\n", getenv("PYTHONIOENCODING"), getenv("STUDIO"));
    return !CopyFileW(words[3], words[4], FALSE);
}

int wmain(int count, wchar_t **words) {
    if (count == 2 && wcscmp(words[1], L"sleep") == 0) Sleep(INFINITE);
    if (count == 3 && wcscmp(words[1], L"hold") == 0) return hold(words[2]);
    if (count < 5) return 2;
    return words[1][0] == '-' ? encode(words[count - 1]) : run_script(count, words);
}
