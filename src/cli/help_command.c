#include "cli/command.h"

#include "cli/console.h"
#include "cli/help.h"
#include "op/op_json.h"

typedef struct help_options {
    bool json;
} help_options;

static const sn_option options[] = {
    {.name = "json",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(help_options, json),
     .help = "Describe the command, or else all of them, with every flag, as JSON."},
};

static const sn_op about = {
    .name = "help",
    .summary = "Explain a command",
    .help = "`sinew COMMAND --help` does the same. `sinew --version` prints the version.",
    .example = "sinew help convert",
    .options = options,
    .option_count = SN_COUNT(options),
};

static json_t *command_to_json(sn_arena *arena, const sn_command *command) {
    json_t *described = sn_op_to_json(arena, command->about, &command->groups);
    const sn_option *further = sn_options_positional(&command->groups);
    return sn_json_own(arena,
                       json_pack("{ss ss ss? sb ss? sO}", "name", command->about->name, "summary",
                                 command->about->summary, "operand", command->operand, "operand_required",
                                 command->operand && !command->operand_optional, "further_operands",
                                 further ? further->name : NULL, "options", json_object_get(described, "options")));
}

static bool print_json(sn_arena *arena, const char *name, sn_error *err) {
    sn_command_list commands = name ? sn_command_family(arena, name) : sn_commands(arena);
    if (commands.count == 0) {
        const sn_command *command = sn_command_find(arena, name, err);
        if (!command) return false;
        SN_PUSH(arena, commands, *command);
    }
    json_t *list = json_array(), *result = sn_json_own(arena, json_pack("{so}", "commands", list));
    for (int i = 0; i < commands.count; i++)
        json_array_append(list, command_to_json(arena, &commands.items[i]));
    return sn_print_json(arena, result, err);
}

static bool run_help(const sn_call *call, sn_error *err) {
    help_options given;
    if (!sn_call_bind(call, &given, err)) return false;
    if (given.json) return print_json(call->arena, call->operand, err);
    sn_buffer text = {.arena = call->arena};
    if (call->operand && sn_command_family(call->arena, call->operand).count > 0) {
        sn_help_for_family(&text, call->operand);
    } else if (call->operand) {
        const sn_command *command = sn_command_find(call->arena, call->operand, err);
        if (!command) return false;
        sn_help_for_command(&text, command);
    } else {
        sn_help_overview(&text);
    }
    return sn_print_text(&text, err);
}

sn_command sn_help_command(sn_arena *arena) {
    sn_command command = sn_command_of(arena, &about, "COMMAND", run_help);
    command.operand_optional = command.operand_is_name = true;
    return command;
}
