/* From a scene to a BVH file. */
#pragma once

#include "formats/format.h"

bool sn_bvh_write(const sn_writing *writing, sn_file_list *files, sn_error *err);
