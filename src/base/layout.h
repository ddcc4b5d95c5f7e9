/* Text laid out for people: wrapped paragraphs and aligned tables. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"

enum { SN_LINE_WIDTH = 80 };

/* Adds words to a line that has reached column `indent`, goes on at that column on further lines, and ends the line. */
void sn_layout_wrap(sn_buffer *out, const char *text, int indent);

/* Start one as {.arena = arena, .columns = "lrl"}. Each letter is a column: l aligns left, r right, and a last w wraps.
 */
typedef struct sn_table {
    sn_arena *arena;
    const char *columns;
    sn_text_list cells;
} sn_table;

/* Adds the next cell, row after row, and makes its text printable. */
void sn_table_add(sn_table *table, const char *text);
void sn_table_add_number(sn_table *table, double value, int decimals);

void sn_table_write(sn_buffer *out, const sn_table *table, int indent);
