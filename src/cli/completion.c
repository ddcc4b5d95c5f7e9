#include "cli/completion.h"

#include "base/text.h"
#include "batch/project/recipe_source.h"
#include "cli/flags.h"
#include "cli/wording.h"
#include "engine/catalog.h"
#include "rig/stock.h"

#include <stdio.h>
#include <string.h>

typedef struct offers {
    sn_arena *arena;
    const char *start; /* of the word at the cursor */
    const char *paths;
    sn_text_list names, helps;
} offers;

static void offer(offers *self, const char *name, const char *help) {
    if (!sn_text_starts_with(name, self->start) || !sn_text_equal(name, sn_text_printable(self->arena, name))) return;
    for (int i = 0; i < self->names.count; i++)
        if (sn_text_equal(self->names.items[i], name)) return;
    SN_PUSH(self->arena, self->names, name);
    SN_PUSH(self->arena, self->helps, help ? sn_text_copy(self->arena, help, strcspn(help, "\n")) : "");
}

/* `family` is the first of a command's two words, or NULL. */
static void offer_commands(offers *self, sn_command_list commands, const char *family) {
    const char *before = family ? sn_text_format(self->arena, "%s ", family) : "";
    for (int i = 0; i < commands.count; i++) {
        const sn_op *about = commands.items[i].about;
        if (!sn_text_starts_with(about->name, before)) continue;
        const char *rest = about->name + strlen(before), *word = sn_text_copy(self->arena, rest, strcspn(rest, " "));
        offer(self, word, strchr(rest, ' ') ? sn_text_format(self->arena, "The %s commands", word) : about->summary);
    }
}

static void offer_any_command(offers *self, const char *family) {
    offer_commands(self, sn_commands(self->arena), family);
    offer_commands(self, sn_script_commands(self->arena), family);
}

static void offer_operations(offers *self, const char *family) {
    sn_command_list operations = {0};
    for (int i = 0; i < sn_catalog_count; i++)
        SN_PUSH(self->arena, operations, (sn_command){.about = sn_catalog[i]});
    offer_commands(self, operations, family);
}

static void offer_recipes(offers *self) {
    sn_project project;
    sn_error ignored;
    if (!sn_project_find(self->arena, "", &project, &ignored)) return;
    sn_recipe_sources recipes = sn_recipe_sources_find(self->arena, &project);
    for (int i = 0; i < recipes.count; i++)
        if (!recipes.items[i].error) offer(self, recipes.items[i].name, recipes.items[i].help);
}

/* A rig goes by its bare name unless another group has that too. */
static void offer_characters(offers *self) {
    sn_project project;
    sn_error ignored;
    if (!sn_project_find(self->arena, "", &project, &ignored)) return;
    for (int i = 0; i < project.rigs.count; i++) {
        const sn_project_rig *rig = &project.rigs.items[i];
        const char *path;
        bool is_alone = sn_project_rig_path(self->arena, &project, rig->name, &path, &ignored);
        if (is_alone) offer(self, rig->name, rig->path);
        if (!is_alone || strchr(self->start, '/'))
            offer(self, sn_text_format(self->arena, "%s/%s", rig->group, rig->name), rig->path);
    }
}

/* The stock files without a take are parts for other rigs. */
static void offer_stock_rigs(offers *self) {
    for (int i = 0; i < sn_stock_file_count; i++)
        if (strstr((const char *)sn_stock_files[i].text.data, "\ntake "))
            offer(self, sn_stock_files[i].name, "A stock rig");
}

static void offer_values(offers *self, const sn_option *option) {
    if (!option) return;
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        offer(self, *choice, NULL);
    if (option->type != SN_OPTION_FILE && option->type != SN_OPTION_FILES) return;
    self->paths = option->unit && sn_text_equal_folded(option->unit, "FOLDER") ? "folders" : "files";
    if (sn_option_is_character(option)) offer_characters(self);
    if (sn_text_equal(option->unit, "RIG") || sn_text_equal(option->unit, "PROP")) offer_stock_rigs(self);
}

/* What the words between the command and the cursor have settled. */
typedef struct line_state {
    const char *operand;
    int operand_count;
    bool flags_ended, awaits_value;
    const sn_option *option; /* that awaits it */
    sn_text_list used;       /* the options that cannot be given again */
} line_state;

