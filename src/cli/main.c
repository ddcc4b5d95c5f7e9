#include "base/json.h"
#include "base/limits.h"
#include "base/terminal.h"
#include "base/text.h"
#include "batch/project/recipe_source.h"
#include "cli/completion.h"
#include "cli/console.h"
#include "cli/flags.h"
#include "cli/git_diff.h"
#include "cli/help.h"
#include "cli/rig_names.h"

#include <stdio.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_WRONG_CALL };

typedef struct program {
    sn_arena *arena;
    char *const *words; /* after the program's name */
    int count;
    sn_command *command; /* once it is known */
    bool is_worker;
} program;

static bool list_family(const program *self, sn_error *err) {
    sn_buffer text = {.arena = self->arena};
    sn_help_for_family(&text, self->words[0]);
    if (sn_flags_ask_for_help(self->words, self->count)) return sn_print_text(&text, err);
    sn_buffer_add_text(&text, "\n");
    sn_terminal_write(SN_STANDARD_ERROR, sn_buffer_bytes(&text));
    return sn_fail(err, SN_ERR_USAGE, "%s needs one of these commands", self->words[0]);
}

static bool run_command(program *self, sn_error *err) {
    char *const *rest = self->words + 1;
    int count = self->count - 1;
    const char *name = self->words[0];
    if (sn_command_family(self->arena, name).count > 0) {
        if (count == 0 || rest[0][0] == '-') return list_family(self, err);
        name = sn_text_format(self->arena, "%s %s", name, *rest++);
        count--;
    }
    self->command = sn_command_find(self->arena, name, err);
    if (!self->command) return false;
    if (sn_git_diff_word_count(self->arena, self->command, rest, count) > 0)
        return sn_git_diff(self->arena, self->command, rest, count, err);
    if (self->command->learn_flags && !self->command->learn_flags(self->arena, self->command, rest, count, err))
        return false;
    if (sn_flags_ask_for_help(rest, count)) {
        sn_buffer text = {.arena = self->arena};
        sn_help_for_command(&text, self->command);
        return sn_print_text(&text, err);
    }
    sn_call call;
    if (!sn_flags_parse(self->arena, self->command, rest, count, &call, err)) return false;
    call.words = (sn_text_list){(const char **)self->words, self->count};
    call.is_worker = self->is_worker;
    return sn_call_name_rigs(&call, err) && self->command->run(&call, err);
}

static bool run_program(void *context, sn_error *err) {
    program *self = context;
    sn_buffer text = {.arena = self->arena};
    if (self->count > 0 && sn_text_equal(self->words[0], "--version")) {
        sn_buffer_add_text(&text, "sinew " SN_VERSION "\n");
        return sn_print_text(&text, err);
    }
    if (self->count > 0 && sn_text_equal(self->words[0], SN_COMPLETE_FLAG))
        return sn_complete(self->arena, self->words + 1, self->count - 1, err);
    if (self->count > 0 && !sn_flags_ask_for_help(self->words, 1)) return run_command(self, err);

    sn_help_overview(&text);
    if (self->count > 0) return sn_print_text(&text, err);
    sn_buffer_add_text(&text, "\n");
    sn_terminal_write(SN_STANDARD_ERROR, sn_buffer_bytes(&text));
    return sn_fail(err, SN_ERR_USAGE, "no command was given");
}

static int report_failure(const program *self, const sn_error *err) {
    sn_say(self->arena, "sinew: %s", err->message);
    if (err->status != SN_ERR_USAGE) return EXIT_FAILED;
    if (self->command && self->command->recipe)
        sn_say(self->arena, "See `sinew %s %s --help`.", self->command->about->name, self->command->recipe->name);
    else if (self->command)
        sn_say(self->arena, "See `sinew help %s`.", self->command->about->name);
    else if (self->count > 0)
        sn_say(self->arena, "See `sinew help`.");
    return EXIT_WRONG_CALL;
}

int main(int argc, char **argv) {
    sn_json_exit_without_memory();
    sn_arena *arena = sn_arena_root(SN_MAX_MEMORY);
    if (!arena) {
        fputs("sinew: out of memory\n", stderr);
        return EXIT_FAILED;
    }
    sn_text_list words = sn_terminal_begin(arena, argc, argv);
    bool is_worker = words.count > 1 && sn_text_equal(words.items[1], SN_WORKER_FLAG);
    program self = {arena, (char *const *)words.items + 1 + is_worker, words.count - 1 - is_worker,
                    .is_worker = is_worker};
    sn_error err;
    int status = sn_arena_guard(self.arena, run_program, &self, &err) ? EXIT_DONE : report_failure(&self, &err);
    sn_arena_free(self.arena);
    return status;
}
