#include "cutscene/cuts.h"

#include "base/limits.h"
#include "base/path.h"
#include "base/text.h"
#include "base/unique.h"
#include "cutscene/shot.h"

#include <string.h>

typedef struct search {
    sn_arena *arena;
    const sn_scene *scene;
    const sn_memory *memory;
    sn_frame_range held; /* by the take */
    sn_map cameras;      /* by name, with and without namespaces */
    sn_found_cuts cuts;
} search;

static void index_cameras(search *s) {
    for (int pass = 0; pass < 2; pass++)
        for (int node = 0; node < s->scene->nodes.count; node++) {
            const char *name = s->scene->nodes.items[node].name;
            if (s->scene->nodes.items[node].camera)
                sn_map_put_text(s->arena, &s->cameras, pass ? name : sn_name_without_namespace(name), node);
        }
}

static int64_t overlap(sn_frame_range a, sn_frame_range b) {
    return SN_MIN(a.last, b.last) - SN_MAX(a.first, b.first) + 1;
}

/* Of those with the cut's camera, the one that it overlaps most. */
static const sn_remembered_shot *recall(const search *s, const sn_found_cut *cut) {
    const sn_remembered_shot *best = NULL;
    for (int i = 0; i < s->memory->shots.count; i++) {
        const sn_remembered_shot *shot = &s->memory->shots.items[i];
        if (sn_map_get_text(&s->cameras, shot->camera) == cut->camera &&
            (!best || overlap(shot->frames, cut->frames) > overlap(best->frames, cut->frames)))
            best = shot;
    }
    return best;
}

/* A cut of the same length has been moved, and one of another that still overlaps has been trimmed. */
static void take_from_memory(const search *s, sn_found_cut *cut) {
    const sn_remembered_shot *shot = cut->remembered = recall(s, cut);
    const char *camera = sn_name_without_namespace(s->scene->nodes.items[cut->camera].name);
    bool has_prefix = sn_text_starts_with(camera, SN_CAMERA_PREFIX) && camera[strlen(SN_CAMERA_PREFIX)];
    cut->shot = shot ? shot->name : has_prefix ? camera + strlen(SN_CAMERA_PREFIX) : *camera ? camera : "shot";
    cut->own_start = shot ? shot->own_start : cut->frames.first;
    if (shot && sn_frame_count(shot->frames) != sn_frame_count(cut->frames) && overlap(shot->frames, cut->frames) > 0)
        cut->own_start += cut->frames.first - shot->frames.first;
}

static void add_cut(search *s, int camera, sn_frame_range frames) {
    frames = (sn_frame_range){SN_MAX(frames.first, s->held.first), SN_MIN(frames.last, s->held.last)};
    if (frames.first <= frames.last) SN_PUSH(s->arena, s->cuts, (sn_found_cut){.camera = camera, .frames = frames});
}

static bool is_remembered_start(const search *s, int64_t frame) {
    for (int i = 0; i < s->memory->shots.count; i++)
        if (s->memory->shots.items[i].frames.first == frame) return true;
    return false;
}

/* A plotted switcher has a key on every frame, so one that changes nothing is a cut only if one is remembered there. */
static bool read_switcher(search *s, const sn_take *take, sn_error *err) {
    int camera = take->cuts.items[0].camera;
    int64_t first = s->held.first;
    for (int i = 1; i < take->cuts.count && s->cuts.count < SN_MAX_CUTS; i++) {
        int64_t frame = (int64_t)ceil(sn_ticks_to_frames(s->scene->rate, take->cuts.items[i].time) - SN_ON_FRAME);
        if (take->cuts.items[i].camera == camera && !is_remembered_start(s, frame)) continue;
        add_cut(s, camera, (sn_frame_range){first, frame - 1});
        camera = take->cuts.items[i].camera;
        first = frame;
    }
    add_cut(s, camera, (sn_frame_range){first, s->held.last});
    if (s->cuts.count > SN_MAX_CUTS) return sn_fail(err, SN_ERR_LIMIT, "it has more than %d cuts", SN_MAX_CUTS);
    for (int i = 0; i < s->cuts.count; i++)
        take_from_memory(s, &s->cuts.items[i]);
    return true;
}

