#include "scene/keying.h"

sn_keying sn_keying_start(sn_arena *arena, int node, sn_channel channel, int index, int width, sn_frames frames) {
    sn_keying keying = {.track = {.node = node, .channel = channel, .index = index}, .width = width};
    for (int part = 0; part < width; part++) {
        keying.values[part] = SN_ARRAY_UNSET(arena, double, frames.count);
        keying.track.curves[part] = sn_curve_linear(arena, frames.times, keying.values[part], frames.count);
    }
    return keying;
}

void sn_keying_set(sn_keying *keying, int frame, const double *components) {
    double agreement = 0;
    if (keying->track.channel == SN_CHANNEL_QUATERNION && frame > 0) {
        for (int part = 0; part < keying->width; part++)
            agreement += components[part] * keying->values[part][frame - 1];
    }
    for (int part = 0; part < keying->width; part++) {
        keying->values[part][frame] = agreement < 0 ? -components[part] : components[part];
        if (frame == 0) keying->track.constants[part] = components[part];
    }
}
