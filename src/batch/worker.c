#include "batch/worker.h"

#include "base/clock.h"
#include "base/limits.h"
#include "base/link.h"
#include "base/text.h"
#include "batch/wire.h"
#include "engine/session.h"

static const double SECONDS_BETWEEN_NEWS = 0.25;

typedef struct worker {
    sn_link *parent;
    sn_session *session;
    const sn_recipe *recipe;
    sn_buffer message;
    const char *output; /* of the job under way */
    double last_news;   /* seconds */
} worker;

static sn_buffer *begin_message(worker *self, sn_worker_message kind) {
    self->message.size = 0;
    sn_wire_add_number(&self->message, kind);
    return &self->message;
}

static bool send_message(worker *self) {
    return sn_link_send(self->parent, sn_buffer_bytes(&self->message));
}

static bool tell_progress(void *context, double done) {
    worker *self = context;
    double now = sn_clock_seconds();
    if (now - self->last_news < SECONDS_BETWEEN_NEWS) return true;
    self->last_news = now;
    sn_wire_add_number(begin_message(self, SN_WORKER_PROGRESS),
                       done > 0 ? (uint64_t)(done * SN_WORKER_PROGRESS_STEPS) : 0);
    return send_message(self);
}

/* Clips may share a side file, such as a texture, if they agree on it. They never share the output itself. */
static bool claim_files(void *context, sn_arena *arena, const sn_file_list *files, sn_error *err) {
    worker *self = context;
    sn_stamp_list claims = {0};
    for (int i = 0; i < files->count; i++) {
        const sn_file *file = &files->items[i];
        uint64_t hash = sn_text_equal(file->path, self->output) ? 0 : sn_hash(file->content);
        SN_PUSH(arena, claims, (sn_stamp){file->path, true, file->content.size, hash});
    }
    sn_wire_add_stamps(begin_message(self, SN_WORKER_CLAIM), &claims, NULL);
    sn_bytes answer;
    if (!send_message(self) || !sn_link_receive(self->parent, &answer))
        return sn_fail(err, SN_ERR_CANCELLED, "stopped; nothing was written");
    sn_wire_reader reader = sn_wire_open(answer);
    const char *refusal = sn_wire_text(&reader);
    sn_link_set_writing(self->parent, !*refusal);
    return !*refusal || sn_fail(err, SN_ERR_FILE, "%s", refusal);
}

static void add_outcome(sn_arena *arena, sn_buffer *out, const sn_outcome *outcome, const char *error) {
    sn_stamp_list inputs = {0};
    for (int i = 0; i < outcome->inputs.list.count; i++)
        SN_PUSH(arena, inputs, outcome->inputs.list.items[i].stamp);
    sn_wire_add_stamps(out, &inputs, NULL);
    sn_wire_add_stamps(out, &outcome->outputs, NULL);
    sn_wire_add_number(out, (uint64_t)outcome->notes.list.count);
    for (int i = 0; i < outcome->notes.list.count; i++) {
        sn_wire_add_number(out, outcome->notes.list.items[i].kind);
        sn_wire_add_text(out, outcome->notes.list.items[i].text);
    }
    sn_wire_add_text(out, error);
    sn_buffer_add_text(out, "[");
    for (int i = 0; i < outcome->results.count && !*error; i++) {
        sn_buffer_add_text(out, i ? "," : "");
        sn_json_write(out, outcome->results.items[i], false);
    }
    sn_wire_add_text(out, "]");
}

static void build_clip(sn_arena *arena, worker *self, sn_wire_reader *request) {
    const char *input = sn_text_format(arena, "%s", sn_wire_text(request));
    self->output = sn_text_format(arena, "%s", sn_wire_text(request));
    self->last_news = sn_clock_seconds();
    sn_job job = {input, &self->recipe->plan, self->output, .watcher = {self, tell_progress, claim_files}};
    sn_outcome outcome;
    sn_error failure;
    bool built = sn_session_run(self->session, &job, &outcome, &failure);
    sn_link_set_writing(self->parent, false);
    add_outcome(arena, begin_message(self, SN_WORKER_DONE), &outcome, built ? "" : failure.message);
    send_message(self);
}

static void release_session(void *session) {
    sn_session_free(session);
}

bool sn_worker_serve(sn_arena *arena, const sn_recipe *recipe, sn_error *err) {
    worker self = {sn_link_to_parent(arena, err), .recipe = recipe, .message.arena = arena};
    if (!self.parent) return false;
    self.session = sn_session_new(SN_MAX_MEMORY);
    if (!self.session) return sn_fail(err, SN_ERR_LIMIT, "out of memory");
    sn_arena_defer(arena, release_session, self.session);
    sn_wire_add_number(begin_message(&self, SN_WORKER_READY), recipe->fingerprint);
    send_message(&self);
    for (sn_bytes job; sn_link_receive(self.parent, &job);) {
        sn_wire_reader request = sn_wire_open(job);
        if (sn_wire_number(&request) != recipe->fingerprint) break;
        sn_arena *scratch = sn_arena_child(arena);
        build_clip(scratch, &self, &request);
        sn_arena_free(scratch);
    }
    return true;
}
