/* What the program prints: results on standard output, messages on standard error. */
#pragma once

#include "base/json.h"
#include "base/notes.h"

/* Control characters other than the line ends are replaced. Fails if the text could not be written in full. */
bool sn_print_text(sn_buffer *text, sn_error *err);
bool sn_print_json(sn_arena *arena, const json_t *value, sn_error *err);

/* One line, made printable. */
void sn_say(sn_arena *arena, const char *format, ...) SN_PRINTF(2);

/* Our own words as they are, in one piece, for a line that is redrawn. Returns their length. */
int sn_show(const char *format, ...) SN_PRINTF(1);

void sn_say_note(sn_arena *arena, const sn_note *note);
