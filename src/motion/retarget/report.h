/* The result of a retarget, as JSON and in words. */
#pragma once

#include "motion/retarget/retarget.h"

/* A new reference. */
json_t *sn_report_take(const sn_scene *scene, const sn_take *take, const sn_retarget_report *report);

/* Adds what holds for all takes. `from_pose` is the file that the actor's pose came from, or NULL. */
void sn_report_plan(json_t *result, const sn_retarget_plan *plan, const char *from_pose);

void sn_describe_retarget(const json_t *result, sn_buffer *out);
