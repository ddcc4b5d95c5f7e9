/* Gives a scene's meshes their shapes. */
#pragma once

#include "setpiece/collision/marks.h"

#define SN_USUAL_MOST_SHAPES 16
#define SN_USUAL_MOST_POINTS 32

typedef struct sn_collision_request {
    const bool *chosen; /* for each node, or NULL for all */
    sn_marks usual;     /* for nodes that are not marked */
    int most_shapes, most_points;
    bool keeps_made; /* shapes from an earlier run stay, and their meshes get no more */
} sn_collision_request;

/* What one mesh, or one joint's part of it, has now. */
typedef struct sn_collision_outcome {
    const char *mesh, *body;
    int counts[SN_COLLIDER_MESH + 1]; /* of each kind */
    double error;                     /* metres */
    bool is_hand_made;
} sn_collision_outcome;

typedef SN_LIST(sn_collision_outcome) sn_collision_outcomes;

/* Unless it `keeps_made`, nodes may be removed and so renumbered. Without `outcomes` nothing is measured. */
bool sn_make_collision(sn_step *step, sn_scene *scene, const sn_collision_request *request,
                       sn_collision_outcomes *outcomes, sn_error *err);
