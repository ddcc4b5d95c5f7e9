#include "motion/live/performer.h"

#include "base/sort.h"
#include "base/text.h"

#include <string.h>

static const double SHORTEST_BONE = 0.001, STILL = 1e-5;       /* metres */
static const double ANKLE_HEIGHT = 0.09, TOE_THICKNESS = 0.02; /* legs */

static bool has_legs(const sn_vmc_inbox *inbox) {
    for (int side = SN_VMC_LEFT; side <= SN_VMC_RIGHT; side += SN_VMC_SIDE_COUNT)
        for (int bone = side + SN_VMC_UPPER_LEG; bone <= side + SN_VMC_FOOT; bone++)
            if (sn_v3_length(sn_v3_load(inbox->first[bone].position)) < SHORTEST_BONE) return false;
    return true;
}

static sn_vec3 typical_offset(int bone, int parent) {
    sn_vec3 offset = sn_v3(0, 0, 0);
    for (; bone != parent; bone = sn_vmc_bones[bone].parent)
        offset = sn_v3_add(offset, sn_v3_load(sn_vmc_bones[bone].offset));
    return offset;
}

static sn_vec3 *offset_of(const sn_performer *performer, int bone) {
    return &performer->scene->nodes.items[performer->nodes[bone]].transform.translation;
}

/* The stream never says where the hips rest. */
static void stand_on_floor(const sn_performer *performer) {
    double leg =
        -offset_of(performer, SN_VMC_LEFT + SN_VMC_LOWER_LEG)->y - offset_of(performer, SN_VMC_LEFT + SN_VMC_FOOT)->y;
    double ankle = ANKLE_HEIGHT * leg;
    if (performer->nodes[SN_VMC_LEFT + SN_VMC_TOES] != SN_NONE)
        ankle = TOE_THICKNESS * leg - offset_of(performer, SN_VMC_LEFT + SN_VMC_TOES)->y;
    offset_of(performer, SN_VMC_HIPS)->y = ankle + leg - offset_of(performer, SN_VMC_LEFT + SN_VMC_UPPER_LEG)->y;
}

sn_performer sn_performer_of(sn_arena *arena, const sn_vmc_inbox *inbox) {
    sn_performer performer = {sn_scene_new(arena), .has_own_bones = has_legs(inbox)};
    sn_vmc_bone_set bones = inbox->seen | sn_vmc_bit(SN_VMC_ROOT) | sn_vmc_bit(SN_VMC_HIPS);
    for (int bone = 0; bone < SN_VMC_BONE_COUNT; bone++) {
        if (sn_vmc_bones[bone].is_required && !performer.has_own_bones) bones |= sn_vmc_bit(bone);
        performer.nodes[bone] = SN_NONE;
        if (!(bones & sn_vmc_bit(bone))) continue;
        int parent = sn_vmc_parent_in(bones, bone);
        performer.nodes[bone] = sn_scene_add_node(performer.scene, sn_vmc_bones[bone].name,
                                                  parent == SN_NONE ? SN_NONE : performer.nodes[parent], SN_NODE_JOINT);
        if (bone > SN_VMC_HIPS)
            *offset_of(&performer, bone) =
                performer.has_own_bones ? sn_v3_load(inbox->first[bone].position) : typical_offset(bone, parent);
    }
    stand_on_floor(&performer);
    for (int i = 0; i < inbox->blend_names.count; i++)
        SN_PUSH(arena, performer.scene->nodes.items[0].properties,
                (sn_property){inbox->blend_names.items[i], SN_PROPERTY_NUMBER});
    return performer;
}

/* A take's one layer, with a key on each of these frames. */
typedef struct keyer {
    sn_arena *arena;
    sn_layer *layer;
    sn_frames frames;
} keyer;

/* `values` has `width` numbers for each frame. */
static void add_track(const keyer *k, sn_track track, const double *values, int width) {
    for (int part = 0; part < width; part++) {
        double *own = SN_ARRAY_UNSET(k->arena, double, k->frames.count);
        for (int frame = 0; frame < k->frames.count; frame++)
            own[frame] = values[(size_t)frame * (size_t)width + (size_t)part];
        track.curves[part] = sn_curve_linear(k->arena, k->frames.times, own, k->frames.count);
    }
    SN_PUSH(k->arena, k->layer->tracks, track);
}

/* Positions are keyed where they say something: a sender of rotations alone leaves them at zero. */
static void key_bone(const keyer *k, const sn_performer *performer, int bone, const sn_vec3 *positions,
                     const sn_quat *rotations) {
    bool is_placed = bone <= SN_VMC_HIPS || performer->has_own_bones, moves = false;
    for (int frame = 0; frame < k->frames.count && is_placed; frame++)
        moves |=
            !sn_v3_is_zero(positions[frame]) && sn_v3_distance(positions[frame], *offset_of(performer, bone)) > STILL;
    if (moves) add_track(k, (sn_track){performer->nodes[bone], SN_CHANNEL_TRANSLATION}, (const double *)positions, 3);
    add_track(k, (sn_track){performer->nodes[bone], SN_CHANNEL_QUATERNION}, (const double *)rotations, 4);
}

