/* Makes a surface fit to cut: closed, outside out, and without overlaps. */
#pragma once

#include "geom/cutting/unite.h"

typedef struct sn_mend_settings {
    double tolerance; /* within which places count as one */
    bool repair;      /* close holes and turn faces */
    double thickness; /* above 0, sheets grow this far behind their faces */
} sn_mend_settings;

typedef struct sn_mend_report {
    sn_edges open;                      /* between the solid's points. If there are any, nothing more was done. */
    sn_flaw_place flaws[SN_FLAW_COUNT]; /* what uniting removed */
    int closed_edges, turned_faces, thickened_sheets;
} sn_mend_report;

/* Cracks are closed and touching bodies united whatever the settings. Fails only if `progress` does. */
bool sn_mend(sn_arena *arena, sn_solid *solid, const sn_mend_settings *settings, const sn_cut_progress *progress,
             sn_mend_report *report, sn_error *err);
