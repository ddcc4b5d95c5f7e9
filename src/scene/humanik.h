/* A HumanIK character definition, as MotionBuilder and Maya keep it in FBX. */
#pragma once

#include "base/list.h"
#include "math/affine.h"

typedef struct sn_slot {
    const char *name; /* HumanIK's own: Reference, Hips, LeftUpLeg and so on */
    int node;
    sn_affine stance; /* the node's world matrix in the T-pose */
} sn_slot;

/* Distances from an ankle or a wrist to the edges of what touches the floor. The front is measured from the middle. */
typedef enum sn_contact_edge {
    SN_CONTACT_BOTTOM,
    SN_CONTACT_BACK,
    SN_CONTACT_MIDDLE,
    SN_CONTACT_FRONT,
    SN_CONTACT_IN,
    SN_CONTACT_OUT,
    SN_CONTACT_COUNT
} sn_contact_edge;

typedef struct sn_humanik {
    const char *name;
    int origin;
    bool is_locked;         /* characterized: until then the stances mean nothing */
    SN_LIST(sn_slot) slots; /* those that are filled */
    double foot_contacts[SN_CONTACT_COUNT], hand_contacts[SN_CONTACT_COUNT]; /* scene units */
} sn_humanik;

#define SN_REFERENCE_SLOT "Reference"
