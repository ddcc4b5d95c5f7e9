#include "batch/project/project.h"

#include "base/environment.h"
#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/pattern.h"
#include "batch/project/route.h"
#include "formats/profile.h"
#include "op/options.h"

#include <stdlib.h>
#include <string.h>

enum { VERSION_PARTS = 3 };

const char *const sn_naming_keys[] = {"clip", "take", "delivery"};
const char *const sn_usual_naming[] = {"{stem}", "{stem}_{take}", "{rig}_{stem}_{year}"};

static const char *const project_keys[] = {"version", "sinew", "rigs",     "recipes",         "scripts",    "naming",
                                           "engine",  "sync",  "programs", "version-control", "changelist", "slurm"};
static const char *const personal_keys[] = {"version", "programs"};

typedef struct plain_settings {
    sn_text_list recipes, scripts;
    int engine;
    bool sync;
} plain_settings;

static const sn_option plain_options[] = {
    {.name = "recipes", .type = SN_OPTION_FILES, .offset = offsetof(plain_settings, recipes)},
    {.name = "scripts", .type = SN_OPTION_FILES, .offset = offsetof(plain_settings, scripts)},
    {.name = "engine",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(plain_settings, engine),
     .choices = sn_target_names},
    {.name = "sync", .type = SN_OPTION_FLAG, .offset = offsetof(plain_settings, sync)},
};

static bool parse_version(const char *text, int64_t parts[VERSION_PARTS]) {
    for (int i = 0; i < VERSION_PARTS && sn_ascii_is_digit(*text); i++) {
        text = sn_parse_int64(text, strchr(text, 0), &parts[i]);
        if (!text || *text != '.') return text && !*text;
        text++;
    }
    return false;
}

static bool check_sinew_version(const json_t *object, sn_error *err) {
    const json_t *given = json_object_get(object, "sinew");
    int64_t needed[VERSION_PARTS] = {0}, own[VERSION_PARTS] = {0};
    if (!given) return true;
    if (!json_is_string(given) || !parse_version(json_string_value(given), needed))
        return sn_fail(err, SN_ERR_INPUT, "\"sinew\" must be a version as text, such as \"" SN_VERSION "\"");
    parse_version(SN_VERSION, own);
    int part = 0;
    while (part < VERSION_PARTS - 1 && own[part] == needed[part])
        part++;
    return own[part] >= needed[part] ||
           sn_fail(err, SN_ERR_INPUT, "the project needs sinew %s or newer, and this is " SN_VERSION "; update sinew",
                   json_string_value(given));
}

/* NULL if it is absent or null. */
static bool read_section(const json_t *object, const char *key, const char *example, json_t **out, sn_error *err) {
    *out = json_object_get(object, key);
    if (json_is_null(*out)) *out = NULL;
    return !*out || json_is_object(*out) ||
           sn_fail(err, SN_ERR_INPUT, "\"%s\" must be an object, such as %s", key, example);
}

static bool read_rigs(sn_arena *arena, const json_t *object, sn_project *project, sn_error *err) {
    static const char EXAMPLE[] = "{\"game\": {\"hero\": \"rigs/hero.fbx\"}}";
    json_t *groups, *members, *file;
    const char *group, *name;
    if (!read_section(object, "rigs", EXAMPLE, &groups, err)) return false;
    json_object_foreach (groups, group, members) {
        if (!json_is_object(members))
            return sn_fail(err, SN_ERR_INPUT, "\"rigs\": \"%s\" must be a group of rigs, as in %s", group, EXAMPLE);
        json_object_foreach (members, name, file) {
            if (json_string_length(file) == 0)
                return sn_fail(err, SN_ERR_INPUT, "\"rigs\": %s/%s needs the path of its file as text", group, name);
            const char *path = sn_path_join(arena, project->folder, sn_path_normalize(arena, json_string_value(file)));
            SN_PUSH(arena, project->rigs, (sn_project_rig){group, name, path});
        }
    }
    return true;
}

static bool read_naming(sn_arena *arena, const json_t *object, sn_project *project, sn_error *err) {
    json_t *naming;
    if (!read_section(object, "naming", "{\"clip\": \"A_{stem}\"}", &naming, err)) return false;
    if (naming && !sn_json_check_keys(arena, naming, sn_naming_keys, SN_NAMING_COUNT, err))
        return sn_fail_in(err, "\"naming\"");
    for (int i = 0; i < SN_NAMING_COUNT; i++) {
        const json_t *given = json_object_get(naming, sn_naming_keys[i]);
        if (!given) continue;
        if (json_string_length(given) == 0)
            return sn_fail(err, SN_ERR_INPUT, "\"naming\": \"%s\" must be text, such as \"%s\"", sn_naming_keys[i],
                           project->naming[i]);
        project->naming[i] = json_string_value(given);
        if (!sn_pattern_check(arena, project->naming[i], err))
            return sn_fail_in(err, "\"naming\": \"%s\"", sn_naming_keys[i]);
    }
    return true;
}

