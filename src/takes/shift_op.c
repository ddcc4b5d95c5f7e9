#include "takes/ops.h"

#include "formats/document.h"
#include "takes/each_take.h"
#include "takes/summary.h"
#include "takes/timing.h"

typedef struct options {
    sn_time by, to;
    sn_text_list takes;
} options;

static const sn_option option_list[] = {
    {.name = "by", .type = SN_OPTION_TIME, .offset = offsetof(options, by), .help = "How much later: 10, or -0.5s."},
    {.name = "to",
     .type = SN_OPTION_TIME,
     .offset = offsetof(options, to),
     .help = "Where each take is to start: 0, or 01:00:00:00."},
    SN_TAKE_OPTION(options, takes),
};

static bool shift(sn_step *step, sn_take *take, const void *given, json_t *findings, sn_error *err) {
    (void)findings;
    const options *o = given;
    sn_scene *scene = step->document->scene;
    sn_ticks time;
    if (!sn_time_resolve(o->to.text ? &o->to : &o->by, o->to.text ? take : NULL, scene->rate, &time, err)) return false;
    sn_take_shift(scene->arena, take, o->to.text ? time - take->start : time);
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    if (!o->by.text == !o->to.text) return sn_fail(err, SN_ERR_USAGE, "give one of --by and --to");
    return sn_edit_takes(step, o->takes, shift, given, err);
}

const sn_op sn_shift_op = {
    .name = "shift",
    .summary = "Move takes in time",
    .help = "Keys, events and camera cuts move together. Nothing is baked.",
    .example = "sinew shift cycle.fbx --to 0 -o cycle.fbx\nsinew shift shot.fbx --by -12 -o shot.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_takes,
};
