#include "motion/retarget/retarget.h"

#include "motion/retarget/legs.h"

#include <string.h>

/* Upright, turned so that the actor's forward is the character's, and in the actor's legs. */
static sn_poses sample_actor(sn_arena *arena, const sn_retarget_plan *plan, const sn_scene *scene, const sn_take *take,
                             sn_frames frames) {
    bool *wanted = SN_ARRAY(arena, bool, scene->nodes.count);
    for (int i = 0; i < plan->sources.count; i++)
        wanted[plan->sources.items[i]] = true;
    sn_poses poses = sn_poses_sample(arena, scene, take, frames, wanted);

    const sn_vec3 up = sn_v3(0, 1, 0);
    sn_quat turn =
        sn_q_mul(sn_q_between_frames(up, plan->actor->facing, up, plan->character->facing), plan->actor->upright);
    for (int frame = 0; frame < frames.count; frame++) {
        sn_trs *pose = sn_poses_frame(&poses, frame);
        for (int i = 0; i < plan->sources.count; i++) {
            sn_trs *joint = &pose[plan->sources.items[i]];
            joint->position = sn_v3_scale(sn_q_rotate(turn, joint->position), 1 / plan->actor->leg_length);
            joint->rotation = sn_q_mul(turn, joint->rotation);
        }
    }
    return poses;
}

/* What is keyed, and which nodes have to be posed for it. Lists have parents before children. */
typedef struct keying {
    unsigned char *moving_channels; /* keyed on every frame */
    unsigned char *all_channels;    /* keyed at least at the ends, so that no other clip shows through in an engine */
    sn_int_list moving, all;
} keying;

static keying plan_keys(sn_arena *arena, const sn_retarget_plan *plan, const sn_scene *scene) {
    const sn_hierarchy *tree = &plan->tree;
    int hips = plan->character->joints.hips;
    const int *body = tree->order + tree->place[hips];
    keying keys = {.moving_channels = SN_ARRAY(arena, unsigned char, tree->count),
                   .all_channels = SN_ARRAY(arena, unsigned char, tree->count)};
    bool *is_posed = SN_ARRAY(arena, bool, tree->count);
    for (int i = tree->size[hips] - 1; i >= 0; i--) {
        int node = body[i];
        bool is_loose = node == hips || plan->character->anchors[node] != tree->parent[node];
        if (is_loose || plan->rules[node].drive != SN_DRIVE_FOLLOW)
            keys.moving_channels[node] = SN_COMMIT_ROTATION | (is_loose ? SN_COMMIT_TRANSLATION : 0);
        bool is_joint = scene->nodes.items[node].kind == SN_NODE_JOINT || tree->size[node] > 1;
        keys.all_channels[node] = keys.moving_channels[node] | (is_joint ? SN_COMMIT_ROTATION : 0);
        is_posed[node] |= keys.moving_channels[node] != 0;
        if (node != hips) is_posed[tree->parent[node]] |= is_posed[node];
    }
    for (int i = 0; i < tree->size[hips]; i++) {
        SN_PUSH(arena, keys.all, body[i]);
        if (is_posed[body[i]]) SN_PUSH(arena, keys.moving, body[i]);
    }
    return keys;
}

/* `roll` holds the last frame's angle, so that a wrist can pass half a turn without a pop. */
static sn_quat twisted(const sn_character *character, const sn_twist_rule *rule, const sn_trs *pose, int joint,
                       double *roll) {
    sn_quat bone = sn_turn_of(character, pose, rule->bone);
    double angle = sn_q_twist_angle(sn_q_relative(bone, sn_turn_of(character, pose, rule->neighbour)), rule->axis);
    *roll += remainder(angle - *roll, 2 * SN_PI);
    /* No limb rolls a whole turn: a count that far off comes from the bone swinging past its own reverse. */
    if (fabs(*roll) > 1.75 * SN_PI) *roll = angle;
    return sn_q_mul(sn_q_mul(bone, sn_q_axis_angle(rule->axis, *roll * rule->share)),
                    character->t_pose[joint].rotation);
}

/* Gives each node after the hips its position, and its rotation if that follows from other joints. */
static void lay_out(const sn_retarget_plan *plan, const sn_int_list *nodes, double *rolls, sn_trs *pose) {
    const sn_character *character = plan->character;
    for (int i = 0; i < nodes->count; i++) {
        int node = nodes->items[i];
        pose[node].scale = character->t_pose[node].scale;
        if (i == 0) continue;
        const sn_joint_rule *rule = &plan->rules[node];
        const sn_trs *anchor = &pose[character->anchors[node]];
        pose[node].position = sn_v3_add(anchor->position, sn_q_rotate(anchor->rotation, rule->local_position));
        if (rule->drive == SN_DRIVE_FOLLOW) pose[node].rotation = sn_q_mul(anchor->rotation, rule->local_rotation);
        if (rule->drive == SN_DRIVE_TWIST)
            pose[node].rotation = twisted(character, &rule->twist, pose, node, &rolls[node]);
    }
}

