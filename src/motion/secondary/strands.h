/* Turns a dressed scene into systems of springs, one for each branch that moves by itself. */
#pragma once

#include "motion/secondary/dressing.h"
#include "scene/hierarchy.h"

/* A place that goes with a node: an offset in the node's own axes and lengths. */
typedef struct sn_mark {
    int node;
    sn_vec3 offset;
} sn_mark;

typedef struct sn_strand {
    SN_LIST(sn_spring) springs;
    SN_LIST(sn_mark) marks; /* the springs' and the capsules' points; a spring's `joint` marks its own node */
    sn_capsule_list capsules;
} sn_strand;

typedef SN_LIST(sn_strand) sn_strand_list;

sn_strand_list sn_find_strands(sn_arena *arena, const sn_scene *scene, const sn_dressing *dressing);

static inline sn_vec3 sn_mark_place(const sn_mark *mark, const sn_trs *pose) {
    const sn_trs *at = &pose[mark->node];
    return sn_v3_add(at->position, sn_q_rotate(at->rotation, sn_v3_mul(mark->offset, at->scale)));
}
