#include "setpiece/level/rehearsal.h"

#include "base/text.h"
#include "formats/document.h"
#include "rig/puppet/luggage.h"
#include "scene/poses.h"
#include "setpiece/shapes.h"

#include <limits.h>
#include <string.h>

static const double DEBRIS_SIZE = 0.2, GONE = 1e-4;        /* metres; and the scale of what is not there */
static const double LONGEST_OPEN_RUN = 600, AFTERMATH = 1; /* seconds */

enum { MOST_LOGGED = 1000000 };

typedef struct run {
    const sn_level *level;
    const sn_script *script;
    const sn_rt_level *data;
    sn_rt_world *world;
    int next_trigger;
    json_t *log; /* or NULL */
    sn_take *take;
    int most_debris;
} run;

static json_t *params_of(const sn_rt_level *data, int entry) {
    json_t *params = json_object();
    for (int i = 0; i < sn_rt_param_count(data, entry); i++) {
        sn_rt_param it = sn_rt_param_at(data, entry, i);
        json_object_set_new(params, it.name,
                            it.type == SN_RT_INT     ? json_integer(it.whole)
                            : it.type == SN_RT_BOOL  ? json_boolean(it.whole)
                            : it.type == SN_RT_FLOAT ? sn_json_number(round(it.number * 1e6) / 1e6)
                                                     : sn_json_text(it.text));
    }
    return params;
}

static void hear(void *self, const sn_rt_event *event) {
    static const char *const names[] = {"fired", "started", "resumed", "finished", "began", "ended"};
    run *r = self;
    sn_rt_thing thing = event->kind == SN_RT_TRIGGER_FIRED ? SN_RT_TRIGGER
                        : event->kind < SN_RT_ENTRY_BEGAN  ? SN_RT_TIMELINE
                                                           : SN_RT_ENTRY;
    const char *path = sn_rt_path(r->data, thing, event->index);
    if (r->take && (thing == SN_RT_TRIGGER || event->kind == SN_RT_ENTRY_BEGAN) && r->take->events.count < MOST_LOGGED)
        SN_PUSH(r->level->step->arena, r->take->events, (sn_event){path, SN_NONE, event->time});
    if (!r->log || json_array_size(r->log) >= MOST_LOGGED) return;
    json_t *entry = json_pack("{so ss so}", "time", sn_json_number(sn_ticks_to_seconds(event->time)), "event",
                              names[event->kind], "path", sn_json_text(path));
    if (thing == SN_RT_ENTRY) json_object_set_new(entry, "type", sn_json_text(sn_rt_entry_type(r->data, event->index)));
    if (event->kind == SN_RT_ENTRY_BEGAN) json_object_set_new(entry, "params", params_of(r->data, event->index));
    json_array_append_new(r->log, entry);
}

static void begin(run *r) {
    size_t size = sn_rt_world_size(r->data);
    r->next_trigger = 0;
    r->world = sn_rt_world_init(sn_runtime_memory(r->level->step->arena, size), size, r->data, hear, r);
}

static void play_until(run *r, sn_ticks time) {
    const sn_script *script = r->script;
    for (; r->next_trigger < script->triggers.count && script->triggers.items[r->next_trigger].time <= time;
         r->next_trigger++) {
        const sn_cued_trigger *cued = &script->triggers.items[r->next_trigger];
        sn_rt_advance(r->world, cued->time - sn_rt_now(r->world));
        if (!sn_rt_fire(r->world, cued->trigger, &(sn_rt_actor){script->is_ai, INT_MAX}) && r->log)
            sn_notes_add(r->level->step->notes, SN_NOTE_WARNING, "at %g s, %s %s", sn_ticks_to_seconds(cued->time),
                         sn_rt_path(r->data, SN_RT_TRIGGER, cued->trigger),
                         sn_rt_trigger_is_enabled(r->world, cued->trigger) ? "has nothing that it may start"
                                                                           : "is disabled");
    }
    sn_rt_advance(r->world, time - sn_rt_now(r->world));
}

