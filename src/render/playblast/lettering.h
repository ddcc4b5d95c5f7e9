/* Text for moving pictures: each character is drawn once and kept, and digits share one width so counters hold still.
 */
#pragma once

#include "render/label.h"

typedef struct sn_lettering sn_lettering;

/* `height` is a capital's, in pixels. */
sn_lettering *sn_lettering_new(sn_arena *arena, int height);

/* The height of the plate that text is set on. */
int sn_lettering_line_height(const sn_lettering *lettering);

typedef struct sn_plate {
    int x, top; /* x is its left, middle or right, as it is aligned */
    sn_align align;
    int most_width; /* longer text is cut short */
    sn_rgb rgb;
} sn_plate;

/* Sets the text on a dark see-through plate, and returns the plate's width. Empty text has none. */
int sn_lettering_paint(sn_lettering *lettering, const sn_image *image, sn_plate plate, const char *text);
