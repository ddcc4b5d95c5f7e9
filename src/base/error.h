/* Failures. A function that can fail returns false (or NULL) and fills the caller's sn_error. */
#pragma once

#include <stdbool.h>

#if defined(__MINGW32__) && !defined(__clang__) /* where "printf" means msvcrt's, which we do not use */
#define SN_PRINTF(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#elif defined(__GNUC__)
#define SN_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define SN_PRINTF(format_index)
#endif

typedef enum sn_status {
    SN_OK,
    SN_ERR_INPUT, /* a file's content cannot be used */
    SN_ERR_USAGE, /* the call is wrong: an unknown command or option, or a bad value for one */
    SN_ERR_FILE,  /* a file cannot be read or written */
    SN_ERR_LIMIT, /* past a limit in limits.h */
    SN_ERR_CANCELLED,
} sn_status;

typedef struct sn_error {
    sn_status status;
    char message[2048]; /* what is wrong, where, and what to do; no final full stop */
} sn_error;

void sn_error_set(sn_error *err, sn_status status, const char *format, ...) SN_PRINTF(3);

/* Puts "<place>: " in front of the message. Each caller adds the place that only it knows, such as the file. */
void sn_error_locate(sn_error *err, const char *format, ...) SN_PRINTF(2);

/* `return sn_fail(err, SN_ERR_INPUT, "...")`. Macros, so that analysers see the false. */
#define sn_fail(...) (sn_error_set(__VA_ARGS__), false)
#define sn_fail_in(...) (sn_error_locate(__VA_ARGS__), false)
