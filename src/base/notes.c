#include "base/notes.h"

#include "base/text.h"

enum { MOST_NOTES = 100 };

static bool is_noted(const sn_notes *notes, sn_note_kind kind, const char *text) {
    for (int index = 0; index < notes->list.count; index++) {
        const sn_note *note = &notes->list.items[index];
        if (note->kind == kind && sn_text_equal(note->text, text)) return true;
    }
    return false;
}

void sn_notes_add(sn_notes *notes, sn_note_kind kind, const char *format, ...) {
    if (!notes || notes->list.count >= MOST_NOTES) return;
    sn_arena *scratch = sn_arena_child(notes->arena);
    sn_buffer buffer = {.arena = scratch};
    va_list arguments;
    va_start(arguments, format);
    sn_buffer_format_list(&buffer, format, arguments);
    va_end(arguments);
    const char *text = sn_buffer_text(&buffer);
    if (!is_noted(notes, kind, text)) {
        sn_note note = {kind, sn_text_copy(notes->arena, text, buffer.size)};
        SN_PUSH(notes->arena, notes->list, note);
    }
    sn_arena_free(scratch);
}
