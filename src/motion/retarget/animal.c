/* What rotations alone get wrong on an animal: how high each end of its trunk is, and where its paws are. */
#include "motion/retarget/body.h"

#include "character/anatomy.h"
#include "motion/retarget/layout.h"
#include "solve/foot_goals.h"
#include "solve/signal.h"
#include "solve/two_bone.h"

static const double STRAIGHTENING = 0.8;          /* the share of its bend that a leg may give up */
static const double MOST_DROP = 0.3;              /* legs */
static const double DROP_EASING = 0.08;           /* seconds */
static const double STEEP = 0.95, SLOPING = 0.75; /* sines of the trunk's pitch */
static const double STRAIGHT_JOINT = 0.25;        /* the sine of the bend below which the upper bone's own axis leads */
static const double TAIL_CLEARANCE = 0.1;         /* legs */
static const double TRAILING = 2;                 /* how strongly a tail that hangs straight down gives way backwards */

typedef struct paw {
    const sn_leg *leg, *source;
    bool is_front;
    sn_vec3 hinge; /* of the middle joint, in the T-pose */
    sn_foot_goal *goals;
} paw;

typedef struct walker {
    sn_arena *arena;
    const sn_retarget_plan *plan;
    const sn_acting *acting;
    sn_poses poses; /* as many as the acting has with its laps */
    SN_LIST(paw) paws;
    bool has_front;
    double floor, *rolls;
} walker;

static int hock_or_end(const sn_limb *leg) {
    return leg->hock != SN_NONE ? leg->hock : leg->end;
}

/* A leg that stands straight bends as a dog's does: knees forward, and elbows back. */
static sn_vec3 find_hinge(const sn_trs *t_pose, const sn_limb *leg, bool is_front) {
    static const double CLEAR_BEND = 0.1;
    sn_vec3 bent = sn_v3_cross(sn_pose_direction(t_pose, leg->upper, leg->middle),
                               sn_pose_direction(t_pose, leg->middle, hock_or_end(leg)));
    return sn_v3_length(bent) > CLEAR_BEND ? sn_v3_unit(bent) : sn_v3(is_front ? -1 : 1, 0, 0);
}

static void find_paws(walker *w) {
    const sn_character *character = w->plan->character;
    for (int i = 0; i < character->legs.count; i++) {
        const sn_leg *leg = &character->legs.items[i], *source = sn_leg_counterpart(w->plan, i);
        const sn_limb *front = character->joints.arms;
        bool is_front = leg->joints.upper == front[SN_LEFT].upper || leg->joints.upper == front[SN_RIGHT].upper;
        if (!source) continue;
        SN_PUSH(w->arena, w->paws,
                (paw){leg, source, is_front, find_hinge(character->t_pose, &leg->joints, is_front),
                      SN_ARRAY_UNSET(w->arena, sn_foot_goal, w->poses.frames.count)});
    }
    w->has_front = sn_has_both_arms(&character->joints) && sn_has_both_arms(&w->plan->actor->joints);
}

/* Copies the actor's turns, with the pelvis where the actor's is. */
static void pose_freely(walker *w) {
    const sn_character *character = w->plan->character;
    sn_int_list nodes = sn_body_nodes(&w->plan->to);
    int hips = character->joints.hips;
    for (int frame = 0; frame < w->poses.frames.count; frame++) {
        const sn_trs *actor_pose = sn_poses_frame(&w->acting->laps, frame);
        sn_trs *pose = sn_poses_frame(&w->poses, frame);
        sn_copy_turns(w->plan, nodes, actor_pose, pose);
        pose[hips].position = sn_v3(0, 0, 0);
        sn_lay_out(w->plan, nodes, w->rolls, pose);
        sn_vec3 shift =
            sn_v3_sub(sn_v3_scale(sn_limbs_centre(actor_pose, w->plan->actor->joints.legs), character->leg_length),
                      sn_limbs_centre(pose, character->joints.legs));
        for (int i = 0; i < nodes.count; i++)
            pose[nodes.items[i]].position = sn_v3_add(pose[nodes.items[i]].position, shift);
    }
}

