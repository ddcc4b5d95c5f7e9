#include "cli/help.h"

#include "base/layout.h"
#include "batch/project/recipe_source.h"
#include "cli/wording.h"
#include "engine/catalog.h"
#include "engine/operations.h"

enum { INDENT = 2 };

static void add_options(sn_buffer *out, const sn_option_group *groups, int count, bool serves_recipes) {
    sn_table table = {.arena = out->arena, .columns = "lw"};
    for (int g = 0; g < count; g++) {
        for (int i = 0; i < groups[g].count; i++) {
            sn_table_add(&table, sn_flag_synopsis(out->arena, &groups[g].options[i]));
            sn_table_add(&table, sn_flag_explanation(out->arena, &groups[g].options[i], serves_recipes));
        }
    }
    sn_table_write(out, &table, INDENT);
}

static void add_table(sn_buffer *out, sn_command_list commands) {
    sn_table table = {.arena = out->arena, .columns = "lw"};
    for (int i = 0; i < commands.count; i++) {
        sn_table_add(&table, commands.items[i].about->name);
        sn_table_add(&table, commands.items[i].about->summary);
    }
    sn_table_write(out, &table, INDENT);
}

static void add_commands(sn_buffer *out, sn_command_list commands, sn_command_list scripts) {
    add_table(out, commands);
    if (scripts.count > 0) sn_buffer_add_text(out, "\nScripts:\n");
    add_table(out, scripts);
    sn_buffer_add_text(out, "\n`sinew help COMMAND` gives its options and examples.\n");
}

void sn_help_overview(sn_buffer *out) {
    sn_buffer_add_text(out, "sinew " SN_VERSION ": technical animation on FBX, BVH and glTF files\n\n"
                            "Usage: sinew COMMAND FILE [options]\n\nCommands:\n");
    add_commands(out, sn_commands(out->arena), sn_script_commands(out->arena));
}

void sn_help_for_family(sn_buffer *out, const char *word) {
    sn_buffer_format(out, "Usage: sinew %s COMMAND FILE [options]\n\nCommands:\n", word);
    add_commands(out, sn_command_family(out->arena, word), (sn_command_list){0});
}

static void add_paragraphs(sn_buffer *out, const char *text) {
    sn_text_list paragraphs = sn_lines_of(out->arena, text);
    for (int i = 0; i < paragraphs.count; i++) {
        sn_buffer_add_text(out, "\n");
        sn_layout_wrap(out, paragraphs.items[i], 0);
    }
}

static void help_for_recipe(sn_buffer *out, const sn_command *command) {
    const sn_option_groups *groups = &command->groups;
    sn_command named = *command;
    named.operand = command->recipe->name;
    named.operand_optional = false;
    sn_buffer_format(out, "Usage: %s\n", sn_command_synopsis(out->arena, &named));
    add_paragraphs(out, command->recipe->help);
    if (SN_LAST(*groups)->count > 0) sn_buffer_add_text(out, "\nOptions of this recipe:\n");
    add_options(out, SN_LAST(*groups), 1, false);
    sn_buffer_add_text(out, "\nOptions of every recipe:\n");
    add_options(out, groups->items, groups->count - 1, false);
}

void sn_help_for_command(sn_buffer *out, const sn_command *command) {
    sn_arena *arena = out->arena;
    if (command->recipe) {
        help_for_recipe(out, command);
        return;
    }
    sn_buffer_format(out, "%s\n\nUsage: %s\n", command->about->summary, sn_command_synopsis(arena, command));
    add_paragraphs(out, command->about->help);
    if (sn_options_names(arena, &command->groups).count > 0) sn_buffer_add_text(out, "\nOptions:\n");
    add_options(out, command->groups.items, command->groups.count, command->about->run != NULL);

    sn_text_list examples = sn_lines_of(arena, command->about->example);
    sn_buffer_add_text(out, examples.count == 1 ? "\nExample:\n" : "\nExamples:\n");
    for (int i = 0; i < examples.count; i++)
        sn_buffer_format(out, "  %s\n", examples.items[i]);
}

void sn_help_for_operations(sn_buffer *out) {
    for (int i = 0; i < sn_catalog_count; i++) {
        const sn_op *op = sn_catalog[i];
        sn_buffer_format(out, "%s: %s\n", op->name, op->summary);
        add_options(out, &(sn_option_group){op->options, op->option_count}, 1, true);
        sn_buffer_add_text(out, "\n");
    }
    sn_buffer_add_text(out, "Every operation:\n");
    add_options(out, &sn_read_group, 1, true);
    sn_buffer_add_text(out, "\nEvery operation that saves a scene:\n");
    add_options(out, &sn_write_group, 1, true);
}
