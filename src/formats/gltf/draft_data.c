#include "formats/gltf/draft_data.h"

#include <string.h>

int sn_gltf_add_view(sn_gltf_draft *draft, sn_bytes bytes, sn_gltf_use use) {
    int view = sn_gltf_add(draft, SN_GLTF_VIEWS, json_object());
    sn_gltf_set_int(sn_gltf_edit(draft, SN_GLTF_VIEWS, view), "target", use);
    SN_PUSH(draft->arena, draft->view_bytes, bytes);
    return view;
}

static int add_accessor(sn_gltf_draft *draft, int view, int component, int count, int width) {
    json_t *record = json_object();
    sn_gltf_set_int(record, "bufferView", view);
    sn_gltf_set_int(record, "componentType", component);
    sn_gltf_set_int(record, "count", count);
    sn_gltf_set(record, "type", json_string_nocheck(sn_gltf_type_of_width(width)));
    return sn_gltf_add(draft, SN_GLTF_ACCESSORS, record);
}

static int add_float_view(sn_gltf_draft *draft, sn_gltf_floats floats, sn_gltf_use use) {
    size_t count = (size_t)floats.count * floats.width;
    uint8_t *bytes = sn_alloc_unset(draft->arena, count, sizeof(float)), *at = bytes;
    for (size_t element = 0; element < (size_t)floats.count; element++) {
        for (int i = 0; i < floats.width; i++, at += sizeof(float)) {
            uint32_t bits;
            memcpy(&bits, &floats.numbers[element * floats.stride + i], sizeof bits);
            sn_gltf_store(at, sizeof bits, bits);
        }
    }
    return sn_gltf_add_view(draft, (sn_bytes){bytes, count * sizeof(float)}, use);
}

int sn_gltf_add_floats(sn_gltf_draft *draft, sn_gltf_floats floats, sn_gltf_use use) {
    return add_accessor(draft, add_float_view(draft, floats, use), SN_GLTF_FLOAT, floats.count, floats.width);
}

static void set_bounds(json_t *accessor, sn_gltf_floats floats, bool with_zero) {
    double low[3] = {0}, high[3] = {0};
    for (int i = 0; i < floats.width; i++) {
        if (!with_zero) low[i] = high[i] = floats.numbers[i];
        for (size_t element = 0; element < (size_t)floats.count; element++) {
            double value = floats.numbers[element * floats.stride + i];
            low[i] = SN_MIN(low[i], value);
            high[i] = SN_MAX(high[i], value);
        }
    }
    sn_gltf_set_numbers(accessor, "min", low, NULL, floats.width);
    sn_gltf_set_numbers(accessor, "max", high, NULL, floats.width);
}

int sn_gltf_add_bounded_floats(sn_gltf_draft *draft, sn_gltf_floats floats, sn_gltf_use use) {
    int accessor = sn_gltf_add_floats(draft, floats, use);
    set_bounds(sn_gltf_edit(draft, SN_GLTF_ACCESSORS, accessor), floats, false);
    return accessor;
}

/* A type's largest value is barred from indices, and engines handle indices of one byte badly. */
static int smallest_component(const int *numbers, size_t count, sn_gltf_use use) {
    int largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = SN_MAX(largest, numbers[i]);
    if (largest <= UINT8_MAX && use == SN_GLTF_VERTEX_DATA) return SN_GLTF_UINT8;
    return largest < UINT16_MAX ? SN_GLTF_UINT16 : SN_GLTF_UINT32;
}

static int add_integer_view(sn_gltf_draft *draft, const int *numbers, size_t count, int component, sn_gltf_use use) {
    int size = sn_gltf_component_size(component);
    uint8_t *bytes = sn_alloc_unset(draft->arena, count, (size_t)size);
    for (size_t i = 0; i < count; i++)
        sn_gltf_store(bytes + i * size, size, (uint32_t)numbers[i]);
    return sn_gltf_add_view(draft, (sn_bytes){bytes, count * size}, use);
}

int sn_gltf_add_bytes(sn_gltf_draft *draft, const uint8_t *bytes, int count) {
    int view = sn_gltf_add_view(draft, (sn_bytes){bytes, (size_t)count}, SN_GLTF_OTHER_DATA);
    return add_accessor(draft, view, SN_GLTF_UINT8, count, 1);
}

int sn_gltf_add_integers(sn_gltf_draft *draft, const int *numbers, int count, int width, sn_gltf_use use) {
    size_t total = (size_t)count * width;
    int component = smallest_component(numbers, total, use);
    return add_accessor(draft, add_integer_view(draft, numbers, total, component, use), component, count, width);
}

int sn_gltf_add_sparse_vectors(sn_gltf_draft *draft, int count, const int *places, sn_gltf_floats vectors) {
    int component = smallest_component(places, (size_t)vectors.count, SN_GLTF_OTHER_DATA);
    int indices = add_integer_view(draft, places, (size_t)vectors.count, component, SN_GLTF_OTHER_DATA);
    int values = add_float_view(draft, vectors, SN_GLTF_OTHER_DATA);
    int accessor = add_accessor(draft, SN_NONE, SN_GLTF_FLOAT, count, vectors.width);
    json_t *record = sn_gltf_edit(draft, SN_GLTF_ACCESSORS, accessor);
    set_bounds(record, vectors, vectors.count < count);
    sn_gltf_set(record, "sparse",
                json_pack("{si s{sisi} s{si}}", "count", vectors.count, "indices", "bufferView", indices,
                          "componentType", component, "values", "bufferView", values));
    return accessor;
}
