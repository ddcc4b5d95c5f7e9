/* When feet are on the ground, from their paths alone. The ground may be uneven, or slide as it does under a cycle
 * that is played on the spot. */
#pragma once

#include "base/list.h"
#include "math/vec.h"

#define SN_CONTACTS_LEAST_FPS 5 /* a step can fall between frames that lie further apart */

enum { SN_HEEL, SN_BALL, SN_SOLE_POINT_COUNT };

/* A position for each frame: world space, Y up, in leg lengths. */
typedef struct sn_leg_path {
    const sn_vec3 *hip;
    const sn_vec3 *sole[SN_SOLE_POINT_COUNT];
    double standing_height; /* of the hip */
    int twin; /* the leg that shares its ground, or SN_NONE: a dog's front paws may be three stairs above its rear ones
               */
} sn_leg_path;

typedef struct sn_leg_paths {
    const sn_leg_path *legs;
    int leg_count, frame_count;
    double fps; /* at least SN_CONTACTS_LEAST_FPS */
} sn_leg_paths;

/* Seconds from the first frame, which may fall between frames. Where a foot is down at the start or the end, the time
 * lies outside the clip: in the lap before or after if the clip is a loop, and otherwise at infinity. */
typedef struct sn_contact {
    double touch, lift;
    bool is_lifted; /* within the clip, and in a loop within its one lap */
} sn_contact;

typedef SN_LIST(sn_contact) sn_contact_list;

/* A list for each leg, in time order. A foot that stops well above its twin is taken to be held in the air. */
sn_contact_list *sn_find_contacts(sn_arena *arena, const sn_leg_paths *paths);
