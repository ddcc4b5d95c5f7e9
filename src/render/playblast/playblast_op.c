#include "render/playblast/playblast_op.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "cutscene/aiming.h"
#include "cutscene/cuts.h"
#include "op/times.h"
#include "render/casting.h"
#include "render/playblast/camera_choice.h"
#include "render/playblast/camera_work.h"
#include "render/playblast/recorder.h"
#include "render/trail.h"

typedef struct playblast_options {
    const char *take, *camera, *against, *against_take, *comment;
    sn_text_list rigs;
    sn_range range;
    double floor;
    int width, height, fit, view, layout;
    bool follow, skeleton, collision, burn_ins, drop_frame, png;
} playblast_options;

static const char *const FITS[] = {"horizontal", "vertical", "fill", "overscan", NULL}; /* as sn_film_fit */
static const char *const LAYOUTS[] = {"side-by-side", "ghost", NULL};                   /* as sn_pairing_layout */

static const sn_option OPTIONS[] = {
    {.name = "take",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(playblast_options, take),
     .unit = "NAME",
     .help = "The take to show, in place of the first."},
    {.name = "range",
     .type = SN_OPTION_RANGE,
     .offset = offsetof(playblast_options, range),
     .help = "Only these frames."},
    {.name = "camera",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(playblast_options, camera),
     .unit = "NAME",
     .help = "Look through this camera, whatever the cuts say."},
    {.name = "follow",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(playblast_options, follow),
     .help = "Follow the action, even if the file has a camera."},
    {.name = "view",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(playblast_options, view),
     .initial = "three-quarter",
     .choices = sn_angle_names,
     .help = "Where a camera that follows stands, relative to the way that the character mostly faces."},
    {.name = "width",
     .type = SN_OPTION_INT,
     .offset = offsetof(playblast_options, width),
     .unit = "pixels",
     .least = 16,
     .most = 8192,
     .help = "The picture's width, an even number, in place of 16:9."},
    {.name = "height",
     .type = SN_OPTION_INT,
     .offset = offsetof(playblast_options, height),
     .unit = "pixels",
     .least = 16,
     .most = 4608,
     .help = "Its height, likewise. With neither, it is 1280 by 720."},
    {.name = "fit",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(playblast_options, fit),
     .initial = "horizontal",
     .choices = FITS,
     .help = "How a camera's film back meets a picture of another shape."},
    {.name = "floor",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(playblast_options, floor),
     .unit = "metres",
     .least = -1e6,
     .most = 1e6,
     .help = "The floor's height, in place of 0 or, for a take that plays far from that, its lowest point."},
    {.name = "against",
     .type = SN_OPTION_FILE,
     .offset = offsetof(playblast_options, against),
     .help = "Another version to show with it, or a folder that holds one under the same name."},
    {.name = "against-take",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(playblast_options, against_take),
     .unit = "NAME",
     .help = "The other version's take. Without --against, it is one of the same file."},
    {.name = "layout",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(playblast_options, layout),
     .initial = "side-by-side",
     .choices = LAYOUTS,
     .help = "How the other version is shown."},
    {.name = "skeleton",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(playblast_options, skeleton),
     .help = "Draw the bones over the skin."},
    {.name = "collision",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(playblast_options, collision),
     .help = "Draw the collision shapes over the mesh."},
    {.name = "burn-ins",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(playblast_options, burn_ins),
     .initial = "true",
     .help = "Write the shot, camera, frame, timecode and events on the picture."},
    {.name = "comment",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(playblast_options, comment),
     .unit = "TEXT",
     .help = "A line of your own to go with them."},
    {.name = "drop-frame",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(playblast_options, drop_frame),
     .initial = "true",
     .help = "Use drop-frame timecode at 29.97 and 59.94 fps."},
    {.name = "png",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(playblast_options, png),
     .help = "Write PNG frames in place of the video, as happens without ffmpeg."},
    SN_RIG_FILES_OPTION(playblast_options, rigs),
};

static int even(double pixels) {
    return 2 * (int)lround(pixels / 2);
}

static bool choose_size(const playblast_options *options, sn_picture_size *out, sn_error *err) {
    static const double USUAL_SHAPE = 16.0 / 9, USUAL_WIDTH = 1280;
    int width = options->width, height = options->height;
    if (width == SN_NONE) width = even(height == SN_NONE ? USUAL_WIDTH : height * USUAL_SHAPE);
    if (height == SN_NONE) height = even(width / USUAL_SHAPE);
    *out = (sn_picture_size){width, height, (sn_film_fit)options->fit};
    return (width % 2 == 0 && height % 2 == 0) ||
           sn_fail(err, SN_ERR_USAGE, "a video cannot be %d by %d pixels; both must be even", width, height);
}

