/* What a picture file's header says. Nothing is decoded. */
#pragma once

#include "base/buffer.h"

typedef struct sn_picture_facts {
    const char *format; /* NULL if it is none that sinew knows, and then the rest is 0 */
    int width, height;
    int64_t memory; /* a DDS file's pixels as they are stored; for any other, 4 bytes a pixel with all mip levels */
} sn_picture_facts;

/* TGA has no mark of its own, so it goes by the name. */
sn_picture_facts sn_picture_facts_of(sn_arena *arena, const char *name, sn_bytes file);
