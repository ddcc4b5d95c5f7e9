/* The records that FBX 7 stores in another form, wherever they stand: properties, arrays and references. */
#include "formats/fbx/legacy/upgrade.h"

#include "formats/fbx/array.h"
#include "formats/fbx/ascii_schema.h"

static const sn_fbx_record *as_array(sn_fbx_upgrader *up, const sn_fbx_record *list) {
    char type = sn_fbx_array_type(list->name);
    size_t size = sn_fbx_type_size(type);
    sn_arena *scratch = sn_arena_child(up->scratch);
    uint8_t *items = sn_alloc_unset(scratch, (size_t)list->value_count, size);
    sn_bytes rest = list->values;
    sn_fbx_value item;
    for (size_t i = 0; sn_fbx_take_value(&rest, &item); i++)
        memcpy(items + i * size, type == 'd' ? (const void *)&item.number : &item.integer, size);
    sn_fbx_record *array =
        sn_fbx_record_new(up->arena, "", SN_FBX_VALUES(sn_fbx_items(type, items, list->value_count)));
    array->name = list->name;
    sn_arena_free(scratch);
    return array;
}

/* An embedded file may come in pieces, and as text. */
static const sn_fbx_record *as_content(sn_fbx_upgrader *up, const sn_fbx_record *record) {
    if (record->value_count == 0 || (record->value_count == 1 && sn_fbx_value_at(record, 0).type == 'R')) return record;
    sn_buffer content = {.arena = up->scratch};
    sn_bytes rest = record->values;
    sn_fbx_value piece;
    while (sn_fbx_take_value(&rest, &piece))
        sn_buffer_add(&content, piece.bytes.data, piece.bytes.size);
    return sn_fbx_record_new(up->arena, "Content", SN_FBX_VALUES(sn_fbx_raw(sn_buffer_bytes(&content))));
}

static const sn_fbx_record *as_reference(sn_fbx_upgrader *up, const sn_fbx_record *node) {
    int object = sn_fbx_legacy_find(up->scratch, up->legacy, sn_fbx_value_at(node, 0), sn_bytes_of_text("Model"));
    return object == SN_NONE ? node : sn_fbx_record_new(up->arena, "Node", SN_FBX_VALUES(sn_fbx_long(object)));
}

static bool is_list(const sn_fbx_record *record) {
    bool holds_numbers = record->value_count == 0 || sn_fbx_is_number(sn_fbx_value_at(record, 0).type);
    return holds_numbers && record->children.count == 0 && sn_fbx_is_listed_array(record->name);
}

const sn_fbx_record *sn_fbx_upgrade_record(sn_fbx_upgrader *up, const sn_fbx_record *record) {
    if (sn_fbx_spells(record->name, "Property")) return sn_fbx_upgrade_property(up->arena, record);
    if (sn_fbx_spells(record->name, "Content")) return as_content(up, record);
    if (sn_fbx_spells(record->name, "Node")) return as_reference(up, record);
    if (is_list(record)) return as_array(up, record);
    const sn_fbx_record *result = record;
    if (sn_fbx_spells(record->name, "Properties60"))
        sn_fbx_edit(up->arena, &result)->name = sn_bytes_of_text("Properties70");
    for (int i = 0; i < record->children.count; i++) {
        const sn_fbx_record *child = sn_fbx_upgrade_record(up, record->children.items[i]);
        if (child != record->children.items[i]) sn_fbx_edit(up->arena, &result)->children.items[i] = child;
    }
    return result;
}
