/* The `preview` operation: a PNG contact sheet of a clip. */
#pragma once

#include "op/op.h"

extern const sn_op sn_preview_op;
