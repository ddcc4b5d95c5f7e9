/* JSON through jansson, with values that an arena owns and errors that say where. */
#pragma once

#include "base/buffer.h"

#include <jansson.h>

/* For a program to call first. jansson leaves out what it has no memory for, which would spoil an output unseen;
 * after this call the process ends instead. The setting is global, so the library never makes it. */
void sn_json_exit_without_memory(void);

/* Hands the caller's reference to the arena, and returns the value. */
json_t *sn_json_own(sn_arena *arena, json_t *value);

/* Takes a BOM and UTF-16; refuses repeated keys. The error gives line and column. The arena owns the value,
 * which counts against its budget. */
json_t *sn_json_parse(sn_arena *arena, sn_bytes text, sn_error *err);

/* Keys in their order, and numbers in their shortest exact form. Indented text keeps short flat arrays and objects
 * on one line and ends with a newline. */
void sn_json_write(sn_buffer *out, const json_t *value, bool indented);

/* The same, but a whole real is written as 2.0, for readers that take a value's type from its spelling. */
void sn_json_write_typed(sn_buffer *out, const json_t *value, bool indented);

/* New references. Text need not be valid UTF-8 (see sn_text_valid); NULL and numbers that are not finite give null. */
json_t *sn_json_text(const char *text);
json_t *sn_json_number(double value);
json_t *sn_json_numbers(const double *values, int count);

/* Requires an object with no key but the known ones; the error suggests the nearest. */
bool sn_json_check_keys(sn_arena *arena, const json_t *object, const char *const *known, int count, sn_error *err);

/* Requires the "version" of one of sinew's own files (1 if absent) to be no newer than `newest`. */
bool sn_json_check_version(const json_t *object, int newest, sn_error *err);
