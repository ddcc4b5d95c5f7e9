#include "takes/ops.h"

#include "formats/document.h"
#include "takes/each_take.h"
#include "takes/summary.h"
#include "takes/timing.h"

typedef struct options {
    double speed, as_fps;
    sn_time length;
    bool reverse;
    sn_text_list takes;
} options;

static const sn_option option_list[] = {
    {.name = "speed",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, speed),
     .unit = "factor",
     .least = 0.001,
     .most = 1000,
     .help = "Play this many times as fast."},
    {.name = "duration",
     .type = SN_OPTION_TIME,
     .offset = offsetof(options, length),
     .help = "The time from the first frame to the last: 30, or 1.5s."},
    {.name = "as-fps",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, as_fps),
     .unit = "rate",
     .least = 1,
     .most = 1000,
     .help = "Play the same frames at this rate, for a file that states the wrong one. It holds for every take."},
    {.name = "reverse", .type = SN_OPTION_FLAG, .offset = offsetof(options, reverse), .help = "Play backwards."},
    SN_TAKE_OPTION(options, takes),
};

static bool factor_for_length(const sn_time *wanted, const sn_take *take, sn_rate rate, double *factor, sn_error *err) {
    sn_ticks length;
    if (!sn_time_resolve(wanted, NULL, rate, &length, err)) return false;
    if (length <= 0) return sn_fail(err, SN_ERR_USAGE, "--duration must be more than 0");
    if (take->stop <= take->start)
        return sn_fail(err, SN_ERR_INPUT, "take \"%s\" is one pose; `sinew trim --extend` holds it longer", take->name);
    *factor = (double)length / (double)(take->stop - take->start);
    return true;
}

static bool retime(sn_step *step, sn_take *take, const void *given, json_t *findings, sn_error *err) {
    (void)findings;
    const options *o = given;
    sn_scene *scene = step->document->scene;
    double factor = isnan(o->speed) ? 1 : 1 / o->speed;
    if (o->length.text && !factor_for_length(&o->length, take, scene->rate, &factor, err)) return false;
    sn_take_stretch(scene, take, o->reverse ? -factor : factor);
    double frames = sn_shown_frame(scene->rate, take->stop - take->start);
    if (factor != 1 && frames != round(frames))
        sn_notes_add(step->notes, SN_NOTE_INFO,
                     "take \"%s\" now ends between frames; --duration, `sinew bake` or `sinew export` ends it on one",
                     take->name);
    return true;
}

static void play_at_rate(sn_scene *scene, sn_rate rate) {
    for (sn_take *take = scene->takes.items; take && take < scene->takes.items + scene->takes.count; take++) {
        sn_ticks start = sn_frames_to_ticks(rate, sn_ticks_to_frames(scene->rate, take->start));
        sn_take_stretch(scene, take, sn_rate_fps(scene->rate) / sn_rate_fps(rate));
        sn_take_shift(scene->arena, take, start - take->start);
    }
    scene->rate = rate;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    int paces = !isnan(o->speed) + !isnan(o->as_fps) + (o->length.text != NULL);
    if (paces > 1 || (paces == 0 && !o->reverse))
        return sn_fail(err, SN_ERR_USAGE, "give one of --speed, --duration and --as-fps, or --reverse");
    if (!isnan(o->as_fps) && o->takes.count > 0)
        return sn_fail(err, SN_ERR_USAGE, "a file has one frame rate, so --as-fps cannot go with --take");
    if (!isnan(o->as_fps)) play_at_rate(step->document->scene, sn_rate_from_typed(o->as_fps));
    return sn_edit_takes(step, o->takes, retime, given, err);
}

const sn_op sn_retime_op = {
    .name = "retime",
    .summary = "Play takes faster, slower or backwards",
    .help = "Each take keeps its first frame's number. Keys, tangents, events and camera cuts stretch together, and "
            "nothing is baked, so keys may come to lie between frames.",
    .example = "sinew retime walk.fbx --speed 1.25 -o brisk.fbx\n"
               "sinew retime sit.fbx --reverse --duration 40 -o stand.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_takes,
};