static bool is_busy(const run *r) {
    for (int i = 0; i < r->level->nodes.count; i++) {
        const sn_level_node *node = &r->level->nodes.items[i];
        if (node->thing == SN_RT_TIMELINE && (node->flags & SN_RT_LOOPS))
            i = node->end - 1;
        else if (node->thing == SN_RT_TIMELINE && sn_rt_timeline_state(r->world, node->row) == SN_RT_PLAYING)
            return true;
    }
    return r->next_trigger < r->script->triggers.count;
}

/* Returns the number of frames, or 0 if it was cancelled. */
static int log_events(run *r, sn_error *err) {
    const sn_host *host = r->level->step->host;
    sn_ticks end = r->script->length ? r->script->length : sn_seconds_to_ticks(LONGEST_OPEN_RUN);
    begin(r);
    for (int frame = 0;; frame++) {
        sn_ticks time = SN_MIN(sn_frame_to_ticks(r->script->rate, frame), end);
        if (!host->progress(host->self, 0, err)) return 0;
        play_until(r, time);
        int debris = 0;
        sn_rt_live_debris(r->world, &debris);
        r->most_debris = SN_MAX(r->most_debris, debris);
        if (!r->script->length && !is_busy(r)) end = SN_MIN(end, time + sn_seconds_to_ticks(AFTERMATH));
        if (time < end) continue;
        if (!r->script->length && is_busy(r))
            sn_notes_add(r->level->step->notes, SN_NOTE_WARNING,
                         "it has not come to rest after %g s; --seconds plays for longer", LONGEST_OPEN_RUN);
        return frame + 1;
    }
}

typedef struct actor {
    int entry, holder;
    sn_int_list nodes; /* the scene's, for each of its joints */
    double *shown;     /* on each frame */
} actor;

static bool add_actor(const sn_level *level, const sn_level_node *node, sn_scene *scene, int frames, actor *out,
                      sn_error *err) {
    sn_arena *arena = scene->arena;
    const sn_document *file = level->step->host->open(level->step->host->self, node->file, err);
    if (!file) return false;
    sn_scene bare = *file->scene;
    bare.takes.count = 0;
    *out = (actor){node->row, sn_scene_add_node(scene, node->path, SN_NONE, SN_NODE_PLAIN),
                   sn_pack_joints(arena, &bare).nodes, SN_ARRAY(arena, double, frames)};
    sn_hang_scene(scene, &bare, out->holder, sn_text_format(arena, "entry%d:", node->row), NULL);
    for (int i = 0; i < out->nodes.count; i++)
        out->nodes.items[i] += out->holder + 1;
    return true;
}