static sn_quat rotation_of(const sn_vmc_place *place) {
    return sn_q_unit(sn_q(place->rotation[0], place->rotation[1], place->rotation[2], place->rotation[3]));
}

sn_take sn_performer_now(sn_arena *arena, const sn_performer *performer, const sn_vmc_inbox *inbox) {
    static const sn_ticks start = 0;
    sn_take take = {"Live"};
    keyer k = {arena, sn_take_add_layer(arena, &take, SN_BASE_LAYER_NAME), {&start, 1}};
    for (int bone = 0; bone < SN_VMC_BONE_COUNT; bone++) {
        if (!(inbox->seen & sn_vmc_bit(bone))) continue;
        sn_vec3 position = sn_v3_load(inbox->latest[bone].position);
        sn_quat rotation = rotation_of(&inbox->latest[bone]);
        key_bone(&k, performer, bone, &position, &rotation);
    }
    for (int i = 0; i < performer->scene->nodes.items[0].properties.count; i++)
        add_track(&k, (sn_track){0, SN_CHANNEL_PROPERTY, i}, &(double){inbox->blends[i]}, 1);
    return take;
}

static int by_time(const void *a, const void *b) {
    const sn_vmc_frame *first = *(const sn_vmc_frame *const *)a, *second = *(const sn_vmc_frame *const *)b;
    if (first->time != second->time) return first->time < second->time ? -1 : 1;
    return (first > second) - (first < second);
}

static const sn_vmc_frame **frames_in_order(sn_arena *arena, const sn_vmc_inbox *inbox) {
    const sn_vmc_frame **frames = SN_ARRAY_UNSET(arena, const sn_vmc_frame *, inbox->frames.count);
    for (int i = 0; i < inbox->frames.count; i++)
        frames[i] = &inbox->frames.items[i];
    sn_sort((void *)frames, (size_t)inbox->frames.count, sizeof(const sn_vmc_frame *), by_time);
    return frames;
}

