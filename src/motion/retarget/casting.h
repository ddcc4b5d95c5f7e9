/* What `retarget` and `combine` share: from a step's options to a plan, and from that to the step's result. */
#pragma once

#include "formats/document.h"
#include "motion/retarget/retarget.h"
#include "op/take_choice.h"

/* An operation's options begin with this, and its list holds SN_CASTING_OPTIONS. */
typedef struct sn_casting_options {
    sn_settings_options settings;
    const char *to, *from_map, *to_map, *from_pose, *settings_path;
    sn_text_list takes, from_roles, to_roles;
    bool skeleton_only;
} sn_casting_options;

/* clang-format off */
#define SN_CASTING(key, kind, field) .name = (key), .type = (kind), .offset = offsetof(sn_casting_options, field)
#define SN_CASTING_OPTIONS \
    {SN_CASTING("to", SN_OPTION_FILE, to), .unit = "CHARACTER", .required = true, \
     .help = "The character to put the motion on."}, \
    {SN_CASTING("skeleton-only", SN_OPTION_FLAG, skeleton_only), \
     .help = "Leave out the character's meshes, as engines want for a clip."}, \
    SN_TAKE_OPTION(sn_casting_options, takes), \
    {SN_CASTING("from-map", SN_OPTION_FILE, from_map), .unit = "FILE", \
     .help = "The input's character file, in place of the one beside it."}, \
    {SN_CASTING("to-map", SN_OPTION_FILE, to_map), .unit = "FILE", \
     .help = "The character's character file, in place of the one beside it."}, \
    {SN_CASTING("from-role", SN_OPTION_TEXTS, from_roles), .unit = "ROLE=JOINT", \
     .help = "Correct one role of the input, as `sinew characterize --role` does."}, \
    {SN_CASTING("to-role", SN_OPTION_TEXTS, to_roles), .unit = "ROLE=JOINT", \
     .help = "Likewise for the character."}, \
    {SN_CASTING("from-pose", SN_OPTION_FILE, from_pose), .unit = "FILE", \
     .help = "A file with the input's skeleton in a T-pose or an A-pose."}, \
    {SN_CASTING("settings", SN_OPTION_FILE, settings_path), .unit = "FILE", \
     .help = "The character's settings file, in place of the one beside it."}, \
    SN_SETTINGS_OPTIONS
/* clang-format on */

typedef struct sn_casting {
    const sn_casting_options *options;
    sn_document *made; /* the character, without takes */
    sn_retarget_plan plan;
} sn_casting;

bool sn_step_cast(sn_step *step, const sn_casting_options *options, sn_casting *out, sn_error *err);

/* Retargets the chosen takes, makes the character the step's document, and fills the result. */
bool sn_step_retarget(sn_step *step, const sn_casting *casting, sn_driven_parts parts, sn_error *err);

/* The takes that the names choose, or with none those that hold animation. */
bool sn_choose_acted_takes(sn_arena *arena, const sn_scene *scene, sn_text_list names, sn_int_list *out, sn_error *err);
