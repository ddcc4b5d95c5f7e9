#include "setpiece/report/report_op.h"

#include "base/path.h"
#include "base/text.h"
#include "setpiece/level/ops.h"
#include "setpiece/report/report.h"

typedef struct options {
    const char *within;
    int table;
} options;

typedef enum form { HTML, CSV, JSON, TEXT, FORM_COUNT } form;

static const sn_option option_list[] = {
    {.name = "within",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, within),
     .unit = "PATH",
     .help = "Report only what this set piece or timeline holds."},
    {.name = "table",
     .type = SN_OPTION_CHOICE,
     .offset = offsetof(options, table),
     .initial = "instances",
     .choices = sn_report_table_names,
     .help = "The one that a CSV file gets."},
};

static form form_of(const char *path) {
    static const char *const extensions[FORM_COUNT] = {".html", ".csv", ".json", ".txt"};
    int found = 0;
    while (found < FORM_COUNT && !sn_text_ends_with_folded(path, extensions[found]))
        found++;
    return (form)found;
}

static bool find_part(const sn_level *level, const char *path, int *out, sn_error *err) {
    sn_text_list paths = {0};
    for (*out = 0; *out < level->nodes.count; ++*out) {
        const sn_level_node *it = &level->nodes.items[*out];
        if (it->thing != SN_RT_SETPIECE && it->thing != SN_RT_TIMELINE) continue;
        if (sn_text_equal(it->path, path)) return true;
        SN_PUSH(level->step->arena, paths, it->path);
    }
    return sn_fail(err, SN_ERR_INPUT, "it has no set piece or timeline \"%s\"%s", path,
                   sn_text_suggestion(level->step->arena, path, paths.items, paths.count));
}

static void save(sn_step *step, const options *o) {
    sn_buffer out = {.arena = step->arena};
    switch (form_of(step->output)) {
    case HTML: sn_report_to_html(step->result, &out); break;
    case CSV: sn_report_to_csv(step->result, o->table, &out); break;
    case JSON: sn_json_write(&out, step->result, true); break;
    default: sn_report_to_text(step->result, &out); break;
    }
    SN_PUSH(step->arena, step->parts, (sn_saved_part){step->output, NULL, sn_buffer_bytes(&out)});
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    if (step->output && form_of(step->output) == FORM_COUNT)
        return sn_fail(err, SN_ERR_USAGE, "the output %s must end in .html, .csv, .json or .txt", step->output);
    sn_level level;
    int top = SN_NONE;
    if (!sn_level_read(step, step->input, true, &level, err) || (o->within && !find_part(&level, o->within, &top, err)))
        return false;
    json_object_update_new(step->result, json_pack("{so so}", "level", sn_json_text(sn_path_name(step->input)),
                                                   "within", sn_json_text(o->within ? o->within : "")));
    /* A level over its budgets is red, and that is when the report is wanted most. */
    sn_error first_problem;
    if (!sn_level_require_sound(&level, &first_problem))
        sn_notes_add(step->notes, SN_NOTE_WARNING, "the level is red; the report holds what could be read");
    step->fails_check = false;
    if (!sn_report_gather(&level, top, step->result, err)) return false;
    if (step->output) save(step, o);
    return true;
}

const sn_op sn_setpiece_report_op = {
    .name = "setpiece report",
    .summary = "List what a level's set pieces cost: instances, textures and bodies",
    .help =
        "Sums triangles, bones, bodies and memory for each set piece and timeline, and lists the assets and textures "
        "that they use. The HTML form is one page that sorts and drills down.",
    .example = "sinew setpiece report downtown" SN_LEVEL_SUFFIX " -o report.html\n"
               "sinew setpiece report downtown" SN_LEVEL_SUFFIX " --within tower/main --table bodies -o bodies.csv",
    .revision = 1,
    .output = SN_OUTPUT_OPTIONAL,
    .own_input = SN_LEVEL_WORD,
    .saves_parts = "An .html, .csv, .json or .txt file.",
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = sn_report_to_text,
};
