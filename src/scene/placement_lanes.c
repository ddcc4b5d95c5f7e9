#include "scene/placement_lanes.h"

#include "math/euler_lanes.h"

#include <float.h>
#include <string.h>

static inline void fill(double *lanes, double value) {
    for (int lane = 0; lane < SN_LANES; lane++)
        lanes[lane] = value;
}

static inline void fill_parts(double (*lanes)[SN_LANES], const double *parts, int width) {
    for (int part = 0; part < width; part++)
        fill(lanes[part], parts[part]);
}

/* The key that lies at each of the times. False if one has none. */
static inline bool find_keys(const sn_curve *curve, const sn_lane_times *times, int *cursor, int *keys) {
    int first = sn_curve_key_at(curve, times->at[0], cursor), after = first + SN_LANES;
    if (after < curve->key_count) {
        /* Keys that share a time are rare, and the last of them counts. */
        int64_t differs = 0;
        for (int lane = 0; lane < SN_LANES; lane++) {
            differs |=
                (curve->times[first + lane] ^ times->at[lane]) | (curve->times[first + lane + 1] == times->at[lane]);
            keys[lane] = first + lane;
        }
        if (!differs) {
            *cursor = after - 1;
            return true;
        }
    }
    for (int lane = 0, key = first; lane < SN_LANES; lane++) {
        if (lane < times->count) key = sn_curve_key_at(curve, times->at[lane], cursor);
        if (curve->times[key] != times->at[lane]) return false;
        keys[lane] = key;
    }
    return true;
}

static inline void gather(const sn_curve *curve, const int *restrict keys, double *restrict out) {
    for (int lane = 0; lane < SN_LANES; lane++)
        out[lane] = curve->values[keys[lane]];
}

static inline void track_lanes(sn_mix *mix, const sn_lane_times *times, sn_vec3_lanes *out) {
    const sn_curve *searched = NULL;
    int keys[SN_LANES];
    bool is_on_keys = false;
    for (int axis = 0; axis < 3; axis++) {
        const sn_curve *curve = mix->track->curves[axis];
        if (!curve) {
            fill(out->at[axis], mix->track->constants[axis]);
            continue;
        }
        if (!searched || curve->times != searched->times || curve->key_count != searched->key_count)
            is_on_keys = find_keys(curve, times, &mix->cursors[axis], keys);
        searched = curve;
        if (is_on_keys) gather(curve, keys, out->at[axis]);
        for (int lane = 0; lane < SN_LANES && !is_on_keys; lane++)
            out->at[axis][lane] = sn_curve_value(curve, times->at[lane], &mix->cursors[axis]);
    }
}

static inline void value_lanes(sn_mix *mix, const sn_lane_times *times, const sn_vec3 *rest, sn_vec3_lanes *out) {
    if (!mix) {
        fill_parts(out->at, rest->at, 3);
    } else if (sn_mix_is_single(mix)) {
        track_lanes(mix, times, out);
    } else {
        for (int lane = 0; lane < SN_LANES; lane++)
            sn_v3_set_lane(out, lane, sn_mix_value(mix, times->at[lane], *rest));
    }
}

static inline void keyed_rotation_lanes(const sn_driver *driver, const sn_lane_times *times, sn_quat_lanes *out) {
    sn_mix *mix = driver->rotation;
    const sn_transform *rest = driver->transform;
    const sn_curve *const *curves = mix->track->curves;
    int keys[SN_LANES];
    if (sn_mix_is_single(mix) && mix->track->channel == SN_CHANNEL_EULER) {
        sn_vec3_lanes angles;
        track_lanes(mix, times, &angles);
        sn_euler_to_quat_lanes(&angles, rest->order, out);
    } else if (sn_mix_is_single(mix) && curves[0] && find_keys(curves[0], times, mix->cursors, keys)) {
        for (int part = 0; part < 4; part++)
            gather(curves[part], keys, out->at[part]);
        sn_q_unit_lanes(out);
    } else {
        for (int lane = 0; lane < SN_LANES; lane++)
            sn_q_set_lane(out, lane, sn_mix_rotation(mix, times->at[lane], rest->rotation, rest->order));
    }
}

