/* An operation's description as JSON, from which other front ends make their forms and functions. */
#pragma once

#include "op/options.h"

/* `groups` holds all the options that it takes. The arena owns the value. */
json_t *sn_op_to_json(sn_arena *arena, const sn_op *op, const sn_option_groups *groups);
