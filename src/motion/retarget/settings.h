/* What a user may choose about retargeting, as flags or in the settings file that lies beside a rig. */
#pragma once

#include "op/options.h"
#include "op/times.h"

#define SN_SETTINGS_SUFFIX ".retarget.json"

typedef enum sn_travel { SN_TRAVEL_ON_ROOT, SN_TRAVEL_ON_HIPS, SN_TRAVEL_AS_AUTHORED } sn_travel;

typedef enum sn_component_mode {
    SN_COMPONENT_ROTATION,
    SN_COMPONENT_PARENT,
    SN_COMPONENT_RIGID,
    SN_COMPONENT_FOLLOW,
    SN_COMPONENT_MODE_COUNT
} sn_component_mode;

extern const char *const sn_component_mode_names[SN_COMPONENT_MODE_COUNT];

typedef struct sn_component {
    sn_component_mode mode;
    const char *joint, *drivers; /* the two sides of JOINT=SOURCE, as typed */
    bool is_saved;               /* it comes from a settings file, which serves clips that lack its sources too */
} sn_component;

/* Zeroed, these are the defaults. */
typedef struct sn_retarget_settings {
    sn_travel travel;
    bool without_fingers, without_helpers, without_finding_grips;
    SN_LIST(sn_range) grips;
    double grip_scale;                /* 0 to have it chosen */
    SN_LIST(sn_component) components; /* of two for one joint, the later counts */
    sn_text_list added_joints;
    int saved_joint_count; /* the first of those, which come from the file */
    const char *to_pose;
    const char *path; /* of the file that was read, or NULL */
} sn_retarget_settings;

/* The same as a user gives them. An operation's options begin with this, and its list holds SN_SETTINGS_OPTIONS. */
typedef struct sn_settings_options {
    int root_motion, fingers, helpers;
    sn_text_list grip, components[SN_COMPONENT_MODE_COUNT], add;
    double grip_scale;
    const char *to_pose;
} sn_settings_options;

extern const char *const sn_travel_choices[], *const sn_switch_choices[];

/* clang-format off */
#define SN_SETTING(key, kind, field) .name = (key), .type = (kind), .offset = offsetof(sn_settings_options, field)
#define SN_SETTINGS_OPTIONS \
    {SN_SETTING("root-motion", SN_OPTION_CHOICE, root_motion), .choices = sn_travel_choices, \
     .help = "Where travel goes: on the character's root joint if it has one (the default), on its hips, or on its " \
             "root just as the input's root has it."}, \
    {SN_SETTING("fingers", SN_OPTION_CHOICE, fingers), .choices = sn_switch_choices, \
     .help = "With off, the hands stay as they were bound."}, \
    {SN_SETTING("helpers", SN_OPTION_CHOICE, helpers), .choices = sn_switch_choices, \
     .help = "With off, IK, weapon and other joints without a role move only if a component names them."}, \
    {SN_SETTING("grip", SN_OPTION_TEXTS, grip), .unit = "WHEN", \
     .help = "When the hands hold one thing and keep their distance: auto (the default), off, or a range."}, \
    {SN_SETTING("grip-scale", SN_OPTION_NUMBER, grip_scale), .least = 0.001, .most = 1000, \
     .help = "The size of what the character holds over that of what the actor held."}, \
    {SN_SETTING("rotation", SN_OPTION_TEXTS, components[SN_COMPONENT_ROTATION]), .unit = "JOINT=SOURCE", \
     .help = "The character's joint turns as the input's does. Either may be a chain, as FIRST..LAST."}, \
    {SN_SETTING("parent", SN_OPTION_TEXTS, components[SN_COMPONENT_PARENT]), .unit = "JOINT=SOURCE", \
     .help = "The character's joint takes both the place and the turn of the input's."}, \
    {SN_SETTING("rigid", SN_OPTION_TEXTS, components[SN_COMPONENT_RIGID]), .unit = "JOINT=A,B,C", \
     .help = "The character's joint moves with a rigid fit to the places of these joints of the input."}, \
    {SN_SETTING("follow", SN_OPTION_TEXTS, components[SN_COMPONENT_FOLLOW]), .unit = "JOINT=LEADER", \
     .help = "The character's joint moves with another of its own."}, \
    {SN_SETTING("add", SN_OPTION_TEXTS, add), .unit = "JOINT", \
     .help = "Give the character this joint of the input, such as a weapon's, with its motion."}, \
    {SN_SETTING("to-pose", SN_OPTION_FILE, to_pose), .unit = "FILE", \
     .help = "A file with the character's skeleton in a T-pose or an A-pose."}
/* clang-format on */

/* Lays what was given over the settings file at `path`, or with NULL over the one beside the rig if there is one. */
bool sn_step_read_settings(sn_step *step, const char *rig_path, const char *path, const sn_settings_options *given,
                           sn_retarget_settings *out, sn_error *err);

/* A settings file's content, for a file in `folder`. The arena owns the value. */
json_t *sn_settings_to_json(sn_arena *arena, const sn_retarget_settings *settings, const char *folder, sn_error *err);
