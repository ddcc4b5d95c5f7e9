/* One call of a route. Many run at once, each on a thread of its own. */
#pragma once

#include "base/notes.h"
#include "server/server.h"

/* The failures that the page treats in a way of their own. */
typedef enum sn_refusal { SN_NOT_REFUSED, SN_REFUSED_FORBIDDEN, SN_REFUSED_CHANGED, SN_REFUSED_EXISTS } sn_refusal;

typedef struct sn_request {
    sn_arena *arena; /* lasts until the answer is sent */
    sn_arena *locks; /* a child of that, freed as soon as the route returns */
    const sn_server *server;
    const json_t *body; /* an object */
    json_t *answer;     /* an empty object to fill */
    sn_bytes bytes;     /* the answer instead, if it has data */
    sn_notes notes;     /* besides those of its job */
    sn_refusal refusal;
    const json_t *failed_check; /* the result that goes with a failure, or NULL */
} sn_request;

/* As sn_fail. */
#define sn_refuse(request, why, err, ...) ((request)->refusal = (why), sn_fail(err, SN_ERR_FILE, __VA_ARGS__))

/* Each fails if the body lacks the key, or has a value of another type there. */
bool sn_request_int(const sn_request *request, const char *key, int *out, sn_error *err);
bool sn_request_text(const sn_request *request, const char *key, const char **out, sn_error *err);

/* Whether the body has that key with anything but null; and with true. */
bool sn_request_has(const sn_request *request, const char *key);
bool sn_request_flag(const sn_request *request, const char *key);

/* Holds the mutex until the route returns, also if memory runs out, so the route may allocate meanwhile. */
void sn_request_lock(sn_request *request, sn_mutex *mutex);

/* Takes the reference. */
void sn_answer(sn_request *request, const char *key, json_t *value);

/* Adds all of an object's members, and takes the reference. */
void sn_answer_all(sn_request *request, json_t *object);

/* A new reference to [{"kind", "text"}]. */
json_t *sn_notes_to_json(const sn_notes *notes);
