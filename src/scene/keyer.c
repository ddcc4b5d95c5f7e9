#include "scene/keyer.h"

#include "base/text.h"
#include "scene/splice.h"
#include "scene/unmixer.h"

#define ALLOWED_MISS 1e-6 /* of the value's size, or radians */

struct sn_keyer {
    sn_arena *arena;
    sn_scene *scene;
    sn_take *take;
    int layer;
    sn_map *tracks; /* for each layer, from a property's key to its track */
};

/* One call's work. The track is a copy until all has gone well. */
typedef struct writing {
    sn_keyer *keyer;
    sn_arena *scratch;
    const sn_showing *showing;
    sn_track track;
    bool is_new, blends_angles, blends_quaternions;
    sn_unmixer unmixer;
    double *values[4];
} writing;

sn_keyer *sn_keyer_new(sn_arena *arena, sn_scene *scene, sn_take *take, int layer) {
    if (take->layers.count == 0) sn_take_add_layer(scene->arena, take, SN_BASE_LAYER_NAME);
    sn_keyer keyer = {arena, scene, take, layer, SN_ARRAY(arena, sn_map, take->layers.count)};
    for (int index = 0; index < take->layers.count; index++) {
        for (int at = 0; at < take->layers.items[index].tracks.count; at++) {
            const sn_track *track = &take->layers.items[index].tracks.items[at];
            sn_map_put(arena, &keyer.tracks[index], sn_property_key(track->node, track->channel, track->index), at);
        }
    }
    return SN_COPY(arena, sn_keyer, &keyer, 1);
}

static sn_track *track_on(const sn_keyer *keyer, int layer, int node, sn_channel channel, int index) {
    int at = sn_map_get(&keyer->tracks[layer], sn_property_key(node, channel, index));
    return at == SN_NONE ? NULL : &keyer->take->layers.items[layer].tracks.items[at];
}

sn_track *sn_keyer_track(const sn_keyer *keyer, int node, sn_channel channel, int index) {
    return track_on(keyer, keyer->layer, node, channel, index);
}

/* The property's track on a layer that counts; on the keyer's own, the copy. */
static sn_track *heard_track(writing *w, int layer) {
    if (layer == w->keyer->layer) return &w->track;
    if (w->keyer->take->layers.items[layer].muted) return NULL;
    return track_on(w->keyer, layer, w->track.node, w->track.channel, w->track.index);
}

/* Links the parts of the layers below `end`. */
static sn_mix *mix_up_to(writing *w, int end) {
    sn_mix *mix = NULL;
    for (int layer = end - 1; layer >= 0; layer--) {
        sn_mix part = {heard_track(w, layer), layer ? &w->keyer->take->layers.items[layer] : NULL, mix};
        if (part.track) mix = SN_COPY(w->scratch, sn_mix, &part, 1);
    }
    return mix;
}

sn_track sn_blank_track(const sn_scene *scene, const sn_take *take, int layer, const sn_track *like) {
    const sn_layer *own = &take->layers.items[layer];
    const sn_node *node = &scene->nodes.items[like->node];
    sn_track track = {like->node, like->channel, like->index};
    sn_vec3 value = sn_node_value(node, like->channel, like->index);
    if (layer > 0 && own->blend == SN_BLEND_ADD)
        value = track.channel == SN_CHANNEL_SCALE && !own->scale_by_channel ? sn_v3(1, 1, 1) : sn_v3(0, 0, 0);
    sn_quat constants = track.channel == SN_CHANNEL_QUATERNION ? sn_euler_to_quat(value, node->transform.order)
                                                               : sn_q(value.x, value.y, value.z, 0);
    for (int part = 0; part < 4; part++)
        track.constants[part] = constants.at[part];
    return track;
}

