/* What the programs that open sinew's files want of them. docs/engines.md lists it for users. */
#pragma once

#include "formats/format.h"

typedef struct sn_profile {
    const char *title;
    double metres_per_unit;
    sn_up up;
    int fbx_year;
    bool wants_one_root; /* it takes the nodes above a skeleton for bones */
    bool wants_humanik;
    /* The rest only gives warnings. */
    bool opens_gltf, opens_bvh;
    bool is_engine;            /* it holds a pose as a translation, rotation and scale for each bone */
    bool folds_names;          /* it compares names without namespace and letter case */
    bool needs_whole_frames;   /* for a take's length */
    bool takes_one_take;       /* in each import */
    bool obeys_name_suffixes;  /* such as _col and _wheel */
    int most_influences;       /* on a point, or 0 */
    const char *changed_signs; /* in names; NULL if it keeps nothing but letters, digits, _ and : */
} sn_profile;

extern const char *const sn_target_names[]; /* ends with NULL */

/* NULL for SN_TARGET_ANY. */
const sn_profile *sn_profile_of(sn_target target);

/* Whether the output is an FBX file for a program that has HumanIK. */
bool sn_profile_wants_humanik(const sn_write_options *options, const char *output);

/* Fills in the options that the target decides, and gives `writing` a copy of its scene with the units, axes and root
 * that they ask for. If they ask for none, it changes nothing. */
bool sn_profile_apply(sn_writing *writing, const sn_format *format, sn_error *err);

/* Warns of all that the program will refuse, rename or show wrongly. */
void sn_profile_advise(const sn_profile *profile, const sn_format *format, const sn_scene *scene, sn_notes *notes);
