/* glTF 2.0, as .gltf and .glb. */
#pragma once

#include "formats/format.h"

extern const sn_format sn_gltf_format;
