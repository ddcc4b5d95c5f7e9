/* What each clip was last built from, kept in .sinew/<recipe's name>.record beside the recipe. A shard keeps
 * its own in .sinew/<recipe's name>.shards, since machines cannot safely add to one file on a network drive. */
#pragma once

#include "batch/clips.h"

/* The recipe's file in .sinew with this ending. */
const char *sn_record_path(sn_arena *arena, const sn_recipe *recipe, const char *suffix);

/* Gives the clips their latest builds. A record that is missing, damaged, of another version or made with other
 * steps gives none; the last gives them a reason. */
void sn_record_load(sn_arena *arena, const sn_recipe *recipe, sn_clip_list *clips);

/* Gives what the shards have recorded to the clips that wait, or that a shard has built for this run. */
void sn_record_load_shards(sn_arena *arena, const sn_recipe *recipe, sn_clip_list *clips);

/* Writes the clips' builds, unless the record holds just those already. A whole run removes the shards' records. */
bool sn_record_save(sn_arena *arena, const sn_recipe *recipe, const sn_clip_list *clips, sn_error *err);

/* Adds one clip's build to a saved record at once, so that a run that is killed loses nothing. */
void sn_record_add(sn_arena *arena, const sn_recipe *recipe, const sn_clip *clip);
