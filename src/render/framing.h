/* Aims a camera at a subject for each of several times, at one scale. */
#pragma once

#include "render/subject.h"

/* Where the camera stands, relative to the way that the character faces. */
typedef enum sn_angle { SN_ANGLE_THREE_QUARTER, SN_ANGLE_FRONT, SN_ANGLE_SIDE, SN_ANGLE_BACK, SN_ANGLE_TOP } sn_angle;

extern const char *const sn_angle_names[]; /* ends with NULL */

typedef struct sn_framing {
    sn_angle angle;
    bool holds_direction; /* keeps the first frame's direction in place of turning with the character */
    int focus;            /* the node to follow closely, or SN_NONE for the whole subject */
    int height;           /* pixels; the width is chosen to suit the subject */
    double floor_height;
} sn_framing;

typedef struct sn_shot {
    sn_view view;
    sn_vec3 target;
    double reach; /* how much floor matters, each way from under the target */
} sn_shot;

/* A view's axes, for something that faces along `heading`. */
sn_view sn_view_at_angle(sn_vec3 heading, sn_angle angle, bool from_right);

/* One shot for each time. Changes the figure's pose. */
sn_shot *sn_frame_subject(sn_arena *arena, sn_subject *subject, sn_frames frames, const sn_framing *framing);
