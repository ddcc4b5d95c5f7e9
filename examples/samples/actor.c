#include "samples/actor_skeleton.h"
#include "samples/gait.h"
#include "solve/two_bone.h"

static const double GRAVITY = 981;

/* Centimetres and degrees. Each swing is measured from the middle to one end. */
typedef struct style {
    const char *name;
    sample_gait gait;
    double hips_height, bob, lowest_at; /* the last as a share of the stride, from a foot's touch */
    double sway, hips_yaw, hips_roll, chest_yaw, lean;
    double arm_bias, arm_swing, arm_spread, arm_inward, elbow_bend, elbow_swing, grip;
    double arm_back_at; /* as lowest_at, for the arm on that foot's side */
} style;

static const style WALK = {.name = "walk",
                           .gait = {.speed = 120,
                                    .stride_time = 1.07,
                                    .stance = 0.6,
                                    .reach = 30,
                                    .spread = 7.5,
                                    .strike_pitch = -18,
                                    .push_pitch = 52,
                                    .flat_from = 0.18,
                                    .flat_until = 0.56,
                                    .clearance = 5.5,
                                    .landing_speed = 30},
                           .hips_height = 92.3,
                           .bob = 1.4,
                           .lowest_at = 0.02,
                           .sway = 1.8,
                           .hips_yaw = 5,
                           .hips_roll = 2.5,
                           .chest_yaw = 5,
                           .lean = 3,
                           .arm_bias = -3,
                           .arm_swing = 19,
                           .arm_spread = 10,
                           .arm_inward = 2,
                           .elbow_bend = 24,
                           .elbow_swing = 11,
                           .grip = 17,
                           .arm_back_at = 0.02};

static const style RUN = {.name = "run",
                          .gait = {.speed = 330,
                                   .stride_time = 0.72,
                                   .stance = 0.31,
                                   .reach = 22,
                                   .spread = 6,
                                   .strike_pitch = -9,
                                   .push_pitch = 60,
                                   .swing_pitch = 44,
                                   .flat_from = 0.2,
                                   .flat_until = 0.4,
                                   .clearance = 27,
                                   .landing_speed = 110},
                          .hips_height = 90,
                          .bob = 3,
                          .lowest_at = 0.14,
                          .sway = 0.8,
                          .hips_yaw = 7,
                          .hips_roll = 3,
                          .chest_yaw = 11,
                          .lean = 10,
                          .arm_bias = -8,
                          .arm_swing = 33,
                          .arm_spread = 17,
                          .arm_inward = 18,
                          .elbow_bend = 98,
                          .elbow_swing = 11,
                          .grip = 52,
                          .arm_back_at = -0.13};

static style style_of(sample_motion motion) {
    style chosen = motion == SAMPLE_RUN ? RUN : WALK;
    if (motion == SAMPLE_TURN) {
        chosen.name = "turn";
        chosen.gait.turn = 120;
        chosen.gait.speed = 105;
        chosen.gait.reach = 26;
        chosen.hips_height -= 0.5; /* the outer leg has further to reach */
    }
    return chosen;
}

typedef struct pose {
    const sn_scene *scene;
    const style *style;
    double time;
    sn_vec3 hips_position;
    sn_quat hips_rotation;
    sn_quat *local; /* for each node */
} pose;

/* Swings once in a stride, and is 1 when that share of the foot's stride has gone by. */
static double wave(const pose *p, bool left, double peak_at) {
    return cos(2 * SN_PI * (sample_stride_at(&p->style->gait, left, p->time) - peak_at));
}

static sn_quat turned(double yaw, double pitch, double roll) {
    return sn_q_mul(sn_q_mul(sample_turn(SAMPLE_YAW, yaw), sample_turn(SAMPLE_PITCH, pitch)),
                    sample_turn(SAMPLE_ROLL, roll));
}

