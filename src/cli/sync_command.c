#include "cli/command.h"

#include "base/terminal.h"
#include "batch/project/project.h"
#include "cli/versioning.h"

typedef struct sync_options {
    sn_text_list more;
} sync_options;

static const sn_option options[] = {
    {.name = "more",
     .type = SN_OPTION_FILES,
     .offset = offsetof(sync_options, more),
     .positional = true,
     .help = "Further folders."},
};

static const sn_op about = {
    .name = "sync",
    .summary = "Get the latest shared recipes and scripts from version control",
    .help = "Runs `p4 sync` on the folders, or `git pull --ff-only` in their repositories. With no folder, it takes "
            "the project's recipe and script folders. It never merges, and never overwrites local work.",
    .example = "sinew sync\n"
               "sinew sync rigs mocap --version-control perforce",
    .options = options,
    .option_count = SN_COUNT(options),
};

static bool is_interrupted(void *self) {
    (void)self;
    return sn_interrupted();
}

static void add_all(sn_arena *arena, sn_text_list *list, sn_text_list more) {
    for (int i = 0; i < more.count; i++)
        SN_PUSH(arena, *list, more.items[i]);
}

static bool run_sync(const sn_call *call, sn_error *err) {
    sn_arena *arena = call->arena;
    sync_options given;
    sn_vcs_settings settings;
    sn_project project;
    if (!sn_call_bind(call, &given, err) || !sn_vcs_settings_read(arena, &call->arguments, &settings, err) ||
        !sn_project_find(arena, call->operand ? call->operand : "", &project, err))
        return false;
    sn_text_list folders = {0};
    if (call->operand) SN_PUSH(arena, folders, call->operand);
    add_all(arena, &folders, call->operand ? given.more : project.recipe_folders);
    if (!call->operand) add_all(arena, &folders, project.script_folders);
    if (folders.count == 0)
        return sn_fail(err, SN_ERR_USAGE, "sync needs a folder, or a project with recipe or script folders");

    sn_notes notes = {arena};
    sn_vcs vcs;
    if (!sn_vcs_open(arena, sn_vcs_settings_or(settings, project.vcs), &notes, &vcs, err)) return false;
    if (!vcs.program)
        return sn_fail(err, SN_ERR_USAGE, "sync needs git or perforce, from --version-control or " SN_PROJECT_FILE);
    vcs.wants_to_stop = is_interrupted;
    sn_catch_interrupts();
    bool synced = sn_vcs_sync(&vcs, folders, err);
    sn_say_vcs_notes(&vcs, false);
    return synced;
}

sn_command sn_sync_command(sn_arena *arena) {
    sn_command command = sn_command_of(arena, &about, "FOLDER", run_sync);
    command.operand_optional = true;
    sn_option *system = SN_COPY(arena, sn_option, sn_vcs_options.options, 1);
    system->help = "Where the folders come from, in place of the project's setting.";
    SN_PUSH(arena, command.groups, (sn_option_group){system, 1});
    return command;
}
