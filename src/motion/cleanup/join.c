#include "motion/cleanup/join.h"

#include "base/map.h"
#include "base/text.h"
#include "motion/cleanup/likeness.h"
#include "motion/cleanup/planting.h"
#include "scene/sampler.h"
#include "scene/values.h"
#include "solve/contacts.h"
#include "takes/bake.h"

#define PLANTED_WEIGHT 20  /* joints that a foot counts for in the alignment, while both takes stand on it */
#define OTHER_FLOOR 0.1    /* legs */
#define STEPPING_TIME 0.25 /* seconds */

typedef struct part {
    sn_take take; /* baked */
    sn_pose_edit edit;
    sn_frame_run used;
    int offset;           /* from its frames to those of the whole */
    double rise;          /* how far it was lifted, onto the floor where the one before ends */
    const bool **planted; /* for each leg and frame; NULL if the feet are not to be held */
} part;

typedef struct assembly {
    sn_arena *arena;
    sn_scene *scene;
    sn_joining *joining;
    part *parts;
    int count;
    sn_pose_edit whole;
    double **ankle_heights; /* for each leg and frame: blended by themselves, since blended angles can sink a foot */
} assembly;

static bool mark_planted(part *own, sn_error *err) {
    const sn_pose_edit *edit = &own->edit;
    if (!edit->character || 1 / edit->step < SN_CONTACTS_LEAST_FPS || sn_is_played_in_place(edit)) return true;
    const sn_frame_runs *runs = sn_find_planted_runs(edit, err);
    if (!runs) return false;
    own->planted = SN_ARRAY(edit->arena, const bool *, edit->character->legs.count);
    for (int leg = 0; leg < edit->character->legs.count; leg++) {
        bool *marked = SN_ARRAY(edit->arena, bool, edit->frames.count);
        for (int i = 0; i < runs[leg].count; i++)
            for (int frame = runs[leg].items[i].first; frame <= runs[leg].items[i].last; frame++)
                marked[frame] = true;
        own->planted[leg] = marked;
    }
    return true;
}

static bool is_planted(const part *own, int leg, int whole_frame) {
    return own->planted && own->planted[leg][whole_frame - own->offset];
}

static bool load_part(assembly *work, part *own, const sn_take *take, int blends, sn_notes *notes, sn_error *err) {
    own->take = *take;
    SN_UNSHARE(work->scene->arena, own->take.events);
    SN_UNSHARE(work->scene->arena, own->take.layers);
    for (int layer = 0; layer < take->layers.count; layer++)
        SN_UNSHARE(work->scene->arena, own->take.layers.items[layer].tracks);
    if (!sn_take_bake(work->scene, &own->take, work->scene->rate, notes, err) ||
        !sn_pose_edit_begin(&own->edit, work->scene, &own->take, work->joining->character, err))
        return false;
    own->used = (sn_frame_run){0, own->edit.frames.count - 1};
    if (own->used.last < blends * work->joining->overlap)
        return sn_fail(err, SN_ERR_INPUT, "take \"%s\" has %d frames, too few for %s of %d; give a shorter --blend",
                       take->name, own->edit.frames.count, blends > 1 ? "two blends" : "a blend",
                       work->joining->overlap);
    return mark_planted(own, err);
}

/* Each keeps some frames for its other blend, if it has one, and half of the rest. */
static void find_seam(const sn_joining *joining, part *from, part *to, int from_keeps, int to_keeps) {
    int overlap = joining->overlap, last = from->used.last;
    int most_cut = SN_MIN(joining->search, (last - from->used.first - overlap - from_keeps) / 2);
    int most_skipped = SN_MIN(joining->search, (to->used.last - overlap - to_keeps) / 2);
    sn_likeness a = sn_likeness_of(&from->edit), b = sn_likeness_of(&to->edit);
    double least = INFINITY;
    for (int cut = 0; cut <= most_cut; cut++) {
        for (int skipped = 0; skipped <= most_skipped; skipped++) {
            double cost = 0;
            for (int half = 0; half <= 2 && cost < least; half++)
                cost += sn_unlikeness(&a, last - cut - overlap + overlap * half / 2, &b, skipped + overlap * half / 2);
            if (!(cost < least)) continue;
            least = cost;
            from->used.last = last - cut;
            to->used.first = skipped;
        }
    }
}