/* NULL for PNG frames. The places where it is missing become inputs, so a batch makes the videos once it is there. */
static const char *find_ffmpeg(sn_step *step, const playblast_options *options) {
    const char *ffmpeg = options->png ? NULL : sn_find_executable(step->arena, "ffmpeg");
    if (ffmpeg || options->png) return ffmpeg;
    sn_text_list places = sn_executable_places(step->arena, "ffmpeg");
    for (int i = 0; i < places.count; i++)
        step->host->read(step->host->self, places.items[i], false, &(sn_bytes){0}, &(sn_error){0});
    sn_notes_add(step->notes, SN_NOTE_WARNING,
                 "ffmpeg is not on the PATH, so PNG frames are written in place of the video; install it (on Debian: "
                 "apt install ffmpeg), or ask for the frames with --png");
    return NULL;
}

static const char *title_of(sn_arena *arena, const sn_document *document, const sn_take *take) {
    const char *file = document->path ? sn_path_stem(arena, document->path) : "";
    if (!*take->name || sn_text_equal(file, take->name)) return file;
    return *file ? sn_text_format(arena, "%s   %s", file, take->name) : take->name;
}

static bool name_shots(const sn_step *step, sn_version *version, sn_error *err) {
    const sn_figure *figure = &version->subject.figure;
    sn_memory memory;
    sn_found_cuts cuts = {0};
    if (!sn_memory_read(step->arena, figure->scene, &memory, step->notes, err) ||
        (memory.scene && !sn_find_cuts(step->arena, figure->scene, figure->take, &memory, NULL, NULL, &cuts, err)))
        return false;
    for (const sn_found_cut *cut = cuts.items; cut && cut < cuts.items + cuts.count; cut++)
        SN_PUSH(step->arena, version->shots, (sn_screened_shot){cut->shot, cut->frames.first, cut->own_start});
    return true;
}

static bool cast_version(const sn_step *step, const playblast_options *options, const sn_document *document,
                         const char *take_name, sn_version *out, sn_error *err) {
    if (document->scene->takes.count == 0)
        return sn_fail(err, SN_ERR_INPUT, "it has no take to play; preview draws its rest pose");
    document = sn_with_baked_aims(step->arena, document, step->notes, err);
    if (!document) return false;
    *out = (sn_version){.follows = options->follow, .camera = SN_NONE};
    sn_casting casting = {take_name, options->rigs, options->skeleton, .collision = options->collision};
    if (!sn_step_cast_subject(step, document, &casting, &out->subject, err) || !name_shots(step, out, err))
        return false;
    const sn_figure *figure = &out->subject.figure;
    out->title = title_of(step->arena, document, figure->take);
    return options->follow ||
           sn_choose_camera(step->arena, figure->scene, figure->take, options->camera, step->notes, &out->camera, err);
}

static const sn_document *open_other(const sn_step *step, const char *path, const sn_document *own, sn_error *err) {
    const sn_host *host = step->host;
    sn_text_list files = {0};
    if (!host->list(host->self, path, &files, err)) return NULL;
    if (files.count == 1 && sn_text_equal(files.items[0], path)) return host->open(host->self, path, err);
    const char *name = own->path ? sn_path_name(own->path) : "", *found = NULL;
    for (int i = 0; i < files.count; i++) {
        bool is_alike = sn_text_equal(sn_path_stem(step->arena, files.items[i]), sn_path_stem(step->arena, name));
        if (sn_text_equal(sn_path_name(files.items[i]), name) || (is_alike && !found)) found = files.items[i];
    }
    if (found) return host->open(host->self, found, err);
    sn_error_set(err, SN_ERR_INPUT, "%s holds no other version of %s", path, name);
    return NULL;
}

static const char *namesake_take(const sn_scene *scene, const char *name) {
    for (int take = 0; take < scene->takes.count; take++)
        if (sn_text_equal(scene->takes.items[take].name, name)) return name;
    return NULL;
}

static sn_ticks first_frame_time(const sn_figure *figure) {
    return sn_frame_to_ticks(figure->scene->rate,
                             llround(sn_ticks_to_frames(figure->scene->rate, figure->take->start)));
}

static bool add_other_version(const sn_step *step, const playblast_options *options, const sn_document *own,
                              sn_screening *screening, sn_error *err) {
    const sn_document *document = options->against ? open_other(step, options->against, own, err) : own;
    if (!document) return false;
    const sn_version *first = &screening->versions[0];
    sn_version *other = &screening->versions[screening->version_count++];
    const char *take = options->against_take;
    if (!take) take = namesake_take(document->scene, first->subject.figure.take->name);
    if (!cast_version(step, options, document, take, other, err))
        return document != own && sn_fail_in(err, "%s", document->path);
    other->offset = first_frame_time(&other->subject.figure) - first_frame_time(&first->subject.figure);
    if (document != own && sn_text_equal(first->title, other->title))
        other->title = sn_text_format(step->arena, "%s/%s", sn_path_name(sn_path_folder(step->arena, document->path)),
                                      other->title);
    return true;
}

