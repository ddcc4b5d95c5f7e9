#include "motion/retarget/skeleton.h"

#include "motion/root.h"
#include "scene/poses.h"

sn_skeleton sn_skeleton_of(sn_arena *arena, const sn_scene *scene, const sn_character *character) {
    sn_character *whole = SN_COPY(arena, sn_character, character, 1);
    sn_trs *rest = sn_rest_pose(arena, scene), *t_pose = SN_COPY(arena, sn_trs, character->t_pose, scene->nodes.count);
    sn_skeleton body = {scene, whole, sn_hierarchy_of(arena, scene), rest, sn_find_root_joint(scene, character)};
    sn_quat facing = sn_facing_turn(character);
    for (int node = 0; node < scene->nodes.count; node++) {
        rest[node].position = sn_q_rotate(character->upright, rest[node].position);
        rest[node].rotation = sn_q_mul(character->upright, rest[node].rotation);
        if (sn_is_on_body(&body, node)) continue;
        t_pose[node].position = sn_q_unrotate(facing, rest[node].position);
        t_pose[node].rotation = sn_q_relative(facing, rest[node].rotation);
    }
    whole->t_pose = t_pose;
    return body;
}
