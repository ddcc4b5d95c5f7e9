/* Operations, scripts and recipes in one form, for the menus of other programs. */
#include "library/session.h"

#include "base/text.h"
#include "batch/project/script.h"
#include "batch/recipe_steps.h"
#include "engine/catalog.h"
#include "engine/operations.h"
#include "op/op_json.h"

#include <string.h>

typedef struct listing {
    sinew_session *session;
    const char *folder;
    const char **answer;
    sn_arena *arena;
    sn_script_list scripts;
    json_t *tools, *faults;
} listing;

/* The first group is the tool's own. */
static void add_tool(const listing *self, const char *kind, const sn_op *op, const sn_option_groups *groups) {
    json_t *tool = sn_op_to_json(self->arena, op, groups), *options = json_object_get(tool, "options");
    json_object_set_new(tool, "kind", json_string(kind));
    json_object_del(tool, "revision");
    for (size_t i = 0; i < json_array_size(options); i++)
        json_object_set_new(json_array_get(options, i), "common", json_boolean((int)i >= groups->items[0].count));
    json_array_append(self->tools, tool);
}

static void add_op(const listing *self, const char *kind, const sn_op *op) {
    sn_option_groups groups = sn_op_groups(self->arena, op);
    add_tool(self, kind, op, &groups);
}

/* NULL for a batchscript, or for a name that has a blank in it. */
static const sn_op *op_of_step(const listing *self, const json_t *step) {
    const char *name = json_string_value(json_object_get(step, "op"));
    const sn_script *script = name ? sn_script_named(&self->scripts, name) : NULL;
    sn_error unknown;
    const sn_op *op = name ? sn_op_find(self->arena, name, &unknown) : NULL;
    return op ? op : script && !script->error ? &script->op : NULL;
}

/* Of the step whose product is the recipe's output, or NULL if that is a scene. */
static const char *product_of(const listing *self, const json_t *steps, const char *output) {
    for (size_t i = 0; output && i < json_array_size(steps); i++) {
        const sn_op *op = op_of_step(self, json_array_get(steps, i));
        if (op && op->product_suffix && sn_text_ends_with_folded(output, strrchr(op->product_suffix, '.')))
            return op->product_suffix;
    }
    return NULL;
}

static void add_recipe(const listing *self, const sn_recipe_source *recipe) {
    sn_arena *arena = self->arena;
    const json_t *steps = json_object_get(recipe->object, "steps");
    const sn_op *first = op_of_step(self, json_array_get(steps, 0));
    const sn_op *last = op_of_step(self, json_array_get(steps, json_array_size(steps) - 1));
    const char *summary = sn_summary_of(arena, recipe->help), *rest = recipe->help + strlen(summary);
    sn_op about = {.name = sn_text_valid(arena, recipe->name),
                   .summary = summary,
                   .help = rest + strspn(rest, "\n"),
                   .example = "",
                   .output = SN_OUTPUT_REQUIRED,
                   .product_suffix =
                       product_of(self, steps, json_string_value(json_object_get(recipe->object, "output"))),
                   .own_input = !steps  ? "FILE"
                                : first ? first->own_input
                                        : NULL,
                   .saves_parts = !steps ? ""
                                  : last ? last->saves_parts
                                         : NULL};
    SN_LIST(sn_option) options = {0};
    for (int i = 0; i < recipe->form.options.count; i++)
        if (sn_recipe_steps_use(arena, recipe, i)) SN_PUSH(arena, options, recipe->form.options.items[i]);
    add_tool(self, "recipe", &about, &(sn_option_groups){&(sn_option_group){options.items, options.count}, 1});
}

static bool list_tools(void *context, sn_error *err) {
    listing *self = context;
    sn_arena *arena = self->arena = sn_library_arena(self->session);
    sn_project project;
    if (!sn_project_find(arena, self->folder, &project, err)) return false;
    json_t *answer = sn_json_own(
        arena, json_pack("{s[] s[] sO}", "tools", "faults", "project", sn_project_to_json(arena, &project)));
    self->tools = json_object_get(answer, "tools");
    self->faults = json_object_get(answer, "faults");
    self->scripts = sn_scripts_find(arena, &project);
    sn_recipe_sources recipes = sn_recipe_sources_find(arena, &project);
    for (int i = 0; i < sn_catalog_count; i++)
        add_op(self, "operation", sn_catalog[i]);
    for (int i = 0; i < self->scripts.count; i++) {
        const sn_script *script = self->scripts.items[i];
        if (script->error)
            json_array_append_new(self->faults, sn_json_text(script->error));
        else
            add_op(self, "script", &script->op);
    }
    for (int i = 0; i < recipes.count; i++) {
        if (recipes.items[i].error)
            json_array_append_new(self->faults, sn_json_text(recipes.items[i].error));
        else
            add_recipe(self, &recipes.items[i]);
    }
    *self->answer = sn_library_json_text(arena, answer);
    return true;
}

sinew_status sinew_tools(sinew_session *session, const char *folder, const char **tools) {
    sn_library_begin(session);
    *tools = NULL;
    listing self = {session, folder ? folder : "", tools};
    return sn_library_end(session, sn_arena_guard(session->root, list_tools, &self, &session->error));
}
