/* Poses a puppet's rig from a take of its scene. */
#pragma once

#include "rig/puppet/puppet.h"
#include "rig/state.h"
#include "scene/sampler.h"

/* It is stale once the scene or the take is edited. */
typedef struct sn_player {
    const sn_puppet *puppet;
    const sn_take *take; /* or NULL, for the controls' own values */
    sn_rig_state state;
    sn_sampler *sampler;
    sn_affine *world;     /* of the scene's nodes, if a socket has an anchor */
    sn_trs *stored;       /* each control's channels as the take has them, before any pin */
    sn_int_list attached; /* the sockets that follow their anchors at present */
    unsigned char *keyed; /* for each of the scene's nodes, a bit for each sn_channel that has a track */
} sn_player;

sn_player sn_player_new(sn_arena *arena, const sn_puppet *puppet, const sn_take *take);

/* Sets the time and every input, pins the attached sockets and frees all other controls. It does not evaluate. */
void sn_player_seek(sn_player *player, sn_ticks time);

/* After an evaluation, gives the attached sockets their stored channels back, and leaves their matrices. */
void sn_player_restore_sockets(const sn_player *player);