static int start_of(const part *own) {
    return own->offset + own->used.first;
}

/* How far a part has taken over from those before it. */
static double weight_of(const assembly *work, const part *own, int whole_frame) {
    if (own == work->parts) return 1;
    return 1 - sn_ease_out(whole_frame - start_of(own), work->joining->overlap);
}

static sn_value_list values_of_all(const assembly *work) {
    sn_value_list all = {0};
    sn_map seen = {0};
    for (const part *own = work->parts; own < work->parts + work->count; own++) {
        sn_value_list values = sn_take_values(work->arena, work->scene, &own->take);
        for (const sn_value *value = values.items; value && value < values.items + values.count; value++) {
            int64_t key = sn_property_key(value->node, value->channel, value->index);
            if (sn_map_get(&seen, key) != SN_NONE) continue;
            sn_map_put(work->arena, &seen, key, all.count);
            SN_PUSH(work->arena, all, *value);
        }
    }
    return all;
}

static void join_values(assembly *work) {
    sn_value_list values = values_of_all(work);
    sn_value_key_list joined = {0};
    sn_vec3 **keys = SN_ARRAY(work->arena, sn_vec3 *, values.count);
    for (int i = 0; i < values.count; i++) {
        keys[i] = SN_ARRAY(work->arena, sn_vec3, work->whole.frames.count);
        SN_PUSH(work->arena, joined, (sn_value_keys){values.items[i], keys[i]});
    }
    for (const part *own = work->parts; own < work->parts + work->count; own++) {
        sn_sampler *sampler = sn_sampler_new(work->arena, work->scene, &own->take);
        for (int i = 0; i < values.count; i++) {
            const sn_value *value = &values.items[i];
            for (int frame = own->used.first, at = start_of(own); frame <= own->used.last; frame++, at++)
                keys[i][at] = sn_value_blend(
                    value, keys[i][at],
                    sn_sampler_value(sampler, own->edit.frames.times[frame], value->node, value->channel, value->index),
                    weight_of(work, own, at));
        }
    }
    sn_pose_edit_set_values(&work->whole, joined);
}

/* Weighted sums over pairs of points, from which the turn about Y and the shift that best match them follow. */
typedef struct matching {
    double weight, along, across;
    sn_vec3 own, other;
} matching;

static void match_points(matching *sums, sn_vec3 own, sn_vec3 other, double weight) {
    sums->weight += weight;
    sums->along += weight * (own.x * other.x + own.z * other.z);
    sums->across += weight * (own.z * other.x - own.x * other.z);
    sums->own = sn_v3_add_scaled(sums->own, own, weight);
    sums->other = sn_v3_add_scaled(sums->other, other, weight);
}

/* The body decides the turn, and feet that both takes stand on have most say in the shift. */
static sn_move alignment(const assembly *work, const part *own) {
    const sn_character *character = work->joining->character;
    sn_int_list joints = sn_telling_joints(&work->whole);
    matching body = {0}, feet = {0};
    for (int at = start_of(own); at <= start_of(own) + work->joining->overlap; at++) {
        const sn_trs *pose = sn_poses_frame(&own->edit.before, at - own->offset),
                     *placed = sn_poses_frame(&work->whole.after, at);
        for (int i = 0; i < joints.count; i++)
            match_points(&body, pose[joints.items[i]].position, placed[joints.items[i]].position, 1);
        for (int leg = 0; leg < character->legs.count; leg++) {
            int foot = character->legs.items[leg].joints.end;
            if (is_planted(own, leg, at) && is_planted(own - 1, leg, at))
                match_points(&feet, pose[foot].position, placed[foot].position, PLANTED_WEIGHT);
        }
    }
    matching centres = {0};
    match_points(&centres, body.own, body.other, 1 / body.weight);
    sn_quat turn = sn_q_axis_angle(sn_v3(0, 1, 0), sn_atan2(body.across - centres.across, body.along - centres.along));
    sn_vec3 shift = sn_v3_sub(sn_v3_add(body.other, feet.other), sn_q_rotate(turn, sn_v3_add(body.own, feet.own)));
    shift = sn_v3_scale(shift, 1 / (body.weight + feet.weight));
    double rise = feet.weight > 0 ? (feet.other.y - feet.own.y) / feet.weight : 0;
    shift.y = fabs(rise) > OTHER_FLOOR * character->leg_length ? rise : feet.weight > 0 ? 0 : own[-1].rise;
    return (sn_move){turn, shift};
}

