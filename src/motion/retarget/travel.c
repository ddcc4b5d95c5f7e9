#include "motion/retarget/travel.h"

#include "character/anatomy.h"
#include "motion/root.h"

static const double NEAR_HOME = 0.35; /* legs */
static const double FACING_HOME = 60 * SN_RADIANS;

/* The actor's root joint, or else the node above its skeleton. */
static int actors_carrier(const sn_retarget_plan *plan) {
    return plan->from.root != SN_NONE ? plan->from.root : plan->from.tree.parent[plan->actor->joints.hips];
}

sn_travel sn_travel_of(const sn_retarget_plan *plan) {
    if (plan->to.root == SN_NONE) return SN_TRAVEL_ON_HIPS;
    bool lacks_carrier = plan->settings->travel == SN_TRAVEL_AS_AUTHORED && actors_carrier(plan) == SN_NONE;
    return lacks_carrier ? SN_TRAVEL_ON_ROOT : plan->settings->travel;
}

static void copy_carrier(const sn_retarget_plan *plan, const sn_acting *acting, const sn_poses *poses) {
    int carrier = actors_carrier(plan), root = plan->to.root;
    double rest_height = plan->from.rest[carrier].position.y / plan->actor->leg_length;
    for (int frame = 0; frame < poses->frames.count; frame++) {
        const sn_trs *actor_pose = sn_poses_frame(&acting->poses, frame);
        sn_trs *own = &sn_poses_frame(poses, frame)[root];
        own->position =
            sn_v3_scale(sn_v3_sub(actor_pose[carrier].position, sn_v3(0, rest_height, 0)), plan->character->leg_length);
        own->position.y += plan->to.rest[root].position.y;
        own->rotation = sn_q_mul(sn_turn_of(plan->actor, actor_pose, carrier), plan->character->t_pose[root].rotation);
    }
}

/* From under the pelvis to under the middle of the body, which on an animal lies between its pairs of legs. */
static sn_vec3 to_middle(const sn_character *character) {
    const sn_joint_map *map = &character->joints;
    if (map->body != SN_ANIMAL || !sn_has_both_arms(map)) return sn_v3(0, 0, 0);
    return sn_v3(
        0, 0, (sn_limbs_centre(character->t_pose, map->arms).z - sn_limbs_centre(character->t_pose, map->legs).z) / 2);
}

/* The root's place on the path. A game's clip starts about where the character rests, often in a stance that is
 * turned a little, and its root should start exactly there. */
static sn_trs seat_on_path(const sn_retarget_plan *plan, const sn_root *start) {
    const sn_trs *rest = &plan->to.rest[plan->to.root], *t_pose = &plan->character->t_pose[plan->to.root];
    sn_quat turn = sn_root_turn(start);
    sn_vec3 middle = to_middle(plan->character),
            to_rest = sn_q_unrotate(turn, sn_v3_sub(rest->position, start->position));
    bool starts_at_home =
        sn_hypot(to_rest.x, to_rest.z - middle.z) < NEAR_HOME * plan->character->leg_length + middle.z &&
        sn_q_angle(turn, sn_facing_turn(plan->character)) < FACING_HOME;
    if (starts_at_home) return (sn_trs){.position = to_rest, .rotation = sn_q_relative(turn, rest->rotation)};
    return (sn_trs){.position = sn_v3(0, rest->position.y, middle.z), .rotation = t_pose->rotation};
}

static void follow_path(sn_arena *arena, const sn_retarget_plan *plan, const sn_acting *acting, const sn_poses *poses) {
    const sn_root *path = sn_character_root_path(arena, plan->character, poses, acting->step);
    sn_trs seat = seat_on_path(plan, path);
    for (int frame = 0; frame < poses->frames.count; frame++) {
        sn_trs *own = &sn_poses_frame(poses, frame)[plan->to.root];
        sn_quat turn = sn_root_turn(&path[frame]);
        own->position = sn_v3_add(path[frame].position, sn_q_rotate(turn, seat.position));
        own->rotation = sn_q_mul(turn, seat.rotation);
    }
}

void sn_place_root(sn_arena *arena, const sn_retarget_plan *plan, const sn_acting *acting, const sn_poses *poses) {
    sn_travel travel = sn_travel_of(plan);
    if (travel == SN_TRAVEL_ON_ROOT) follow_path(arena, plan, acting, poses);
    if (travel == SN_TRAVEL_AS_AUTHORED) copy_carrier(plan, acting, poses);
}
