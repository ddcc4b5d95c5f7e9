#include "batch/recipe.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/pattern.h"
#include "batch/project/route.h"
#include "batch/recipe_steps.h"
#include "cutscene/ops.h"
#include "engine/stamp.h"
#include "engine/take_files.h"

#include <string.h>

/* The keys in which an option's value may stand, besides the steps and the output. */
static const char *const choosing_keys[] = {"rootdir", "extensions", "files", "skip", "file-list", "only"};

typedef struct file_choice {
    sn_text_list files, skip, roles;
    const char *list;
} file_choice;

static const sn_option file_options[] = {
    {.name = "files", .type = SN_OPTION_TEXTS, .offset = offsetof(file_choice, files)},
    {.name = "skip", .type = SN_OPTION_TEXTS, .offset = offsetof(file_choice, skip)},
    {.name = "file-list", .type = SN_OPTION_FILE, .offset = offsetof(file_choice, list)},
    SN_ONLY_OPTION(file_choice, roles),
};

static bool read_path(sn_arena *arena, const json_t *object, const char *key, const char *example, const char **out,
                      sn_error *err) {
    const char *text = json_string_value(json_object_get(object, key));
    if (!text) return sn_fail(err, SN_ERR_INPUT, "it needs \"%s\" as text, such as \"%s\"", key, example);
    *out = sn_path_normalize(arena, text);
    return true;
}

