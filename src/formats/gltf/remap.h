/* Curves whose numbers mean one thing in a scene and another in glTF. */
#pragma once

#include "scene/scene.h"

/* Between focal lengths and vertical angles of view in radians, on the camera's film. */
double sn_gltf_angle_of_view(const sn_camera *camera, double focal_length);
double sn_gltf_focal_length(const sn_camera *camera, double angle);

/* Neither is linear in the other, so these give keys to the frames between the curve's own. */
const sn_curve *sn_gltf_angle_curve(sn_arena *arena, const sn_curve *lens, const sn_camera *camera, sn_rate rate);
const sn_curve *sn_gltf_lens_curve(sn_arena *arena, const sn_curve *angles, const sn_camera *camera, sn_rate rate);

/* Steps between 0 and 1, on the frames where the curve leaves or reaches 0. */
const sn_curve *sn_gltf_switch_curve(sn_arena *arena, const sn_curve *curve, sn_rate rate);
