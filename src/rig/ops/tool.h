/* What the tools that rekey controls share: their options, the choice of controls, the loop over takes, the result. */
#pragma once

#include "op/layer_choice.h"
#include "op/node_choice.h"
#include "op/take_choice.h"
#include "rig/puppet/rekey.h"
#include "rig/puppet/troupe.h"

/* The first field of each tool's options. */
typedef struct sn_tool_options {
    sn_text_list takes, rigs;
    sn_range range;
    sn_time at;
    const char *layer;
} sn_tool_options;

#define SN_TOOL_OPTIONS                                                                                                \
    {.name = "range",                                                                                                  \
     .type = SN_OPTION_RANGE,                                                                                          \
     .offset = offsetof(sn_tool_options, range),                                                                       \
     .help = "Only these frames, and not the whole take."},                                                            \
        {.name = "at", .type = SN_OPTION_TIME, .offset = offsetof(sn_tool_options, at), .help = "Only this frame."},   \
        SN_TAKE_OPTION(sn_tool_options, takes), SN_LAYER_OPTION(sn_tool_options, layer),                               \
        SN_RIG_FILES_OPTION(sn_tool_options, rigs)

/* `job` has its take, layer and span. */
typedef bool sn_tool(void *self, sn_rekeying *job, sn_rekeyed *out, sn_error *err);

/* Runs the tool on each chosen take, and fills the result. If it `keeps_pose`, the joints keep their curves unless they
 * moved, which is warned of. */
bool sn_run_tool(sn_step *step, const sn_tool_options *options, const sn_troupe *troupe, sn_tool *tool, void *self,
                 bool keeps_pose, sn_error *err);

void sn_describe_tool(const json_t *result, sn_buffer *out);

/* Marks the scene's nodes that the names fit. Returns NULL on failure. */
const bool *sn_mark_chosen(sn_step *step, sn_text_list names, const char *sets_file, sn_error *err);

/* Whether the attribute's control, or one that it matches, is among those. */
bool sn_switch_is_chosen(const sn_puppet *puppet, const sn_rig_attribute *attribute, const bool *chosen);

/* The attached prop in that namespace, or with NULL the only one. Returns NULL on failure. */
const sn_puppet *sn_choose_prop(sn_arena *arena, const sn_troupe *troupe, const char *name, sn_error *err);

#define SN_POSE_KEPT 1e-5 /* metres by which a joint may move unremarked */
