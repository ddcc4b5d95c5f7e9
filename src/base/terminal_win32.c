#include "base/command_line.h"
#include "base/temporary.h"
#include "base/terminal_system.h"
#include "base/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>

enum { PIECE_BYTES = 1 << 12, CLOSING_MS = 5000 };

/* The console's handler has no argument to carry a context, so the count has to be global. */
static volatile LONG interrupts;

static bool is_console(HANDLE stream) {
    DWORD mode = 0;
    return GetConsoleMode(stream, &mode);
}

/* The words that main is given have lost every letter that the system's code page lacks. */
sn_text_list sn_terminal_begin(sn_arena *arena, int count, char **words) {
    (void)count;
    (void)words;
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS); /* an empty drive is an error, not a dialog */
    return sn_command_line_split(arena, sn_narrow(arena, GetCommandLineW()));
}

/* Wide text shows rightly under any code page, and leaves the console's own as it is. */
static bool write_to_console(HANDLE console, sn_bytes text) {
    for (size_t done = 0; done < text.size;) {
        size_t size = SN_MIN(text.size - done, PIECE_BYTES);
        while (size > 1 && done + size < text.size && (text.data[done + size] & 0xC0) == 0x80)
            size--;
        wchar_t wide[PIECE_BYTES];
        int length = MultiByteToWideChar(CP_UTF8, 0, (const char *)text.data + done, (int)size, wide, PIECE_BYTES);
        if (!WriteConsoleW(console, wide, (DWORD)length, &(DWORD){0}, NULL)) return false;
        done += size;
    }
    return true;
}

bool sn_terminal_write(sn_stream stream, sn_bytes text) {
    HANDLE out = GetStdHandle(stream == SN_STANDARD_OUTPUT ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
    if (is_console(out)) return write_to_console(out, text);
    DWORD count = 0;
    for (size_t done = 0; done < text.size; done += count)
        if (!WriteFile(out, text.data + done, (DWORD)SN_MIN(text.size - done, INT32_MAX), &count, NULL)) return false;
    return true;
}

bool sn_terminal_is_live(void) {
    return is_console(GetStdHandle(STD_ERROR_HANDLE));
}

/* When the window is closed, the process ends as soon as this returns. */
static BOOL WINAPI count_interrupt(DWORD event) {
    bool is_caught = InterlockedIncrement(&interrupts) < SN_INTERRUPTS_THAT_KILL;
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(CLOSING_MS);
    return is_caught;
}

static void CALLBACK count_request(void *unused, BOOLEAN timed_out) {
    (void)unused;
    (void)timed_out;
    if (!count_interrupt(CTRL_C_EVENT)) TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

void sn_catch_interrupts(void) {
    static HANDLE waiting;
    if (waiting) return;
    SetConsoleCtrlHandler(count_interrupt, TRUE);
    HANDLE event = CreateEventW(NULL, FALSE, FALSE, sn_object_name_of(SN_INTERRUPT_EVENT, sn_own_process_id()).text);
    if (event) RegisterWaitForSingleObject(&waiting, event, count_request, NULL, INFINITE, WT_EXECUTEDEFAULT);
}

bool sn_interrupted(void) {
    return interrupts > 0;
}

/* Here they always are errors. */
void sn_survive_failed_writes(void) {}

/* A console echoes only while a read waits for a whole line, so keys are taken and shown one by one. */
static int typed_byte(HANDLE console) {
    INPUT_RECORD event;
    for (DWORD count = 0; GetNumberOfConsoleInputEvents(console, &count) && count > 0;) {
        if (!ReadConsoleInputW(console, &event, 1, &count)) return SN_INPUT_IS_CLOSED;
        if (event.EventType != KEY_EVENT || !event.Event.KeyEvent.bKeyDown) continue;
        wchar_t key = event.Event.KeyEvent.uChar.UnicodeChar;
        if (key != '\r' && (key < ' ' || key > '~')) continue;
        uint8_t letter = key == '\r' ? '\n' : (uint8_t)key;
        if (sn_terminal_is_live()) sn_terminal_write(SN_STANDARD_ERROR, (sn_bytes){&letter, 1});
        return letter;
    }
    return SN_INPUT_IS_QUIET;
}

int sn_terminal_byte(void) {
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    if (is_console(input)) return typed_byte(input);
    DWORD count = 1;
    if (GetFileType(input) == FILE_TYPE_PIPE && !PeekNamedPipe(input, NULL, 0, NULL, &count, NULL))
        return SN_INPUT_IS_CLOSED;
    if (count == 0) return SN_INPUT_IS_QUIET;
    uint8_t letter = 0;
    return ReadFile(input, &letter, 1, &count, NULL) && count == 1 ? letter : SN_INPUT_IS_CLOSED;
}