/* The hips follow the leg that reaches forward, the chest turns against them, and the head looks where it is going. */
static void pose_trunk(pose *p, const sample_actor_joints *joints) {
    const style *s = p->style;
    const double look_ahead = 0.45; /* seconds */
    sample_course course = sample_course_at(&s->gait, p->time);
    double bank = atan(s->gait.speed * course.turn_rate / GRAVITY) / SN_RADIANS / 2;
    double dip = 2 * pow(wave(p, true, s->lowest_at), 2) - 1; /* twice in a stride */
    double over_left = wave(p, true, s->gait.stance / 2), left_leads = wave(p, true, s->arm_back_at);
    sn_vec3 offset = sn_v3(s->sway * over_left + bank / 2, s->hips_height - s->bob * dip, 0);
    p->hips_position = sn_v3_add(course.position, sn_q_rotate(course.heading, offset));

    double hips_roll = s->hips_roll * wave(p, true, s->gait.stance / 4);
    sn_quat hips = sn_q_mul(course.heading, turned(-s->hips_yaw * left_leads, s->lean / 2, hips_roll - bank));
    sn_quat chest =
        sn_q_mul(course.heading, turned(s->chest_yaw * left_leads, s->lean + s->bob * dip / 3, -hips_roll / 3 - bank));
    sn_quat head = sn_q_mul(sample_course_at(&s->gait, p->time + look_ahead).heading, turned(0, s->lean / 3, 0));
    sn_quat waist = sn_q_slerp(hips, chest, 0.5), neck = sn_q_slerp(chest, head, 0.5);
    p->hips_rotation = p->local[joints->hips] = hips;
    p->local[joints->waist] = sn_q_relative(hips, waist);
    p->local[joints->chest] = sn_q_relative(waist, chest);
    p->local[joints->neck] = sn_q_relative(chest, neck);
    p->local[joints->head] = sn_q_relative(neck, head);
}

/* Takes a rotation of the left side, and mirrors it for the right. */
static void set_sided(pose *p, int joint, bool left, sn_quat rotation) {
    p->local[joint] = left ? rotation : sn_q(rotation.x, -rotation.y, -rotation.z, rotation.w);
}

static void pose_arm(pose *p, const sample_actor_side *side, bool left) {
    const style *s = p->style;
    const double lag = 0.05; /* of a stride: each joint trails the one above it */
    double forward = -wave(p, left, s->arm_back_at), elbow = -wave(p, left, s->arm_back_at + lag);
    double wrist = -wave(p, left, s->arm_back_at + 3 * lag);
    sn_quat hanging = sn_q_mul(sample_turn(SAMPLE_ROLL, s->arm_spread - 86), sample_turn(SAMPLE_PITCH, s->arm_inward));
    set_sided(p, side->collar, left, turned(-s->arm_swing * forward / 6, 0, -4));
    set_sided(p, side->arm, left, sn_q_mul(sample_turn(SAMPLE_PITCH, -s->arm_bias - s->arm_swing * forward), hanging));
    set_sided(p, side->forearm, left, sample_turn(SAMPLE_YAW, -s->elbow_bend - s->elbow_swing * elbow));
    set_sided(p, side->hand, left, turned(-5 * wrist, 10, -3));
    for (int i = 0; i < SAMPLE_DIGIT_JOINTS; i++) {
        set_sided(p, side->digits[0][i], left, turned(6 + s->grip / 5, i == 0 ? s->grip / 2 : 0, -s->grip / 5));
        for (int digit = 1; digit < SAMPLE_DIGITS; digit++)
            set_sided(p, side->digits[digit][i], left, sample_turn(SAMPLE_ROLL, -s->grip - 3 * digit));
    }
}

static sn_vec3 offset_of(const pose *p, int joint) {
    return p->scene->nodes.items[joint].transform.translation;
}

static void pose_leg(pose *p, const sample_actor_side *side, bool left) {
    sample_foot foot = sample_foot_at(&p->style->gait, left, p->time);
    sn_vec3 hip = sn_v3_add(p->hips_position, sn_q_rotate(p->hips_rotation, offset_of(p, side->thigh)));
    sn_vec3 across = sn_q_rotate(sn_q_slerp(p->hips_rotation, foot.heading, 0.6), sn_v3(1, 0, 0));
    sn_vec3 along = sn_v3_direction(hip, foot.ankle), hinge = sn_v3_reject(across, along);
    sn_vec3 thigh_bone = offset_of(p, side->shin), shin_bone = offset_of(p, side->foot);
    sn_two_bone leg = sn_two_bone_solve(hip, foot.ankle, sn_v3_length(thigh_bone), sn_v3_length(shin_bone),
                                        sn_v3_cross(along, hinge));

    sn_quat thigh = sn_q_between_frames(thigh_bone, sn_v3(1, 0, 0), sn_v3_sub(leg.middle, hip), hinge);
    sn_quat shin = sn_q_between_frames(shin_bone, sn_v3(1, 0, 0), sn_v3_sub(leg.end, leg.middle), hinge);
    p->local[side->thigh] = sn_q_relative(p->hips_rotation, thigh);
    p->local[side->shin] = sn_q_relative(thigh, shin);
    p->local[side->foot] = sn_q_relative(shin, sn_q_mul(foot.heading, sample_turn(SAMPLE_PITCH, foot.pitch)));
    p->local[side->toe] = sample_turn(SAMPLE_PITCH, -foot.toe_bend);
}

