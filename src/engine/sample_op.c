#include "engine/sample_op.h"

#include "base/layout.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/document.h"
#include "op/node_choice.h"
#include "scene/sampler.h"

#include <math.h>

enum { MATRIX_ROWS = 3, MATRIX_COLUMNS = 4, MOST_MATRICES = 1000000 };

typedef struct sample_options {
    bool rest;
    const char *take, *node;
    int take_index;
    sn_numbers times;
} sample_options;

static const sn_option options[] = {
    {.name = "rest",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(sample_options, rest),
     .help = "Give the rest pose, with no animation applied."},
    {.name = "take",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(sample_options, take),
     .unit = "name",
     .help = "The take to sample, in place of the first."},
    {.name = "take-index",
     .type = SN_OPTION_INT,
     .offset = offsetof(sample_options, take_index),
     .most = INFINITY,
     .help = "The take to sample, by its place in the file."},
    {.name = "times",
     .type = SN_OPTION_NUMBERS,
     .offset = offsetof(sample_options, times),
     .unit = "seconds",
     .help = "When to sample, on the take's own clock, in place of its start."},
    {.name = "node",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(sample_options, node),
     .unit = "name",
     .help = "Report this node alone, or those of a pattern or a selection set."},
};

/* Gives NULL for the rest pose. */
static bool choose_take(sn_arena *arena, const sn_scene *scene, const sample_options *given, const sn_take **take,
                        sn_error *err) {
    int choices = given->rest + (given->take != NULL) + (given->take_index != SN_NONE);
    if (choices > 1) return sn_fail(err, SN_ERR_USAGE, "give only one of --rest, --take and --take-index");
    *take = NULL;
    if (given->rest || (scene->takes.count == 0 && choices == 0 && given->times.count == 0)) return true;
    if (scene->takes.count == 0) return sn_fail(err, SN_ERR_INPUT, "the file has no takes; --rest gives its rest pose");

    int index = given->take ? sn_scene_find_take(arena, scene, given->take, err) : SN_MAX(given->take_index, 0);
    if (index == SN_NONE) return false;
    if (index >= scene->takes.count)
        return sn_fail(err, SN_ERR_INPUT, "there is no take %d: they count from 0, and the last is %d", index,
                       scene->takes.count - 1);
    *take = &scene->takes.items[index];
    return true;
}

static json_t *matrix_to_json(const sn_affine *matrix) {
    double numbers[MATRIX_ROWS * MATRIX_COLUMNS];
    for (int row = 0; row < MATRIX_ROWS; row++)
        for (int column = 0; column < MATRIX_COLUMNS; column++)
            numbers[row * MATRIX_COLUMNS + column] = (column < 3 ? matrix->axes[column] : matrix->origin).at[row];
    return sn_json_numbers(numbers, SN_COUNT(numbers));
}

static bool report_samples(sn_step *step, const sn_take *take, sn_numbers times, sn_int_list chosen, sn_error *err) {
    const sn_scene *scene = step->document->scene;
    sn_sampler *sampler = sn_sampler_new(step->arena, scene, take);
    sn_affine *world = SN_ARRAY(step->arena, sn_affine, scene->nodes.count);
    json_t *samples = json_array();
    json_object_set_new(step->result, "samples", samples);
    for (int i = 0; i < times.count; i++) {
        if (!step->host->progress(step->host->self, (double)i / times.count, err)) return false;
        sn_sampler_world(sampler, sn_seconds_to_ticks(times.values[i]), world);
        json_t *matrices = json_array();
        for (int at = 0; at < chosen.count; at++)
            json_array_append_new(matrices, matrix_to_json(&world[chosen.items[at]]));
        json_array_append_new(samples,
                              json_pack("{so so}", "time", sn_json_number(times.values[i]), "world", matrices));
    }
    return true;
}