static int add_debris(sn_scene *scene, int count) {
    static const int corners[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    const double half = DEBRIS_SIZE / 2 / scene->space.metres_per_unit;
    const sn_vec3 points[] = {sn_v3(half, half, half), sn_v3(-half, half, -half), sn_v3(half, -half, -half),
                              sn_v3(-half, -half, half)};
    const sn_mesh *mesh = sn_mesh_of_shell(scene->arena, "debris", &(sn_shell){4, 4, points, corners});
    for (int i = 0; i < count; i++) {
        int node = sn_scene_add_node(scene, sn_text_format(scene->arena, "debris_%03d", i), SN_NONE, SN_NODE_PLAIN);
        scene->nodes.items[node].mesh = mesh;
    }
    return scene->nodes.count - count;
}

static void pose_debris(const run *r, sn_trs *pose) {
    int count = 0;
    const sn_rt_debris *live = sn_rt_live_debris(r->world, &count);
    for (int i = 0; i < r->most_debris; i++) {
        pose[i].scale = sn_v3_scale(pose[i].scale, i < count ? 1 : GONE);
        if (i >= count) continue;
        pose[i].position = sn_v3_add(sn_v3_load(live[i].position), sn_v3(0, DEBRIS_SIZE / 2, 0));
        pose[i].rotation =
            sn_q_unit(sn_q(live[i].rotation[0], live[i].rotation[1], live[i].rotation[2], live[i].rotation[3]));
    }
}

/* The scene may have other axes than the asset, so each joint moves from its rest as the runtime's does. */
static void pose_actor(const run *r, const actor *it, int frame, sn_trs *pose) {
    const sn_rt_matrix *joints = sn_rt_animation_joints(r->world, it->entry);
    it->shown[frame] = sn_rt_animation_model(r->world, it->entry) != SN_RT_NO_MODEL;
    for (int i = 0; i < it->nodes.count; i++) {
        sn_rt_matrix palette;
        sn_rt_palette(&joints[i], &sn_rt_animation_inverse_binds(r->data, it->entry)[i], 1, &palette);
        sn_affine moved = sn_affine_of_runtime(&palette), rest = sn_affine_from_trs(&pose[it->nodes.items[i]]);
        sn_affine matrix = sn_affine_mul(&moved, &rest);
        pose[it->nodes.items[i]] = sn_affine_to_trs(&matrix);
    }
}

static void key_visibility(sn_scene *scene, sn_take *take, const actor *it, sn_frames frames) {
    sn_curve *curve =
        SN_COPY(scene->arena, sn_curve, sn_curve_linear(scene->arena, frames.times, it->shown, frames.count), 1);
    sn_segment *holds = SN_ARRAY(scene->arena, sn_segment, frames.count);
    bool is_ever_hidden = false;
    for (int frame = 0; frame < frames.count; frame++) {
        holds[frame] = (sn_segment){SN_HOLD, .start_weight = SN_EVEN_WEIGHT, .end_weight = SN_EVEN_WEIGHT};
        is_ever_hidden |= it->shown[frame] == 0;
    }
    curve->segments = holds;
    if (is_ever_hidden)
        SN_PUSH(scene->arena, take->layers.items[0].tracks, (sn_track){it->holder, SN_CHANNEL_VISIBILITY, 0, {curve}});
}

static bool record(run *r, sn_scene *scene, int frame_count, sn_error *err) {
    sn_arena *arena = scene->arena;
    SN_LIST(actor) actors = {0};
    for (int i = 0; i < r->level->nodes.count; i++) {
        actor it;
        if (r->level->nodes.items[i].pack == SN_NONE) continue;
        if (!add_actor(r->level, &r->level->nodes.items[i], scene, frame_count, &it, err)) return false;
        SN_PUSH(arena, actors, it);
    }
    int first_debris = add_debris(scene, r->most_debris), count = scene->nodes.count;
    scene->takes.count = 0;
    scene->rate = r->script->rate;
    r->take = sn_scene_add_take(scene, "play", 0, sn_frame_to_ticks(scene->rate, frame_count - 1));
    r->log = NULL;
    sn_poses poses = {.node_count = count};
    if (!sn_take_frames(arena, r->take, scene->rate, &poses.frames, err)) return false;
    poses.world = SN_ARRAY_UNSET(arena, sn_trs, (size_t)frame_count * (size_t)count);
    const sn_trs *rest = sn_rest_pose(arena, scene);
    begin(r);
    for (int frame = 0; frame < frame_count; frame++) {
        sn_trs *pose = memcpy(sn_poses_frame(&poses, frame), rest, (size_t)count * sizeof *rest);
        play_until(r, poses.frames.times[frame]);
        pose_debris(r, pose + first_debris);
        for (int i = 0; i < actors.count; i++)
            pose_actor(r, &actors.items[i], frame, pose);
    }
    unsigned char *channels = SN_ARRAY(arena, unsigned char, count);
    memset(channels + first_debris, SN_COMMIT_ALL, (size_t)r->most_debris);
    for (int i = 0; i < actors.count; i++)
        for (int k = 0; k < actors.items[i].nodes.count; k++)
            channels[actors.items[i].nodes.items[k]] = SN_COMMIT_ALL;
    sn_poses_commit(scene, r->take, &poses, channels);
    for (int i = 0; i < actors.count; i++)
        key_visibility(scene, r->take, &actors.items[i], poses.frames);
    return true;
}

bool sn_rehearse(const sn_level *level, const sn_script *script, json_t *log, sn_scene *scene, sn_error *err) {
    sn_bytes built;
    if (!sn_level_build(level, &built, err)) return false;
    run r = {level, script, sn_rt_level_open(built.data, built.size), .log = log};
    int frame_count = log_events(&r, err);
    if (json_array_size(log) >= MOST_LOGGED)
        sn_notes_add(level->step->notes, SN_NOTE_WARNING, "only the first %d events are listed", MOST_LOGGED);
    return frame_count > 0 && (!scene || record(&r, scene, frame_count, err));
}
