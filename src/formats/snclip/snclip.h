/* Reads a compressed clip back, as the runtime plays it. `sinew compress` is what writes one. */
#pragma once

#include "formats/format.h"

/* A source's tree is its sn_rt_clip_file, in which a shared skeleton has been filled in. */
extern const sn_format sn_snclip_format;
