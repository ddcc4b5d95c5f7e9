/* Pages and spreadsheets in which users' text stays text. */
#pragma once

#include "base/json.h"

/* Without it, Excel takes the text for the system's code page. */
#define SN_CSV_START "\xEF\xBB\xBF"

/* One cell, without its comma; an empty one for NULL. */
void sn_csv_add_text(sn_buffer *out, const char *text);

/* The head of a page that can load nothing from outside itself. */
void sn_html_begin(sn_buffer *out, const char *title, const char *style);

void sn_html_add_text(sn_buffer *out, const char *text);

/* JSON, for within a script element. */
void sn_html_add_data(sn_buffer *out, const json_t *value);