static void turn_into_angles(const sn_keyer *keyer, int layer, sn_track *track) {
    if (!track || track->channel != SN_CHANNEL_QUATERNION) return;
    const sn_transform *rest = &keyer->scene->nodes.items[track->node].transform;
    *track = sn_track_to_euler(keyer->scene->arena, track, rest->order, layer ? sn_v3(0, 0, 0) : rest->rotation,
                               keyer->scene->rate);
}

void sn_keyer_use_angles(const sn_keyer *keyer, int node) {
    for (int layer = 0; layer < keyer->take->layers.count; layer++)
        turn_into_angles(keyer, layer, track_on(keyer, layer, node, SN_CHANNEL_EULER, 0));
}

/* Angles that are added up must be those that a file will hold, and typed angles keep their whole turns. */
static void settle_rotation_form(writing *w) {
    const sn_take *take = w->keyer->take;
    for (int layer = 1; layer < take->layers.count; layer++)
        if (heard_track(w, layer))
            *(take->layers.items[layer].rotation_by_channel ? &w->blends_angles : &w->blends_quaternions) = true;
    for (int layer = 0; layer < take->layers.count; layer++)
        if (w->blends_angles || (layer == w->keyer->layer && !w->showing->rotations))
            turn_into_angles(w->keyer, layer, heard_track(w, layer));
}

static void start_writing(writing *w) {
    const sn_keyer *keyer = w->keyer;
    const sn_showing *showing = w->showing;
    const sn_node *node = &keyer->scene->nodes.items[showing->node];
    sn_unmixer *unmixer = &w->unmixer;
    *unmixer =
        (sn_unmixer){.rest = sn_node_value(node, showing->channel, showing->index), .order = node->transform.order};
    const sn_track *found = sn_keyer_track(keyer, showing->node, showing->channel, showing->index);
    w->is_new = !found;
    w->track = found ? *found
                     : sn_blank_track(keyer->scene, keyer->take, keyer->layer,
                                      &(sn_track){showing->node, showing->channel, showing->index});
    if (sn_channel_is_rotation(showing->channel)) settle_rotation_form(w);
    const sn_layer *layers = keyer->take->layers.items;
    unmixer->below = mix_up_to(w, keyer->layer);
    unmixer->own = (sn_mix){&w->track, keyer->layer ? &layers[keyer->layer] : NULL};
    unmixer->above = SN_ARRAY(w->scratch, sn_mix, keyer->take->layers.count);
    for (int layer = keyer->layer + 1; layer < keyer->take->layers.count; layer++)
        if (heard_track(w, layer))
            unmixer->above[unmixer->above_count++] = (sn_mix){heard_track(w, layer), &layers[layer]};
}

static void solve_values(writing *w, const sn_showing *showing) {
    for (int frame = 0; frame < showing->frames.count; frame++) {
        sn_vec3 value = sn_unmix_value(&w->unmixer, showing->frames.times[frame], showing->values[frame]);
        for (int part = 0; part < 3; part++)
            w->values[part][frame] = value.at[part];
    }
}

/* Each frame's angles lie nearest to those before; or, for keys that need not be neighbours, to those that it has. */
static void solve_rotations(writing *w, const sn_showing *showing, bool is_run) {
    sn_euler_order order = w->unmixer.order;
    sn_mix *whole = mix_up_to(w, w->keyer->take->layers.count), own = {&w->track};
    sn_vec3 shown_angles = {0}, own_angles = {0};
    sn_quat own_rotation = sn_q_identity();
    for (int frame = 0; frame < showing->frames.count; frame++) {
        sn_ticks time = showing->frames.times[frame];
        if (frame == 0 || !is_run) {
            shown_angles = sn_mix_angles(whole, time, w->unmixer.rest, order);
            own_angles = sn_mix_angles(&own, time, w->unmixer.rest, order);
            own_rotation = sn_mix_rotation(&own, time, w->unmixer.rest, order);
        }
        sn_turn shown = showing->rotations ? (sn_turn){true, showing->rotations[frame], shown_angles}
                                           : (sn_turn){.angles = showing->values[frame]};
        if (shown.is_quaternion && w->blends_angles)
            shown.angles = shown_angles = sn_euler_from_quat(shown.quaternion, order, shown_angles);
        sn_turn held = sn_unmix_rotation(&w->unmixer, time, shown);
        const double *parts = own_angles.at;
        if (w->track.channel == SN_CHANNEL_QUATERNION) {
            own_rotation =
                sn_q_nearest(held.is_quaternion ? held.quaternion : sn_euler_to_quat(held.angles, order), own_rotation);
            parts = own_rotation.at;
        } else {
            own_angles = held.is_quaternion ? sn_euler_from_quat(held.quaternion, order, own_angles) : held.angles;
        }
        for (int part = 0; part < sn_channel_width(w->track.channel); part++)
            w->values[part][frame] = parts[part];
    }
}

