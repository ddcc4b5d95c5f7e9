#include "rig/ops/ops.h"

#include "rig/ops/tool.h"

typedef struct options {
    sn_tool_options tool;
    const char *prop;
    bool keep_motion;
} options;

static const sn_option option_list[] = {
    {.name = "prop",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, prop),
     .unit = "NAMESPACE",
     .help = "The prop, if the file has several."},
    {.name = "keep-motion",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, keep_motion),
     .help = "Key the motion that the character gave it on its sockets, so that no frame changes."},
    SN_TOOL_OPTIONS,
};

typedef struct detaching {
    const sn_puppet *prop;
    bool keeps_motion;
} detaching;

static bool detach_in_take(void *self, sn_rekeying *job, sn_rekeyed *out, sn_error *err) {
    const detaching *work = self;
    return sn_puppet_detach(work->prop, job, work->keeps_motion ? NULL : &job->span.start, out, err);
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_troupe troupe;
    if (!sn_step_open_troupe(step, o->tool.rigs, (sn_text_list){0}, &troupe, err)) return false;
    detaching work = {sn_choose_prop(step->arena, &troupe, o->prop, err), o->keep_motion};
    return work.prop && sn_run_tool(step, &o->tool, &troupe, detach_in_take, &work, o->keep_motion, err);
}

const sn_op sn_rig_detach_op = {
    .name = "rig detach",
    .summary = "Let go of a prop",
    .help =
        "The prop stays where it is on the first frame of the range, and its sockets can be animated from there. Each "
        "socket's property `attached` holds the state.",
    .example = "sinew rig detach duel.fbx --prop sword --range 48.. -o duel.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_tool,
};
