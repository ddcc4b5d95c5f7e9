#include "motion/footsteps_op.h"

#include "base/text.h"
#include "formats/events_json.h"
#include "motion/cast.h"
#include "motion/events/table.h"
#include "motion/footsteps.h"
#include "op/take_choice.h"

#define DELAY_FPS 30.0 /* the rate at which the cloth delays are counted */

enum { LONGEST_DELAY = 300 };

typedef struct footsteps_options {
    sn_text_list take;
    const char *map;
    bool lifts, contacts;
    double run_cloth_delay, walk_cloth_delay;
} footsteps_options;

static const sn_option footsteps_option_list[] = {
    SN_TAKE_OPTION(footsteps_options, take),
    {.name = "map",
     .type = SN_OPTION_FILE,
     .offset = offsetof(footsteps_options, map),
     .unit = "FILE",
     .help = "A character file for the clip's skeleton, in place of the one beside it."},
    {.name = "lifts",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(footsteps_options, lifts),
     .help = "Also tag where each foot leaves the ground, as LeftFootLift and so on."},
    {.name = "contacts",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(footsteps_options, contacts),
     .help = "Also tag each time on the ground with a span, as LeftFootContact and so on."},
    {.name = "run-cloth-delay",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(footsteps_options, run_cloth_delay),
     .unit = "frames",
     .initial = "2",
     .most = LONGEST_DELAY,
     .help = "From a running step or a landing to its Cloth event, counted at 30 fps."},
    {.name = "walk-cloth-delay",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(footsteps_options, walk_cloth_delay),
     .unit = "frames",
     .initial = "5",
     .most = LONGEST_DELAY,
     .help = "From a walking step to its Cloth event, counted at 30 fps."},
};

static bool run_footsteps(sn_step *step, const void *given, sn_error *err) {
    const footsteps_options *options = given;
    sn_scene *scene = step->document->scene;
    if (scene->takes.count == 0) return sn_fail(err, SN_ERR_INPUT, "it holds no animation to find footsteps in");
    sn_int_list takes = {0};
    sn_character character;
    if (!sn_choose_takes(step->arena, scene, options->take, &takes, err) ||
        !sn_step_characterize(step, step->document, options->map, &character, err))
        return false;

    sn_footstep_settings settings = {options->run_cloth_delay / DELAY_FPS, options->walk_cloth_delay / DELAY_FPS,
                                     options->lifts, options->contacts};
    sn_scene shown = *scene;
    shown.takes.items = SN_ARRAY_UNSET(step->arena, sn_take, takes.count);
    shown.takes.count = takes.count;
    for (int i = 0; i < takes.count; i++) {
        if (!sn_tag_footsteps(scene, &scene->takes.items[takes.items[i]], &character, settings, err)) return false;
        shown.takes.items[i] = scene->takes.items[takes.items[i]];
        if (!step->host->progress(step->host->self, (i + 1.0) / takes.count, err)) return false;
    }
    sn_events_report(step->arena, &shown, step->result);
    return true;
}

static int count_steps(const json_t *events, const char *side) {
    int count = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(events, i), "name"));
        count += sn_text_starts_with(name, side) && sn_text_ends_with_folded(name, SN_FOOTSTEP);
    }
    return count;
}

static void describe_take(const json_t *take, sn_buffer *out) {
    const json_t *events = json_object_get(take, "events");
    sn_buffer_format(out, "%s: %d left and %d right footsteps\n",
                     sn_text_printable(out->arena, json_string_value(json_object_get(take, "name"))),
                     count_steps(events, "Left"), count_steps(events, "Right"));
    sn_describe_events(take, out);
}

static void describe_footsteps(const json_t *result, sn_buffer *out) {
    const json_t *takes = json_object_get(result, "takes");
    for (size_t i = 0; i < json_array_size(takes); i++)
        describe_take(json_array_get(takes, i), out);
}

const sn_op sn_footsteps_op = {
    .name = "footsteps",
    .summary = "Tag each footstep, and a cloth event after it",
    .help = "Adds LeftFootstep and RightFootstep where a foot first touches the ground, and Cloth a little after each: "
            "sooner in a run than in a walk. An animal gets LeftFrontFootstep, RightRearFootstep and so on, and no "
            "Cloth. The ground may be uneven, and a cycle may be played on the spot.\n"
            "What it found before is replaced. Corrections made with `events`, and all other events, stay. With an "
            "output, the events are stored "
            "in the clip (FBX and glTF) and in a " SN_EVENTS_SUFFIX " file beside it.",
    .example = "sinew footsteps walk.bvh\n"
               "sinew footsteps clips.fbx --take Run --lifts --contacts -o tagged.fbx",
    .revision = 3,
    .output = SN_OUTPUT_OPTIONAL,
    .tags_events = true,
    .options = footsteps_option_list,
    .option_count = SN_COUNT(footsteps_option_list),
    .options_size = sizeof(footsteps_options),
    .run = run_footsteps,
    .describe = describe_footsteps,
};
