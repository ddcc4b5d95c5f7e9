#include "formats/fbx/fbx.h"

#include "formats/fbx/ascii.h"
#include "formats/fbx/binary.h"
#include "formats/fbx/read.h"
#include "formats/fbx/write.h"

static bool recognizes(sn_bytes bytes) {
    return sn_fbx_is_binary(bytes) || sn_fbx_is_ascii(bytes);
}

const sn_format sn_fbx_format = {
    .name = "FBX",
    .extensions = {".fbx"},
    .recognizes = recognizes,
    .read = sn_fbx_read,
    .write = sn_fbx_write,
    .note_unread = sn_fbx_note_unread,
};
