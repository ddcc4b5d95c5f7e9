/* Tells other joint axes from another rest pose. A clip's rest pose is often just one of its frames, so it cannot be
 * trusted; but where a joint's children lie in its own axes is the same in every pose. */
#pragma once

#include "takes/pairing.h"

/* For each of the target's nodes, the turn such that its world rotation is its partner's times that. It is exactly
 * the identity where the axes agree. `relabelling` is how the source's axes were turned to bring it into this space. */
const sn_quat *sn_joint_axes(const sn_pairing *pair, sn_quat relabelling);
