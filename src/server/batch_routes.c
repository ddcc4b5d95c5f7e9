/* Lists recipes and their files, and starts batches and audits as runs. web/src/batch/routes.ts has their forms. */
#include "server/routes.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/clips.h"
#include "batch/project/recipe_source.h"
#include "batch/project/script_op.h"
#include "engine/operations.h"
#include "formats/events_json.h"
#include "server/fence.h"
#include "server/runs.h"

/* The first two name files. */
static const char *const audit_flags[] = {"reference", "map",       "only",      "skip",
                                          "loop",      "floor",     "max-slide", "max-penetration",
                                          "max-pop",   "max-flips", "max-seam"};
enum { AUDIT_FILE_FLAGS = 2 };

static bool may_read(sn_request *request, const char *path, sn_error *err) {
    sn_arena *scratch = sn_arena_child(request->arena);
    bool is_inside = sn_fence_check_reading(request, scratch, *path ? path : ".", err);
    sn_arena_free(scratch);
    return is_inside;
}

/* So that no command takes it for a flag. */
static const char *as_operand(sn_arena *arena, const char *path) {
    return !*path || *path == '-' ? sn_text_format(arena, "./%s", path) : path;
}

static void add_loose_recipes(sn_request *request, json_t *recipes) {
    sn_text_list names = {0};
    sn_error unusable;
    sn_folder_list(request->arena, "", false, &names, &unusable);
    for (int i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!sn_text_ends_with_folded(name, ".json") || sn_text_ends_with_folded(name, ".events.json")) continue;
        sn_arena *scratch = sn_arena_child(request->arena);
        sn_recipe_source source = {0};
        if (may_read(request, name, &unusable) && !sn_recipe_source_open(scratch, name, &source, &unusable))
            source.error = unusable.message;
        if (json_object_get(source.object, "rootdir"))
            json_array_append_new(recipes, sn_recipe_source_to_json(scratch, &source));
        sn_arena_free(scratch);
    }
    request->refusal = SN_NOT_REFUSED;
}

static bool list_recipes(sn_request *request, sn_error *err) {
    (void)err;
    json_t *recipes = sn_json_own(request->arena, json_array());
    add_loose_recipes(request, recipes);
    sn_recipe_sources shelved = sn_recipe_sources_find(request->arena, &request->server->project);
    for (int i = 0; i < shelved.count; i++)
        json_array_append_new(recipes, sn_recipe_source_to_json(request->arena, &shelved.items[i]));
    sn_answer(request, "recipes", json_incref(recipes));
    return true;
}

/* `value` is a text, a list of them, or NULL. */
static bool read_texts(sn_arena *arena, const char *key, const json_t *value, sn_text_list *out, sn_error *err) {
    size_t count = json_is_array(value) ? json_array_size(value) : value != NULL;
    for (size_t i = 0; i < count; i++) {
        const char *text = json_string_value(json_is_array(value) ? json_array_get(value, i) : value);
        if (!text) return sn_fail(err, SN_ERR_USAGE, "\"%s\" must be text, or a list of texts", key);
        SN_PUSH(arena, *out, text);
    }
    return true;
}

static bool add_flags(sn_request *request, const char *prefix, sn_text_list *words, sn_error *err) {
    json_t *values = json_object_get(request->body, "values"), *value;
    if (!json_is_object(values)) return sn_fail(err, SN_ERR_USAGE, "\"values\" must be an object");
    const char *key;
    json_object_foreach (values, key, value) {
        sn_text_list texts = {0};
        if (!read_texts(request->arena, key, value, &texts, err)) return false;
        for (int i = 0; i < texts.count; i++)
            SN_PUSH(request->arena, *words, sn_text_format(request->arena, "%s%s=%s", prefix, key, texts.items[i]));
    }
    return true;
}

