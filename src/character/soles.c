#include "character/soles.h"

#include "scene/skinning.h"

/* Lengths are in legs. The typical ones are an adult's, for skeletons that show none of their own. */
static const double TYPICAL_ANKLE_HEIGHT = 0.08, TYPICAL_BALL = 0.15, TOE_THICKNESS = 0.02;
static const double SHORTEST_BALL = 0.05;
static const double BALL_OF_TIP = 0.8, HEEL_OF_BALL = 0.35;
static const double NEAR_THE_ORIGIN =
    0.1; /* an artist who has the feet this near to zero means the floor to be there */

double sn_lowest_skin(const sn_survey *survey, sn_vec3 up) {
    sn_arena *scratch = sn_arena_child(survey->arena);
    sn_affine *world = SN_ARRAY_UNSET(scratch, sn_affine, survey->tree.count);
    for (int node = 0; node < survey->tree.count; node++)
        world[node] = sn_affine_from_trs(&survey->bind[node]);
    double lowest = INFINITY;
    for (int index = 0; index < survey->tree.count; index++) {
        const sn_node *node = &survey->scene->nodes.items[index];
        if (!node->mesh || !node->skin) continue;
        float *points = SN_ARRAY_UNSET(scratch, float, 3 * node->mesh->point_count);
        sn_node_deform(scratch, survey->scene, index, world, NULL, points, NULL);
        for (int i = 0; i < node->mesh->point_count; i++)
            lowest = fmin(lowest, sn_v3_dot(sn_v3_load(points + 3 * i), up));
    }
    sn_arena_free(scratch);
    return lowest;
}

/* In legs. `drop` is how far the foot's lowest joint lies below the ankle. */
static double ankle_height(const sn_survey *survey, const sn_joint_map *map, const sn_stance *stance, double drop) {
    double guess = fmax(drop + TOE_THICKNESS, TYPICAL_ANKLE_HEIGHT);
    if (!stance->pose) return guess;
    sn_vec3 up = sn_q_unrotate(stance->to_standard, sn_v3(0, 1, 0));
    double leg = sn_limb_length(stance->pose, map->legs);
    double ankle = sn_v3_dot(sn_pose_midpoint(stance->pose, map->legs[SN_LEFT].end, map->legs[SN_RIGHT].end), up) / leg;
    if (ankle > TOE_THICKNESS && fabs(ankle - guess) < NEAR_THE_ORIGIN) return ankle;
    if (stance->reference != SN_REFERENCE_BIND) return guess;
    double skin = sn_lowest_skin(survey, up) / leg;
    if (fabs(skin) < NEAR_THE_ORIGIN && ankle > TOE_THICKNESS) return ankle;
    return skin < ankle && ankle - skin < 1 ? ankle - skin : guess;
}

/* From the ankle to the ball of the foot, along the floor. */
static sn_vec3 ball_offset(const sn_trs *t_pose, const sn_limb *leg, int tip) {
    double length = sn_limb_length(t_pose, leg);
    const int marks[] = {leg->toe, tip};
    for (int i = 0; i < SN_COUNT(marks); i++) {
        if (marks[i] == SN_NONE) continue;
        sn_vec3 offset = sn_v3_sub(t_pose[marks[i]].position, t_pose[leg->end].position);
        if (offset.z > SHORTEST_BALL * length)
            return sn_v3_scale(sn_v3(offset.x, 0, offset.z), marks[i] == leg->toe ? 1 : BALL_OF_TIP);
    }
    return sn_v3(0, 0, TYPICAL_BALL * length);
}

void sn_stand_on_soles(const sn_survey *survey, const sn_joint_map *map, const sn_stance *stance, sn_trs *t_pose,
                       sn_sole soles[2]) {
    const sn_limb *legs = map->legs;
    const int tips[2] = {sn_find_foot_tip(survey, &legs[SN_LEFT]), sn_find_foot_tip(survey, &legs[SN_RIGHT])};
    double leg = sn_limb_length(t_pose, legs);
    double drop =
        tips[SN_LEFT] == SN_NONE ? 0 : t_pose[legs[SN_LEFT].end].position.y - t_pose[tips[SN_LEFT]].position.y;
    sn_vec3 down = sn_v3(0, -leg * ankle_height(survey, map, stance, drop / leg), 0);
    for (int side = 0; side < 2; side++) {
        sn_vec3 ball = ball_offset(t_pose, &legs[side], tips[side]);
        sn_quat foot = t_pose[legs[side].end].rotation;
        soles[side].ball = sn_q_unrotate(foot, sn_v3_add(down, ball));
        soles[side].heel = sn_q_unrotate(foot, sn_v3_add_scaled(down, ball, -HEEL_OF_BALL));
    }
    sn_vec3 ground = sn_v3_add(sn_pose_midpoint(t_pose, legs[SN_LEFT].end, legs[SN_RIGHT].end), down);
    for (int node = 0; node < survey->tree.count; node++)
        t_pose[node].position = sn_v3_sub(t_pose[node].position, ground);
}
