/* What a joint's name suggests. These are hints: structure and geometry can outvote them. */
#pragma once

#include "base/list.h"

typedef enum sn_part {
    SN_PART_HIPS = 1 << 0,
    SN_PART_SPINE = 1 << 1,
    SN_PART_NECK = 1 << 2,
    SN_PART_HEAD = 1 << 3,
    SN_PART_COLLAR = 1 << 4,
    SN_PART_UPPER_ARM = 1 << 5,
    SN_PART_FOREARM = 1 << 6,
    SN_PART_HAND = 1 << 7,
    SN_PART_FINGER = 1 << 8,
    SN_PART_THIGH = 1 << 9,
    SN_PART_SHIN = 1 << 10,
    SN_PART_FOOT = 1 << 11,
    SN_PART_TOE = 1 << 12,
    SN_PART_OTHER = 1 << 13, /* a tail, a wing, hair, clothes or the face */
} sn_part;

typedef struct sn_name_hint {
    unsigned parts; /* every part that the name may mean, since "Leg" is a thigh in some rigs and a shin in others */
    int side;       /* 1 for left, -1 for right, 0 if it does not say */
    int finger;     /* 0 for the thumb to 4, or SN_NONE */
    bool is_twist, is_tail;
    bool is_helper; /* a control, an IK goal or a socket */
    bool is_end;    /* only marks where a bone stops */
} sn_name_hint;

sn_name_hint sn_name_hint_of(const char *name);
