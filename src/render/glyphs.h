/* A plain stroke font for printable ASCII. */
#pragma once

#include <stdint.h>

enum { SN_GLYPH_CAPITAL_HEIGHT = 12 };

/* A glyph's strokes, parted by spaces. Each is a row of points, and each point two characters: its x as a digit, and
 * its y as a letter, rising from `a` for descenders, through `e` on the baseline and `n` atop small letters, to `q`
 * atop capitals. A `~` before a point makes it the control point of a quadratic curve between its neighbours.
 *
 * An accented Latin letter gives its plain letter, an accent on its own gives "", and any other character that the font
 * lacks gives a box. */
const char *sn_glyph_strokes(uint32_t code_point);

#define SN_GLYPH_BASELINE 'e'
#define SN_GLYPH_CONTROL '~'
