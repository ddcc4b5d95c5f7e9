#include "formats/gltf/extensions.h"

#include "base/text.h"

json_t *sn_gltf_extension(const json_t *record, const char *name) {
    return json_object_get(json_object_get(record, "extensions"), name);
}

bool sn_gltf_lists_extension(const json_t *root, const char *list, const char *name) {
    const json_t *names = json_object_get(root, list);
    for (size_t i = 0; i < json_array_size(names); i++)
        if (sn_text_equal(json_string_value(json_array_get(names, i)), name)) return true;
    return false;
}

static bool occurs_in(json_t *value, const char *name) {
    if (sn_gltf_extension(value, name)) return true;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (occurs_in(json_array_get(value, i), name)) return true;
    for (void *field = json_object_iter(value); field; field = json_object_iter_next(value, field))
        if (occurs_in(json_object_iter_value(field), name)) return true;
    return false;
}

bool sn_gltf_extension_is_for_looks(const json_t *root, const char *name) {
    bool found = false;
    for (sn_gltf_part part = 0; part < SN_GLTF_PART_COUNT; part++) {
        if (!occurs_in(json_object_get(root, sn_gltf_part_name(part)), name)) continue;
        if (part < SN_GLTF_MATERIALS || part > SN_GLTF_IMAGES) return false;
        found = true;
    }
    return found;
}
