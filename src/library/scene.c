#include "library/scene.h"

#include "base/arena_use.h"
#include "base/limits.h"
#include "base/text.h"
#include "library/job.h"

#include <math.h>
#include <stdlib.h>

static const double LARGEST_NUMBER = 1e30; /* files hold floats */

static sinew_scene *scene_without_document(sn_error *err) {
    sinew_scene *scene = calloc(1, sizeof *scene);
    if (scene) scene->root = sn_arena_root(SN_MAX_MEMORY);
    if (scene && scene->root) return scene;
    free(scene);
    sn_error_set(err, SN_ERR_LIMIT, "out of memory");
    return NULL;
}

void sinew_scene_free(sinew_scene *scene) {
    if (scene) sn_arena_free(scene->root);
    free(scene);
}

static sinew_status hand_over(sinew_session *session, sinew_scene *scene, bool is_made, sinew_scene **out) {
    if (!is_made) sinew_scene_free(scene);
    *out = is_made ? scene : NULL;
    return sn_library_end(session, is_made);
}

static bool start_empty(void *context, sn_error *err) {
    (void)err;
    sinew_scene *scene = context;
    scene->document = sn_document_wrap(scene->root, sn_scene_new(scene->root));
    return true;
}

sinew_status sinew_scene_new(sinew_session *session, double fps, sinew_scene **scene) {
    sn_error *err = &session->error;
    sn_library_begin(session);
    sinew_scene *made = scene_without_document(err);
    bool is_made = made &&
                   ((fps >= 1 && fps <= 1000) || sn_fail(err, SN_ERR_USAGE, "the frame rate must be from 1 to 1000")) &&
                   sn_arena_guard(made->root, start_empty, made, err);
    if (is_made) made->document->scene->rate = sn_rate_from_typed(fps);
    return hand_over(session, made, is_made, scene);
}

/* A job has an executor of its own, which the scene keeps if it takes the result. */
typedef struct scene_job {
    sinew_scene *scene;
    sn_library_job job;
} scene_job;

static void release_executor(void *executor) {
    sn_session_free(executor);
}

static bool make_room(void *context, sn_error *err) {
    scene_job *self = context;
    self->job.home = sn_arena_child(self->scene->root);
    self->job.executor = sn_session_new(SN_MAX_MEMORY);
    if (!self->job.executor) return sn_fail(err, SN_ERR_LIMIT, "out of memory");
    sn_arena_defer(self->job.home, release_executor, self->job.executor);
    return true;
}

static bool keeps_numbers(const sn_scene *before, const sn_scene *after) {
    bool is_kept = after->nodes.count >= before->nodes.count && after->takes.count >= before->takes.count;
    for (int i = 0; is_kept && i < before->nodes.count; i++)
        is_kept = sn_text_equal(before->nodes.items[i].name, after->nodes.items[i].name) &&
                  before->nodes.items[i].parent == after->nodes.items[i].parent;
    for (int i = 0; is_kept && i < before->takes.count; i++)
        is_kept = sn_text_equal(before->takes.items[i].name, after->takes.items[i].name);
    return is_kept;
}

static bool keep_result(void *context, sn_error *err) {
    (void)err;
    scene_job *self = context;
    sinew_scene *scene = self->scene;
    sn_arena *home = self->job.home;
    sn_sources sources = sn_sources_after(home, &scene->sources, &self->job.job, &self->job.outcome);
    sn_arena_charge(home, sn_session_settle(self->job.executor));
    sn_document *document = sn_document_clone(home, self->job.outcome.document);
    document->path = sn_absolute_path(home, document->path);
    scene->generation += scene->document && !keeps_numbers(scene->document->scene, document->scene);
    scene->document = document;
    scene->sources = sources;
    return true;
}

static bool edits(const sn_job *job) {
    for (int i = 0; i < job->plan->steps.count && !job->output; i++)
        if (sn_op_gives_scene(job->plan->steps.items[i].op)) return true;
    return false;
}

