/* Pairs of joint chains that mirror each other: the candidates for arms and legs. */
#pragma once

#include "character/survey.h"

typedef struct sn_twin_limbs {
    int branch;       /* where the two part */
    int joints[2][3]; /* for each of the two, in no order: its upper, middle and end joint */
    double length;    /* of the two long bones together */
} sn_twin_limbs;

typedef SN_LIST(sn_twin_limbs) sn_twin_list;

/* Every way to read two bones of like length into a mirrored pair of chains under `within` (SN_NONE: anywhere). */
sn_twin_list sn_find_twin_limbs(const sn_survey *survey, int within);
