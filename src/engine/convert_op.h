/* Saves a scene in another format, or at another frame rate. */
#pragma once

#include "op/op.h"

extern const sn_op sn_convert_op;
