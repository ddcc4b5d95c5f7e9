#include "motion/retarget/acting.h"

#include "motion/root.h"

#include <string.h>

static const double LAP_MARGIN = 2; /* seconds: longer than any filter remembers */
static const double MOST_MARGIN = 2000;

enum { FEWEST_FRAMES = 6 }; /* in a loop that does not repeat its first */

static sn_quat yaw_between(const sn_trs *from, const sn_trs *to) {
    sn_quat change = sn_q_mul(to->rotation, sn_q_inverse(from->rotation));
    return sn_q_unit(sn_q(0, change.y, 0, change.w));
}

/* A joint, moved over the ground as it takes to bring the hips from one place to another. */
static sn_trs carried(const sn_trs *joint, const sn_trs *from, const sn_trs *to, sn_quat yaw) {
    return (sn_trs){sn_v3_add(to->position, sn_q_rotate(yaw, sn_v3_sub(joint->position, from->position))),
                    sn_q_mul(yaw, joint->rotation), sn_v3(1, 1, 1)};
}

static const sn_trs *hips_at(const sn_retarget_plan *plan, const sn_poses *poses, int frame) {
    return &sn_poses_frame(poses, frame)[plan->actor->joints.hips];
}

/* Where the hips would start a further lap, one frame after the last, going by their steps at the two ends. */
static sn_trs hips_after_end(const sn_retarget_plan *plan, const sn_poses *poses) {
    const sn_trs *first = hips_at(plan, poses, 0), *second = hips_at(plan, poses, 1);
    const sn_trs *last = hips_at(plan, poses, poses->frames.count - 1),
                 *before = hips_at(plan, poses, poses->frames.count - 2);
    sn_quat step = sn_q_slerp(yaw_between(before, last), yaw_between(first, second), 0.5);
    sn_trs next = {.rotation = sn_q_mul(step, last->rotation)};
    sn_vec3 entering = sn_q_rotate(yaw_between(first, &next), sn_v3_sub(second->position, first->position));
    next.position = sn_v3_add(last->position, sn_v3_lerp(sn_v3_sub(last->position, before->position), entering, 0.5));
    return next;
}

/* Whether the first frame, put after the last, jolts no hand or foot more than the take itself does. */
static bool leads_into_start(const sn_retarget_plan *plan, const sn_poses *poses, const sn_trs *next) {
    static const double MOST_JOLT = 0.5, LEEWAY = 1.25; /* legs; a factor */
    const sn_joint_map *map = &plan->actor->joints;
    const int ends[] = {map->legs[SN_LEFT].end, map->legs[SN_RIGHT].end, map->arms[SN_LEFT].end,
                        map->arms[SN_RIGHT].end};
    int count = poses->frames.count;
    sn_quat yaw = yaw_between(hips_at(plan, poses, 0), next);
    for (int i = 0; i < SN_COUNT(ends) && ends[i] != SN_NONE; i++) {
        sn_vec3 earlier = sn_poses_frame(poses, 0)[ends[i]].position, now = sn_poses_frame(poses, 1)[ends[i]].position;
        double within = 0, at_seam = 0;
        for (int frame = 2; frame < count + 2; frame++) {
            const sn_trs *joint = &sn_poses_frame(poses, frame % count)[ends[i]];
            sn_vec3 later =
                frame < count ? joint->position : carried(joint, hips_at(plan, poses, 0), next, yaw).position;
            double jolt = sn_v3_distance(later, sn_v3_lerp(earlier, now, 2));
            if (frame < count)
                within = fmax(within, jolt);
            else /* A gap jolts both ends, but a linear key on the seam only one. */
                at_seam += jolt / 2;
            earlier = now;
            now = later;
        }
        if (!(at_seam < fmin(LEEWAY * within, MOST_JOLT))) return false;
    }
    return true;
}

static void carry(const sn_retarget_plan *plan, const sn_trs *from, const sn_trs *to, const sn_trs *pose, sn_trs *out) {
    sn_quat yaw = yaw_between(from, to);
    for (int node = 0; node < plan->from.tree.count; node++)
        if (plan->is_source[node]) out[node] = carried(&pose[node], from, to, yaw);
}

/* `next` is where the hips start their second lap. */
static void add_laps(sn_arena *arena, const sn_retarget_plan *plan, int lap, const sn_trs *next, sn_acting *acting) {
    const sn_poses *poses = &acting->poses;
    const sn_trs *start = hips_at(plan, poses, 0);
    sn_poses *laps = &acting->laps;
    int first = acting->margin = (int)fmin(ceil(LAP_MARGIN / acting->step), MOST_MARGIN);
    int last = first + poses->frames.count - 1;
    acting->lap = lap;
    laps->frames = (sn_frames){NULL, last + first + 1};
    laps->world = SN_ARRAY_UNSET(arena, sn_trs, (size_t)laps->frames.count * (size_t)laps->node_count);
    memcpy(sn_poses_frame(laps, first), poses->world,
           sizeof(sn_trs) * (size_t)poses->frames.count * (size_t)poses->node_count);
    for (int i = 1; i <= acting->margin; i++) {
        carry(plan, next, start, sn_poses_frame(laps, first - i + lap), sn_poses_frame(laps, first - i));
        carry(plan, start, next, sn_poses_frame(laps, last + i - lap), sn_poses_frame(laps, last + i));
    }
}

static void add_laps_if_loop(sn_arena *arena, const sn_retarget_plan *plan, sn_acting *acting) {
    const sn_poses *poses = &acting->poses;
    int count = poses->frames.count;
    if (sn_poses_are_loop(plan->actor, poses, 1)) {
        add_laps(arena, plan, count - 1, hips_at(plan, poses, count - 1), acting);
    } else if (count >= FEWEST_FRAMES) {
        sn_trs next = hips_after_end(plan, poses);
        if (leads_into_start(plan, poses, &next)) add_laps(arena, plan, count, &next, acting);
    }
}

sn_acting sn_sample_acting(sn_arena *arena, const sn_retarget_plan *plan, const sn_take *take, sn_frames frames,
                           double step) {
    sn_poses poses = sn_poses_sample(arena, plan->from.scene, take, frames, plan->is_source);
    sn_quat turn =
        sn_q_mul(sn_facing_turn(plan->character), sn_q_relative(sn_facing_turn(plan->actor), plan->actor->upright));
    for (int frame = 0; frame < frames.count; frame++) {
        sn_trs *pose = sn_poses_frame(&poses, frame);
        for (int node = 0; node < poses.node_count; node++) {
            if (!plan->is_source[node]) continue;
            pose[node].position = sn_v3_scale(sn_q_rotate(turn, pose[node].position), 1 / plan->actor->leg_length);
            pose[node].rotation = sn_q_mul(turn, pose[node].rotation);
        }
    }
    sn_acting acting = {.poses = poses, .step = step, .laps = poses};
    add_laps_if_loop(arena, plan, &acting);
    return acting;
}
