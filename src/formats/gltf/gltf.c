#include "formats/gltf/gltf.h"

#include "base/text.h"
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

/* Whether a value lies at the path, in which `*` is any member of a list or object. */
static bool holds(json_t *value, const char *const *path) {
    if (!value || !*path) return value != NULL;
    if (strcmp(*path, "*") != 0) return holds(json_object_get(value, *path), path + 1);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (holds(json_array_get(value, i), path + 1)) return true;
    for (void *field = json_object_iter(value); field; field = json_object_iter_next(value, field))
        if (holds(json_object_iter_value(field), path + 1)) return true;
    return false;
}

#define HOLDS(asset, ...) holds((json_t *)(asset)->root, (const char *const[]){__VA_ARGS__, NULL})

static bool any_has(const sn_gltf_records *records, bool (*has)(const json_t *record)) {
    for (int i = 0; i < records->count; i++)
        if (has(records->items[i])) return true;
    return false;
}

static bool cuts_out(const json_t *material) {
    return sn_text_equal(sn_gltf_text(material, "alphaMode", ""), "MASK");
}

static bool uses_later_uvs(const json_t *material) {
    const json_t *color = json_object_get(json_object_get(material, "pbrMetallicRoughness"), "baseColorTexture");
    return sn_gltf_int(color, "texCoord", 0) > 0 ||
           sn_gltf_int(json_object_get(material, "normalTexture"), "texCoord", 0) > 0 ||
           sn_gltf_int(json_object_get(material, "emissiveTexture"), "texCoord", 0) > 0;
}

static bool wraps_otherwise(const json_t *sampler) {
    enum { REPEAT = 10497 };
    return sn_gltf_int(sampler, "wrapS", REPEAT) != REPEAT || sn_gltf_int(sampler, "wrapT", REPEAT) != REPEAT;
}

static bool is_read_in_full(const char *extension) {
    static const char *const names[] = {SN_GLTF_POINTER, SN_GLTF_NODE_VISIBILITY, SN_GLTF_MESHOPT,
                                        "KHR_mesh_quantization"};
    for (int i = 0; i < SN_COUNT(names); i++)
        if (sn_text_equal(extension, names[i])) return true;
    return false;
}

static void note_unread(const sn_source *source, sn_notes *notes) {
    const sn_gltf_asset *asset = source->tree;
    const struct {
        bool present;
        const char *what;
    } unread[] = {
        {asset->has_points_or_lines, "points and lines of meshes"},
        {HOLDS(asset, "meshes", "*", "primitives", "*", "attributes", "TANGENT"), "tangents of meshes"},
        {HOLDS(asset, "meshes", "*", "primitives", "*", "attributes", "COLOR_1"), "further colour sets"},
        {HOLDS(asset, "meshes", "*", "primitives", "*", "targets", "*", "NORMAL"), "normals of morph targets"},
        {HOLDS(asset, "materials", "*", "occlusionTexture") ||
             HOLDS(asset, "materials", "*", "pbrMetallicRoughness", "metallicRoughnessTexture"),
         "occlusion and metallic-roughness textures"},
        {any_has(&asset->parts[SN_GLTF_MATERIALS], cuts_out), "alpha cut-offs of materials"},
        {any_has(&asset->parts[SN_GLTF_MATERIALS], uses_later_uvs), "the choice of UV set for textures"},
        {any_has(&asset->parts[SN_GLTF_SAMPLERS], wraps_otherwise), "clamping and mirroring of textures"},
        {asset->has_unread_extras, "node extras that are objects or lists"},
        {asset->has_unread_channels, "animation channels that extensions define"},
        {asset->parts[SN_GLTF_SCENES].count > 1, "the division into several scenes"},
    };
    for (int i = 0; i < SN_COUNT(unread); i++)
        if (unread[i].present) sn_notes_add(notes, SN_NOTE_DROPPED, "%s", unread[i].what);
    const json_t *extensions = json_object_get(asset->root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(extensions); i++) {
        const char *name = json_string_value(json_array_get(extensions, i));
        if (name && !is_read_in_full(name)) sn_notes_add(notes, SN_NOTE_DROPPED, "the glTF extension %s", name);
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