/* Back from upright to the way in which the character's own file has it. */
static void turn_to_file(const sn_character *character, const sn_int_list *nodes, sn_trs *pose) {
    for (int i = 0; i < nodes->count && character->upright.w < 1; i++) {
        sn_trs *node = &pose[nodes->items[i]];
        node->position = sn_q_unrotate(character->upright, node->position);
        node->rotation = sn_q_relative(character->upright, node->rotation);
    }
}

static sn_poses pose_character(sn_arena *arena, const sn_retarget_plan *plan, const sn_scene *scene, const keying *keys,
                               const sn_poses *actor_poses) {
    sn_frames frames = actor_poses->frames;
    int count = plan->tree.count, carrier = plan->tree.parent[plan->character->joints.hips];
    sn_leg_goals goals = sn_find_leg_goals(arena, plan, actor_poses, 1 / sn_rate_fps(scene->rate));
    const sn_trs *rest = sn_rest_pose(arena, scene);
    double *rolls = SN_ARRAY(arena, double, count);
    sn_poses poses = {.frames = frames,
                      .node_count = count,
                      .world = SN_ARRAY_UNSET(arena, sn_trs, (size_t)frames.count * (size_t)count)};
    for (int frame = 0; frame < frames.count; frame++) {
        const sn_trs *actor_pose = sn_poses_frame(actor_poses, frame);
        sn_trs *pose = sn_poses_frame(&poses, frame);
        const sn_int_list *nodes = frame == 0 ? &keys->all : &keys->moving;
        if (carrier != SN_NONE) pose[carrier] = rest[carrier];
        for (int i = 0; i < keys->moving.count; i++) {
            const sn_joint_rule *rule = &plan->rules[keys->moving.items[i]];
            if (rule->drive == SN_DRIVE_COPY)
                pose[keys->moving.items[i]].rotation =
                    sn_q_mul(sn_copied_turn(plan->actor, &rule->copy, actor_pose), rule->copy.t_pose);
        }
        sn_reach_leg_goals(plan, &goals, frame, actor_pose, pose);
        lay_out(plan, nodes, rolls, pose);
        turn_to_file(plan->character, nodes, pose);
    }
    return poses;
}

/* Holds the first frame through the take. The joints that move are then keyed over that. */
static void commit_still(sn_arena *arena, sn_scene *scene, sn_take *take, const sn_poses *poses,
                         const unsigned char *channels) {
    const sn_ticks ends[] = {take->start, take->stop};
    sn_poses held = {.frames = {SN_COPY(scene->arena, sn_ticks, ends, 2), take->stop > take->start ? 2 : 1},
                     .node_count = poses->node_count,
                     .world = SN_ARRAY_UNSET(arena, sn_trs, 2 * poses->node_count)};
    for (int frame = 0; frame < 2; frame++)
        memcpy(sn_poses_frame(&held, frame), poses->world, sizeof(sn_trs) * poses->node_count);
    sn_poses_commit(scene, take, &held, channels);
}

bool sn_retarget_take(const sn_retarget_plan *plan, const sn_scene *actor_scene, const sn_take *take, sn_scene *scene,
                      sn_error *err) {
    sn_frames frames;
    if (!sn_take_frames(scene->arena, take, actor_scene->rate, &frames, err)) return false;
    scene->rate = actor_scene->rate;
    sn_take *made = sn_scene_add_take(scene, take->name, take->start, frames.times[frames.count - 1]);

    sn_arena *scratch = sn_arena_child(scene->arena);
    keying keys = plan_keys(scratch, plan, scene);
    sn_poses actor_poses = sample_actor(scratch, plan, actor_scene, take, frames);
    sn_poses poses = pose_character(scratch, plan, scene, &keys, &actor_poses);
    commit_still(scratch, scene, made, &poses, keys.all_channels);
    sn_poses_commit(scene, made, &poses, keys.moving_channels);
    sn_arena_free(scratch);

    for (int i = 0; i < take->events.count; i++) {
        sn_event event = take->events.items[i];
        if (event.node != SN_NONE) event.node = plan->counterparts[event.node];
        SN_PUSH(scene->arena, made->events, event);
    }
    return true;
}
