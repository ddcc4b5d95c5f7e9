#include "cli/command.h"

#include "base/text.h"
#include "batch/project/script.h"
#include "engine/catalog.h"

sn_command_list sn_commands(sn_arena *arena) {
    sn_command_list commands = {0};
    for (int i = 0; i < sn_catalog_count; i++)
        SN_PUSH(arena, commands, sn_op_command(arena, sn_catalog[i]));
    SN_PUSH(arena, commands, sn_deliver_command(arena));
    SN_PUSH(arena, commands, sn_batch_command(arena));
    SN_PUSH(arena, commands, sn_recipes_command(arena));
    SN_PUSH(arena, commands, sn_init_command(arena));
    SN_PUSH(arena, commands, sn_project_command(arena));
    SN_PUSH(arena, commands, sn_audit_command(arena));
    SN_PUSH(arena, commands, sn_record_command(arena));
    SN_PUSH(arena, commands, sn_stream_command(arena));
    SN_PUSH(arena, commands, sn_sync_command(arena));
    SN_PUSH(arena, commands, sn_ui_command(arena));
    SN_PUSH(arena, commands, sn_ops_command(arena));
    SN_PUSH(arena, commands, sn_completion_command(arena));
    SN_PUSH(arena, commands, sn_help_command(arena));
    return commands;
}

sn_command_list sn_command_family(sn_arena *arena, const char *word) {
    sn_command_list commands = sn_commands(arena), family = {0};
    const char *start = sn_text_format(arena, "%s ", word);
    for (int i = 0; i < commands.count; i++)
        if (sn_text_starts_with(commands.items[i].about->name, start)) SN_PUSH(arena, family, commands.items[i]);
    return family;
}

sn_command_list sn_script_commands(sn_arena *arena) {
    sn_command_list commands = {0};
    sn_project project;
    sn_error left_to_its_users;
    if (!sn_project_find(arena, "", &project, &left_to_its_users)) return commands;
    sn_script_list scripts = sn_scripts_find(arena, &project);
    for (int i = 0; i < scripts.count; i++)
        if (!scripts.items[i]->error) SN_PUSH(arena, commands, sn_op_command(arena, &scripts.items[i]->op));
    return commands;
}

static sn_command *find_script(sn_arena *arena, const char *name, sn_text_list names, sn_error *err) {
    sn_project project;
    if (!sn_project_find(arena, "", &project, err)) return NULL;
    sn_script_list scripts = sn_scripts_find(arena, &project);
    const sn_script *script = sn_script_named(&scripts, name);
    if (script && !script->error) {
        sn_command command = sn_op_command(arena, &script->op);
        return SN_COPY(arena, sn_command, &command, 1);
    }
    for (int i = 0; i < scripts.count; i++)
        SN_PUSH(arena, names, scripts.items[i]->op.name);
    if (script)
        sn_error_set(err, SN_ERR_INPUT, "%s", script->error);
    else
        sn_error_set(err, SN_ERR_USAGE, "no command \"%s\"%s", name,
                     sn_text_suggestion(arena, name, names.items, names.count));
    return NULL;
}

sn_command *sn_command_find(sn_arena *arena, const char *name, sn_error *err) {
    sn_command_list commands = sn_commands(arena);
    sn_text_list names = {0};
    for (int i = 0; i < commands.count; i++) {
        if (sn_text_equal(commands.items[i].about->name, name)) return &commands.items[i];
        SN_PUSH(arena, names, commands.items[i].about->name);
    }
    return find_script(arena, name, names, err);
}

sn_command sn_command_of(sn_arena *arena, const sn_op *about, const char *operand,
                         bool (*run)(const sn_call *call, sn_error *err)) {
    sn_command command = {.about = about, .operand = operand, .run = run};
    SN_PUSH(arena, command.groups, (sn_option_group){about->options, about->option_count});
    return command;
}

bool sn_call_bind(const sn_call *call, void *options, sn_error *err) {
    return sn_options_bind(call->arena, call->command->groups.items[0], &call->arguments, options, err);
}
