/* Footstep and cloth events for a humanoid's takes. */
#pragma once

#include "character/character.h"

#define SN_LEFT_FOOTSTEP "LeftFootstep"
#define SN_RIGHT_FOOTSTEP "RightFootstep"
#define SN_CLOTH "Cloth"

/* Seconds from a step to its cloth event. */
typedef struct sn_cloth_delays {
    double run, walk;
} sn_cloth_delays;

/* Replaces the take's events of those three names, and leaves its others. */
bool sn_tag_footsteps(sn_scene *scene, sn_take *take, const sn_character *character, sn_cloth_delays delays,
                      sn_error *err);