static bool run_sample(sn_step *step, const void *bound, sn_error *err) {
    const sample_options *given = bound;
    const sn_scene *scene = step->document->scene;
    const sn_take *take = NULL;
    if (!choose_take(step->arena, scene, given, &take, err)) return false;
    sn_int_list chosen = {0};
    if (given->node && !sn_add_named_nodes(step->arena, scene, given->node, &chosen, err)) return false;
    for (int node = 0; !given->node && node < scene->nodes.count; node++)
        SN_PUSH(step->arena, chosen, node);
    double start = take ? sn_ticks_to_seconds(take->start) : 0;
    sn_numbers times = given->times.count ? given->times : (sn_numbers){&start, 1};
    /* JSON values lie outside the session's memory budget. */
    if ((int64_t)times.count * chosen.count > MOST_MATRICES)
        return sn_fail(err, SN_ERR_LIMIT, "that is over %d matrices; give fewer times, or --node", MOST_MATRICES);

    json_t *nodes = json_array();
    json_object_set_new(step->result, "take", sn_json_text(take ? take->name : NULL));
    json_object_set_new(step->result, "nodes", nodes);
    for (int i = 0; i < chosen.count; i++) {
        const sn_node *node = &scene->nodes.items[chosen.items[i]];
        json_array_append_new(nodes, json_pack("{so si}", "name", sn_json_text(node->name), "parent", node->parent));
    }
    return report_samples(step, take, times, chosen, err);
}

static sn_affine matrix_from_json(const json_t *numbers) {
    sn_affine matrix;
    for (int row = 0; row < MATRIX_ROWS; row++)
        for (int column = 0; column < MATRIX_COLUMNS; column++)
            (column < 3 ? &matrix.axes[column] : &matrix.origin)->at[row] =
                json_number_value(json_array_get(numbers, (size_t)(row * MATRIX_COLUMNS + column)));
    return matrix;
}

static void describe_pose(const json_t *nodes, const json_t *matrices, sn_buffer *out) {
    static const char *const headings[] = {"Node", "x", "y", "z", "rx", "ry", "rz"};
    sn_table table = {.arena = out->arena, .columns = "lrrrrrr"};
    for (int i = 0; i < SN_COUNT(headings); i++)
        sn_table_add(&table, headings[i]);
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        sn_affine matrix = matrix_from_json(json_array_get(matrices, i));
        sn_vec3 angles = sn_euler_from_quat(sn_affine_to_trs(&matrix).rotation, SN_XYZ, (sn_vec3){0});
        sn_table_add(&table, json_string_value(json_object_get(json_array_get(nodes, i), "name")));
        for (int axis = 0; axis < 3; axis++)
            sn_table_add_number(&table, matrix.origin.at[axis], 4);
        for (int axis = 0; axis < 3; axis++)
            sn_table_add_number(&table, angles.at[axis], 2);
    }
    sn_table_write(out, &table, 2);
}

static void describe_sample(const json_t *result, sn_buffer *out) {
    const char *take = json_string_value(json_object_get(result, "take"));
    const json_t *samples = json_object_get(result, "samples");
    for (size_t i = 0; i < json_array_size(samples); i++) {
        const json_t *sample = json_array_get(samples, i);
        if (i > 0) sn_buffer_add_text(out, "\n");
        if (take) {
            sn_buffer_format(out, "%s at ", sn_text_printable(out->arena, take));
            sn_buffer_add_fixed(out, json_number_value(json_object_get(sample, "time")), 3);
        }
        sn_buffer_add_text(out, take ? " s\n" : "Rest pose\n");
        describe_pose(json_object_get(result, "nodes"), json_object_get(sample, "world"), out);
    }
}

const sn_op sn_sample_op = {
    .name = "sample",
    .summary = "Show where each node is, at rest or at moments of a take",
    .help = "Gives world positions in the file's own units and axes, and world rotations as XYZ angles in degrees.\n"
            "With --json, each node has its world matrix as 12 numbers, three rows of four, and its parent's index in "
            "the file, or -1.",
    .example = "sinew sample walk.fbx --node LeftFoot --times 0,0.5,1\n"
               "sinew sample hero.fbx --rest --json",
    .revision = 1,
    .output = SN_OUTPUT_NONE,
    .options = options,
    .option_count = SN_COUNT(options),
    .options_size = sizeof(sample_options),
    .run = run_sample,
    .describe = describe_sample,
};
