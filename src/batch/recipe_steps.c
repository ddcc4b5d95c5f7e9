#include "batch/recipe_steps.h"

#include "base/path.h"
#include "base/text.h"
#include "batch/project/route.h"
#include "batch/project/script_op.h"
#include "engine/operations.h"

#include <string.h>

typedef struct step_reader {
    sn_arena *arena;
    const sn_filled_recipe *recipe;
    sn_buffer *essence;
    sn_script_list scripts;
    bool has_scripts; /* they are looked for only when a step needs one */
} step_reader;

const char *sn_recipe_value(sn_arena *arena, const sn_filled_recipe *recipe, int field) {
    const char *value = recipe->values[field];
    if (!value || !sn_field_is_path(&recipe->source->form.fields.items[field])) return value;
    const char *route = sn_route(arena, recipe->source->folder, value);
    return *route ? route : ".";
}

static bool condition_names(const json_t *condition, const char *name) {
    const char *text = json_string_value(condition);
    return text && sn_text_starts_with(text, name) && strcspn(text, "=") == strlen(name);
}

bool sn_recipe_steps_use(sn_arena *arena, const sn_recipe_source *source, int field) {
    const sn_field *own = &source->form.fields.items[field];
    const json_t *steps = json_object_get(source->object, "steps");
    if (!steps) return own->cmd_arg != NULL;
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        if ((own->cmd_arg && json_object_get(step, "batchscript")) ||
            condition_names(json_object_get(step, "if"), own->name) ||
            condition_names(json_object_get(step, "unless"), own->name))
            return true;
    }
    sn_buffer text = {.arena = arena};
    sn_json_write(&text, steps, false);
    return strstr(sn_buffer_text(&text), sn_text_format(arena, "{%s}", own->name)) != NULL;
}

static bool is_file(const char *path) {
    sn_file_info info;
    return sn_file_stat(path, &info) && !info.is_folder;
}

static const char *find_batchscript(sn_arena *arena, const sn_recipe_source *source, const char *given) {
    const char *name = sn_path_normalize(arena, given), *path = sn_path_join(arena, source->folder, name);
    const char *beside = source->path ? sn_path_join(arena, sn_path_folder(arena, source->path), name) : path;
    if (is_file(beside)) return beside;
    if (is_file(path)) return path;
    sn_shelf shelf = sn_shelf_of_scripts(arena, &source->project);
    for (int i = 0; i < shelf.count; i++)
        if (sn_text_equal_folded(shelf.items[i].name, name)) return shelf.items[i].path;
    return NULL;
}

/* Such a script has no options of its own, and is given the recipe's. */
static sn_script *read_batchscript(step_reader *reader, const json_t *object, sn_error *err) {
    sn_arena *arena = reader->arena;
    const sn_recipe_source *source = reader->recipe->source;
    const char *name = json_string_value(json_object_get(object, "batchscript"));
    sn_script *script = SN_NEW(arena, sn_script);
    *script = (sn_script){.origin = SN_ORIGIN_FILE, .form = source->form, .values = reader->recipe->values};
    script->path = name ? find_batchscript(arena, source, name) : NULL;
    if (!name) sn_error_set(err, SN_ERR_INPUT, "\"batchscript\" must be text, such as \"export.py\"");
    if (name && !script->path)
        sn_error_set(err, SN_ERR_INPUT, "there is no script %s beside the recipe or in a folder of scripts", name);
    if (!script->path || !sn_script_read_settings(arena, object, script, err)) return NULL;
    return script;
}

static void note_script(step_reader *reader, const sn_script *script) {
    sn_arena *arena = reader->arena;
    sn_buffer_format(reader->essence, "\n%s %s %s %d", sn_route(arena, reader->recipe->source->folder, script->path),
                     script->pythonversion, script->format, (int)script->kind);
    for (int i = 0; script->values && i < script->form.fields.count; i++) {
        const char *cmd_arg = script->form.fields.items[i].cmd_arg, *value = sn_recipe_value(arena, reader->recipe, i);
        if (cmd_arg && value) sn_buffer_format(reader->essence, "\n%s %zu %s", cmd_arg, strlen(value), value);
    }
}

