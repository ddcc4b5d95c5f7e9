#include "engine/session.h"

#include "base/arena_use.h"
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "engine/document_cache.h"
#include "engine/events_file.h"
#include "engine/saving.h"
#include "engine/take_files.h"
#include "formats/profile.h"
#include "motion/humanik_op.h"
#include "rig/puppet/request.h"

#include <stdlib.h>

struct sn_session {
    sn_arena *root;
    sn_arena *job_arena; /* of the latest job, or NULL */
    sn_document_cache documents;
};

/* One job under way. Its stages are loading, each step, and saving. */
typedef struct execution {
    sn_session *session;
    const sn_job *job;
    sn_outcome *outcome;
    sn_host host;
    sn_text_list other_inputs;
    const char *rig_input;
    sn_saved_parts parts; /* of the latest step */
    int stage;
    bool returned; /* false after running out of memory, which unwinds past the code that names the file */
} execution;

static const sn_document *host_open(void *self, const char *path, sn_error *err) {
    execution *run = self;
    return sn_document_cache_open(&run->session->documents, path, &run->outcome->inputs, &run->outcome->notes, err);
}

static bool host_read(void *self, const char *path, bool required, sn_bytes *out, sn_error *err) {
    execution *run = self;
    return sn_load_file(&run->outcome->inputs, path, required, out, err);
}

static bool host_read_beside(void *self, const char *owner, const char *relative_path, sn_bytes *out, sn_error *err) {
    execution *run = self;
    return sn_load_neighbour(&run->outcome->inputs, owner, relative_path, out, err);
}

static bool host_progress(void *self, double done, sn_error *err) {
    const execution *run = self;
    const sn_watcher *watcher = &run->job->watcher;
    int stage_count = run->job->plan->steps.count + 2;
    if (!watcher->progress || watcher->progress(watcher->self, (run->stage + done) / stage_count)) return true;
    return sn_fail(err, SN_ERR_CANCELLED, "stopped; nothing was written");
}

static bool is_folder(const char *path) {
    sn_file_info info;
    return sn_file_stat(path, &info) && info.is_folder;
}

static bool host_list(void *self, const char *path, sn_text_list *files, sn_error *err) {
    const execution *run = self;
    sn_arena *arena = run->session->job_arena;
    sn_text_list names = {0};
    if (!is_folder(path)) {
        SN_PUSH(arena, *files, path);
        return true;
    }
    if (!sn_inputs_may_read(&run->outcome->inputs, path, err) || !sn_folder_list(arena, path, false, &names, err))
        return false;
    if (path != run->job->input) SN_PUSH(arena, run->outcome->inputs.list, (sn_input){sn_stamp_folder(arena, path)});
    int earlier = files->count;
    for (int i = 0; i < names.count; i++) {
        const char *file = sn_path_join(arena, path, names.items[i]), *output = run->job->output;
        if (sn_path_may_hold_takes(file) && !sn_file_same(file, run->job->input) &&
            !(output && sn_file_same(file, output)))
            SN_PUSH(arena, *files, file);
    }
    return files->count > earlier || sn_fail(err, SN_ERR_INPUT, "%s: the folder holds no FBX, glTF or BVH file", path);
}

static bool host_list_folder(void *self, const char *path, bool recursive, sn_text_list *files, sn_error *err) {
    const execution *run = self;
    return sn_inputs_may_read(&run->outcome->inputs, path, err) &&
           sn_folder_list(run->session->job_arena, path, recursive, files, err);
}

static bool begin_stage(execution *run, int stage, sn_error *err) {
    run->stage = stage;
    return host_progress(run, 0, err) || sn_fail_in(err, "%s", run->job->input);
}

/* A document on its way through the steps. */
typedef struct workpiece {
    sn_arena *arena;
    sn_notes *notes;
    sn_document *document;
    sn_product *products; /* for each step */
} workpiece;

