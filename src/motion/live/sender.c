#include "motion/live/sender.h"

#include "base/map.h"
#include "base/osc.h"
#include "base/text.h"

#include <string.h>

enum { FULL_PACKET = 16000, LONGEST_NAME = 255 };

static void map_side(int *joints, const sn_limb *leg, const sn_limb *arm) {
    const int own[SN_VMC_FINGERS] = {SN_NONE,     leg->upper, leg->middle, leg->end, leg->toe,
                                     arm->collar, arm->upper, arm->middle, arm->end};
    memcpy(joints, own, sizeof own);
    for (int finger = 0; finger < SN_FINGER_COUNT; finger++)
        for (int i = 0; i < SN_MIN(arm->fingers[finger].count, SN_VMC_PHALANGES); i++)
            joints[SN_VMC_FINGERS + SN_VMC_PHALANGES * finger + i] = arm->fingers[finger].items[i];
}

static const char *blend_name(const sn_scene *scene, const sn_track *track) {
    return scene->nodes.items[track->node].mesh->morphs[track->index].name;
}

static void list_blends(sn_arena *arena, const sn_take *take, sn_vmc_sender *sender) {
    sn_map listed = {0};
    for (int index = 0; index < take->layers.count; index++) {
        const sn_layer *layer = &take->layers.items[index];
        for (int i = 0; i < layer->tracks.count; i++) {
            if (layer->tracks.items[i].channel != SN_CHANNEL_MORPH) continue;
            const char *name = blend_name(sender->scene, &layer->tracks.items[i]);
            if (!*name || strlen(name) > LONGEST_NAME || sn_map_get_text(&listed, name) != SN_NONE) continue;
            sn_map_put_text(arena, &listed, name, 0);
            SN_PUSH(arena, sender->blends, &layer->tracks.items[i]);
        }
    }
}

sn_vmc_sender sn_vmc_sender_of(sn_arena *arena, const sn_scene *scene, const sn_take *take,
                               const sn_character *character) {
    const sn_joint_map *map = &character->joints;
    sn_vmc_sender sender = {scene, character, sn_sampler_new(arena, scene, take)};
    int *joints = sender.joints, spine = map->spine.count;
    for (int bone = 0; bone < SN_VMC_BONE_COUNT; bone++)
        joints[bone] = SN_NONE;
    joints[SN_VMC_HIPS] = map->hips;
    if (spine > 0) joints[SN_VMC_SPINE] = map->spine.items[0];
    if (spine > 1) joints[SN_VMC_CHEST] = map->spine.items[spine / 2];
    if (spine > 2) joints[SN_VMC_UPPER_CHEST] = map->spine.items[spine - 1];
    if (map->neck.count > 0) joints[SN_VMC_NECK] = map->neck.items[0];
    joints[SN_VMC_HEAD] = map->head;
    map_side(joints + SN_VMC_LEFT, &map->legs[SN_LEFT], &map->arms[SN_LEFT]);
    map_side(joints + SN_VMC_RIGHT, &map->legs[SN_RIGHT], &map->arms[SN_RIGHT]);
    for (int bone = 0; bone < SN_VMC_BONE_COUNT; bone++)
        if (bone == SN_VMC_ROOT || joints[bone] != SN_NONE) sender.bones |= sn_vmc_bit(bone);
    list_blends(arena, take, &sender);
    return sender;
}

/* Each bone in the world, with its turn away from the T-pose as its rotation. The root stays at the origin. */
static void pose_bones(sn_arena *arena, const sn_vmc_sender *sender, sn_ticks time, sn_trs *bones) {
    sn_affine *world = SN_ARRAY_UNSET(arena, sn_affine, sender->scene->nodes.count);
    sn_sampler_world(sender->sampler, time, world);
    sn_affine to_canonical = sn_space_to_canonical(&sender->scene->space);
    sn_quat upright = sender->character->upright;
    for (int bone = 0; bone < SN_VMC_BONE_COUNT; bone++) {
        int joint = sender->joints[bone];
        bones[bone] = sn_trs_identity();
        if (joint == SN_NONE) continue;
        sn_affine matrix = sn_affine_mul(&to_canonical, &world[joint]);
        sn_trs own = sn_affine_to_trs(&matrix);
        bones[bone].position = sn_q_rotate(upright, own.position);
        bones[bone].rotation =
            sn_q_mul(sn_q_mul(upright, own.rotation), sn_q_inverse(sender->character->t_pose[joint].rotation));
    }
}

static sn_osc_message place_message(int bone, const sn_trs *own, const sn_trs *parent) {
    sn_trs sent = sn_vmc_reflected(sn_q_unrotate(parent->rotation, sn_v3_sub(own->position, parent->position)),
                                   sn_q_relative(parent->rotation, own->rotation));
    sn_vec3 p = sent.position;
    sn_quat q = sent.rotation;
    bool is_root = bone == SN_VMC_ROOT;
    return (sn_osc_message){is_root ? SN_VMC_ROOT_PLACE : SN_VMC_BONE_PLACE,
                            is_root ? "root" : sn_vmc_bones[bone].name,
                            SN_OSC_MOST_NUMBERS,
                            {p.x, p.y, p.z, q.x, q.y, q.z, q.w}};
}

sn_packets sn_vmc_packets_at(sn_arena *arena, const sn_vmc_sender *sender, sn_ticks time, double seconds) {
    sn_trs bones[SN_VMC_BONE_COUNT];
    pose_bones(arena, sender, time, bones);
    sn_packets packets = {0};
    sn_buffer bundle = {.arena = arena};
    sn_osc_bundle_add(&bundle, &(sn_osc_message){SN_VMC_AVAILABLE, NULL, 1, {1}}, true);
    sn_osc_bundle_add(&bundle, &(sn_osc_message){SN_VMC_TIME, NULL, 1, {seconds}}, false);
    for (int bone = 0; bone < SN_VMC_BONE_COUNT; bone++) {
        if (!(sender->bones & sn_vmc_bit(bone))) continue;
        int parent = bone == SN_VMC_ROOT ? bone : sn_vmc_parent_in(sender->bones, bone);
        sn_osc_message message = place_message(bone, &bones[bone], &bones[parent]);
        sn_osc_bundle_add(&bundle, &message, false);
    }
    for (int i = 0; i < sender->blends.count; i++) {
        if (bundle.size > FULL_PACKET) {
            SN_PUSH(arena, packets, sn_buffer_bytes(&bundle));
            bundle = (sn_buffer){.arena = arena};
        }
        const sn_track *track = sender->blends.items[i];
        const char *name = sn_text_valid(arena, blend_name(sender->scene, track));
        double weight = sn_sampler_value(sender->sampler, time, track->node, SN_CHANNEL_MORPH, track->index).x;
        sn_osc_bundle_add(&bundle, &(sn_osc_message){SN_VMC_BLEND_VALUE, name, 1, {weight}}, false);
    }
    if (sender->blends.count > 0) sn_osc_bundle_add(&bundle, &(sn_osc_message){SN_VMC_BLEND_APPLY}, false);
    SN_PUSH(arena, packets, sn_buffer_bytes(&bundle));
    return packets;
}