static bool choose_frames(const sn_range *range, sn_screening *screening, sn_error *err) {
    sn_span span;
    if (!sn_range_resolve(range, screening->versions[0].subject.figure.take, screening->rate, false, &span, err))
        return false;
    screening->first_frame = llround(sn_ticks_to_frames(screening->rate, span.start));
    int64_t count = llround(sn_ticks_to_frames(screening->rate, span.stop)) - screening->first_frame + 1;
    if (count > SN_MAX_PLAYBLAST_FRAMES)
        return sn_fail(err, SN_ERR_LIMIT, "%lld frames are more than the %d that one video may have; give --range",
                       (long long)count, SN_MAX_PLAYBLAST_FRAMES);
    screening->frame_count = (int)SN_MAX(count, 1);
    return true;
}

static double choose_floor(const sn_step *step, const playblast_options *options, sn_subject *subject) {
    if (!isnan(options->floor)) return options->floor;
    double height = sn_floor_height(step->arena, subject);
    if (height != 0)
        sn_notes_add(step->notes, SN_NOTE_INFO,
                     "the scene is far from height 0, so the floor is drawn under its lowest point; --floor sets it");
    return height;
}

static bool prepare(const sn_step *step, const playblast_options *options, const sn_document *document,
                    sn_screening *out, sn_error *err) {
    *out = (sn_screening){.version_count = 1,
                          .layout = (sn_pairing_layout)options->layout,
                          .rate = document->scene->rate,
                          .angle = (sn_angle)options->view,
                          .burns_in = options->burn_ins,
                          .drops_frames = options->drop_frame,
                          .comment = options->comment};
    if (!choose_size(options, &out->size, err) ||
        !cast_version(step, options, document, options->take, &out->versions[0], err) ||
        ((options->against || options->against_take) && !add_other_version(step, options, document, out, err)))
        return false;
    out->floor_height = choose_floor(step, options, &out->versions[0].subject);
    return choose_frames(&options->range, out, err);
}

static void report(json_t *videos, const sn_screening *screening) {
    const sn_version *version = &screening->versions[0];
    const sn_figure *figure = &version->subject.figure;
    const char *seen_by = !sn_version_has_camera(version) ? "follow" : version->camera == SN_NONE ? "cuts" : "camera";
    const char *camera = version->camera == SN_NONE ? NULL : figure->scene->nodes.items[version->camera].name;
    json_array_append_new(
        videos, json_pack("{so ss so sI sI si so si si so}", "take", sn_json_text(figure->take->name), "seen_by",
                          seen_by, "camera", sn_json_text(camera), "start_frame", (json_int_t)screening->first_frame,
                          "end_frame", (json_int_t)screening->first_frame + screening->frame_count - 1, "frames",
                          screening->frame_count, "fps", sn_json_number(sn_rate_fps(screening->rate)), "width",
                          sn_screening_pane_count(screening) * screening->size.width, "height", screening->size.height,
                          "floor", sn_json_number(screening->floor_height)));
}

static bool run_playblast(sn_step *step, const void *given, sn_error *err) {
    const playblast_options *options = given;
    if (options->follow && options->camera) return sn_fail(err, SN_ERR_USAGE, "give --camera or --follow, not both");
    sn_screening screening;
    if (!prepare(step, options, step->document, &screening, err)) return false;
    const char *ffmpeg = find_ffmpeg(step, options);
    json_t *videos = json_array();
    json_object_set_new(step->result, "format", json_string(ffmpeg ? "mp4" : "png"));
    json_object_set_new(step->result, "videos", videos);
    report(videos, &screening);
    sn_arena *scratch = sn_arena_child(step->arena);
    bool recorded = sn_record_screening(step, scratch, &screening, ffmpeg, err);
    sn_arena_free(scratch);
    return recorded;
}

const sn_op sn_playblast_op = {
    .name = "playblast",
    .summary = "Make an MP4 of a shot, a sequence or a clip",
    .help = "Plays a take through the cameras on its switcher, or else through the file's camera, or else through one "
            "that follows the action. It needs no display or GPU.\n"
            "ffmpeg encodes the video. Without it, the frames go as PNG files into a folder that is named after the "
            "output and ends in _frames.",
    .example = "sinew playblast shot_1010.fbx -o shot_1010.mp4\n"
               "sinew playblast walk.fbx --against old/walk.fbx --layout ghost --view side -o walk.mp4",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .product_suffix = ".mp4",
    .options = OPTIONS,
    .option_count = SN_COUNT(OPTIONS),
    .options_size = sizeof(playblast_options),
    .run = run_playblast,
};
