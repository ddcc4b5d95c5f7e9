/* Rigid bodies: the C face of Bullet. Metres, kilograms, seconds and radians.
 *
 * Shapes, centres and joints are all stated where they are at the start, in the world. A body's state is how it has
 * moved from there, so bodies can be taken apart and put together without any change of frame. */
#pragma once

#ifdef __cplusplus
/* math/ is not C++. These have the same layout. */
struct sn_vec3 {
    double x, y, z;
};
struct sn_quat {
    double x, y, z, w;
};
extern "C" {
#else
#include "math/quat.h"
#endif

typedef struct sn_rigid_world sn_rigid_world;

/* Turns about the world's origin, then shifts. */
typedef struct sn_rigid_move {
    sn_quat rotation;
    sn_vec3 shift;
} sn_rigid_move;

typedef enum sn_rigid_form {
    SN_RIGID_BOX,
    SN_RIGID_SPHERE,
    SN_RIGID_CAPSULE,
    SN_RIGID_HULL,
    SN_RIGID_TRIANGLES, /* only in a fixed body whose shapes have one owner */
    SN_RIGID_GROUND,    /* all that lies below its origin; alone in a fixed body */
} sn_rigid_form;

typedef struct sn_rigid_shape {
    sn_rigid_form form;
    int owner; /* the caller's own number, which contacts give back */
    sn_rigid_move place;
    sn_vec3 size; /* a box's half sides; x is a radius, and y half of a capsule's straight part */
    const sn_vec3 *points;
    const int *corners;
    int point_count, triangle_count;
} sn_rigid_shape;

typedef struct sn_rigid_mass {
    double mass;
    sn_vec3 centre;
    sn_vec3 inertia[3]; /* the tensor about the centre */
} sn_rigid_mass;

typedef struct sn_rigid_state {
    sn_rigid_move move;
    sn_vec3 velocity, spin; /* of the centre, and about it */
    bool is_asleep;
} sn_rigid_state;

/* A driven body pushes with the velocity that it is given, but stays where it is put. */
typedef enum sn_rigid_kind { SN_RIGID_FIXED, SN_RIGID_DRIVEN, SN_RIGID_FREE } sn_rigid_kind;

typedef enum sn_rigid_link { SN_RIGID_HINGE, SN_RIGID_BALL, SN_RIGID_ROPE } sn_rigid_link;

typedef struct sn_rigid_joint {
    sn_rigid_link link;
    sn_vec3 points[2]; /* on each body */
    sn_vec3 axis;      /* a hinge's */
    double low, high;  /* how far the first body may turn about it; no limits if low > high */
    double length;     /* a rope's */
} sn_rigid_joint;

typedef struct sn_rigid_contact {
    int owners[2];
    sn_vec3 point;
    double approach;         /* the speed at which the two close in */
    double gap;              /* negative in an overlap. The caller may change it, */
    double friction, bounce; /* and sets these. */
    sn_vec3 impulse;         /* on the first, after the step */
} sn_rigid_contact;

sn_rigid_world *sn_rigid_new(const sn_vec3 *gravity);
void sn_rigid_free(void *world);

/* These copy what they are given, and return its number. Shapes count up from 0. */
int sn_rigid_add_shape(sn_rigid_world *world, const sn_rigid_shape *shape);
int sn_rigid_add_body(sn_rigid_world *world, sn_rigid_kind kind, const int *shapes, int shape_count,
                      const sn_rigid_mass *mass, const sn_rigid_state *state);
int sn_rigid_add_joint(sn_rigid_world *world, const sn_rigid_joint *joint, int first, int second); /* -1: the world */

void sn_rigid_remove_body(sn_rigid_world *world, int body); /* after its joints */
void sn_rigid_remove_joint(sn_rigid_world *world, int joint);

void sn_rigid_get_state(const sn_rigid_world *world, int body, sn_rigid_state *out);

/* Bodies that touch fall asleep together, once all of them are said to be calm. One that is not calm wakes. */
void sn_rigid_set_state(sn_rigid_world *world, int body, const sn_rigid_state *state, bool is_calm);

/* A step is these two calls, with no other between them. The contacts last until the next step. */
sn_rigid_contact *sn_rigid_find_contacts(sn_rigid_world *world, int *count);
void sn_rigid_advance(sn_rigid_world *world, double seconds);

void sn_rigid_joint_force(const sn_rigid_world *world, int joint, sn_vec3 *out); /* on its first body, in that step */

#ifdef __cplusplus
}
#endif