static const sn_foot_sample *sample_paw(const walker *w, const paw *p) {
    double actor_unit = 1 / w->plan->actor->leg_length, unit = 1 / w->plan->character->leg_length;
    sn_foot_sample *samples = SN_ARRAY_UNSET(w->arena, sn_foot_sample, w->poses.frames.count);
    for (int frame = 0; frame < w->poses.frames.count; frame++) {
        const sn_trs *theirs = &sn_poses_frame(&w->acting->laps, frame)[p->source->joints.end];
        const sn_trs *own = &sn_poses_frame(&w->poses, frame)[p->leg->joints.end];
        samples[frame] = (sn_foot_sample){
            .ankle = theirs->position,
            .heel = sn_v3_add_scaled(theirs->position, sn_q_rotate(theirs->rotation, p->source->sole.heel), actor_unit),
            .ball = sn_v3_add_scaled(theirs->position, sn_q_rotate(theirs->rotation, p->source->sole.ball), actor_unit),
            .hip = sn_poses_frame(&w->acting->laps, frame)[p->source->joints.upper].position,
            .to_heel = sn_v3_scale(sn_q_rotate(own->rotation, p->leg->sole.heel), unit),
            .to_ball = sn_v3_scale(sn_q_rotate(own->rotation, p->leg->sole.ball), unit),
            .free_ankle = sn_v3_scale(own->position, unit),
        };
    }
    return samples;
}

static void find_goals(walker *w) {
    const sn_foot_sample **samples = SN_ARRAY_UNSET(w->arena, const sn_foot_sample *, w->paws.count);
    sn_foot_goal **goals = SN_ARRAY_UNSET(w->arena, sn_foot_goal *, w->paws.count);
    for (int i = 0; i < w->paws.count; i++) {
        samples[i] = sample_paw(w, &w->paws.items[i]);
        goals[i] = w->paws.items[i].goals;
    }
    w->floor = sn_find_foot_goals(w->arena, samples, w->paws.count, w->poses.frames.count, w->acting->margin,
                                  w->acting->step, goals);
}

static double longest_reach(const sn_trs *pose, const sn_limb *leg) {
    int hock = hock_or_end(leg);
    double stretched = sn_pose_distance(pose, leg->upper, leg->middle) + sn_pose_distance(pose, leg->middle, hock) +
                       sn_pose_distance(pose, hock, leg->end);
    return sn_lerp(sn_pose_distance(pose, leg->upper, leg->end), stretched, STRAIGHTENING);
}

/* How far one end of the trunk must rise to be at the same share of its standing height as the actor's. */
static double rise_to_match(const walker *w, int frame, bool is_front) {
    const sn_character *actor = w->plan->actor, *character = w->plan->character;
    const sn_limb *theirs = is_front ? actor->joints.arms : actor->joints.legs;
    const sn_limb *own = is_front ? character->joints.arms : character->joints.legs;
    double height = sn_limbs_centre(sn_poses_frame(&w->acting->laps, frame), theirs).y - w->floor;
    double standing = sn_limbs_centre(actor->t_pose, theirs).y / actor->leg_length;
    double own_standing = sn_limbs_centre(character->t_pose, own).y / character->leg_length;
    /* Above its standing height it has left the ground, and goes as high as its paws do. */
    double wanted = height > 0 && height < standing ? height * own_standing / standing
                    : height > 0                    ? height + own_standing - standing
                                                    : height;
    return wanted * character->leg_length - sn_limbs_centre(sn_poses_frame(&w->poses, frame), own).y;
}

/* Likewise, but no higher than lets that end's planted paws reach the ground. In metres. */
static const double *find_rises(const walker *w, bool is_front) {
    int count = w->poses.frames.count;
    double leg = w->plan->character->leg_length;
    double *rises = SN_ARRAY_UNSET(w->arena, double, count), *needed = SN_ARRAY(w->arena, double, count);
    for (int frame = 0; frame < count; frame++) {
        const sn_trs *pose = sn_poses_frame(&w->poses, frame);
        rises[frame] = rise_to_match(w, frame, is_front);
        for (const paw *p = w->paws.items; p && p < w->paws.items + w->paws.count; p++) {
            if (p->is_front != is_front) continue;
            sn_vec3 span = sn_v3_add_scaled(pose[p->leg->joints.upper].position, p->goals[frame].ankle, -leg);
            span.y += rises[frame];
            double reach = longest_reach(pose, &p->leg->joints);
            double drop = span.y - sqrt(fmax(reach * reach - span.x * span.x - span.z * span.z, 0));
            double helps = sn_smoothstep(MOST_DROP / 2, MOST_DROP, span.y / leg);
            needed[frame] = fmax(needed[frame], fmin(drop, MOST_DROP * leg) * p->goals[frame].support * helps);
        }
    }
    const double *drops =
        sn_signal_envelope(w->arena, needed, count, (int)fmin(ceil(DROP_EASING / w->acting->step), count));
    for (int frame = 0; frame < count; frame++)
        rises[frame] -= drops[frame];
    return rises;
}

