/* Turns joints of a scene into hinges, in all of its takes. */
#pragma once

#include "character/character.h"

typedef struct sn_hinge_joint {
    int upper, joint, end; /* there may be twist joints between them */
    int axis;              /* 0 to 2, or SN_NONE to have it filled in */
    double tolerance;      /* metres that the joint may move */
    double most_roll;      /* radians that the upper bone may roll */
    /* Found: */
    double moved, roll; /* at most: metres of the joint, and radians of the upper bone */
    bool has_new_axes;  /* its pre- or post-rotation changed */
} sn_hinge_joint;

/* No joint may lie within another's upper bone. */
bool sn_make_hinges(sn_scene *scene, sn_hinge_joint *joints, int count, sn_error *err);
