/* Joins spans of other takes into one. Keys keep their shape, and each span's last key holds, so that nothing
 * interpolates across a cut. */
#pragma once

#include "base/map.h"
#include "base/notes.h"
#include "op/times.h"
#include "scene/scene.h"

/* A file without meshes keeps a blend shape's curve in a property of this name. */
const char *sn_morph_property(sn_arena *arena, const char *morph);

/* A take to cut from: one layer, with angles for rotations. */
typedef struct sn_footage {
    const sn_scene *scene;
    const sn_take *take; /* NULL for the rest pose */
    sn_map tracks;
} sn_footage;

/* Brings the take into that form. */
bool sn_footage_of(sn_scene *scene, sn_take *take, sn_notes *notes, sn_footage *out, sn_error *err);

const sn_track *sn_footage_track(const sn_footage *footage, int node, sn_channel channel, int index); /* or NULL */

/* A span of footage, and where it starts in the new take. */
typedef struct sn_placing {
    sn_span from;
    sn_ticks to;
} sn_placing;

typedef struct sn_reel sn_reel;

sn_reel *sn_reel_new(sn_scene *scene, sn_notes *notes);

/* Has a node show all that one of the footage's does. The curves are borrowed until the reel is finished. */
void sn_reel_add(sn_reel *reel, int node, const sn_footage *footage, int source, sn_placing placing);

/* Likewise for the curves that the scene does not understand, if the footage is of that same file. */
void sn_reel_add_foreign(sn_reel *reel, const sn_footage *footage, sn_placing placing);

void sn_reel_hide(sn_reel *reel, int node, sn_span span);

/* Replaces the layer's tracks. With `keys_all`, every node's transform is keyed even if it rests. */
void sn_reel_finish(sn_reel *reel, sn_layer *layer, bool keys_all);
