/* What is to swing and bounce on a rig, as options give it and as the rig's file keeps it. */
#pragma once

#include "op/op.h"

#define SN_SECONDARY_SUFFIX ".secondary.json"

/* In the units of the options of the same names. */
typedef struct sn_feel {
    double stiffness, damping, gravity, limit, travel, thickness;
} sn_feel;

typedef struct sn_secondary_options {
    sn_text_list chains, bounces, colliders;
    sn_feel feel;
    const char *space;
    sn_text_list files, takes;
    const char *layer;
} sn_secondary_options;

/* The first SN_SAVED_OPTION_COUNT of them go into a file. */
enum { SN_SAVED_OPTION_COUNT = 10, SN_SECONDARY_OPTION_COUNT = 13 };
extern const sn_option sn_secondary_option_list[SN_SECONDARY_OPTION_COUNT];

typedef struct sn_loose_part {
    const char *joint; /* a name or a pattern */
    bool bounces;
    sn_feel feel;
} sn_loose_part;

typedef struct sn_collider {
    const char *from, *to; /* the same text for a ball */
    double radius;
} sn_collider;

typedef struct sn_secondary_settings {
    const char *path;  /* NULL unless they were read from a file */
    const char *space; /* a pattern for the namespaces that they are for, or NULL for all */
    SN_LIST(sn_loose_part) parts;
    SN_LIST(sn_collider) colliders;
} sn_secondary_settings;

/* A part or a collider replaces one on the same joints. */
bool sn_secondary_lay_over(sn_arena *arena, const sn_secondary_options *given, sn_secondary_settings *settings,
                           sn_error *err);

/* A missing file that is not `required` gives empty settings. */
bool sn_secondary_read(sn_step *step, const char *path, bool required, sn_secondary_settings *out, sn_error *err);

/* Fills an empty object with what the file holds. */
void sn_secondary_to_json(sn_arena *arena, const sn_secondary_settings *settings, json_t *file);