/* Whatever any part moves is keyed, so that it cannot show the pose of another take in an engine. */
static const bool *find_travellers(assembly *work) {
    sn_pose_edit *whole = &work->whole;
    unsigned char *moves = SN_ARRAY(work->arena, unsigned char, whole->tree.count);
    for (const part *own = work->parts; own < work->parts + work->count; own++) {
        const unsigned char *found = sn_pose_edit_moves(&own->edit, &own->edit.before);
        for (int node = 0; node < whole->tree.count; node++)
            moves[node] |= found[node];
        const sn_layer *layer = own->take.layers.items;
        for (int i = 0; i < layer->tracks.count; i++) {
            const sn_track *track = &layer->tracks.items[i];
            if (track->channel == SN_CHANNEL_TRANSLATION) whole->channels[track->node] |= SN_COMMIT_TRANSLATION;
            if (sn_channel_is_rotation(track->channel)) whole->channels[track->node] |= SN_COMMIT_ROTATION;
        }
    }
    return whole->character ? sn_pose_edit_travellers(whole, moves, whole->character->joints.hips)
                            : SN_ARRAY(work->arena, bool, whole->tree.count);
}

static void add_poses(assembly *work, part *own, const bool *travellers) {
    const sn_hierarchy *tree = &work->whole.tree;
    bool aligns = own != work->parts && work->joining->aligns && work->joining->character;
    sn_move move = aligns ? alignment(work, own) : (sn_move){.turn = sn_q_identity()};
    own->rise = move.shift.y;
    sn_trs *moved = SN_ARRAY_UNSET(own->edit.arena, sn_trs, tree->count),
           *earlier = SN_ARRAY_UNSET(own->edit.arena, sn_trs, tree->count);
    sn_quat *ways = SN_ARRAY(own->edit.arena, sn_quat, tree->count);
    for (int frame = own->used.first; frame <= own->used.last; frame++) {
        sn_trs *pose = sn_poses_frame(&work->whole.after, frame + own->offset);
        double weight = weight_of(work, own, frame + own->offset);
        sn_pose_move(tree, travellers, move, sn_poses_frame(&own->edit.before, frame), moved);
        for (int leg = 0; work->ankle_heights && leg < work->whole.character->legs.count; leg++) {
            double *height = &work->ankle_heights[leg][frame + own->offset];
            *height = sn_lerp(*height, moved[work->whole.character->legs.items[leg].joints.end].position.y, weight);
        }
        for (int place = 0; place < tree->count; place++) {
            int node = tree->order[place], parent = tree->parent[node];
            earlier[node] = pose[node];
            sn_local from = sn_pose_local(earlier, parent, node), to = sn_pose_local(moved, parent, node);
            to.position = sn_v3_lerp(from.position, to.position, weight);
            to.rotation = sn_blend_rotation(from.rotation, to.rotation, weight, &ways[node]);
            sn_pose_attach(pose, parent, node, to);
        }
    }
}

