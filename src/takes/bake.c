#include "takes/bake.h"

#include "base/map.h"
#include "scene/convert.h"
#include "takes/euler_filter.h"

#include <string.h>

static void note_losses(const sn_take *take, sn_notes *notes) {
    for (int index = 0; index < take->layers.count; index++) {
        const sn_layer *layer = &take->layers.items[index];
        if (layer->muted && layer->tracks.count + layer->foreign_count > 0)
            sn_notes_add(notes, SN_NOTE_DROPPED, "the muted layer \"%s\" of take \"%s\"", layer->name, take->name);
        else if (index > 0 && layer->foreign_count > 0)
            sn_notes_add(notes, SN_NOTE_DROPPED,
                         "curves that sinew only keeps, such as those of lights, on layer \"%s\" of take \"%s\"",
                         layer->name, take->name);
    }
}

bool sn_take_bake(sn_scene *scene, sn_take *take, sn_rate rate, sn_notes *notes, sn_error *err) {
    note_losses(take, notes);
    /* Before and not after, when a fast spin between two keys could no longer be told from a wrap. */
    sn_take_filter_euler(scene, take, false);
    sn_ticks old_stop = take->stop;
    if (!sn_take_resample(scene, take, rate, err)) return false;
    for (int index = 0; index < take->events.count; index++) {
        sn_event *event = &take->events.items[index];
        if (event->time + event->duration > old_stop) continue;
        event->time = SN_MIN(event->time, take->stop);
        event->duration = SN_MIN(event->duration, take->stop - event->time);
    }
    return true;
}

sn_track sn_rest_track(const sn_scene *scene, int node, sn_channel channel, int index) {
    const sn_node *settings = &scene->nodes.items[node];
    sn_vec3 value = settings->transform.rotation;
    if (channel == SN_CHANNEL_TRANSLATION) value = settings->transform.translation;
    if (channel == SN_CHANNEL_SCALE) value = settings->transform.scale;
    if (channel == SN_CHANNEL_MORPH) value = sn_v3(settings->morph_weights ? settings->morph_weights[index] : 0, 0, 0);
    return (sn_track){node, sn_channel_is_rotation(channel) ? SN_CHANNEL_EULER : channel, index,
                      .constants = {value.x, value.y, value.z}};
}

static sn_layer *heard_first_layer(sn_arena *arena, sn_take *take) {
    if (take->layers.count > 0 && !take->layers.items[0].muted) return take->layers.items;
    sn_layer base = *sn_take_add_layer(arena, take, take->layers.count ? "Rest" : SN_BASE_LAYER_NAME);
    memmove(take->layers.items + 1, take->layers.items, (size_t)(take->layers.count - 1) * sizeof base);
    take->layers.items[0] = base;
    return take->layers.items;
}

void sn_take_hold(sn_arena *arena, sn_take *take, sn_track_list properties) {
    if (properties.count == 0) return;
    sn_layer *layer = heard_first_layer(arena, take);
    sn_arena *scratch = sn_arena_child(arena);
    sn_map keyed = {0};
    for (int index = 0; index < layer->tracks.count; index++) {
        const sn_track *track = &layer->tracks.items[index];
        sn_map_put(scratch, &keyed, sn_property_key(track->node, track->channel, track->index), index);
    }
    const sn_ticks *ends = SN_COPY(arena, sn_ticks, ((sn_ticks[]){take->start, take->stop}), 2);
    for (int index = 0; index < properties.count; index++) {
        sn_track track = properties.items[index];
        if (sn_map_get(&keyed, sn_property_key(track.node, track.channel, track.index)) != SN_NONE) continue;
        for (int part = 0; part < sn_channel_width(track.channel); part++) {
            double values[] = {track.constants[part], track.constants[part]};
            track.curves[part] =
                sn_curve_linear(arena, ends, SN_COPY(arena, double, values, 2), take->stop > take->start ? 2 : 1);
        }
        SN_PUSH(arena, layer->tracks, track);
    }
    sn_arena_free(scratch);
}
