/* Leg paths made ready for finding contacts: on one clock whatever their frame rate, with speeds over the ground. */
#pragma once

#include "solve/contacts.h"

typedef struct sn_point_sample {
    sn_vec3 position, velocity; /* legs, and legs a second, as seen from the ground */
} sn_point_sample;

typedef struct sn_leg_sample {
    sn_point_sample hip, sole[SN_SOLE_POINT_COUNT];
} sn_leg_sample;

typedef struct sn_leg_samples {
    sn_leg_sample **legs; /* `count` samples for each leg */
    int leg_count, count;
    double start, interval; /* seconds. A loop is carried on past both its ends, so it starts before 0 */
    double end;             /* of the motion itself */
    bool is_loop, goes_nowhere;
    sn_vec3 ground_velocity; /* its mean */
} sn_leg_samples;

/* The paths have at least two frames. */
sn_leg_samples sn_sample_legs(sn_arena *arena, const sn_leg_paths *paths);

/* Whether it is a gait that is played on the spot. */
bool sn_runs_on_belt(const sn_leg_samples *samples);

/* Whether the body swims, hangs or falls on the spot. */
bool sn_legs_dangle(const sn_leg_samples *samples);