static bool open_recipe(sn_request *request, sn_recipe_source *out, sn_error *err) {
    const char *name;
    return sn_request_text(request, "recipe", &name, err) && may_read(request, name, err) &&
           sn_recipe_source_open(request->arena, name, out, err) && (!out->path || may_read(request, out->path, err));
}

/* A script opens the files that its options name itself. */
static bool fence_options(sn_request *request, const sn_form *form, const json_t *values, sn_error *err) {
    for (int i = 0; i < form->fields.count; i++) {
        const char *given = json_string_value(json_object_get(values, form->options.items[i].name));
        const char *path = given ? given : form->options.items[i].initial;
        if (path && sn_field_is_path(&form->fields.items[i]) && !may_read(request, path, err)) return false;
    }
    return true;
}

static bool fence_recipe(sn_request *request, const sn_recipe *recipe, sn_error *err) {
    for (int i = 0; i < recipe->plan.files.count; i++)
        if (!may_read(request, recipe->plan.files.items[i].path, err)) return false;
    for (int i = 0; i < recipe->plan.steps.count; i++) {
        const sn_script *script = sn_script_of(recipe->plan.steps.items[i].op);
        if (script && !may_read(request, script->path, err)) return false;
    }
    return may_read(request, recipe->rootdir, err) && (!recipe->file_list || may_read(request, recipe->file_list, err));
}

static bool fence_clips(sn_request *request, const sn_recipe *recipe, const sn_clip_list *clips, sn_error *err) {
    bool is_inside = true;
    for (int i = 0; i < clips->count && is_inside; i++) {
        const sn_clip *clip = &clips->items[i];
        sn_arena *scratch = sn_arena_child(request->arena);
        is_inside = may_read(request, clip->input, err) &&
                    (recipe->writes_only_logs ? may_read(request, clip->output, err)
                                              : sn_fence_check_writing(request, scratch, clip->output, err));
        sn_arena_free(scratch);
    }
    return is_inside;
}

typedef struct work {
    sn_recipe_source source;
    sn_recipe recipe;
    sn_clip_list clips;
    sn_text_list words; /* for `sinew batch` */
} work;

static bool find_work(sn_request *request, work *out, sn_error *err) {
    sn_arena *arena = request->arena;
    sn_recipe_choices choices = {json_object_get(request->body, "values")};
    SN_PUSH(arena, out->words, "batch");
    SN_PUSH(arena, out->words, out->source.path ? as_operand(arena, out->source.path) : out->source.name);
    SN_PUSH(arena, out->words, "--json");
    if (sn_request_flag(request, "force")) SN_PUSH(arena, out->words, "--force");
    if (!add_flags(request, "--recipe-", &out->words, err) ||
        !read_texts(arena, "only", json_object_get(request->body, "only"), &choices.files, err))
        return false;
    SN_PUSH(arena, out->words, "--");
    for (int i = 0; i < choices.files.count; i++)
        SN_PUSH(arena, out->words, choices.files.items[i]);
    return fence_options(request, &out->source.form, choices.values, err) &&
           sn_recipe_load(arena, out->words.items[1], &choices, &out->recipe, err) &&
           fence_recipe(request, &out->recipe, err) && sn_clips_find(arena, &out->recipe, &out->clips, err) &&
           fence_clips(request, &out->recipe, &out->clips, err) &&
           sn_clips_pick(arena, &out->recipe, (sn_text_list){0}, &out->clips, err);
}

static bool describe_recipe(sn_request *request, sn_error *err) {
    sn_recipe_source source;
    if (!open_recipe(request, &source, err)) return false;
    sn_answer_all(request, sn_recipe_source_to_json(request->arena, &source));
    return true;
}

static bool describe_work(sn_request *request, sn_error *err) {
    work found = {0};
    if (!open_recipe(request, &found.source, err) || !find_work(request, &found, err)) return false;
    json_t *steps = json_array(), *files = json_array();
    for (int i = 0; i < found.recipe.plan.steps.count; i++)
        json_array_append_new(steps, sn_json_text(found.recipe.plan.steps.items[i].op->name));
    for (int i = 0; i < found.clips.count; i++)
        json_array_append_new(files, json_pack("{so so}", "input", sn_json_text(found.clips.items[i].input), "output",
                                               sn_json_text(found.clips.items[i].output)));
    sn_answer(request, "steps", steps);
    sn_answer(request, "files", files);
    return true;
}

