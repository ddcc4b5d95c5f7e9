/* The animator's operations, for the catalogue. */
#pragma once

#include "op/op.h"

extern const sn_op sn_layer_list_op, sn_layer_add_op, sn_layer_weight_op, sn_layer_mute_op, sn_layer_merge_op,
    sn_layer_remove_op;
extern const sn_op sn_key_list_op, sn_key_show_op, sn_key_set_op, sn_key_move_op, sn_key_remove_op;
extern const sn_op sn_rotation_order_op;
extern const sn_op sn_pose_save_op, sn_pose_list_op, sn_pose_apply_op, sn_pose_mirror_op;
extern const sn_op sn_set_list_op, sn_set_add_op, sn_set_remove_op, sn_set_import_op, sn_set_export_op;
extern const sn_op sn_pickwalk_op;
