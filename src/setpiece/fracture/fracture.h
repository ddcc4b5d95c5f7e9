/* Replaces meshes with their pieces. */
#pragma once

#include "setpiece/fracture/breakup.h"

typedef struct sn_fracture_settings {
    sn_breakup_settings breakup; /* an impact's radius of NAN is chosen by the meshes' size */
    sn_mend_settings mend;
    const char *inner_material; /* made if the scene has none of that name */
    double uv_size;
    double least_volume; /* smaller pieces are left out */
    double explode;      /* the share of its distance from the middle that each piece moves outward */
} sn_fracture_settings;

typedef struct sn_fractured {
    int node; /* now a group */
    int first_piece, piece_count, triangle_count;
    double volume, smallest, largest; /* cubic metres */
} sn_fractured;

/* `nodes` have meshes. `results` gets an entry for each. A failure leaves the scene as it was. */
bool sn_fracture(sn_scene *scene, sn_int_list nodes, const sn_fracture_settings *settings,
                 const sn_cut_progress *progress, sn_notes *notes, sn_fractured *results, sn_error *err);
