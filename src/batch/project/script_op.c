#include "batch/project/script_op.h"

#include "base/path.h"
#include "base/platform.h"
#include "base/process.h"
#include "base/scratch_folder.h"
#include "base/text.h"
#include "engine/loading.h"

#include <math.h>
#include <string.h>

static const char SCRIPT_WORD[] = "{script}";

/* Without an exit code, Blender ends well after a script's exception. */
static const char *const blender_words[] = {
    "--background", "--factory-startup", "--python-exit-code", "1", "--python", SCRIPT_WORD, "--"};

typedef struct script_options {
    const sn_script *script;
    sn_text_list command; /* the words before the files */
    const char *folder;
    sn_form_slot slots[];
} script_options;

static const char *absolute(sn_arena *arena, const char *path) {
    const char *folder = sn_file_resolve(arena, sn_path_folder(arena, path));
    return folder ? sn_path_join(arena, folder, sn_path_name(path)) : path;
}

static bool wants_to_stop(void *self) {
    const sn_host *host = self;
    sn_error stopped;
    return !host->progress(host->self, 0, &stopped);
}

static const char *const *values_of(sn_arena *arena, const script_options *options) {
    const sn_script *script = options->script;
    return script->values ? script->values : sn_form_values(arena, &script->form, options->slots);
}

/* Asking for a file is what makes a batch depend on it. The clip must be the first. */
static bool note_inputs(sn_step *step, const script_options *options, sn_error *err) {
    const sn_host *host = step->host;
    const sn_script *script = options->script;
    const char *const *values = values_of(step->arena, options);
    sn_bytes content;
    if (script->op.own_input && !host->read(host->self, step->input, false, &content, err)) return false;
    for (int i = 0; i < script->form.fields.count; i++) {
        const sn_field *field = &script->form.fields.items[i];
        bool is_input = field->kind == SN_FIELD_FILE && field->cmd_arg && values[i];
        if (is_input && !host->read(host->self, values[i], false, &content, err)) return false;
    }
    return host->read(host->self, script->path, true, &content, err);
}

static const char *with_plain_line_ends(sn_arena *arena, sn_bytes printed) {
    char *text = SN_ARRAY(arena, char, printed.size + 1), *end = text;
    for (size_t i = 0; i < printed.size; i++)
        if (printed.data[i] != '\r' || printed.data[i + 1] != '\n') *end++ = (char)printed.data[i];
    return text;
}

static bool launch(sn_step *step, const script_options *options, const char *input, const char *output,
                   sn_bytes *printed, sn_error *err) {
    sn_arena *arena = step->arena;
    const sn_script *script = options->script;
    sn_text_list words = options->command;
    SN_UNSHARE(arena, words);
    SN_PUSH(arena, words, absolute(arena, input));
    if (output) SN_PUSH(arena, words, output);
    sn_form_add_arguments(arena, &script->form, values_of(arena, options), &words);
    SN_PUSH(arena, words, NULL);
    sn_invocation program = {
        .words = words.items, .folder = options->folder, .wants_to_stop = wants_to_stop, .self = (void *)step->host};
    /* Python would print in the system's code page, and fail on a name that lies outside it. */
    static const char *const PRINT_UTF_8[] = {"PYTHONIOENCODING=utf-8", NULL};
    if (SN_IS_WINDOWS) program.environment = PRINT_UTF_8;
    sn_invocation_result result;
    if (!sn_process_check(arena, &program, &result, err)) return sn_fail_in(err, "%s", script->path);
    *printed = result.output;
    json_object_set_new(step->result, "printed", sn_json_text(with_plain_line_ends(arena, result.output)));
    sn_file_info info;
    return !output || sn_file_stat(output, &info) ||
           sn_fail(err, SN_ERR_FILE, "%s wrote nothing; it must save to the second file that it is given",
                   script->path);
}

static int node_named(const sn_scene *scene, const char *name) {
    for (int i = 0; i < scene->nodes.count; i++)
        if (sn_text_equal(scene->nodes.items[i].name, name)) return i;
    return SN_NONE;
}

static const sn_take *earlier_take(const sn_scene *before, const sn_scene *after, const sn_take *take) {
    if (before->takes.count == 1 && after->takes.count == 1) return &before->takes.items[0];
    for (int i = 0; i < before->takes.count; i++)
        if (sn_text_equal(before->takes.items[i].name, take->name)) return &before->takes.items[i];
    return NULL;
}

/* Other programs drop sinew's events, and may move a take's first frame. One of another length was edited in time, so
 * its events would be wrong. */
