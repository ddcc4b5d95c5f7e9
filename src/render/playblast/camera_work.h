/* Decides the camera, the lights and the floor for each frame of a screening. Nothing carries over a cut. */
#pragma once

#include "render/playblast/screening.h"

typedef struct sn_setup {
    sn_lens_view lens;
    const char *camera;     /* its name, or NULL for one that follows the action */
    const sn_view *lit_for; /* lights stand still through a shot, or its shadows would swing with the camera */
    sn_floor floor;
    double stature; /* about the height of what acts */
} sn_setup;

/* Whether the version is seen through cameras of its own. */
bool sn_version_has_camera(const sn_version *version);

/* One for each frame, as that version's cameras have it. All versions count as the action. Changes their poses. */
sn_setup *sn_plan_camera_work(sn_arena *arena, sn_screening *screening, int version);
