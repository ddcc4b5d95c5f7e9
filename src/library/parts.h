/* How a query or a change names a part of a scene. */
#pragma once

#include "library/scene.h"

/* By number or by name. */
bool sn_given_node(const sn_scene_call *call, const json_t *given, int *node, sn_error *err);
bool sn_given_take(const sn_scene_call *call, const json_t *given, int *take, sn_error *err);

/* One number of one node. */
typedef struct sn_named_channel {
    const char *name; /* valid UTF-8, and the node's only one: a later namesake ends in #2, #3.. */
    sn_track blank;
    int part;
} sn_named_channel;

typedef SN_LIST(sn_named_channel) sn_named_channels;

sn_named_channels sn_channels_of(const sn_scene_call *call, int node);

static inline bool sn_is_track_of(const sn_track *track, const sn_named_channel *channel) {
    return sn_property_key(track->node, track->channel, track->index) ==
           sn_property_key(channel->blank.node, channel->blank.channel, channel->blank.index);
}
