#include "render/preview_op.h"

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "op/node_choice.h"
#include "op/times.h"
#include "render/casting.h"
#include "render/contact_sheet.h"
#include "render/trail.h"
#include "rig/puppet/show.h"

typedef struct preview_options {
    const char *take, *focus;
    sn_text_list rigs;
    sn_range range;
    int frames, columns, height, view;
    bool skeleton, fixed_view, controls, collision;
} preview_options;

static const sn_option OPTIONS[] = {
    {.name = "take",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(preview_options, take),
     .unit = "NAME",
     .help = "The take to show, in place of the first."},
    {.name = "frames",
     .type = SN_OPTION_INT,
     .offset = offsetof(preview_options, frames),
     .initial = "12",
     .least = 1,
     .most = 400,
     .help = "How many frames to show, evenly spaced."},
    {.name = "range",
     .type = SN_OPTION_RANGE,
     .offset = offsetof(preview_options, range),
     .help = "Spread them over these frames, and not the whole take."},
    {.name = "columns",
     .type = SN_OPTION_INT,
     .offset = offsetof(preview_options, columns),
     .initial = "6",
     .least = 1,
     .most = 400,
     .help = "Frames in each row."},
    {.name = "height",
     .type = SN_OPTION_INT,
     .offset = offsetof(preview_options, height),
     .unit = "pixels",
     .initial = "320",
     .least = 120,
     .most = 2160,
     .help = "The height of each frame."},
    {.name = "view",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(preview_options, view),
     .initial = "three-quarter",
     .choices = sn_angle_names,
     .help = "Where the camera stands, relative to the way that the character faces."},
    {.name = "fixed-view",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(preview_options, fixed_view),
     .help = "Keep the first frame's view direction when the character turns."},
    {.name = "skeleton",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(preview_options, skeleton),
     .help = "Draw the bones over the skin."},
    {.name = "collision",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(preview_options, collision),
     .help = "Draw the collision shapes over the mesh."},
    {.name = "controls",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(preview_options, controls),
     .initial = "true",
     .help = "Draw the controls of the file's rigs."},
    SN_RIG_FILES_OPTION(preview_options, rigs),
    {.name = "focus",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(preview_options, focus),
     .unit = "JOINT",
     .help = "Follow this joint in close-up."},
};

/* Frame numbers on the take's own clock. */
typedef struct frame_range {
    int64_t first, last;
} frame_range;

static bool choose_range(const preview_options *options, const sn_take *take, sn_rate rate, frame_range *out,
                         sn_error *err) {
    sn_span span = {0};
    if (!take && options->range.text) return sn_fail(err, SN_ERR_INPUT, "it has no take for --range to choose from");
    if (options->range.text && !sn_range_resolve(&options->range, take, rate, false, &span, err)) return false;
    if (take && !options->range.text) span = (sn_span){take->start, SN_MAX(take->stop, take->start)};
    *out = (frame_range){llround(sn_ticks_to_frames(rate, span.start)), llround(sn_ticks_to_frames(rate, span.stop))};
    return true;
}

static sn_frames spread_frames(sn_arena *arena, frame_range range, int wanted, sn_rate rate) {
    int64_t span = range.last - range.first;
    int count = (int)SN_MIN(span + 1, wanted), gaps = SN_MAX(count - 1, 1);
    sn_ticks *times = SN_ARRAY(arena, sn_ticks, count);
    for (int i = 0; i < count; i++)
        times[i] = sn_frame_to_ticks(rate, range.first + (span * i + gaps / 2) / gaps);
    return (sn_frames){times, count};
}

/* The take leads, since in a recipe the file is the character's. One that is named after its file says nothing more. */
static void name_sheet(sn_arena *arena, const char *path, const sn_take *take, sn_sheet *sheet) {
    const char *file = path ? sn_path_name(path) : "";
    bool take_leads = take && *take->name && !sn_text_equal(sn_path_stem(arena, file), take->name);
    sheet->title = take_leads ? take->name : file;
    sheet->subtitle = take_leads ? file : take ? "" : "rest pose";
}

