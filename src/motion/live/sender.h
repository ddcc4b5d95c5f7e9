/* A humanoid's take as the packets of a VMC stream. It knows no socket. */
#pragma once

#include "character/character.h"
#include "motion/live/vmc.h"
#include "scene/sampler.h"

typedef struct sn_vmc_sender {
    const sn_scene *scene;
    const sn_character *character;
    sn_sampler *sampler;
    int joints[SN_VMC_BONE_COUNT]; /* or SN_NONE */
    sn_vmc_bone_set bones;
    SN_LIST(const sn_track *) blends; /* one for each name that the take keys */
} sn_vmc_sender;

sn_vmc_sender sn_vmc_sender_of(sn_arena *arena, const sn_scene *scene, const sn_take *take,
                               const sn_character *character);

typedef SN_LIST(sn_bytes) sn_packets;

/* The pose at `time`, stamped with `seconds`: one bundle, unless its blend shapes need more. */
sn_packets sn_vmc_packets_at(sn_arena *arena, const sn_vmc_sender *sender, sn_ticks time, double seconds);
