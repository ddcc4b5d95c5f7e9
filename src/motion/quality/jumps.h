/* Places where a joint's motion breaks: inside a take, and between its end and its start.
 *
 * Each joint is followed on its parent, so that the blame goes to the one that jumps and not to the hand that it
 * carries. A jump's size is how many metres it throws the furthest joint that hangs from it. */
#pragma once

#include "motion/quality/fault.h"
#include "scene/hierarchy.h"
#include "scene/poses.h"

typedef struct sn_jump_subject {
    const sn_hierarchy *tree;
    const sn_poses *poses; /* upright */
    const bool *measured;  /* the nodes to follow, with all above them */
    int carrier;           /* the hips, which are followed in the world; or SN_NONE */
} sn_jump_subject;

/* A pop is a step, or a single stray frame, that is several times what the motion around it would explain. Fast
 * motion and sudden stops are none. Its frame is the first that is out of line. */
void sn_find_pops(sn_arena *arena, const sn_jump_subject *subject, sn_fault *pops);

/* The gap in the pose as the take starts again, wherever on the ground it has got to. Its last frame may repeat the
 * first or lead up to it. Returns whether most of the moving joints close, as only those of a made loop do. */
bool sn_find_seam(sn_arena *arena, const sn_jump_subject *subject, sn_fault *seam);
