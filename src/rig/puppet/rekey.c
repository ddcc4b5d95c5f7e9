#include "rig/puppet/rekey.h"

#include "rig/puppet/capture.h"
#include "rig/puppet/frames.h"
#include "scene/keyer.h"

static const double UNCHANGED = 1e-9;

void sn_hold_controls(const sn_rig_state *state) {
    for (int i = 0; i < state->rig->nodes.count; i++)
        if (state->rig->nodes.items[i].kind != SN_RIG_JOINT) sn_rig_pin(state, i, sn_rig_world(state, i));
}

/* The take's frames in a span, and the one before them if there is one. */
typedef struct stretch {
    sn_frames all, frames;
    int lead; /* 1 if the first frame lies before the span */
    bool has_sequel;
} stretch;

static bool find_stretch(const sn_scene *scene, const sn_rekeying *job, stretch *out, sn_error *err) {
    sn_frames all;
    if (!sn_take_frames(scene->arena, job->take, scene->rate, &all, err)) return false;
    sn_ticks slack = sn_frames_to_ticks(scene->rate, SN_ON_FRAME);
    int first = 0, end = all.count;
    while (first < all.count && all.times[first] < job->span.start - slack)
        first++;
    while (job->span.stop < job->take->stop && end > first && all.times[end - 1] > job->span.stop + slack)
        end--;
    if (first == end)
        return sn_fail(err, SN_ERR_INPUT, "take \"%s\" has no whole frame in that range", job->take->name);
    int lead = first > 0;
    *out = (stretch){all, {all.times + first - lead, end - first + lead}, lead, end < all.count};
    return true;
}

static bool write_recording(sn_arena *arena, sn_keyer *keyer, const sn_recording *recording, const stretch *where,
                            sn_error *err) {
    const sn_track *track = &recording->track;
    int count = where->frames.count;
    bool is_quaternion = track->channel == SN_CHANNEL_QUATERNION;
    sn_vec3 *values = SN_ARRAY(arena, sn_vec3, is_quaternion ? 0 : count);
    sn_quat *rotations = SN_ARRAY(arena, sn_quat, is_quaternion ? count : 0);
    for (int frame = 0; frame < count; frame++)
        for (int part = 0; part < recording->width; part++)
            (is_quaternion ? rotations[frame].at : values[frame].at)[part] =
                recording->values[part] ? recording->values[part][frame] : track->constants[part];
    const struct {
        int first, count;
    } runs[] = {{where->lead, count - where->lead}, {0, where->lead}, {count - 1, where->has_sequel}};
    for (int i = 0; i < SN_COUNT(runs); i++) {
        sn_showing showing = {track->node,
                              is_quaternion ? SN_CHANNEL_EULER : track->channel,
                              track->index,
                              {where->frames.times + runs[i].first, runs[i].count},
                              is_quaternion ? NULL : values + runs[i].first,
                              is_quaternion ? rotations + runs[i].first : NULL,
                              i > 0 || recording->is_stepped ? SN_KEY_STEPPED : SN_KEY_LINEAR};
        if (runs[i].count > 0 && !(i == 0 ? sn_keyer_replace : sn_keyer_insert)(keyer, &showing, err)) return false;
    }
    return true;
}

typedef struct work {
    const sn_puppet *puppet;
    const sn_rekeying *job;
    sn_player player;
    sn_control_recorder controls;
    sn_affine *joints;  /* before the change */
    double *attributes; /* likewise */
    bool *differs;      /* for each recording */
} work;

static bool is_other(const double *a, const double *b, int count) {
    for (int i = 0; i < count; i++)
        if (fabs(a[i] - b[i]) > UNCHANGED) return true;
    return false;
}

static void change_frame(work *w, sn_ticks time, double *miss) {
    const sn_rig_state *state = &w->player.state;
    const sn_rig *rig = state->rig;
    for (int i = 0; i < rig->nodes.count; i++)
        if (rig->nodes.items[i].kind == SN_RIG_JOINT) w->joints[i] = *sn_rig_world(state, i);
    for (int i = 0; i < rig->attributes.count; i++)
        w->attributes[i] = sn_rig_attribute_value(state, i);
    w->job->change(w->job->self, state, time);
    sn_rig_evaluate(state);
    if (!w->job->frees_sockets) sn_player_restore_sockets(&w->player);
    for (int i = 0; i < rig->attributes.count; i++)
        w->differs[w->controls.first_attribute + i] |= w->attributes[i] != sn_rig_attribute_value(state, i);
    for (int i = 0; i < rig->nodes.count; i++) {
        if (rig->nodes.items[i].kind == SN_RIG_JOINT) {
            *miss = fmax(*miss, sn_joint_miss(&w->joints[i], sn_rig_world(state, i)));
            continue;
        }
        const sn_trs *now = sn_rig_channels(state, i);
        const sn_trs *before = &w->player.stored[i];
        sn_quat turn = sn_q_nearest(now->rotation, before->rotation);
        bool *differs = &w->differs[w->controls.firsts[i]];
        differs[0] |= is_other(now->position.at, before->position.at, 3);
        differs[1] |= is_other(turn.at, before->rotation.at, 4);
        differs[2] |= is_other(now->scale.at, before->scale.at, 3);
    }
}