/* `values` holds one vector for each time. */
static void add_track(sn_scene *scene, int node, sn_channel channel, sn_frames frames, const sn_vec3 *values) {
    sn_track track = {.node = node, .channel = channel};
    for (int axis = 0; axis < 3; axis++) {
        double *keys = SN_ARRAY(scene->arena, double, frames.count);
        for (int frame = 0; frame < frames.count; frame++)
            keys[frame] = values[frame].at[axis];
        track.curves[axis] = sn_curve_linear(scene->arena, frames.times, keys, frames.count);
    }
    SN_PUSH(scene->arena, scene->takes.items[0].layers.items[0].tracks, track);
}

static void animate(sn_scene *scene, const sample_actor_joints *joints, const style *chosen, sn_frames frames) {
    sn_arena *scratch = sn_arena_child(scene->arena);
    pose p = {.scene = scene, .style = chosen, .local = SN_ARRAY(scratch, sn_quat, scene->nodes.count)};
    sn_vec3 *positions = SN_ARRAY(scratch, sn_vec3, frames.count);
    sn_vec3 *angles = SN_ARRAY(scratch, sn_vec3, (size_t)frames.count * (size_t)scene->nodes.count);
    for (int frame = 0; frame < frames.count; frame++) {
        p.time = sn_ticks_to_seconds(frames.times[frame]);
        pose_trunk(&p, joints);
        pose_arm(&p, &joints->left, true);
        pose_arm(&p, &joints->right, false);
        pose_leg(&p, &joints->left, true);
        pose_leg(&p, &joints->right, false);
        positions[frame] = p.hips_position;
        for (int node = 0; node < scene->nodes.count; node++) {
            const sn_node *joint = &scene->nodes.items[node];
            sn_vec3 *key = &angles[(size_t)node * (size_t)frames.count + (size_t)frame];
            if (joint->kind == SN_NODE_JOINT)
                *key = sn_euler_from_quat(p.local[node], joint->transform.order, frame ? key[-1] : *key);
        }
    }
    add_track(scene, joints->hips, SN_CHANNEL_TRANSLATION, frames, positions);
    for (int node = 0; node < scene->nodes.count; node++)
        if (scene->nodes.items[node].kind == SN_NODE_JOINT)
            add_track(scene, node, SN_CHANNEL_EULER, frames, &angles[(size_t)node * (size_t)frames.count]);
    sn_arena_free(scratch);
}

sample_clip sample_actor(sn_arena *arena, sample_motion motion, int fps, int frame_count) {
    const style chosen = style_of(motion);
    sample_clip clip = {.scene = sn_scene_new(arena)};
    clip.scene->space = sn_space_y_up(0.01);
    clip.scene->rate = (sn_rate){fps, 1};
    sn_ticks *times = SN_ARRAY(arena, sn_ticks, frame_count);
    for (int frame = 0; frame < frame_count; frame++)
        times[frame] = sn_frame_to_ticks(clip.scene->rate, frame);
    sample_actor_joints joints = sample_add_actor_skeleton(clip.scene);
    sn_scene_add_take(clip.scene, chosen.name, 0, times[frame_count - 1]);
    animate(clip.scene, &joints, &chosen, (sn_frames){times, frame_count});

    for (int count = 0;; count++) {
        int stride = count / 2;
        sample_step step = sample_step_of(&chosen.gait, count % 2 == 0, stride);
        if (step.touch > sn_ticks_to_seconds(times[frame_count - 1])) return clip;
        SN_PUSH(arena, clip.steps, step);
    }
}
