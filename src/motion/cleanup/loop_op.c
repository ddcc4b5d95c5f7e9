#include "motion/cleanup/ops.h"

#include "motion/cast.h"
#include "motion/cleanup/findings.h"
#include "motion/cleanup/likeness.h"
#include "motion/cleanup/loop.h"
#include "takes/each_take.h"
#include "takes/summary.h"
#include "takes/timing.h"

enum { SHORTEST_LAP = 4 }; /* frames from the first to the last */

typedef struct options {
    sn_range range;
    bool find_seam, keep_drift;
    sn_time blend, shortest, longest;
    sn_text_list takes;
    const char *map;
} options;

static const sn_option option_list[] = {
    {.name = "range",
     .type = SN_OPTION_RANGE,
     .offset = offsetof(options, range),
     .help = "Trim to this first. With --find-seam, where to look."},
    {.name = "find-seam",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, find_seam),
     .help = "Trim to the two frames that are most alike in pose and velocity."},
    {.name = "shortest",
     .type = SN_OPTION_TIME,
     .offset = offsetof(options, shortest),
     .initial = "0.4s",
     .help = "The shortest loop to look for."},
    {.name = "longest",
     .type = SN_OPTION_TIME,
     .offset = offsetof(options, longest),
     .initial = "4s",
     .help = "The longest loop to look for."},
    SN_BLEND_OPTION(options, blend, "1s", "The time before the end over which the pose is brought round to the first."),
    {.name = "keep-drift",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, keep_drift),
     .help = "Count even a small turn, climb or shift as travel."},
    SN_TAKE_OPTION(options, takes),
    SN_MAP_OPTION(options, map),
};

typedef struct plan {
    const options *given;
    const sn_character *character;
    double blend, shortest, longest;
} plan;

static bool trim_to_seam(sn_scene *scene, sn_take *take, const plan *p, sn_error *err) {
    sn_pose_edit edit;
    if (!sn_pose_edit_begin(&edit, scene, take, p->character, err)) return false;
    int last = edit.frames.count - 1;
    double shortest = fmax(round(p->shortest), SHORTEST_LAP);
    if (shortest > last)
        return sn_fail(err, SN_ERR_INPUT,
                       "take \"%s\" has frames %.10g to %.10g, too few for a loop of %s; give a lower --shortest",
                       take->name, sn_shown_frame(scene->rate, take->start), sn_shown_frame(scene->rate, take->stop),
                       p->given->shortest.text);
    sn_likeness likeness = sn_likeness_of(&edit);
    sn_frame_run cycle =
        sn_find_cycle(&likeness, last, (int)shortest, (int)sn_clamp(round(p->longest), shortest, last));
    sn_take_trim(scene->arena, take, (sn_span){edit.frames.times[cycle.first], edit.frames.times[cycle.last]});
    sn_pose_edit_discard(&edit);
    return true;
}

static bool loop_take(sn_step *step, sn_take *take, const void *given, json_t *findings, sn_error *err) {
    const plan *p = given;
    sn_scene *scene = step->document->scene;
    sn_span span;
    if (!sn_range_resolve(&p->given->range, take, scene->rate, false, &span, err)) return false;
    if (p->given->range.text) sn_take_trim(scene->arena, take, span);
    sn_pose_edit edit;
    if ((p->given->find_seam && !trim_to_seam(scene, take, p, err)) ||
        !sn_pose_edit_begin(&edit, scene, take, p->character, err))
        return false;
    if (edit.frames.count <= SHORTEST_LAP)
        return sn_fail(err, SN_ERR_INPUT, "take \"%s\" has %d frames, and a loop needs %d", take->name,
                       edit.frames.count, SHORTEST_LAP + 1);
    sn_looping looping = {p->blend, p->given->keep_drift};
    if (!sn_close_loop(&edit, &looping, err)) return false;
    take->stop = edit.frames.times[edit.frames.count - 1];
    sn_pose_edit_commit(&edit);
    sn_report_millimetres(findings, "gap_mm", looping.gap);
    sn_report_number(findings, "travel_m", looping.travel);
    sn_report_number(findings, "turn_degrees", looping.turn / SN_RADIANS);
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_rate rate = step->document->scene->rate;
    plan p = {o};
    if (!sn_resolve_length(&o->blend, "blend", rate, &p.blend, err) ||
        !sn_resolve_length(&o->shortest, "shortest", rate, &p.shortest, err) ||
        !sn_resolve_length(&o->longest, "longest", rate, &p.longest, err))
        return false;
    if (p.shortest > p.longest)
        return sn_fail(err, SN_ERR_USAGE, "--shortest %s is more than --longest %s", o->shortest.text, o->longest.text);
    return sn_step_find_character(step, o->map, &p.character, err) && sn_edit_takes(step, o->takes, loop_take, &p, err);
}

static void describe(const json_t *result, sn_buffer *out) {
    static const sn_take_column columns[] = {{"start_frame", "first", 3},
                                             {"end_frame", "last", 3},
                                             {"gap_mm", "gap mm", 1},
                                             {"travel_m", "metres", 3},
                                             {"turn_degrees", "turn", 1}};
    sn_describe_take_columns(result, columns, SN_COUNT(columns), out);
}

const sn_op sn_loop_op = {
    .name = "loop",
    .summary = "Close a loop in pose and velocity",
    .help = "The last frame comes to repeat the first, one lap further on: the travel and any real turn stay. Planted "
            "feet do not slide for it, and blend shapes, scales and sliders close too.",
    .example =
        "sinew loop cycle.fbx -o cycle_closed.fbx\nsinew loop long_walk.bvh --find-seam --longest 1.5s -o cycle.bvh",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
