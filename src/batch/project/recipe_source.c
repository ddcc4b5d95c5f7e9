#include "batch/project/recipe_source.h"

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/project/route.h"
#include "batch/project/stock_recipes.h"

#include <string.h>

enum { RECIPE_VERSION = 1 };

static const char EXTENSION[] = ".json", SPACE[] = " \t\r\n";

static const char *const recipe_keys[] = {"version", "help",        "rootdir",       "extensions",      "files",
                                          "skip",    "file-list",   "only",          "options",         "steps",
                                          "output",  "batchscript", "pythonversion", "version-control", "changelist"};

static char *end_of_string(char *quote) {
    char *at = quote + 1;
    while (*at && *at != '"')
        at += *at == '\\' && at[1] ? 2 : 1;
    return *at ? at : at - 1;
}

/* Older batch tools' recipes have braces around their list of options, which is no JSON. */
static bool mend_options_list(char *text) {
    char *open = strstr(text, "\"options\"");
    if (!open) return false;
    open += strlen("\"options\"");
    open += strspn(open, " \t\r\n:");
    if (*open != '{' || open[1 + strspn(open + 1, SPACE)] != '{') return false;
    *open = '[';
    int depth = 0;
    for (char *at = open; *at; at++) {
        if (*at == '"') at = end_of_string(at);
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        if (depth > 0) continue;
        *at = ']';
        break;
    }
    return true;
}

static const json_t *parse(sn_arena *arena, sn_bytes bytes, sn_error *err) {
    const json_t *object = sn_json_parse(arena, bytes, err);
    if (object) return object;
    sn_bytes decoded = sn_text_decode(arena, bytes);
    char *text = sn_text_copy(arena, (const char *)decoded.data, decoded.size);
    return mend_options_list(text) ? sn_json_parse(arena, (sn_bytes){(const uint8_t *)text, decoded.size}, err) : NULL;
}

static bool has_folder(sn_arena *arena, const char *parent, const char *name) {
    sn_file_info info;
    return sn_file_stat(sn_path_join(arena, *parent ? parent : ".", sn_path_normalize(arena, name)), &info) &&
           info.is_folder;
}

/* A team's recipe may name its rootdir from the top of the project, and then it means all its paths so. */
static const char *base_folder(sn_arena *arena, const sn_recipe_source *source) {
    const char *top = source->project.folder;
    if (source->origin == SN_ORIGIN_STOCK || source->origin == SN_ORIGIN_PERSONAL) return top;
    const char *own = sn_path_folder(arena, source->path);
    const char *rootdir = json_string_value(json_object_get(source->object, "rootdir"));
    bool is_from_top =
        rootdir && source->project.path && !has_folder(arena, own, rootdir) && has_folder(arena, top, rootdir);
    return is_from_top ? top : own;
}

sn_blanks sn_recipe_source_blanks(sn_arena *arena, const sn_recipe_source *source) {
    static const char *const output_fields[] = {"stem", "folder", "file", "take", "rig", "year"};
    const sn_project *project = &source->project;
    const char *top = sn_route(arena, source->folder, project->folder);
    sn_blanks blanks = {arena};
    for (int i = 0; i < SN_COUNT(output_fields); i++)
        sn_blanks_add(&blanks, output_fields[i], sn_text_format(arena, "{%s}", output_fields[i]));
    sn_blanks_add(&blanks, "project", *top ? top : ".");
    sn_blanks_add(&blanks, "project.engine", project->engine);
    for (int i = 0; i < SN_NAMING_COUNT; i++)
        sn_blanks_add(&blanks, sn_text_format(arena, "project.naming.%s", sn_naming_keys[i]), project->naming[i]);
    return blanks;
}

static bool read_form(sn_arena *arena, sn_recipe_source *source, sn_error *err) {
    const json_t *stated = json_object_get(source->object, "options");
    json_t *declared = sn_json_own(arena, json_deep_copy(stated));
    sn_blanks blanks = sn_recipe_source_blanks(arena, source);
    for (size_t i = 0; i < json_array_size(declared); i++) {
        json_t *entry = json_array_get(declared, i), *initial = json_object_get(entry, "default");
        if (!json_is_string(initial) || !strstr(json_string_value(initial), "{project")) continue;
        json_t *filled = sn_blanks_fill(&blanks, initial, err);
        if (!filled) return sn_fail_in(err, "option %zu", i + 1);
        json_object_set(entry, "default", filled);
    }
    return sn_form_read(arena, declared, source->folder, &source->form, err);
}

static bool read_object(sn_arena *arena, sn_recipe_source *source, sn_error *err) {
    source->object = parse(arena, source->text, err);
    if (!source->object || !sn_json_check_version(source->object, RECIPE_VERSION, err) ||
        !sn_json_check_keys(arena, source->object, recipe_keys, SN_COUNT(recipe_keys), err))
        return false;
    const json_t *help = json_object_get(source->object, "help");
    if (help && !json_is_string(help)) return sn_fail(err, SN_ERR_INPUT, "\"help\" must be text");
    source->help = help ? json_string_value(help) : "";
    source->folder = base_folder(arena, source);
    return read_form(arena, source, err);
}