static void write_keys(writing *w, const sn_showing *showing, bool replaces) {
    sn_scene *scene = w->keyer->scene;
    for (int part = 0; part < 4; part++)
        w->values[part] = SN_ARRAY_UNSET(w->scratch, double, showing->frames.count);
    if (sn_channel_is_rotation(showing->channel))
        solve_rotations(w, showing, replaces);
    else
        solve_values(w, showing);
    sn_splice splice = {.arena = scene->arena,
                        .scratch = w->scratch,
                        .take = w->keyer->take,
                        .rate = scene->rate,
                        .frames = showing->frames,
                        .shape = sn_track_is_discrete(scene, &w->track) ? SN_KEY_STEPPED : showing->shape,
                        .may_respell = w->track.channel == SN_CHANNEL_EULER && showing->rotations && !w->blends_angles,
                        .order = w->unmixer.order};
    bool needs_all = !showing->parts || showing->rotations || w->blends_quaternions;
    for (int part = 0; part < sn_track_width(scene, &w->track); part++)
        if (needs_all || showing->parts & 1U << part) splice.values[part] = w->values[part];
    (replaces ? sn_splice_replace : sn_splice_insert)(&splice, &w->track);
}

/* A new track on a layer that hides those below has to start out as a copy of what they show. */
static bool copy_what_shows(writing *w, bool only_other_parts, sn_error *err) {
    sn_showing copy = {w->showing->node, w->showing->channel, w->showing->index,
                       .parts = only_other_parts ? ~w->showing->parts : 0};
    if (!sn_take_frames(w->scratch, w->keyer->take, w->keyer->scene->rate, &copy.frames, err)) return false;
    sn_vec3 *values = SN_ARRAY_UNSET(w->scratch, sn_vec3, copy.frames.count);
    sn_unmixer *unmixer = &w->unmixer;
    bool is_rotation = sn_channel_is_rotation(copy.channel);
    for (int frame = 0; frame < copy.frames.count; frame++) {
        sn_ticks time = copy.frames.times[frame];
        values[frame] = is_rotation ? sn_mix_angles(unmixer->below, time, unmixer->rest, unmixer->order)
                                    : sn_mix_value(unmixer->below, time, unmixer->rest);
        if (is_rotation && frame > 0 && !w->blends_angles)
            values[frame] =
                sn_euler_from_quat(sn_euler_to_quat(values[frame], unmixer->order), unmixer->order, values[frame - 1]);
    }
    copy.values = values;
    int above_count = unmixer->above_count;
    unmixer->above_count = 0;
    write_keys(w, &copy, true);
    unmixer->above_count = above_count;
    return true;
}

