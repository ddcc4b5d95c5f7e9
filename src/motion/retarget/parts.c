#include "motion/retarget/parts.h"

#include "motion/retarget/grips.h"
#include "motion/retarget/layout.h"

static sn_acting sample_part(sn_arena *arena, const sn_driven_part *part, double step, sn_frames frames) {
    sn_ticks *times = SN_ARRAY_UNSET(arena, sn_ticks, frames.count);
    for (int frame = 0; frame < frames.count; frame++) {
        sn_ticks time = part->take->start + (frames.times[frame] - frames.times[0]) - part->delay;
        times[frame] = SN_MAX(SN_MIN(time, part->take->stop), part->take->start);
    }
    return sn_sample_acting(arena, &part->plan, part->take, (sn_frames){times, frames.count}, step);
}

/* Turns the whole performer so that its base lies as the carrier does. */
static void ride(const sn_driven_part *part, const sn_trs *pose, sn_trs *actor_pose) {
    const sn_retarget_plan *plan = &part->plan;
    sn_quat change = sn_q_mul(sn_turn_of(plan->character, pose, part->carrier),
                              sn_q_inverse(sn_turn_of(plan->actor, actor_pose, part->base)));
    for (int node = 0; node < plan->from.tree.count; node++) {
        if (!plan->is_source[node]) continue;
        actor_pose[node].position = sn_q_rotate(change, actor_pose[node].position);
        actor_pose[node].rotation = sn_q_mul(change, actor_pose[node].rotation);
    }
}

static bool has_both_hands(const sn_driven_part *part) {
    const sn_limb *arms = part->plan.character->joints.arms;
    int hands = 0;
    for (int i = 0; i < part->nodes.count; i++)
        hands += part->nodes.items[i] == arms[SN_LEFT].end || part->nodes.items[i] == arms[SN_RIGHT].end;
    return hands == 2;
}

void sn_pose_part(sn_arena *arena, const sn_driven_part *part, double step, const sn_poses *poses) {
    sn_arena *scratch = sn_arena_child(arena);
    sn_acting acting = sample_part(scratch, part, step, poses->frames);
    sn_grips grips =
        has_both_hands(part) ? sn_find_grips(scratch, &part->plan, &acting, (sn_frame_spans){0}) : (sn_grips){0};
    double *rolls = SN_ARRAY(scratch, double, poses->node_count);
    for (int frame = 0; frame < poses->frames.count; frame++) {
        sn_trs *pose = sn_poses_frame(poses, frame), *actor_pose = sn_poses_frame(&acting.poses, frame);
        ride(part, pose, actor_pose);
        sn_copy_turns(&part->plan, part->nodes, actor_pose, pose);
        sn_lay_out(&part->plan, part->nodes, rolls, pose);
    }
    sn_close_grips(scratch, &part->plan, &acting, &grips, part->nodes, poses);
    sn_arena_free(scratch);
}
