#include "formats/bvh/bvh.h"

#include "formats/bvh/read.h"
#include "formats/bvh/write.h"

const sn_format sn_bvh_format = {
    .name = "BVH",
    .extensions = {".bvh"},
    .states_space = false,
    .recognizes = sn_bvh_recognizes,
    .read = sn_bvh_read,
    .write = sn_bvh_write,
};
