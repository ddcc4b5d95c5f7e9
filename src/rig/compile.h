/* From a rig file's text to a rig. */
#pragma once

#include "base/buffer.h"
#include "rig/rig.h"

#define SN_RIG_SUFFIX ".rig"

typedef struct sn_rig_setting {
    const char *name, *value; /* as a user typed them */
} sn_rig_setting;

/* Where a socket rests on the character that the rig is built for. */
typedef struct sn_rig_fitting {
    const char *role;
    sn_affine rest;
} sn_rig_fitting;

typedef struct sn_rig_source {
    sn_bytes text;                    /* as in a file, followed by a zero byte */
    SN_LIST(sn_rig_setting) settings; /* for its parameters */
    SN_LIST(sn_rig_fitting) fittings;
    /* Reads a file that the rig uses, by its path from the main file's folder. May be NULL. */
    bool (*read)(void *self, const char *path, sn_bytes *out, sn_error *err);
    void *self;
} sn_rig_source;

/* Errors give the line and column, and leave the main file's name to the caller. Returns NULL on failure. */
const sn_rig *sn_rig_compile(sn_arena *arena, const sn_rig_source *source, sn_error *err);
