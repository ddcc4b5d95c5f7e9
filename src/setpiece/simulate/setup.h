/* A simulation as its user states it, in flags and in a set-up file. NAN and NULL stand for what is not stated. */
#pragma once

#include "op/op.h"
#include "op/times.h"

/* What some pieces are made of and do. */
typedef struct sn_piece_rule {
    sn_text_list nodes;
    bool is_whole;
    double density, mass, friction, bounce, strength;
    bool is_anchored, states_anchored;
    sn_numbers velocity, spin;
    sn_time hold, release;
} sn_piece_rule;

typedef struct sn_joint_rule {
    int link; /* an sn_rigid_link */
    const char *piece, *to, *cable;
    sn_numbers at, to_at, axis, limits;
    double length, strength;
    sn_time release;
} sn_joint_rule;

typedef struct sn_blast_rule {
    sn_numbers at, direction;
    const char *node;
    sn_time time;
    double radius, reach, speed;
} sn_blast_rule;

typedef struct sn_simulate_options {
    sn_piece_rule all; /* its nodes are the pieces */
    sn_text_list obstacles, ignored, anchors;
    const char *take;
    sn_time duration;
    double gravity, ground_height, error;
    bool has_ground;
    int steps;
    /* The rest are flags alone. */
    sn_blast_rule blast;
    const char *file, *sets;
} sn_simulate_options;

enum { SN_SIMULATE_OPTION_COUNT = 23 };
extern const sn_option sn_simulate_option_list[SN_SIMULATE_OPTION_COUNT];

typedef struct sn_sim_setup {
    sn_simulate_options general; /* the flags, over the file's, over the defaults */
    SN_LIST(sn_piece_rule) rules;
    SN_LIST(sn_joint_rule) joints;
    SN_LIST(sn_blast_rule) blasts;
} sn_sim_setup;

bool sn_sim_read_setup(sn_step *step, const sn_simulate_options *flags, sn_sim_setup *out, sn_error *err);

static inline double sn_stated_or(double stated, double otherwise) {
    return isnan(stated) ? otherwise : stated;
}

static inline sn_vec3 sn_vector_or(sn_numbers stated, sn_vec3 otherwise) {
    return stated.count == 3 ? sn_v3(stated.values[0], stated.values[1], stated.values[2]) : otherwise;
}