/* Whether a take stands on the foot, and the blend has hardly lifted it. */
static bool is_held_down(const assembly *work, const part *own, int leg, int at) {
    static const double LIFTED = 0.04; /* legs */
    if (at < start_of(own) || at > own->offset + own->used.last || !is_planted(own, leg, at)) return false;
    const sn_character *character = work->whole.character;
    double height =
        sn_poses_frame(&own->edit.before, at - own->offset)[character->legs.items[leg].joints.end].position.y;
    return work->ankle_heights[leg][at] - height - own->rise < LIFTED * character->leg_length;
}

/* In a blend, a foot is planted if the take that has the greater share says so, or the other holds it down. */
static sn_frame_runs planted_runs(const assembly *work, int leg) {
    sn_frame_runs runs = {0};
    const part *own = work->parts;
    for (int at = 0; at < work->whole.frames.count; at++) {
        while (own + 1 < work->parts + work->count && weight_of(work, own + 1, at) > 0.5)
            own++;
        bool is_held = (own > work->parts && is_held_down(work, own - 1, leg, at)) ||
                       (own + 1 < work->parts + work->count && is_held_down(work, own + 1, leg, at));
        if (!is_held && !is_planted(own, leg, at)) continue;
        if (runs.count > 0 && SN_LAST(runs)->last == at - 1)
            SN_LAST(runs)->last = at;
        else
            SN_PUSH(work->arena, runs, (sn_frame_run){at, at});
    }
    return runs;
}

static void hold_feet(assembly *work) {
    sn_pose_edit *whole = &work->whole;
    bool *is_blended = SN_ARRAY(work->arena, bool, whole->frames.count);
    for (const part *own = work->parts + 1; own < work->parts + work->count; own++)
        for (int at = start_of(own) + 1; at <= start_of(own) + work->joining->overlap; at++)
            is_blended[at] = own->planted && own[-1].planted;
    const sn_reach *legs = sn_reach_for_legs(whole);
    for (int leg = 0; leg < whole->character->legs.count; leg++) {
        for (int at = 0; at < whole->frames.count; at++)
            legs[leg].goals[at].position.y = work->ankle_heights[leg][at];
        sn_plant_foot(whole, leg, planted_runs(work, leg), is_blended, STEPPING_TIME / whole->step, legs[leg].goals);
    }
    work->joining->shortfall = sn_reach_with_legs(whole, legs, true);
}

static sn_ticks time_of(const assembly *work, double whole_frame) {
    return work->whole.take->start + sn_frames_to_ticks(work->scene->rate, whole_frame);
}

/* An event from within the blend that the new one repeats, or NULL. */
static sn_event *find_repeated(sn_take *take, int first, sn_ticks since, const sn_event *event) {
    for (int i = first - 1; i >= 0 && take->events.items[i].time >= since; i--) {
        sn_event *other = &take->events.items[i];
        if (other->node == event->node && other->is_deleted == event->is_deleted &&
            sn_text_equal(other->name, event->name))
            return other;
    }
    return NULL;
}

/* Each take's events count up to the middle of a blend. One that both have in it, such as a step, counts once. */
static void add_events(const assembly *work, const part *own) {
    sn_take *take = work->whole.take;
    int overlap = own == work->parts ? 0 : work->joining->overlap, earlier = take->events.count;
    sn_ticks shift = time_of(work, own->offset) - own->take.start, start = time_of(work, start_of(own));
    sn_ticks middle = time_of(work, start_of(own) + overlap / 2.0), end = time_of(work, start_of(own) + overlap);
    sn_ticks stop = time_of(work, own->offset + own->used.last);
    bool *is_shared = SN_ARRAY(work->arena, bool, earlier), is_last = own == work->parts + work->count - 1;
    for (int i = 0; i < own->take.events.count; i++) {
        sn_event event = own->take.events.items[i];
        event.time += shift;
        if (event.time > stop && !is_last) break;
        if (!is_last) event.duration = SN_MIN(event.duration, stop - event.time);
        sn_event *repeated =
            event.time >= start && event.time <= end ? find_repeated(take, earlier, start, &event) : NULL;
        if (repeated) {
            is_shared[repeated - take->events.items] = true;
            if (event.duration > 0) repeated->duration = SN_MAX(event.time + event.duration - repeated->time, 0);
        } else if (event.time >= middle || own == work->parts) {
            SN_PUSH(work->scene->arena, take->events, event);
        }
    }
    int kept = 0;
    for (int i = 0; i < take->events.count; i++)
        if (i >= earlier || is_shared[i] || take->events.items[i].time <= middle)
            take->events.items[kept++] = take->events.items[i];
    take->events.count = kept;
    sn_take_sort_events(work->arena, take);
}

