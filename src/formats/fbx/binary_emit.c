#include "formats/fbx/binary.h"

#include "base/limits.h"

enum { FOOTER_ALIGNMENT = 16, ZEROS_BEFORE_VERSION = 4, ZEROS_AFTER_VERSION = 120, MOST_FOOTER_SIZE = 176 };

static const uint8_t END_MAGIC[] = {0xf8, 0x5a, 0x8c, 0x6a, 0xde, 0xf5, 0xd9, 0x7e,
                                    0xec, 0xe9, 0x0c, 0xe3, 0x75, 0x8f, 0x29, 0x0b};

/* The room is measured first, so nothing here checks for it. */
typedef struct emitter {
    uint8_t *data;
    size_t size, field_size;
} emitter;

static size_t header_size(const emitter *out) {
    return 3 * out->field_size + 1;
}

static size_t measure(const emitter *out, const sn_fbx_record *record) {
    size_t size = header_size(out) * (record->has_block ? 2 : 1) + record->name.size + record->values.size;
    for (int i = 0; i < record->children.count; i++)
        size += measure(out, record->children.items[i]);
    return size;
}

static void put(emitter *out, const void *data, size_t size) {
    if (size > 0) memcpy(out->data + out->size, data, size);
    out->size += size;
}

static void put_zeros(emitter *out, size_t count) {
    memset(out->data + out->size, 0, count);
    out->size += count;
}

static void set_field(const emitter *out, uint8_t *header, int index, size_t number) {
    uint8_t *field = header + (size_t)index * out->field_size;
    if (out->field_size == sizeof(uint64_t))
        memcpy(field, &(uint64_t){number}, sizeof(uint64_t));
    else
        memcpy(field, &(uint32_t){(uint32_t)number}, sizeof(uint32_t));
}

static void put_record(emitter *out, const sn_fbx_record *record) {
    uint8_t *header = out->data + out->size;
    out->size += header_size(out);
    out->data[out->size - 1] = (uint8_t)record->name.size;
    put(out, record->name.data, record->name.size);
    put(out, record->values.data, record->values.size);
    for (int i = 0; i < record->children.count; i++)
        put_record(out, record->children.items[i]);
    if (record->has_block) put_zeros(out, header_size(out));
    set_field(out, header, 0, out->size);
    set_field(out, header, 1, (size_t)record->value_count);
    set_field(out, header, 2, record->values.size);
}

static void put_footer(emitter *out, sn_bytes footer_id, uint32_t version) {
    put(out, footer_id.data, footer_id.size);
    put_zeros(out, FOOTER_ALIGNMENT - out->size % FOOTER_ALIGNMENT + ZEROS_BEFORE_VERSION);
    put(out, &version, sizeof version);
    put_zeros(out, ZEROS_AFTER_VERSION);
    put(out, END_MAGIC, sizeof END_MAGIC);
}

bool sn_fbx_emit_binary(sn_arena *arena, const sn_fbx_tree *tree, sn_bytes *out, sn_error *err) {
    emitter file = {.field_size = sn_fbx_field_size(tree->version)};
    uint32_t version = (uint32_t)tree->version;
    size_t room = sizeof SN_FBX_MAGIC + sizeof version + measure(&file, tree->root) + MOST_FOOTER_SIZE;
    if (room > SN_MAX_FILE_SIZE)
        return sn_fail(err, SN_ERR_LIMIT, "the file would be larger than %zu MB", SN_MAX_FILE_SIZE >> 20);
    file.data = SN_ARRAY_UNSET(arena, uint8_t, room);
    put(&file, SN_FBX_MAGIC, sizeof SN_FBX_MAGIC);
    put(&file, &version, sizeof version);
    for (int i = 0; i < tree->root->children.count; i++)
        put_record(&file, tree->root->children.items[i]);
    put_zeros(&file, header_size(&file));
    put_footer(&file, tree->footer_id, version);
    *out = (sn_bytes){file.data, file.size};
    return true;
}
