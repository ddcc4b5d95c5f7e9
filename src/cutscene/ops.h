#pragma once

#include "op/op.h"

extern const sn_op sn_cutscene_ingest_op, sn_cutscene_check_op, sn_cutscene_list_op, sn_cutscene_export_op;
extern const sn_op sn_cutscene_stitch_op, sn_cutscene_split_op, sn_cutscene_rebuild_op;
extern const sn_op sn_cutscene_trim_op, sn_cutscene_reorder_op, sn_cutscene_insert_op, sn_cutscene_remove_op;
extern const sn_op sn_cutscene_camera_op, sn_cutscene_offset_op, sn_cutscene_cuts_op, sn_cutscene_conform_op;

#define SN_MANIFEST_WORD "SCENE.json"

/* Entries for a list of options. The fields are sn_text_lists. */
#define SN_ONLY_OPTION(options_type, field)                                                                            \
    {                                                                                                                  \
        .name = "only", .type = SN_OPTION_TEXTS, .offset = offsetof(options_type, field), .unit = "ROLE",              \
        .help = "Only this role, and the shots that hold it."                                                          \
    }
#define SN_GAME_RIGS_OPTION(options_type, field)                                                                       \
    {                                                                                                                  \
        .name = "rigs", .type = SN_OPTION_FILES, .offset = offsetof(options_type, field), .may_be_folder = true,       \
        .unit = "PATH", .help = "The game's rigs, as files or a folder. Each is named after a role or a namespace."    \
    }
