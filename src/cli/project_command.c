/* `sinew project` and `sinew recipes`. */
#include "cli/command.h"

#include "base/layout.h"
#include "base/text.h"
#include "batch/listing.h"
#include "batch/project/recipe_source.h"
#include "cli/console.h"
#include "cli/recipe_flags.h"

enum { INDENT = 2 };

typedef struct listing_options {
    bool json, source;
} listing_options;

static const sn_option options[] = {
    {.name = "json", .type = SN_OPTION_FLAG, .offset = offsetof(listing_options, json), .help = "Print it as JSON."},
    {.name = "source",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(listing_options, source),
     .help = "Print the recipe as it is written, to start one of your own from."},
};

static const sn_op about_project = {
    .name = "project",
    .summary = "List the project's rigs, recipes and scripts",
    .help = "The project is the nearest sinew.json in the working folder or above. Your own recipes and scripts and "
            "the stock recipes are listed too, and so is what is wrong with any.",
    .example = "sinew project",
    .options = options,
    .option_count = 1,
};

static const sn_op about_recipes = {
    .name = "recipes",
    .summary = "List the recipes, or the steps and files of one",
    .help = "With a recipe it takes that recipe's flags, as `sinew batch` does, and builds nothing.",
    .example = "sinew recipes\n"
               "sinew recipes animation-export --from clips --json\n"
               "sinew recipes playblasts --source",
    .options = options,
    .option_count = SN_COUNT(options),
};

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void add_shelf(sn_buffer *out, const char *heading, const json_t *list) {
    sn_table table = {.arena = out->arena, .columns = "llw"};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        const char *error = text_at(entry, "error");
        sn_table_add(&table, text_at(entry, "name"));
        sn_table_add(&table, text_at(entry, "origin"));
        sn_table_add(&table, *error ? sn_text_format(out->arena, "error: %s", error) : text_at(entry, "summary"));
    }
    if (json_array_size(list) > 0) sn_buffer_add_text(out, heading);
    sn_table_write(out, &table, INDENT);
}

static void add_rigs(sn_buffer *out, const json_t *rigs) {
    sn_table table = {.arena = out->arena, .columns = "ll"};
    for (size_t i = 0; i < json_array_size(rigs); i++) {
        const json_t *rig = json_array_get(rigs, i);
        sn_table_add(&table, sn_text_format(out->arena, "%s/%s", text_at(rig, "group"), text_at(rig, "name")));
        sn_table_add(&table, sn_text_format(out->arena, "%s%s", text_at(rig, "path"),
                                            json_is_true(json_object_get(rig, "found")) ? "" : " (missing)"));
    }
    if (json_array_size(rigs) > 0) sn_buffer_add_text(out, "\nRigs:\n");
    sn_table_write(out, &table, INDENT);
}

static bool run_project(const sn_call *call, sn_error *err) {
    listing_options given;
    sn_project project;
    if (!sn_call_bind(call, &given, err) || !sn_project_find(call->arena, "", &project, err)) return false;
    const json_t *listing = sn_list_project(call->arena, &project);
    if (given.json) return sn_print_json(call->arena, listing, err);
    sn_buffer text = {.arena = call->arena};
    sn_buffer_format(&text, "Project: %s\n", project.path ? project.path : "none; `sinew init` makes one");
    if (project.engine) sn_buffer_format(&text, "Engine: %s\n", project.engine);
    if (project.personal_folder) sn_buffer_format(&text, "Your own folder: %s\n", project.personal_folder);
    add_rigs(&text, json_object_get(listing, "rigs"));
    add_shelf(&text, "\nRecipes:\n", json_object_get(listing, "recipes"));
    add_shelf(&text, "\nScripts:\n", json_object_get(listing, "scripts"));
    return sn_print_text(&text, err);
}

static bool print_recipes(sn_arena *arena, bool as_json, sn_error *err) {
    sn_project project;
    if (!sn_project_find(arena, "", &project, err)) return false;
    json_t *recipes = json_object_get(sn_list_project(arena, &project), "recipes");
    if (as_json) return sn_print_json(arena, sn_json_own(arena, json_pack("{sO}", "recipes", recipes)), err);
    sn_buffer text = {.arena = arena};
    add_shelf(&text, "Recipes:\n", recipes);
    sn_buffer_add_text(&text, "\n`sinew batch NAME` runs one, and `sinew batch NAME --help` gives its options.\n");
    return sn_print_text(&text, err);
}

static bool print_work(sn_arena *arena, const json_t *listing, sn_error *err) {
    const json_t *steps = json_object_get(listing, "steps"), *files = json_object_get(listing, "files");
    if (*text_at(listing, "error")) return sn_fail(err, SN_ERR_INPUT, "%s", text_at(listing, "error"));
    sn_buffer text = {.arena = arena};
    sn_buffer_add_text(&text, json_array_size(steps) > 0 ? "Steps:" : "Steps: none");
    for (size_t i = 0; i < json_array_size(steps); i++)
        sn_buffer_format(&text, "%s %s", i ? "," : "", json_string_value(json_array_get(steps, i)));
    sn_buffer_add_text(&text, "\nFiles:\n");
    sn_table table = {.arena = arena, .columns = "ll"};
    for (size_t i = 0; i < json_array_size(files); i++) {
        sn_table_add(&table, text_at(json_array_get(files, i), "input"));
        sn_table_add(&table, text_at(json_array_get(files, i), "output"));
    }
    sn_table_write(&text, &table, INDENT);
    return sn_print_text(&text, err);
}

static bool print_source(sn_arena *arena, const char *name, sn_error *err) {
    sn_recipe_source source;
    if (!sn_recipe_source_open(arena, name, &source, err)) return false;
    sn_buffer text = {.arena = arena};
    sn_bytes decoded = sn_text_decode(arena, source.text);
    for (size_t i = 0; i < decoded.size; i++) /* what would be printed as a control character is only white space */
        if (decoded.data[i] != '\r') sn_buffer_repeat(&text, decoded.data[i] == '\t' ? ' ' : decoded.data[i], 1);
    return sn_print_text(&text, err);
}

static bool run_recipes(const sn_call *call, sn_error *err) {
    listing_options given;
    sn_recipe_choices choices;
    if (!sn_call_bind(call, &given, err) || !sn_call_recipe_choices(call, &choices, err)) return false;
    if (given.source && (given.json || !call->operand))
        return sn_fail(err, SN_ERR_USAGE, "--source needs a recipe, and takes no --json");
    if (!call->operand) return print_recipes(call->arena, given.json, err);
    if (given.source) return print_source(call->arena, call->operand, err);
    const json_t *listing = sn_list_recipe(call->arena, call->operand, &choices, err);
    return listing && (given.json ? sn_print_json(call->arena, listing, err) : print_work(call->arena, listing, err));
}

sn_command sn_project_command(sn_arena *arena) {
    sn_command command = sn_command_of(arena, &about_project, NULL, run_project);
    command.operand_optional = true;
    return command;
}

sn_command sn_recipes_command(sn_arena *arena) {
    sn_command command = sn_command_of(arena, &about_recipes, "RECIPE", run_recipes);
    command.operand_optional = true;
    return sn_with_recipe_flags(arena, command);
}
