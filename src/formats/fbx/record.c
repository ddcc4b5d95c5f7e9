#include "formats/fbx/record.h"

#include "base/limits.h"
#include "base/text.h"

#include <math.h>

enum { LENGTH_SIZE = 4, ARRAY_HEADER_SIZE = 12 };

size_t sn_fbx_type_size(char type) {
    static const uint8_t sizes[UINT8_MAX + 1] = {
        ['C'] = 1, ['b'] = 1, ['c'] = 1, ['Y'] = 2, ['I'] = 4, ['i'] = 4,
        ['F'] = 4, ['f'] = 4, ['L'] = 8, ['l'] = 8, ['D'] = 8, ['d'] = 8,
    };
    return sizes[(uint8_t)type];
}

bool sn_fbx_is_number(char type) {
    return !sn_fbx_is_array(type) && sn_fbx_type_size(type) > 0;
}

static sn_fbx_value whole(char type, int64_t integer) {
    return (sn_fbx_value){.type = type, .integer = integer, .number = (double)integer};
}

static sn_fbx_value fractional(char type, double number) {
    return (sn_fbx_value){.type = type, .integer = fabs(number) < 0x1p63 ? (int64_t)number : 0, .number = number};
}

sn_fbx_value sn_fbx_load_number(char type, const uint8_t *bytes) {
    union {
        int16_t y;
        int32_t i;
        int64_t l;
        float f;
        double d;
    } stored;
    switch (type) {
    case 'Y': memcpy(&stored.y, bytes, sizeof stored.y); return whole('Y', stored.y);
    case 'I':
    case 'i': memcpy(&stored.i, bytes, sizeof stored.i); return whole('I', stored.i);
    case 'L':
    case 'l': memcpy(&stored.l, bytes, sizeof stored.l); return whole('L', stored.l);
    case 'F':
    case 'f': memcpy(&stored.f, bytes, sizeof stored.f); return fractional('F', stored.f);
    case 'D':
    case 'd': memcpy(&stored.d, bytes, sizeof stored.d); return fractional('D', stored.d);
    default: return whole('C', bytes[0]);
    }
}

static const uint8_t *take_bytes(sn_bytes *rest, size_t size) {
    if (size > rest->size) return NULL;
    const uint8_t *taken = rest->data;
    rest->data += size;
    rest->size -= size;
    return taken;
}

static bool take_counted_bytes(sn_bytes *rest, sn_bytes *out) {
    const uint8_t *length = take_bytes(rest, LENGTH_SIZE);
    if (!length) return false;
    out->size = sn_fbx_load_u32(length);
    out->data = take_bytes(rest, out->size);
    return out->data != NULL;
}

static bool take_array(sn_bytes *rest, sn_fbx_value *array) {
    const uint8_t *header = take_bytes(rest, ARRAY_HEADER_SIZE - LENGTH_SIZE);
    if (!header || !take_counted_bytes(rest, &array->bytes)) return false;
    uint32_t count = sn_fbx_load_u32(header), encoding = sn_fbx_load_u32(header + LENGTH_SIZE);
    if (count > SN_MAX_ARRAY_LENGTH || encoding > 1) return false;
    array->count = (int)count;
    array->is_deflated = encoding == 1;
    return array->is_deflated || array->bytes.size == count * sn_fbx_type_size(array->type);
}

bool sn_fbx_take_value(sn_bytes *rest, sn_fbx_value *out) {
    const uint8_t *letter = take_bytes(rest, 1);
    if (!letter) return false;
    *out = (sn_fbx_value){.type = (char)*letter};
    if (out->type == 'S' || out->type == 'R') return take_counted_bytes(rest, &out->bytes);
    size_t size = sn_fbx_type_size(out->type);
    if (size == 0) return false;
    if (sn_fbx_is_array(out->type)) return take_array(rest, out);
    const uint8_t *bytes = take_bytes(rest, size);
    if (bytes) *out = sn_fbx_load_number(out->type, bytes);
    return bytes != NULL;
}

int sn_fbx_child_count(const sn_fbx_record *parent) {
    return parent ? parent->children.count : 0;
}

int sn_fbx_child_index(const sn_fbx_record *parent, const char *name) {
    size_t length = strlen(name);
    for (int i = 0; i < sn_fbx_child_count(parent); i++) {
        sn_bytes own = parent->children.items[i]->name;
        if (own.size == length && (length == 0 || memcmp(own.data, name, length) == 0)) return i;
    }
    return SN_NONE;
}

const sn_fbx_record *sn_fbx_child(const sn_fbx_record *parent, const char *name) {
    int index = sn_fbx_child_index(parent, name);
    return index == SN_NONE ? NULL : parent->children.items[index];
}

void sn_fbx_skip_values(sn_bytes *rest, int count) {
    sn_fbx_value skipped;
    for (int i = 0; i < count && rest->size > 0; i++) {
        if (rest->data[0] != 'S') {
            sn_fbx_take_value(rest, &skipped);
            continue;
        }
        take_bytes(rest, 1);
        take_counted_bytes(rest, &skipped.bytes);
    }
}

sn_fbx_value sn_fbx_value_at(const sn_fbx_record *record, int index) {
    sn_fbx_value value = {0};
    if (!record || index < 0 || index >= record->value_count) return value;
    sn_bytes rest = record->values;
    sn_fbx_skip_values(&rest, index);
    sn_fbx_take_value(&rest, &value);
    return value;
}

sn_fbx_value sn_fbx_child_value(const sn_fbx_record *parent, const char *name) {
    return sn_fbx_value_at(sn_fbx_child(parent, name), 0);
}

bool sn_fbx_same_record(const sn_fbx_record *a, const sn_fbx_record *b) {
    if (!a || !b) return a == b;
    if (!sn_bytes_equal(a->name, b->name) || !sn_bytes_equal(a->values, b->values) ||
        a->children.count != b->children.count)
        return false;
    for (int i = 0; i < a->children.count; i++)
        if (!sn_fbx_same_record(a->children.items[i], b->children.items[i])) return false;
    return true;
}

sn_map sn_fbx_index_children(sn_arena *arena, const sn_fbx_record *parent, const char *name) {
    sn_map places = {0};
    for (int i = sn_fbx_child_count(parent) - 1; i >= 0; i--) {
        const sn_fbx_record *child = parent->children.items[i];
        if (sn_fbx_spells(child->name, name))
            sn_map_put_text(arena, &places, sn_fbx_copy_text(arena, sn_fbx_value_at(child, 0)), i);
    }
    return places;
}

const char *sn_fbx_copy_text(sn_arena *arena, sn_fbx_value value) {
    if (value.type != 'S' || value.bytes.size == 0) return "";
    return sn_text_copy(arena, (const char *)value.bytes.data, value.bytes.size);
}
