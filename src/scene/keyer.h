/* Writes keys on one layer, such that the take as a whole shows the values that are asked for. */
#pragma once

#include "scene/scene.h"

typedef struct sn_keyer sn_keyer;

/* It stays valid while nothing else changes the take's layers. A take without any gets its first. */
sn_keyer *sn_keyer_new(sn_arena *arena, sn_scene *scene, sn_take *take, int layer);

typedef enum sn_key_shape {
    SN_KEY_AS_FOUND, /* an inserted key takes the shape of the curve there; otherwise linear */
    SN_KEY_LINEAR,
    SN_KEY_STEPPED,
    SN_KEY_SMOOTH, /* cubic, along the neighbouring keys, and never overshooting them */
    SN_KEY_FLAT,   /* cubic, coming to rest */
} sn_key_shape;

/* What one property is to show, with all layers applied. The arrays are only read during the call. */
typedef struct sn_showing {
    int node;
    sn_channel channel; /* for rotation, the form that a new track takes */
    int index;
    sn_frames frames;         /* rising; at least one */
    const sn_vec3 *values;    /* for each frame, in the scene's units; x alone for one number */
    const sn_quat *rotations; /* in place of angles: the property's value, before pre- and post-rotation */
    sn_key_shape shape;       /* switches and whole numbers always step */
    unsigned parts;           /* a bit for each component to key; 0 for all */
} sn_showing;

/* Replaces the layer's keys from the first frame to the last. Up to a frame before, and from a frame after, the take
 * stays exactly as it was: a key on each of those two frames sees to it. A track that shows the values already is left
 * alone, and one that stands still is keyed only where it starts and stops.
 * Angles made from rotations are continuous; the keys after them gain whole turns if they must, to join on.
 * Fails, changing nothing that shows, if the layer is muted or the weights leave it no way to get there. */
bool sn_keyer_replace(sn_keyer *keyer, const sn_showing *showing, sn_error *err);

/* Sets a key on each frame as an animator does: all other keys stay, and the curve runs to them. Fails likewise. */
bool sn_keyer_insert(sn_keyer *keyer, const sn_showing *showing, sn_error *err);

/* The layer's track for a property, or NULL. */
sn_track *sn_keyer_track(const sn_keyer *keyer, int node, sn_channel channel, int index);

/* Turns the node's quaternion tracks into Euler curves, so that the angles read from the take are those of its keys. */
void sn_keyer_use_angles(const sn_keyer *keyer, int node);

/* A track of that property without keys, which on that layer changes nothing, as far as a constant can. */
sn_track sn_blank_track(const sn_scene *scene, const sn_take *take, int layer, const sn_track *like);
