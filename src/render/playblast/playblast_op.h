/* The `playblast` operation: a video of a shot, a sequence or a clip. */
#pragma once

#include "op/op.h"

extern const sn_op sn_playblast_op;