static const sn_op *find_script(step_reader *reader, const char *name, sn_error *err) {
    if (!reader->has_scripts) reader->scripts = sn_scripts_find(reader->arena, &reader->recipe->source->project);
    reader->has_scripts = true;
    const sn_script *script = sn_script_named(&reader->scripts, name);
    if (script && !script->error) return &script->op;
    sn_text_list names = {0};
    for (int i = 0; i < reader->scripts.count; i++)
        SN_PUSH(reader->arena, names, reader->scripts.items[i]->op.name);
    const char *suggestion = sn_text_suggestion(reader->arena, name, names.items, names.count);
    if (*suggestion) sn_error_set(err, SN_ERR_INPUT, "no operation \"%s\"%s", name, suggestion);
    if (script) sn_error_set(err, SN_ERR_INPUT, "%s", script->error);
    return NULL;
}

/* Takes the keys that say what to run out of a script's step. */
static const sn_op *find_op(step_reader *reader, json_t *step, sn_error *err) {
    static const char *const script_keys[] = {"batchscript", "pythonversion", "format", "saves"};
    const char *name = json_string_value(json_object_get(step, "op"));
    if (name) {
        const sn_op *op = sn_op_find(reader->arena, name, err);
        return op ? op : find_script(reader, name, err);
    }
    if (!json_object_get(step, "batchscript")) {
        sn_error_set(err, SN_ERR_INPUT, "it must name its operation, as in {\"op\": \"convert\"}");
        return NULL;
    }
    sn_script *script = read_batchscript(reader, step, err);
    if (!script) return NULL;
    sn_script_make_op(reader->arena, script, sn_path_name(script->path), "");
    for (int i = 0; i < SN_COUNT(script_keys); i++)
        json_object_del(step, script_keys[i]);
    return &script->op;
}

static bool has_choice(const sn_option *option, const char *choice) {
    for (const char *const *known = option->choices; *known; known++)
        if (sn_text_equal_folded(*known, choice)) return true;
    return false;
}

/* NAME holds if that option is ticked, or has a value other than 0; NAME=VALUE if it has that value. */
static bool test_condition(const step_reader *reader, const json_t *given, bool *holds, sn_error *err) {
    const sn_form *form = &reader->recipe->source->form;
    const char *condition = json_string_value(given);
    if (!condition) return sn_fail(err, SN_ERR_INPUT, "it must be an option's name, as text");
    const char *name = sn_text_copy(reader->arena, condition, strcspn(condition, "="));
    const char *wanted = condition[strlen(name)] ? condition + strlen(name) + 1 : NULL;
    sn_text_list names = {0};
    for (int i = 0; i < form->fields.count; i++) {
        const sn_field *field = &form->fields.items[i];
        const char *value = reader->recipe->values[i];
        SN_PUSH(reader->arena, names, field->name);
        if (!sn_text_equal(field->name, name)) continue;
        const char *off = field->kind == SN_FIELD_CHECKBOX ? "false" : field->kind == SN_FIELD_NUMBER ? "0" : NULL;
        *holds = value && (wanted ? sn_text_equal_folded(value, wanted) : !sn_text_equal(value, off));
        return !wanted || field->kind != SN_FIELD_CHOICE || has_choice(&form->options.items[i], wanted) ||
               sn_fail(err, SN_ERR_INPUT, "\"%s\" is none of the choices of %s", wanted, name);
    }
    return sn_fail(err, SN_ERR_INPUT, "the recipe has no option \"%s\"%s", name,
                   sn_text_suggestion(reader->arena, name, names.items, names.count));
}

static bool take_conditions(const step_reader *reader, json_t *step, bool *is_on, sn_error *err) {
    const json_t *needed = json_object_get(step, "if"), *barred = json_object_get(step, "unless");
    bool has_needed = true, has_barred = false;
    if (needed && !test_condition(reader, needed, &has_needed, err)) return sn_fail_in(err, "\"if\"");
    if (barred && !test_condition(reader, barred, &has_barred, err)) return sn_fail_in(err, "\"unless\"");
    *is_on = has_needed && !has_barred;
    json_object_del(step, "if");
    json_object_del(step, "unless");
    return true;
}

