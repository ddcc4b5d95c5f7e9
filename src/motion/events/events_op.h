/* The `events` operation. */
#pragma once

#include "op/op.h"

extern const sn_op sn_events_op;
