#include "setpiece/wizard/import_op.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/document.h"
#include "setpiece/asset/inspection.h"
#include "setpiece/level/ops.h"
#include "setpiece/wizard/json_edit.h"
#include "setpiece/wizard/wizard.h"

/* With the blank line, git takes a clash among the set pieces and one among the triggers for two, not one. */
#define NEW_LEVEL "{\n  \"version\": 1,\n  \"setpieces\": {},\n\n  \"triggers\": {}\n}\n"

static const sn_option option_list[] = {
    {.name = "level",
     .type = SN_OPTION_FILE,
     .offset = offsetof(sn_import_options, level),
     .required = true,
     .unit = SN_LEVEL_WORD,
     .help = "The level to import into. It is made if it is missing."},
    {.name = "apply",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(sn_import_options, apply),
     .help = "Write the changes, in place of only listing them."},
    {.name = "rules",
     .type = SN_OPTION_FILE,
     .offset = offsetof(sn_import_options, rules),
     .help = "A studio's own budgets, names and checking programs."},
    {.name = "id",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(sn_import_options, id),
     .unit = "ID",
     .help = "Of the placement, in place of the set piece's name with a number if that is taken."},
    {.name = "position",
     .type = SN_OPTION_NUMBERS,
     .offset = offsetof(sn_import_options, position),
     .unit = "X,Y,Z",
     .help = "In metres, in place of where it was extracted from."},
    {.name = "rotation",
     .type = SN_OPTION_NUMBERS,
     .offset = offsetof(sn_import_options, rotation),
     .unit = "X,Y,Z",
     .help = "In degrees, for the placement and its triggers."},
    {.name = "scale",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(sn_import_options, scale),
     .initial = "1",
     .least = 0.001,
     .most = 1000,
     .help = "Of the placement."},
    {.name = "speed",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(sn_import_options, speed),
     .initial = "1",
     .least = 0.001,
     .most = 1000,
     .help = "Of the placement."},
    {.name = "trigger",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(sn_import_options, triggers),
     .unit = "ID",
     .help = "Each stage's trigger in turn. One that the level has is linked, and any other is made."},
    {.name = "trigger-at",
     .type = SN_OPTION_NUMBERS,
     .offset = offsetof(sn_import_options, trigger_at),
     .unit = "X,Y,Z,..",
     .help = "The centre of each stage's trigger in turn, in place of a box around the asset."},
    {.name = "trigger-size",
     .type = SN_OPTION_NUMBERS,
     .offset = offsetof(sn_import_options, trigger_size),
     .unit = "X,Y,Z,..",
     .help = "The sides of each stage's trigger in turn. The last three serve for the rest."},
    {.name = "approach",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(sn_import_options, approach),
     .unit = "metres",
     .initial = "20",
     .least = 0.01,
     .most = 10000,
     .help = "How far a box around the asset reaches beyond it, or beyond the next stage's."},
    {.name = "name",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(sn_import_options, name),
     .unit = "NAME",
     .help = "Of the set piece's and the timeline's files, in place of the asset's in lower case."},
    {.name = "folder",
     .type = SN_OPTION_FILE,
     .offset = offsetof(sn_import_options, folder),
     .unit = "FOLDER",
     .help = "For those files, in place of the level's."},
    {.name = "clip",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(sn_import_options, clips),
     .unit = "NAME",
     .help = "Play these clips in this order, in place of all in the asset's."},
    {.name = "stages",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(sn_import_options, stages),
     .help = "Pause after each action, and hand over to a further trigger."},
    {.name = "autoplay",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(sn_import_options, autoplay),
     .help = "Start it with the level, and make no trigger."},
    {.name = "repeatable",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(sn_import_options, repeatable),
     .help = "A trigger starts it again once it has finished."},
    {.name = "ai-can-trigger",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(sn_import_options, ai_can_trigger),
     .initial = "true",
     .help = "An AI may set it off."},
    {.name = "route-changing",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(sn_import_options, route_changing),
     .help = "Mark it as changing the route."},
    {.name = "opens-shortcut",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(sn_import_options, opens_shortcut),
     .help = "Mark it as opening a short cut."},
    {.name = "power-level",
     .type = SN_OPTION_INT,
     .offset = offsetof(sn_import_options, power_level),
     .least = 0,
     .most = 100,
     .help = "The least power that whoever sets it off must have."},
    {.name = "replace",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(sn_import_options, replace),
     .unit = "PATH",
     .help = "Put the asset in the place of the prototype that this set piece or animation plays."},
    {.name = "rename",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(sn_import_options, renames),
     .unit = "OLD=NEW",
     .help = "With --replace, have the entries that use this bone or clip use that one."},
    {.name = "retime",
     .type = SN_OPTION_FLAG,
     .offset = offsetof(sn_import_options, retime),
     .help = "With --replace, move the entries at an action's start or end along with it."},
};

