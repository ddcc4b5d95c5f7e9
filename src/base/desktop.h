/* What a program with a window of its own asks of the system. A library call never does. */
#pragma once

#include "base/arena.h"

/* Makes it the working folder. */
bool sn_enter_folder(sn_arena *arena, const char *path, sn_error *err);

/* Bytes that nobody can foresee. */
bool sn_secret_bytes(void *out, size_t size, sn_error *err);

/* In the user's own browser, without a shell, and without waiting for it. */
bool sn_open_in_browser(sn_arena *arena, const char *address, sn_error *err);
