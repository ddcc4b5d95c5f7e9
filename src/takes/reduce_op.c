#include "takes/ops.h"

#include "formats/bvh/bvh.h"
#include "formats/document.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/gltf.h"
#include "op/times.h"
#include "scene/convert.h"
#include "takes/each_take.h"
#include "takes/reduce.h"
#include "takes/summary.h"

#define MILLIMETRE 0.001

enum { ERROR_DECIMALS = 3 };

typedef struct options {
    double error, reach;
    sn_text_list takes;
} options;

static const sn_option option_list[] = {
    {.name = "tolerance",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, error),
     .unit = "mm",
     .initial = "1",
     .least = 0.01,
     .most = 1000,
     .help = "How far any node may stray in the world, in millimetres."},
    {.name = "reach",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, reach),
     .unit = "mm",
     .initial = "100",
     .least = 1,
     .most = 100000,
     .help = "Points this far from each node are held to the same error. They stand for its skin."},
    SN_TAKE_OPTION(options, takes),
};

static void use_euler_angles(sn_scene *scene, sn_take *take) {
    for (sn_layer *layer = take->layers.items; layer < take->layers.items + take->layers.count; layer++) {
        for (int index = 0; index < layer->tracks.count; index++) {
            sn_track *track = &layer->tracks.items[index];
            const sn_transform *rest = &scene->nodes.items[track->node].transform;
            if (track->channel == SN_CHANNEL_QUATERNION)
                *track = sn_track_to_euler(scene->arena, track, rest->order, rest->rotation, scene->rate);
        }
    }
}

static void report(sn_step *step, const sn_take *take, int64_t keys_before, sn_reduce_worst worst) {
    const sn_scene *scene = step->document->scene;
    bool has_moved = worst.node != SN_NONE;
    json_object_update_new(sn_summarize_take(step->result, scene, take),
                           json_pack("{sI so so so}", "keys_before", (json_int_t)keys_before, "worst_error_mm",
                                     sn_json_number(worst.error / MILLIMETRE), "worst_node",
                                     sn_json_text(has_moved ? scene->nodes.items[worst.node].name : NULL),
                                     "worst_frame",
                                     sn_json_number(has_moved ? sn_shown_frame(scene->rate, worst.time) : NAN)));
}

/* A writer keys every frame of a curve that its format cannot hold. So the take is first put into the output's form. */
static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_scene *scene = step->document->scene;
    sn_error no_scene;
    const sn_format *format = step->output ? sn_format_for_output(step->output, &no_scene) : NULL;
    if (format == &sn_bvh_format)
        sn_notes_add(step->notes, SN_NOTE_WARNING,
                     "BVH holds every frame, so fewer keys make it no smaller; save as FBX or glTF");
    sn_reduce_settings settings = {o->error * MILLIMETRE, o->reach * MILLIMETRE, .by_track = format == &sn_gltf_format};
    sn_int_list chosen;
    if (!sn_choose_takes_to_edit(step, o->takes, &chosen, err)) return false;
    if (format == &sn_gltf_format && !sn_scene_flatten(scene, step->notes, err)) return false;
    for (int i = 0; i < chosen.count; i++) {
        sn_take *take = &scene->takes.items[chosen.items[i]];
        if (format == &sn_fbx_format) use_euler_angles(scene, take);
        int64_t keys_before = sn_take_key_count(take);
        sn_reduce_worst worst;
        if (!sn_take_reduce(scene, take, settings, step->host, (double)i / chosen.count, &worst, err)) return false;
        report(step, take, keys_before, worst);
    }
    return true;
}

static void describe(const json_t *result, sn_buffer *out) {
    static const sn_take_column columns[] = {
        {"keys_before", "keys before"}, {"keys", "after"}, {"worst_error_mm", "worst error (mm)", ERROR_DECIMALS}};
    sn_describe_take_columns(result, columns, SN_COUNT(columns), out);
}

const sn_op sn_reduce_op = {
    .name = "reduce",
    .summary = "Remove keys, within an error in world space",
    .help = "No node strays further than the error, on frames or between them, and nor do six points around it. The "
            "keys that stay keep their values and tangents. In a recipe it belongs after the steps that bake.",
    .example = "sinew reduce mocap.fbx -o small.fbx\nsinew reduce walk.bvh --tolerance 0.2 -o walk.glb",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
