#include "cli/command.h"

#include "cli/console.h"
#include "cli/help.h"

static const sn_op about = {
    .name = "help",
    .summary = "Explain a command",
    .help = "`sinew COMMAND --help` does the same. `sinew --version` prints the version.",
    .example = "sinew help convert",
};

static bool run_help(const sn_call *call, sn_error *err) {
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
