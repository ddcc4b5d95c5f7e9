#include "formats/fbx/array.h"

#include <libdeflate.h>
#include <limits.h>

static void free_decompressor(void *decompressor) {
    libdeflate_free_decompressor(decompressor);
}

bool sn_fbx_inflate(sn_fbx_inflater *inflater, sn_fbx_value array, const uint8_t **items, sn_error *err) {
    *items = array.bytes.data;
    if (!array.is_deflated || array.count == 0) return true;
    if (!inflater->decompressor) {
        inflater->decompressor = libdeflate_alloc_decompressor();
        if (!inflater->decompressor) return sn_fail(err, SN_ERR_LIMIT, "out of memory");
        sn_arena_defer(inflater->arena, free_decompressor, inflater->decompressor);
    }
    size_t size = (size_t)array.count * sn_fbx_type_size(array.type);
    if (size > inflater->room_size) {
        inflater->room_size = SN_MAX(size, 2 * inflater->room_size);
        inflater->room = SN_ARRAY_UNSET(inflater->arena, uint8_t, inflater->room_size);
    }
    *items = inflater->room;
    if (libdeflate_zlib_decompress(inflater->decompressor, array.bytes.data, array.bytes.size, inflater->room, size,
                                   NULL) != LIBDEFLATE_SUCCESS)
        return sn_fail(err, SN_ERR_INPUT, "the compressed array is damaged");
    return true;
}

static void store(const sn_fbx_array *array, char type, int index, sn_fbx_value item) {
    switch (type) {
    case 'i': array->ints[index] = (int)SN_MIN(SN_MAX(item.integer, INT_MIN), INT_MAX); break;
    case 'l': array->longs[index] = item.integer; break;
    case 'f': array->floats[index] = (float)item.number; break;
    default: array->doubles[index] = item.number;
    }
}

static void convert(const uint8_t *items, char stored_type, char type, const sn_fbx_array *out) {
    size_t item_size = sn_fbx_type_size(stored_type);
    if (stored_type == type) {
        memcpy(out->items, items, (size_t)out->count * item_size);
        return;
    }
    if (stored_type == 'f' && type == 'd') { /* the values of every curve */
        for (int i = 0; i < out->count; i++) {
            float item;
            memcpy(&item, items + (size_t)i * sizeof item, sizeof item);
            out->doubles[i] = item;
        }
        return;
    }
    for (int i = 0; i < out->count; i++)
        store(out, type, i, sn_fbx_load_number(stored_type, items + (size_t)i * item_size));
}

/* Some writers give an array as a plain list of values. */
static void convert_list(sn_bytes values, char type, const sn_fbx_array *out) {
    sn_fbx_value item;
    for (int i = 0; i < out->count && sn_fbx_take_value(&values, &item); i++)
        store(out, type, i, item);
}

bool sn_fbx_read_array(sn_fbx_inflater *inflater, sn_arena *arena, const sn_fbx_record *parent, const char *name,
                       char type, sn_fbx_array *out, sn_error *err) {
    const sn_fbx_record *record = sn_fbx_child(parent, name);
    sn_fbx_value first = sn_fbx_value_at(record, 0);
    bool is_list = sn_fbx_is_number(first.type);
    out->count = is_list ? record->value_count : first.count;
    out->items = sn_alloc_unset(arena, (size_t)out->count, sn_fbx_type_size(type));
    if (is_list) {
        convert_list(record->values, type, out);
    } else if (out->count > 0) {
        const uint8_t *items = NULL;
        if (!sn_fbx_inflate(inflater, first, &items, err)) return sn_fail_in(err, "%s", name);
        convert(items, first.type, type, out);
    }
    return true;
}