/* Tilts the trunk about the pelvis so that the shoulders rise. The legs, the neck and the tail keep their turns. */
static void pitch_trunk(const sn_character *character, double rise, sn_trs *pose) {
    const sn_joint_map *map = &character->joints;
    sn_vec3 pelvis = sn_limbs_centre(pose, map->legs), trunk = sn_v3_sub(sn_limbs_centre(pose, map->arms), pelvis);
    double length = sn_v3_length(trunk);
    if (!(length > 0)) return;
    double sine = trunk.y / length;
    sine = sn_lerp(sine, sn_clamp(sine + rise / length, -STEEP, STEEP), sn_smoothstep(STEEP, SLOPING, fabs(sine)));
    sn_vec3 ahead = sn_v3_unit(sn_v3(trunk.x, 0, trunk.z));
    sn_quat tilt = sn_q_between(trunk, sn_v3_add_scaled(sn_v3(0, sine, 0), ahead, sqrt(fmax(1 - sine * sine, 0))));
    pose[map->hips].position = sn_v3_add(pelvis, sn_q_rotate(tilt, sn_v3_sub(pose[map->hips].position, pelvis)));
    pose[map->hips].rotation = sn_q_mul(tilt, pose[map->hips].rotation);
    const int collars[] = {map->legs[SN_LEFT].collar, map->legs[SN_RIGHT].collar, map->arms[SN_LEFT].collar,
                           map->arms[SN_RIGHT].collar};
    for (int i = 0; i < map->spine.count + SN_COUNT(collars); i++) {
        int joint = i < map->spine.count ? map->spine.items[i] : collars[i - map->spine.count];
        if (joint != SN_NONE) pose[joint].rotation = sn_q_mul(tilt, pose[joint].rotation);
    }
}

/* The lowest bone keeps its slant on the leg's line, as long as the two above it can make up the rest. */
static sn_vec3 place_hock(const sn_trs *pose, const sn_limb *leg, sn_quat swing, sn_vec3 goal) {
    sn_vec3 hip = pose[leg->upper].position;
    sn_vec3 lowest = sn_q_rotate(swing, sn_v3_sub(pose[leg->hock].position, pose[leg->end].position));
    sn_vec3 hock = sn_v3_add(goal, lowest);
    double upper = sn_pose_distance(pose, leg->upper, leg->middle),
           lower = sn_pose_distance(pose, leg->middle, leg->hock);
    double longest = sn_lerp(sn_pose_distance(pose, leg->upper, leg->hock), upper + lower, STRAIGHTENING);
    if (sn_v3_distance(hip, hock) <= longest) return hock;
    longest = fmax(longest, fmin(sn_v3_distance(hip, goal) - sn_v3_length(lowest), upper + lower));
    return sn_two_bone_solve(hip, goal, longest, sn_v3_length(lowest), lowest).middle;
}

