#include "motion/retarget/acting.h"

#include "motion/root.h"

#include <string.h>

static const double LAP_MARGIN = 2; /* seconds: longer than any filter remembers */
static const double MOST_MARGIN = 2000;

/* Copies a pose, moved over the ground as it takes to bring the hips of `from` to those of `to`. */
static void carry(const sn_retarget_plan *plan, const sn_trs *from, const sn_trs *to, const sn_trs *pose, sn_trs *out) {
    int hips = plan->actor->joints.hips;
    sn_quat change = sn_q_mul(to[hips].rotation, sn_q_inverse(from[hips].rotation));
    sn_quat turn = sn_q_unit(sn_q(0, change.y, 0, change.w));
    for (int node = 0; node < plan->from.tree.count; node++) {
        if (!plan->is_source[node]) continue;
        out[node].position =
            sn_v3_add(to[hips].position, sn_q_rotate(turn, sn_v3_sub(pose[node].position, from[hips].position)));
        out[node].rotation = sn_q_mul(turn, pose[node].rotation);
    }
}

static void add_laps(sn_arena *arena, const sn_retarget_plan *plan, sn_acting *acting) {
    const sn_poses *poses = &acting->poses;
    sn_poses *laps = &acting->laps;
    int first = acting->margin = (int)fmin(ceil(LAP_MARGIN / acting->step), MOST_MARGIN);
    int last = first + poses->frames.count - 1;
    laps->frames = (sn_frames){NULL, last + first + 1};
    laps->world = SN_ARRAY_UNSET(arena, sn_trs, (size_t)laps->frames.count * (size_t)laps->node_count);
    sn_trs *start = sn_poses_frame(laps, first), *end = sn_poses_frame(laps, last);
    memcpy(start, poses->world, sizeof(sn_trs) * (size_t)poses->frames.count * (size_t)poses->node_count);
    for (int i = 1; i <= acting->margin; i++) {
        carry(plan, end, start, sn_poses_frame(laps, last - i), sn_poses_frame(laps, first - i));
        carry(plan, start, end, sn_poses_frame(laps, first + i), sn_poses_frame(laps, last + i));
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
    sn_acting acting = {
        .poses = poses, .step = step, .is_loop = sn_poses_are_loop(plan->actor, &poses, 1), .laps = poses};
    if (acting.is_loop) add_laps(arena, plan, &acting);
    return acting;
}
