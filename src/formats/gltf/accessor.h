/* Typed arrays within a file's buffers, read in place. */
#pragma once

#include "formats/gltf/fields.h"

typedef enum sn_gltf_component {
    SN_GLTF_INT8 = 5120,
    SN_GLTF_UINT8 = 5121,
    SN_GLTF_INT16 = 5122,
    SN_GLTF_UINT16 = 5123,
    SN_GLTF_UINT32 = 5125,
    SN_GLTF_FLOAT = 5126,
} sn_gltf_component;

enum {
    SN_GLTF_MATRIX_WIDTH = 16,
    SN_GLTF_SET_SIZE = 4, /* joints or weights in one attribute */
};

typedef struct sn_gltf_view {
    sn_bytes bytes;
    int stride; /* 0 if its elements lie side by side */
} sn_gltf_view;

/* Elements that replace some of an accessor's own. */
typedef struct sn_gltf_sparse {
    int count, index_size;
    const uint8_t *indices; /* rising */
    const uint8_t *values;
} sn_gltf_sparse;

typedef struct sn_gltf_accessor {
    const char *type;
    int count, width; /* elements, and numbers in each */
    int component, element_size, stride;
    bool normalized, finite;
    bool is_in_draco; /* its elements are packed in its primitive, and cannot be read */
    int view;         /* SN_NONE if it has no bytes of its own */
    sn_bytes bytes;   /* from the first element to the last; none if all are zero */
    sn_gltf_sparse sparse;
} sn_gltf_accessor;

/* 0 if it is no component type. */
int sn_gltf_component_size(int component);

/* "SCALAR", "VEC2" and so on. */
const char *sn_gltf_type_of_width(int width);

/* Checks that every element lies within its view. The record's view indices are known to be in range. */
bool sn_gltf_accessor_parse(const json_t *record, const sn_gltf_view *views, sn_gltf_accessor *out, sn_error *err);

/* Sets `finite`, which takes a pass over the elements. */
void sn_gltf_accessor_scan(sn_gltf_accessor *accessor);

/* Writes `width` numbers. */
void sn_gltf_element(const sn_gltf_accessor *accessor, int index, double *out);

static inline double sn_gltf_scalar(const sn_gltf_accessor *accessor, int index) {
    double value = 0;
    sn_gltf_element(accessor, index, &value);
    return value;
}
