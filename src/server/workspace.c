#include "server/workspace.h"

#include "base/limits.h"
#include "formats/fbx/fbx.h"
#include "formats/fbx/form.h"

#include <stdlib.h>
#include <string.h>

enum { SPARE_SESSIONS = 2 };

struct sn_workspace {
    sn_mutex *mutex; /* held only for moments; it guards all here, every count of holders, and the histories */
    sn_open_document *documents[SN_MAX_OPEN_DOCUMENTS];
    sn_session *spares[SPARE_SESSIONS];
    int count, spare_count, last_id;
};

static sn_state *held(sn_state *state) {
    if (state) state->holders++;
    return state;
}

static void free_state(sn_state *state) {
    sn_workspace *workspace = state->workspace;
    sn_session_free(state->view_session);
    sn_mutex_lock(workspace->mutex);
    bool is_spared = state->session && state->is_passing && workspace->spare_count < SPARE_SESSIONS;
    if (is_spared) workspace->spares[workspace->spare_count++] = state->session;
    sn_mutex_unlock(workspace->mutex);
    if (!is_spared) sn_session_free(state->session);
    sn_arena_free(state->arena);
}

static void release_state(void *resource) {
    for (sn_state *state = resource, *parent; state; state = parent) {
        sn_mutex_lock(state->workspace->mutex);
        bool is_last = --state->holders == 0;
        sn_mutex_unlock(state->workspace->mutex);
        if (!is_last) return;
        parent = state->parent;
        if (state->session) sn_session_forget(state->session);
        free_state(state);
    }
}

static void release_document(void *resource) {
    sn_open_document *document = resource;
    sn_mutex_lock(document->workspace->mutex);
    bool is_last = --document->holders == 0;
    sn_mutex_unlock(document->workspace->mutex);
    if (!is_last) return;
    for (int i = 0; i < SN_KEPT_PREVIEWS; i++)
        release_state(document->previews[i]);
    while (document->count > 0)
        release_state(document->history[--document->count]);
    json_decref(document->path);
    json_decref(document->stamps);
    json_decref(document->form);
    sn_arena_free(document->arena);
}

static void free_workspace(void *resource) {
    sn_workspace *workspace = resource;
    while (workspace->count > 0)
        release_document(workspace->documents[--workspace->count]);
    while (workspace->spare_count > 0)
        sn_session_free(workspace->spares[--workspace->spare_count]);
}

sn_workspace *sn_workspace_new(sn_arena *arena) {
    sn_workspace *workspace = SN_NEW(arena, sn_workspace);
    workspace->mutex = sn_mutex_new(arena);
    sn_arena_defer(arena, free_workspace, workspace);
    return workspace;
}

/* Zeroed memory and a mutex, in an arena that outlives the request. */
typedef struct lodging {
    size_t size;
    sn_arena *arena;
    void *memory;
    sn_mutex *mutex;
} lodging;

static bool furnish(void *context, sn_error *err) {
    (void)err;
    lodging *room = context;
    room->memory = sn_alloc(room->arena, 1, room->size);
    room->mutex = sn_mutex_new(room->arena);
    return true;
}

static bool lodge(lodging *room, sn_error *err) {
    room->arena = sn_arena_root(SN_MAX_MEMORY);
    if (room->arena && sn_arena_guard(room->arena, furnish, room, err)) return true;
    sn_arena_free(room->arena);
    return sn_fail(err, SN_ERR_LIMIT, "out of memory");
}

sn_state *sn_state_new(sn_request *request, sn_state *parent, bool is_passing, sn_error *err) {
    sn_workspace *workspace = request->server->workspace;
    lodging room = {sizeof(sn_state)};
    if (!lodge(&room, err)) return NULL;
    sn_state *state = room.memory;
    *state = (sn_state){
        .viewing = room.mutex, .arena = room.arena, .workspace = workspace, .holders = 1, .is_passing = is_passing};
    sn_mutex_lock(workspace->mutex);
    state->id = ++workspace->last_id;
    state->parent = held(parent);
    if (is_passing && workspace->spare_count > 0) state->session = workspace->spares[--workspace->spare_count];
    sn_mutex_unlock(workspace->mutex);
    sn_arena_defer(request->arena, release_state, state);
    if (!state->session) state->session = sn_session_new(SN_MAX_MEMORY);
    if (!state->session) sn_error_set(err, SN_ERR_LIMIT, "out of memory");
    return state->session ? state : NULL;
}

