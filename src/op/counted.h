/* A count with its noun, for the text of a result. */
#pragma once

#include "base/text.h"

static inline const char *sn_counted(sn_arena *arena, long long count, const char *one, const char *many) {
    return sn_text_format(arena, "%lld %s", count, count == 1 ? one : many);
}
