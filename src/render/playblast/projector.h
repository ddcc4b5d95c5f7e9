/* Draws a screening's frames, one after another. */
#pragma once

#include "render/playblast/screening.h"

typedef struct sn_projector sn_projector;

/* It borrows the screening, and changes its versions' poses. */
sn_projector *sn_projector_new(sn_arena *arena, sn_screening *screening);

/* Frames come in order. The picture lasts until the next. */
const sn_image *sn_projector_draw(sn_projector *projector, int frame);
