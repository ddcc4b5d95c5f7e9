/* What the files that call the system share. */
#pragma once

#include "base/buffer.h"

/* "<path>: cannot <action>: <what errno says>". Returns false. */
bool sn_fail_with_errno(sn_error *err, const char *path, const char *action);

/* On failure, errno says why. */
bool sn_write_all(int descriptor, sn_bytes content);

/* Makes each folder that a slash in the path ends. */
bool sn_make_folders(char *path);

/* A temporary file's name is this, its process's number in hexadecimal, a dash, anything, and ".tmp". */
#define SN_TEMPORARY_PREFIX ".sinew-"
