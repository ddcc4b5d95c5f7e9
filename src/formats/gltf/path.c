#include "formats/gltf/path.h"

#include <string.h>

const sn_gltf_path_info sn_gltf_paths[SN_GLTF_PATH_COUNT] = {
    {"translation", SN_CHANNEL_TRANSLATION, 3},
    {"rotation", SN_CHANNEL_QUATERNION, 4},
    {"scale", SN_CHANNEL_SCALE, 3},
    {"weights", SN_CHANNEL_MORPH, 1},
};

sn_gltf_path sn_gltf_path_of_channel(sn_channel channel) {
    for (sn_gltf_path path = 0; path < SN_GLTF_PATH_COUNT; path++)
        if (sn_gltf_paths[path].channel == channel) return path;
    return SN_GLTF_NO_PATH;
}

sn_gltf_path sn_gltf_path_of_target(const json_t *target) {
    if (!json_object_get(target, "node")) return SN_GLTF_NO_PATH;
    const char *name = sn_gltf_text(target, "path", "");
    for (sn_gltf_path path = 0; path < SN_GLTF_PATH_COUNT; path++)
        if (strcmp(sn_gltf_paths[path].name, name) == 0) return path;
    return SN_GLTF_NO_PATH;
}
