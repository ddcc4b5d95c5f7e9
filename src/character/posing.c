#include "character/posing.h"

/* Bone offsets come from the rest pose, since those are what a clip without translation keys will show. */
sn_trs *sn_pose_lay_out(const sn_survey *survey, int hips, const sn_quat *rotations, const int *anchors) {
    const sn_trs *rest = survey->rest;
    sn_trs *pose = SN_COPY(survey->arena, sn_trs, rest, survey->tree.count);
    pose[hips].rotation = rotations[hips];
    for (int i = 1; i < survey->tree.size[hips]; i++) {
        int node = survey->tree.order[survey->tree.place[hips] + i], anchor = anchors[node];
        sn_vec3 offset = sn_q_unrotate(rest[anchor].rotation, sn_v3_sub(rest[node].position, rest[anchor].position));
        pose[node].position = sn_v3_add(pose[anchor].position, sn_q_rotate(rotations[anchor], offset));
        pose[node].rotation = rotations[node];
    }
    return pose;
}

void sn_pose_turn(const sn_hierarchy *tree, sn_trs *pose, int joint, sn_quat rotation) {
    sn_vec3 pivot = pose[joint].position;
    for (int i = 0; i < tree->size[joint]; i++) {
        sn_trs *node = &pose[tree->order[tree->place[joint] + i]];
        node->position = sn_v3_add(pivot, sn_q_rotate(rotation, sn_v3_sub(node->position, pivot)));
        node->rotation = sn_q_unit(sn_q_mul(rotation, node->rotation));
    }
}
