/* Prepares the contacts of a step: what they are made of, and how far they may overlap.
 *
 * Shapes stand a little proud of their pieces, and models overlap. So two pieces may stay as deep in each other as they
 * were at the start, until they part: nothing springs apart when it comes free. */
#pragma once

#include "base/map.h"
#include "setpiece/simulate/chunks.h"

typedef struct sn_overlap {
    int pieces[2];
    double allowed, deepest; /* the second in this step */
    int joint;               /* a hinge or ball joint that keeps them from colliding, or SN_NONE */
} sn_overlap;

typedef struct sn_overlaps {
    sn_map by_pair;
    SN_LIST(sn_overlap) list;
} sn_overlaps;

sn_overlaps sn_overlaps_start(const sn_wreck *wreck);

void sn_prepare_contacts(sn_wreck *wreck, sn_overlaps *overlaps, sn_rigid_contact *contacts, int count);
