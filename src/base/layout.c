#include "base/layout.h"

#include "base/number.h"
#include "base/text.h"

#include <string.h>

enum {
    COLUMN_GAP = 2,
    WIDEST_COLUMN = 60, /* a longer cell pushes its own row aside, not the whole table */
};

/* Counts characters, not bytes. */
static int text_width(const char *text, size_t length) {
    int width = 0;
    for (size_t i = 0; i < length; i++)
        width += ((unsigned char)text[i] & 0xC0) != 0x80;
    return width;
}

static void add_spaces(sn_buffer *out, int count) {
    if (count > 0) sn_buffer_repeat(out, ' ', (size_t)count);
}

void sn_layout_wrap(sn_buffer *out, const char *text, int indent) {
    int column = indent;
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        size_t length = strcspn(text, " ");
        int width = text_width(text, length);
        if (column > indent && column + 1 + width > SN_LINE_WIDTH) {
            sn_buffer_add_text(out, "\n");
            add_spaces(out, indent);
            column = indent;
        } else if (column > indent) {
            add_spaces(out, 1);
            column++;
        }
        sn_buffer_add(out, text, length);
        column += width;
        text += length;
    }
    sn_buffer_add_text(out, "\n");
}

void sn_table_add(sn_table *table, const char *text) {
    SN_PUSH(table->arena, table->cells, sn_text_printable(table->arena, text));
}

void sn_table_add_number(sn_table *table, double value, int decimals) {
    sn_buffer text = {.arena = table->arena};
    sn_buffer_add_fixed(&text, value, decimals);
    sn_table_add(table, sn_buffer_text(&text));
}

static void write_row(sn_buffer *out, const char *columns, const int *widths, const char *const *cells, int indent) {
    int owed = indent; /* spaces wait for the next text, so that no line ends in them */
    for (int i = 0; columns[i]; i++) {
        int padding = SN_MAX(0, widths[i] - text_width(cells[i], strlen(cells[i])));
        if (*cells[i]) {
            add_spaces(out, owed + (columns[i] == 'r' ? padding : 0));
            if (columns[i] == 'w') {
                sn_layout_wrap(out, cells[i], indent);
                return;
            }
            sn_buffer_add_text(out, cells[i]);
            owed = 0;
        }
        owed += COLUMN_GAP + (columns[i] == 'r' && *cells[i] ? 0 : padding);
        indent += widths[i] + COLUMN_GAP;
    }
    sn_buffer_add_text(out, "\n");
}

void sn_table_write(sn_buffer *out, const sn_table *table, int indent) {
    int column_count = (int)strlen(table->columns);
    int *widths = SN_ARRAY(table->arena, int, column_count);
    for (int i = 0; i < table->cells.count; i++) {
        int width = text_width(table->cells.items[i], strlen(table->cells.items[i]));
        if (width <= WIDEST_COLUMN) widths[i % column_count] = SN_MAX(widths[i % column_count], width);
    }
    for (int i = 0; i + column_count <= table->cells.count; i += column_count)
        write_row(out, table->columns, widths, table->cells.items + i, indent);
}
