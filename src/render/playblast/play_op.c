#include "render/playblast/play_op.h"

#include "base/layout.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/document.h"
#include "op/options.h"
#include "render/playblast/playblast_op.h"
#include "setpiece/level/ops.h"
#include "setpiece/level/rehearsal.h"

#include <string.h>

typedef struct options {
    sn_text_list fire;
    const char *scenery, *camera;
    double seconds, fps;
    int width;
    bool ai, collision;
} options;

enum { LONGEST_SECONDS = 3600 };

static const sn_option option_list[] = {
    {.name = "fire",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, fire),
     .unit = "TRIGGER@SECONDS",
     .help = "Fire a trigger at that time, or without one at the start."},
    {.name = "ai", .type = SN_OPTION_FLAG, .offset = offsetof(options, ai), .help = "Fire them as an AI would."},
    {.name = "seconds",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, seconds),
     .unit = "seconds",
     .least = 0.001,
     .most = LONGEST_SECONDS,
     .help = "How long to play, in place of until a second after all has come to rest."},
    {.name = "fps",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, fps),
     .unit = "rate",
     .initial = "30",
     .least = 1,
     .most = 1000,
     .help = "Steps in a second. The events are the same at any rate."},
    {.name = "scenery",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, scenery),
     .help = "The level's static model, to play in. Its camera is looked through."},
    {.name = "camera",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, camera),
     .unit = "NAME",
     .help = "For a video, one of the scenery's cameras."},
    {.name = "width",
     .type = SN_OPTION_INT,
     .offset = offsetof(options, width),
     .unit = "pixels",
     .initial = "1280",
     .least = 16,
     .most = 8192,
     .help = "Of a video."},
    {.name = "collision",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(options, collision),
     .help = "Draw the bodies in a video."},
};

static bool cue_trigger(const sn_level *level, const char *text, sn_script *script, sn_error *err) {
    sn_arena *arena = level->step->arena;
    const char *at = strrchr(text, '@'), *end = text + strlen(text);
    double seconds = 0;
    if (at && (sn_parse_double(at + 1, end, &seconds) != end || seconds < 0 || seconds > LONGEST_SECONDS))
        return sn_fail(err, SN_ERR_USAGE, "--fire takes TRIGGER@SECONDS, with 0 to %d seconds, not \"%s\"",
                       LONGEST_SECONDS, text);
    const char *name = sn_text_copy(arena, text, (size_t)((at ? at : end) - text));
    int node = sn_map_get_text(&level->by_path, name);
    if (node == SN_NONE || level->nodes.items[node].thing != SN_RT_TRIGGER) {
        sn_text_list names = {0};
        for (int i = 0; i < level->nodes.count; i++)
            if (level->nodes.items[i].thing == SN_RT_TRIGGER) SN_PUSH(arena, names, level->nodes.items[i].path);
        return sn_fail(err, SN_ERR_INPUT, "it has no trigger \"%s\"; it has %s", name,
                       names.count ? sn_text_join(arena, names.items, names.count, 12) : "none");
    }
    sn_cued_trigger cued = {level->nodes.items[node].row, sn_seconds_to_ticks(seconds)};
    SN_PUSH(arena, script->triggers, cued);
    for (sn_cued_trigger *place = SN_LAST(script->triggers);
         place > script->triggers.items && place[-1].time > cued.time; place--) {
        place[0] = place[-1];
        place[-1] = cued;
    }
    return true;
}

static bool save_video(sn_step *step, const options *o, sn_document *document, sn_error *err) {
    json_t *given =
        json_pack("{si sb so}", "width", o->width, "collision", o->collision, "camera", sn_json_text(o->camera));
    sn_step inner = {step->arena, step->host, step->notes, document, sn_json_own(step->arena, json_object())};
    if (!sn_run_op(&inner, &sn_playblast_op, sn_json_own(step->arena, given), err)) return false;
    for (int i = 0; i < inner.product_parts.count; i++) {
        const sn_product_part *part = &inner.product_parts.items[i];
        SN_PUSH(step->arena, step->parts,
                (sn_saved_part){sn_path_with_suffix(step->arena, step->output, part->suffix), NULL, part->content});
    }
    return true;
}

static sn_document *open_stage(sn_step *step, const options *o, sn_error *err) {
    if (!o->scenery) return sn_document_wrap(step->arena, sn_scene_new(step->arena));
    const sn_document *scenery = step->host->open(step->host->self, o->scenery, err);
    return scenery ? sn_document_clone(step->arena, scenery) : NULL;
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    bool is_video = step->output && sn_text_ends_with_folded(step->output, ".mp4");
    if (step->output && !is_video && !sn_format_for_output(step->output, err)) {
        sn_error cause = *err;
        return sn_fail(err, SN_ERR_USAGE, "%s, or in .mp4 for a video", cause.message);
    }
    sn_level level;
    if (!sn_level_read(step, step->input, true, &level, err) || !sn_level_require_sound(&level, err)) return false;
    sn_script script = {.is_ai = o->ai, .length = sn_seconds_to_ticks(o->seconds), .rate = sn_rate_from_typed(o->fps)};
    for (int i = 0; i < o->fire.count; i++)
        if (!cue_trigger(&level, o->fire.items[i], &script, err)) return false;
    sn_document *stage = step->output ? open_stage(step, o, err) : NULL;
    json_t *log = json_array();
    json_object_set_new(step->result, "events", log);
    if ((step->output && !stage) || !sn_rehearse(&level, &script, log, stage ? stage->scene : NULL, err)) return false;
    if (stage && !is_video) SN_PUSH(step->arena, step->parts, (sn_saved_part){step->output, stage});
    return !is_video || save_video(step, o, stage, err);
}

static void describe(const json_t *result, sn_buffer *out) {
    const json_t *events = json_object_get(result, "events");
    sn_table table = {.arena = out->arena, .columns = "rlll"};
    sn_describe_level_problems(result, out);
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i), *type = json_object_get(event, "type"),
                     *params = json_object_get(event, "params");
        sn_buffer detail = {.arena = out->arena};
        if (type) sn_buffer_format(&detail, "%s ", json_string_value(type));
        if (json_object_size(params) > 0) sn_json_write(&detail, params, false);
        sn_table_add_number(&table, json_number_value(json_object_get(event, "time")), 3);
        sn_table_add(&table, json_string_value(json_object_get(event, "event")));
        sn_table_add(&table, json_string_value(json_object_get(event, "path")));
        sn_table_add(&table, sn_buffer_text(&detail));
    }
    sn_table_write(out, &table, 0);
}

const sn_op sn_setpiece_play_op = {
    .name = "setpiece play",
    .summary = "Play a level's set pieces on the runtime, with scripted triggers",
    .help = "Prints the events that a game would get. With -o it also makes a playblast of what the runtime shows, or "
            "bakes that into a scene.",
    .example = "sinew setpiece play downtown" SN_LEVEL_SUFFIX " --fire tower_start@1 --fire tower_finish@6\n"
               "sinew setpiece play downtown" SN_LEVEL_SUFFIX " --fire tower_start --scenery street.fbx -o lap.mp4",
    .revision = 1,
    .output = SN_OUTPUT_OPTIONAL,
    .own_input = SN_LEVEL_WORD,
    .saves_parts = "An .mp4 video, or a scene file.",
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