static void add_cuts(const assembly *work, const part *own) {
    sn_take *take = work->whole.take;
    sn_ticks middle = time_of(work, start_of(own) + round(work->joining->overlap / 2.0));
    for (int i = 0; i < own->take.cuts.count; i++) {
        sn_cut cut = own->take.cuts.items[i];
        cut.time += time_of(work, own->offset) - own->take.start;
        if (own != work->parts && (i == 0 || cut.time < middle)) cut.time = middle;
        while (take->cuts.count > 0 && SN_LAST(take->cuts)->time >= cut.time)
            take->cuts.count--;
        SN_PUSH(work->scene->arena, take->cuts, cut);
    }
}

static bool lay_out(assembly *work, sn_int_list takes, sn_notes *notes, sn_error *err) {
    sn_joining *joining = work->joining;
    for (int i = 0; i < work->count; i++) {
        part *own = &work->parts[i];
        bool is_inner = i > 0 && i + 1 < work->count;
        if (!load_part(work, own, &work->scene->takes.items[takes.items[i]], 1 + is_inner, notes, err)) return false;
        if (i == 0) continue;
        if (own->take.layers.items[0].foreign_count > 0)
            sn_notes_add(notes, SN_NOTE_DROPPED,
                         "in take \"%s\", curves that sinew only keeps, such as those of lights", own->take.name);
        if (joining->search > 0)
            find_seam(joining, own - 1, own, i > 1 ? joining->overlap : 0, is_inner ? joining->overlap : 0);
        own->offset = own[-1].offset + own[-1].used.last - joining->overlap - own->used.first;
        SN_PUSH(work->scene->arena, joining->seams, start_of(own));
    }
    return true;
}

bool sn_join_takes(sn_scene *scene, sn_int_list parts, sn_joining *joining, sn_take *out, sn_notes *notes,
                   sn_error *err) {
    sn_arena *arena = sn_arena_child(scene->arena);
    assembly work = {arena, scene, joining, SN_ARRAY(arena, part, parts.count), parts.count};
    if (!lay_out(&work, parts, notes, err)) return false;
    const part *first = work.parts, *last = &work.parts[parts.count - 1];
    *out = (sn_take){first->take.name, first->take.origin, first->take.start,
                     first->take.start + sn_frame_to_ticks(scene->rate, last->offset + last->used.last)};
    sn_layer layer = first->take.layers.items[0];
    layer.tracks.items = NULL;
    layer.tracks.count = layer.tracks.capacity = 0;
    SN_PUSH(scene->arena, out->layers, layer);
    if (!sn_pose_edit_begin(&work.whole, scene, out, joining->character, err)) return false;
    if (joining->character) work.ankle_heights = SN_ARRAY(arena, double *, joining->character->legs.count);
    for (int leg = 0; joining->character && leg < joining->character->legs.count; leg++)
        work.ankle_heights[leg] = SN_ARRAY(arena, double, work.whole.frames.count);
    join_values(&work);
    const bool *travellers = find_travellers(&work);
    for (part *own = work.parts; own <= last; own++) {
        add_poses(&work, own, travellers);
        add_events(&work, own);
        add_cuts(&work, own);
    }
    if (joining->character) hold_feet(&work);
    sn_pose_edit_commit(&work.whole);
    for (part *own = work.parts; own <= last; own++)
        sn_pose_edit_discard(&own->edit);
    sn_arena_free(arena);
    return true;
}
