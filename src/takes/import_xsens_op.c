#include "takes/ops.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/document.h"
#include "scene/sampler.h"
#include "takes/merge.h"
#include "takes/summary.h"
#include "takes/timing.h"

#define LEAST_JUMP (45 * SN_RADIANS)
#define SUDDEN 4 /* times the largest of the frames that follow */

enum { FRAMES_JUDGED = 6 };

typedef struct options {
    sn_text_list more;
    bool keep_first_frame, partial;
} options;

static const sn_option option_list[] = {
    {.name = "with",
     .type = SN_OPTION_FILES,
     .positional = true,
     .may_be_folder = true,
     .offset = offsetof(options, more),
     .help = "Folders or files of exports to add to the input."},
    {.name = "keep-first-frame",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, keep_first_frame),
     .help = "Keep a first frame that is only the reference pose."},
    {.name = "partial",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, partial),
     .help = "Leave out the motion of joints that the first file lacks, such as gloves or props."},
};

static bool is_bvh(const char *path) {
    return sn_text_ends_with_folded(path, ".bvh");
}

static const char *trial_of(sn_arena *arena, const char *path) {
    return sn_text_lower(arena, sn_path_with_suffix(arena, path, ""));
}

/* A trial may have been exported both ways. The BVH file then says less: it has rigid joints, and no units. */
static sn_text_list without_doubles(sn_step *step, sn_text_list files) {
    sn_map richer = {0};
    for (int i = 0; i < files.count; i++)
        if (!is_bvh(files.items[i])) sn_map_put_text(step->arena, &richer, trial_of(step->arena, files.items[i]), i);
    sn_text_list kept = {0};
    for (int i = 0; i < files.count; i++)
        if (!is_bvh(files.items[i]) || sn_map_get_text(&richer, trial_of(step->arena, files.items[i])) == SN_NONE)
            SN_PUSH(step->arena, kept, files.items[i]);
    if (kept.count < files.count)
        sn_notes_add(step->notes, SN_NOTE_INFO,
                     "passed over the BVH files of trials that are there in another format too");
    return kept;
}

/* How far all joints together are, at one time, from where the two frames after it would lead back to. */
static double surprise(const sn_scene *scene, sn_sampler *sampler, sn_ticks time, sn_ticks step) {
    double sum = 0;
    for (int node = 0; node < scene->nodes.count; node++) {
        sn_quat own = sn_sampler_rotation(sampler, time, node), next = sn_sampler_rotation(sampler, time + step, node);
        sum +=
            sn_q_angle(own, sn_q_mul(next, sn_q_relative(sn_sampler_rotation(sampler, time + 2 * step, node), next)));
    }
    return sum;
}

/* The time between a take's first two keys, since trials need not share the file's rate. 0 if there are too few. */
static sn_ticks first_step(const sn_take *take) {
    sn_ticks least = 0;
    for (int i = 0; take->layers.count && i < take->layers.items[0].tracks.count; i++) {
        const sn_curve *curve = take->layers.items[0].tracks.items[i].curves[0];
        sn_ticks gap = curve && curve->key_count > FRAMES_JUDGED ? curve->times[1] - curve->times[0] : 0;
        if (gap > 0 && (least == 0 || gap < least)) least = gap;
    }
    return least;
}

/* The reference pose may be a T or an N, and need not be the rest pose. What marks it is the jump out of it. */
static bool drop_reference_frame(sn_scene *scene, sn_take *take) {
    sn_ticks step = first_step(take);
    if (step == 0 || take->stop - take->start < FRAMES_JUDGED * step) return false;
    sn_arena *scratch = sn_arena_child(scene->arena);
    sn_sampler *sampler = sn_sampler_new(scratch, scene, take);
    double jump = surprise(scene, sampler, take->start, step), usual = 0;
    for (int frame = 1; frame + 2 <= FRAMES_JUDGED; frame++)
        usual = fmax(usual, surprise(scene, sampler, take->start + frame * step, step));
    sn_arena_free(scratch);
    if (jump < LEAST_JUMP || jump < SUDDEN * usual) return false;
    sn_take_trim(scene->arena, take, (sn_span){take->start + step, take->stop});
    sn_take_shift(scene->arena, take, -step);
    return true;
}

static bool list_trials(sn_step *step, const options *o, sn_text_list *files, sn_error *err) {
    const char *input = step->document->path;
    if (input) SN_PUSH(step->arena, *files, input);
    for (int i = 0; i < step->other_inputs.count; i++)
        SN_PUSH(step->arena, *files, step->other_inputs.items[i]);
    for (int i = 0; i < o->more.count; i++)
        if (!step->host->list(step->host->self, o->more.items[i], files, err)) return false;
    if (!input) return true;
    *files = without_doubles(step, *files);
    /* NOLINTNEXTLINE(*NullDereference): the input is listed, and one of each double stays */
    if (files->items[0] != input) {
        const sn_document *first = step->host->open(step->host->self, files->items[0], err);
        if (!first) return false;
        step->document = sn_document_clone(step->arena, first);
    }
    *files = (sn_text_list){files->items + 1, files->count - 1};
    return true;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_text_list files = {0};
    if (!list_trials(step, o, &files, err) ||
        !sn_merge_files(step, &(sn_merge_options){.name_by_file = true, .partial = o->partial}, files, err))
        return false;
    sn_scene *scene = step->document->scene;
    json_t *trimmed = sn_json_own(step->arena, json_object());
    for (int take = 0; take < scene->takes.count; take++) {
        bool dropped = !o->keep_first_frame && drop_reference_frame(scene, &scene->takes.items[take]);
        json_t *entry = json_array_get(json_object_get(step->result, "takes"), (size_t)take);
        json_object_update(entry, sn_summarize_take(trimmed, scene, &scene->takes.items[take]));
        json_object_set_new(entry, "reference_frame_dropped", json_boolean(dropped));
        if (dropped) sn_notes_add(step->notes, SN_NOTE_INFO, "dropped first frames that only hold the reference pose");
    }
    return true;
}

const sn_op sn_import_xsens_op = {
    .name = "import-xsens",
    .summary = "Gather a folder of Xsens exports as the takes of one file",
    .help =
        "As `merge`, with each take named after its trial's file. A first frame that only holds the reference pose is "
        "dropped, and a trial that is there as both FBX and BVH is taken once.",
    .example =
        "sinew import-xsens shoot/day1 -o day1.fbx\nsinew import-xsens suit.fbx shoot/day1 shoot/day2 -o shoot.fbx",
    .input_may_be_folder = true,
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_describe_takes,
};