static bool run_step(execution *run, int index, workpiece *piece, json_t *result, sn_error *err) {
    const sn_planned_step *planned = &run->job->plan->steps.items[index];
    sn_step step = {piece->arena,
                    &run->host,
                    piece->notes,
                    piece->document,
                    result,
                    .output = run->job->output,
                    .input = run->job->input,
                    .edits_are_kept = run->job->keeps_edits};
    if (index == 0) step.other_inputs = run->other_inputs;
    if (index == 0) step.rig_input = run->rig_input;
    if (!planned->op->run(&step, planned->options, err)) {
        if (step.fails_check) run->outcome->failed_check = result;
        bool names_input = sn_text_starts_with(err->message, sn_text_format(step.arena, "%s: ", run->job->input));
        return names_input ? false : sn_fail_in(err, "%s", run->job->input);
    }
    piece->document = step.document;
    piece->products[index] = (sn_product){step.product, step.picture, step.product_parts};
    run->parts = step.parts;
    return true;
}

static bool encode(execution *run, const sn_job *job, const workpiece *piece, sn_file_list *files, sn_error *err) {
    sn_input_index inputs = sn_index_inputs(&run->outcome->inputs);
    return sn_job_encode(piece->arena, job, piece->document, piece->products, piece->notes, files, err) &&
           sn_job_protect_inputs(job, &inputs, files, err);
}

static bool encode_take(execution *run, workpiece *piece, const char *path, sn_file_list *files, sn_error *err) {
    sn_job job = *run->job;
    job.output = path;
    job.may_replace_input = false;
    const char *name = piece->document->scene->takes.items[0].name;
    for (int step = sn_plan_first_product(job.plan); step < job.plan->steps.count; step++) {
        json_t *result = json_pack("{so}", "take", sn_json_text(name));
        json_array_append_new(json_object_get(run->outcome->results.items[step], "takes"), result);
        if (!run_step(run, step, piece, result, err)) return false;
    }
    return encode(run, &job, piece, files, err);
}

/* Copies them out of their own arena. A picture that several scenes use is listed once. */
static bool keep_files(sn_arena *arena, const sn_file_list *made, sn_map *listed, sn_file_list *files, sn_error *err) {
    for (int i = 0; i < made->count; i++) {
        const sn_file *file = &made->items[i];
        int twin = sn_map_get_text(listed, file->path);
        /* NOLINTNEXTLINE(*NullDereference): the map names only what is listed */
        if (twin != SN_NONE && sn_bytes_equal(files->items[twin].content, file->content)) continue;
        if (twin != SN_NONE)
            return sn_fail(err, SN_ERR_FILE, "%s: two takes or parts would write it; rename one", file->path);
        sn_bytes content = {SN_COPY(arena, uint8_t, file->content.data, file->content.size), file->content.size};
        SN_PUSH(arena, *files, (sn_file){sn_text_format(arena, "%s", file->path), content});
        sn_map_put_text(arena, listed, SN_LAST(*files)->path, files->count - 1);
    }
    return true;
}

static bool encode_parts(execution *run, const workpiece *whole, sn_file_list *files, sn_error *err) {
    sn_map listed = {0};
    sn_take_notes notes = {whole->arena};
    sn_input_index inputs = sn_index_inputs(&run->outcome->inputs);
    for (int i = 0; i < run->parts.count; i++) {
        if (!host_progress(run, 0.5 * i / run->parts.count, err)) return sn_fail_in(err, "%s", run->job->input);
        const sn_saved_part *part = &run->parts.items[i];
        sn_arena *scratch = sn_arena_child(whole->arena);
        sn_job job = *run->job;
        job.output = part->path;
        job.may_replace_input &= part->may_replace_input;
        sn_notes found = {scratch};
        sn_file_list made = {0};
        if (!part->document) SN_PUSH(scratch, made, (sn_file){part->path, part->content});
        if ((part->document && !sn_job_encode(scratch, &job, part->document, whole->products, &found, &made, err)) ||
            !sn_job_protect_inputs(&job, &inputs, &made, err) || !keep_files(whole->arena, &made, &listed, files, err))
            return false;
        sn_take_notes_gather(&notes, part->path, &found);
        sn_arena_free(scratch);
    }
    sn_take_notes_tell(&notes, whole->notes);
    return true;
}

