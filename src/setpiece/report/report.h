/* What a level's set pieces cost. The report is JSON, and each other form is made from that. */
#pragma once

#include "setpiece/level/level.h"

/* Adds "totals" and the tables. `top` is a set piece or a timeline, or SN_NONE for all. The level was read with
 * `compresses`. */
bool sn_report_gather(const sn_level *level, int top, json_t *report, sn_error *err);

/* "setpieces", "instances", "textures" and "bodies"; ends with NULL. */
extern const char *const sn_report_table_names[];

void sn_report_to_text(const json_t *report, sn_buffer *out);
void sn_report_to_csv(const json_t *report, int table, sn_buffer *out);
void sn_report_to_html(const json_t *report, sn_buffer *out);
