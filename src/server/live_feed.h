/* The live stream that the page watches. It listens on loopback only. Any thread may call these. */
#pragma once

#include "base/arena.h"

typedef struct sn_live_feed sn_live_feed;

/* It does not listen until a route says so. */
sn_live_feed *sn_live_feed_new(sn_arena *arena);

/* Call it now and then: it frees the port once no page asks for poses any more. */
void sn_live_feed_tend(sn_live_feed *feed);
