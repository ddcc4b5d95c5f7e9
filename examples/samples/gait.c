#include "samples/gait.h"

static const double TURN_START = 0.7, TURN_END = 3.3; /* seconds */
static const double FIRST_TOUCH = 0.22;               /* of a stride: the take opens with the left foot in the air */
static const double TOE_OUT = 6;                      /* degrees */
static const double TOE_RELAXED = 0.35;               /* the share of a swing by which the toes are straight again */

static double heading_at(const sample_gait *gait, double time) {
    return gait->turn * sn_smoothstep(TURN_START, TURN_END, time);
}

static sn_vec3 velocity_at(const sample_gait *gait, double time) {
    return sn_q_rotate(sample_turn(SAMPLE_YAW, heading_at(gait, time)), sn_v3(0, 0, gait->speed));
}

sample_course sample_course_at(const sample_gait *gait, double time) {
    enum { SLICES = 16 };
    double slice = (sn_clamp(time, TURN_START, TURN_END) - TURN_START) / SLICES;
    sn_vec3 position = sn_v3_scale(velocity_at(gait, TURN_START), fmin(time, TURN_START));
    for (int i = 0; i < SLICES; i++)
        position = sn_v3_add_scaled(position, velocity_at(gait, TURN_START + (i + 0.5) * slice), slice);
    position = sn_v3_add_scaled(position, velocity_at(gait, TURN_END), fmax(time - TURN_END, 0));

    double moment = gait->stride_time / 2;
    double turned = heading_at(gait, time + moment / 2) - heading_at(gait, time - moment / 2);
    return (sample_course){position, sample_turn(SAMPLE_YAW, heading_at(gait, time)), turned * SN_RADIANS / moment};
}

static double first_touch(bool left) {
    return left ? FIRST_TOUCH : FIRST_TOUCH + 0.5;
}

double sample_stride_at(const sample_gait *gait, bool left, double time) {
    return time / gait->stride_time - first_touch(left);
}

sample_step sample_step_of(const sample_gait *gait, bool left, double stride) {
    double touch = (stride + first_touch(left)) * gait->stride_time;
    return (sample_step){left, touch, touch + gait->stance * gait->stride_time};
}

/* The foot comes down on its heel, lies flat, and peels off over its ball. Each pivot stays where it is. */
static sample_foot planted_foot(const sample_gait *gait, bool left, double stride, double share) {
    double side = left ? 1 : -1;
    sample_course course = sample_course_at(gait, sample_step_of(gait, left, stride).touch + gait->reach / gait->speed);
    sn_vec3 flat_ankle =
        sn_v3_add(course.position, sn_q_rotate(course.heading, sn_v3(side * gait->spread, SAMPLE_ANKLE_HEIGHT, 0)));

    double landing = fmax(1 - share / gait->flat_from, 0);
    double pushing = fmax((share - gait->flat_until) / (1 - gait->flat_until), 0);
    sample_foot foot = {.heading = sn_q_mul(course.heading, sample_turn(SAMPLE_YAW, side * TOE_OUT)),
                        .toe_bend = gait->push_pitch * pushing * pushing};
    foot.pitch = gait->strike_pitch * sn_smoothstep(0, 1, landing) + foot.toe_bend;
    sn_vec3 pivot = landing > 0 ? SAMPLE_HEEL_OFFSET : SAMPLE_BALL_OFFSET;
    sn_vec3 shift = sn_v3_sub(pivot, sn_q_rotate(sample_turn(SAMPLE_PITCH, foot.pitch), pivot));
    foot.ankle = sn_v3_add(flat_ankle, sn_q_rotate(foot.heading, shift));
    return foot;
}

/* Eases from one footstep to the next, carrying on at first as the push left it moving. */
static sample_foot swinging_foot(const sample_gait *gait, bool left, double stride, double share) {
    const double nudge = 1e-4;
    sample_foot from = planted_foot(gait, left, stride, 1), before = planted_foot(gait, left, stride, 1 - nudge);
    sample_foot to = planted_foot(gait, left, stride + 1, 0);
    double rest = 1 - share, eased = sn_smoothstep(0, 1, share);
    double carry = share * rest * rest * (1 - gait->stance) / (gait->stance * nudge);
    double arch = share * share * rest * rest * rest / (0.4 * 0.4 * 0.6 * 0.6 * 0.6); /* peaks early, at 1 */
    double descent = share * share * rest * (1 - gait->stance) * gait->stride_time;

    sample_foot foot = {.heading = sn_q_slerp(from.heading, to.heading, eased),
                        .pitch = sn_lerp(from.pitch, to.pitch, eased) + gait->swing_pitch * arch * (1 - eased) +
                                 (from.pitch - before.pitch) * carry * rest * rest * rest};
    foot.toe_bend = foot.pitch * sn_smoothstep(TOE_RELAXED, 0, share);
    foot.ankle = sn_v3_add_scaled(sn_v3_lerp(from.ankle, to.ankle, eased), sn_v3_sub(from.ankle, before.ankle), carry);
    foot.ankle.y += gait->clearance * arch + gait->landing_speed * descent;
    return foot;
}

sample_foot sample_foot_at(const sample_gait *gait, bool left, double time) {
    double strides = sample_stride_at(gait, left, time), stride = floor(strides), share = strides - stride;
    if (share <= gait->stance) return planted_foot(gait, left, stride, share / gait->stance);
    return swinging_foot(gait, left, stride, (share - gait->stance) / (1 - gait->stance));
}
