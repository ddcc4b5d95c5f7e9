#include "formats/gltf/gltf.h"

#include "formats/gltf/read.h"
#include "formats/gltf/write.h"

#include <string.h>

/* Any JSON object is taken, so that a file that is cut short gets glTF's own error. */
static bool recognizes(sn_bytes bytes) {
    static const char ahead_of_json[] = " \t\r\n\xEF\xBB\xBF\xFE\xFF"; /* blanks, and the bytes of every BOM */
    if (sn_bytes_start_with(bytes, SN_GLB_MAGIC)) return true;
    size_t at = 0;
    /* The terminator matches too, and so do the zeros of UTF-16. */
    while (at < bytes.size && memchr(ahead_of_json, bytes.data[at], sizeof ahead_of_json))
        at++;
    return at < bytes.size && bytes.data[at] == '{';
}

static bool has_unread_maps(const sn_gltf_records *materials) {
    for (int i = 0; i < materials->count; i++)
        if (json_object_get(materials->items[i], "occlusionTexture") ||
            json_object_get(json_object_get(materials->items[i], "pbrMetallicRoughness"), "metallicRoughnessTexture"))
            return true;
    return false;
}

static bool has_tangents(const sn_gltf_records *meshes) {
    for (int i = 0; i < meshes->count; i++) {
        const json_t *first = json_array_get(json_object_get(meshes->items[i], "primitives"), 0);
        if (json_object_get(json_object_get(first, "attributes"), "TANGENT")) return true;
    }
    return false;
}

static void note_unread(const sn_source *source, sn_notes *notes) {
    const sn_gltf_asset *asset = source->tree;
    const struct {
        bool present;
        const char *what;
    } unread[] = {
        {asset->has_points_or_lines, "points and lines of meshes"},
        {has_tangents(&asset->parts[SN_GLTF_MESHES]), "tangents of meshes"},
        {has_unread_maps(&asset->parts[SN_GLTF_MATERIALS]), "occlusion and metallic-roughness textures"},
        {asset->has_unread_extras, "node extras that are objects or lists"},
        {asset->has_unread_channels, "animation channels that extensions define"},
        {asset->parts[SN_GLTF_SCENES].count > 1, "the division into several scenes"},
    };
    for (int i = 0; i < SN_COUNT(unread); i++)
        if (unread[i].present) sn_notes_add(notes, SN_NOTE_DROPPED, "%s", unread[i].what);
    const json_t *extensions = json_object_get(asset->root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(extensions); i++) {
        const char *name = json_string_value(json_array_get(extensions, i));
        if (name) sn_notes_add(notes, SN_NOTE_DROPPED, "the glTF extension %s", name);
    }
}

const sn_format sn_gltf_format = {
    .name = "glTF",
    .extensions = {".gltf", ".glb"},
    .recognizes = recognizes,
    .read = sn_gltf_read,
    .write = sn_gltf_write,
    .note_unread = note_unread,
};
