/* Wavefront OBJ, for static meshes. It is only read. */
#pragma once

#include "formats/format.h"

extern const sn_format sn_obj_format;
