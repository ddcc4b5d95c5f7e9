/* A BVH file on its way to being written. Three stages fill it: the joints, their motion, and the text. */
#pragma once

#include "formats/bvh/tree.h"
#include "formats/format.h"

enum { SN_BVH_DECIMALS = 6 };
#define SN_BVH_ROUNDING 5e-7 /* a difference that those decimals do not show */

/* Where a joint of the new tree comes from. */
typedef struct sn_bvh_origin {
    int node;
    const sn_bvh_joint *old; /* NULL unless the file that is being edited has it */
    bool may_be_tip;         /* it becomes an End Site if it holds still */
} sn_bvh_origin;

typedef struct sn_bvh_draft {
    sn_arena *arena;
    const sn_scene *scene;
    const sn_scene *old_scene; /* the file that is being edited; both NULL for a scene from another format */
    const sn_bvh_tree *old;
    bool keeps_space; /* the numbers are the scene's own, and not centimetres with Y up */
    sn_notes *notes;
    sn_bvh_tree tree;
    sn_bvh_origin *origins; /* one for each joint of the tree */
} sn_bvh_draft;

/* Picks the nodes that become joints, and names them. */
void sn_bvh_choose_joints(sn_bvh_draft *draft);

/* Gives the joints their offsets and channels, so that they are where the take has them. With no take, one frame
 * holds the rest pose. */
bool sn_bvh_bake(sn_bvh_draft *draft, const sn_take *take, sn_error *err);

void sn_bvh_print_header(const sn_bvh_draft *draft, const char *line_end, sn_buffer *out);
void sn_bvh_print_rows(const sn_bvh_draft *draft, const char *line_end, sn_buffer *out);
