/* Numbers to and from text, with a decimal point in every locale. */
#pragma once

#include "base/buffer.h"

/* These read from `text`, up to `end`, and return where the number stops, or NULL if none starts there.
 * Decimal forms only (`.5`, `5.`, `+1e-3`), correctly rounded; one that overflows is no number. */
const char *sn_parse_double(const char *text, const char *end, double *out);
const char *sn_parse_int64(const char *text, const char *end, int64_t *out);

void sn_buffer_add_int(sn_buffer *buffer, int64_t value);

/* The fewest digits that read back as the same value. One that is not finite gives nan, inf or -inf. */
void sn_buffer_add_double(sn_buffer *buffer, double value);
void sn_buffer_add_float(sn_buffer *buffer, float value);

/* Exactly `decimals` (0 to 9) digits after the point, and never "-0". */
void sn_buffer_add_fixed(sn_buffer *buffer, double value, int decimals);
