#include "scene/values.h"

#include "scene/baking.h"
#include "scene/poses.h"

sn_value_list sn_take_values(sn_arena *arena, const sn_scene *scene, const sn_take *take) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_mixer mixer = sn_mixer_of(scratch, take);
    sn_value_list values = {0};
    for (int i = 0; i < mixer.properties.count; i++) {
        const sn_mix *mix = mixer.properties.items[i];
        const sn_track *track = mix->track;
        if (track->channel == SN_CHANNEL_TRANSLATION || sn_channel_is_rotation(track->channel)) continue;
        SN_PUSH(arena, values, (sn_value){track->node, track->channel, track->index, sn_mix_is_stepped(scene, mix)});
    }
    sn_arena_free(scratch);
    return values;
}

static void drop_tracks(sn_layer *layer, const sn_map *dropped) {
    int kept = 0;
    for (int index = 0; index < layer->tracks.count; index++) {
        sn_track track = layer->tracks.items[index];
        if (sn_map_get(dropped, sn_property_key(track.node, track.channel, track.index)) == SN_NONE)
            layer->tracks.items[kept++] = track;
    }
    layer->tracks.count = kept;
}

void sn_values_commit(sn_scene *scene, sn_take *take, sn_frames frames, sn_value_key_list values) {
    if (values.count == 0) return;
    sn_arena *scratch = sn_arena_child(scene->arena);
    sn_map replaced = {0};
    for (const sn_value_keys *at = values.items; at && at < values.items + values.count; at++)
        sn_map_put(scratch, &replaced, sn_property_key(at->value.node, at->value.channel, at->value.index), 0);
    sn_layer *first = sn_take_heard_base(scene->arena, take);
    for (int layer = 0; layer < take->layers.count; layer++)
        if (!take->layers.items[layer].muted) drop_tracks(&take->layers.items[layer], &replaced);

    sn_baking baking = {.scene = scene, .frames = frames, .layer = *first};
    for (const sn_value_keys *at = values.items; at && at < values.items + values.count; at++) {
        sn_track kind = {at->value.node, at->value.channel, at->value.index};
        sn_keying keying =
            sn_keying_start(scene->arena, kind.node, kind.channel, kind.index, sn_track_width(scene, &kind), frames);
        for (int frame = 0; frame < frames.count; frame++)
            sn_keying_set(&keying, frame, at->keys[frame].at);
        sn_baking_add(&baking, keying.track, at->value.is_stepped);
    }
    *first = baking.layer;
    sn_arena_free(scratch);
}
