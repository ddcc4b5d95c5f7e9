#include "motion/root.h"

#include "base/text.h"
#include "character/anatomy.h"

#include <string.h>

static bool is_named_root(sn_arena *arena, const sn_node *node) {
    const char *name = sn_text_lower(arena, sn_name_without_namespace(node->name));
    return node->kind == SN_NODE_JOINT ? strstr(name, "root") != NULL : sn_text_equal(name, "root");
}

int sn_find_root_joint(const sn_scene *scene, const sn_character *character) {
    static const double OFF_THE_HIPS = 0.5; /* legs */
    int hips = character->joints.hips, best = SN_NONE, best_rank = 1;
    if (scene->nodes.items[hips].parent == SN_NONE) return SN_NONE;
    sn_arena *scratch = sn_arena_child(scene->arena);
    const sn_trs *rest = sn_rest_pose(scratch, scene);
    for (int index = scene->nodes.items[hips].parent; index != SN_NONE; index = scene->nodes.items[index].parent) {
        const sn_node *node = &scene->nodes.items[index];
        bool is_named = is_named_root(scratch, node), is_joint = node->kind == SN_NODE_JOINT;
        bool is_apart = sn_pose_distance(rest, index, hips) > OFF_THE_HIPS * character->leg_length;
        /* In a file whose bone lengths are all in its keys, every joint rests at the origin. */
        if (!is_apart && !(is_named && sn_v3_is_zero(rest[index].position))) continue;
        int rank = 2 * is_joint + is_named;
        if (rank < best_rank) continue;
        best = index;
        best_rank = rank;
    }
    sn_arena_free(scratch);
    return best;
}

static sn_quat hips_turn(const sn_character *character, const sn_trs *pose) {
    int hips = character->joints.hips;
    return sn_q_mul(pose[hips].rotation, sn_q_inverse(character->t_pose[hips].rotation));
}

static sn_vec3 from_hips(const sn_joint_map *map, const sn_trs *pose, int joint) {
    return sn_v3_sub(pose[joint].position, pose[map->hips].position);
}

bool sn_poses_are_loop(const sn_character *character, const sn_poses *poses, double leg_length) {
    static const double SAME_PLACE = 0.01;  /* legs */
    static const double NEAR_ENOUGH = 0.25; /* of a frame's move: a hand-keyed cycle need not close exactly */
    if (poses->frames.count < 3) return false;
    const sn_joint_map *map = &character->joints;
    const sn_trs *first = sn_poses_frame(poses, 0), *last = sn_poses_frame(poses, poses->frames.count - 1);
    const sn_trs *second = sn_poses_frame(poses, 1);
    sn_quat change = sn_q_mul(hips_turn(character, last), sn_q_inverse(hips_turn(character, first)));
    sn_quat lap = sn_q_unit(sn_q(0, change.y, 0, change.w));
    const sn_limb *limbs[] = {&map->legs[SN_LEFT], &map->legs[SN_RIGHT], &map->arms[SN_LEFT], &map->arms[SN_RIGHT]};
    for (int i = 0; i < SN_COUNT(limbs); i++) {
        const int joints[] = {limbs[i]->upper, limbs[i]->middle, limbs[i]->end};
        for (int k = 0; k < SN_COUNT(joints) && joints[0] != SN_NONE; k++) {
            sn_vec3 start = from_hips(map, first, joints[k]);
            double gap = sn_v3_distance(sn_q_rotate(lap, start), from_hips(map, last, joints[k]));
            double move = sn_v3_distance(start, from_hips(map, second, joints[k]));
            if (!(gap < SAME_PLACE * leg_length + NEAR_ENOUGH * move)) return false;
        }
    }
    return true;
}

sn_root *sn_character_root_path(sn_arena *arena, const sn_character *character, const sn_poses *poses, double step) {
    int count = poses->frames.count;
    sn_vec3 *positions = SN_ARRAY_UNSET(arena, sn_vec3, count);
    sn_quat *turns = SN_ARRAY_UNSET(arena, sn_quat, count);
    for (int frame = 0; frame < count; frame++) {
        positions[frame] = sn_limbs_centre(sn_poses_frame(poses, frame), character->joints.legs);
        turns[frame] = hips_turn(character, sn_poses_frame(poses, frame));
    }
    return sn_find_root_path(arena,
                             &(sn_pelvis_path){.positions = positions,
                                               .turns = turns,
                                               .count = count,
                                               .step = step,
                                               .leg_length = character->leg_length,
                                               .is_loop = sn_poses_are_loop(character, poses, character->leg_length)});
}
