/* The mixer backwards: what one layer must hold for a property to show a value. For this folder only: the others use
 * keyer.h. */
#pragma once

#include "scene/mixer.h"

/* One property's parts. Each stands alone, with no `next`, but for those below, which are a whole mix. */
typedef struct sn_unmixer {
    sn_mix *below; /* or NULL */
    sn_mix own;
    sn_mix *above; /* from the lowest up */
    int above_count;
    sn_vec3 rest;
    sn_euler_order order;
} sn_unmixer;

/* Where the layer has no say, or no value of it can get there, these give what it holds now or the nearest. */
sn_vec3 sn_unmix_value(sn_unmixer *unmixer, sn_ticks time, sn_vec3 shown);

/* A rotation in the form that it came in. The angles of a quaternion are some that it should come out near. */
typedef struct sn_turn {
    bool is_quaternion;
    sn_quat quaternion;
    sn_vec3 angles;
} sn_turn;

sn_turn sn_unmix_rotation(sn_unmixer *unmixer, sn_ticks time, sn_turn shown);
