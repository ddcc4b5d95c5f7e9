#include "formats/gltf/fields.h"

#include <float.h>
#include <limits.h>
#include <math.h>

const char *sn_gltf_part_name(sn_gltf_part part) {
    static const char *const names[SN_GLTF_PART_COUNT] = {
        "scenes",   "animations", "nodes",  "cameras",   "skins",       "meshes",  "materials",
        "textures", "samplers",   "images", "accessors", "bufferViews", "buffers",
    };
    return names[part];
}

int sn_gltf_whole(const json_t *value) {
    double number = json_is_number(value) ? json_number_value(value) : SN_NONE;
    return number >= 0 && number <= INT_MAX && number == (int)number ? (int)number : SN_NONE;
}

int sn_gltf_int(const json_t *object, const char *key, int absent) {
    const json_t *value = json_object_get(object, key);
    return value ? sn_gltf_whole(value) : absent;
}

double sn_gltf_number(const json_t *object, const char *key, double absent) {
    const json_t *value = json_object_get(object, key);
    return sn_gltf_is_float(value) ? json_number_value(value) : absent;
}

const char *sn_gltf_text(const json_t *object, const char *key, const char *absent) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : absent;
}

const json_t *sn_gltf_extra(const json_t *object, const char *key) {
    return json_object_get(json_object_get(object, "extras"), key);
}

bool sn_gltf_is_float(const json_t *value) {
    return json_is_number(value) && fabs(json_number_value(value)) <= FLT_MAX;
}

bool sn_gltf_is_floats(const json_t *list, int count) {
    if (!json_is_array(list) || json_array_size(list) != (size_t)count) return false;
    for (int i = 0; i < count; i++)
        if (!sn_gltf_is_float(json_array_get(list, i))) return false;
    return true;
}

bool sn_gltf_numbers(const json_t *object, const char *key, int count, double *out, sn_error *err) {
    const json_t *list = json_object_get(object, key);
    if (!list) return true;
    if (!sn_gltf_is_floats(list, count))
        return sn_fail(err, SN_ERR_INPUT, "\"%s\" must be a list of %d finite numbers", key, count);
    for (int i = 0; i < count; i++)
        out[i] = json_number_value(json_array_get(list, i));
    return true;
}
