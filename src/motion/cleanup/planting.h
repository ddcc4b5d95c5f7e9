/* Keeps planted feet from sliding, while they still roll from heel to toe and pivot. */
#pragma once

#include "motion/cleanup/reach.h"
#include "motion/edit/ranges.h"

/* For each leg, the frames in which the take has its foot on the ground. NULL on failure. */
const sn_frame_runs *sn_find_planted_runs(const sn_pose_edit *edit, sn_error *err);

/* Whether `before` is a cycle played on the spot, whose feet are meant to slide. */
bool sn_is_played_in_place(const sn_pose_edit *edit);

/* Shifts a leg's goals to undo the slide that they give its foot, and returns the longest slide in metres. If `counted`
 * is not NULL, only the slide into the frames that it marks is undone, and a foot stays where the others have it. */
double sn_plant_foot(const sn_pose_edit *edit, int leg, sn_frame_runs runs, const bool *counted, double blend,
                     sn_trs *goals);

/* Shifts the goals by offsets that are given within the runs, and that fade over `blend` frames between them. */
void sn_shift_goals(sn_trs *goals, const sn_vec3 *offsets, int frame_count, sn_frame_runs runs, double blend);
