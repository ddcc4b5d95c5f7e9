/* Opening, closing and saving documents, and moving through their histories. */
#include "server/routes.h"

#include "base/text.h"
#include "server/fence.h"
#include "server/jobs.h"
#include "server/view.h"

static bool answer_document(sn_request *request, sn_open_document *document) {
    sn_answer(request, "document", sn_open_document_to_json(document));
    return true;
}

static void remember_stamp(sn_open_document *document, const sn_stamp *stamp) {
    json_object_set_new_nocheck(document->stamps, stamp->path, sn_stamp_to_json(stamp));
}

static bool has_changed_on_disk(sn_request *request, const sn_open_document *document) {
    const char *path;
    json_t *stamp;
    json_object_foreach (document->stamps, path, stamp) {
        if (!sn_file_has_stamp(request->arena, path, stamp)) return true;
    }
    return false;
}

static const sn_state *load(sn_request *request, sn_open_document *document, const char *path, sn_error *err) {
    sn_served_job job = {path, .steps = sn_json_own(request->arena, json_array())};
    sn_state *state = sn_request_run(request, &job, err);
    if (!state) return NULL;
    json_object_clear(document->stamps);
    json_object_clear(document->form);
    for (int i = 0; i < state->outcome.inputs.list.count; i++)
        remember_stamp(document, &state->outcome.inputs.list.items[i].stamp);
    sn_history_add(document, state);
    sn_history_mark_saved(document, path, SN_NONE);
    return state;
}

static bool open_document(sn_request *request, sn_error *err) {
    const char *path;
    if (!sn_request_input(request, "path", &path, err)) return false;
    sn_open_document *document = sn_workspace_open(request, path, err);
    if (!document) return false;
    sn_request_lock(request, document->editing);
    bool is_new = !sn_present_state(request, document);
    bool is_stale = !is_new && has_changed_on_disk(request, document);
    sn_notes notes = {request->arena};
    if (is_stale && sn_history_is_modified(document)) {
        sn_notes_add(&notes, SN_NOTE_WARNING, "%s: it has changed on disk; to see that, close it unsaved", path);
    } else if (is_new || is_stale) {
        const sn_state *state = load(request, document, path, err);
        if (!state && is_new) sn_workspace_close(document);
        if (!state) return false;
        notes = state->outcome.notes;
    }
    sn_answer(request, "notes", sn_notes_to_json(&notes));
    return answer_document(request, document);
}

static bool list_documents(sn_request *request, sn_error *err) {
    (void)err;
    sn_answer(request, "documents", sn_workspace_to_json(request->server->workspace));
    return true;
}

static bool close_document(sn_request *request, sn_error *err) {
    sn_open_document *document = sn_request_document(request, err);
    if (document) sn_workspace_close(document);
    return document;
}

static bool move_in_history(sn_request *request, int step, sn_error *err) {
    sn_open_document *document = sn_request_document(request, err);
    if (!document) return false;
    sn_request_lock(request, document->editing);
    sn_state *left = sn_present_state(request, document);
    if (sn_history_move(document, step)) sn_view_drop(left);
    return answer_document(request, document);
}

static bool undo(sn_request *request, sn_error *err) {
    return move_in_history(request, -1, err);
}

static bool redo(sn_request *request, sn_error *err) {
    return move_in_history(request, 1, err);
}

/* The state still has the form of the file that was opened, so what was chosen for this path is chosen again. */
static json_t *saving_step(sn_request *request, const json_t *form, sn_error *err) {
    json_t *options = json_object_get(request->body, "options"), *step = sn_json_own(request->arena, json_object());
    if (options && !json_is_object(options)) {
        sn_error_set(err, SN_ERR_USAGE, "\"options\" must be an object");
        return NULL;
    }
    if (form) json_object_update(step, (json_t *)form);
    const char *name;
    json_t *value;
    json_object_foreach (options, name, value) {
        if (!json_is_null(value)) json_object_set(step, name, value);
    }
    json_object_set_new(step, "op", json_string("convert"));
    return step;
}

static void remember_form(sn_open_document *document, const json_t *step) {
    static const char *const names[] = {"fbx-version", "encoding"};
    json_object_clear(document->form);
    for (int i = 0; i < SN_COUNT(names); i++)
        if (json_object_get(step, names[i]))
            json_object_set_new(document->form, names[i], json_deep_copy(json_object_get(step, names[i])));
}

static bool save(sn_request *request, sn_error *err) {
    sn_open_document *document = sn_request_document(request, err);
    sn_served_job job = {.may_overwrite = sn_request_flag(request, "overwrite"), .is_passing = true};
    if (!document || !sn_request_output(request, "path", &job.output, err)) return false;
    sn_request_lock(request, document->editing);
    job.input = sn_present_path(request, document);
    job.start = sn_present_state(request, document);
    bool is_in_place = sn_text_equal(job.input, job.output) || sn_file_same(job.input, job.output);
    json_t *step = saving_step(request, is_in_place ? document->form : NULL, err);
    if (!step) return false;
    job.steps = sn_json_own(request->arena, json_pack("[O]", step));
    job.stamps = document->stamps;
    const sn_state *saved = sn_request_run(request, &job, err);
    if (!saved) return false;

    const sn_stamp_list *written = &saved->outcome.outputs;
    if (written->count > 0 &&
        sn_text_equal(written->items[0].path, job.output)) { /* not so with a file for each take */
        if (!is_in_place) json_object_clear(document->stamps);
        for (int i = 0; i < written->count; i++)
            remember_stamp(document, &written->items[i]);
        remember_form(document, step);
        sn_history_mark_saved(document, job.output, saved->plan.write.fbx_year);
    }
    sn_answer_outcome(request, saved);
    return answer_document(request, document);
}

const sn_route sn_document_routes[] = {
    {"open", open_document, {"path"}},
    {"documents", list_documents},
    {"close", close_document, {"document"}},
    {"undo", undo, {"document"}},
    {"redo", redo, {"document"}},
    {"save", save, {"document", "path", "options", "overwrite"}},
    {NULL},
};
