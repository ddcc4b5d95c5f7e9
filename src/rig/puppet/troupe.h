/* All the puppets of a step's document. */
#pragma once

#include "rig/puppet/puppet.h"

/* In the order in which to evaluate them: characters, then the props that hang on them. */
typedef SN_LIST(sn_puppet) sn_troupe;

/* The entries for `--rig`, a list of files, and `--param`, a list of texts, in a list of options. */
#define SN_RIG_FILES_OPTION(options_type, field)                                                                       \
    {                                                                                                                  \
        .name = "rig", .type = SN_OPTION_FILES, .offset = offsetof(options_type, field), .unit = "RIG",                \
        .help = "The rig file, if it does not lie beside the input."                                                   \
    }
#define SN_RIG_SET_OPTION(options_type, field)                                                                         \
    {                                                                                                                  \
        .name = "param", .type = SN_OPTION_TEXTS, .offset = offsetof(options_type, field), .unit = "NAME=VALUE",       \
        .help = "Build the rig with this value for a parameter."                                                       \
    }

/* Binds every rig that the scene remembers, which may be none. A rig file is the one of that name among `files`, or
 * else lies beside the document; if there is one of each, the names may differ. `settings` add to the remembered ones
 * of the rigs in `files`, or with no files to those of all. */
bool sn_step_open_troupe(sn_step *step, sn_text_list files, sn_text_list settings, sn_troupe *out, sn_error *err);

/* Likewise, but fails if there is none. */
bool sn_step_require_troupe(sn_step *step, sn_text_list files, sn_troupe *out, sn_error *err);

/* Keys the joints and frames of every rig in the chosen take anew, after an edit of controls. It does nothing to a
 * scene without a rig. */
bool sn_step_show_rigs(sn_step *step, sn_text_list files, sn_take *take, sn_error *err);

/* sn_puppet_show for each of them, in one take. */
bool sn_troupe_show(const sn_troupe *troupe, sn_take *take, int what, sn_notes *notes, sn_error *err);

/* Takes the controls out of the scene, which leaves all its puppets stale. What a user has hung on a control keeps that
 * control as a plain node. */
void sn_troupe_remove_controls(const sn_troupe *troupe, sn_scene *scene);

/* What a user means by a namespace: "hero" and "hero:" give "hero:", ":" gives "", and NULL stays NULL. */
const char *sn_prefix_from_typed(sn_arena *arena, const char *typed);
