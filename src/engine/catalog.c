#include "engine/catalog.h"

#include "animate/ops.h"
#include "cutscene/ops.h"
#include "diff/diff_op.h"
#include "engine/convert_op.h"
#include "engine/info_op.h"
#include "engine/sample_op.h"
#include "motion/characterize_op.h"
#include "motion/cleanup/ops.h"
#include "motion/conform_op.h"
#include "motion/events/events_op.h"
#include "motion/footsteps_op.h"
#include "motion/freeze/freeze.h"
#include "motion/hinge/hinge_op.h"
#include "motion/humanik_op.h"
#include "motion/mirror/mirror_op.h"
#include "motion/quality/quality.h"
#include "motion/retarget/ops.h"
#include "motion/secondary/ops.h"
#include "render/playblast/play_op.h"
#include "render/playblast/playblast_op.h"
#include "render/preview_op.h"
#include "rig/ops/ops.h"
#include "setpiece/asset/ops.h"
#include "setpiece/collision/collision_op.h"
#include "setpiece/fracture/fracture_op.h"
#include "setpiece/level/ops.h"
#include "setpiece/report/report_op.h"
#include "setpiece/simulate/simulate_op.h"
#include "setpiece/wizard/import_op.h"
#include "takes/ops.h"

/* clang-format off */
const sn_op *const sn_catalog[] = {
    &sn_info_op,
    &sn_sample_op,
    &sn_diff_op,
    &sn_convert_op,
    &sn_conform_op,
    &sn_takes_op,
    &sn_merge_op,
    &sn_import_xsens_op,
    &sn_export_op,
    &sn_compress_op,
    &sn_trim_op,
    &sn_shift_op,
    &sn_retime_op,
    &sn_bake_op,
    &sn_resample_op,
    &sn_euler_filter_op,
    &sn_reduce_op,
    &sn_namespace_op,
    &sn_characterize_op,
    &sn_humanik_op,
    &sn_retarget_op,
    &sn_retarget_settings_op,
    &sn_combine_op,
    &sn_add_joints_op,
    &sn_footsteps_op,
    &sn_mirror_op,
    &sn_hinge_op,
    &sn_root_motion_op,
    &sn_pin_op,
    &sn_smooth_op,
    &sn_secondary_op,
    &sn_secondary_settings_op,
    &sn_loop_op,
    &sn_join_op,
    &sn_events_op,
    &sn_rig_info_op,
    &sn_rig_build_op,
    &sn_rig_apply_op,
    &sn_rig_bake_op,
    &sn_rig_match_op,
    &sn_rig_space_op,
    &sn_rig_place_op,
    &sn_rig_attach_op,
    &sn_rig_detach_op,
    &sn_rig_bake_wind_op,
    &sn_rig_export_op,
    &sn_quality_op,
    &sn_freeze_op,
    &sn_layer_list_op,
    &sn_layer_add_op,
    &sn_layer_weight_op,
    &sn_layer_mute_op,
    &sn_layer_merge_op,
    &sn_layer_remove_op,
    &sn_key_list_op,
    &sn_key_show_op,
    &sn_key_set_op,
    &sn_key_move_op,
    &sn_key_remove_op,
    &sn_rotation_order_op,
    &sn_pose_save_op,
    &sn_pose_list_op,
    &sn_pose_apply_op,
    &sn_pose_mirror_op,
    &sn_set_list_op,
    &sn_set_add_op,
    &sn_set_remove_op,
    &sn_set_import_op,
    &sn_set_export_op,
    &sn_pickwalk_op,
    &sn_cutscene_ingest_op,
    &sn_cutscene_check_op,
    &sn_cutscene_list_op,
    &sn_cutscene_export_op,
    &sn_cutscene_stitch_op,
    &sn_cutscene_trim_op,
    &sn_cutscene_reorder_op,
    &sn_cutscene_insert_op,
    &sn_cutscene_remove_op,
    &sn_cutscene_camera_op,
    &sn_cutscene_offset_op,
    &sn_cutscene_cuts_op,
    &sn_cutscene_conform_op,
    &sn_cutscene_split_op,
    &sn_cutscene_rebuild_op,
    &sn_fracture_op,
    &sn_simulate_op,
    &sn_setpiece_extract_op,
    &sn_setpiece_slot_op,
    &sn_setpiece_autorig_op,
    &sn_setpiece_validate_op,
    &sn_setpiece_export_op,
    &sn_setpiece_import_op,
    &sn_setpiece_check_op,
    &sn_setpiece_report_op,
    &sn_setpiece_build_op,
    &sn_setpiece_play_op,
    &sn_collision_op,
    &sn_preview_op,
    &sn_playblast_op,
};
/* clang-format on */

const int sn_catalog_count = SN_COUNT(sn_catalog);