static bool read_rootdir(sn_arena *arena, const json_t *object, sn_recipe *recipe, sn_error *err) {
    const char *rootdir = "";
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

/* An entry that exists, seen from `folder`, and lies under rootdir means that; any other is seen from rootdir. */
static bool select_files(sn_arena *arena, const sn_recipe *recipe, const char *folder, sn_text_list entries,
                         sn_selection *selection, sn_error *err) {
    for (int i = 0; i < entries.count; i++) {
        const char *entry = sn_path_normalize(arena, entries.items[i]), *path = sn_path_join(arena, folder, entry);
        sn_file_info info;
        const char *below = sn_file_stat(path, &info) ? sn_route(arena, recipe->rootdir, path) : NULL;
        sn_selection_add(arena, selection, below && (!*below || sn_path_stays_inside(below)) ? below : entry);
    }
    return selection->patterns.count <= SN_MAX_FILE_PATTERNS ||
           sn_fail(err, SN_ERR_LIMIT, "more than %d patterns choose files", SN_MAX_FILE_PATTERNS);
}

static bool select_listed(sn_arena *arena, const sn_recipe *recipe, const char *list, sn_selection *selection,
                          sn_error *err) {
    sn_text_list entries = {0};
    return !list || (sn_selection_read_list(arena, list, &entries, err) &&
                     select_files(arena, recipe, sn_path_folder(arena, list), entries, selection, err));
}

static bool read_selection(sn_arena *arena, const json_t *object, const sn_recipe_choices *choices, sn_recipe *recipe,
                           sn_error *err) {
    file_choice given;
    if (!sn_options_bind(arena, (sn_option_group){file_options, SN_COUNT(file_options)},
                         &(sn_arguments){object, recipe->folder}, &given, err))
        return false;
    recipe->roles = given.roles;
    recipe->file_list = given.list;
    return select_files(arena, recipe, recipe->rootdir, given.files, &recipe->files, err) &&
           select_listed(arena, recipe, given.list, &recipe->files, err) &&
           select_files(arena, recipe, recipe->rootdir, given.skip, &recipe->skipped, err) &&
           select_files(arena, recipe, "", choices->files, &recipe->chosen, err) &&
           select_listed(arena, recipe, choices->file_list, &recipe->chosen, err);
}

static json_t *fill_keys(const sn_recipe_source *source, const sn_blanks *blanks, const char *const *keys, int count,
                         sn_error *err) {
    json_t *part = sn_json_own(blanks->arena, json_object());
    for (int i = 0; i < count; i++)
        json_object_set(part, keys[i], json_object_get(source->object, keys[i]));
    return sn_blanks_fill(blanks, part, err);
}

static bool read_output(const sn_recipe_source *source, const sn_blanks *blanks, sn_recipe *recipe, sn_error *err) {
    static const char *const KEY = "output";
    sn_arena *arena = blanks->arena;
    bool is_script = json_object_get(source->object, "batchscript") != NULL;
    recipe->writes_only_logs = is_script && !json_object_get(source->object, KEY);
    if (recipe->writes_only_logs) {
        const char *name = sn_as_file_word(arena, sn_path_name(recipe->path));
        recipe->output = sn_text_format(arena, ".sinew/printed/%s/{folder}/{file}.txt", name);
        return true;
    }
    const json_t *object = fill_keys(source, blanks, &KEY, 1, err);
    if (!object || !read_path(arena, object, KEY, "out/{stem}.fbx", &recipe->output, err)) return false;
    if (is_script && sn_output_is_per_take(recipe->output))
        return sn_fail(err, SN_ERR_INPUT, "\"output\": a batchscript's files are not opened, so they have no {take}");
    return sn_pattern_settle(arena, &recipe->plan, &recipe->output, err) || sn_fail_in(err, "\"output\"");
}

static uint64_t fingerprint(const sn_recipe *recipe, const json_t *object, sn_buffer *essence) {
    sn_buffer_format(essence, "\n%s\n%s\n", SN_VERSION, recipe->output);
    sn_json_write(essence, json_object_get(object, "rootdir"), false);
    for (int i = 0; i < recipe->plan.steps.count; i++)
        sn_buffer_format(essence, "\n%d", recipe->plan.steps.items[i].op->revision);
    /* In a copy of a project, an absolute path means another file than the one that the record calls by its name. */
    for (int i = 0; i < recipe->plan.files.count; i++)
        sn_buffer_format(essence, "\n%s", sn_recipe_relative(recipe, recipe->plan.files.items[i].path));
    return sn_hash(sn_buffer_bytes(essence));
}

/* An empty text takes a default away. */
static bool bind_value(sn_arena *arena, const sn_form *form, int field, const json_t *values, sn_form_slot *slots,
                       sn_error *err) {
    sn_option option = form->options.items[field];
    const json_t *given = json_object_get(values, option.name);
    bool is_cleared = json_is_string(given) && json_string_length(given) == 0;
    if (is_cleared) option.initial = NULL;
    return sn_options_bind(arena, (sn_option_group){&option, 1},
                           &(sn_arguments){is_cleared ? NULL : values, .are_flags = true}, slots, err);
}

static bool check_values_are_known(sn_arena *arena, const sn_form *form, const json_t *values, sn_error *err) {
    sn_text_list flags = {0};
    for (int i = 0; i < form->options.count; i++)
        SN_PUSH(arena, flags, form->options.items[i].name);
    return !values || sn_json_check_keys(arena, values, flags.items, flags.count, err);
}

/* A file may be given by the name of a rig. */
static bool name_rig(sn_arena *arena, const sn_project *project, const char *name, const char **value, sn_error *err) {
    const char *rig = NULL;
    sn_file_info info;
    if (sn_file_stat(*value, &info) && !info.is_folder) return true;
    if (!sn_project_rig_path(arena, project, name, &rig, err)) return false;
    if (rig) *value = rig;
    return true;
}

static bool fill_options(sn_arena *arena, const json_t *values, sn_filled_recipe *filled, sn_error *err) {
    const sn_form *form = &filled->source->form;
    sn_form_slot *slots = SN_ARRAY(arena, sn_form_slot, form->fields.count);
    if (!check_values_are_known(arena, form, values, err)) return false;
    for (int i = 0; i < form->fields.count; i++)
        if (!bind_value(arena, form, i, values, slots, err)) return false;
    filled->values = sn_form_values(arena, form, slots);
    for (int i = 0; i < form->fields.count; i++) {
        const sn_field *field = &form->fields.items[i];
        const char *value = filled->values[i];
        const char *name = json_object_get(values, form->options.items[i].name) ? value : field->initial;
        if (field->kind == SN_FIELD_FILE && value && name &&
            !name_rig(arena, &filled->source->project, name, &filled->values[i], err))
            return false;
    }
    return true;
}

static void add_option_blanks(sn_arena *arena, const sn_filled_recipe *filled, sn_blanks *blanks) {
    for (int i = 0; i < filled->source->form.fields.count; i++) {
        const sn_field *field = &filled->source->form.fields.items[i];
        const char *value = sn_recipe_value(arena, filled, i);
        sn_blanks_add(blanks, field->name, !value && field->kind == SN_FIELD_LINEEDIT ? "" : value);
    }
}

static void add_step_blanks(sn_arena *arena, sn_filled_recipe *filled) {
    sn_blanks general = sn_recipe_source_blanks(arena, filled->source);
    add_option_blanks(arena, filled, &filled->blanks);
    for (int i = 0; i < general.names.count; i++) {
        SN_PUSH(arena, filled->blanks.names, general.names.items[i]);
        SN_PUSH(arena, filled->blanks.values, general.values.items[i]);
    }
}

static bool read_version_control(sn_arena *arena, const sn_filled_recipe *filled, sn_vcs_settings *out, sn_error *err) {
    const sn_recipe_source *source = filled->source;
    json_t *keys = sn_json_own(arena, json_copy((json_t *)source->object));
    for (int i = 0; i < source->form.options.count; i++)
        if (sn_text_equal(source->form.options.items[i].name, "changelist") && filled->values[i])
            json_object_set_new(keys, "changelist", sn_json_text(filled->values[i]));
    return sn_vcs_settings_read(arena, &(sn_arguments){keys}, out, err);
}

/* An option may be called "rig" or "take": steps then see the option, and the output its own field. */
static bool read_recipe(sn_arena *arena, sn_filled_recipe *filled, const sn_recipe_choices *choices, sn_recipe *recipe,
                        sn_error *err) {
    const sn_recipe_source *source = filled->source;
    sn_blanks output_blanks = sn_recipe_source_blanks(arena, source);
    add_step_blanks(arena, filled);
    add_option_blanks(arena, filled, &output_blanks);
    if (!read_version_control(arena, filled, &recipe->vcs, err)) return false;

    sn_buffer essence = {.arena = arena};
    const json_t *object = fill_keys(source, &filled->blanks, choosing_keys, SN_COUNT(choosing_keys), err);
    bool valid = object && sn_recipe_plan(arena, filled, &recipe->plan, &essence, err) &&
                 read_extensions(arena, object, recipe, err) && read_output(source, &output_blanks, recipe, err) &&
                 read_rootdir(arena, object, recipe, err) && read_selection(arena, object, choices, recipe, err);
    if (valid) recipe->fingerprint = fingerprint(recipe, object, &essence);
    return valid;
}

bool sn_recipe_load(sn_arena *arena, const char *name, const sn_recipe_choices *choices, sn_recipe *out,
                    sn_error *err) {
    static const sn_recipe_choices NO_CHOICES = {0};
    if (!choices) choices = &NO_CHOICES;
    sn_recipe_source source;
    if (!sn_recipe_source_open(arena, name, &source, err)) return false;
    *out = (sn_recipe){.path = source.path ? source.path : sn_path_join(arena, source.folder, source.name),
                       .folder = source.folder,
                       .name = source.path ? source.path : source.name,
                       .project = source.project};
    sn_filled_recipe filled = {&source, .blanks = {arena}};
    if (!fill_options(arena, choices->values, &filled, err)) return sn_fail_in(err, "%s", out->name);
    if (read_recipe(arena, &filled, choices, out, err)) return true;
    err->status = SN_ERR_INPUT; /* a wrong option here is a fault in a file, not in the call */
    return sn_fail_in(err, "%s", out->name);
}

bool sn_recipe_plan_for_one(sn_arena *arena, const sn_recipe_source *source, const json_t *values, sn_plan *out,
                            sn_error *err) {
    sn_recipe_source lenient = *source;
    SN_UNSHARE(arena, lenient.form.options);
    for (int i = 0; i < lenient.form.options.count; i++)
        lenient.form.options.items[i].required &= sn_recipe_steps_use(arena, source, i);
    sn_filled_recipe filled = {&lenient, .blanks = {arena}};
    const char *name = source->path ? source->path : source->name;
    if (!fill_options(arena, values, &filled, err)) return sn_fail_in(err, "%s", name);
    add_step_blanks(arena, &filled);
    return sn_recipe_plan(arena, &filled, out, &(sn_buffer){.arena = arena}, err) || sn_fail_in(err, "%s", name);
}

const char *sn_recipe_relative(const sn_recipe *recipe, const char *path) {
    const char *rest = sn_path_under(recipe->folder, path);
    return rest ? rest : path;
}
