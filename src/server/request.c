#include "server/request.h"

#include "engine/report.h"

#include <limits.h>

bool sn_request_int(const sn_request *request, const char *key, int *out, sn_error *err) {
    const json_t *value = json_object_get(request->body, key);
    json_int_t number = json_integer_value(value);
    if (!json_is_integer(value) || number < INT_MIN || number > INT_MAX)
        return sn_fail(err, SN_ERR_USAGE, "\"%s\" must be a whole number", key);
    *out = (int)number;
    return true;
}

bool sn_request_text(const sn_request *request, const char *key, const char **out, sn_error *err) {
    *out = json_string_value(json_object_get(request->body, key));
    return *out || sn_fail(err, SN_ERR_USAGE, "\"%s\" must be text", key);
}

bool sn_request_has(const sn_request *request, const char *key) {
    const json_t *value = json_object_get(request->body, key);
    return value && !json_is_null(value);
}

bool sn_request_flag(const sn_request *request, const char *key) {
    const json_t *value = json_object_get(request->body, key);
    return json_is_true(value);
}

static void unlock(void *mutex) {
    sn_mutex_unlock(mutex);
}

void sn_request_lock(sn_request *request, sn_mutex *mutex) {
    sn_mutex_lock(mutex);
    sn_arena_defer(request->locks, unlock, mutex);
}

void sn_answer(sn_request *request, const char *key, json_t *value) {
    json_object_set_new(request->answer, key, value);
}

void sn_answer_all(sn_request *request, json_t *object) {
    json_object_update_new(request->answer, object);
}

json_t *sn_notes_to_json(const sn_notes *notes) {
    json_t *report = sn_job_report(&(sn_stamp_list){0}, notes, NULL);
    json_t *list = json_incref(json_object_get(report, "notes"));
    json_decref(report);
    return list;
}