/* Some programs start every take at 0 or 1, which shows as all of it having moved. */
static void read_memory(search *s) {
    const sn_remembered_shot *shots = s->memory->shots.items;
    sn_frame_range was = {shots->frames.first, SN_LAST(s->memory->shots)->frames.last};
    int64_t shift = sn_frame_count(was) == sn_frame_count(s->held) ? s->held.first - was.first : 0;
    for (int i = 0; i < s->memory->shots.count; i++) {
        int camera = sn_map_get_text(&s->cameras, shots[i].camera), count = s->cuts.count;
        if (camera != SN_NONE)
            add_cut(s, camera, (sn_frame_range){shots[i].frames.first + shift, shots[i].frames.last + shift});
        if (s->cuts.count == count) continue;
        sn_found_cut *cut = SN_LAST(s->cuts);
        cut->shot = shots[i].name;
        cut->own_start = shots[i].own_start + cut->frames.first - (shots[i].frames.first + shift);
        cut->remembered = &shots[i];
    }
}

static const sn_remembered_shot *recall_by_name(const search *s, const char *name) {
    for (int i = 0; i < s->memory->shots.count; i++)
        if (sn_text_equal(s->memory->shots.items[i].name, name)) return &s->memory->shots.items[i];
    return NULL;
}

/* Editors start a timeline at 01:00:00:00, or wherever they like. */
static bool read_list(search *s, const sn_cut_list *listed, sn_notes *notes, sn_error *err) {
    if (listed->cuts.count == 0) return sn_fail(err, SN_ERR_INPUT, "the cut list is empty");
    sn_frame_range all = {listed->cuts.items[0].record.first, SN_LAST(listed->cuts)->record.last};
    int64_t shift = all.first >= s->held.first && all.last <= s->held.last ? 0 : s->held.first - all.first;
    if (all.last + shift > s->held.last)
        return sn_fail(err, SN_ERR_INPUT, "the cut list is %lld frames long, and the sequence only %lld",
                       (long long)sn_frame_count(all), (long long)sn_frame_count(s->held));
    if (shift)
        sn_notes_add(notes, SN_NOTE_INFO, "the cut list's first frame is taken as frame %lld",
                     (long long)s->held.first);
    for (const sn_listed_cut *cut = listed->cuts.items; cut <= SN_LAST(listed->cuts); cut++) {
        const sn_remembered_shot *shot = recall_by_name(s, cut->shot);
        const char *name = cut->camera ? cut->camera
                           : shot      ? shot->camera
                                       : sn_text_format(s->arena, SN_CAMERA_PREFIX "%s", cut->shot);
        sn_found_cut found = {cut->shot,
                              sn_map_get_text(&s->cameras, name),
                              {cut->record.first + shift, cut->record.last + shift},
                              cut->source.first,
                              shot};
        if (found.camera == SN_NONE)
            return sn_fail(err, SN_ERR_INPUT, "shot %s: the sequence has no camera \"%s\"", cut->shot, name);
        SN_PUSH(s->arena, s->cuts, found);
    }
    return true;
}

bool sn_find_cuts(sn_arena *arena, const sn_scene *scene, const sn_take *take, const sn_memory *memory,
                  const sn_cut_list *listed, sn_notes *notes, sn_found_cuts *out, sn_error *err) {
    search s = {arena, scene, memory, sn_frames_of_take(scene->rate, take)};
    index_cameras(&s);
    if (listed) {
        if (!read_list(&s, listed, notes, err)) return false;
    } else if (take->cuts.count > 0) {
        if (!read_switcher(&s, take, err)) return false;
    } else if (memory->shots.count > 0) {
        sn_notes_add(notes, SN_NOTE_INFO, "it has no camera switcher, so the cuts are those that it was stitched with");
        read_memory(&s);
    }
    sn_names_in_use names = {arena};
    for (int i = 0; i < s.cuts.count; i++)
        s.cuts.items[i].shot = sn_claim_name(&names, sn_as_file_word(arena, s.cuts.items[i].shot));
    *out = s.cuts;
    return true;
}
