#include "rig/puppet/player.h"

enum {
    TRANSFORM_TRACKS =
        1 << SN_CHANNEL_TRANSLATION | 1 << SN_CHANNEL_EULER | 1 << SN_CHANNEL_QUATERNION | 1 << SN_CHANNEL_SCALE
};

static void read_channels(sn_player *player, int control, sn_ticks time) {
    int node = player->puppet->parts[control].node, keyed = player->keyed[node];
    const sn_transform *own = &player->puppet->scene->nodes.items[node].transform;
    sn_trs found = {own->translation, sn_sampler_rotation(player->sampler, time, node), own->scale};
    if (keyed & 1 << SN_CHANNEL_TRANSLATION)
        found.position = sn_sampler_value(player->sampler, time, node, SN_CHANNEL_TRANSLATION, 0);
    if (keyed & 1 << SN_CHANNEL_SCALE) found.scale = sn_sampler_value(player->sampler, time, node, SN_CHANNEL_SCALE, 0);
    found.rotation = sn_q_unit(found.rotation);
    player->stored[control] = sn_channels_converted(&player->puppet->to_rig, &found);
}

/* Only Euler curves hold whole turns. A quaternion's are counted from frame to frame. */
static void read_angles(sn_player *player, int control, sn_ticks time) {
    sn_control_input *input = sn_rig_input(&player->state, control);
    int node = player->puppet->parts[control].node;
    if (!(player->keyed[node] & 1 << SN_CHANNEL_QUATERNION))
        input->angles = sn_angles_converted(&player->puppet->to_rig,
                                            sn_sampler_value(player->sampler, time, node, SN_CHANNEL_EULER, 0));
    input->angles = sn_euler_from_quat(input->channels.rotation, (sn_euler_order)input->order, input->angles);
}

sn_player sn_player_new(sn_arena *arena, const sn_puppet *puppet, const sn_take *take) {
    const sn_scene *scene = puppet->scene;
    bool *is_anchor = SN_ARRAY(arena, bool, scene->nodes.count);
    for (int i = 0; i < puppet->rig->nodes.count; i++)
        if (puppet->parts[i].anchor != SN_NONE) is_anchor[puppet->parts[i].anchor] = true;
    sn_player player = {puppet, take, sn_rig_state_new(arena, puppet->rig),
                        sn_sampler_of_some(arena, scene, take, is_anchor)};
    player.stored = SN_ARRAY(arena, sn_trs, puppet->rig->nodes.count);
    SN_RESERVE(arena, player.attached, puppet->rig->nodes.count);
    player.keyed = SN_ARRAY(arena, unsigned char, scene->nodes.count);
    for (int layer = 0; take && layer < take->layers.count; layer++)
        for (int i = 0; i < take->layers.items[layer].tracks.count; i++) {
            const sn_track *track = &take->layers.items[layer].tracks.items[i];
            player.keyed[track->node] |= 1 << track->channel;
        }
    for (int i = 0; i < puppet->rig->nodes.count; i++) {
        if (puppet->parts[i].frame != SN_NONE) read_channels(&player, i, 0);
        if (puppet->parts[i].anchor != SN_NONE && !player.world)
            player.world = SN_ARRAY_UNSET(arena, sn_affine, scene->nodes.count);
    }
    return player;
}

void sn_player_restore_sockets(const sn_player *player) {
    for (int i = 0; i < player->attached.count; i++)
        *sn_rig_channels(&player->state, player->attached.items[i]) = player->stored[player->attached.items[i]];
}

static bool is_attached(const sn_player *player, int socket, sn_ticks time) {
    const sn_puppet_part *part = &player->puppet->parts[socket];
    return part->anchor != SN_NONE &&
           sn_sampler_value(player->sampler, time, part->node, SN_CHANNEL_PROPERTY, part->attached).x >= 0.5;
}

void sn_player_seek(sn_player *player, sn_ticks time) {
    const sn_puppet *puppet = player->puppet;
    const sn_rig *rig = puppet->rig;
    const sn_take *take = player->take;
    if (take)
        sn_rig_set_time(&player->state, sn_ticks_to_seconds(time - take->start),
                        sn_ticks_to_seconds(take->stop - take->start));
    if (puppet->group == SN_NONE) return;
    player->attached.count = 0;
    if (player->world) sn_sampler_world(player->sampler, time, player->world);
    for (int i = 0; i < rig->nodes.count; i++) {
        const sn_puppet_part *part = &puppet->parts[i];
        if (part->frame == SN_NONE) continue;
        if (player->keyed[part->node] & TRANSFORM_TRACKS) read_channels(player, i, time);
        *sn_rig_channels(&player->state, i) = player->stored[i];
        if (sn_rig_input(&player->state, i)->counts_turns != 0) read_angles(player, i, time);
        sn_rig_pin(&player->state, i, NULL);
        if (!player->world || !is_attached(player, i, time)) continue;
        player->attached.items[player->attached.count++] = i;
        sn_affine pin = sn_puppet_to_rig(puppet, i, &player->world[part->anchor]);
        sn_rig_pin(&player->state, i, &pin);
    }
    for (int i = 0; i < rig->attributes.count; i++) {
        int node = puppet->parts[rig->attributes.items[i].node].node;
        sn_rig_set_attribute(
            &player->state, i,
            sn_sampler_value(player->sampler, time, node, SN_CHANNEL_PROPERTY, puppet->properties[i]).x);
    }
}