static bool run_job(sinew_session *session, sinew_scene *scene, const char *text, sinew_progress progress,
                    void *context) {
    scene_job self = {
        scene,
        {session, text, progress, context, .start = scene->document, .sources = scene->sources, .keeps_edits = true}};
    bool is_done = sn_arena_guard(scene->root, make_room, &self, &session->error) && sn_library_job_run(&self.job);
    bool is_kept = is_done && (!scene->document || edits(&self.job.job));
    if (is_kept) is_done = is_kept = sn_arena_guard(scene->root, keep_result, &self, &session->error);
    if (!is_kept) sn_arena_free(self.job.home);
    return is_done;
}

sinew_status sinew_scene_open(sinew_session *session, const char *job, sinew_progress progress, void *context,
                              sinew_scene **scene) {
    sn_library_begin(session);
    sinew_scene *made = scene_without_document(&session->error);
    return hand_over(session, made, made && run_job(session, made, job, progress, context), scene);
}

sinew_status sinew_scene_run(sinew_session *session, sinew_scene *scene, const char *job, sinew_progress progress,
                             void *context) {
    sn_library_begin(session);
    return sn_library_end(session, run_job(session, scene, job, progress, context));
}

typedef struct pending_call {
    sinew_scene *scene;
    sn_arena *earlier_scratch;
    sn_scene_work *work;
    void *context;
} pending_call;

static bool start_call(void *context, sn_error *err) {
    const pending_call *self = context;
    sinew_scene *scene = self->scene;
    scene->scratch = sn_arena_child(scene->root);
    return self->work(&(sn_scene_call){scene->document->scene, scene->scratch, scene->sources.input, scene->generation},
                      self->context, err);
}

sinew_status sn_scene_call_run(sinew_session *session, sinew_scene *scene, sn_scene_work *work, void *context) {
    /* What the latest call returned may be what this one is given. */
    pending_call self = {scene, scene->scratch, work, context};
    scene->scratch = NULL;
    sn_library_begin(session);
    bool is_done = sn_arena_guard(scene->root, start_call, &self, &session->error);
    sn_arena_free(self.earlier_scratch);
    if (!is_done && scene->sources.input) sn_error_locate(&session->error, "%s", scene->sources.input);
    return sn_library_end(session, is_done);
}

bool sn_check_index(const char *noun, int index, int count, sn_error *err) {
    return (index >= 0 && index < count) ||
           sn_fail(err, SN_ERR_USAGE, "there is no %s %d; it has %d, numbered from 0", noun, index, count);
}

bool sn_take_or_rest(sn_scene *scene, int index, sn_take **take, sn_error *err) {
    if (index != SINEW_REST && !sn_check_index("take", index, scene->takes.count, err)) return false;
    *take = index == SINEW_REST ? NULL : &scene->takes.items[index];
    return true;
}

bool sn_check_struct_size(size_t given, size_t least, const char *type, sn_error *err) {
    return given >= least || sn_fail(err, SN_ERR_USAGE, "set the size of the %s to sizeof(%s)", type, type);
}

bool sn_check_finite(const double *numbers, size_t count, const char *noun, sn_error *err) {
    if (count > 0 && !numbers) return sn_fail(err, SN_ERR_USAGE, "the %s are missing", noun);
    for (size_t i = 0; i < count; i++)
        if (!(fabs(numbers[i]) <= LARGEST_NUMBER))
            return sn_fail(err, SN_ERR_USAGE, "number %zu of the %s is %g, which no file can hold", i, noun,
                           numbers[i]);
    return true;
}

bool sn_times_to_ticks(sn_arena *arena, const double *seconds, int count, sn_frames *out, sn_error *err) {
    if (count < 0 || count > SN_MAX_FRAMES)
        return sn_fail(err, SN_ERR_LIMIT, "%d times are given, and the most is %d", count, SN_MAX_FRAMES);
    if (!sn_check_finite(seconds, (size_t)count, "times", err)) return false;
    sn_ticks *ticks = SN_ARRAY_UNSET(arena, sn_ticks, count);
    for (int i = 0; i < count; i++)
        ticks[i] = sn_seconds_to_ticks(seconds[i]);
    *out = (sn_frames){ticks, count};
    return true;
}

const double *sn_times_to_seconds(sn_arena *arena, const sn_ticks *ticks, int count) {
    double *seconds = SN_ARRAY_UNSET(arena, double, count);
    for (int i = 0; i < count; i++)
        seconds[i] = sn_ticks_to_seconds(ticks[i]);
    return seconds;
}
