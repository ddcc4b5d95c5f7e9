#include "cli/wording.h"

#include "base/text.h"

#include <string.h>

static const char *value_word(sn_arena *arena, const sn_option *option) {
    static const char *const plain_words[] = {
        [SN_OPTION_INT] = "n",     [SN_OPTION_NUMBER] = "x",   [SN_OPTION_NUMBERS] = "x",
        [SN_OPTION_TEXT] = "text", [SN_OPTION_TIME] = "time",  [SN_OPTION_RANGE] = "from..to",
        [SN_OPTION_FILE] = "file", [SN_OPTION_TEXTS] = "text", [SN_OPTION_FILES] = "file"};
    sn_buffer word = {.arena = arena};
    if (option->type == SN_OPTION_CHOICE) {
        for (const char *const *choice = option->choices; *choice; choice++)
            sn_buffer_format(&word, "%s%s", word.size ? "|" : "", *choice);
        return sn_buffer_text(&word);
    }
    for (const char *letter = option->unit ? option->unit : plain_words[option->type]; *letter; letter++)
        sn_buffer_repeat(&word, (uint8_t)(*letter >= 'a' && *letter <= 'z' ? *letter - 'a' + 'A' : *letter), 1);
    if (option->type == SN_OPTION_NUMBERS && !(option->unit && strchr(option->unit, ',')))
        sn_buffer_add_text(&word, ",..");
    return sn_buffer_text(&word);
}

bool sn_flag_is_on_by_default(const sn_option *option) {
    return option->type == SN_OPTION_FLAG && sn_text_equal(option->initial, "true");
}

const char *sn_flag_synopsis(sn_arena *arena, const sn_option *option) {
    if (option->type == SN_OPTION_FLAG)
        return sn_text_format(arena, sn_flag_is_on_by_default(option) ? "--[no-]%s" : "--%s", option->name);
    if (option->positional) return sn_option_operand(arena, option);
    if (sn_text_equal(option->name, "output")) return "-o OUT";
    return sn_text_format(arena, "--%s %s", option->name, value_word(arena, option));
}

const char *sn_flag_explanation(sn_arena *arena, const sn_option *option, bool serves_recipes) {
    const char *range = sn_option_range(arena, option);
    sn_text_list facts = {0};
    if (range) SN_PUSH(arena, facts, range);
    if (option->positional && serves_recipes)
        SN_PUSH(arena, facts, sn_text_format(arena, "\"%s\" in a recipe", option->name));
    else if (!option->positional && sn_option_is_list(option))
        SN_PUSH(arena, facts, "may be repeated");
    if (sn_flag_is_on_by_default(option)) SN_PUSH(arena, facts, "on by default");
    if (option->initial && option->type != SN_OPTION_FLAG)
        SN_PUSH(arena, facts, sn_text_format(arena, "default %s", option->initial));
    if (facts.count == 0) return option->help;
    return sn_text_format(arena, "%s (%s)", option->help, sn_text_join(arena, facts.items, facts.count, facts.count));
}

const char *sn_command_synopsis(sn_arena *arena, const sn_command *command) {
    sn_buffer line = {.arena = arena};
    sn_buffer_format(&line, "sinew %s", command->about->name);
    if (command->operand) sn_buffer_format(&line, command->operand_optional ? " [%s]" : " %s", command->operand);
    bool has_more = false;
    /* The output is in the first group, and reads best last. */
    for (int g = command->groups.count - 1; g >= 0; g--) {
        for (int i = 0; i < command->groups.items[g].count; i++) {
            const sn_option *option = &command->groups.items[g].options[i];
            if (option->required) sn_buffer_format(&line, " %s", sn_flag_synopsis(arena, option));
            has_more = has_more || !option->required;
        }
    }
    if (has_more) sn_buffer_add_text(&line, " [options]");
    return sn_buffer_text(&line);
}

sn_text_list sn_lines_of(sn_arena *arena, const char *text) {
    sn_text_list lines = {0};
    for (text += strspn(text, "\n"); *text; text += strspn(text, "\n")) {
        size_t length = strcspn(text, "\n");
        SN_PUSH(arena, lines, sn_text_copy(arena, text, length));
        text += length;
    }
    return lines;
}
