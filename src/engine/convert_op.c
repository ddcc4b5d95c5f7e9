#include "engine/convert_op.h"

#include "formats/document.h"
#include "scene/convert.h"

#include <math.h>

typedef struct convert_options {
    double fps;
} convert_options;

static const sn_option options[] = {
    {.name = "fps",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(convert_options, fps),
     .unit = "rate",
     .least = 1,
     .most = 1000,
     .help = "Key every frame at this rate, keeping each take's length. 23.976, 29.97 and 59.94 mean the exact NTSC "
             "rates."},
};

static bool run_convert(sn_step *step, const void *bound, sn_error *err) {
    const convert_options *given = bound;
    sn_scene *scene = step->document->scene;
    if (!isnan(given->fps) && !sn_scene_resample(scene, sn_rate_from_typed(given->fps), err)) return false;
    json_t *takes = json_array();
    json_object_set_new(step->result, "fps", sn_json_number(sn_rate_fps(scene->rate)));
    json_object_set_new(step->result, "takes", takes);
    for (int i = 0; i < scene->takes.count; i++)
        json_array_append_new(takes, json_pack("{so}", "name", sn_json_text(scene->takes.items[i].name)));
    return true;
}

const sn_op sn_convert_op = {
    .name = "convert",
    .summary = "Save a file as FBX, glTF, GLB or BVH",
    .help = "The output's extension picks the format. Names, timing and frame rate are kept unless you ask otherwise, "
            "and whatever the output cannot hold is listed. Saving an unedited file in its own format keeps every "
            "byte.",
    .example = "sinew convert walk.fbx -o walk.glb\n"
               "sinew convert take3.bvh -o take3.fbx --units 0.01 --fps 30",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = options,
    .option_count = SN_COUNT(options),
    .options_size = sizeof(convert_options),
    .run = run_convert,
};
