/* Infers units and the up axis. */
#include "character/anatomy.h"
#include "character/joint_map.h"

static const double ADULT_LEG = 0.85, ANIMAL_LEG = 0.5, UNKNOWN_SIZE = 1; /* metres */

typedef struct unit {
    double metres;
    double preference; /* how much worse its fit may be, as a logarithm, for being common */
} unit;

/* The last is that of Acclaim skeletons, in which the most used mocap library is written: inches over 0.45. */
static const unit units[] = {{0.01, 0.3}, {1, 0.3},    {0.001, 0.1},        {0.0254, 0.1},
                             {0.1, 0},    {0.3048, 0}, {0.0254 / 0.45, 0.1}};

static double likeliest_unit(double size, double expected_metres) {
    double best = units[0].metres, least_misfit = INFINITY;
    for (int i = 0; i < SN_COUNT(units) && size > 0; i++) {
        double misfit = fabs(sn_log(size * units[i].metres / expected_metres)) - units[i].preference;
        if (misfit >= least_misfit) continue;
        least_misfit = misfit;
        best = units[i].metres;
    }
    return best;
}

/* 1 if the lowest joint stays at zero along this axis, as it does on a floor. */
static double floor_evidence(const sn_survey *survey, sn_vec3 axis, double size) {
    static const double NEAR_FLOOR = 0.15; /* of the size */
    double evidence = 0;
    for (int frame = 0; frame < survey->motion.frames.count; frame++) {
        const sn_trs *pose = sn_poses_frame(&survey->motion, frame);
        double lowest = INFINITY;
        for (int node = 0; node < survey->tree.count; node++)
            if (survey->tree.parent[node] != SN_NONE && !survey->bones[node].hint.is_end)
                lowest = fmin(lowest, sn_v3_dot(pose[node].position, axis));
        evidence += fabs(lowest) < NEAR_FLOOR * size;
    }
    return evidence / survey->motion.frames.count;
}

/* Standing legs speak most clearly. The floor and the rest pose decide for someone who lies down. */
static double up_evidence(const sn_survey *survey, const sn_limb *legs, sn_vec3 axis, double size) {
    static const double FLOOR_WEIGHT = 0.6, REST_WEIGHT = 0.5;
    double evidence = FLOOR_WEIGHT * floor_evidence(survey, axis, size);
    if (!legs) return evidence;
    for (int frame = 0; frame < survey->motion.frames.count; frame++)
        evidence +=
            sn_v3_dot(sn_legs_upward(sn_poses_frame(&survey->motion, frame), legs), axis) / survey->motion.frames.count;
    return evidence + REST_WEIGHT * fmax(sn_v3_dot(sn_legs_upward(survey->rest, legs), axis), 0);
}

sn_space sn_infer_space(sn_arena *arena, const sn_scene *scene) {
    static const double Y_UP_PREFERENCE = 0.1;
    sn_arena *scratch = sn_arena_child(arena);
    sn_scene as_written = *scene;
    as_written.space = sn_space_y_up(1);
    sn_survey survey = sn_survey_of(scratch, &as_written);
    sn_joint_map map = sn_joint_map_empty();
    const sn_limb *legs = sn_find_limbs(&survey, SN_NONE, &map).found ? map.legs : NULL;

    double size = 0, expected = UNKNOWN_SIZE;
    if (legs) {
        size = sn_limb_length(sn_survey_shape(&survey), legs);
        expected = sn_is_four_legged(&survey, &map) ? ANIMAL_LEG : ADULT_LEG;
    }
    for (int node = 0; !legs && node < survey.tree.count; node++)
        size = fmax(size, survey.bones[node].reach);
    double metres = likeliest_unit(size, expected);
    bool is_z_up = up_evidence(&survey, legs, sn_v3(0, 0, 1), size) >
                   up_evidence(&survey, legs, sn_v3(0, 1, 0), size) + Y_UP_PREFERENCE;
    sn_arena_free(scratch);
    return is_z_up ? sn_space_z_up(metres) : sn_space_y_up(metres);
}
