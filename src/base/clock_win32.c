#include "base/clock.h"

#include "base/win32.h"

#include <stdio.h>

enum { TICKS_PER_SECOND = 10000000, NANOSECONDS_PER_TICK = 100 };

double sn_clock_seconds(void) {
    LARGE_INTEGER now, per_second;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&per_second);
    return (double)now.QuadPart / (double)per_second.QuadPart;
}

/* Unsigned, so that a date centuries away wraps and still tells one version from another. */
int64_t sn_unix_nanoseconds(FILETIME time) {
    static const uint64_t SECONDS_FROM_1601_TO_1970 = 11644473600;
    uint64_t ticks = (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
    return (int64_t)((ticks - SECONDS_FROM_1601_TO_1970 * TICKS_PER_SECOND) * NANOSECONDS_PER_TICK);
}

int64_t sn_clock_file_time(void) {
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return sn_unix_nanoseconds(now);
}

/* Sleep wakes only 64 times a second, which is too coarse for a stream of frames. */
void sn_clock_sleep(double seconds) {
    enum { HIGH_RESOLUTION = 2 }; /* older headers lack its name */
    if (!(seconds > 0 && seconds < INT32_MAX)) return;
    sn_handle timer = sn_handle_of(CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS));
    LARGE_INTEGER from_now = {.QuadPart = -(LONGLONG)(seconds * TICKS_PER_SECOND)};
    if (timer != SN_NO_HANDLE && SetWaitableTimer(sn_native(timer), &from_now, 0, NULL, NULL, FALSE))
        WaitForSingleObject(sn_native(timer), INFINITE);
    else
        Sleep(sn_milliseconds(seconds));
    sn_close(&timer);
}

sn_date_text sn_clock_date(void) {
    SYSTEMTIME now;
    GetSystemTime(&now);
    sn_date_text date;
    snprintf(date.text, sizeof date.text, "%04d-%02d-%02dT%02d:%02d:%02dZ", now.wYear, now.wMonth % 100, now.wDay % 100,
             now.wHour % 100, now.wMinute % 100, now.wSecond % 100);
    return date;
}
