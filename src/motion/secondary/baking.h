/* Runs the springs through a take, and keys what they do on a layer of its own. */
#pragma once

#include "motion/secondary/strands.h"

typedef struct sn_secondary_report {
    int joints;      /* that got keys */
    int restarts;    /* frames at which a cut or a jump made a strand settle anew */
    double farthest; /* metres between a tip and its animation */
} sn_secondary_report;

/* A layer of that name is replaced, so running twice gives what running once does. */
bool sn_bake_secondary(sn_scene *scene, sn_take *take, sn_strand_list strands, const char *layer,
                       sn_secondary_report *report, sn_error *err);