/* A bare name is left for PATH. */
static bool read_program(sn_arena *arena, const json_t *given, const char *folder, json_t *words) {
    size_t count = json_is_array(given) ? json_array_size(given) : 1;
    for (size_t i = 0; i < count; i++) {
        const char *word = json_string_value(json_is_array(given) ? json_array_get(given, i) : given);
        if (!word || (i == 0 && !*word)) return false;
        if (i == 0 && strpbrk(word, "/\\") && !sn_path_is_absolute(word))
            word = sn_path_join(arena, *folder ? folder : ".", sn_path_normalize(arena, word));
        json_array_append_new(words, json_string_nocheck(word));
    }
    return count > 0;
}

static bool read_programs(sn_arena *arena, const json_t *object, const char *folder, json_t *programs, sn_error *err) {
    json_t *section, *given;
    const char *name;
    if (!read_section(object, "programs", "{\"MAYAPY2017\": \"mayapy\"}", &section, err)) return false;
    json_object_foreach (section, name, given) {
        json_t *words = sn_json_own(arena, json_array());
        if (!read_program(arena, given, folder, words))
            return sn_fail(err, SN_ERR_INPUT, "\"programs\": \"%s\" must be a program's path, or a list of words",
                           name);
        json_object_set(programs, sn_text_lower(arena, name), words);
    }
    return true;
}

static bool read_project(sn_arena *arena, sn_bytes text, sn_project *project, json_t *programs, sn_error *err) {
    const json_t *object = sn_json_parse(arena, text, err);
    plain_settings plain;
    json_t *slurm;
    /* The versions come first, since a newer sinew's keys are unknown here. */
    if (!object || !check_sinew_version(object, err) || !sn_json_check_version(object, SN_PROJECT_VERSION, err) ||
        !sn_json_check_keys(arena, object, project_keys, SN_COUNT(project_keys), err) ||
        !sn_options_bind(arena, (sn_option_group){plain_options, SN_COUNT(plain_options)},
                         &(sn_arguments){object, project->folder}, &plain, err) ||
        !sn_vcs_settings_read(arena, &(sn_arguments){object}, &project->vcs, err) ||
        !read_section(object, "slurm", "{\"shards\": 32}", &slurm, err))
        return false;
    project->recipe_folders = plain.recipes;
    project->script_folders = plain.scripts;
    project->engine = plain.engine == SN_NONE ? NULL : sn_target_names[plain.engine];
    project->syncs = plain.sync;
    project->slurm = slurm;
    return read_rigs(arena, object, project, err) && read_naming(arena, object, project, err) &&
           read_programs(arena, object, project->folder, programs, err);
}

static bool is_file(const char *path) {
    sn_file_info info;
    return sn_file_stat(path, &info) && !info.is_folder;
}

static bool blame_file(const char *path, sn_error *err) {
    err->status = SN_ERR_INPUT;
    return sn_fail_in(err, "%s", path);
}

static const char *personal_folder(sn_arena *arena) {
    static const char *const places[][2] = {
        {"SINEW_HOME", ""}, {"APPDATA", "/sinew"}, {"XDG_CONFIG_HOME", "/sinew"}, {"HOME", "/.config/sinew"}};
    for (int i = 0; i < SN_COUNT(places); i++) {
        const char *start = sn_environment(arena, places[i][0]);
        if (start && *start) return sn_text_format(arena, "%s%s", start, places[i][1]);
    }
    return NULL;
}

static bool read_personal_settings(sn_arena *arena, const char *folder, json_t *programs, sn_error *err) {
    const char *path = sn_path_join(arena, folder, "settings.json");
    sn_bytes text;
    if (!is_file(path)) return true;
    if (!sn_file_read(arena, path, &text, err)) return false;
    const json_t *object = sn_json_parse(arena, text, err);
    return (object && sn_json_check_version(object, SN_PROJECT_VERSION, err) &&
            sn_json_check_keys(arena, object, personal_keys, SN_COUNT(personal_keys), err) &&
            read_programs(arena, object, folder, programs, err)) ||
           blame_file(path, err);
}

static const char *folder_with_project(sn_arena *arena, const char *start) {
    for (const char *folder = sn_file_resolve(arena, start); folder && *folder;) {
        if (is_file(sn_path_join(arena, folder, SN_PROJECT_FILE))) return sn_route(arena, "", folder);
        const char *above = sn_path_folder(arena, folder);
        folder = strlen(above) < strlen(folder) ? above : NULL;
    }
    return NULL;
}

