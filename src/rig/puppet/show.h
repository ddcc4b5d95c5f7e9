/* Keys what a puppet's rig works out: joints, blend shapes and the controls' frames. */
#pragma once

#include "rig/puppet/puppet.h"

enum { SN_SHOW_JOINTS = 1, SN_SHOW_FRAMES = 2 }; /* blend shapes go with the joints */

/* On every frame of the take, from the controls' curves. */
bool sn_puppet_show(const sn_puppet *puppet, sn_take *take, int what, sn_notes *notes, sn_error *err);

/* Gives the joints, as their own values, the pose that the rig has with no take. */
void sn_puppet_show_rest(const sn_puppet *puppet);

/* Adds one of the rig's own takes to the scene, on the controls alone. Returns NULL on failure. */
sn_take *sn_puppet_add_take(const sn_puppet *puppet, const sn_rig_take *source, sn_error *err);
