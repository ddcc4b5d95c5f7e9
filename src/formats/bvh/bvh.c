#include "formats/bvh/bvh.h"

#include "character/character.h"
#include "formats/bvh/read.h"
#include "formats/bvh/write.h"

const sn_format sn_bvh_format = {
    .name = "BVH",
    .extensions = {".bvh"},
    .infer_space = sn_infer_space,
    .recognizes = sn_bvh_recognizes,
    .read = sn_bvh_read,
    .write = sn_bvh_write,
};
