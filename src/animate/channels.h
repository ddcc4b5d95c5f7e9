/* What can be keyed on a node, by the names that a user types: translate, rotate.y, an attribute, a blend shape. */
#pragma once

#include "animate/desk.h"
#include "op/node_choice.h"

typedef struct sn_knob {
    const char *name;
    int node;
    sn_channel channel; /* rotation is SN_CHANNEL_EULER */
    int index, width;
    unsigned parts;                    /* a bit for each chosen component; 0 for all */
    const sn_rig_attribute *attribute; /* NULL unless a rig declares it */
    bool is_locked;                    /* by its rig */
} sn_knob;

typedef SN_LIST(sn_knob) sn_knob_list;

/* Without what a rig says of them. */
sn_knob_list sn_bare_knobs(sn_arena *arena, const sn_scene *scene, int index);

sn_knob_list sn_node_knobs(sn_arena *arena, const sn_desk *desk, int index);

/* Such as rotate.y; the knob's own name if it is one number. */
const char *sn_knob_part_name(sn_arena *arena, const sn_knob *knob, int part);

/* Whether a name or pattern fits the knob; `parts` receives the component that it ends with, or 0. */
bool sn_knob_fits(sn_arena *arena, const sn_knob *knob, const char *typed, unsigned *parts);

typedef struct sn_knob_choice {
    sn_text_list nodes, channels, groups;
    const char *sets_file;
    bool only_attributes;
} sn_knob_choice;

#define SN_KNOB_FIELD(options_type, field, member) (offsetof(options_type, field) + offsetof(sn_knob_choice, member))

#define SN_KNOB_NODES_HELP "Controls or joints: a name, a pattern, or a selection set such as @arms."

// NOLINTBEGIN(bugprone-macro-parentheses): offsetof takes no parentheses around a member
/* The entries that choose nodes and channels in a list of options. The field is an sn_knob_choice. */
#define SN_KNOB_OPTIONS(options_type, field, needs_nodes)                                                              \
    SN_NODES_OPTION(options_type, field.nodes, needs_nodes, SN_KNOB_NODES_HELP),                                       \
        SN_SETS_OPTION(options_type, field.sets_file),                                                                 \
        {.name = "channel",                                                                                            \
         .type = SN_OPTION_TEXTS,                                                                                      \
         .offset = SN_KNOB_FIELD(options_type, field, channels),                                                       \
         .unit = "NAME",                                                                                               \
         .help =                                                                                                       \
             "Only this: translate, rotate, scale, visibility, lens, an attribute or a blend shape; or a pattern."},   \
        {.name = "attributes",                                                                                         \
         .type = SN_OPTION_FLAG,                                                                                       \
         .offset = SN_KNOB_FIELD(options_type, field, only_attributes),                                                \
         .help = "Only attributes."},                                                                                  \
    {                                                                                                                  \
        .name = "group", .type = SN_OPTION_TEXTS, .offset = SN_KNOB_FIELD(options_type, field, groups),                \
        .unit = "NAME", .help = "Only the attributes in this group of their rig, such as wind."                        \
    }
// NOLINTEND(bugprone-macro-parentheses)

/* The chosen knobs of the chosen nodes, less the locked ones. Fails, listing what there is, if a name fits none. */
bool sn_choose_knobs(const sn_desk *desk, const sn_knob_choice *choice, sn_knob_list *out, sn_error *err);

/* A number, the name of one of an attribute's choices, or on or off. */
bool sn_knob_read_number(sn_arena *arena, const sn_knob *knob, const char *text, double *out, sn_error *err);

static inline sn_track sn_knob_track(const sn_knob *knob) {
    return (sn_track){knob->node, knob->channel, knob->index};
}

static inline int64_t sn_knob_key(const sn_knob *knob) {
    return sn_property_key(knob->node, knob->channel, knob->index);
}