static line_state read_line(sn_arena *arena, const sn_command *command, char *const *words, int count) {
    line_state line = {0};
    for (int i = 0; i < count; i++) {
        const char *word = words[i];
        if (line.awaits_value) {
            line.awaits_value = false;
        } else if (line.flags_ended || word[0] != '-' || !word[1]) {
            if (line.operand_count++ == 0) line.operand = word;
        } else if (sn_text_equal(word, "--")) {
            line.flags_ended = true;
        } else {
            line.option = sn_flags_find(command, sn_text_copy(arena, word, strcspn(word, "=")));
            line.awaits_value = line.option && line.option->type != SN_OPTION_FLAG && !strchr(word, '=');
            if (line.option && !sn_option_is_list(line.option)) SN_PUSH(arena, line.used, line.option->name);
        }
    }
    return line;
}

static void offer_flag(offers *self, const sn_option *option, sn_text_list used) {
    for (int i = 0; i < used.count; i++)
        if (sn_text_equal(used.items[i], option->name)) return;
    const char *form = sn_flag_is_on_by_default(option) ? "--no-%s" : "--%s";
    if (!option->positional) offer(self, sn_text_format(self->arena, form, option->name), option->help);
    if (sn_text_equal(option->name, "output")) offer(self, "-o", option->help);
}

static void offer_flags(offers *self, const sn_command *command, sn_text_list used) {
    for (int g = 0; g < command->groups.count; g++)
        for (int i = 0; i < command->groups.items[g].count; i++)
            offer_flag(self, &command->groups.items[g].options[i], used);
    offer(self, "--help", "Explain this command.");
}

static void offer_operand(offers *self, const sn_command *command) {
    const sn_op *about = command->about;
    if (command->operand_choices) {
        offer_values(self, &(sn_option){.type = SN_OPTION_CHOICE, .choices = command->operand_choices});
        return;
    }
    offer_values(self, &(sn_option){.type = SN_OPTION_FILE, .unit = command->operand});
    if (command->learn_flags) offer_recipes(self);
    if (about->input_may_be_rig) offer_stock_rigs(self);
    /* Most inputs are clips, which an unprompted list of the characters would bury. */
    if (about->run && !about->own_input && *self->start) offer_characters(self);
}

static void offer_for_command(offers *self, const sn_command *command, char *const *words, int count) {
    line_state line = read_line(self->arena, command, words, count);
    const sn_option *further = sn_options_positional(&command->groups);
    bool is_flag = !line.flags_ended && self->start[0] == '-';
    if (line.awaits_value) {
        offer_values(self, line.option);
    } else if (is_flag && strchr(self->start, '=')) {
        const char *flag = sn_text_copy(self->arena, self->start, strcspn(self->start, "="));
        self->start += strlen(flag) + 1;
        offer_values(self, sn_flags_find(command, flag));
    } else if (!is_flag && command->operand_is_name) {
        if (line.operand_count > 1) return;
        (sn_text_equal(command->operand, "COMMAND") ? offer_any_command : offer_operations)(self, line.operand);
    } else if (!is_flag && command->operand && !line.operand) {
        offer_operand(self, command);
    } else if (!is_flag && further) {
        offer_values(self, further);
    } else if (!line.flags_ended) {
        offer_flags(self, command, line.used);
    }
}

static void offer_for_line(offers *self, char *const *words, int count) {
    if (count == 0 && self->start[0] == '-') {
        offer(self, "--help", "List the commands.");
        offer(self, "--version", "Print the version.");
        return;
    }
    int name_length = count > 0 && sn_command_family(self->arena, words[0]).count > 0 ? 2 : 1;
    if (count < name_length) {
        offer_any_command(self, count > 0 ? words[0] : NULL);
        return;
    }
    sn_error ignored;
    const char *name = name_length == 2 ? sn_text_format(self->arena, "%s %s", words[0], words[1]) : words[0];
    sn_command *command = sn_command_find(self->arena, name, &ignored);
    if (!command) return;
    /* Without a recipe that can be read, the command's own flags are still worth offering. */
    if (command->learn_flags)
        (void)command->learn_flags(self->arena, command, words + name_length, count - name_length, &ignored);
    offer_for_command(self, command, words + name_length, count - name_length);
}

bool sn_complete(sn_arena *arena, char *const *words, int count, sn_error *err) {
    if (count == 0 || words[count - 1][0] != ':')
        return sn_fail(err, SN_ERR_USAGE, SN_COMPLETE_FLAG " is for the scripts that `sinew completion` prints");
    offers self = {arena, words[count - 1] + 1, "none"};
    offer_for_line(&self, words, count - 1);
    printf("%s\n", self.paths);
    for (int i = 0; i < self.names.count; i++)
        printf("%s\t%s\n", self.names.items[i], sn_text_printable(arena, self.helps.items[i]));
    return true;
}
