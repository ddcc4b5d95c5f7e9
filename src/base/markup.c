#include "base/markup.h"

#include "base/text.h"

#include <string.h>

/* A spreadsheet runs a cell that starts as a formula does, even in quotes. An apostrophe makes it text. */
void sn_csv_add_text(sn_buffer *out, const char *text) {
    if (!text) return;
    text = sn_text_printable(out->arena, sn_text_valid(out->arena, text));
    char first = text[strspn(text, " \t\r\n")];
    sn_buffer_add_text(out, first && strchr("=+-@", first) ? "\"'" : "\"");
    for (; *text; text++)
        sn_buffer_repeat(out, (uint8_t)*text, *text == '"' ? 2 : 1);
    sn_buffer_add_text(out, "\"");
}

void sn_html_begin(sn_buffer *out, const char *title, const char *style) {
    sn_buffer_add_text(out, "<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
                            "<meta name=viewport content='width=device-width'>\n"
                            "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
                            "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>");
    sn_html_add_text(out, title);
    sn_buffer_format(out, "</title>\n<style>\n%s</style>\n", style);
}

void sn_html_add_text(sn_buffer *out, const char *text) {
    for (text = sn_text_valid(out->arena, text); *text; text++) {
        if (strchr("<>&\"'", *text))
            sn_buffer_format(out, "&#%d;", *text);
        else
            sn_buffer_add(out, text, 1);
    }
}

/* In a script element, only a < could end the data early. */
void sn_html_add_data(sn_buffer *out, const json_t *value) {
    sn_arena *scratch = sn_arena_child(out->arena);
    sn_buffer text = {.arena = scratch};
    sn_json_write(&text, value, false);
    for (const char *rest = sn_buffer_text(&text); *rest;) {
        size_t length = strcspn(rest, "<");
        sn_buffer_add(out, rest, length);
        if (rest[length]) sn_buffer_add_text(out, "\\u003c");
        rest += length + (rest[length] != 0);
    }
    sn_arena_free(scratch);
}
