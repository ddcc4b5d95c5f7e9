#include "cli/console.h"

#include "base/text.h"
#include "engine/report.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_MESSAGE = 4096 };

static bool print_bytes(sn_bytes bytes, sn_error *err) {
    if (bytes.size == 0 || (fwrite(bytes.data, 1, bytes.size, stdout) == bytes.size && fflush(stdout) == 0))
        return true;
    return sn_fail(err, SN_ERR_FILE, "cannot write to standard output: %s", strerror(errno));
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
    fprintf(stderr, "%s\n", sn_text_printable(arena, line));
}

void sn_say_note(sn_arena *arena, const sn_note *note) {
    sn_say(arena, "%s: %s", sn_note_kind_name(note->kind), note->text);
}
