/* From a scene to a BVH file. */
#pragma once

#include "formats/format.h"

/* The one take that is written: the first that holds motion, since exporters often put an empty one before it. */
const sn_take *sn_bvh_choose_take(const sn_scene *scene);

bool sn_bvh_write(const sn_writing *writing, sn_file_list *files, sn_error *err);