/* So that a fault does not lie hidden until someone ticks a box. */
static bool check_idle_step(sn_arena *arena, const sn_op *op, const json_t *step, sn_error *err) {
    sn_option_groups groups = sn_op_groups(arena, op);
    sn_text_list keys = sn_options_names(arena, &groups);
    SN_PUSH(arena, keys, "op");
    return sn_json_check_keys(arena, step, keys.items, keys.count, err);
}

/* `*op` is NULL for a step that is switched off. */
static bool read_step(step_reader *reader, const json_t *stated, json_t *steps, const sn_op **op, sn_error *err) {
    json_t *step = sn_json_own(reader->arena, json_deep_copy(stated));
    bool is_on = false;
    if (!take_conditions(reader, step, &is_on, err)) return false;
    if (is_on) step = sn_blanks_fill(&reader->recipe->blanks, step, err);
    const sn_op *found = step ? find_op(reader, step, err) : NULL;
    if (!found) return false;
    json_array_append(steps, step);
    *op = is_on ? found : NULL;
    if (!is_on) return check_idle_step(reader->arena, found, step, err);
    const sn_recipe_source *source = reader->recipe->source;
    if (!sn_project_name_characters(reader->arena, &source->project, source->folder, found, step, err)) return false;
    sn_json_write(reader->essence, step, false);
    if (sn_script_of(found)) note_script(reader, sn_script_of(found));
    return true;
}

static bool check_step_files(const sn_plan *plan, const sn_op *const *ops, sn_error *err) {
    for (int i = 0; i < plan->files.count; i++) {
        const sn_step_file *file = &plan->files.items[i];
        sn_file_info info;
        if (sn_file_stat(file->path, &info) && (!info.is_folder || file->may_be_folder)) continue;
        int number = 0;
        for (int planned = 0; planned <= file->step; number++)
            planned += ops[number] != NULL;
        return sn_fail(err, SN_ERR_INPUT, "step %d (%s): there is no file %s", number,
                       plan->steps.items[file->step].op->name, file->path);
    }
    return true;
}

static bool plan_steps(step_reader *reader, sn_plan *out, sn_error *err) {
    sn_arena *arena = reader->arena;
    const sn_recipe_source *source = reader->recipe->source;
    const json_t *stated = json_object_get(source->object, "steps");
    if (!json_is_array(stated))
        return sn_fail(err, SN_ERR_INPUT, "\"steps\" must be a list, such as [{\"op\": \"convert\"}]");
    if (json_object_get(source->object, "pythonversion"))
        return sn_fail(err, SN_ERR_INPUT, "\"pythonversion\" belongs beside a \"batchscript\"");
    json_t *steps = sn_json_own(arena, json_array());
    const sn_op **ops = SN_ARRAY(arena, const sn_op *, json_array_size(stated));
    for (size_t i = 0; i < json_array_size(stated); i++)
        if (!read_step(reader, json_array_get(stated, i), steps, &ops[i], err))
            return sn_fail_in(err, "step %zu", i + 1);
    return sn_plan_chosen_steps(arena, steps, ops, source->folder, out, err) && check_step_files(out, ops, err);
}

static bool plan_batchscript(step_reader *reader, sn_plan *out, sn_error *err) {
    const json_t *object = reader->recipe->source->object;
    if (json_object_get(object, "steps"))
        return sn_fail(err, SN_ERR_INPUT,
                       "it has both \"batchscript\" and \"steps\"; make the script a step, as {\"batchscript\": ..}");
    sn_script *script = read_batchscript(reader, object, err);
    if (!script) return false;
    script->kind = json_object_get(object, "output") ? SN_SCRIPT_WRITES : SN_SCRIPT_ALONE;
    sn_script_make_op(reader->arena, script, sn_path_name(script->path), "");
    note_script(reader, script);
    return sn_plan_op(reader->arena, &script->op, &(sn_arguments){0}, out, err);
}

bool sn_recipe_plan(sn_arena *arena, const sn_filled_recipe *recipe, sn_plan *out, sn_buffer *essence, sn_error *err) {
    const sn_recipe_source *source = recipe->source;
    step_reader reader = {arena, recipe, essence};
    bool is_planned = json_object_get(source->object, "batchscript") ? plan_batchscript(&reader, out, err)
                                                                     : plan_steps(&reader, out, err);
    return is_planned && sn_plan_ready_scripts(arena, &source->project, source->folder, out, err);
}
