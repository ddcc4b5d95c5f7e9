/* The operations of the `rig` family. Each is in the file of its name. */
#pragma once

#include "op/op.h"

extern const sn_op sn_rig_info_op, sn_rig_build_op, sn_rig_apply_op, sn_rig_bake_op, sn_rig_match_op, sn_rig_space_op,
    sn_rig_place_op, sn_rig_attach_op, sn_rig_detach_op, sn_rig_export_op, sn_rig_bake_wind_op;