static const char *details_of(sn_arena *arena, const sn_sheet *sheet, const sn_figure *figure, frame_range range) {
    sn_buffer text = {.arena = arena};
    if (figure->take) {
        sn_buffer_format(&text, "frames %lld to %lld at ", (long long)range.first, (long long)range.last);
        sn_buffer_add_double(&text, round(sn_rate_fps(figure->scene->rate) * 100) / 100);
        sn_buffer_add_text(&text, " fps, ");
    }
    sn_buffer_format(&text, "%s view", sn_angle_names[sheet->framing.angle]);
    if (sheet->framing.focus != SN_NONE)
        sn_buffer_format(&text, " of %s",
                         sn_name_without_namespace(figure->scene->nodes.items[sheet->framing.focus].name));
    if (sheet->framing.floor_height != 0) sn_buffer_add_text(&text, ", floor moved");
    return sn_buffer_text(&text);
}

static void report(json_t *result, const sn_sheet *sheet, const sn_figure *figure, const sn_image *image) {
    json_t *frames = json_array();
    for (int i = 0; i < sheet->frames.count; i++)
        json_array_append_new(frames,
                              json_integer(llround(sn_ticks_to_frames(figure->scene->rate, sheet->frames.times[i]))));
    json_object_set_new(result, "take", sn_json_text(figure->take ? figure->take->name : NULL));
    json_object_set_new(result, "frames", frames);
    json_object_set_new(result, "width", json_integer(image->width));
    json_object_set_new(result, "height", json_integer(image->height));
    json_object_set_new(result, "floor", sn_json_number(sheet->framing.floor_height));
}

static bool run_preview(sn_step *step, const void *given, sn_error *err) {
    const preview_options *options = given;
    sn_arena *arena = step->arena;
    sn_casting casting = {options->take,     options->rigs,      options->skeleton,
                          options->controls, options->collision, .names_sides = true};
    sn_subject subject;
    if (!sn_step_cast_subject(step, step->document, &casting, &subject, err)) return false;
    const sn_scene *scene = subject.figure.scene;
    const sn_take *take = subject.figure.take;
    frame_range range;
    if (!choose_range(options, take, scene->rate, &range, err)) return false;
    int focus = options->focus ? sn_named_node(arena, scene, options->focus, err) : SN_NONE;
    if (options->focus && focus == SN_NONE) return false;

    sn_sheet sheet = {.frames = spread_frames(arena, range, options->frames, scene->rate),
                      .start = sn_frame_to_ticks(scene->rate, range.first),
                      .stop = sn_frame_to_ticks(scene->rate, range.last),
                      .columns = options->columns,
                      .framing = {.angle = (sn_angle)options->view,
                                  .holds_direction = options->fixed_view,
                                  .focus = focus,
                                  .height = options->height,
                                  .floor_height = sn_floor_height(arena, &subject)}};
    name_sheet(arena, step->document->path, take, &sheet);
    sheet.details = details_of(arena, &sheet, &subject.figure, range);
    if (sheet.framing.floor_height != 0)
        sn_notes_add(step->notes, SN_NOTE_INFO,
                     "the scene is far from height 0, so the floor is drawn under its lowest point");
    sn_image image;
    if (!sn_sheet_draw(arena, &sheet, &subject, step->host, &image, err)) return false;
    report(step->result, &sheet, &subject.figure, &image);
    return sn_image_to_png(arena, &image, &step->product, err);
}

const sn_op sn_preview_op = {
    .name = "preview",
    .summary = "Draw a clip as a PNG contact sheet",
    .help = "Shows evenly spaced frames at one scale: the shaded skin if there is one, and otherwise the skeleton. "
            "Footprints mark the take's footstep events, blue for left and orange for right. Below the frames are "
            "the path from above and a time line.\n"
            "The floor is at height 0, and what sinks through it turns red. If the take plays far above or "
            "below that, the floor moves to its lowest point and the header says so. A file without takes is shown "
            "in its rest pose.",
    .example = "sinew preview walk.fbx -o walk.png\n"
               "sinew preview walk.fbx --focus foot_l --view side --range 10..21 -o foot.png",
    .revision = 2,
    .output = SN_OUTPUT_REQUIRED,
    .product_suffix = ".png",
    .options = OPTIONS,
    .option_count = SN_COUNT(OPTIONS),
    .options_size = sizeof(preview_options),
    .run = run_preview,
};