static bool rekey(sn_arena *arena, const sn_puppet *puppet, const sn_rekeying *job, sn_rekeyed *out, sn_error *err) {
    stretch where;
    if (!find_stretch(puppet->scene, job, &where, err)) return false;
    work w = {puppet,
              job,
              sn_player_new(arena, puppet, job->take),
              sn_control_recorder_new(puppet, where.frames),
              SN_ARRAY(arena, sn_affine, puppet->rig->nodes.count),
              SN_ARRAY(arena, double, puppet->rig->attributes.count)};
    const sn_recorder *recorder = &w.controls.recorder;
    w.differs = SN_ARRAY(arena, bool, recorder->recordings.count);
    sn_frame_recorder frame_nodes = sn_frame_recorder_new(arena, puppet, where.all);
    for (int frame = 0; frame < where.all.count; frame++) {
        int place = frame - (int)(where.frames.times - where.all.times);
        sn_player_seek(&w.player, where.all.times[frame]);
        sn_rig_evaluate(&w.player.state);
        if (place >= where.lead && place < where.frames.count)
            change_frame(&w, where.all.times[frame], &out->miss);
        else
            sn_player_restore_sockets(&w.player);
        if (place >= 0 && place < where.frames.count) sn_record_controls(&w.controls, place, &w.player.state);
        sn_record_frames(&frame_nodes, frame, &w.player.state);
    }
    out->frame_count = where.frames.count - where.lead;
    sn_keyer *keyer = sn_keyer_new(arena, puppet->scene, job->take, job->layer);
    for (int i = 0; i < recorder->recordings.count; i++) {
        if (!w.differs[i]) continue;
        if (!write_recording(arena, keyer, &recorder->recordings.items[i], &where, err)) return false;
        SN_PUSH(puppet->scene->arena, out->nodes, recorder->recordings.items[i].track.node);
    }
    sn_recorder_commit(&frame_nodes.recorder, job->take);
    return true;
}

bool sn_puppet_rekey(const sn_puppet *puppet, const sn_rekeying *job, sn_rekeyed *out, sn_error *err) {
    sn_arena *scratch = sn_arena_child(puppet->scene->arena);
    bool is_done = rekey(scratch, puppet, job, out, err);
    sn_arena_free(scratch);
    return is_done;
}

bool sn_puppet_key_attached(const sn_puppet *puppet, const sn_rekeying *job, bool is_attached, sn_error *err) {
    sn_arena *arena = puppet->scene->arena;
    stretch where;
    if (!find_stretch(puppet->scene, job, &where, err)) return false;
    sn_frames frames = {where.frames.times + where.lead, where.frames.count - where.lead};
    sn_vec3 *values = SN_ARRAY(arena, sn_vec3, frames.count);
    for (int frame = 0; frame < frames.count; frame++)
        values[frame].x = is_attached;
    sn_keyer *keyer = sn_keyer_new(arena, puppet->scene, job->take, job->layer);
    for (const sn_puppet_part *part = puppet->parts; part < puppet->parts + puppet->rig->nodes.count; part++) {
        sn_showing showing = {part->node, SN_CHANNEL_PROPERTY, part->attached, frames, values, .shape = SN_KEY_STEPPED};
        if (part->anchor != SN_NONE && !sn_keyer_replace(keyer, &showing, err)) return false;
    }
    return true;
}

typedef struct release {
    const sn_puppet *puppet;
    const sn_rig_state *held; /* or NULL */
} release;

static void pin_sockets(void *self, const sn_rig_state *state, sn_ticks time) {
    const release *what = self;
    (void)time;
    for (int i = 0; i < state->rig->nodes.count; i++)
        if (what->puppet->parts[i].anchor != SN_NONE)
            sn_rig_pin(state, i, sn_rig_world(what->held ? what->held : state, i));
}

bool sn_puppet_detach(const sn_puppet *puppet, const sn_rekeying *job, const sn_ticks *held_at, sn_rekeyed *out,
                      sn_error *err) {
    sn_player player = sn_player_new(puppet->scene->arena, puppet, job->take);
    if (held_at) {
        sn_player_seek(&player, *held_at);
        sn_rig_evaluate(&player.state);
    }
    release what = {puppet, held_at ? &player.state : NULL};
    sn_rekeying freeing = {job->take, job->layer, job->span, pin_sockets, &what, .frees_sockets = true};
    return sn_puppet_rekey(puppet, &freeing, out, err) && sn_puppet_key_attached(puppet, job, false, err);
}
