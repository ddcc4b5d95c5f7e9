/* The motion that a clip is to hold: each joint relative to its parent, the roots in canonical space. */
#pragma once

#include "formats/snclip/encode.h"

typedef struct sn_clip_source {
    int joint_count, frame_count;
    const int *parents;
    sn_trs *locals; /* joint after joint; each quaternion has the sign nearer to the frame before */
    double lost_shear;
} sn_clip_source;

static inline sn_trs *sn_source_joint(const sn_clip_source *source, int joint) {
    return source->locals + (size_t)joint * (size_t)source->frame_count;
}

/* With no take, the rest pose. Refuses what the runtime's numbers cannot hold. */
bool sn_clip_source_of(sn_arena *arena, const sn_scene *scene, const sn_take *take, sn_frames frames,
                       sn_clip_joints joints, sn_clip_source *out, sn_error *err);