static inline void multiply_around(sn_quat left, sn_quat_lanes *lanes, sn_quat right) {
    for (int lane = 0; lane < SN_LANES; lane++)
        sn_q_set_lane(lanes, lane, sn_q_mul(sn_q_mul(left, sn_q_lane(lanes, lane)), right));
}

sn_vec3 sn_scale_without_noise(sn_vec3 scale) {
    double noise = SN_SCALE_NOISE * fabs(scale.x);
    if (!(fabs(scale.y - scale.x) < noise && fabs(scale.z - scale.x) < noise) || sn_v3_is_even(scale)) return scale;
    double mean = (scale.x + scale.y + scale.z) / 3;
    return sn_v3(mean, mean, mean);
}

static inline bool scale_lanes(const sn_driver *driver, const sn_lane_times *times, double *out) {
    const sn_vec3 *rest = &driver->transform->scale;
    fill(out, rest->x);
    if (!driver->scale) return sn_v3_is_even(*rest);
    sn_vec3_lanes scales;
    value_lanes(driver->scale, times, rest, &scales);
    for (int lane = 0; lane < SN_LANES; lane++) {
        sn_vec3 scale = sn_scale_without_noise(sn_v3_lane(&scales, lane));
        if (!sn_v3_is_even(scale)) return false;
        out[lane] = scale.x;
    }
    return true;
}

SN_VECTORIZED bool sn_driver_local_lanes(const sn_driver *driver, const sn_lane_times *times, sn_local_lanes *out) {
    if (!scale_lanes(driver, times, out->scale)) return false;
    value_lanes(driver->translation, times, &driver->transform->translation, &out->position);
    if (driver->rotation) {
        keyed_rotation_lanes(driver, times, &out->rotation);
        if (driver->has_pre_or_post)
            multiply_around(driver->pre_rotation, &out->rotation, sn_q_inverse(driver->post_rotation));
    } else {
        fill_parts(out->rotation.at, driver->rest_rotation.at, 4);
    }
    for (int lane = 0; lane < SN_LANES && driver->has_pivots; lane++) {
        double scale = out->scale[lane];
        sn_vec3 shift = sn_driver_pivot_shift(driver, sn_q_lane(&out->rotation, lane), sn_v3(scale, scale, scale));
        sn_v3_set_lane(&out->position, lane, sn_v3_add(sn_v3_lane(&out->position, lane), shift));
    }
    return true;
}

SN_VECTORIZED void sn_place_child_lanes(const sn_placement_lanes *restrict parent, sn_inherit inherit,
                                        const sn_local_lanes *restrict local, sn_placement_lanes *restrict child) {
    for (int lane = 0; lane < SN_LANES; lane++) {
        sn_quat above = sn_q_lane(&parent->rotation, lane);
        sn_vec3 offset = sn_v3_scale(sn_v3_lane(&local->position, lane), parent->scale[lane]);
        offset = sn_v3_scale(sn_q_rotate(above, offset), parent->factor[lane]);
        sn_v3_set_lane(&child->position, lane, sn_v3_add(sn_v3_lane(&parent->position, lane), offset));
        sn_q_set_lane(&child->rotation, lane, sn_q_mul(above, sn_q_lane(&local->rotation, lane)));
    }
    if (inherit == SN_INHERIT_MATRIX) {
        fill(child->inherited_scale, 1);
        for (int lane = 0; lane < SN_LANES; lane++)
            child->factor[lane] = parent->factor[lane] * parent->scale[lane];
    } else {
        memcpy(child->inherited_scale, inherit == SN_INHERIT_SCALE_LAST ? parent->scale : parent->inherited_scale,
               sizeof child->inherited_scale);
        memcpy(child->factor, parent->factor, sizeof child->factor);
    }
    for (int lane = 0; lane < SN_LANES; lane++)
        child->scale[lane] = child->inherited_scale[lane] * local->scale[lane];
}

void sn_placement_fill_lanes(const sn_placement *placement, sn_placement_lanes *out) {
    fill_parts(out->position.at, placement->position.at, 3);
    fill_parts(out->rotation.at, placement->basis.rotation.at, 4);
    fill(out->factor, placement->basis.factor);
    fill(out->inherited_scale, placement->inherited_scale.x);
    fill(out->scale, placement->scale.x);
}

