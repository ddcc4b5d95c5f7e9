#include "batch/project/script.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "batch/project/script_op.h"
#include "engine/catalog.h"
#include "engine/operations.h"

#include <string.h>

enum { HEADER_VERSION = 1 };

static const char *const formats[] = {"fbx", "glb", "bvh", NULL};
static const char *const header_keys[] = {"version", "name", "help", "pythonversion", "format", "saves", "options"};
static const char *const keys_of_every_step[] = {"op", "if", "unless", "output", "json", "quiet", "help", "watch"};

typedef struct script_settings {
    const char *name, *help, *pythonversion;
    int format;
    bool saves;
} script_settings;

static const sn_option settings_options[] = {
    {.name = "name", .type = SN_OPTION_TEXT, .offset = offsetof(script_settings, name)},
    {.name = "help", .type = SN_OPTION_TEXT, .offset = offsetof(script_settings, help)},
    {.name = "pythonversion",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(script_settings, pythonversion),
     .initial = "python"},
    {.name = "format",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(script_settings, format),
     .choices = formats,
     .initial = "fbx"},
    {.name = "saves", .type = SN_OPTION_FLAG, .offset = offsetof(script_settings, saves), .initial = "true"},
};

static bool read_settings(sn_arena *arena, const json_t *object, sn_script *script, script_settings *given,
                          sn_error *err) {
    if (!sn_options_bind(arena, (sn_option_group){settings_options, SN_COUNT(settings_options)},
                         &(sn_arguments){object}, given, err))
        return false;
    script->kind = given->saves ? SN_SCRIPT_EDITS : SN_SCRIPT_REPORTS;
    script->pythonversion = given->pythonversion;
    script->format = formats[given->format];
    return true;
}

bool sn_script_read_settings(sn_arena *arena, const json_t *object, sn_script *script, sn_error *err) {
    script_settings given;
    return read_settings(arena, object, script, &given, err);
}

/* The length of a line's indent and comment sign, or 0 if it is no comment. */
static size_t comment_length(const char *line) {
    size_t indent = strspn(line, " \t");
    return line[indent] == '#' ? indent + 1 : sn_text_starts_with(line + indent, "//") ? indent + 2 : 0;
}

static bool is_fence(const char *line, const char *word) {
    const char *at = line + comment_length(line);
    at += strspn(at, " \t");
    if (!comment_length(line) || !sn_text_starts_with(at, "///")) return false;
    at += strlen("///");
    at += strspn(at, " \t");
    if (!sn_text_starts_with(at, word)) return false;
    at += strlen(word);
    return strspn(at, " \t") == strcspn(at, "\r\n");
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\r\n");
    return line + (sn_text_starts_with(line, "\r\n") ? 2 : *line != 0);
}

/* The header with all else blanked out, so that an error's line and column are the file's. NULL if there is none. */
static const char *header_text(sn_arena *arena, const char *line, bool *is_closed) {
    sn_buffer text = {.arena = arena};
    for (; *line && !is_fence(line, "sinew"); line = next_line(line))
        sn_buffer_add_text(&text, "\n");
    if (!*line) return NULL;
    for (line = next_line(line); *line && !is_fence(line, ""); line = next_line(line)) {
        size_t sign = comment_length(line), length = strcspn(line, "\r\n");
        if (sign == 0 && strspn(line, " \t") < length) break;
        sn_buffer_add_text(&text, "\n");
        sn_buffer_repeat(&text, ' ', sign);
        sn_buffer_add(&text, line + sign, length - sign);
    }
    *is_closed = is_fence(line, "");
    return sn_buffer_text(&text);
}

static bool check_name(const char *name, sn_error *err) {
    if (!*name || *name == '-' || strpbrk(name, " \t\r\n"))
        return sn_fail(err, SN_ERR_INPUT, "\"%s\" cannot name a command; give a \"name\" of one word", name);
    for (int i = 0; i < sn_catalog_count; i++) {
        const char *taken = sn_catalog[i]->name;
        if (strcspn(taken, " ") == strlen(name) && sn_text_starts_with(taken, name))
            return sn_fail(err, SN_ERR_INPUT, "sinew has a command \"%s\" of its own; give another \"name\"", name);
    }
    return true;
}

