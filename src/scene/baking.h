/* What flattening and resampling share. For this folder only. */
#pragma once

#include "scene/keying.h"
#include "scene/mixer.h"
#include "scene/sampler.h"

/* A take on its way to one layer. */
typedef struct sn_baking {
    sn_scene *scene;
    sn_take *take;
    sn_arena *scratch;
    sn_sampler *sampler;
    sn_mixer mixer;
    sn_frames frames;        /* for the caller to set */
    const sn_segment *steps; /* a hold on each frame, shared by the stepped tracks */
    sn_layer layer;          /* receives the tracks */
} sn_baking;

/* Frees the baking when `work` is done. If that succeeded, its layer replaces those of the take. */
bool sn_bake_take(sn_scene *scene, sn_take *take, bool (*work)(sn_baking *baking, void *context, sn_error *err),
                  void *context, sn_error *err);

/* Whether the property only ever jumps, and has to be baked that way. */
bool sn_mix_is_stepped(const sn_scene *scene, const sn_mix *mix);

/* Adds the track to the layer, with holds between its keys if it is stepped. */
void sn_baking_add(sn_baking *baking, sn_track track, bool stepped);

/* Adds a track with the property's own value on every frame. */
void sn_bake_property(sn_baking *baking, const sn_mix *mix);