static sn_state *state_of(const sn_open_document *document, int id) {
    for (int i = 0; i < document->count; i++)
        if (document->history[i]->id == id) return document->history[i];
    for (int i = 0; i < SN_KEPT_PREVIEWS; i++)
        if (document->previews[i] && document->previews[i]->id == id) return document->previews[i];
    return NULL;
}

sn_state *sn_request_state(sn_request *request, sn_error *err) {
    sn_workspace *workspace = request->server->workspace;
    sn_state *state = NULL;
    int id;
    if (!sn_request_int(request, "state", &id, err)) return NULL;
    sn_mutex_lock(workspace->mutex);
    for (int i = 0; i < workspace->count && !state; i++)
        state = held(state_of(workspace->documents[i], id));
    sn_mutex_unlock(workspace->mutex);
    sn_arena_defer(request->arena, release_state, state);
    if (!state) sn_error_set(err, SN_ERR_USAGE, "state %d is gone", id);
    return state;
}

sn_open_document *sn_request_document(sn_request *request, sn_error *err) {
    sn_workspace *workspace = request->server->workspace;
    sn_open_document *document = NULL;
    int id;
    if (!sn_request_int(request, "document", &id, err)) return NULL;
    sn_mutex_lock(workspace->mutex);
    for (int i = 0; i < workspace->count; i++)
        if (workspace->documents[i]->id == id && workspace->documents[i]->count > 0) document = workspace->documents[i];
    if (document) document->holders++;
    sn_mutex_unlock(workspace->mutex);
    if (document) sn_arena_defer(request->arena, release_document, document);
    if (!document) sn_error_set(err, SN_ERR_USAGE, "document %d is not open", id);
    return document;
}

static sn_open_document *add_document(sn_workspace *workspace, const char *path, sn_error *err) {
    lodging room = {sizeof(sn_open_document)};
    if (workspace->count == SN_MAX_OPEN_DOCUMENTS) {
        sn_error_set(err, SN_ERR_LIMIT, "%d files are open, which is the limit; close some", SN_MAX_OPEN_DOCUMENTS);
        return NULL;
    }
    if (!lodge(&room, err)) return NULL;
    sn_open_document *document = room.memory;
    *document = (sn_open_document){++workspace->last_id, room.mutex,   json_object(),       json_object(),
                                   sn_json_text(path),   .holders = 1, .arena = room.arena, .workspace = workspace};
    return workspace->documents[workspace->count++] = document;
}

sn_open_document *sn_workspace_open(sn_request *request, const char *path, sn_error *err) {
    sn_workspace *workspace = request->server->workspace;
    sn_open_document *document = NULL;
    sn_mutex_lock(workspace->mutex);
    for (int i = 0; i < workspace->count && !document; i++) {
        const char *known = json_string_value(workspace->documents[i]->path);
        if (strcmp(known, path) == 0 || sn_file_same(known, path)) document = workspace->documents[i];
    }
    if (!document) document = add_document(workspace, path, err);
    if (document) document->holders++;
    sn_mutex_unlock(workspace->mutex);
    if (document) sn_arena_defer(request->arena, release_document, document);
    return document;
}

void sn_workspace_close(sn_open_document *document) {
    sn_workspace *workspace = document->workspace;
    int kept = 0;
    sn_mutex_lock(workspace->mutex);
    for (int i = 0; i < workspace->count; i++)
        if (workspace->documents[i] != document) workspace->documents[kept++] = workspace->documents[i];
    document->holders -= workspace->count - kept; /* never the last, since the request holds it too */
    workspace->count = kept;
    sn_mutex_unlock(workspace->mutex);
}

sn_state *sn_present_state(sn_request *request, sn_open_document *document) {
    sn_mutex_lock(document->workspace->mutex);
    sn_state *state = document->count ? held(document->history[document->present]) : NULL;
    sn_mutex_unlock(document->workspace->mutex);
    sn_arena_defer(request->arena, release_state, state);
    return state;
}

