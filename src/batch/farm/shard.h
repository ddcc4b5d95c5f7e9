/* Which clips are a shard's. */
#pragma once

#include "batch/clips.h"
#include "batch/farm/settings.h"

/* "3-of-8", which names its files. NULL for a whole run. */
const char *sn_shard_name(sn_arena *arena, sn_shard shard);

/* Moves the shard's clips to the front, in order, and shortens the list to them. For a whole run it does nothing. */
bool sn_shard_pick(sn_arena *arena, const sn_recipe *recipe, sn_shard shard, sn_clip_list *clips, sn_error *err);

/* The content of a file that gives a shard just these clips. */
sn_bytes sn_shard_assignment(sn_arena *arena, const sn_recipe *recipe, sn_text_list inputs);
