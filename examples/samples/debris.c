#include "samples/debris.h"

#include "base/text.h"
#include "scene/poses.h"

#include <string.h>

enum { FLIGHT_FRAMES = 60 };

/* From 0 to 1, and unlike for every piece and purpose. */
static double scattered(int piece, int purpose) {
    return fmod(fabs(sin(piece * 12.9898 + purpose * 78.233 + 1)) * 43758.5453, 1);
}

static sn_trs piece_at(int piece, int frame, int frames) {
    double start = floor(scattered(piece, 0) * SN_MAX(frames - FLIGHT_FRAMES, 0) / 2);
    double seconds = sn_clamp(frame - start, 0, FLIGHT_FRAMES) / 30;
    sn_vec3 place = sn_v3(20 * scattered(piece, 1), 20 + 10 * scattered(piece, 2), 20 * scattered(piece, 3));
    sn_vec3 speed = sn_v3(30 * scattered(piece, 4) - 15, 2 * scattered(piece, 5), 30 * scattered(piece, 6) - 15);
    place = sn_v3_add_scaled(place, speed, seconds);
    place.y -= 4.9 * seconds * seconds;
    double size = piece % 4 == 3 ? sn_smoothstep(2, 1.5, seconds) : 1;
    return (sn_trs){place, sn_q_axis_angle(sn_v3_unit(speed), 12 * scattered(piece, 7) * seconds),
                    sn_v3(size, size, size)};
}

sn_scene *sample_debris(sn_arena *arena, int pieces, int frames) {
    sn_scene *scene = sn_scene_new(arena);
    for (int piece = 0; piece < pieces; piece++)
        sn_scene_add_node(scene, sn_text_format(arena, "piece_%d", piece), SN_NONE, SN_NODE_JOINT);
    sn_take *take = sn_scene_add_take(scene, "Collapse", 0, sn_frame_to_ticks(scene->rate, frames - 1));
    sn_ticks *times = SN_ARRAY(arena, sn_ticks, frames);
    sn_poses poses = {{times, frames}, pieces, SN_ARRAY(arena, sn_trs, pieces * frames)};
    for (int frame = 0; frame < frames; frame++) {
        times[frame] = sn_frame_to_ticks(scene->rate, frame);
        for (int piece = 0; piece < pieces; piece++)
            sn_poses_frame(&poses, frame)[piece] = piece_at(piece, frame, frames);
    }
    sn_poses_commit(scene, take, &poses, memset(sn_alloc(arena, (size_t)pieces, 1), SN_COMMIT_ALL, (size_t)pieces));
    return scene;
}
