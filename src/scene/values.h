/* What a take animates besides position and rotation: scale, visibility, blend shapes, lenses and custom properties. */
#pragma once

#include "scene/scene.h"

typedef struct sn_value {
    int node;
    sn_channel channel;
    int index;
    bool is_stepped; /* it only ever jumps, so two of its values cannot be blended */
} sn_value;

typedef SN_LIST(sn_value) sn_value_list;

/* Those that a layer which is not muted has a track for. */
sn_value_list sn_take_values(sn_arena *arena, const sn_scene *scene, const sn_take *take);

/* A value with one entry for each frame. */
typedef struct sn_value_keys {
    sn_value value;
    const sn_vec3 *keys;
} sn_value_keys;

typedef SN_LIST(sn_value_keys) sn_value_key_list;

/* Keys the values as sn_poses_commit keys poses. The frames' times must outlive the scene. */
void sn_values_commit(sn_scene *scene, sn_take *take, sn_frames frames, sn_value_key_list values);

static inline sn_vec3 sn_value_blend(const sn_value *value, sn_vec3 from, sn_vec3 to, double share) {
    return share >= 1 || (value->is_stepped && share > 0.5) ? to
           : value->is_stepped                              ? from
                                                            : sn_v3_lerp(from, to, share);
}
