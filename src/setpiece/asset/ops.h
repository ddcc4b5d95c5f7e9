#pragma once

#include "op/op.h"

extern const sn_op sn_setpiece_extract_op, sn_setpiece_slot_op;
extern const sn_op sn_setpiece_autorig_op, sn_setpiece_validate_op, sn_setpiece_export_op;
