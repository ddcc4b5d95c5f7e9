/* FBX, binary and ASCII. */
#pragma once

#include "formats/format.h"

extern const sn_format sn_fbx_format;
