/* A footstep plan: where the body and the feet are at any time. Centimetres and seconds; at first it heads along +Z. */
#pragma once

#include "samples/samples.h"

/* The actor's foot, from its ankle. The toe joint is at the ball. */
#define SAMPLE_ANKLE_HEIGHT 8.0
#define SAMPLE_HEEL_OFFSET sn_v3(0, -SAMPLE_ANKLE_HEIGHT, -5.5)
#define SAMPLE_BALL_OFFSET sn_v3(0, -6, 13)

/* Angles are degrees, and a positive pitch lowers the toes. */
typedef struct sample_gait {
    double speed, stride_time;
    double stance;        /* the share of a stride that a foot spends on the ground */
    double reach, spread; /* how far ahead of the body and out to its side an ankle is placed */
    double strike_pitch, push_pitch, swing_pitch;
    double flat_from, flat_until; /* shares of the stance */
    double clearance, landing_speed;
    double turn; /* to the left, soon after the start */
} sample_gait;

typedef struct sample_course {
    sn_vec3 position; /* on the floor */
    sn_quat heading;
    double turn_rate; /* radians in a second */
} sample_course;

sample_course sample_course_at(const sample_gait *gait, double time);

/* A foot's strides are numbered from 0, and each begins as it touches down. The fraction is the share gone by. */
double sample_stride_at(const sample_gait *gait, bool left, double time);
sample_step sample_step_of(const sample_gait *gait, bool left, double stride);

typedef struct sample_foot {
    sn_vec3 ankle;
    sn_quat heading;
    double pitch, toe_bend; /* the bend is upwards */
} sample_foot;

sample_foot sample_foot_at(const sample_gait *gait, bool left, double time);

/* A turn in degrees about X, Y or Z. */
static inline sn_quat sample_turn(int axis, double degrees) {
    sn_vec3 unit = sn_v3(0, 0, 0);
    unit.at[axis] = 1;
    return sn_q_axis_angle(unit, degrees * SN_RADIANS);
}

enum { SAMPLE_PITCH, SAMPLE_YAW, SAMPLE_ROLL }; /* those axes, for something that faces +Z */
