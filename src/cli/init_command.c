#include "cli/command.h"

#include "batch/project/init.h"
#include "cli/console.h"
#include "formats/profile.h"

typedef struct init_options {
    sn_project_start start;
    int engine;
} init_options;

static const sn_option options[] = {
    {.name = "rig",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(init_options, start.rigs),
     .unit = "[[GROUP/]NAME=]FILE",
     .help = "A rig, besides those in the folder rigs."},
    {.name = "group",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(init_options, start.group),
     .unit = "NAME",
     .initial = "main",
     .help = "The group, such as a game's name, of the rigs that have none."},
    {.name = "engine",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(init_options, engine),
     .choices = sn_target_names,
     .help = "The program that the stock recipes export for."},
    {.name = "sync",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(init_options, start.syncs),
     .help = "Have the UI bring the recipes and scripts up to date from version control when it starts."},
};

static const sn_op about = {
    .name = "init",
    .summary = "Start a project that a team shares",
    .help = "Writes sinew.json, which names the rigs, the folders of recipes and scripts, the naming, the engine and "
            "the least version of sinew. It holds for its folder and all below. Keep it in version control.",
    .example = "sinew init\n"
               "sinew init game --engine unreal --rig hero=art/hero_v12.fbx",
    .options = options,
    .option_count = SN_COUNT(options),
};

static bool run_init(const sn_call *call, sn_error *err) {
    init_options given;
    sn_file_list written;
    if (!sn_call_bind(call, &given, err)) return false;
    given.start.folder = call->operand ? call->operand : "";
    given.start.engine = given.engine == SN_NONE ? NULL : sn_target_names[given.engine];
    if (!sn_project_init(call->arena, &given.start, &written, err)) return false;
    for (int i = 0; i < written.count; i++)
        sn_say(call->arena, "wrote %s", written.items[i].path);
    return true;
}

sn_command sn_init_command(sn_arena *arena) {
    sn_command command = sn_command_of(arena, &about, "FOLDER", run_init);
    command.operand_optional = true;
    return command;
}
