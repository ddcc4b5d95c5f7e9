/* Changes one record of a binary FBX file and mends the offsets, which a change of bytes alone would break. */
#include "fuzz/fuzz.h"

#include "base/number.h"
#include "formats/fbx/binary.h"
#include "formats/fbx/record_edit.h"
#include "support/check.h"

#include <libdeflate.h>

typedef SN_LIST(sn_fbx_record *) record_list;

static int below(uint64_t *seed, int count) {
    return (int)(random_bits(seed) % (uint64_t)count);
}

static void list_drafts(sn_arena *arena, const sn_fbx_record **slot, record_list *all) {
    sn_fbx_record *record = sn_fbx_edit(arena, slot);
    SN_PUSH(arena, *all, record);
    for (int i = 0; i < record->children.count; i++)
        list_drafts(arena, &record->children.items[i], all);
}

static sn_fbx_value awkward_value(char type, uint64_t *seed) {
    const char *text = fuzz_awkward_number(seed), *end = text + strlen(text);
    sn_fbx_value value = {.type = type};
    sn_parse_int64(text, end, &value.integer);
    sn_parse_double(text, end, &value.number);
    if (below(seed, 16) == 0) value.number = below(seed, 2) ? NAN : INFINITY;
    return value;
}

static sn_fbx_value deflated(sn_arena *arena, sn_fbx_value array) {
    size_t room = libdeflate_zlib_compress_bound(NULL, array.bytes.size);
    uint8_t *packed = SN_ARRAY(arena, uint8_t, room);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    size_t size = libdeflate_zlib_compress(compressor, array.bytes.data, array.bytes.size, packed, room);
    libdeflate_free_compressor(compressor);
    array.bytes = (sn_bytes){packed, size};
    array.is_deflated = true;
    return array;
}

static sn_fbx_value changed_array(sn_arena *arena, sn_fbx_value array, uint64_t *seed) {
    size_t item_size = sn_fbx_type_size(array.type);
    int choice = below(seed, 8);
    if (array.is_deflated) {
        array.count += below(seed, 3);
        return array;
    }
    if (choice == 0 || array.count == 0) return deflated(arena, array);
    if (choice == 1) return sn_fbx_items(array.type, array.bytes.data, below(seed, array.count));
    if (choice == 2) return sn_fbx_items("bilfd"[below(seed, 5)], array.bytes.data, (int)(array.bytes.size / 8));
    uint8_t *items = SN_COPY(arena, uint8_t, array.bytes.data, array.bytes.size);
    sn_fbx_value item = awkward_value('D', seed);
    float narrow = (float)item.number;
    const void *bits = array.type == 'd' ? &item.number : array.type == 'f' ? (void *)&narrow : &item.integer;
    memcpy(items + (size_t)below(seed, array.count) * item_size, bits, item_size);
    return sn_fbx_items(array.type, items, array.count);
}

static void change_value(sn_arena *arena, sn_fbx_record *record, const sn_fbx_record *other, uint64_t *seed) {
    if (record->value_count == 0) return;
    int index = below(seed, record->value_count);
    sn_fbx_value value = sn_fbx_value_at(record, index);
    if (other->value_count > 0 && below(seed, 3) == 0)
        value = sn_fbx_value_at(other, SN_MIN(index, other->value_count - 1));
    else if (sn_fbx_is_array(value.type))
        value = changed_array(arena, value, seed);
    else
        value =
            awkward_value(sn_fbx_is_number(value.type) && below(seed, 4) ? value.type : "CYILFD"[below(seed, 6)], seed);
    sn_fbx_replace_value(arena, record, index, value);
}

static void change_children(sn_arena *arena, sn_fbx_record *record, const sn_fbx_record *other, uint64_t *seed) {
    if (record->children.count > 0 && below(seed, 2)) {
        record->children.items[below(seed, record->children.count)] = NULL;
        sn_fbx_close_gaps(record);
    } else if (other->children.count == 0 && other->name.size > 0) {
        record->has_block = true;
        SN_PUSH(arena, record->children, sn_fbx_record_copy(arena, other));
    }
}

static void change_tree(sn_arena *arena, sn_fbx_tree *tree, uint64_t *seed) {
    record_list all = {0};
    list_drafts(arena, &tree->root, &all);
    /* A record nearby is more likely to hold values that fit. */
    int index = below(seed, all.count), other = (index + below(seed, below(seed, 2) ? 8 : all.count)) % all.count;
    if (all.items[index]->children.count > 0 && below(seed, 3))
        change_children(arena, all.items[index], all.items[other], seed);
    else
        change_value(arena, all.items[index], all.items[other], seed);
}

size_t fuzz_mutate_records(uint8_t *data, size_t size, size_t room, uint64_t seed) {
    sn_arena *arena = sn_arena_root(SN_MAX_MEMORY);
    sn_bytes bytes = {data, size};
    sn_fbx_tree tree;
    sn_error err;
    bool changed = below(&seed, 4) && sn_fbx_is_binary(bytes) && sn_fbx_parse_binary(arena, bytes, &tree, &err);
    if (changed) change_tree(arena, &tree, &seed);
    changed = changed && sn_fbx_emit_binary(arena, &tree, &bytes, &err) && bytes.size <= room;
    if (changed) memcpy(data, bytes.data, bytes.size);
    sn_arena_free(arena);
    return changed ? bytes.size : LLVMFuzzerMutate(data, size, room);
}
