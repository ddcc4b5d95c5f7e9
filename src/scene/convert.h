/* Changes to how a scene is expressed that leave its motion as it is. */
#pragma once

#include "base/notes.h"
#include "scene/scene.h"

/* Rewrites every length and direction (nodes, curves, meshes, skins, cameras) for other units and axes. It adds no
 * scale or rotation to the roots, and curves keep their keys. */
void sn_scene_convert_space(sn_scene *scene, const sn_space *space);

/* Likewise, but also takes out the scales and quarter turns that other exporters have left on the roots. Joints keep
 * their own axes, unless their root would then lie on its back. */
void sn_scene_convert_with_clean_roots(sn_scene *scene, const sn_space *space);

/* Reduces the scene to what plain formats hold. Every node is left with translation, rotation and scale alone, by
 * plain inheritance; a geometric transform goes into its mesh. Every take is left with one layer, whose
 * rotations are quaternion tracks, and each of whose tracks has one array of times within the take, one kind of
 * interpolation (linear, hold, or cubic with even weights) and no extrapolation. Tracks that are in that form
 * already, on nodes that are plain already, stay untouched; the others are keyed on every frame, or only at both ends
 * if they turn out still. A node below one that inherits a scale in another mode does not count as plain. */
bool sn_scene_flatten(sn_scene *scene, sn_notes *notes, sn_error *err);

/* Gives the scene another frame rate, and each take one layer with a key on every frame. Durations are kept, to the
 * nearest frame. */
bool sn_scene_resample(sn_scene *scene, sn_rate rate, sn_error *err);

/* The same for one take. The scene keeps its own rate. */
bool sn_take_resample(sn_scene *scene, sn_take *take, sn_rate rate, sn_error *err);
