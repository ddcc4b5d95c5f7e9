#include "cli/recipe_flags.h"

#include "base/text.h"
#include "batch/project/recipe_source.h"
#include "cli/flags.h"

#include <string.h>

static const sn_option choosing_options[] = {
    {.name = "files",
     .type = SN_OPTION_TEXTS,
     .positional = true,
     .offset = offsetof(sn_recipe_choices, files),
     .help = "Only these of the recipe's clips: files, folders, or patterns with * and ?."},
    {.name = "file-list",
     .type = SN_OPTION_FILE,
     .offset = offsetof(sn_recipe_choices, file_list),
     .help = "A text file with more of those, one on each line."},
};

static const sn_option_group choosing_group = {choosing_options, SN_COUNT(choosing_options)};

/* A recipe's "changelist" is the command's own, with a default. */
static const char *free_flag(sn_arena *arena, const sn_command *command, const char *name) {
    sn_command batch = sn_batch_command(arena);
    bool is_taken =
        sn_text_equal(name, "help") || sn_options_find(&command->groups, name) || sn_options_find(&batch.groups, name);
    return is_taken && !sn_text_equal(name, "changelist") ? sn_text_format(arena, "recipe-%s", name) : name;
}

static void add_recipe(sn_arena *arena, sn_command *command, const sn_recipe_source *source) {
    int count = source->form.options.count;
    sn_option *flags = SN_COPY(arena, sn_option, source->form.options.items, count);
    for (int i = 0; i < count; i++)
        flags[i].name = free_flag(arena, command, flags[i].name);
    SN_PUSH(arena, command->groups, (sn_option_group){flags, count});
    command->recipe = SN_COPY(arena, sn_recipe_source, source, 1);
}

static bool takes_next_word(const sn_option_groups *groups, const char *word, bool *is_known) {
    const char *name = word + strspn(word, "-");
    const sn_option *option = sn_options_find(groups, name);
    *is_known = option || strchr(word, '=') || sn_text_equal(name, "help") || sn_text_equal(name, "h") || !*name;
    return option && option->type != SN_OPTION_FLAG;
}

/* Until the recipe is read, nothing tells whether a word after an unknown flag is its value or the recipe. */
static bool learn_recipe(sn_arena *arena, sn_command *command, char *const *words, int count, sn_error *err) {
    bool follows_known = true, has_failed = false, flags_ended = false;
    for (int i = 0; i < count; i++) {
        if (!flags_ended && words[i][0] == '-' && words[i][1]) {
            flags_ended = sn_text_equal(words[i], "--");
            i += takes_next_word(&command->groups, words[i], &follows_known);
            continue;
        }
        sn_recipe_source source;
        sn_error failure;
        if (sn_recipe_source_open(arena, words[i], &source, &failure)) {
            add_recipe(arena, command, &source);
            return true;
        }
        if (!has_failed || follows_known) *err = failure;
        has_failed = true;
        if (follows_known) break;
        follows_known = true;
    }
    /* A call that is sound without the recipe's flags meets the failure again, after those in its own flags. */
    sn_call call;
    sn_error wrong_call;
    return !has_failed || sn_flags_ask_for_help(words, count) ||
           sn_flags_parse(arena, command, words, count, &call, &wrong_call);
}

sn_command sn_with_recipe_flags(sn_arena *arena, sn_command command) {
    SN_PUSH(arena, command.groups, choosing_group);
    command.learn_flags = learn_recipe;
    return command;
}

bool sn_call_recipe_choices(const sn_call *call, sn_recipe_choices *out, sn_error *err) {
    const sn_recipe_source *source = call->command->recipe;
    const sn_option *flags = SN_LAST(call->command->groups)->options;
    json_t *values = sn_json_own(call->arena, json_object());
    for (int i = 0; source && i < source->form.options.count; i++)
        json_object_set(values, source->form.options.items[i].name,
                        json_object_get(call->arguments.values, flags[i].name));
    out->values = values;
    return sn_options_bind(call->arena, choosing_group, &call->arguments, out, err);
}