static bool check_flags_are_free(sn_arena *arena, const sn_form *form, sn_error *err) {
    sn_option_groups shared = {0};
    SN_PUSH(arena, shared, sn_read_group);
    SN_PUSH(arena, shared, sn_write_group);
    SN_PUSH(arena, shared, sn_vcs_options);
    for (int i = 0; i < form->options.count; i++) {
        const char *flag = form->options.items[i].name;
        bool is_taken = sn_options_find(&shared, flag) != NULL;
        for (int k = 0; k < SN_COUNT(keys_of_every_step); k++)
            is_taken |= sn_text_equal(flag, keys_of_every_step[k]);
        if (is_taken) return sn_fail(err, SN_ERR_INPUT, "every command has an option \"%s\"; rename yours", flag);
    }
    return true;
}

static bool read_header(sn_arena *arena, const char *text, sn_script *script, sn_error *err) {
    const json_t *object = sn_json_parse(arena, sn_bytes_of_text(text), err);
    script_settings given;
    const char *name = json_string_value(json_object_get(object, "name"));
    if (name) script->op.name = name;
    if (!object || !sn_json_check_version(object, HEADER_VERSION, err) ||
        !sn_json_check_keys(arena, object, header_keys, SN_COUNT(header_keys), err) ||
        !read_settings(arena, object, script, &given, err) || !check_name(script->op.name, err) ||
        !sn_form_read(arena, json_object_get(object, "options"), sn_path_folder(arena, script->path), &script->form,
                      err) ||
        !check_flags_are_free(arena, &script->form, err))
        return false;
    for (int i = 0; i < script->form.fields.count; i++) {
        sn_field *field = &script->form.fields.items[i];
        if (!field->cmd_arg) field->cmd_arg = sn_text_format(arena, "--%s", field->name);
    }
    sn_script_make_op(arena, script, script->op.name, given.help ? given.help : "");
    return true;
}

/* NULL for a file without a header. */
static sn_script *read_script(sn_arena *arena, const sn_shelf_file *file) {
    sn_file_info info;
    if (!sn_file_stat(file->path, &info) || info.size > SN_MAX_SCRIPT_TEXT) return NULL;
    sn_arena *scratch = sn_arena_child(arena);
    sn_bytes bytes;
    sn_error err;
    bool is_closed = false;
    const char *header = sn_file_read(scratch, file->path, &bytes, &err)
                             ? header_text(scratch, (const char *)sn_text_decode(scratch, bytes).data, &is_closed)
                             : NULL;
    sn_script *script = header ? SN_NEW(arena, sn_script) : NULL;
    if (script) {
        *script = (sn_script){.op.name = sn_path_stem(arena, file->path), .origin = file->origin, .path = file->path};
        bool is_read = (is_closed || sn_fail(&err, SN_ERR_INPUT, "its header must end with the line # ///")) &&
                       read_header(arena, sn_text_valid(scratch, header), script, &err);
        if (!is_read) script->error = sn_text_format(arena, "%s: %s", file->path, err.message);
    }
    sn_arena_free(scratch);
    return script;
}

sn_script_list sn_scripts_find(sn_arena *arena, const sn_project *project) {
    sn_shelf shelf = sn_shelf_of_scripts(arena, project);
    sn_script_list scripts = {0};
    for (int i = 0; i < shelf.count; i++) {
        /* A page about scripts may quote a header. */
        sn_script *script =
            sn_text_ends_with_folded(shelf.items[i].path, ".md") ? NULL : read_script(arena, &shelf.items[i]);
        if (!script) continue;
        const sn_script *earlier = sn_script_named(&scripts, script->op.name);
        if (earlier)
            script->error = sn_text_format(arena, "%s: %s has its name; give another", script->path, earlier->path);
        SN_PUSH(arena, scripts, script);
    }
    return scripts;
}

const sn_script *sn_script_named(const sn_script_list *scripts, const char *name) {
    for (int i = 0; i < scripts->count; i++)
        if (sn_text_equal(scripts->items[i]->op.name, name)) return scripts->items[i];
    return NULL;
}

json_t *sn_script_to_json(sn_arena *arena, const sn_script *script) {
    json_t *entry =
        json_pack("{so ss so so}", "name", sn_json_text(script->op.name), "origin", sn_origin_names[script->origin],
                  "path", sn_json_text(script->path), "error", sn_json_text(script->error));
    if (script->error) return entry;
    json_object_update_new(entry, json_pack("{so so ss ss sb so}", "summary", sn_json_text(script->op.summary), "help",
                                            sn_json_text(script->op.help), "pythonversion", script->pythonversion,
                                            "format", script->format, "saves", script->kind == SN_SCRIPT_EDITS,
                                            "options", sn_form_to_json(arena, &script->form)));
    return entry;
}