static void restore_events(sn_step *step, const sn_scene *before, sn_scene *after) {
    int lost = 0;
    for (int i = 0; i < before->takes.count; i++)
        lost += before->takes.items[i].events.count > 0;
    for (int i = 0; i < after->takes.count; i++) {
        sn_take *take = &after->takes.items[i];
        const sn_take *earlier = earlier_take(before, after, take);
        if (!earlier || earlier->events.count == 0) continue;
        double stretch = sn_ticks_to_seconds(take->stop - take->start - (earlier->stop - earlier->start));
        bool restores = take->events.count == 0 && fabs(stretch) * sn_rate_fps(before->rate) < 0.5;
        for (int k = 0; restores && k < earlier->events.count; k++) {
            sn_event event = earlier->events.items[k];
            event.time += take->start - earlier->start;
            if (event.node != SN_NONE) event.node = node_named(after, before->nodes.items[event.node].name);
            SN_PUSH(after->arena, take->events, event);
        }
        lost -= take->events.count > 0;
    }
    if (lost > 0)
        sn_notes_add(step->notes, SN_NOTE_DROPPED, "the events of takes that a script renamed or retimed (%d)", lost);
}

/* It goes by the name of the input, since its own is about to vanish. */
static bool take_scene_back(sn_step *step, const sn_script *script, const char *path, sn_error *err) {
    const sn_scene *before = step->document->scene;
    sn_read_options reading = sn_read_defaults();
    if (sn_text_equal(script->format, "bvh")) reading = (sn_read_options){before->space.metres_per_unit, SN_UP_Y};
    sn_document *after = sn_load_document(&(sn_inputs){step->arena}, path, &reading, &(sn_notes){step->arena}, err);
    if (!after) return sn_fail_in(err, "what %s wrote", script->path);
    after->path = step->document->path;
    restore_events(step, before, after->scene);
    step->document = after;
    return true;
}

static const char *traded_file(sn_arena *arena, const char *scratch, const char *folder, const char *name) {
    return sn_text_format(arena, "%s/%s/%s", scratch, folder, name);
}

/* Gives the script's output a folder that exists. */
static bool make_output_folder(sn_arena *arena, const char *output, sn_error *err) {
    sn_file marker = {sn_path_join(arena, sn_path_folder(arena, output), ".sinew"), sn_bytes_of_text("")};
    return sn_files_write(arena, &marker, 1, err);
}

static bool trade_scene(sn_step *step, const script_options *options, const char *scratch, sn_error *err) {
    sn_arena *arena = step->arena;
    const sn_script *script = options->script;
    const char *name = sn_text_format(arena, "%s.%s", sn_path_stem(arena, step->input), script->format);
    const char *input = traded_file(arena, scratch, "in", name);
    const char *output = script->kind == SN_SCRIPT_EDITS ? traded_file(arena, scratch, "out", name) : NULL;
    sn_write_options writing = sn_write_defaults();
    if (sn_text_equal(script->format, "fbx")) writing.encoding = SN_ENCODING_BINARY; /* Blender reads no other */
    if (sn_text_equal(script->format, "bvh")) {                                      /* which cannot state them */
        writing.metres_per_unit = step->document->scene->space.metres_per_unit;
        writing.up = SN_UP_Y;
    }
    sn_file_list files = {0};
    sn_notes notes = {arena};
    sn_bytes printed;
    if (!sn_document_encode(arena, step->document, input, &writing, &notes, &files, err)) return false;
    for (int i = 0; output && i < notes.list.count; i++) {
        const char *text = notes.list.items[i].text;
        if (notes.list.items[i].kind == SN_NOTE_DROPPED)
            sn_notes_add(step->notes, SN_NOTE_DROPPED, "%s: %s", script->path,
                         sn_text_starts_with(text, input) ? text + strlen(input) + strlen(": ") : text);
    }
    return sn_files_write(arena, files.items, files.count, err) &&
           (!output || make_output_folder(arena, output, err)) && launch(step, options, input, output, &printed, err) &&
           (!output || take_scene_back(step, script, output, err));
}

/* All that the script puts beside its output goes beside the job's. */
static bool write_output(sn_step *step, const script_options *options, const char *scratch, sn_error *err) {
    sn_arena *arena = step->arena;
    const char *name = sn_path_name(step->output), *output = sn_path_join(arena, scratch, name);
    sn_bytes content;
    sn_text_list written = {0};
    if (!launch(step, options, step->input, output, &content, err) || !sn_file_read(arena, output, &content, err) ||
        !sn_folder_list(arena, scratch, true, &written, err))
        return false;
    SN_PUSH(arena, step->parts, (sn_saved_part){step->output, .content = content});
    for (int i = 0; i < written.count; i++) {
        if (sn_text_equal(written.items[i], name)) continue;
        if (!sn_file_read(arena, sn_path_join(arena, scratch, written.items[i]), &content, err)) return false;
        const char *path = sn_path_join(arena, sn_path_folder(arena, step->output), written.items[i]);
        SN_PUSH(arena, step->parts, (sn_saved_part){path, .content = content});
    }
    return true;
}

/* Its file is noted afterwards, so that a script which edits it in place does so once. */
static bool run_alone(sn_step *step, const script_options *options, sn_error *err) {
    sn_bytes printed;
    if (!launch(step, options, step->input, NULL, &printed, err) || !note_inputs(step, options, err)) return false;
    SN_PUSH(step->arena, step->parts, (sn_saved_part){step->output, .content = printed});
    return true;
}

