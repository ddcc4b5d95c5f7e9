/* Reads what some layers show of one property, for keying it anew on another stack. */
#pragma once

#include "animate/moments.h"
#include "base/map.h"
#include "scene/keyer.h"
#include "scene/sampler.h"

/* A take's layers up to `top`, to be read while the take itself is edited. */
typedef struct sn_stack {
    sn_arena *arena;
    sn_take take;
    sn_sampler *sampler;
    sn_map *tracks;   /* for each layer, from a property's key to its track */
    sn_frames frames; /* of the whole take */
} sn_stack;

/* The scene's nodes must stay as they are, or be a copy. */
bool sn_stack_of(sn_arena *arena, const sn_scene *scene, const sn_take *take, int top, sn_stack *out, sn_error *err);

const sn_track *sn_stack_track(const sn_stack *stack, int layer, const sn_track *like); /* or NULL */

/* When the property needs a key, and of what shape: on its keys if they only step or `only_keys`; else on frames too.
 */
sn_showing sn_stack_plan(sn_arena *arena, const sn_stack *stack, const sn_track *like, bool only_keys);

/* Fills in the values, or for `as_rotations` the rotations. */
void sn_stack_sample(sn_arena *arena, const sn_stack *stack, sn_showing *showing, bool as_rotations);
