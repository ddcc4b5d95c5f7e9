/* Plots takes, and keys what they leave alone. */
#pragma once

#include "base/notes.h"
#include "scene/scene.h"

/* Leaves one layer with a key on every frame of that rate, continuous angles, and an end on the nearest whole frame.
 * Events that the end has passed move onto it. It does not set the scene's rate. */
bool sn_take_bake(sn_scene *scene, sn_take *take, sn_rate rate, sn_notes *notes, sn_error *err);

/* Properties of nodes, as tracks without curves whose constants are the values to hold. */
typedef SN_LIST(sn_track) sn_track_list;

/* The node's own translation, Euler angles or scale, or one of its morph weights, in that form. */
sn_track sn_rest_track(const sn_scene *scene, int node, sn_channel channel, int index);

/* Keys each of the properties that the take's first layer lacks. An engine or an editor would otherwise leave it as the
 * take before had it. */
void sn_take_hold(sn_arena *arena, sn_take *take, sn_track_list properties);
