/* Biovision BVH. */
#pragma once

#include "formats/format.h"

extern const sn_format sn_bvh_format;
