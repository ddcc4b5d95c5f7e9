#include "setpiece/level/ops.h"

#include "base/text.h"
#include "op/counted.h"
#include "setpiece/level/level.h"

static const char *const COUNTED[] = {"setpieces", "triggers", "timelines", "entries"};

static bool read_sound_level(sn_step *step, bool compresses, sn_level *level, sn_error *err) {
    if (!sn_level_read(step, step->input, compresses, level, err)) return false;
    for (int thing = 0; thing < SN_COUNT(COUNTED); thing++)
        json_object_set_new(step->result, COUNTED[thing], json_integer(level->counts[thing]));
    return sn_level_require_sound(level, err);
}

static bool run_check(sn_step *step, const void *options, sn_error *err) {
    (void)options;
    sn_level level;
    return read_sound_level(step, false, &level, err);
}

static bool run_build(sn_step *step, const void *options, sn_error *err) {
    (void)options;
    sn_level level;
    sn_bytes built;
    if (!read_sound_level(step, true, &level, err) || !sn_level_build(&level, &built, err)) return false;
    if (step->output) SN_PUSH(step->arena, step->parts, (sn_saved_part){step->output, NULL, built});
    int packed = 0;
    for (int i = 0; i < level.packs.count; i++) {
        sn_pack_keep(step, &level.packing, &level.packs.items[i]);
        packed += level.packs.items[i].is_new;
    }
    size_t memory = sn_rt_world_size(sn_rt_level_open(built.data, built.size));
    json_object_update_new(step->result,
                           json_pack("{si si sI sI}", "assets", level.packs.count, "assets_compressed", packed, "bytes",
                                     (json_int_t)built.size, "world_bytes", (json_int_t)memory));
    return true;
}

static void describe(const json_t *result, sn_buffer *out) {
    sn_describe_level_problems(result, out);
    sn_buffer_add_text(out,
                       sn_text_equal(json_string_value(json_object_get(result, "status")), "red") ? "RED:" : "GREEN:");
    static const char *const one[] = {"set piece", "trigger", "timeline", "entry"};
    for (int thing = 0; thing < SN_COUNT(COUNTED); thing++)
        sn_buffer_format(out, "%s %s", thing ? "," : "",
                         sn_counted(out->arena, json_integer_value(json_object_get(result, COUNTED[thing])), one[thing],
                                    thing == SN_RT_SETPIECE ? "set pieces" : COUNTED[thing]));
    if (json_object_get(result, "assets"))
        sn_buffer_format(out, "; %lld of %lld assets compressed anew",
                         (long long)json_integer_value(json_object_get(result, "assets_compressed")),
                         (long long)json_integer_value(json_object_get(result, "assets")));
    sn_buffer_add_text(out, "\n");
}

const sn_op sn_setpiece_check_op = {
    .name = "setpiece check",
    .summary = "Say whether a level's set pieces are sound",
    .help =
        "Lists each instance with a missing file, a cycle, a dangling reference, a parameter out of range, a stage "
        "that can never start or a budget that is passed, by its path through the nesting. Red gives exit status 1.",
    .example = "sinew setpiece check downtown" SN_LEVEL_SUFFIX,
    .revision = 1,
    .output = SN_OUTPUT_NONE,
    .own_input = SN_LEVEL_WORD,
    .can_watch = true,
    .run = run_check,
    .describe = describe,
};

const sn_op sn_setpiece_build_op = {
    .name = "setpiece build",
    .summary = "Build a level's set pieces into the one file that the runtime plays",
    .help = "Only the assets that have changed are compressed anew; the others come from .sinew/ beside the level. A "
            "level that is red leaves the output as it was.",
    .example = "sinew setpiece build downtown" SN_LEVEL_SUFFIX " -o downtown.snlevel",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .own_input = SN_LEVEL_WORD,
    .saves_parts = "The .snlevel file to write.",
    .can_watch = true,
    .run = run_build,
    .describe = describe,
};
