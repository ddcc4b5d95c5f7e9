/* JSON that merges well: each instance, trigger or entry has a line of its own, so edits of two never meet. */
#pragma once

#include "base/json.h"

sn_bytes sn_json_in_lines(sn_arena *arena, const json_t *value);
