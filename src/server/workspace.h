/* The open documents. Each is a history of states, and a state is what a job in memory made of the one before. */
#pragma once

#include "engine/session.h"
#include "server/limits.h"
#include "server/request.h"

/* It never changes, so any number of requests read it at once. It goes when nothing holds it. */
typedef struct sn_state {
    int id;
    const sn_document *document;
    sn_plan plan; /* of the job that made it */
    sn_outcome outcome;
    const char *title;       /* names those steps */
    const char *path;        /* of its document at that time */
    struct sn_state *parent; /* whose memory it shares; or NULL */
    size_t memory;           /* with that of its ancestors */
    sn_session *session;     /* holds all of it */
    sn_mutex *viewing;       /* guards the two below, which view.c fills on demand */
    sn_session *view_session;
    struct sn_view *view;
    struct sn_workspace *workspace;
    sn_arena *arena;
    bool is_passing;
    int holders;
} sn_state;

enum { SN_KEPT_PREVIEWS = 2 }; /* the page may still be drawing one while it asks for the next */

typedef struct sn_open_document {
    int id;
    /* Held by a request that changes the history or saves, so that those take turns. It guards these two. */
    sn_mutex *editing;
    json_t *stamps; /* by path, of its files as they were read or saved */
    json_t *form;   /* the FBX version and encoding that it was last saved with, as options */
    /* The rest is the workspace's own. */
    json_t *path;
    sn_state *history[SN_MAX_UNDO_STEPS + 1], *previews[SN_KEPT_PREVIEWS];
    int count, present, saved_id, fbx_year, holders;
    sn_arena *arena;
    struct sn_workspace *workspace;
} sn_open_document;

typedef struct sn_workspace sn_workspace;

sn_workspace *sn_workspace_new(sn_arena *arena);

/* All that follows holds what it returns until the request ends, and gives NULL on failure. */

/* A state whose session is yet to run. With `is_passing` that may be a used one, which still has its rigs open. */
sn_state *sn_state_new(sn_request *request, sn_state *parent, bool is_passing, sn_error *err);

/* Those that the body names under "state" and "document". */
sn_state *sn_request_state(sn_request *request, sn_error *err);
sn_open_document *sn_request_document(sn_request *request, sn_error *err);

/* The document that has this file open; a new one, without a state, if there is none. */
sn_open_document *sn_workspace_open(sn_request *request, const char *path, sn_error *err);
void sn_workspace_close(sn_open_document *document);

/* NULL if it has none yet. */
sn_state *sn_present_state(sn_request *request, sn_open_document *document);
const char *sn_present_path(sn_request *request, sn_open_document *document);
bool sn_history_is_modified(sn_open_document *document);

/* It becomes the present one, in place of all that was undone; if it has no parent, in place of the whole history. */
void sn_history_add(sn_open_document *document, sn_state *state);
void sn_history_add_preview(sn_open_document *document, sn_state *state);

/* -1 to undo, 1 to redo. False at the end of the history. */
bool sn_history_move(sn_open_document *document, int step);

/* `fbx_year` is SN_NONE if the file has the version of the state's source. */
void sn_history_mark_saved(sn_open_document *document, const char *path, int fbx_year);

/* New references. */
json_t *sn_open_document_to_json(sn_open_document *document);
json_t *sn_workspace_to_json(sn_workspace *workspace);
