#include "formats/gltf/accessor.h"

#include "base/limits.h"
#include "formats/gltf/glb.h"

#include <math.h>
#include <string.h>

static const struct element_type {
    const char *name;
    int rows, columns;
} element_types[] = {{"SCALAR", 1, 1}, {"VEC2", 2, 1}, {"VEC3", 3, 1}, {"VEC4", 4, 1},
                     {"MAT2", 2, 2},   {"MAT3", 3, 3}, {"MAT4", 4, 4}};

int sn_gltf_component_size(int component) {
    switch (component) {
    case SN_GLTF_INT8:
    case SN_GLTF_UINT8: return 1;
    case SN_GLTF_INT16:
    case SN_GLTF_UINT16: return 2;
    case SN_GLTF_UINT32:
    case SN_GLTF_FLOAT: return 4;
    default: return 0;
    }
}

const char *sn_gltf_type_of_width(int width) {
    return width == SN_GLTF_MATRIX_WIDTH ? "MAT4" : element_types[width - 1].name;
}

static bool parse_type(const json_t *record, sn_gltf_accessor *out, sn_error *err) {
    out->component = sn_gltf_int(record, "componentType", SN_NONE);
    out->normalized = json_is_true(json_object_get(record, "normalized"));
    int size = sn_gltf_component_size(out->component);
    if (size == 0) return sn_fail(err, SN_ERR_INPUT, "\"componentType\" is missing or unknown");
    out->type = sn_gltf_text(record, "type", "");
    for (int i = 0; i < SN_COUNT(element_types); i++) {
        const struct element_type *type = &element_types[i];
        if (strcmp(type->name, out->type) != 0) continue;
        int column_size = type->rows * size;
        out->width = type->rows * type->columns;
        out->element_size = type->columns == 1 ? column_size : type->columns * (int)sn_gltf_aligned(column_size);
        return true;
    }
    return sn_fail(err, SN_ERR_INPUT, "\"type\" is missing or unknown");
}

/* The `size` bytes at a record's "bufferView" and "byteOffset". */
static bool locate(const json_t *record, const sn_gltf_view *views, uint64_t size, const uint8_t **out, sn_error *err) {
    int view = sn_gltf_int(record, "bufferView", SN_NONE), offset = sn_gltf_int(record, "byteOffset", 0);
    if (view == SN_NONE) return sn_fail(err, SN_ERR_INPUT, "\"bufferView\" is missing");
    if (offset == SN_NONE) return sn_fail(err, SN_ERR_INPUT, "\"byteOffset\" must be a whole number");
    if ((uint64_t)offset + size > views[view].bytes.size)
        return sn_fail(err, SN_ERR_INPUT, "its elements run past the end of bufferViews[%d]", view);
    *out = views[view].bytes.data + offset;
    return true;
}

static bool parse_dense(const json_t *record, const sn_gltf_view *views, sn_gltf_accessor *out, sn_error *err) {
    int view = sn_gltf_int(record, "bufferView", SN_NONE);
    if (view == SN_NONE || out->count == 0) return true;
    out->view = view;
    out->stride = views[view].stride > 0 ? views[view].stride : out->element_size;
    if (out->stride < out->element_size)
        return sn_fail(err, SN_ERR_INPUT, "its elements are larger than the stride of bufferViews[%d]", view);
    uint64_t size = (uint64_t)out->stride * (uint64_t)(out->count - 1) + (uint64_t)out->element_size;
    out->bytes.size = (size_t)size;
    return locate(record, views, size, &out->bytes.data, err);
}

static uint32_t sparse_index(const sn_gltf_sparse *sparse, int entry) {
    return sn_gltf_load(sparse->indices + (size_t)entry * sparse->index_size, sparse->index_size);
}

