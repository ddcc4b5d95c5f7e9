/* Joints that lag behind their animation and swing or bounce about it. Metres, seconds and radians; Y is up. */
#pragma once

#include "base/arena.h"
#include "math/quat.h"

/* One joint. Its tip is a mass on a damped spring, whose other end is where the animation has the tip. Tying each
 * tip to the animation, and not to the tip before it, keeps a long chain from whipping itself up. */
typedef struct sn_spring {
    int joint, tip; /* points; one and the same for a joint that bounces, where others swing */
    int above;      /* the nearest spring that it hangs from, earlier in the list, or SN_NONE */
    int carrier;    /* likewise, but the nearest that is no part of its own chain */
    double hertz;
    double damping;   /* 1 is critical */
    double gravity;   /* 1 is the Earth's */
    double limit;     /* the largest bend at the joint, or the longest bounce */
    double thickness; /* kept between the tip and the capsules */
} sn_spring;

typedef struct sn_capsule {
    int from, to; /* points */
    double radius;
} sn_capsule;

typedef struct sn_spring_system {
    const sn_spring *springs;
    const sn_capsule *capsules;
    int spring_count, capsule_count, point_count;
    double step; /* between frames */
} sn_spring_system;

/* What takes a joint and all below it from its animated place to its simulated one: a turn about the origin, and then
 * a shift. */
typedef struct sn_deflection {
    sn_quat turn;
    sn_vec3 shift;
} sn_deflection;

/* Runs through frames of unbroken motion, starting settled and at the animation's own speed. `points` holds
 * `point_count` places for each frame, and `out` gets `spring_count` deflections for each. */
void sn_springs_run(sn_arena *arena, const sn_spring_system *system, const sn_vec3 *points, int frame_count,
                    sn_deflection *out);