static double miss_at(const writing *w, sn_mix *whole, int frame) {
    const sn_showing *showing = w->showing;
    sn_ticks time = showing->frames.times[frame];
    sn_euler_order order = w->unmixer.order;
    if (sn_channel_is_rotation(showing->channel))
        return sn_q_angle(sn_mix_rotation(whole, time, w->unmixer.rest, order),
                          showing->rotations ? showing->rotations[frame]
                                             : sn_euler_to_quat(showing->values[frame], order));
    sn_vec3 shown = sn_mix_value(whole, time, w->unmixer.rest), wanted = showing->values[frame];
    double worst = 0;
    for (int part = 0; part < sn_track_width(w->keyer->scene, &w->track); part++)
        if (!showing->parts || showing->parts & 1U << part)
            worst = fmax(worst, fabs(shown.at[part] - wanted.at[part]) / (1 + fabs(wanted.at[part])));
    return worst;
}

static const char *obstacle(writing *w, sn_ticks time) {
    for (int index = w->unmixer.above_count - 1; index >= 0; index--) {
        sn_mix *part = &w->unmixer.above[index];
        if (part->layer->blend != SN_BLEND_ADD && sn_mix_weight(part, time) != 0)
            return sn_text_format(w->scratch, "layer \"%s\" overrides it there; key on that layer, or mute it",
                                  part->layer->name);
    }
    if (w->unmixer.own.layer && fabs(sn_mix_weight(&w->unmixer.own, time)) < 1)
        return "its weight is too low there; raise it, or key on another layer";
    return "no value gets there through the other layers; merge them first";
}

static bool check_result(writing *w, sn_error *err) {
    sn_mix *whole = mix_up_to(w, w->keyer->take->layers.count);
    for (int frame = 0; !sn_mix_is_single(whole) && frame < w->showing->frames.count; frame++) {
        if (miss_at(w, whole, frame) <= ALLOWED_MISS) continue;
        sn_ticks time = w->showing->frames.times[frame];
        const sn_keyer *keyer = w->keyer;
        return sn_fail(err, SN_ERR_INPUT, "layer \"%s\" of take \"%s\" cannot set \"%s\" at frame %.0f: %s",
                       keyer->take->layers.items[keyer->layer].name, keyer->take->name,
                       keyer->scene->nodes.items[w->track.node].name, sn_ticks_to_frames(keyer->scene->rate, time),
                       obstacle(w, time));
    }
    return true;
}

static void store(const writing *w) {
    sn_keyer *keyer = w->keyer;
    const sn_track *track = &w->track;
    if (!w->is_new) {
        *sn_keyer_track(keyer, track->node, track->channel, track->index) = *track;
    } else if (track->curves[0] || track->curves[1] || track->curves[2]) {
        sn_layer *layer = &keyer->take->layers.items[keyer->layer];
        sn_map_put(keyer->arena, &keyer->tracks[keyer->layer],
                   sn_property_key(track->node, track->channel, track->index), layer->tracks.count);
        SN_PUSH(keyer->scene->arena, layer->tracks, *track);
    }
}

static bool show(sn_keyer *keyer, const sn_showing *showing, bool replaces, sn_error *err) {
    const sn_layer *layer = &keyer->take->layers.items[keyer->layer];
    if (layer->muted)
        return sn_fail(err, SN_ERR_INPUT, "layer \"%s\" of take \"%s\" is muted, so keys on it would not show",
                       layer->name, keyer->take->name);
    writing w = {keyer, sn_arena_child(keyer->arena), showing};
    start_writing(&w);
    bool hides_others = w.is_new && keyer->layer > 0 && layer->blend != SN_BLEND_ADD;
    bool succeeded = !hides_others || !(replaces || showing->parts) || copy_what_shows(&w, !replaces, err);
    if (succeeded) write_keys(&w, showing, replaces);
    succeeded = succeeded && check_result(&w, err);
    if (succeeded) store(&w);
    sn_arena_free(w.scratch);
    return succeeded;
}

bool sn_keyer_replace(sn_keyer *keyer, const sn_showing *showing, sn_error *err) {
    return show(keyer, showing, true, err);
}

bool sn_keyer_insert(sn_keyer *keyer, const sn_showing *showing, sn_error *err) {
    return show(keyer, showing, false, err);
}
