/* glTF 2.0, as .gltf and .glb. */
#pragma once

#include "formats/format.h"

/* Ends the name of a node that only turns its parent's camera to look along -Z. */
#define SN_GLTF_VIEW_SUFFIX "_view"

extern const sn_format sn_gltf_format;