void sn_placement_of_lane(const sn_placement_lanes *lanes, int lane, sn_placement *out) {
    double inherited = lanes->inherited_scale[lane], scale = lanes->scale[lane];
    out->position = sn_v3_lane(&lanes->position, lane);
    out->basis.is_stretched = false;
    out->basis.rotation = sn_q_lane(&lanes->rotation, lane);
    out->basis.factor = lanes->factor[lane];
    out->inherited_scale = sn_v3(inherited, inherited, inherited);
    out->scale = sn_v3(scale, scale, scale);
}

void sn_store_pose_lanes(const sn_placement_lanes *lanes, int count, sn_trs *poses, size_t stride) {
    for (int lane = 0; lane < count; lane++) {
        sn_trs *pose = poses + (size_t)lane * stride;
        double scale = lanes->scale[lane] * lanes->factor[lane];
        pose->position = sn_v3_lane(&lanes->position, lane);
        pose->rotation = sn_q_lane(&lanes->rotation, lane);
        pose->scale = sn_v3(scale, scale, scale);
    }
}

SN_VECTORIZED void sn_key_rotation_lanes(const sn_placement_lanes *restrict parent, const sn_driver *driver,
                                         const sn_trs *poses, size_t stride, int frame, int count,
                                         sn_local_lanes *restrict local, sn_keying *keying) {
    sn_quat_lanes keys;
    for (int lane = 0; lane < SN_LANES; lane++)
        sn_q_set_lane(&keys, lane, poses[(size_t)SN_MIN(lane, count - 1) * stride].rotation);
    for (int lane = 0; lane < SN_LANES; lane++)
        sn_q_set_lane(&local->rotation, lane,
                      sn_q_relative(sn_q_lane(&parent->rotation, lane), sn_q_lane(&keys, lane)));
    sn_q_unit_lanes(&local->rotation);
    keys = local->rotation;
    if (driver->has_pre_or_post) multiply_around(sn_q_inverse(driver->pre_rotation), &keys, driver->post_rotation);

    sn_quat last = sn_q_lane(&keys, 0);
    sn_keying_set(keying, frame, last.at);
    double *const *values = keying->values;
    double *x = values[0] + frame, *y = values[1] + frame, *z = values[2] + frame, *w = values[3] + frame;
    last = sn_q(*x, *y, *z, *w);
    for (int lane = 1; lane < count; lane++) {
        last = sn_q_nearest(sn_q_lane(&keys, lane), last);
        x[lane] = last.x;
        y[lane] = last.y;
        z[lane] = last.z;
        w[lane] = last.w;
    }
}

SN_VECTORIZED void sn_key_translation_lanes(const sn_placement_lanes *restrict parent, const sn_trs *poses,
                                            size_t stride, int frame, int count, sn_local_lanes *restrict local,
                                            sn_keying *keying) {
    sn_vec3_lanes goals;
    for (int lane = 0; lane < SN_LANES; lane++)
        sn_v3_set_lane(&goals, lane, poses[(size_t)SN_MIN(lane, count - 1) * stride].position);
    for (int lane = 0; lane < SN_LANES; lane++) {
        sn_vec3 offset = sn_v3_sub(sn_v3_lane(&goals, lane), sn_v3_lane(&parent->position, lane));
        offset = sn_q_unrotate(sn_q_lane(&parent->rotation, lane), offset);
        sn_vec3 own = sn_v3_lane(&local->position, lane);
        double scale = parent->scale[lane] * parent->factor[lane];
        double x = offset.x / scale, y = offset.y / scale, z = offset.z / scale;
        bool reaches = (fabs(scale) >= DBL_MIN) & (fabs(scale) <= DBL_MAX);
        sn_v3_set_lane(&local->position, lane, sn_v3(reaches ? x : own.x, reaches ? y : own.y, reaches ? z : own.z));
    }
    for (int axis = 0; axis < 3; axis++) {
        memcpy(keying->values[axis] + frame, local->position.at[axis], (size_t)count * sizeof(double));
        keying->track.constants[axis] = keying->values[axis][0];
    }
}
