#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A message that fills its array was probably cut, perhaps inside a character. */
static void mark_if_cut(sn_error *err) {
    static const char ellipsis[] = "...";
    if (strlen(err->message) < sizeof err->message - 1) return;
    size_t cut = sizeof err->message - sizeof ellipsis;
    while (cut > 0 && ((unsigned char)err->message[cut] & 0xC0) == 0x80)
        cut--;
    memcpy(err->message + cut, ellipsis, sizeof ellipsis);
}

void sn_error_set(sn_error *err, sn_status status, const char *format, ...) {
    /* Built apart, since an argument may be the old message. */
    sn_error fresh = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    mark_if_cut(&fresh);
    *err = fresh;
}

void sn_error_locate(sn_error *err, const char *format, ...) {
    char place[sizeof err->message / 2]; /* so that a long place leaves room for the cause */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    sn_error_set(err, err->status, "%s: %s", place, err->message);
}
