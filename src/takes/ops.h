/* The operations on takes, for the catalogue. */
#pragma once

#include "op/op.h"

extern const sn_op sn_takes_op, sn_merge_op, sn_import_xsens_op, sn_export_op, sn_compress_op;
extern const sn_op sn_trim_op, sn_shift_op, sn_retime_op;
extern const sn_op sn_bake_op, sn_resample_op, sn_euler_filter_op, sn_reduce_op;
extern const sn_op sn_namespace_op;
