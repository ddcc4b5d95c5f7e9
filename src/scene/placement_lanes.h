/* placement.h for many frames at once, where every scale is even, as nearly all of a skeleton's are. The results are
 * the same to the bit. For this folder only. */
#pragma once

#include "math/lanes.h"
#include "scene/keying.h"
#include "scene/placement.h"

#define SN_SCALE_NOISE 2e-6 /* of a few products of floats */

/* The times of up to SN_LANES frames. Lanes past `count` repeat the last frame. */
typedef struct sn_lane_times {
    sn_ticks at[SN_LANES];
    int count;
} sn_lane_times;

typedef struct sn_local_lanes {
    sn_vec3_lanes position;
    sn_quat_lanes rotation;
    double scale[SN_LANES];
} sn_local_lanes;

typedef struct sn_placement_lanes {
    sn_vec3_lanes position;
    sn_quat_lanes rotation;
    double factor[SN_LANES], inherited_scale[SN_LANES], scale[SN_LANES];
} sn_placement_lanes;

/* Baked scale keys carry the rounding of floats. This takes it out of a scale that is even but for that. */
sn_vec3 sn_scale_without_noise(sn_vec3 scale);

/* As sn_driver_local, with keyed scales taken without their noise. False if a scale is uneven. */
bool sn_driver_local_lanes(const sn_driver *driver, const sn_lane_times *times, sn_local_lanes *out);

void sn_place_child_lanes(const sn_placement_lanes *restrict parent, sn_inherit inherit,
                          const sn_local_lanes *restrict local, sn_placement_lanes *restrict child);

/* From and to a placement that is not stretched. */
void sn_placement_fill_lanes(const sn_placement *placement, sn_placement_lanes *out);
void sn_placement_of_lane(const sn_placement_lanes *lanes, int lane, sn_placement *out);

/* In these, `poses` is the node's on the first frame, and each further frame lies `stride` poses on. */
void sn_store_pose_lanes(const sn_placement_lanes *lanes, int count, sn_trs *poses, size_t stride);

/* They turn or move `local` to the poses, and key it from `frame` on. The node must have no pivots. */
void sn_key_rotation_lanes(const sn_placement_lanes *restrict parent, const sn_driver *driver, const sn_trs *poses,
                           size_t stride, int frame, int count, sn_local_lanes *restrict local, sn_keying *keying);
void sn_key_translation_lanes(const sn_placement_lanes *restrict parent, const sn_trs *poses, size_t stride, int frame,
                              int count, sn_local_lanes *restrict local, sn_keying *keying);