static bool asks_to_place(const sn_import_options *o) {
    return o->id || o->name || o->folder || o->scale != 1 || o->speed != 1 || o->stages || o->autoplay ||
           o->repeatable || !o->ai_can_trigger || o->route_changing || o->opens_shortcut || o->power_level != SN_NONE ||
           o->position.count || o->rotation.count || o->triggers.count || o->trigger_at.count ||
           o->trigger_size.count || o->clips.count;
}

static bool check_options(const sn_import_options *o, sn_error *err) {
    const char *fault = NULL;
    if (o->position.count % 3 || o->position.count > 3 || o->rotation.count % 3 || o->rotation.count > 3)
        fault = "--position and --rotation take three numbers";
    if (o->trigger_at.count % 3 || o->trigger_size.count % 3)
        fault = "--trigger-at and --trigger-size take three numbers for each stage";
    if (o->stages && o->autoplay) fault = "--stages waits for triggers, so it cannot go with --autoplay";
    if (o->replace && asks_to_place(o))
        fault = "--replace keeps the placement, its triggers and its set piece, so it takes no option for those";
    if (!o->replace && (o->renames.count > 0 || o->retime)) fault = "--rename and --retime need --replace";
    if (!sn_text_ends_with_folded(o->level, ".json")) fault = "--level takes a file such as downtown" SN_LEVEL_SUFFIX;
    return !fault || sn_fail(err, SN_ERR_USAGE, "%s", fault);
}

/* The files that an export puts beside its model lack one or the other. */
static bool check_is_exported(const sn_scene *scene, sn_error *err) {
    bool has_joint = false, has_mesh = false;
    for (int node = 0; node < scene->nodes.count; node++) {
        has_joint |= scene->nodes.items[node].kind == SN_NODE_JOINT;
        has_mesh |= scene->nodes.items[node].mesh != NULL;
    }
    return (has_joint && has_mesh) ||
           sn_fail(err, SN_ERR_INPUT, "it has no %s; import the _A or _I model that `sinew setpiece export` writes",
                   has_joint ? "mesh" : "joint");
}

static bool validate(sn_wizard *w, sn_error *err) {
    sn_step inner = *w->step;
    sn_asset_rules rules;
    w->asset = inner.document->scene;
    if (!check_is_exported(w->asset, err) || !sn_asset_rules_read(&inner, w->options->rules, &rules, err)) return false;
    inner.result = json_object();
    json_object_set_new(w->step->result, "validation", inner.result);
    bool is_valid =
        sn_validate_asset(&inner, inner.document->scene, sn_path_stem(w->arena, inner.input), &rules, false, err);
    w->step->fails_check = inner.fails_check;
    return is_valid;
}

static bool open_level(sn_wizard *w, sn_error *err) {
    const char *path = w->options->level;
    sn_bytes there;
    if (!sn_draft_read(w->draft, path, &there, err)) return false;
    if (!there.data && !w->options->replace) sn_draft_create(w->draft, path, NEW_LEVEL);
    if (!sn_draft_read_level(w->draft, path, &w->before, err)) return false;
    if (json_object_get(w->before.content, "entries") || json_object_get(w->before.content, "timelines"))
        return sn_fail(err, SN_ERR_INPUT, "%s is a timeline or a set piece, not a level", path);
    return sn_pack_open(&w->draft->reading, &w->before.packing, w->step->input, &w->pack, err);
}

static const char *problem_key(sn_arena *arena, const sn_level_problem *problem) {
    return sn_text_format(arena, "%s#%s", problem->path, problem->text);
}

/* Somebody else's fault need not hold an import up, but it may add none. */
static bool check_outcome(sn_wizard *w, sn_error *err) {
    sn_level after;
    sn_map known = {0};
    if (!sn_draft_read_level(w->draft, w->options->level, &after, err)) return false;
    if (sn_level_require_sound(&after, err)) return true;
    for (int i = 0; i < w->before.problems.count; i++)
        sn_map_put_text(w->arena, &known, problem_key(w->arena, &w->before.problems.items[i]), i);
    for (int i = 0; i < after.problems.count; i++) {
        const sn_level_problem *it = &after.problems.items[i];
        if (!it->is_error || sn_map_get_text(&known, problem_key(w->arena, it)) != SN_NONE) continue;
        w->step->fails_check = true;
        return sn_fail(err, SN_ERR_INPUT, "it would leave %s red: %s%s%s", after.path, it->path, *it->path ? ": " : "",
                       it->text);
    }
    sn_notes_add(w->step->notes, SN_NOTE_WARNING, "%s was red already, and stays so", after.path);
    return true;
}

