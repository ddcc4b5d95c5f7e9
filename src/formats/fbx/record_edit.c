#include "formats/fbx/record_edit.h"

#include <assert.h>

sn_fbx_value sn_fbx_widened(sn_arena *arena, const float *numbers, int count) {
    double *wide = SN_ARRAY_UNSET(arena, double, count);
    for (int i = 0; i < count; i++)
        wide[i] = numbers[i];
    return sn_fbx_items('d', wide, count);
}

static uint8_t *put(uint8_t *out, const void *data, size_t size) {
    if (size > 0) memcpy(out, data, size);
    return out + size;
}

sn_fbx_value sn_fbx_object_name(sn_arena *arena, sn_bytes name, sn_bytes class_name) {
    size_t size = name.size + SN_FBX_CLASS_MARK_SIZE + class_name.size;
    uint8_t *joined = SN_ARRAY_UNSET(arena, uint8_t, size);
    uint8_t *out = put(joined, name.data, name.size);
    out = put(out, SN_FBX_CLASS_MARK, SN_FBX_CLASS_MARK_SIZE);
    put(out, class_name.data, class_name.size);
    return (sn_fbx_value){.type = 'S', .bytes = {joined, size}};
}

static size_t stored_size(const sn_fbx_value *value) {
    if (sn_fbx_is_array(value->type)) return 1 + 3 * sizeof(uint32_t) + value->bytes.size;
    if (value->type == 'S' || value->type == 'R') return 1 + sizeof(uint32_t) + value->bytes.size;
    return 1 + sn_fbx_type_size(value->type);
}

static uint8_t *put_value(uint8_t *out, const sn_fbx_value *value) {
    *out++ = (uint8_t)value->type;
    switch (value->type) {
    case 'C': return put(out, &(uint8_t){(uint8_t)value->integer}, sizeof(uint8_t));
    case 'Y': return put(out, &(int16_t){(int16_t)value->integer}, sizeof(int16_t));
    case 'I': return put(out, &(int32_t){(int32_t)value->integer}, sizeof(int32_t));
    case 'L': return put(out, &value->integer, sizeof(int64_t));
    case 'F': return put(out, &(float){(float)value->number}, sizeof(float));
    case 'D': return put(out, &value->number, sizeof(double));
    default: break;
    }
    if (sn_fbx_is_array(value->type)) {
        uint32_t header[] = {(uint32_t)value->count, value->is_deflated};
        out = put(out, header, sizeof header);
    }
    out = put(out, &(uint32_t){(uint32_t)value->bytes.size}, sizeof(uint32_t));
    return put(out, value->bytes.data, value->bytes.size);
}

void sn_fbx_set_values(sn_arena *arena, sn_fbx_record *record, sn_fbx_values values) {
    size_t size = 0;
    for (int i = 0; i < values.count; i++)
        size += stored_size(&values.items[i]);
    uint8_t *out = SN_ARRAY_UNSET(arena, uint8_t, size);
    record->values = (sn_bytes){out, size};
    record->value_count = values.count;
    for (int i = 0; i < values.count; i++)
        out = put_value(out, &values.items[i]);
}

void sn_fbx_replace_value(sn_arena *arena, sn_fbx_record *record, int index, sn_fbx_value value) {
    int count = SN_MAX(record->value_count, index + 1);
    sn_fbx_value *values = SN_ARRAY(arena, sn_fbx_value, count);
    sn_bytes rest = record->values;
    for (int i = 0; i < count; i++)
        if (!sn_fbx_take_value(&rest, &values[i])) values[i] = sn_fbx_text("");
    values[index] = value;
    sn_fbx_set_values(arena, record, (sn_fbx_values){values, count});
}

sn_fbx_record *sn_fbx_record_new(sn_arena *arena, const char *name, sn_fbx_values values) {
    sn_fbx_record *record = SN_ARRAY_UNSET(arena, sn_fbx_record, 1);
    *record = (sn_fbx_record){.name = sn_bytes_of_text(name), .has_block = values.count == 0, .is_draft = true};
    sn_fbx_set_values(arena, record, values);
    return record;
}

sn_fbx_record *sn_fbx_add_values(sn_arena *arena, sn_fbx_record *parent, const char *name, sn_fbx_values values) {
    assert(parent->is_draft);
    sn_fbx_record *child = sn_fbx_record_new(arena, name, values);
    SN_PUSH(arena, parent->children, child);
    parent->has_block = true;
    return child;
}

sn_fbx_record *sn_fbx_add(sn_arena *arena, sn_fbx_record *parent, const char *name, sn_fbx_value value) {
    return sn_fbx_add_values(arena, parent, name, (sn_fbx_values){&value, 1});
}

sn_fbx_record *sn_fbx_add_block(sn_arena *arena, sn_fbx_record *parent, const char *name) {
    return sn_fbx_add_values(arena, parent, name, (sn_fbx_values){0});
}

sn_fbx_record *sn_fbx_record_copy(sn_arena *arena, const sn_fbx_record *record) {
    sn_fbx_record *copy = SN_COPY(arena, sn_fbx_record, record, 1);
    SN_UNSHARE(arena, copy->children);
    copy->text = (sn_bytes){0};
    copy->is_draft = true;
    return copy;
}

sn_fbx_record *sn_fbx_edit(sn_arena *arena, const sn_fbx_record **slot) {
    if (!(*slot)->is_draft) *slot = sn_fbx_record_copy(arena, *slot);
    return (sn_fbx_record *)*slot;
}

sn_fbx_record *sn_fbx_edit_child(sn_arena *arena, sn_fbx_record *parent, const char *name) {
    assert(parent->is_draft);
    int index = sn_fbx_child_index(parent, name);
    if (index == SN_NONE) return sn_fbx_add_block(arena, parent, name);
    return sn_fbx_edit(arena, &parent->children.items[index]);
}

void sn_fbx_set_child(sn_arena *arena, sn_fbx_record *parent, const char *name, sn_fbx_value value) {
    sn_fbx_record *child = sn_fbx_edit_child(arena, parent, name);
    sn_fbx_set_values(arena, child, (sn_fbx_values){&value, 1});
    child->has_block = child->children.count > 0;
}

void sn_fbx_move_last_child(sn_fbx_record *parent, int place) {
    const sn_fbx_record **items = parent->children.items, *moved = *SN_LAST(parent->children);
    memmove(items + place + 1, items + place, (size_t)(parent->children.count - 1 - place) * sizeof *items);
    items[place] = moved;
}

void sn_fbx_close_gaps(sn_fbx_record *parent) {
    int kept = 0;
    for (int i = 0; i < parent->children.count; i++)
        if (parent->children.items[i]) parent->children.items[kept++] = parent->children.items[i];
    parent->children.count = kept;
}

void sn_fbx_remove_children(sn_fbx_record *parent, const char *name) {
    assert(parent->is_draft);
    for (int i = 0; i < parent->children.count; i++)
        if (sn_fbx_spells(parent->children.items[i]->name, name)) parent->children.items[i] = NULL;
    sn_fbx_close_gaps(parent);
}