static bool encode_each_take(execution *run, const workpiece *whole, sn_file_list *files, sn_error *err) {
    sn_arena *arena = whole->arena;
    const sn_job *job = run->job;
    const sn_scene *scene = whole->document->scene;
    if (scene->takes.count == 0)
        return sn_fail(err, SN_ERR_INPUT, "%s: it has no take to write to %s", job->input, job->output);
    while (run->outcome->results.count < job->plan->steps.count)
        SN_PUSH(arena, run->outcome->results, sn_json_own(arena, json_pack("{s[]}", "takes")));
    const char **paths = sn_take_paths(arena, job->output, scene, &run->outcome->notes);
    sn_map listed = {0};
    sn_take_notes notes = {arena};
    SN_RESERVE(arena, *files, scene->takes.count);
    for (int take = 0; take < scene->takes.count; take++) {
        if (!host_progress(run, 0.5 * take / scene->takes.count, err)) return sn_fail_in(err, "%s", job->input);
        sn_arena *scratch = sn_arena_child(arena);
        workpiece piece = {scratch, &(sn_notes){scratch}, sn_document_of_take(scratch, whole->document, take),
                           whole->products};
        sn_file_list made = {0};
        if (!encode_take(run, &piece, paths[take], &made, err)) return false;
        if (!keep_files(arena, &made, &listed, files, err)) return false;
        sn_take_notes_gather(&notes, paths[take], piece.notes);
        sn_arena_free(scratch);
    }
    sn_take_notes_tell(&notes, whole->notes);
    return true;
}

static bool check_one_file_will_do(const sn_job *job, const sn_scene *scene, sn_error *err) {
    for (int step = 0; step < job->plan->steps.count && scene->takes.count > 1; step++)
        if (job->plan->steps.items[step].op->one_take_a_file)
            return sn_fail(err, SN_ERR_USAGE,
                           "%s: %s writes a file for each of its %d takes; put " SN_TAKE_FIELD
                           " in the output's name, or choose one with --take",
                           job->input, job->plan->steps.items[step].op->name, scene->takes.count);
    return true;
}

static bool encode_all(execution *run, const workpiece *piece, sn_file_list *files, sn_error *err) {
    if (sn_plan_saves_parts(run->job->plan)) return encode_parts(run, piece, files, err);
    if (sn_output_is_per_take(run->job->output)) return encode_each_take(run, piece, files, err);
    return check_one_file_will_do(run->job, piece->document->scene, err) && encode(run, run->job, piece, files, err);
}

static bool save(execution *run, const workpiece *piece, sn_error *err) {
    sn_arena *arena = piece->arena;
    sn_outcome *outcome = run->outcome;
    sn_file_list files = {0};
    if (!begin_stage(run, run->stage + 1, err)) return false;
    if (!encode_all(run, piece, &files, err)) return false;
    if (!host_progress(run, 0.5, err)) return sn_fail_in(err, "%s", run->job->input);

    const sn_watcher *watcher = &run->job->watcher;
    if (watcher->may_write && !watcher->may_write(watcher->self, arena, &files, err)) return false;

    SN_RESERVE(arena, outcome->outputs, files.count); /* nothing may fail once the files are in place */
    if (!sn_files_write(arena, files.items, files.count, err)) return false;
    for (int i = 0; i < files.count; i++)
        SN_PUSH(arena, outcome->outputs, sn_stamp_written(&files.items[i]));
    sn_events_file_restamp(outcome);
    return true;
}

static void count_start_files(const sn_job *job, sn_inputs *inputs) {
    for (int i = 0; job->output && i < job->start_file_count; i++) {
        sn_input file = job->start_files[i];
        file.stamp = sn_stamp_again(inputs->arena, &file.stamp); /* an earlier save may have changed it */
        SN_PUSH(inputs->arena, inputs->list, file);
    }
}

