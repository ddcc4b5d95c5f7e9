/* The MOTION half of a BVH file. */
#pragma once

#include "formats/bvh/scanner.h"

/* Reads from after the keyword to the end of the file: the rate, and the values of the tree's channels. */
bool sn_bvh_parse_motion(sn_bvh_scanner *scanner, sn_bvh_tree *tree, sn_notes *notes);
