/* Pieces that bonds hold together move as one rigid body, a chunk. It neither sags nor wobbles, and one that is
 * anchored costs nothing. When bonds break, it is replaced by the chunks that are left. */
#pragma once

#include "setpiece/simulate/model.h"

/* A force and its moment, or a shift and a turn. */
typedef struct sn_wrench {
    sn_vec3 linear, angular;
} sn_wrench;

typedef struct sn_chunk {
    int *pieces, *bonds; /* its parts take over parts of these arrays */
    int piece_count, bond_count;
    sn_rigid_kind kind;
    int body;
    int driver; /* the piece whose path a driven one follows */
    sn_rigid_mass mass;
    double reach, thickness;
    sn_rigid_state state, before; /* the last step */
    bool is_touching;             /* anything, in that step */
    bool has_cracked;             /* it has broken bonds, and has yet to be taken apart */
    double kept_share;            /* of what that step did to its velocity */
    sn_rigid_move calm_place;     /* that it has stayed near */
    double calm_since;
    double slow_since, touched_at;
    double checked_at; /* when its stresses were worked out; negative if they have to be */
} sn_chunk;

/* A piece during the simulation. */
typedef struct sn_member {
    int chunk; /* the index of its chunk, which is that of the chunk's first piece */
    int first_shape, shape_count;
    bool is_held, is_launched;
    /* About its centre, along the axes of the start: the load of the last moments, what the last step added to that,
     * the load when the stresses were worked out, and how it then gave way. */
    sn_wrench load, fresh, checked, strain;
} sn_member;

static inline void sn_member_add_fresh(sn_member *member, double kept, double added) {
    member->load.linear = sn_v3_add_scaled(sn_v3_scale(member->load.linear, kept), member->fresh.linear, added);
    member->load.angular = sn_v3_add_scaled(sn_v3_scale(member->load.angular, kept), member->fresh.angular, added);
}

typedef struct sn_tie {
    int rigid; /* or SN_NONE while nothing at its ends can move apart */
    double load;
    bool is_broken;
} sn_tie;

typedef struct sn_wreck {
    sn_arena *arena;
    sn_sim_model *model;
    sn_rigid_world *world;
    sn_member *members; /* for each piece */
    sn_chunk *chunks;   /* likewise; those that are in use are the ones that their own piece belongs to */
    sn_tie *ties;       /* for each joint */
    int *slots;         /* scratch, for each piece */
    double now;
    double pushed_at; /* when keys last moved anything */
} sn_wreck;

/* The world goes with the arena. */
sn_wreck sn_wreck_start(sn_arena *arena, sn_sim_model *model);

static inline sn_chunk *sn_chunk_of(const sn_wreck *wreck, int piece) {
    return &wreck->chunks[wreck->members[piece].chunk];
}

/* NULL if that index is not in use. */
static inline sn_chunk *sn_chunk_at(const sn_wreck *wreck, int index) {
    return wreck->members[index].chunk == index ? &wreck->chunks[index] : NULL;
}

static inline sn_vec3 sn_chunk_centre(const sn_chunk *chunk) {
    return sn_move_point(&chunk->state.move, chunk->mass.centre);
}

/* Of its fastest point, at most. */
static inline double sn_chunk_speed(const sn_chunk *chunk) {
    return sn_v3_length(chunk->state.velocity) + chunk->reach * sn_v3_length(chunk->state.spin);
}

/* Passes a change of its state on to its body. */
void sn_chunk_wake(const sn_wreck *wreck, sn_chunk *chunk);

/* Changes the velocity of a free one, by an impulse at a place in the world. */
void sn_chunk_push(const sn_wreck *wreck, sn_chunk *chunk, sn_vec3 impulse, sn_vec3 place);

typedef struct sn_parting {
    double mass; /* of all that came away: all but the heaviest part, or all but the fixed ones */
    int piece;   /* one of the heaviest of those parts */
} sn_parting;

/* Takes a chunk apart where its bonds are broken, and frees what nothing holds any longer. Each part moves on as it
 * did. */
sn_parting sn_chunk_divide(sn_wreck *wreck, sn_chunk *chunk);

void sn_wreck_break_joint(sn_wreck *wreck, int joint);
