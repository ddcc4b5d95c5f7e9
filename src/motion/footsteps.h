/* Footstep, lift, contact and cloth events for a character's takes. */
#pragma once

#include "character/character.h"

/* Each follows the name of a leg. */
#define SN_FOOTSTEP "Footstep"
#define SN_FOOT_LIFT "FootLift"
#define SN_FOOT_CONTACT "FootContact"

#define SN_CLOTH "Cloth"

typedef struct sn_footstep_settings {
    double run_cloth_delay, walk_cloth_delay; /* seconds after a humanoid's step */
    bool tags_lifts, tags_contacts;
} sn_footstep_settings;

/* Whether tagging makes events of this name, for some body. */
bool sn_is_footstep_name(const char *name);

/* Replaces the events that it made before. The user's own and all others stay, and deleted ones stay deleted. */
bool sn_tag_footsteps(sn_scene *scene, sn_take *take, const sn_character *character, sn_footstep_settings settings,
                      sn_error *err);