const char *sn_present_path(sn_request *request, sn_open_document *document) {
    sn_mutex_lock(document->workspace->mutex);
    json_t *path = json_copy(document->path);
    sn_mutex_unlock(document->workspace->mutex);
    return json_string_value(sn_json_own(request->arena, path));
}

static bool is_modified(const sn_open_document *document) {
    return document->count > 0 && document->history[document->present]->id != document->saved_id;
}

bool sn_history_is_modified(sn_open_document *document) {
    sn_mutex_lock(document->workspace->mutex);
    bool answer = is_modified(document);
    sn_mutex_unlock(document->workspace->mutex);
    return answer;
}

void sn_history_add(sn_open_document *document, sn_state *state) {
    sn_state *dropped[SN_MAX_UNDO_STEPS + 1];
    int dropped_count = 0;
    sn_mutex_lock(document->workspace->mutex);
    while (document->count > (state->parent ? document->present + 1 : 0))
        dropped[dropped_count++] = document->history[--document->count];
    if (document->count == SN_COUNT(document->history)) {
        dropped[dropped_count++] = document->history[0];
        document->count--;
        for (int i = 0; i < document->count; i++)
            document->history[i] = document->history[i + 1];
    }
    document->present = document->count++;
    document->history[document->present] = held(state);
    sn_mutex_unlock(document->workspace->mutex);
    for (int i = 0; i < dropped_count; i++)
        release_state(dropped[i]);
}

void sn_history_add_preview(sn_open_document *document, sn_state *state) {
    sn_mutex_lock(document->workspace->mutex);
    sn_state **oldest = document->previews; /* by when it was asked for, since a slow one may end after later ones */
    for (int i = 1; i < SN_KEPT_PREVIEWS && *oldest; i++)
        if (!document->previews[i] || document->previews[i]->id < (*oldest)->id) oldest = &document->previews[i];
    sn_state *dropped = *oldest;
    *oldest = held(state);
    sn_mutex_unlock(document->workspace->mutex);
    release_state(dropped);
}

bool sn_history_move(sn_open_document *document, int step) {
    sn_mutex_lock(document->workspace->mutex);
    bool can_move = document->present + step >= 0 && document->present + step < document->count;
    if (can_move) document->present += step;
    sn_mutex_unlock(document->workspace->mutex);
    return can_move;
}

void sn_history_mark_saved(sn_open_document *document, const char *path, int fbx_year) {
    json_t *text = sn_json_text(path);
    sn_mutex_lock(document->workspace->mutex);
    json_decref(document->path);
    document->path = text;
    document->saved_id = document->history[document->present]->id;
    document->fbx_year = fbx_year;
    sn_mutex_unlock(document->workspace->mutex);
}

static json_t *titles(const sn_open_document *document, int first, int end) {
    json_t *list = json_array();
    for (int i = first; i < end; i++)
        json_array_append_new(list, sn_json_text(document->history[i]->title));
    return list;
}

static json_t *describe(const sn_open_document *document) {
    const sn_state *state = document->history[document->present];
    const sn_document *content = state->document;
    sn_error only_read;
    const sn_format *format = sn_format_for_output(json_string_value(document->path), &only_read);
    if (!format) format = content->format;
    int year = document->fbx_year;
    if (year == SN_NONE) year = sn_fbx_saved_year(content->format == &sn_fbx_format ? content->source.tree : NULL);
    return json_pack(
        "{si so ss so so so sb si}", "id", document->id, "path", json_copy(document->path), "format",
        format ? format->name : "", "fbx_version", format == &sn_fbx_format ? json_integer(year) : json_null(), "done",
        titles(document, 1, document->present + 1), "undone", titles(document, document->present + 1, document->count),
        "is_modified", is_modified(document), "state", state->id);
}

json_t *sn_open_document_to_json(sn_open_document *document) {
    sn_mutex_lock(document->workspace->mutex);
    json_t *description = describe(document);
    sn_mutex_unlock(document->workspace->mutex);
    return description;
}

json_t *sn_workspace_to_json(sn_workspace *workspace) {
    json_t *list = json_array();
    sn_mutex_lock(workspace->mutex);
    for (int i = 0; i < workspace->count; i++)
        if (workspace->documents[i]->count > 0) json_array_append_new(list, describe(workspace->documents[i]));
    sn_mutex_unlock(workspace->mutex);
    return list;
}
