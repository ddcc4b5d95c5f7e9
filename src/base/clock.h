/* Clocks, for progress and for judging the age of files. No output may depend on them. */
#pragma once

#include <stdint.h>

/* From some fixed moment; it never runs backwards. */
double sn_clock_seconds(void);

/* The calendar time, on the scale of a file's `modified_ns`. */
int64_t sn_clock_file_time(void);

/* A signal ends it early. */
void sn_clock_sleep(double seconds);
