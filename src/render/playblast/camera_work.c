#include "render/playblast/camera_work.h"

#include "render/playblast/follow.h"

static const double LOOKS_PER_SECOND = 6; /* at where the action is; each costs as much as skinning a frame */
static const double LEAST_STATURE = 0.25; /* of the subject's size, for what lies flat */
static const double HUMAN_STATURE = 1.8, HUMAN_GRID_STEP = 0.5; /* metres */
static const double FLOOR_MARGIN = 3;                           /* statures around the action */

/* Frames of the screening between two cuts. */
typedef struct stretch {
    int first, count, camera;
} stretch;

bool sn_version_has_camera(const sn_version *version) {
    return !version->follows && (version->camera != SN_NONE || version->subject.figure.take->cuts.count > 0);
}

/* `cut` is where the search goes on from. */
static void advance_cut(const sn_screening *screening, int version, int frame, int *cut) {
    const sn_take *take = screening->versions[version].subject.figure.take;
    sn_ticks time = sn_screening_time(screening, version, frame) + sn_frames_to_ticks(screening->rate, SN_ON_FRAME);
    while (*cut + 1 < take->cuts.count && take->cuts.items[*cut + 1].time <= time)
        ++*cut;
}

static stretch stretch_from(const sn_screening *screening, int version, int first, int *cut) {
    const sn_version *v = &screening->versions[version];
    advance_cut(screening, version, first, cut);
    stretch s = {first, 1, v->camera};
    if (s.camera == SN_NONE && sn_version_has_camera(v)) s.camera = v->subject.figure.take->cuts.items[*cut].camera;
    for (int own = *cut; first + s.count < screening->frame_count; s.count++) {
        advance_cut(screening, version, first + s.count, cut);
        if (*cut != own) break;
    }
    return s;
}

static sn_bounds look_at_action(sn_arena *arena, sn_screening *screening, int frame, sn_action *action) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_bounds box = sn_bounds_empty();
    for (int version = 0; version < screening->version_count; version++) {
        sn_subject *subject = &screening->versions[version].subject;
        sn_figure_pose(&subject->figure, sn_screening_time(screening, version, frame));
        sn_bounds own = sn_subject_outline(scratch, subject).bounds;
        sn_bounds_add(&box, own.low);
        sn_bounds_add(&box, own.high);
        action->stature = fmax(action->stature, fmax(sn_bounds_size(&own).y, LEAST_STATURE * subject->size));
    }
    action->heading = sn_v3_add(action->heading, sn_figure_heading(&screening->versions[0].subject.figure));
    sn_arena_free(scratch);
    return box;
}

static sn_action survey(sn_arena *arena, sn_screening *screening, stretch s) {
    sn_bounds *boxes = SN_ARRAY(arena, sn_bounds, s.count);
    sn_action action = {boxes, s.count, sn_rate_fps(screening->rate), .floor_height = screening->floor_height};
    int stride = (int)fmax(action.fps / LOOKS_PER_SECOND, 1);
    boxes[0] = look_at_action(arena, screening, s.first, &action);
    for (int from = 0; from + 1 < s.count; from += stride) {
        int to = SN_MIN(from + stride, s.count - 1);
        boxes[to] = look_at_action(arena, screening, s.first + to, &action);
        for (int i = from + 1; i < to; i++) {
            double share = (double)(i - from) / (to - from);
            boxes[i] = (sn_bounds){sn_v3_lerp(boxes[from].low, boxes[to].low, share),
                                   sn_v3_lerp(boxes[from].high, boxes[to].high, share)};
        }
    }
    action.heading = sn_v3_length(action.heading) > 0 ? sn_v3_unit(action.heading) : sn_v3(0, 0, 1);
    return action;
}

/* It changes only by powers of ten, so all shots with people in them have one grid. */
static double grid_step(double stature) {
    return HUMAN_GRID_STEP * sn_pow(10, round(sn_log10(stature / HUMAN_STATURE)));
}

static void film_through_camera(sn_screening *screening, int version, stretch s, const sn_action *action,
                                sn_setup *setups) {
    sn_bounds all = sn_bounds_empty();
    for (int i = 0; i < s.count; i++) {
        sn_bounds_add(&all, action->boxes[i].low);
        sn_bounds_add(&all, action->boxes[i].high);
    }
    sn_floor floor = {sn_bounds_center(&all), sn_bounds_longest_side(&all) / 2 + FLOOR_MARGIN * action->stature};
    sn_figure *figure = &screening->versions[version].subject.figure;
    for (int i = 0; i < s.count; i++) {
        sn_figure_pose(figure, sn_screening_time(screening, version, s.first + i));
        setups[i] = (sn_setup){sn_lens_view_of(figure, s.camera, screening->size),
                               figure->scene->nodes.items[s.camera].name, .floor = floor};
    }
}

static void follow(sn_arena *arena, const sn_screening *screening, const sn_action *action, sn_setup *setups) {
    const sn_shot *shots =
        sn_follow_action(arena, action, screening->angle, screening->size.width, screening->size.height);
    for (int i = 0; i < action->count; i++)
        setups[i] = (sn_setup){{shots[i].view, {0, 0, screening->size.width, screening->size.height}},
                               .floor = {shots[i].target, shots[i].reach}};
}

sn_setup *sn_plan_camera_work(sn_arena *arena, sn_screening *screening, int version) {
    sn_setup *all = SN_ARRAY(arena, sn_setup, screening->frame_count);
    for (int first = 0, cut = 0; first < screening->frame_count;) {
        sn_arena *scratch = sn_arena_child(arena);
        stretch s = stretch_from(screening, version, first, &cut);
        sn_action action = survey(scratch, screening, s);
        sn_setup *setups = all + first;
        if (s.camera == SN_NONE)
            follow(scratch, screening, &action, setups);
        else
            film_through_camera(screening, version, s, &action, setups);
        for (int i = 0; i < s.count; i++) {
            setups[i].lit_for = &setups[s.count / 2].lens.view;
            setups[i].floor.center.y = screening->floor_height;
            setups[i].floor.grid_step = grid_step(action.stature);
            setups[i].stature = action.stature;
        }
        first += s.count;
        sn_arena_free(scratch);
    }
    return all;
}
