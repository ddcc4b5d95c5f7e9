/* What is simulated, apart from any scene. Places are those at the start, in canonical metres; times are seconds from
 * the start, and HUGE_VAL is never. */
#pragma once

#include "geom/collider.h"
#include "solve/rigid.h"

#include <stdint.h>

typedef struct sn_sim_piece {
    int node;         /* SN_NONE for the ground */
    bool is_obstacle; /* it is held for ever, and gets no keys */
    sn_shell surface;
    sn_colliders shapes;
    sn_rigid_mass mass;
    double reach, thickness; /* from its centre to its farthest point; and its least width, roughly */
    double friction, bounce;
    double strength;           /* pascals; 0 is loose */
    bool is_anchored;          /* it is bonded to the ground and the obstacles that it touches */
    double hold;               /* until then it stays, or follows its path */
    double release;            /* then its bonds break */
    const sn_rigid_move *path; /* for each frame, or NULL */
    sn_vec3 velocity, spin;    /* that it gets when it is first free */
} sn_sim_piece;

typedef struct sn_sim_bond {
    int pieces[2];          /* only the second may be an obstacle */
    sn_vec3 centre, normal; /* out of the first */
    double area, radius;    /* of gyration */
    double strength;
    bool is_broken;
} sn_sim_bond;

typedef struct sn_sim_joint {
    sn_rigid_joint rigid;
    int pieces[2];   /* the second is SN_NONE for the world */
    double strength; /* newtons */
    double release;
    int cable; /* a node that shows a rope, or SN_NONE */
} sn_sim_joint;

typedef struct sn_sim_blast {
    double time;
    sn_vec3 centre;
    double radius, reach; /* within which bonds break, and pieces are pushed */
    double speed;
    sn_vec3 direction; /* zero for away from the centre */
} sn_sim_blast;

typedef struct sn_sim_model {
    SN_LIST(sn_sim_piece) pieces;
    SN_LIST(sn_sim_bond) bonds;
    SN_LIST(sn_sim_joint) joints;
    SN_LIST(sn_sim_blast) blasts;
    sn_vec3 gravity;
    double ground; /* its height, if it is among the pieces */
    double frame_seconds;
    int steps_in_frame;
    int least_frames, most_frames; /* between these it ends when all is at rest */
} sn_sim_model;

static inline sn_rigid_move sn_move_none(void) {
    return (sn_rigid_move){sn_q_identity(), sn_v3(0, 0, 0)};
}

static inline sn_vec3 sn_move_point(const sn_rigid_move *move, sn_vec3 point) {
    return sn_v3_add(sn_q_rotate(move->rotation, point), move->shift);
}

/* The move with this rotation that takes one point to another. */
static inline sn_rigid_move sn_move_taking(sn_quat rotation, sn_vec3 from, sn_vec3 to) {
    return (sn_rigid_move){rotation, sn_v3_sub(to, sn_q_rotate(rotation, from))};
}

/* The most that two moves can differ at a point within `reach` of `centre`. */
static inline double sn_move_distance(const sn_rigid_move *a, const sn_rigid_move *b, sn_vec3 centre, double reach) {
    sn_quat turn = sn_q_relative(a->rotation, b->rotation);
    return sn_v3_distance(sn_move_point(a, centre), sn_move_point(b, centre)) +
           2 * reach * sn_v3_length(sn_v3(turn.x, turn.y, turn.z));
}

/* The same for two pieces in either order. */
static inline int64_t sn_sim_pair_key(const int pieces[2]) {
    return (int64_t)SN_MAX(pieces[0], pieces[1]) * ((int64_t)1 << 32) + SN_MIN(pieces[0], pieces[1]);
}
