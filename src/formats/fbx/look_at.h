/* What a node of an FBX file aims at. The scene does not hold this, and saving keeps it as it is. */
#pragma once

#include "formats/format.h"

typedef struct sn_fbx_look_at {
    int target, up; /* the `origin` numbers of nodes, or 0 */
    bool rolls;     /* its camera has a Roll about the line of sight */
} sn_fbx_look_at;

/* `source` is an FBX file's, and `origin` a node's. */
sn_fbx_look_at sn_fbx_look_at_of(const sn_source *source, int origin);
