/* Whether something was edited. Shared data is compared by pointer, so an equal copy counts as an edit. */
#pragma once

#include "scene/scene.h"

bool sn_space_equal(const sn_space *a, const sn_space *b);
bool sn_affine_equal(const sn_affine *a, const sn_affine *b);
bool sn_trs_equal(const sn_trs *a, const sn_trs *b);
bool sn_transform_equal(const sn_transform *a, const sn_transform *b);
bool sn_property_equal(const sn_property *a, const sn_property *b);

/* These three leave out node indices (parent, track and event nodes), which removing a node shifts. */
bool sn_node_equal(const sn_node *a, const sn_node *b);
bool sn_track_equal(const sn_track *a, const sn_track *b);
bool sn_layer_settings_equal(const sn_layer *a, const sn_layer *b); /* all but the tracks */

bool sn_take_equal(const sn_take *a, const sn_take *b);
bool sn_scene_equal(const sn_scene *a, const sn_scene *b);