static bool start_run(sn_request *request, const char *subject, sn_text_list words, sn_error *err) {
    const char *title = sn_text_format(request->arena, "%s %s", words.items[0], subject);
    int id = sn_runs_start(request->server->runs, title, words, err);
    if (id) sn_answer_all(request, json_pack("{si so}", "id", id, "title", sn_json_text(title)));
    return id != 0;
}

/* One of the files that go beside an output may be a link already. */
static bool fence_side_files(sn_request *request, const work *found, sn_error *err) {
    sn_text_list suffixes = {0};
    SN_PUSH(request->arena, suffixes, SN_EVENTS_SUFFIX);
    SN_PUSH(request->arena, suffixes, SN_DEBUG_COPY_SUFFIX);
    for (int i = 0; i < found->recipe.plan.steps.count; i++) {
        const char *suffix = found->recipe.plan.steps.items[i].op->product_suffix;
        if (suffix) SN_PUSH(request->arena, suffixes, suffix);
    }
    bool is_inside = true;
    for (int clip = 0; clip < found->clips.count && is_inside && !found->recipe.writes_only_logs; clip++) {
        sn_arena *scratch = sn_arena_child(request->arena);
        for (int i = 0; i < suffixes.count && is_inside; i++) {
            const char *path = sn_path_with_suffix(scratch, found->clips.items[clip].output, suffixes.items[i]);
            is_inside = sn_fence_check_writing(request, scratch, path, err);
        }
        sn_arena_free(scratch);
    }
    return is_inside;
}

static bool start_batch(sn_request *request, sn_error *err) {
    work found = {0};
    return open_recipe(request, &found.source, err) && find_work(request, &found, err) &&
           fence_side_files(request, &found, err) && start_run(request, found.source.name, found.words, err);
}

static bool fence_library(sn_request *request, const char *folder, sn_error *err) {
    sn_text_list names = {0};
    if (!sn_folder_list(request->arena, folder, true, &names, err)) return false;
    for (int i = 0; i < names.count; i++)
        if (!may_read(request, sn_path_join(request->arena, folder, names.items[i]), err)) return false;
    return true;
}

static bool start_audit(sn_request *request, sn_error *err) {
    sn_arena *arena = request->arena;
    const json_t *values = json_object_get(request->body, "values");
    const char *folder;
    if (!sn_request_text(request, "folder", &folder, err) || !may_read(request, folder, err)) return false;
    sn_text_list words = {0}, files = {0};
    SN_PUSH(arena, words, "audit");
    SN_PUSH(arena, words, as_operand(arena, folder));
    SN_PUSH(arena, words, "--json");
    if (!add_flags(request, "--", &words, err) ||
        !sn_json_check_keys(arena, values, audit_flags, SN_COUNT(audit_flags), err))
        return false;
    for (int i = 0; i < AUDIT_FILE_FLAGS; i++)
        if (!read_texts(arena, audit_flags[i], json_object_get(values, audit_flags[i]), &files, err)) return false;
    for (int i = 0; i < files.count; i++)
        if (!may_read(request, files.items[i], err)) return false;
    return fence_library(request, folder, err) && start_run(request, sn_path_normalize(arena, folder), words, err);
}

const sn_route sn_batch_routes[] = {
    {"recipes", list_recipes},
    {"recipe", describe_recipe, {"recipe"}},
    {"recipe_files", describe_work, {"recipe", "values", "only"}},
    {"batch", start_batch, {"recipe", "values", "only", "force"}},
    {"audit", start_audit, {"folder", "values"}},
    {NULL},
};
