/* Finds the nodes that settings name, for each character of a scene. A character is a namespace. */
#pragma once

#include "motion/secondary/settings.h"
#include "scene/scene.h"
#include "solve/springs.h"

/* The ends of these capsules are nodes. */
typedef SN_LIST(sn_capsule) sn_capsule_list;

typedef struct sn_dressing {
    const sn_loose_part **parts;    /* for each node, the part that names it, or NULL */
    const sn_capsule_list **bodies; /* for each node, its character's colliders */
    int part_count;                 /* nodes that a part names */
} sn_dressing;

/* Each character takes the one of the `saved` settings that it has all the joints of, and most of them; then it takes
 * those of the `given` that it has. A given name that fits no character fails. Saved settings that fit one only in part
 * leave a warning. */
bool sn_dress(sn_step *step, const sn_scene *scene, const sn_secondary_settings *saved, int saved_count,
              const sn_secondary_settings *given, sn_dressing *out, sn_error *err);
