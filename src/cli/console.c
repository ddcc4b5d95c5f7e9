#include "cli/console.h"

#include "base/system.h"
#include "base/terminal.h"
#include "base/text.h"
#include "engine/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_MESSAGE = 4096 };

static bool print_bytes(sn_bytes bytes, sn_error *err) {
    return sn_terminal_write(SN_STANDARD_OUTPUT, bytes) ||
           sn_fail(err, SN_ERR_FILE, "cannot write to standard output: %s", sn_last_reason().text);
}

bool sn_print_text(sn_buffer *text, sn_error *err) {
    sn_arena *arena = text->arena;
    sn_buffer safe = {.arena = arena};
    for (const char *line = sn_buffer_text(text); *line;) {
        size_t length = strcspn(line, "\n");
        sn_buffer_add_text(&safe, sn_text_printable(arena, sn_text_copy(arena, line, length)));
        sn_buffer_add_text(&safe, "\n");
        line += length + (line[length] == '\n');
    }
    return print_bytes(sn_buffer_bytes(&safe), err);
}

bool sn_print_json(sn_arena *arena, const json_t *value, sn_error *err) {
    sn_buffer text = {.arena = arena};
    sn_json_write(&text, value, true);
    return print_bytes(sn_buffer_bytes(&text), err);
}

void sn_say(sn_arena *arena, const char *format, ...) {
    char line[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    char shown[3 * sizeof line]; /* it takes nothing from the arena, which may be what ran out */
    snprintf(shown, sizeof shown, "%s\n", sn_text_printable(arena, line));
    sn_terminal_write(SN_STANDARD_ERROR, sn_bytes_of_text(shown));
}

int sn_show(const char *format, ...) {
    char text[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sn_terminal_write(SN_STANDARD_ERROR, sn_bytes_of_text(text));
    return length;
}

void sn_say_note(sn_arena *arena, const sn_note *note) {
    sn_say(arena, "%s: %s", sn_note_kind_name(note->kind), note->text);
}
