/* The picture that one of a scene's cameras takes. */
#pragma once

#include "render/figure.h"
#include "render/image.h"
#include "render/view.h"

/* How a film back meets a picture of another shape, under Maya's names. */
typedef enum sn_film_fit {
    SN_FIT_HORIZONTAL, /* their widths match */
    SN_FIT_VERTICAL,
    SN_FIT_FILL,     /* the film covers the picture */
    SN_FIT_OVERSCAN, /* the whole film shows */
} sn_film_fit;

typedef struct sn_picture_size {
    int width, height;
    sn_film_fit fit;
} sn_picture_size;

typedef struct sn_lens_view {
    sn_view view;
    sn_rect gate;        /* the part of the picture that is on the film */
    double focal_length; /* millimetres; 0 if there is no such lens */
} sn_lens_view;

/* Through the camera of `node`, in the figure's present pose. */
sn_lens_view sn_lens_view_of(const sn_figure *figure, int node, sn_picture_size size);
