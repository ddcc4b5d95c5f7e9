/* Keys controls anew over some frames, after a change to what the rig reads. All the tools that keep a pose use it. */
#pragma once

#include "op/times.h"
#include "rig/puppet/player.h"

typedef struct sn_rekeying {
    sn_take *take;
    int layer;
    sn_span span;
    /* Gets the evaluated rig at each frame of the span, and sets attributes and pins. */
    void (*change)(void *self, const sn_rig_state *state, sn_ticks time);
    void *self;
    bool frees_sockets; /* they are detached in the span; otherwise attached ones keep their channels */
} sn_rekeying;

typedef struct sn_rekeyed {
    int frame_count;
    double miss;       /* the farthest that a joint moved, in metres */
    sn_int_list nodes; /* of the scene, that got keys */
} sn_rekeyed;

/* Only channels that change get keys. The frames outside the span stay as they are, and the curves step at its edges,
 * since a blend of values from two spaces means nothing. The controls' frame nodes are keyed anew. Adds to `out`. */
bool sn_puppet_rekey(const sn_puppet *puppet, const sn_rekeying *job, sn_rekeyed *out, sn_error *err);

/* Pins every control where it is. */
void sn_hold_controls(const sn_rig_state *state);

/* Sets whether the sockets that have anchors follow them, in the job's span. */
bool sn_puppet_key_attached(const sn_puppet *puppet, const sn_rekeying *job, bool is_attached, sn_error *err);

/* Lets go in the job's span, whose `change` is not used. The sockets stay where they are at `held_at`, or if that is
 * NULL keep their motion. */
bool sn_puppet_detach(const sn_puppet *puppet, const sn_rekeying *job, const sn_ticks *held_at, sn_rekeyed *out,
                      sn_error *err);
