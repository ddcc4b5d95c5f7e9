/* One line of text on an image. */
#pragma once

#include "render/paint.h"

typedef enum sn_align { SN_ALIGN_LEFT, SN_ALIGN_CENTER, SN_ALIGN_RIGHT } sn_align;

typedef struct sn_label_style {
    double height; /* of a capital, in pixels */
    sn_rgb rgb;
    sn_align align;
} sn_label_style;

double sn_label_width(const char *text, double height);

/* The text is UTF-8, and `anchor` lies on the baseline. Returns the width. */
double sn_paint_label(const sn_image *image, sn_spot anchor, const char *text, sn_label_style style);