static void bend_leg(const sn_character *character, const paw *p, sn_vec3 goal, sn_trs *pose) {
    const sn_limb *leg = &p->leg->joints;
    int hock = hock_or_end(leg);
    sn_vec3 hip = pose[leg->upper].position;
    goal = sn_v3_add_scaled(hip, sn_v3_direction(hip, goal), fmin(sn_v3_distance(hip, goal), longest_reach(pose, leg)));
    sn_quat swing = sn_q_between(sn_v3_sub(pose[leg->end].position, hip), sn_v3_sub(goal, hip));
    sn_vec3 hock_goal = hock == leg->end ? goal : place_hock(pose, leg, swing, goal);

    sn_vec3 upper = sn_pose_direction(pose, leg->upper, leg->middle),
            lower = sn_pose_direction(pose, leg->middle, hock);
    sn_vec3 own = sn_q_rotate(sn_turn_of(character, pose, leg->upper), p->hinge), bent = sn_v3_cross(upper, lower);
    sn_vec3 hinge = sn_v3_lerp(own, sn_v3_unit(bent), sn_smoothstep(0, STRAIGHT_JOINT, sn_v3_dot(bent, own)));
    sn_two_bone solved = sn_two_bone_solve(hip, hock_goal, sn_pose_distance(pose, leg->upper, leg->middle),
                                           sn_pose_distance(pose, leg->middle, hock),
                                           sn_v3_cross(sn_v3_direction(hip, hock_goal), sn_q_rotate(swing, hinge)));
    sn_swing(&pose[leg->upper], upper, sn_v3_sub(solved.middle, hip));
    sn_swing(&pose[leg->middle], lower, sn_v3_sub(solved.end, solved.middle));
    if (hock != leg->end) sn_swing(&pose[hock], sn_pose_direction(pose, hock, leg->end), sn_v3_sub(goal, solved.end));
}

/* Bends the tail up wherever it would go under the ground, which is level with the lowest paw. */
static void lift_tail(const walker *w, int frame, sn_trs *pose) {
    const sn_character *character = w->plan->character;
    const sn_int_list *tail = &character->joints.tail;
    if (tail->count < 2 || w->plan->rules[tail->items[0]].drive != SN_DRIVE_COPY) return;
    double lowest = TAIL_CLEARANCE;
    for (const paw *p = w->paws.items; p && p < w->paws.items + w->paws.count; p++)
        lowest = fmin(lowest, p->goals[frame].ankle.y + TAIL_CLEARANCE);
    double room = pose[tail->items[0]].position.y - lowest * character->leg_length;
    for (int i = 0; i < tail->count; i++) {
        /* The last bone is taken to be like the one before. */
        int joint = tail->items[i], from = SN_MIN(i, tail->count - 2);
        sn_vec3 bone =
            sn_q_rotate(sn_turn_of(character, pose, joint), sn_v3_sub(character->t_pose[tail->items[from + 1]].position,
                                                                      character->t_pose[tail->items[from]].position));
        double length = sn_v3_length(bone), fall = fmin(-bone.y, fmax(room, 0));
        sn_vec3 back =
            sn_q_rotate(sn_turn_of(character, pose, character->joints.hips), sn_v3(0, 0, -TRAILING * (-bone.y - fall)));
        sn_vec3 away = sn_v3_unit(sn_v3(bone.x + back.x, 0, bone.z + back.z));
        if (fall < -bone.y)
            sn_swing(&pose[joint], bone,
                     sn_v3_add_scaled(sn_v3(0, -fall, 0), away, sqrt(length * length - fall * fall)));
        room -= fall;
    }
}

sn_posed_body sn_pose_animal(sn_arena *arena, const sn_retarget_plan *plan, const sn_acting *acting) {
    const sn_character *character = plan->character;
    walker w = {arena, plan, acting, sn_unset_poses(arena, plan, acting->laps.frames),
                .rolls = SN_ARRAY(arena, double, plan->to.tree.count)};
    find_paws(&w);
    pose_freely(&w);
    find_goals(&w);
    const double *rear = find_rises(&w, false), *front = w.has_front ? find_rises(&w, true) : NULL;

    sn_int_list nodes = sn_body_nodes(&plan->to);
    sn_poses poses = {acting->poses.frames, w.poses.node_count, sn_poses_frame(&w.poses, acting->margin)};
    for (int frame = acting->margin; frame < acting->margin + poses.frames.count; frame++) {
        sn_trs *pose = sn_poses_frame(&w.poses, frame);
        if (front) pitch_trunk(character, front[frame] - rear[frame], pose);
        pose[character->joints.hips].position.y += rear[frame];
        sn_lay_out(plan, nodes, w.rolls, pose);
        lift_tail(&w, frame, pose);
        for (const paw *p = w.paws.items; p && p < w.paws.items + w.paws.count; p++)
            bend_leg(character, p, sn_v3_scale(p->goals[frame].ankle, character->leg_length), pose);
        sn_lay_out(plan, nodes, w.rolls, pose);
    }
    return (sn_posed_body){poses, w.floor};
}
