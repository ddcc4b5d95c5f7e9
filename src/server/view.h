/* A state as the page draws it: with its rigs run, its character found, and a place in a frame for all that moves. */
#pragma once

#include "character/character.h"
#include "rig/puppet/troupe.h"
#include "server/workspace.h"

typedef struct sn_view {
    sn_scene *scene;
    sn_troupe troupe;
    sn_notes notes;
    const sn_character *character;     /* or NULL */
    bool *is_shown;                    /* for each take, whether the rigs have been run on it */
    int *lens_offsets, *morph_offsets; /* for each node */
    int frame_size;
} sn_view;

enum { SN_MATRIX_FLOATS = 12 };

/* That of the body's "state", which is the request's alone until its route returns. NULL on failure. */
sn_view *sn_request_view(sn_request *request, sn_error *err);

/* The body's "take", with the rigs run on it; NULL for -1. */
bool sn_request_take(sn_request *request, sn_view *view, const sn_take **out, sn_error *err);

/* Frees it, if the state has one. It is made again on demand. */
void sn_view_drop(sn_state *state);

/* The numbers of a take's first and last frames. */
int64_t sn_first_frame(const sn_scene *scene, const sn_take *take);
int64_t sn_last_frame(const sn_scene *scene, const sn_take *take);

/* The page blends a mesh's in-betweens as morphs of their own. */
int sn_shape_count(const sn_mesh *mesh);
