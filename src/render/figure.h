/* A scene playing a take, as the renderer sees it: in metres, with Y up. */
#pragma once

#include "character/character.h"
#include "scene/hierarchy.h"
#include "scene/sampler.h"

typedef struct sn_figure {
    const sn_scene *scene;
    const sn_take *take;           /* NULL for the rest pose */
    const sn_character *character; /* NULL if the scene holds no character */
    sn_hierarchy tree;
    sn_sampler *sampler;
    sn_affine to_stage;
    sn_ticks time;        /* of the present pose */
    sn_affine *world;     /* each node in that pose */
    sn_int_list switched; /* the nodes whose visibility the take animates */
    bool *is_absent;      /* for each node in that pose: the take has switched it off, or one above it */
} sn_figure;

/* It starts in the take's first pose. */
sn_figure sn_figure_new(sn_arena *arena, const sn_scene *scene, const sn_take *take, const sn_character *character);
void sn_figure_pose(sn_figure *figure, sn_ticks time);

/* The side (sn_side) that the name of a leg or an event starts with, or SN_NONE. */
int sn_side_named(const char *name);

/* The side (sn_side) of the limb that a node is part of, or SN_NONE. */
int sn_figure_side(const sn_figure *figure, int node);

/* The level direction in which the hips face, at the length of the level part of their width; zero without a
 * character. Summing these weighs down the poses that have no clear heading. */
sn_vec3 sn_figure_heading(const sn_figure *figure);

/* Where the heel and the ball are, for one of the character's legs. */
sn_sole sn_figure_sole(const sn_figure *figure, const sn_leg *leg);
