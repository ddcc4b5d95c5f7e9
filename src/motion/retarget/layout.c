#include "motion/retarget/layout.h"

sn_int_list sn_body_nodes(const sn_skeleton *skeleton) {
    int hips = skeleton->character->joints.hips, count = skeleton->tree.size[hips];
    return (sn_int_list){(int *)skeleton->tree.order + skeleton->tree.place[hips], count, count};
}

void sn_copy_turns(const sn_retarget_plan *plan, sn_int_list nodes, const sn_trs *actor_pose, sn_trs *pose) {
    for (int i = 0; i < nodes.count; i++) {
        const sn_joint_rule *rule = &plan->rules[nodes.items[i]];
        if (rule->drive == SN_DRIVE_COPY)
            pose[nodes.items[i]].rotation =
                sn_q_mul(sn_copied_turn(plan->actor, &rule->copy, actor_pose), rule->copy.t_pose);
    }
}

sn_quat sn_twisted_turn(const sn_character *character, const sn_twist_rule *rule, const sn_trs *pose, double *roll) {
    sn_quat bone = sn_turn_of(character, pose, rule->bone);
    double angle = sn_q_twist_angle(sn_q_relative(bone, sn_turn_of(character, pose, rule->neighbour)), rule->axis);
    *roll += remainder(angle - *roll, 2 * SN_PI);
    /* No limb rolls a whole turn: a count that far off comes from the bone swinging past its own reverse. */
    if (fabs(*roll) > 1.75 * SN_PI) *roll = angle;
    return sn_q_mul(bone, sn_q_axis_angle(rule->axis, *roll * rule->share));
}

void sn_lay_out(const sn_retarget_plan *plan, sn_int_list nodes, double *rolls, sn_trs *pose) {
    const sn_character *character = plan->character;
    for (int i = 0; i < nodes.count; i++) {
        int node = nodes.items[i];
        pose[node].scale = character->t_pose[node].scale;
        if (node == character->joints.hips) continue;
        const sn_joint_rule *rule = &plan->rules[node];
        const sn_trs *anchor = &pose[character->anchors[node]];
        pose[node].position = sn_v3_add(anchor->position, sn_q_rotate(anchor->rotation, rule->local_position));
        if (rule->drive == SN_DRIVE_FOLLOW) pose[node].rotation = sn_q_mul(anchor->rotation, rule->local_rotation);
        if (rule->drive == SN_DRIVE_TWIST)
            pose[node].rotation = sn_q_mul(sn_twisted_turn(character, &rule->twist, pose, &rolls[node]),
                                           character->t_pose[node].rotation);
    }
}