static int by_size(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

sn_rate sn_recorded_rate(sn_arena *arena, const sn_vmc_inbox *inbox) {
    static const int rates[] = {24, 25, 30, 48, 50, 60, 72, 90, 100, 120};
    int count = inbox->frames.count - 1, best = 30;
    if (count < 1) return (sn_rate){best, 1};
    sn_arena *scratch = sn_arena_child(arena);
    const sn_vmc_frame **frames = frames_in_order(scratch, inbox);
    double *steps = SN_ARRAY_UNSET(scratch, double, count);
    for (int i = 0; i < count; i++)
        steps[i] = frames[i + 1]->time - frames[i]->time;
    sn_sort(steps, (size_t)count, sizeof *steps, by_size);
    double step = steps[count / 2];
    for (int i = 0; i < SN_COUNT(rates); i++)
        if (fabs(1.0 / rates[i] - step) < fabs(1.0 / best - step)) best = rates[i];
    sn_arena_free(scratch);
    return (sn_rate){best, 1};
}

/* Where a frame of the take falls among the received ones. */
typedef struct between {
    const sn_vmc_frame *before, *after;
    double share;
} between;

/* Times are sent in single precision, so a received frame that is nearly on the take's is taken as it is. */
static void locate(const sn_vmc_frame *const *frames, int count, double start, double step, int frame_count,
                   between *out) {
    for (int frame = 0, index = 0; frame < frame_count; frame++) {
        double time = start + frame * step;
        while (index + 1 < count && frames[index + 1]->time <= time)
            index++;
        const sn_vmc_frame *before = frames[index], *after = frames[SN_MIN(index + 1, count - 1)];
        double gone = time - before->time, left = after->time - time, near = SN_ON_FRAME * step;
        double share = gone < near && gone <= left ? 0 : left < near ? 1 : gone / (gone + left);
        out[frame] = (between){before, after, share};
    }
}

static const sn_vmc_place *place_in(const sn_vmc_frame *frame, int bone) {
    int index = 0;
    for (sn_vmc_bone_set earlier = frame->bones & (sn_vmc_bit(bone) - 1); earlier; earlier &= earlier - 1)
        index++;
    return &frame->places[index];
}

static void key_recorded_bone(const keyer *k, const sn_performer *performer, int bone, const between *places) {
    sn_arena *scratch = sn_arena_child(k->arena);
    sn_vec3 *positions = SN_ARRAY_UNSET(scratch, sn_vec3, k->frames.count);
    sn_quat *rotations = SN_ARRAY_UNSET(scratch, sn_quat, k->frames.count);
    for (int frame = 0; frame < k->frames.count; frame++) {
        const sn_vmc_place *before = place_in(places[frame].before, bone), *after = place_in(places[frame].after, bone);
        positions[frame] = sn_v3_lerp(sn_v3_load(before->position), sn_v3_load(after->position), places[frame].share);
        sn_quat rotation = sn_q_slerp(rotation_of(before), rotation_of(after), places[frame].share);
        rotations[frame] = frame > 0 ? sn_q_nearest(rotation, rotations[frame - 1]) : rotation;
    }
    key_bone(k, performer, bone, positions, rotations);
    sn_arena_free(scratch);
}

static double blend_in(const sn_vmc_frame *frame, int index) {
    return index < frame->blend_count ? frame->blends[index] : 0;
}

double sn_performer_add_take(const sn_performer *performer, const sn_vmc_inbox *inbox, const char *name,
                             double seconds) {
    sn_scene *scene = performer->scene;
    sn_arena *scratch = sn_arena_child(scene->arena);
    int count = inbox->frames.count;
    const sn_vmc_frame **frames = frames_in_order(scratch, inbox),
                       **holding = SN_ARRAY_UNSET(scratch, const sn_vmc_frame *, count);
    double start = frames[0]->time, step = 1 / sn_rate_fps(scene->rate), longest_gap = 0;
    for (int i = 1; i < count; i++)
        longest_gap = fmax(longest_gap, frames[i]->time - frames[i - 1]->time);
    int frame_count = 1 + (int)round(fmin(frames[count - 1]->time - start, seconds) / step);
    sn_ticks *times = SN_ARRAY_UNSET(scene->arena, sn_ticks, frame_count);
    for (int frame = 0; frame < frame_count; frame++)
        times[frame] = sn_frame_to_ticks(scene->rate, frame);
    keyer k = {
        scene->arena, sn_scene_add_take(scene, name, 0, times[frame_count - 1])->layers.items, {times, frame_count}};

    between *places = SN_ARRAY_UNSET(scratch, between, frame_count);
    for (int bone = 0; bone < SN_VMC_BONE_COUNT; bone++) {
        int held = 0;
        for (int i = 0; i < count; i++)
            if (frames[i]->bones & sn_vmc_bit(bone)) holding[held++] = frames[i];
        if (held == 0) continue;
        locate(holding, held, start, step, frame_count, places);
        key_recorded_bone(&k, performer, bone, places);
    }
    locate(frames, count, start, step, frame_count, places);
    double *values = SN_ARRAY_UNSET(scratch, double, frame_count);
    for (int i = 0; i < inbox->blend_names.count; i++) {
        for (int frame = 0; frame < frame_count; frame++)
            values[frame] =
                sn_lerp(blend_in(places[frame].before, i), blend_in(places[frame].after, i), places[frame].share);
        add_track(&k, (sn_track){0, SN_CHANNEL_PROPERTY, i}, values, 1);
    }
    sn_arena_free(scratch);
    return longest_gap;
}

/* In lower case, without a deformer's name in front, and by VRM 0's word for an expression that VRM 1 renamed. */
static const char *blend_key(sn_arena *arena, const char *name) {
    static const char *const renamed[][2] = {{"happy", "joy"},
                                             {"sad", "sorrow"},
                                             {"relaxed", "fun"},
                                             {"aa", "a"},
                                             {"ih", "i"},
                                             {"ou", "u"},
                                             {"ee", "e"},
                                             {"oh", "o"},
                                             {"blinkleft", "blink_l"},
                                             {"blinkright", "blink_r"}};
    const char *dot = strchr(name, '.');
    const char *key = sn_text_lower(arena, dot && strlen(dot) > strlen(".001") ? dot + 1 : name);
    for (int i = 0; i < SN_COUNT(renamed); i++)
        if (sn_text_equal(key, renamed[i][0])) return renamed[i][1];
    return key;
}

void sn_copy_blends(const sn_performer *performer, const sn_take *performed, sn_scene *scene, sn_take *take,
                    sn_notes *notes) {
    enum { MOST_NAMED = 5 };
    sn_arena *arena = scene->arena;
    const sn_layer *given = performed->layers.items;
    const sn_property *blends = performer->scene->nodes.items[0].properties.items;
    sn_map track_of_key = {0};
    for (int i = 0; i < given->tracks.count; i++)
        if (given->tracks.items[i].channel == SN_CHANNEL_PROPERTY)
            sn_map_put_text(arena, &track_of_key, blend_key(arena, blends[given->tracks.items[i].index].name), i);
    bool *is_used = SN_ARRAY(arena, bool, given->tracks.count);
    for (int node = 0; node < scene->nodes.count; node++) {
        const sn_mesh *mesh = scene->nodes.items[node].mesh;
        for (int morph = 0; mesh && morph < mesh->morph_count; morph++) {
            int track = sn_map_get_text(&track_of_key, blend_key(arena, mesh->morphs[morph].name));
            if (track == SN_NONE) continue;
            is_used[track] = true;
            SN_PUSH(arena, take->layers.items[0].tracks,
                    (sn_track){node, SN_CHANNEL_MORPH, morph, {given->tracks.items[track].curves[0]}});
        }
    }
    sn_text_list unused = {0};
    for (int i = 0; i < given->tracks.count; i++)
        if (given->tracks.items[i].channel == SN_CHANNEL_PROPERTY && !is_used[i])
            SN_PUSH(arena, unused, blends[given->tracks.items[i].index].name);
    if (unused.count > 0)
        sn_notes_add(notes, SN_NOTE_DROPPED, "the character has no blend shape for %s; --raw keeps them",
                     sn_text_join(arena, unused.items, unused.count, MOST_NAMED));
}
