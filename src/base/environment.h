/* The process's environment, as UTF-8. */
#pragma once

#include "base/arena.h"

/* NULL if it is not set. */
const char *sn_environment(sn_arena *arena, const char *name);