static bool parse_sparse(const json_t *record, const sn_gltf_view *views, sn_gltf_accessor *out, sn_error *err) {
    const json_t *indices = json_object_get(record, "indices"), *values = json_object_get(record, "values");
    sn_gltf_sparse *sparse = &out->sparse;
    sparse->count = sn_gltf_int(record, "count", SN_NONE);
    sparse->index_size = sn_gltf_component_size(sn_gltf_int(indices, "componentType", SN_NONE));
    if (sparse->count == SN_NONE || sparse->count > out->count || sparse->index_size == 0)
        return sn_fail(err, SN_ERR_INPUT, "its count or index type is not valid");
    if (!locate(indices, views, (uint64_t)sparse->count * sparse->index_size, &sparse->indices, err) ||
        !locate(values, views, (uint64_t)sparse->count * out->element_size, &sparse->values, err))
        return false;
    for (int entry = 0; entry < sparse->count; entry++) {
        uint32_t index = sparse_index(sparse, entry);
        if (index >= (uint32_t)out->count || (entry > 0 && index <= sparse_index(sparse, entry - 1)))
            return sn_fail(err, SN_ERR_INPUT, "its indices must rise and stay below %d", out->count);
    }
    return true;
}

bool sn_gltf_accessor_parse(const json_t *record, const sn_gltf_view *views, sn_gltf_accessor *out, sn_error *err) {
    *out = (sn_gltf_accessor){.count = sn_gltf_int(record, "count", SN_NONE), .view = SN_NONE};
    if (!parse_type(record, out, err)) return false;
    if (out->count == SN_NONE) return sn_fail(err, SN_ERR_INPUT, "\"count\" must be a whole number");
    if (out->count > SN_MAX_ARRAY_LENGTH / out->width)
        return sn_fail(err, SN_ERR_LIMIT, "it has more than %d numbers", SN_MAX_ARRAY_LENGTH);
    if (!parse_dense(record, views, out, err)) return false;
    const json_t *sparse = json_object_get(record, "sparse");
    return !sparse || parse_sparse(sparse, views, out, err) || sn_fail_in(err, "sparse");
}

static float load_float(const uint8_t *bytes) {
    uint32_t bits = (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool all_finite(const uint8_t *bytes, int count, int stride, int width) {
    for (size_t element = 0; element < (size_t)count; element++)
        for (size_t i = 0; i < (size_t)width; i++)
            if (!isfinite(load_float(bytes + element * stride + i * sizeof(float)))) return false;
    return true;
}

void sn_gltf_accessor_scan(sn_gltf_accessor *accessor) {
    int stored = accessor->bytes.data ? accessor->count : 0;
    accessor->finite =
        accessor->component != SN_GLTF_FLOAT ||
        (all_finite(accessor->bytes.data, stored, accessor->stride, accessor->width) &&
         all_finite(accessor->sparse.values, accessor->sparse.count, accessor->element_size, accessor->width));
}

/* NULL if the element is all zeros. */
static const uint8_t *find_element(const sn_gltf_accessor *accessor, int index) {
    int low = 0, high = accessor->sparse.count;
    while (low < high) {
        int middle = low + (high - low) / 2, found = (int)sparse_index(&accessor->sparse, middle);
        if (found == index) return accessor->sparse.values + (size_t)middle * accessor->element_size;
        if (found < index)
            low = middle + 1;
        else
            high = middle;
    }
    return accessor->bytes.data ? accessor->bytes.data + (size_t)index * accessor->stride : NULL;
}

static double load_integer(const sn_gltf_accessor *accessor, const uint8_t *element, int position) {
    int size = sn_gltf_component_size(accessor->component);
    double value = sn_gltf_load(element + position * size, size), range = (double)((uint64_t)1 << (8 * size));
    if (accessor->component != SN_GLTF_INT8 && accessor->component != SN_GLTF_INT16)
        return accessor->normalized ? value / (range - 1) : value;
    if (value >= range / 2) value -= range;
    return accessor->normalized ? fmax(value / (range / 2 - 1), -1) : value;
}

void sn_gltf_element(const sn_gltf_accessor *accessor, int index, double *out) {
    const uint8_t *element = find_element(accessor, index);
    for (int i = 0; i < accessor->width; i++) {
        if (!element)
            out[i] = 0;
        else if (accessor->component == SN_GLTF_FLOAT)
            out[i] = load_float(element + i * sizeof(float));
        else
            out[i] = load_integer(accessor, element, i);
    }
}
