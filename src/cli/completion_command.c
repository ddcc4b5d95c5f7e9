#include "cli/command.h"

#include "base/text.h"
#include "cli/console.h"

extern const char sn_embedded_completion_bash[], sn_embedded_completion_zsh[], sn_embedded_completion_fish[],
    sn_embedded_completion_ps1[];

static const char *const shells[] = {"bash", "zsh", "fish", "powershell", NULL};
static const char *const scripts[] = {sn_embedded_completion_bash, sn_embedded_completion_zsh,
                                      sn_embedded_completion_fish, sn_embedded_completion_ps1};

static const sn_op about = {
    .name = "completion",
    .summary = "Print the script that makes Tab complete sinew's commands in a shell",
    .help = "SHELL is bash, zsh, fish or powershell. Tab then completes commands, flags, choices and files, and the "
            "project's scripts, recipes and rigs. Put the example for your shell into its start-up file, unless a "
            "package has installed the script.",
    .example = "source <(sinew completion bash)\n"
               "source <(sinew completion zsh)\n"
               "sinew completion fish | source\n"
               "sinew completion powershell | Out-String | Invoke-Expression",
};

static bool run_completion(const sn_call *call, sn_error *err) {
    for (int i = 0; shells[i]; i++) {
        if (!sn_text_equal_folded(call->operand, shells[i])) continue;
        sn_buffer text = {.arena = call->arena};
        for (const char *letter = scripts[i]; *letter; letter++)
            if (*letter != '\r') sn_buffer_add(&text, letter, 1); /* a checkout on Windows has them */
        return sn_print_text(&text, err);
    }
    return sn_fail(err, SN_ERR_USAGE, "no completion for \"%s\"; the shells are %s", call->operand,
                   sn_text_join(call->arena, shells, SN_COUNT(scripts), SN_COUNT(scripts)));
}

sn_command sn_completion_command(sn_arena *arena) {
    sn_command command = sn_command_of(arena, &about, "SHELL", run_completion);
    command.operand_choices = shells;
    return command;
}
