/* Clocks, for progress and for judging the age of files. No output may depend on them. */
#pragma once

#include <stdint.h>

/* From some fixed moment; it never runs backwards. */
double sn_clock_seconds(void);

/* The calendar time, on the scale of a file's `modified_ns`. */
int64_t sn_clock_file_time(void);

typedef struct sn_date_text {
    char text[32];
} sn_date_text;

/* Now, as "2026-03-01T09:30:00Z". */
sn_date_text sn_clock_date(void);

/* A signal ends it early. */
void sn_clock_sleep(double seconds);
