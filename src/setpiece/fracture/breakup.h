/* Decides where solids break, and breaks them. */
#pragma once

#include "geom/cutting/scatter.h"
#include "geom/cutting/slice.h"
#include "setpiece/fracture/source.h"

typedef enum sn_fracture_pattern { SN_PATTERN_VORONOI, SN_PATTERN_PLANES } sn_fracture_pattern;

typedef SN_LIST(sn_blade) sn_blades;

/* Places and lengths are canonical metres in the world. */
typedef struct sn_breakup_settings {
    sn_fracture_pattern pattern;
    int pieces; /* in all; each separate body is at least one */
    int seed;
    sn_impact impact;
    sn_blades planes;        /* places and normals; these cut first */
    double roughness, swell; /* of all planes */
} sn_breakup_settings;

typedef struct sn_breakup {
    sn_solids *pieces; /* for each source, placed as its solid is */
    sn_blades blades;  /* by their numbers, and placed likewise */
} sn_breakup;

bool sn_break_up(sn_arena *arena, const sn_fracture_source *sources, int source_count,
                 const sn_breakup_settings *settings, const sn_cut_progress *progress, sn_breakup *out, sn_error *err);
