#include "batch/recipe.h"

#include "base/path.h"
#include "base/text.h"
#include "batch/pattern.h"
#include "cutscene/ops.h"
#include "engine/stamp.h"

#include <string.h>

enum { RECIPE_VERSION = 1 };

static const char *const recipe_keys[] = {"version", "rootdir", "extensions", "steps", "output", "only"};

static bool read_path(sn_arena *arena, const json_t *object, const char *key, const char *example, const char **out,
                      sn_error *err) {
    const char *text = json_string_value(json_object_get(object, key));
    if (!text) return sn_fail(err, SN_ERR_INPUT, "it needs \"%s\" as text, such as \"%s\"", key, example);
    *out = sn_path_normalize(arena, text);
    return true;
}

static bool read_rootdir(sn_arena *arena, const json_t *object, sn_recipe *recipe, sn_error *err) {
    const char *rootdir = NULL;
    if (!read_path(arena, object, "rootdir", "mocap", &rootdir, err)) return false;
    bool is_own_folder = !*rootdir || sn_text_equal(rootdir, ".");
    recipe->rootdir = is_own_folder ? recipe->folder : sn_path_join(arena, recipe->folder, rootdir);
    sn_file_info info;
    if (is_own_folder || (sn_file_stat(recipe->rootdir, &info) && info.is_folder)) return true;
    return sn_fail(err, SN_ERR_INPUT, "\"rootdir\": there is no folder %s", recipe->rootdir);
}

static bool read_extensions(sn_arena *arena, const json_t *object, sn_recipe *recipe, sn_error *err) {
    const json_t *list = json_object_get(object, "extensions");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *text = json_string_value(json_array_get(list, i));
        const char *letters = text ? text + strspn(text, "*.") : "";
        if (*letters) SN_PUSH(arena, recipe->extensions, sn_text_format(arena, ".%s", letters));
    }
    if (recipe->extensions.count > 0 && (size_t)recipe->extensions.count == json_array_size(list)) return true;
    return sn_fail(err, SN_ERR_INPUT, "it needs \"extensions\" as a list of texts, such as [\"bvh\", \"fbx\"]");
}

static bool read_roles(sn_arena *arena, const json_t *object, sn_recipe *recipe, sn_error *err) {
    static const sn_option only = SN_ONLY_OPTION(sn_recipe, roles);
    return sn_options_bind(arena, (sn_option_group){&only, 1}, &(sn_arguments){object}, recipe, err);
}

static bool read_output(sn_arena *arena, const json_t *object, sn_recipe *recipe, sn_error *err) {
    if (!read_path(arena, object, "output", "out/{stem}.fbx", &recipe->output, err)) return false;
    return sn_pattern_settle(arena, &recipe->plan, &recipe->output, err) || sn_fail_in(err, "\"output\"");
}

static bool check_step_files(const sn_plan *plan, sn_error *err) {
    for (int i = 0; i < plan->files.count; i++) {
        const sn_step_file *file = &plan->files.items[i];
        sn_file_info info;
        if (!sn_file_stat(file->path, &info) || (info.is_folder && !file->may_be_folder))
            return sn_fail(err, SN_ERR_INPUT, "step %d (%s): there is no file %s", file->step + 1,
                           plan->steps.items[file->step].op->name, file->path);
    }
    return true;
}

static uint64_t fingerprint(sn_arena *arena, const sn_recipe *recipe, const json_t *object) {
    sn_buffer text = {.arena = arena};
    sn_buffer_format(&text, "%s\n%s\n", SN_VERSION, recipe->output);
    sn_json_write(&text, json_object_get(object, "rootdir"), false);
    sn_json_write(&text, json_object_get(object, "steps"), false);
    for (int i = 0; i < recipe->plan.steps.count; i++)
        sn_buffer_format(&text, "\n%d", recipe->plan.steps.items[i].op->revision);
    /* In a copy of a project, an absolute path means another file than the one that the record calls by its name. */
    for (int i = 0; i < recipe->plan.files.count; i++)
        sn_buffer_format(&text, "\n%s", sn_recipe_relative(recipe, recipe->plan.files.items[i].path));
    return sn_hash(sn_buffer_bytes(&text));
}

static bool parse_recipe(sn_arena *arena, sn_bytes text, sn_recipe *recipe, sn_error *err) {
    const json_t *object = sn_json_parse(arena, text, err);
    bool valid = object && sn_json_check_version(object, RECIPE_VERSION, err) &&
                 sn_json_check_keys(arena, object, recipe_keys, SN_COUNT(recipe_keys), err) &&
                 sn_plan_steps(arena, json_object_get(object, "steps"), recipe->folder, &recipe->plan, err) &&
                 read_extensions(arena, object, recipe, err) && read_roles(arena, object, recipe, err) &&
                 read_output(arena, object, recipe, err) && read_rootdir(arena, object, recipe, err) &&
                 check_step_files(&recipe->plan, err);
    if (valid) recipe->fingerprint = fingerprint(arena, recipe, object);
    return valid;
}

bool sn_recipe_load(sn_arena *arena, const char *path, sn_recipe *out, sn_error *err) {
    *out = (sn_recipe){.path = path, .folder = sn_path_folder(arena, path)};
    sn_bytes text;
    if (!sn_file_read(arena, path, &text, err)) return false;
    if (parse_recipe(arena, text, out, err)) return true;
    err->status = SN_ERR_INPUT; /* a wrong option here is a fault in a file, not in the call */
    return sn_fail_in(err, "%s", path);
}

const char *sn_recipe_relative(const sn_recipe *recipe, const char *path) {
    const char *rest = sn_path_under(recipe->folder, path);
    return rest ? rest : path;
}