static bool run(sn_step *step, const void *options, sn_error *err) {
    const sn_import_options *o = options;
    sn_wizard w = {step, step->arena, o, sn_draft_new(step)};
    json_object_update_new(step->result, json_pack("{so so sb}", "asset", sn_json_text(step->input), "level",
                                                   sn_json_text(o->level), "applied", false));
    if (!check_options(o, err) || !validate(&w, err) || !open_level(&w, err)) return false;
    bool is_sound = (o->replace ? sn_wizard_replace : sn_wizard_place)(&w, err) && check_outcome(&w, err);
    json_object_set_new(step->result, "changes", sn_draft_changes(w.draft));
    json_object_set_new(step->result, "can_apply", json_boolean(is_sound));
    json_object_set_new(step->result, "applied", json_boolean(is_sound && o->apply));
    if (is_sound && o->apply) sn_draft_save(w.draft);
    return is_sound;
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void add_line(sn_buffer *out, const char *line) {
    sn_buffer_format(out, "%s\n", sn_text_printable(out->arena, line));
}

static void describe_edit(const json_t *edit, sn_buffer *out) {
    const json_t *keys = json_object_get(edit, "keys"), *was = json_object_get(edit, "was");
    sn_buffer line = {.arena = out->arena};
    for (size_t i = 0; i < json_array_size(keys); i++)
        sn_buffer_format(&line, "%s%s", i ? "/" : was ? "  ~ " : "  + ", json_string_value(json_array_get(keys, i)));
    sn_buffer_add_text(&line, ": ");
    if (was) sn_json_write_line(&line, was);
    if (was) sn_buffer_add_text(&line, " -> ");
    sn_json_write_line(&line, json_object_get(edit, "value"));
    add_line(out, sn_buffer_text(&line));
}

static void describe(const json_t *result, sn_buffer *out) {
    const json_t *changes = json_object_get(result, "changes");
    size_t index, inner;
    json_t *item, *edit;
    sn_describe_validation(json_object_get(result, "validation"), out);
    json_array_foreach (changes, index, item) {
        add_line(out, sn_text_format(out->arena, "%s %s", text_at(item, "action"), text_at(item, "file")));
        json_array_foreach (json_object_get(item, "edits"), inner, edit)
            describe_edit(edit, out);
    }
    json_array_foreach (json_object_get(result, "instances"), index, item)
        add_line(out, sn_text_format(out->arena, "plays in %s", json_string_value(item)));
    json_array_foreach (json_object_get(result, "missing"), index, item) {
        const char *nearest = text_at(item, "nearest");
        add_line(out, sn_text_format(out->arena, "missing: the %s \"%s\", which %s uses%s%s", text_at(item, "kind"),
                                     text_at(item, "name"), text_at(item, "path"), *nearest ? "; the nearest is " : "",
                                     nearest));
    }
    sn_describe_level_problems(result, out);
    if (!json_is_true(json_object_get(result, "can_apply"))) return;
    sn_buffer_format(out, "%s: %s\n", sn_text_equal(text_at(result, "status"), "red") ? "RED" : "GREEN",
                     json_array_size(changes) == 0                      ? "there is nothing to change"
                     : json_is_true(json_object_get(result, "applied")) ? "applied"
                                                                        : "nothing is written without --apply");
}

const sn_op sn_setpiece_import_op = {
    .name = "setpiece import",
    .summary = "Put an exported asset into a level, with its timeline, set piece and trigger",
    .help = "Validates the asset, works out the changes, checks the level as they would leave it, and lists them. Only "
            "--apply writes them, and never if they would add an error.\n"
            "An asset that has a set piece already gets one more placement of it. With --replace it takes a "
            "prototype's place, and all else on the timeline stays.",
    .example = "sinew setpiece import assets/Tower_A.fbx --level downtown" SN_LEVEL_SUFFIX " --stages --apply\n"
               "sinew setpiece import final/Tower_A.fbx --level downtown" SN_LEVEL_SUFFIX " --replace tower --retime",
    .revision = 1,
    .output = SN_OUTPUT_NONE,
    .saves_parts = "The level's own files.",
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(sn_import_options),
    .run = run,
    .describe = describe,
};
