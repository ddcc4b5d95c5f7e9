#include "formats/gltf/path.h"

#include "base/number.h"
#include "base/text.h"

#include <limits.h>
#include <string.h>

const sn_gltf_path_info sn_gltf_paths[SN_GLTF_PATH_COUNT] = {
    {"translation", SN_CHANNEL_TRANSLATION, 3},
    {"rotation", SN_CHANNEL_QUATERNION, 4},
    {"scale", SN_CHANNEL_SCALE, 3},
    {"weights", SN_CHANNEL_MORPH, 1},
    {"extensions/" SN_GLTF_NODE_VISIBILITY "/visible", SN_CHANNEL_VISIBILITY, 1},
    {"perspective/yfov", SN_CHANNEL_LENS, 1},
    {"extras/", SN_CHANNEL_PROPERTY, 1},
};

sn_gltf_path sn_gltf_path_of_channel(sn_channel channel) {
    for (sn_gltf_path path = 0; path < SN_GLTF_PATH_COUNT; path++)
        if (sn_gltf_paths[path].channel == channel) return path;
    return SN_GLTF_NO_PATH;
}

int sn_gltf_track_width(const sn_node *node, sn_gltf_path path, int index) {
    if (path != SN_GLTF_EXTRA) return sn_gltf_paths[path].width;
    sn_property_type type = node->properties.items[index].type;
    return type == SN_PROPERTY_TEXT ? 0 : type == SN_PROPERTY_VECTOR || type == SN_PROPERTY_COLOR ? 3 : 1;
}

json_t *sn_gltf_pointer_of(const json_t *target) {
    json_t *pointer = json_object_get(sn_gltf_extension(target, SN_GLTF_POINTER), "pointer");
    return json_is_string(pointer) ? pointer : NULL;
}

const char *sn_gltf_pointer_split(const char *pointer, sn_gltf_part *part, int *record) {
    static const sn_gltf_part animated[] = {SN_GLTF_NODES, SN_GLTF_CAMERAS, SN_GLTF_MESHES, SN_GLTF_MATERIALS};
    for (int i = 0; pointer && *pointer == '/' && i < SN_COUNT(animated); i++) {
        const char *name = sn_gltf_part_name(animated[i]);
        if (!sn_text_starts_with(pointer + 1, name) || pointer[1 + strlen(name)] != '/') continue;
        int64_t index = 0;
        const char *rest = sn_parse_int64(pointer + strlen(name) + 2, pointer + strlen(pointer), &index);
        if (!rest || *rest != '/' || index < 0 || index > INT_MAX) return NULL;
        *part = animated[i];
        *record = (int)index;
        return rest + 1;
    }
    return NULL;
}

/* A pointer spells `~` as `~0` and `/` as `~1`. */
static const char *unescaped(sn_arena *arena, const char *token) {
    sn_buffer key = {.arena = arena};
    for (; *token; token++) {
        bool is_escape = token[0] == '~' && (token[1] == '0' || token[1] == '1');
        sn_buffer_add(&key, is_escape && token[1] == '1' ? "/" : token, 1);
        token += is_escape;
    }
    return sn_buffer_text(&key);
}

sn_gltf_target sn_gltf_target_of(sn_arena *arena, const json_t *target) {
    sn_gltf_target found = {SN_GLTF_NO_PATH, SN_GLTF_NODES, sn_gltf_int(target, "node", SN_NONE)};
    const char *name = sn_gltf_text(target, "path", "");
    bool is_pointer = found.record == SN_NONE;
    if (is_pointer)
        name = sn_gltf_pointer_split(json_string_value(sn_gltf_pointer_of(target)), &found.part, &found.record);
    for (sn_gltf_path path = 0; name && path < SN_GLTF_PATH_COUNT; path++) {
        const char *own = sn_gltf_paths[path].name;
        if (found.part != (path == SN_GLTF_ANGLE ? SN_GLTF_CAMERAS : SN_GLTF_NODES) ||
            !(is_pointer || sn_gltf_path_is_core(path)) || !sn_text_starts_with(name, own))
            continue;
        const char *rest = name + strlen(own);
        if (path == SN_GLTF_EXTRA ? strchr(rest, '/') != NULL : *rest != '\0') continue;
        found.path = path;
        if (path == SN_GLTF_EXTRA) found.extra = unescaped(arena, rest);
    }
    return found;
}

json_t *sn_gltf_target_to_json(sn_arena *arena, sn_gltf_target target) {
    const char *name = sn_gltf_paths[target.path].name;
    if (sn_gltf_path_is_core(target.path)) return json_pack("{si ss}", "node", target.record, "path", name);
    sn_buffer pointer = {.arena = arena};
    sn_buffer_format(&pointer, "/%s/%d/%s", sn_gltf_part_name(target.part), target.record, name);
    for (const char *at = target.extra; at && *at; at++) {
        if (*at == '~' || *at == '/')
            sn_buffer_add_text(&pointer, *at == '~' ? "~0" : "~1");
        else
            sn_buffer_add(&pointer, at, 1);
    }
    return json_pack("{ss s{s{so}}}", "path", "pointer", "extensions", SN_GLTF_POINTER, "pointer",
                     sn_json_text(sn_buffer_text(&pointer)));
}
