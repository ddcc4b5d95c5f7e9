#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/clock.h"

#include <time.h>

enum { NANOSECONDS_PER_SECOND = 1000000000 };

double sn_clock_seconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS_PER_SECOND;
}

int64_t sn_clock_file_time(void) {
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    return (int64_t)now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec;
}

void sn_clock_sleep(double seconds) {
    if (!(seconds > 0 && seconds < INT32_MAX)) return;
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * NANOSECONDS_PER_SECOND)}, NULL);
}

sn_date_text sn_clock_date(void) {
    sn_date_text date = {""};
    time_t now = time(NULL);
    struct tm parts;
    if (gmtime_r(&now, &parts)) strftime(date.text, sizeof date.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return date;
}