static sn_document *load_input(execution *run, sn_error *err) {
    const sn_plan *plan = run->job->plan;
    const char *path = run->job->input;
    count_start_files(run->job, &run->outcome->inputs);
    if (run->job->start) return sn_document_clone(run->session->job_arena, run->job->start);
    if (plan->steps.count > 0 && plan->steps.items[0].op->own_input)
        return sn_document_wrap(run->session->job_arena, sn_scene_new(run->session->job_arena));
    if (plan->steps.count > 0 && plan->steps.items[0].op->input_may_be_rig && sn_names_a_rig(path)) {
        run->rig_input = path;
        return sn_document_wrap(run->session->job_arena, sn_scene_new(run->session->job_arena));
    }
    if (plan->steps.count > 0 && plan->steps.items[0].op->input_may_be_folder && is_folder(path)) {
        sn_text_list files = {0};
        if (!host_list(run, path, &files, err)) return NULL;
        path = files.items[0];
        run->other_inputs = (sn_text_list){files.items + 1, files.count - 1};
    }
    return sn_load_document(&run->outcome->inputs, path, &plan->read, &run->outcome->notes, err);
}

static bool run_stages(execution *run, sn_error *err) {
    const sn_job *job = run->job;
    sn_arena *arena = run->session->job_arena;
    if (!sn_plan_check_output(job->plan, job->output, err) || !begin_stage(run, 0, err)) return false;
    workpiece piece = {arena, &run->outcome->notes, load_input(run, err),
                       SN_ARRAY(arena, sn_product, job->plan->steps.count)};
    if (!piece.document) return false;
    int count = sn_output_is_per_take(job->output) ? sn_plan_first_product(job->plan) : job->plan->steps.count;
    for (int step = 0; step < count; step++) {
        json_t *result = sn_json_own(arena, json_object());
        if (!begin_stage(run, step + 1, err) || !run_step(run, step, &piece, result, err)) return false;
        SN_PUSH(arena, run->outcome->results, result);
    }
    run->outcome->document = piece.document;
    if (job->output && sn_profile_wants_humanik(&job->plan->write, job->output))
        sn_step_offer_humanik(&(sn_step){arena, &run->host, &run->outcome->notes, piece.document});
    /* An operation that takes no output may still edit files in place. */
    bool edits_in_place = run->parts.count > 0 && SN_LAST(job->plan->steps)->op->output == SN_OUTPUT_NONE;
    return !(job->output || edits_in_place) || save(run, &piece, err);
}

static bool execute(void *context, sn_error *err) {
    execution *run = context;
    sn_arena *arena = sn_arena_child(run->session->root);
    run->session->job_arena = run->outcome->notes.arena = run->outcome->inputs.arena = arena;
    bool done = run_stages(run, err);
    run->returned = true;
    return done;
}

sn_session *sn_session_new(size_t budget) {
    sn_session *session = calloc(1, sizeof *session);
    if (session) session->root = session->documents.arena = sn_arena_root(budget);
    if (session && session->root) return session;
    free(session);
    return NULL;
}

void sn_session_free(sn_session *session) {
    if (session) sn_arena_free(session->root);
    free(session);
}

void sn_session_forget(sn_session *session) {
    sn_arena_free(session->job_arena);
    session->job_arena = NULL;
    sn_document_cache_trim(&session->documents);
}

size_t sn_session_memory(const sn_session *session) {
    return sn_arena_used(session->root);
}

size_t sn_session_settle(sn_session *session) {
    sn_arena_shrink(session->root);
    return sn_arena_used(session->root);
}

bool sn_session_run(sn_session *session, const sn_job *job, sn_outcome *outcome, sn_error *err) {
    sn_session_forget(session);
    *outcome = (sn_outcome){.inputs.fence = job->fence};
    execution run = {session,
                     job,
                     outcome,
                     {&run, host_open, host_read, host_progress, host_list, host_read_beside, host_list_folder}};
    if (!sn_arena_guard(session->root, execute, &run, err))
        return run.returned ? false : sn_fail_in(err, "%s", job->input);
    if (job->watcher.progress) job->watcher.progress(job->watcher.self, 1);
    return true;
}