static bool run_script(sn_step *step, const void *bound, sn_error *err) {
    const script_options *options = bound;
    if (options->script->kind == SN_SCRIPT_ALONE) return run_alone(step, options, err);
    if (!note_inputs(step, options, err)) return false;
    sn_arena *holder = sn_arena_child(step->arena);
    const char *scratch = sn_scratch_folder_new(holder, err);
    bool done = scratch && (options->script->kind == SN_SCRIPT_WRITES ? write_output(step, options, scratch, err)
                                                                      : trade_scene(step, options, scratch, err));
    sn_arena_free(holder);
    return done;
}

static void describe_printed(const json_t *result, sn_buffer *out) {
    sn_buffer_add_text(out, json_string_value(json_object_get(result, "printed")));
}

void sn_script_make_op(sn_arena *arena, sn_script *script, const char *name, const char *help) {
    int count = script->values ? 0 : script->form.options.count;
    sn_option *options = SN_COPY(arena, sn_option, script->form.options.items, count);
    for (int i = 0; i < count; i++)
        options[i].offset += offsetof(script_options, slots);
    bool takes_scene = script->kind == SN_SCRIPT_EDITS || script->kind == SN_SCRIPT_REPORTS;
    bool reports = script->kind == SN_SCRIPT_REPORTS;
    const char *summary = sn_summary_of(arena, help);
    script->op = (sn_op){
        .name = name,
        .summary = *summary ? summary : sn_text_format(arena, "Run %s", sn_path_name(script->path)),
        .help = sn_text_format(arena, "%s\nThis is the script %s.", help + strlen(summary), script->path),
        .example = sn_text_format(arena, "sinew %s walk.fbx%s", name, reports ? "" : " -o out.fbx"),
        .revision = 1,
        .output = reports ? SN_OUTPUT_NONE : SN_OUTPUT_REQUIRED,
        .own_input = takes_scene ? NULL : "FILE",
        .saves_parts = takes_scene ? NULL : "The file to write.",
        .options = options,
        .option_count = count,
        .options_size = sizeof(script_options) + (size_t)count * sizeof(sn_form_slot),
        .run = run_script,
        .describe = reports ? describe_printed : NULL,
    };
    script->op.help += strspn(script->op.help, "\n");
}

const sn_script *sn_script_of(const sn_op *op) {
    return op->run == run_script ? (const sn_script *)op : NULL;
}

static bool find_program(sn_arena *arena, const sn_project *project, const char *pythonversion, sn_text_list *words,
                         sn_error *err) {
    const json_t *setting = json_object_get(project->programs, sn_text_lower(arena, pythonversion));
    if (!setting)
        return sn_fail(err, SN_ERR_INPUT,
                       "no program is set for the pythonversion %s; put \"programs\": {\"%s\": \"PATH\"} in %s%s",
                       pythonversion, pythonversion, project->path ? project->path : SN_PROJECT_FILE,
                       project->path ? "" : ", which `sinew init` makes");
    const char *program = json_string_value(json_array_get(setting, 0));
    const char *path = strpbrk(program, "/\\") ? absolute(arena, program) : NULL;
    const char *found = sn_find_executable(arena, path ? path : program);
    if (!found) found = path; /* running it will say what is wrong with it */
    sn_file_info info;
    if (!found || !sn_file_stat(found, &info) || info.is_folder)
        return sn_fail(err, SN_ERR_INPUT,
                       "there is no program %s for the pythonversion %s; install it, or correct "
                       "\"programs\" in the project's settings or your own",
                       program, pythonversion);
    SN_PUSH(arena, *words, found);
    for (size_t i = 1; i < json_array_size(setting); i++)
        SN_PUSH(arena, *words, json_string_value(json_array_get(setting, i)));
    return true;
}

static bool put_script(sn_text_list *words, const char *path) {
    for (int i = 1; i < words->count; i++) {
        if (!sn_text_equal(words->items[i], SCRIPT_WORD)) continue;
        words->items[i] = path;
        return true;
    }
    return false;
}

static void add_script(sn_arena *arena, sn_text_list *words, const char *path) {
    if (put_script(words, path)) return;
    bool is_blender = sn_text_starts_with(sn_text_lower(arena, sn_path_name(words->items[0])), "blender");
    for (int i = 0; is_blender && i < SN_COUNT(blender_words); i++)
        SN_PUSH(arena, *words, blender_words[i]);
    if (!put_script(words, path)) SN_PUSH(arena, *words, path);
}

bool sn_plan_ready_scripts(sn_arena *arena, const sn_project *project, const char *folder, sn_plan *plan,
                           sn_error *err) {
    for (int i = 0; i < plan->steps.count; i++) {
        const sn_script *script = sn_script_of(plan->steps.items[i].op);
        if (!script) continue;
        script_options *options = (script_options *)plan->steps.items[i].options;
        options->script = script;
        options->folder = folder;
        if (!find_program(arena, project, script->pythonversion, &options->command, err)) return false;
        add_script(arena, &options->command, absolute(arena, script->path));
    }
    return true;
}
