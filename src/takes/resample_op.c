#include "takes/ops.h"

#include "formats/document.h"
#include "takes/bake.h"
#include "takes/each_take.h"
#include "takes/summary.h"
#include "takes/timing.h"

typedef struct options {
    double fps;
    sn_text_list takes;
} options;

static const sn_option option_list[] = {
    {.name = "fps",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, fps),
     .unit = "rate",
     .required = true,
     .least = 1,
     .most = 1000,
     .help = "The new frame rate. 23.976, 29.97 and 59.94 mean the exact NTSC rates."},
    SN_TAKE_OPTION(options, takes),
};

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_scene *scene = step->document->scene;
    sn_rate rate = sn_rate_from_typed(o->fps);
    sn_int_list chosen;
    if (!sn_choose_takes_to_edit(step, o->takes, &chosen, err)) return false;
    for (int i = 0; i < chosen.count; i++) {
        sn_take *take = &scene->takes.items[chosen.items[i]];
        if (!step->host->progress(step->host->self, (double)i / chosen.count, err)) return false;
        /* Editors count frames from zero, so the keys would otherwise all lie between them. */
        sn_ticks start = sn_frame_to_ticks(rate, llround(sn_ticks_to_frames(rate, take->start)));
        sn_take_shift(scene->arena, take, start - take->start);
        if (!sn_take_bake(scene, take, rate, step->notes, err)) return false;
    }
    scene->rate = rate;
    for (int i = 0; i < chosen.count; i++)
        sn_summarize_take(step->result, scene, &scene->takes.items[chosen.items[i]]);
    return true;
}

const sn_op sn_resample_op = {
    .name = "resample",
    .summary = "Bake takes at another frame rate",
    .help = "The motion keeps its speed, and each take its start and its length to the nearest new frame. The rate is "
            "the whole file's; takes that are not chosen keep their keys and their timing.",
    .example = "sinew resample mocap120.bvh --fps 30 -o mocap30.bvh",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_takes,
};
