/* Which clip writes which file. The names of takes, parts and textures are known only once a clip has been worked on,
 * so each asks before it writes, and none can replace another's file. */
#pragma once

#include "batch/clips.h"

typedef struct sn_claims sn_claims;

/* Starts with every clip's output, and all the files of those that are done. */
sn_claims *sn_claims_new(sn_arena *arena, const sn_clip_list *clips);

/* Gives the clip the files and returns NULL, or else gives it none and returns why. */
const char *sn_claims_add(sn_claims *claims, int clip, const sn_stamp_list *files);

/* The error for a clip whose file another has asked for, or NULL. */
const char *sn_claims_dispute(const sn_claims *claims, int clip);
