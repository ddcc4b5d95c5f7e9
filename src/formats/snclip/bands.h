/* Lays a clip's stills and tracks out in bytes. */
#pragma once

#include "formats/snclip/fit.h"

/* `out` holds the clip's header so far. Returns the number of bands. */
uint32_t sn_add_clip_bands(sn_buffer *out, const sn_fitted_clip *clip);

void sn_pad_to(sn_buffer *out, size_t multiple);
