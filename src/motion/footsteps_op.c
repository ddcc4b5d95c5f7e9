#include "motion/footsteps_op.h"

#include "base/number.h"
#include "base/text.h"
#include "formats/events_json.h"
#include "motion/cast.h"
#include "motion/footsteps.h"

#define DELAY_FPS 30.0 /* the rate at which the cloth delays are counted */

enum { LONGEST_DELAY = 300, TIME_DECIMALS = 3 };

typedef struct footsteps_options {
    const char *take, *map;
    double run_cloth_delay, walk_cloth_delay;
} footsteps_options;

static const sn_option footsteps_option_list[] = {
    {.name = "take",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(footsteps_options, take),
     .unit = "NAME",
     .help = "Tag this take only."},
    {.name = "map",
     .type = SN_OPTION_FILE,
     .offset = offsetof(footsteps_options, map),
     .unit = "FILE",
     .help = "A character file for the clip's skeleton, in place of the one beside it."},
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
    int first = options->take ? sn_scene_find_take(step->arena, scene, options->take, err) : 0;
    int count = options->take ? 1 : scene->takes.count;
    sn_character character;
    if (first == SN_NONE || !sn_step_characterize(step, step->document, options->map, &character, err)) return false;

    sn_cloth_delays delays = {options->run_cloth_delay / DELAY_FPS, options->walk_cloth_delay / DELAY_FPS};
    for (int i = 0; i < count; i++) {
        if (!sn_tag_footsteps(scene, &scene->takes.items[first + i], &character, delays, err)) return false;
        if (!step->host->progress(step->host->self, (i + 1.0) / count, err)) return false;
    }
    sn_events_report(step->arena, scene, step->result);
    return true;
}

static const char *printable_field(sn_arena *arena, const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? sn_text_printable(arena, text) : "-";
}

static void describe_event(const json_t *event, sn_buffer *out) {
    sn_buffer time = {.arena = out->arena};
    sn_buffer_add_fixed(&time, json_number_value(json_object_get(event, "time")), TIME_DECIMALS);
    sn_buffer_format(out, "  %6.0f %9s  %-13s  %s\n", json_number_value(json_object_get(event, "frame")),
                     sn_buffer_text(&time), printable_field(out->arena, event, "name"),
                     printable_field(out->arena, event, "joint"));
}

static int count_events(const json_t *events, const char *name) {
    int count = 0;
    for (size_t i = 0; i < json_array_size(events); i++)
        count += sn_text_equal(json_string_value(json_object_get(json_array_get(events, i), "name")), name);
    return count;
}

static void describe_take(const json_t *take, sn_buffer *out) {
    const json_t *events = json_object_get(take, "events");
    sn_buffer_format(out, "%s: %d left and %d right footsteps\n", printable_field(out->arena, take, "name"),
                     count_events(events, SN_LEFT_FOOTSTEP), count_events(events, SN_RIGHT_FOOTSTEP));
    if (json_array_size(events) > 0) sn_buffer_add_text(out, "   frame   seconds  event          joint\n");
    for (size_t i = 0; i < json_array_size(events); i++)
        describe_event(json_array_get(events, i), out);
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
            "sooner in a run than in a walk. The ground may be uneven, and a cycle may be played on the spot.\n"
            "Earlier events of those three names are replaced, and others stay. With an output, the events are stored "
            "in the clip (FBX and glTF) and in a " SN_EVENTS_SUFFIX " file beside it.",
    .example = "sinew footsteps walk.bvh\n"
               "sinew footsteps clips.fbx --take Run --run-cloth-delay 3 -o tagged.fbx",
    .revision = 1,
    .output = SN_OUTPUT_OPTIONAL,
    .tags_events = true,
    .options = footsteps_option_list,
    .option_count = SN_COUNT(footsteps_option_list),
    .options_size = sizeof(footsteps_options),
    .run = run_footsteps,
    .describe = describe_footsteps,
};
