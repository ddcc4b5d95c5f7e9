#include "formats/gltf/remap.h"

/* The second keeps a small file from claiming a vast job. */
enum { MOST_STEPS_PER_SEGMENT = 256, MOST_ADDED_KEYS = 1 << 16 };
#define LEAST 1e-6 /* keeps the divisions finite, and angles within what glTF allows */

typedef double mapping(const sn_camera *camera, double value);

double sn_gltf_angle_of_view(const sn_camera *camera, double focal_length) {
    return sn_clamp(2 * sn_atan2(fmax(camera->film_height, LEAST) / 2, fmax(focal_length, LEAST)), LEAST,
                    SN_PI - LEAST);
}

double sn_gltf_focal_length(const sn_camera *camera, double angle) {
    return camera->film_height / 2 / sn_tan(sn_clamp(angle, LEAST, SN_PI - LEAST) / 2);
}

static double as_switch(const sn_camera *camera, double value) {
    (void)camera;
    return value != 0;
}

static int step_count(const sn_curve *curve, int key, sn_rate rate) {
    if (key + 1 == curve->key_count || sn_curve_steps_after(curve, key)) return 1;
    if (sn_curve_interpolation(curve, key) == SN_LINEAR && curve->values[key] == curve->values[key + 1]) return 1;
    int most = SN_MIN(MOST_STEPS_PER_SEGMENT, 1 + MOST_ADDED_KEYS / curve->key_count);
    double frames = round(sn_ticks_to_frames(rate, curve->times[key + 1] - curve->times[key]));
    return (int)sn_clamp(frames, 1, most);
}

static const sn_curve *mapped(sn_arena *arena, const sn_curve *curve, sn_rate rate, mapping *map,
                              const sn_camera *camera, bool holds) {
    SN_LIST(sn_ticks) times = {0};
    SN_LIST(double) values = {0};
    for (int key = 0, cursor = 0; key < curve->key_count; key++) {
        int steps = step_count(curve, key, rate);
        for (int step = 0; step < steps; step++) {
            sn_ticks time = curve->times[key] + (step ? (curve->times[key + 1] - curve->times[key]) / steps * step : 0);
            SN_PUSH(arena, times, time);
            SN_PUSH(arena, values, map(camera, step ? sn_curve_value(curve, time, &cursor) : curve->values[key]));
        }
    }
    sn_segment *segments = holds ? SN_ARRAY(arena, sn_segment, times.count) : NULL;
    for (int key = 0; holds && key < times.count; key++)
        segments[key] = (sn_segment){SN_HOLD, 0, 0, SN_EVEN_WEIGHT, SN_EVEN_WEIGHT};
    return SN_COPY(arena, sn_curve, &((sn_curve){times.count, times.items, values.items, segments}), 1);
}

const sn_curve *sn_gltf_angle_curve(sn_arena *arena, const sn_curve *lens, const sn_camera *camera, sn_rate rate) {
    return mapped(arena, lens, rate, sn_gltf_angle_of_view, camera, sn_curve_steps_after(lens, 0));
}

const sn_curve *sn_gltf_lens_curve(sn_arena *arena, const sn_curve *angles, const sn_camera *camera, sn_rate rate) {
    return mapped(arena, angles, rate, sn_gltf_focal_length, camera, sn_curve_steps_after(angles, 0));
}

const sn_curve *sn_gltf_switch_curve(sn_arena *arena, const sn_curve *curve, sn_rate rate) {
    return mapped(arena, curve, rate, as_switch, NULL, true);
}
