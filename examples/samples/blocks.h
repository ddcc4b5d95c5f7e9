/* Models made of boxes and round parts, in metres. */
#pragma once

#include "geom/shell.h"
#include "scene/scene.h"

typedef struct sample_block {
    sn_box3 box;
    const sn_material *material; /* NULL carves */
} sample_block;

typedef SN_LIST(sample_block) sample_blocks;

/* One closed mesh of the blocks, each laid over those before it. Returns its node. */
int sample_add_blocks(sn_scene *scene, const char *name, int parent, sample_blocks blocks);

/* An outline of {radius, distance along the axis} pairs, turned about an axis through the node's origin. It starts and
 * ends at radius 0. Each stretch of it has its own material. */
typedef struct sample_turning {
    sn_vec3 origin, axis;
    int count;
    const double (*outline)[2];
    const sn_material *const *materials;
} sample_turning;

int sample_add_turning(sn_scene *scene, const char *name, int parent, const sample_turning *turning);
