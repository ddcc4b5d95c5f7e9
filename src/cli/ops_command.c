#include "cli/command.h"

#include "cli/console.h"
#include "cli/help.h"
#include "cli/man_page.h"
#include "cli/reference.h"
#include "engine/operations.h"
#include "op/op_json.h"

typedef struct ops_options {
    bool json, markdown, man;
} ops_options;

static const sn_option options[] = {
    {.name = "json",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(ops_options, json),
     .help = "Print the descriptions as JSON."},
    {.name = "markdown",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(ops_options, markdown),
     .help = "Print the reference page of all commands."},
    {.name = "man",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(ops_options, man),
     .help = "Print that reference as a man page."},
};

static const sn_op about = {
    .name = "ops",
    .summary = "List the operations and their options",
    .help = "An operation is a command that can also be a step of a recipe, where its options are keys of the same "
            "names.",
    .example = "sinew ops\n"
               "sinew ops convert --json",
    .options = options,
    .option_count = SN_COUNT(options),
};

static bool print_one(sn_arena *arena, const char *name, bool as_json, sn_error *err) {
    const sn_op *op = sn_op_find(arena, name, err);
    if (!op) return false;
    if (as_json) {
        sn_option_groups groups = sn_op_groups(arena, op);
        return sn_print_json(arena, sn_op_to_json(arena, op, &groups), err);
    }
    sn_buffer text = {.arena = arena};
    sn_command command = sn_op_command(arena, op);
    sn_help_for_command(&text, &command);
    return sn_print_text(&text, err);
}

static bool run_ops(const sn_call *call, sn_error *err) {
    ops_options given;
    if (!sn_call_bind(call, &given, err)) return false;
    if (given.json + given.markdown + given.man > 1)
        return sn_fail(err, SN_ERR_USAGE, "give only one of --json, --markdown and --man");
    if (call->operand && (given.markdown || given.man))
        return sn_fail(err, SN_ERR_USAGE, "%s covers all commands, and takes no name",
                       given.man ? "--man" : "--markdown");
    if (call->operand) return print_one(call->arena, call->operand, given.json, err);
    if (given.json) return sn_print_json(call->arena, sn_operations_to_json(call->arena), err);

    sn_buffer text = {.arena = call->arena};
    if (given.markdown)
        sn_reference_page(&text);
    else if (given.man)
        sn_man_page(&text);
    else
        sn_help_for_operations(&text);
    return sn_print_text(&text, err);
}

sn_command sn_ops_command(sn_arena *arena) {
    sn_command command = sn_command_of(arena, &about, "NAME", run_ops);
    command.operand_optional = command.operand_is_name = true;
    return command;
}
