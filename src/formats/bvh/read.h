/* From a BVH file to a scene. Node i is joint i of the tree, and its origin is i + 1. */
#pragma once

#include "formats/format.h"

bool sn_bvh_recognizes(sn_bytes bytes);
bool sn_bvh_read(const sn_reading *reading, sn_scene **scene, const void **tree, sn_error *err);