bool sn_project_find(sn_arena *arena, const char *folder, sn_project *out, sn_error *err) {
    json_t *programs = sn_json_own(
        arena, json_pack("{s[s] s[s] s[s]}", "python", "python3", "python3", "python3", "blender", "blender"));
    const char *found = folder_with_project(arena, folder);
    if (!found && *folder) found = folder_with_project(arena, "");
    *out = (sn_project){.path = found ? sn_path_join(arena, found, SN_PROJECT_FILE) : NULL,
                        .folder = found ? found : "",
                        .personal_folder = personal_folder(arena),
                        .programs = programs};
    memcpy(out->naming, sn_usual_naming, sizeof out->naming);
    sn_bytes text;
    if (found && !sn_file_read(arena, out->path, &text, err)) return false;
    if (found && !read_project(arena, text, out, programs, err)) return blame_file(out->path, err);
    return !out->personal_folder || read_personal_settings(arena, out->personal_folder, programs, err);
}

bool sn_project_vcs_of(sn_arena *arena, const char *output, sn_vcs_settings *settings, sn_error *err) {
    const char *real = sn_file_destination(arena, output), *folder = real;
    sn_file_info info;
    while (folder && *folder && !(sn_file_stat(folder, &info) && info.is_folder))
        folder = sn_path_folder(arena, folder);
    sn_project project;
    if (!folder) return true;
    if (!sn_project_find(arena, folder, &project, err)) return false;
    const char *top = sn_file_resolve(arena, project.folder);
    if (top && (sn_path_under(top, real) || sn_file_same(top, real)))
        *settings = sn_vcs_settings_or(*settings, project.vcs);
    return true;
}

static const char *full_name(sn_arena *arena, const sn_project_rig *rig) {
    return sn_text_format(arena, "%s/%s", rig->group, rig->name);
}

bool sn_project_rig_path(sn_arena *arena, const sn_project *project, const char *name, const char **path,
                         sn_error *err) {
    sn_text_list found = {0};
    *path = NULL;
    for (int i = 0; i < project->rigs.count; i++) {
        const sn_project_rig *rig = &project->rigs.items[i];
        if (!sn_text_equal_folded(name, rig->name) && !sn_text_equal_folded(name, full_name(arena, rig))) continue;
        SN_PUSH(arena, found, full_name(arena, rig));
        *path = rig->path;
    }
    return found.count < 2 || sn_fail(err, SN_ERR_INPUT, "%s has several rigs called \"%s\"; name one of %s",
                                      project->path, name, sn_text_join(arena, found.items, found.count, found.count));
}

bool sn_option_is_character(const sn_option *option) {
    return option->type == SN_OPTION_FILE && sn_text_equal(option->unit, "CHARACTER");
}

bool sn_project_character(sn_arena *arena, const sn_project *project, const char *folder, const char **path,
                          sn_error *err) {
    const char *name = *path, *file;
    if (project->rigs.count == 0 || is_file(sn_path_join(arena, folder, name))) return true;
    if (!sn_project_rig_path(arena, project, name, &file, err)) return false;
    if (file) *path = sn_route(arena, folder, file);
    if (file || *sn_path_extension(name)) return true;
    sn_text_list names = {0};
    for (int i = 0; i < project->rigs.count; i++) {
        const sn_project_rig *rig = &project->rigs.items[i];
        SN_PUSH(arena, names, strchr(name, '/') ? full_name(arena, rig) : rig->name);
    }
    return sn_fail(err, SN_ERR_INPUT, "\"%s\" is no file, and no rig of %s%s", name, project->path,
                   sn_text_suggestion(arena, name, names.items, names.count));
}

static json_t *texts_to_json(sn_text_list texts) {
    json_t *list = json_array();
    for (int i = 0; i < texts.count; i++)
        json_array_append_new(list, sn_json_text(texts.items[i]));
    return list;
}

json_t *sn_project_to_json(sn_arena *arena, const sn_project *project) {
    json_t *rigs = json_array(), *naming = json_object();
    for (int i = 0; i < project->rigs.count; i++) {
        const sn_project_rig *rig = &project->rigs.items[i];
        json_array_append_new(rigs, json_pack("{ss ss so sb}", "group", rig->group, "name", rig->name, "path",
                                              sn_json_text(rig->path), "found", is_file(rig->path)));
    }
    for (int i = 0; i < SN_NAMING_COUNT; i++)
        json_object_set_new(naming, sn_naming_keys[i], sn_json_text(project->naming[i]));
    return sn_json_own(arena, json_pack("{so so sb so so so so so}", "path", sn_json_text(project->path), "engine",
                                        sn_json_text(project->engine), "sync", project->syncs, "naming", naming,
                                        "recipe_folders", texts_to_json(project->recipe_folders), "script_folders",
                                        texts_to_json(project->script_folders), "personal_folder",
                                        sn_json_text(project->personal_folder), "rigs", rigs));
}

bool sn_project_name_characters(sn_arena *arena, const sn_project *project, const char *folder, const sn_op *op,
                                json_t *step, sn_error *err) {
    for (int i = 0; i < op->option_count; i++) {
        const char *path = json_string_value(json_object_get(step, op->options[i].name));
        if (!path || !sn_option_is_character(&op->options[i])) continue;
        if (!sn_project_character(arena, project, folder, &path, err)) return false;
        json_object_set_new(step, op->options[i].name, json_string_nocheck(path));
    }
    return true;
}