static bool read_source(sn_arena *arena, sn_recipe_source *source, sn_error *err) {
    if (source->path && !sn_file_read(arena, source->path, &source->text, err)) return false;
    if (read_object(arena, source, err)) return true;
    err->status = SN_ERR_INPUT; /* a wrong option here is a fault in a file, not in the call */
    return sn_fail_in(err, "%s", source->path ? source->path : source->name);
}

static sn_recipe_sources unread_sources(sn_arena *arena, const sn_project *project) {
    sn_shelf shelf = sn_shelf_of_recipes(arena, project);
    sn_recipe_sources sources = {0};
    for (int i = 0; i < shelf.count; i++) {
        const sn_shelf_file *file = &shelf.items[i];
        if (!sn_text_ends_with_folded(file->name, EXTENSION)) continue;
        const char *name = sn_path_with_suffix(arena, file->name, "");
        SN_PUSH(arena, sources, (sn_recipe_source){name, file->origin, file->path, .project = *project});
    }
    for (int i = 0; i < sn_stock_recipe_count; i++)
        SN_PUSH(arena, sources,
                (sn_recipe_source){sn_stock_recipes[i].name, SN_ORIGIN_STOCK, .text = sn_stock_recipes[i].text,
                                   .project = *project});
    return sources;
}

/* A personal recipe means the same whether it is given by name or by path. */
static bool open_file(sn_arena *arena, const char *path, sn_recipe_source *out, sn_error *err) {
    *out = (sn_recipe_source){path, SN_ORIGIN_FILE, path};
    if (!sn_project_find(arena, sn_path_folder(arena, path), &out->project, err)) return false;
    const char *home = out->project.personal_folder, *real = sn_file_resolve(arena, path);
    const char *personal = home ? sn_file_resolve(arena, sn_path_join(arena, home, "recipes")) : NULL;
    if (personal && real && sn_path_under(personal, real)) out->origin = SN_ORIGIN_PERSONAL;
    return read_source(arena, out, err);
}

bool sn_recipe_source_open(sn_arena *arena, const char *name, sn_recipe_source *out, sn_error *err) {
    return sn_recipe_source_open_from(arena, "", name, out, err);
}

bool sn_recipe_source_open_from(sn_arena *arena, const char *folder, const char *name, sn_recipe_source *out,
                                sn_error *err) {
    sn_file_info info;
    if (sn_text_ends_with_folded(name, EXTENSION) || (sn_file_stat(name, &info) && !info.is_folder))
        return open_file(arena, name, out, err);
    sn_project project;
    if (!sn_project_find(arena, folder, &project, err)) return false;
    sn_recipe_sources sources = unread_sources(arena, &project);
    sn_text_list names = {0};
    for (int i = 0; i < sources.count; i++) {
        *out = sources.items[i];
        if (sn_text_equal_folded(out->name, name)) return read_source(arena, out, err);
        SN_PUSH(arena, names, out->name);
    }
    const char *suggestion = sn_text_suggestion(arena, name, names.items, names.count);
    return sn_fail(err, SN_ERR_FILE, "%s: there is no such file or recipe%s", name,
                   *suggestion ? suggestion : "; `sinew recipes` lists them");
}

/* A rig's settings, say, may lie beside the recipes that use them. */
static bool is_other_json(const json_t *object) {
    return object && !json_object_get(object, "rootdir") && !json_object_get(object, "steps") &&
           !json_object_get(object, "batchscript");
}

sn_recipe_sources sn_recipe_sources_find(sn_arena *arena, const sn_project *project) {
    sn_recipe_sources all = unread_sources(arena, project), recipes = {0};
    sn_map by_name = {0};
    for (int i = 0; i < all.count; i++) {
        sn_recipe_source *source = &all.items[i];
        sn_error err;
        if (!read_source(arena, source, &err)) source->error = sn_text_format(arena, "%s", err.message);
        if (is_other_json(source->object)) continue;
        const char *key = sn_text_lower(arena, source->name);
        int earlier = sn_map_get_text(&by_name, key);
        if (earlier != SN_NONE && !source->path) continue; /* the team's own form of a stock recipe */
        if (earlier != SN_NONE)
            source->error =
                sn_text_format(arena, "%s: %s has its name; rename it", source->path, all.items[earlier].path);
        else
            sn_map_put_text(arena, &by_name, key, i);
        SN_PUSH(arena, recipes, *source);
    }
    return recipes;
}

json_t *sn_recipe_source_to_json(sn_arena *arena, const sn_recipe_source *source) {
    json_t *entry =
        json_pack("{so ss so so}", "name", sn_json_text(source->name), "origin", sn_origin_names[source->origin],
                  "path", sn_json_text(source->path), "error", sn_json_text(source->error));
    if (source->error) return entry;
    const char *summary = sn_summary_of(arena, source->help), *rest = source->help + strlen(summary);
    json_object_update_new(entry, json_pack("{ss ss so}", "summary", summary, "help", rest + strspn(rest, "\n"),
                                            "options", sn_form_to_json(arena, &source->form)));
    return entry;
}
