#include "server/view.h"

#include "base/limits.h"
#include "motion/cast.h"
#include "rig/puppet/show.h"
#include "server/jobs.h"
#include "server/planning.h"

int sn_shape_count(const sn_mesh *mesh) {
    int count = 0;
    for (int i = 0; mesh && i < mesh->morph_count; i++)
        count += mesh->morphs[i].shape_count;
    return count;
}

int64_t sn_first_frame(const sn_scene *scene, const sn_take *take) {
    return llround(sn_ticks_to_frames(scene->rate, take->start));
}

int64_t sn_last_frame(const sn_scene *scene, const sn_take *take) {
    return sn_first_frame(scene, take) + llround(fmax(0, sn_ticks_to_frames(scene->rate, take->stop - take->start)));
}

static void lay_out_frame(sn_arena *arena, sn_view *view) {
    int count = view->scene->nodes.count;
    view->lens_offsets = SN_ARRAY(arena, int, count);
    view->morph_offsets = SN_ARRAY(arena, int, count);
    view->frame_size = (SN_MATRIX_FLOATS + 1) * count;
    for (int node = 0; node < count; node++)
        if (view->scene->nodes.items[node].camera) view->lens_offsets[node] = view->frame_size++;
    for (int node = 0; node < count; node++) {
        view->morph_offsets[node] = view->frame_size;
        view->frame_size += sn_shape_count(view->scene->nodes.items[node].mesh);
    }
}

typedef struct view_options {
    sn_state *state;
} view_options;

/* A scene whose rig is missing, or that holds no character, is drawn all the same. */
static bool make_view(sn_step *step, const void *options, sn_error *err) {
    (void)err;
    sn_state *state = ((const view_options *)options)->state;
    sn_view *view = SN_NEW(step->arena, sn_view);
    sn_character *character = SN_NEW(step->arena, sn_character);
    sn_error cause;
    view->notes.arena = step->arena;
    if (!sn_step_open_troupe(step, sn_state_rig_files(step->arena, state), (sn_text_list){0}, &view->troupe, &cause)) {
        sn_notes_add(&view->notes, SN_NOTE_WARNING, "drawn without its rig: %s", cause.message);
        view->troupe = (sn_troupe){0};
    }
    if (sn_step_characterize(step, step->document, NULL, character, &cause)) view->character = character;
    view->scene = step->document->scene;
    view->is_shown = SN_ARRAY(step->arena, bool, view->scene->takes.count);
    lay_out_frame(step->arena, view);
    state->view = view;
    return true;
}

/* It is an operation so that the rigs and character files come through the executor, and so through the fence. */
static bool fill_view(sn_request *request, sn_state *state, sn_error *err) {
    static const sn_op op = {.name = "view", .run = make_view};
    if (!state->view_session) state->view_session = sn_session_new(SN_MAX_MEMORY);
    if (!state->view_session) return sn_fail(err, SN_ERR_LIMIT, "out of memory");
    sn_planned_step step = {&op, &(view_options){state}};
    sn_plan plan = {.steps = {&step, 1}, .read = sn_read_defaults(), .write = sn_write_defaults()};
    sn_outcome outcome;
    return sn_request_run_in(request, state->view_session, &(sn_served_job){state->path, state}, &plan, &outcome, err);
}

sn_view *sn_request_view(sn_request *request, sn_error *err) {
    sn_state *state = sn_request_state(request, err);
    if (!state) return NULL;
    sn_request_lock(request, state->viewing);
    return state->view || fill_view(request, state, err) ? state->view : NULL;
}

typedef struct showing {
    const sn_troupe *troupe;
    sn_take *take;
} showing;

static bool show_take(void *context, sn_error *err) {
    const showing *work = context;
    return sn_troupe_show(work->troupe, work->take, SN_SHOW_JOINTS | SN_SHOW_FRAMES, NULL, err);
}

bool sn_request_take(sn_request *request, sn_view *view, const sn_take **out, sn_error *err) {
    int index;
    *out = NULL;
    if (!sn_request_int(request, "take", &index, err)) return false;
    if (index == SN_NONE) return true;
    if (index < 0 || index >= view->scene->takes.count) return sn_fail(err, SN_ERR_USAGE, "there is no take %d", index);
    showing work = {&view->troupe, &view->scene->takes.items[index]};
    *out = work.take;
    if (!view->is_shown[index]) view->is_shown[index] = sn_arena_guard(view->scene->arena, show_take, &work, err);
    return view->is_shown[index];
}

void sn_view_drop(sn_state *state) {
    sn_mutex_lock(state->viewing);
    sn_session_free(state->view_session);
    state->view_session = NULL;
    state->view = NULL;
    sn_mutex_unlock(state->viewing);
}
